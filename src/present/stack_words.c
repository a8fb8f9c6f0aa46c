#include "present/words.h"

#include "util/util.h"

#include <math.h>
#include <string.h>

enum { MOST_OWN_FRAMES = 3 };

/* Any phase may keep a few blocks from a place that leaks in another. */
static const double LEAST_SHARE_OF_HEAP = 0.1;

static char *address(const Frame *frame)
{
    return g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", words_or(frame->module, "?"),
                           frame->offset);
}

/* The text after the bracket that closes the one at `open`. */
static const char *after_brackets(const char *open)
{
    const char close = *open == '<' ? '>' : ')';
    int depth = 0;
    for (const char *at = open; *at; at++)
        if ((depth += (*at == *open) - (*at == close)) == 0)
            return at + 1;
    return open + strlen(open);
}

/* The length of "operator<<" or "operator()", whose brackets enclose nothing; otherwise 0. */
static size_t operator_length(const char *at)
{
    if (g_str_has_prefix(at, "operator()"))
        return strlen("operator()");
    const size_t word = strlen("operator");
    return g_str_has_prefix(at, "operator") ? word + strspn(at + word, "<>=-") : 0;
}

char *words_function(const char *function)
{
    static GRegex *clutter;
    g_autofree char *name =
        text_without(&clutter,
                     "\\(anonymous namespace\\)::|__cxx11::|\\[abi:\\w+]| \\[clone [^]]*]"
                     "|(?<=})::operator\\(\\)|::h[0-9a-f]{16}$|(?<=\\))( const| volatile| &&?)+",
                     function);
    GString *kept = g_string_new(NULL);
    for (const char *at = name; *at;) {
        /* A bracket that follows no name is Python's "<module>" or Rust's "<T as Drop>". */
        if (!strchr("<(", *at) || kept->len == 0 || strchr(" :", kept->str[kept->len - 1])) {
            const size_t length = MAX(operator_length(at), 1);
            g_string_append_len(kept, at, length);
            at += length + g_str_has_prefix(at + length - 1, "< <"); /* "operator<< <char>" */
            continue;
        }
        const char *after = after_brackets(at);
        /* Only the instance of a function template starts with its return type. */
        const char *space = strrchr(kept->str, ' ');
        if (*at == '<' && *after == '(' && space && !strstr(kept->str, "operator "))
            g_string_erase(kept, 0, space + 1 - kept->str);
        at = after;
    }
    return g_string_free(kept, FALSE);
}

/* "parse at parse.c:12 (libfoo.so+0x1a2b)", or as much of that as is known. */
static char *words_frame(const Frame *frame)
{
    g_autofree char *where = address(frame);
    g_autofree char *function = frame->function ? words_function(frame->function) : NULL;
    GString *text = g_string_new(function);
    if (frame->file)
        g_string_append_printf(text, "%s%s:%" G_GUINT64_FORMAT, text->len ? " at " : "",
                               frame->file, frame->line);
    if (!frame->script)
        g_string_append_printf(text, text->len ? " (%s)" : "%s", where);
    return g_string_free(text, FALSE);
}

char *words_line(const Frame *frame)
{
    if (!frame->file)
        return words_frame(frame);
    g_autofree char *name = g_path_get_basename(frame->file);
    return g_strdup_printf("%s:%" G_GUINT64_FORMAT, name, frame->line);
}

/* What stands for the user's line where a stack ends before it, in Go or Java. Otherwise NULL. */
static const char *words_unseen_line(const GPtrArray *frames)
{
    if (frames_first_own(frames) || !frames_end_unseen(frames))
        return NULL;
    return frame_is(frames->pdata[frames->len - 1], FRAME_CALL_FROM_GO)
               ? "a line of Go that clleak cannot see"
               : "a line that clleak cannot see (Java, or other generated or unloaded code)";
}

char *words_kept_references(const KeptReferences *kept)
{
    g_autofree char *line = g_strdup(words_unseen_line(kept->frames));
    if (!line && kept->frames->len > 0)
        line = words_line(kept->frames->pdata[0]);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "from %s%s%s", kept->call, line ? " at " : "", words_or(line, ""));
    if (kept->through)
        g_string_append_printf(
            text, kept->by_library ? ", where %s keeps them for itself" : ", through %s",
            kept->through);
    return g_string_free(text, FALSE);
}

char *words_culprit(const Stack *stack)
{
    const Frame *frame = stack_culprit(stack);
    if (!frame)
        return NULL;
    g_autofree char *name = frame->function ? words_function(frame->function) : address(frame);
    GString *text = g_string_new(name);
    if (frame->function && frame->module)
        g_string_append_printf(text, " in %s", frame->module);
    const Frame *own = frames_first_own(stack->frames);
    g_autofree char *line =
        own && own->file && own != stack->frames->pdata[0] ? words_line(own) : NULL;
    if (stack->call && strcmp(stack->call, name) != 0)
        g_string_append_printf(text, ", via %s", stack->call);
    if (line)
        g_string_append_printf(text, ", from %s", line);
    return g_string_free(text, FALSE);
}

char *words_source_lines(const Stack *stack, const char *library)
{
    const Frame *culprit = stack_culprit(stack);
    g_auto(GStrv) lines = NULL;
    for (guint i = 0; i < stack->frames->len && !(lines && lines[1] && lines[2]); i++) {
        const Frame *frame = stack->frames->pdata[i];
        g_autofree char *line = words_line(frame);
        if (frame->file && frame->module &&
            (!g_strcmp0(frame->module, library) || !g_strcmp0(frame->module, culprit->module)))
            texts_add_once(&lines, line);
    }
    return lines ? g_strjoinv(", called from ", lines) : NULL;
}

