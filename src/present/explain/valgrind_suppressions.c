/* A suppression lists a record's frames one by one. Valgrind shortens it to its own --num-callers,
 * so one made from a deep log also serves a shallow run. */
#include "present/explain/explain.h"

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

typedef struct {
    unsigned kinds;
    GPtrArray *lines;
} Suppression;

/* A record that valgrind must go on reporting. */
typedef struct {
    const LossRecord *record;
    GPtrArray *lines;
} ReportedRecord;

typedef struct {
    GString *text;
    GHashTable *written; /* the body of each entry */
    GArray *to_report;   /* ReportedRecord */
    guint entries;
} SuppressionWriter;

static void reported_clear(gpointer data)
{
    g_ptr_array_unref(((ReportedRecord *)data)->lines);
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
    const StackOrigin *origin = &record->stack->origin;
    const guint inside = origin->inside > 0 ? origin->inside : frames->len;
    const guint end = origin->initialiser ? origin->initialiser : inside;
    bool named = origin->initialiser || origin->allocated_by == ALLOCATED_BY_HELPER;
    for (guint i = 0; i < end && !named; i++)
        named = log_frame_names_purpose(frame_at(frames, i));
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
    guint named = record->stack->origin.site;
    while (named < record->stack->origin.inside &&
           !log_frame_names_purpose(frame_at(frames, named)))
        named++;
    Suppression entry = {INDIRECTLY_LOST, lines_of(frames, named, record->stack->origin.inside)};
    entry.kinds = entry.lines->len > 0 ? INDIRECTLY_LOST : 0;
    g_ptr_array_insert(entry.lines, 0, g_strdup(any_frames));
    return entry;
}

static bool line_covers(const char *line, const ReportedRecord *reported, guint index)
{
    static const char any_directory[] = "obj:*/";
    const char *module = frame_at(reported->record->stack->frames, index)->module;
    if (!g_str_has_prefix(line, "obj:"))
        return g_str_equal(line, reported->lines->pdata[index]);
    return !module || !g_str_has_prefix(line, any_directory) ||
           fnmatch(line + strlen(any_directory), module, 0) == 0;
}

/* Whether the entry's lines from `first` on match the record's frames from `from` on. */
static bool covers_from(const Suppression *entry, guint first, const ReportedRecord *reported,
                        guint from)
{
    for (guint i = first; i < entry->lines->len; i++, from++) {
        if (from >= reported->lines->len)
            return first == 0 && from > 0 && reported->record->stack->origin.cut_off;
        if (!line_covers(entry->lines->pdata[i], reported, from))
            return false;
    }
    return true;
}

static bool covers(const Suppression *entry, const ReportedRecord *reported)
{
    if (!(entry->kinds & 1U << reported->record->kind))
        return false;
    if (!g_str_equal(entry->lines->pdata[0], any_frames))
        return covers_from(entry, 0, reported, 0);
    for (guint from = 0; from < reported->lines->len; from++)
        if (covers_from(entry, 1, reported, from))
            return true;
    return false;
}

static bool is_safe(const SuppressionWriter *writer, const Suppression *entry)
{
    if (entry->kinds == 0 || entry->lines->len < 2)
        return false;
    for (guint i = 0; i < writer->to_report->len; i++)
        if (covers(entry, &g_array_index(writer->to_report, ReportedRecord, i)))
            return false;
    return true;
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
static bool write_entry(SuppressionWriter *writer, Suppression entry, const StackOrigin *origin)
{
    g_autofree char *body = entry_body(&entry);
    const bool known = g_hash_table_contains(writer->written, body);
    const bool safe = known || is_safe(writer, &entry);
    if (safe && !known) {
        g_string_append_printf(writer->text, "{\n   clleak-%u-%s\n%s\n}\n", ++writer->entries,
                               origin->call ? origin->call : "driver", body);
        g_hash_table_add(writer->written, g_steal_pointer(&body));
    }
    g_ptr_array_unref(entry.lines);
    return safe;
}

/* Returns how many one-time records got no entry. */
static guint write_run(SuppressionWriter *writer, const LogRun *run)
{
    const bool lists_indirect = log_run_lists(run, KIND_INDIRECT);
    guint left_out = 0;
    for (guint i = 0; i < run->records->len; i++) {
        const LossRecord *record = record_at(run, i);
        if (reason_verdict(record->reason) != VERDICT_ONE_TIME)
            continue;
        left_out += !write_entry(writer, entry_of(record), &record->stack->origin);
        if (record->indirect_bytes > 0 && !lists_indirect)
            write_entry(writer, entry_of_indirect(record), &record->stack->origin);
    }
    return left_out;
}

static void note_reported(GArray *to_report, const LogRun *run)
{
    for (guint i = 0; i < run->records->len; i++) {
        const LossRecord *record = record_at(run, i);
        if (reason_verdict(record->reason) == VERDICT_ONE_TIME)
            continue;
        const ReportedRecord reported = {record, lines_of(record->stack->frames, 0, G_MAXUINT)};
        g_array_append_val(to_report, reported);
    }
}

void valgrind_suppressions_add(GString *text, const LeakLog *log, SuppressionFile *file)
{
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) to_report = g_array_new(FALSE, FALSE, sizeof(ReportedRecord));
    g_array_set_clear_func(to_report, reported_clear);
    for (guint i = 0; i < log->runs->len; i++)
        note_reported(to_report, log->runs->pdata[i]);
    SuppressionWriter writer = {.text = text, .written = written, .to_report = to_report};
    for (guint i = 0; i < log->runs->len; i++) {
        const LogRun *run = log->runs->pdata[i];
        file->left_out += run->same_driver ? write_run(&writer, run) : 0;
    }
    file->entries = writer.entries;
}
