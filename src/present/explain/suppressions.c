#include "present/explain/explain.h"

#include "analysis/explain/explain.h"

#include <fnmatch.h>
#include <string.h>

enum {
    MOST_LINES = 500, /* valgrind refuses a longer suppression */
    /* Sets of LeakKind. Stray pointers move a block between the lost kinds from run to run. */
    INDIRECTLY_LOST = 1 << KIND_INDIRECT | 1 << KIND_POSSIBLE,
    LOST = INDIRECTLY_LOST | 1 << KIND_DEFINITE,
    ANY_KIND = LOST | 1 << KIND_REACHABLE,
};

static const char any_frames[] = "...";

/* One of valgrind's lists a record's frames one by one. Valgrind shortens it to its own
 * --num-callers, so one made from a deep report also serves a shallow run. */
typedef struct {
    unsigned kinds;
    GPtrArray *lines;
} Suppression;

typedef struct {
    GString *text;
    GHashTable *written;   /* the body of each entry */
    GHashTable *to_report; /* for valgrind, the lines of each LossRecord that must stay reported */
    GHashTable *functions; /* for a sanitizer, the functions in those records */
} Writer;

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

/* The standard library's types that mangling abbreviates, and names that it does not spell. */
static const char *const unspelled[] = {"allocator",     "basic_string",   "basic_istream",
                                        "basic_ostream", "basic_iostream", NULL};

/* The last name before the parameters, outside template arguments. NULL where there is none. */
static char *own_name(const char *function)
{
    const char *name = NULL;
    int depth = 0;
    for (const char *at = function; *at && !(depth == 0 && *at == '(' && name); at++) {
        depth += (*at == '<' || *at == '(' || *at == '{' || *at == '[') -
                 (*at == '>' || *at == ')' || *at == '}' || *at == ']');
        const bool starts = at == function || !strchr(NAME_CHARACTERS, at[-1]);
        if (depth == 0 && starts && (g_ascii_isalpha(*at) || *at == '_'))
            name = at;
    }
    return name ? g_strndup(name, strspn(name, NAME_CHARACTERS)) : NULL;
}

/* Suppressions match mangled names and reports show demangled ones. Every mangling spells out a
 * function's own name after its length, so "a::b::run(int)" becomes "_*3run*". */
static char *function_pattern(const char *function, bool inlined)
{
    if (function[strspn(function, NAME_CHARACTERS ".@$")] == '\0')
        return g_strdup(function);
    if (inlined) /* valgrind matches these by their name in the debug information */
        return NULL;
    if (g_str_has_prefix(function, "operator new"))
        return g_strdup(g_str_has_prefix(function, "operator new[]") ? "_Zna*" : "_Znw*");
    g_autofree char *name = own_name(function);
    if (!name || strstr(function, "operator") || strstr(function, "decltype") ||
        g_strv_contains(unspelled, name))
        return NULL;
    return g_strdup_printf("_*%zu%s*", strlen(name), name);
}

char *pattern_of_frame(const GArray *frames, guint index)
{
    const ReportFrame *frame = frame_at(frames, index);
    const bool inlined = frame->source && index + 1 < frames->len &&
                         frame_at(frames, index + 1)->address == frame->address;
    g_autofree char *function = frame->function ? function_pattern(frame->function, inlined) : NULL;
    if (function)
        return g_strconcat("fun:", function, NULL);
    if (!frame->module)
        return g_strdup("obj:*");
    g_autofree char *module = g_strcanon(g_strdup(frame->module), NAME_CHARACTERS ".+-", '?');
    return g_strconcat("obj:*/", module, NULL);
}

static GPtrArray *lines_of(const GArray *frames, guint from, guint to)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = from; i < MIN(to, frames->len) && lines->len < MOST_LINES - 1; i++)
        g_ptr_array_add(lines, pattern_of_frame(frames, i));
    return lines;
}

/* In a stripped driver a one-time allocation can look just like an event or a buffer: malloc, a few
 * nameless frames, the application. Such a stack is tied to its caller and its kind of leak, and
 * never covers a definite one, which is how valgrind reports a forgotten object. */