char *words_stack_rate(const Stack *stack, const char *per)
{
    if (isnan(stack->blocks))
        return words_rate(stack->rate, UNIT_BYTES, NULL, per);
    const Figure size = figure_size(stack->rate);
    if (stack->blocks > 0 && stack->blocks < 1) {
        g_autofree char *rarely = words_rate(stack->blocks, UNIT_COUNT, "block", per);
        return g_strdup_printf("%s per %s, in %s", size.text, per, rarely);
    }
    g_autofree char *blocks = words_counted(stack->blocks, "block");
    return g_strdup_printf("%s in %s per %s", size.text, blocks, per);
}

char *words_stack(const Stack *stack, guint most)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(stack->frames->len, most); i++) {
        g_autofree char *frame = words_frame(stack->frames->pdata[i]);
        g_autofree char *line = text_one_line(frame);
        g_string_append_printf(text, "#%-2u %s\n", i, line);
    }
    if (stack->frames->len > most)
        g_string_append_printf(text, "... %u more\n", stack->frames->len - most);
    return g_string_free(text, FALSE);
}

const char *words_site_type(const Site *site)
{
    return site->place == PLACE_OPENCL && site_is_heap(site) ? "driver's heap" : site->type;
}

static char *name_of(const Frame *frame)
{
    if (frame->file && frame->own)
        return words_line(frame);
    g_autofree char *function = frame->function ? words_function(frame->function) : NULL;
    return function ? g_strdup_printf("%s in %s", function, words_or(frame->module, "?"))
                    : words_frame(frame);
}

/* An offset in a stripped program tells less than the library's code that it called. */
static const Frame *telling_own_frame(const Site *site)
{
    const Frame *own = frames_first_own(site->frames);
    return own && (own->file || own->function || !site->library) ? own : NULL;
}

/* `own` may be NULL. */
static GString *innermost_place(const Site *site, const Frame *own)
{
    const char *unseen = site->place == PLACE_OPENCL ? NULL : words_unseen_line(site->frames);
    if (site->is_rest || unseen)
        return g_string_new(site->is_rest ? "many places" : unseen);
    const Frame *frame = own                  ? own
                         : site_is_heap(site) ? stack_culprit(&(Stack){.frames = site->frames})
                                              : site_maker(site);
    g_autofree char *name = frame ? name_of(frame) : NULL;
    return g_string_new(words_or(name, "an unknown place"));
}

char *words_site(const Site *site)
{
    const Frame *own = site->place == PLACE_OPENCL ? NULL : telling_own_frame(site);
    GString *text = innermost_place(site, own);
    if (site->call)
        g_string_append_printf(text, ", %s", site->call);
    if (site->library && own)
        g_string_append_printf(text, "%s through %s", site->call ? "" : ",", site->library);
    return g_string_free(text, FALSE);
}

/* A site that stands for several stacks has the callers of only one, so it names none. */
char *words_site_place(const Site *site)
{
    const Frame *own = telling_own_frame(site), *latest = own;
    GString *text = innermost_place(site, own);
    if (site->library && (own || words_unseen_line(site->frames)))
        g_string_append_printf(text, ", through %s", site->library);
    for (guint i = 0, count = 1;
         own && site->stacks <= 1 && i < site->frames->len && count < MOST_OWN_FRAMES; i++) {
        const Frame *frame = site->frames->pdata[i];
        if (!frame->own || !frame->file ||
            (frame->line == latest->line && g_strcmp0(frame->file, latest->file) == 0))
            continue;
        g_autofree char *line = words_line(frame);
        g_string_append_printf(text, count++ == 1 ? ", called from %s" : ", from %s", line);
        latest = frame;
    }
    return g_string_free(text, FALSE);
}

char *words_site_amount(const Site *site, guint64 count, double bytes)
{
    if (site_is_heap(site))
        return g_strdup_printf("%s of %s", figure_size(bytes).text, words_site_type(site));
    g_autofree char *size = g_strdup_printf(" (%s)", figure_size(bytes).text);
    return g_strdup_printf("%s %s%s", figure_number((double)count).text, words_noun(site->type),
                           bytes > 0 ? size : "");
}

char *words_site_growth(const Site *site)
{
    g_autofree char *amount = words_site_amount(site, site->held, floor(site->leaked)),
                    *from = words_site(site);
    return g_strconcat(amount, " from ", from, NULL);
}

char *words_leaks_in_phase(const Result *result, const char *phase)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        for (guint k = 0; site_leaks_itself(site) && k < site->phases->len; k++) {
            const PhaseShare *share = site->phases->pdata[k];
            const double mean = (double)site->bytes / site->phases->len;
            if (!g_str_equal(share->phase, phase) ||
                (site_is_heap(site) && (double)share->bytes < LEAST_SHARE_OF_HEAP * mean))
                continue;
            g_autofree char *amount = words_site_amount(site, share->held, (double)share->bytes),
                            *from = words_site(site);
            g_string_append_printf(text, "%s%s from %s", text->len > 0 ? "; " : "", amount, from);
        }
    }
    return g_string_free(text, text->len == 0);
}