static Suppression entry_of(const LossRecord *record)
{
    const GArray *frames = record->stack->frames;
    const ReportSite *site = &record->stack->site;
    const guint inside = site->inside > 0 ? site->inside : frames->len;
    const guint end = site->initialiser ? site->initialiser : inside;
    bool named = site->initialiser || site->allocated_by == ALLOCATED_BY_HELPER;
    for (guint i = 0; i < end && !named; i++)
        named = report_frame_names_purpose(frame_at(frames, i));
    if (named)
        return (Suppression){ANY_KIND, lines_of(frames, 0, end)};
    return (Suppression){1U << record->kind & ~(1U << KIND_DEFINITE), lines_of(frames, 0, end + 1)};
}

/* A block that only a lost block points to has no record of its own by default, until the day that
 * a stray pointer makes it "possibly lost". It is covered by the named functions that led to the
 * block. */
static Suppression entry_of_indirect(const LossRecord *record)
{
    const GArray *frames = record->stack->frames;
    guint named = record->stack->site.maker;
    while (named < record->stack->site.inside &&
           !report_frame_names_purpose(frame_at(frames, named)))
        named++;
    Suppression entry = {INDIRECTLY_LOST, lines_of(frames, named, record->stack->site.inside)};
    entry.kinds = entry.lines->len > 0 ? INDIRECTLY_LOST : 0;
    g_ptr_array_insert(entry.lines, 0, g_strdup(any_frames));
    return entry;
}

/* Whether the entry's lines from `first` on match the record's, which are `lines`, from `from` on.
 */
static bool covers_from(const Suppression *entry, guint first, const LossRecord *record,
                        const GPtrArray *lines, guint from)
{
    static const char any_directory[] = "obj:*/";
    for (guint i = first; i < entry->lines->len; i++, from++) {
        if (from >= lines->len)
            return first == 0 && from > 0 && record->stack->site.cut_off;
        const char *line = entry->lines->pdata[i],
                   *module = frame_at(record->stack->frames, from)->module;
        if (g_str_has_prefix(line, "obj:")
                ? module && g_str_has_prefix(line, any_directory) &&
                      fnmatch(line + strlen(any_directory), module, 0) != 0
                : !g_str_equal(line, lines->pdata[from]))
            return false;
    }
    return true;
}

static gboolean covers(gpointer record, gpointer lines, gpointer suppression)
{
    const Suppression *entry = suppression;
    if (!(entry->kinds & 1U << ((const LossRecord *)record)->kind))
        return false;
    if (!g_str_equal(entry->lines->pdata[0], any_frames))
        return covers_from(entry, 0, record, lines, 0);
    for (guint from = 0; from < ((const GPtrArray *)lines)->len; from++)
        if (covers_from(entry, 1, record, lines, from))
            return true;
    return false;
}

static char *entry_body(const Suppression *entry)
{
    static const char *const kinds[LEAK_KINDS] = {"definite", "indirect", "possible", "reachable"};
    GString *body = g_string_new("   Memcheck:Leak");
    const char *separator = "\n   match-leak-kinds: ";
    for (int kind = 0; entry->kinds != ANY_KIND && kind < LEAK_KINDS; kind++) {
        if (entry->kinds & 1U << kind) {
            g_string_append_printf(body, "%s%s", separator, kinds[kind]);
            separator = ",";
        }
    }
    for (guint i = 0; i < entry->lines->len; i++)
        g_string_append_printf(body, "\n   %s", (const char *)entry->lines->pdata[i]);
    return g_string_free(body, FALSE);
}

/* Returns whether the file now has the entry, which it frees. */
static bool write_entry(Writer *writer, Suppression entry, const char *call)
{
    g_autofree char *body = entry_body(&entry);
    const bool known = g_hash_table_contains(writer->written, body);
    const bool safe = known || (entry.kinds != 0 && entry.lines->len >= 2 &&
                                !g_hash_table_find(writer->to_report, covers, &entry));
    if (safe && !known) {
        g_string_append_printf(writer->text, "{\n   clleak-%u-%s\n%s\n}\n",
                               g_hash_table_size(writer->written) + 1, call ? call : "driver",
                               body);
        g_hash_table_add(writer->written, g_steal_pointer(&body));
    }
    g_ptr_array_unref(entry.lines);
    return safe;
}

static bool write_for_valgrind(Writer *writer, const LossRecord *record)
{
    const bool is_covered = write_entry(writer, entry_of(record), record->stack->site.call);
    if (record->indirect_bytes > 0 && !record->stack->run->lists[KIND_INDIRECT])
        write_entry(writer, entry_of_indirect(record), record->stack->site.call);
    return is_covered;
}

/* An OpenCL call's own name would hide the objects that it makes. */
static bool may_name(const ReportFrame *frame, GHashTable *reported)
{
    const char *call = api_call_named(frame->function);
    return report_frame_names_purpose(frame) && !report_frame_is(frame, FRAME_RUNTIME) &&
           (!call || api_discovers(call)) && !g_hash_table_contains(reported, frame->function) &&
           g_regex_match_simple("^[ -#%-)+-\\]_-~]+$", frame->function, G_REGEX_RAW,
                                0); /* no $, * or ^ */
}

/* One of LeakSanitizer's is one name, and hides each leak that has it anywhere in its stack. So it
 * names the driver's function nearest to the allocation, and never a whole library. */
static bool write_for_sanitizer(Writer *writer, const ReportStack *stack)
{
    for (guint i = 0; i < stack->frames->len; i++)
        if (frame_at(stack->frames, i)->function &&
            g_hash_table_contains(writer->written, frame_at(stack->frames, i)->function))
            return true;
    const ReportFrame *named = NULL;
    const guint end = stack->site.inside ? stack->site.inside : stack->site.initialiser;
    for (guint i = stack->site.maker; i < end && !(named && named->in_driver); i++)
        if (may_name(frame_at(stack->frames, i), writer->functions))
            named = frame_at(stack->frames, i);
    if (named) {
        g_hash_table_add(writer->written, g_strdup(named->function));
        g_string_append_printf(writer->text, "leak:^%s$\n", named->function);
    }
    return named;
}

/* A sanitizer hides an indirect leak in any case, along with the block that points to it. */
static void keep_reported(const Writer *writer, LossRecord *record)
{
    const GArray *frames = record->stack->frames;
    g_hash_table_insert(writer->to_report, record, lines_of(frames, 0, G_MAXUINT));
    for (guint i = 0; record->kind == KIND_DEFINITE && i < frames->len; i++)
        if (frame_at(frames, i)->function)
            g_hash_table_add(writer->functions, (gpointer)frame_at(frames, i)->function);
}

SuppressionFile explanation_suppressions(const Explanation *explanation, const char *path)
{
    const LeakReport *report = explanation->report;
    if (!leak_report_same_driver(report))
        return (SuppressionFile){.path = path};
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) to_report =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    Writer writer = {g_string_new(NULL), written, to_report, functions};
    g_autofree char *driver = text_file_name(explanation->driver->label);
    g_string_printf(writer.text,
                    "# One-time allocations of %s, written by `clleak explain`.\n"
                    "# Write them again when the driver changes.\n",
                    driver);
    for (guint i = 0; i < report->records->len; i++)
        if (record_verdict(((const LossRecord *)report->records->pdata[i])->finding) !=
            VERDICT_ONE_TIME)
            keep_reported(&writer, report->records->pdata[i]);
    guint left_out = 0;
    for (guint i = 0; i < report->records->len; i++) {
        const LossRecord *record = report->records->pdata[i];
        if (record->stack->run->same_driver && !g_hash_table_contains(to_report, record))
            left_out += report->tool == TOOL_VALGRIND
                            ? !write_for_valgrind(&writer, record)
                            : !write_for_sanitizer(&writer, record->stack);
    }
    return (SuppressionFile){path, g_string_free(writer.text, FALSE), g_hash_table_size(written),
                             left_out};
}
