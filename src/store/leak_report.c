#include "store/store.h"

#include <string.h>

enum {
    LARGEST_REPORT = 512 << 20,
    MOST_FRAMES = 2000, /* valgrind records 500 callers at most; inlining adds lines */
};

/* The patterns take a tidy line, and allow any text before the part that they look for. */

/* "==4100==", or with a time "==00:00:01:02.345 4100==". */
#define PREFIX "==(?:[\\d.]*:[\\d:.]* )?(\\d+)=="
/* "at 0x4C2A: malloc (vg_replace_malloc.c:299)", or "by 0x4C2A: ??? (in /lib/a.so)". */
#define VALGRIND_FRAME                                                                             \
    "(?:(?<first>at)|by) 0x(?<address>[[:xdigit:]]+):(?: (?:\\?\\?\\?|(?<function>.*?)))??"        \
    "(?: \\((?:(?:in|within) (?:.*/)?(?<module>[^/]*)|(?:[^()]*/)?(?<source>[^/()]*:\\d+))\\))?$"
/* "#1 0x7f10 in run(int) /src/app.c:4:2", or "#1 0x7f10 (/lib/a.so+0x10) (BuildId: 4a43)". */
#define SANITIZER_FRAME                                                                            \
    "#(?:(?<first>0)|\\d{1,4}) 0x(?<address>[[:xdigit:]]{1,16})(?: in (?<function>.*?))?"          \
    "(?: \\((?:[^()]*/)?(?<module>[^/()]+)\\+0x(?<offset>[[:xdigit:]]{1,16})\\)"                   \
    "| \\(<unknown module>\\)| (?:(?:/[^:()]*|\\S*)/)?(?<source>[^/ ()]+?:\\d+)(?::\\d+)?"         \
    "| (?:/[^:()]*|\\S*)/(?<file>[^/ ()]+))(?: \\(BuildId: (?<id>[[:xdigit:]]+)\\))?$"
/* In a leak check made while the program runs, a count is followed by its change: "(+8)". */
#define COUNT(name) "(?<![\\d,])(?<" name ">[\\d,]++)(?: \\([-+][\\d,]+\\))?"
#define KIND "(?<kind>(?:definitely|indirectly|possibly) lost|still reachable)"
#define PARTS "(?: \\([^a-z]*direct, " COUNT("indirect") " indirect\\))?"
#define SIZE COUNT("bytes") PARTS " bytes in " COUNT("blocks") " blocks"
/* The program's own "clCreateContext failed: -2". */
#define FAILED_CALL                                                                                \
    "^(?!Command: |.*CL_SUCCESS)(?=.*(?:(?i:\\bfail|\\berror\\b(?![ :=]*0\\b))|CL_INVALID_|"       \
    "[ (=]-\\d+\\b)).*?\\b(?<call>cl[A-Z]\\w+)"
#define LOSS_RECORD " in loss record "
#define SANITIZERS_LEAK "irect leak of "

#define IS_XML "this is valgrind's XML; run valgrind without --xml=yes"
#define IS_JSON                                                                                    \
    "each line of the report is inside a JSON object; take the text out first, as `jq -j .log` "   \
    "does for Docker's"
#define IS_NO_REPORT                                                                               \
    "not a valgrind memcheck log or a sanitizer's report: it has no loss record, leak summary or " \
    "invalid access. Make one with `valgrind " VALGRIND_FLAGS " --log-file=LOG PROGRAM`"

/* Processes write into one report at once, so each has its own state. */
typedef struct {
    guint64 pid; /* first, as the hash key; 0 for lines without a prefix */
    LeakReport *report;
    guint line;
    ReportRun *run;
    ReportStack *stack; /* the one that frames are being added to, or NULL */
} Process;

/* The report's own copy of the group's text; NULL where it is empty. */
static const char *text_in(const Process *process, const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return text && *text ? g_string_chunk_insert_const(process->report->strings, text) : NULL;
}

static guint64 address_in(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return text ? g_ascii_strtoull(text, NULL, 16) : 0;
}

/* "1,024". Too many digits give the largest count that JSON readers keep exact. */
static guint64 count_in(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    guint64 count = 0;
    for (const char *at = text; at && *at; at++)
        if (*at != ',')
            count = MIN(count * 10 + (guint64)(*at - '0'), G_GUINT64_CONSTANT(1) << 53);
    return count;
}

/* A sanitizer's direct leak is definitely lost, and its indirect one indirectly lost. */
static LeakKind kind_in(const Process *process, const GMatchInfo *match)
{
    LeakKind kind = KIND_DEFINITE;
    while (*leak_kind_names[kind] != g_ascii_tolower(*text_in(process, match, "kind")))
        kind++;
    return kind;
}

/* The process's run; a new one after a summary, since containers repeat process ids. */
static ReportRun *open_run(Process *process)
{
    if (!process->run || process->run->has_summary)
        process->run = leak_report_add_run(process->report);
    return process->run;
}

static ReportStack *open_stack(Process *process)
{
    process->stack = g_new(ReportStack, 1);
    *process->stack = (ReportStack){open_run(process), process->line,
                                    .frames = g_array_new(FALSE, FALSE, sizeof(ReportFrame))};
    g_ptr_array_add(process->run->stacks, process->stack);
    return process->stack;
}

/* `is_cut` says that the text ends inside this line, where half a name could pass for another. */
static void read_frame(Process *process, const GMatchInfo *match, bool is_cut)
{
    const bool is_first = text_in(process, match, "first");
    if (process->stack && is_first && process->stack->frames->len > 0)
        process->stack = NULL; /* another begins, such as where the block was allocated */
    const ReportStack *stack = process->stack;
    const char *source = text_in(process, match, "source");
    ReportFrame frame = {address_in(match, "address"), text_in(process, match, "function"),
                         text_in(process, match, "module"),
                         source ? source : text_in(process, match, "file"),
                         .build_id = text_in(process, match, "id")};
    if (!stack || stack->frames->len == MOST_FRAMES || (is_cut && !frame.module && !frame.source))
        return;
    const bool by_sanitizer = process->report->tool == TOOL_SANITIZER;
    if (by_sanitizer && frame.module)
        frame.load_address = frame.address - address_in(match, "offset");
    /* The sanitizer's own allocator, which clang links into the program. */
    if (by_sanitizer && is_first &&
        (!stack->bad_access || g_str_equal(stack->bad_access, INVALID_FREE)))
        frame = (ReportFrame){frame.address, frame.function, .module = "libasan.so"};
    g_array_append_val(stack->frames, frame);
}

static void read_banner(Process *process, G_GNUC_UNUSED const GMatchInfo *match)
{
    process->run = leak_report_add_run(process->report);
    process->run->has_banner = true;
    process->stack = NULL;
}

static void read_command(Process *process, const GMatchInfo *match)
{
    if (process->run && process->pid)
        process->run->command = text_in(process, match, "command");
}

static void read_record(Process *process, const GMatchInfo *match)
{
    LossRecord *record = g_new(LossRecord, 1);
    *record = (LossRecord){count_in(match, "bytes"), count_in(match, "indirect"),
                           count_in(match, "blocks"), kind_in(process, match),
                           .stack = open_stack(process)};
    process->run->lists[record->kind] = true;
    g_ptr_array_add(process->run->records, record);
    g_ptr_array_add(process->report->records, record);
}

static void read_access(Process *process, const GMatchInfo *match)
{
    const char *kind = text_in(process, match, "kind");
    open_stack(process)->bad_access = !kind                           ? INVALID_FREE
                                      : g_ascii_tolower(*kind) == 'w' ? "Invalid write"
                                                                      : "Invalid read";
}

static void read_freed(Process *process, G_GNUC_UNUSED const GMatchInfo *match)
{
    const GPtrArray *stacks = process->run ? process->run->stacks : NULL;
    ReportStack *access = stacks && stacks->len > 0 ? stacks->pdata[stacks->len - 1] : NULL;
    if (access && access->bad_access)
        access->freed = open_stack(process);
}

static void read_summary_heading(Process *process, const GMatchInfo *match)
{
    open_run(process)->has_summary = text_in(process, match, "clean");
}

/* The definite losses come first in valgrind's summary. */
static void read_total(Process *process, const GMatchInfo *match)
{
    const LeakKind kind = kind_in(process, match);
    ReportRun *run = kind == KIND_DEFINITE || !process->run ? open_run(process) : process->run;
    run->has_summary |= kind == KIND_DEFINITE;
    run->summary_blocks[kind] = count_in(match, "blocks");
}

/* A sanitizer counts the blocks of both kinds together. */
static void read_sanitizers_summary(Process *process, const GMatchInfo *match)
{
    ReportRun *run = open_run(process);
    guint64 blocks = count_in(match, "blocks");
    for (guint i = 0; i < run->records->len; i++)
        if (record_at(run, i)->kind == KIND_INDIRECT)
            blocks -= MIN(blocks, record_at(run, i)->blocks);
    run->has_summary = true;
    run->summary_blocks[KIND_DEFINITE] = blocks;
    process->stack = NULL;
}

static void read_failed_call(Process *process, const GMatchInfo *match)
{
    g_hash_table_add(process->report->failed_calls, (char *)text_in(process, match, "call"));
}

/* Each that matches a line reads it. There is a pattern for each ReportTool that has such lines. */
static const struct {
    void (*read)(Process *process, const GMatchInfo *match);
    const char *patterns[2];
} forms[] = {
    {read_banner, {"Memcheck, a memory error detector", "ERROR: \\w*Sanitizer"}},
    {read_command, {"^Command: (?<command>.*)"}},
    {read_record,
     {SIZE " are " KIND,
      "(?<kind>Direct|Indirect) leak of (?<bytes>\\d+) byte\\(s\\) in (?<blocks>\\d+) object"}},
    {read_access,
     {"Invalid (?:(?<kind>write|read) of size|free\\(\\))",
      "(?|(?<kind>WRITE|READ) of size|caused by a (?<kind>WRITE|READ))|Sanitizer: attempting"}},
    {read_freed, {" inside a block of size .* free'd", "freed by thread "}},
    {read_summary_heading, {"(?:HEAP|LEAK) SUMMARY:|(?<clean>no leaks are possible)"}},
    {read_total, {KIND ": " SIZE}},
    {read_sanitizers_summary, {NULL, "SUMMARY: \\w*Sanitizer(?:.* leaked in (?<blocks>\\d+))?"}},
    {read_failed_call, {FAILED_CALL, FAILED_CALL}},
};

/* In place: drops colour codes, makes each run of white space one space, and trims the ends. Web
 * pages turn valgrind's indentation into no-break spaces. */
static char *tidy(char *text)
{
    char *to = text;
    for (const char *from = text_drop_colours(text); *from; from++) {
        const bool is_unbreakable = from[0] == '\xc2' && from[1] == '\xa0';
        from += is_unbreakable;
        if (!is_unbreakable && !g_ascii_isspace(*from))
            *to++ = *from;
        else if (to > text && to[-1] != ' ')
            *to++ = ' ';
    }
    *to = '\0';
    return g_strchomp(text);
}

static void read_message(Process *process, const char *text, bool is_cut)
{
    static GRegex *frames[2], *compiled[G_N_ELEMENTS(forms)][2];
    const ReportTool tool = process->report->tool;
    g_autoptr(GMatchInfo) frame =
        text_match(&frames[tool], tool == TOOL_VALGRIND ? VALGRIND_FRAME : SANITIZER_FRAME, text);
    if (g_match_info_matches(frame)) {
        read_frame(process, frame, is_cut);
        return;
    }
    if (process->pid) /* without a prefix, it may be the program's own output */
        process->stack = NULL;
    for (size_t i = 0; *text && i < G_N_ELEMENTS(forms); i++) {
        const char *pattern = forms[i].patterns[tool];
        g_autoptr(GMatchInfo) match =
            pattern ? text_match(&compiled[i][tool], pattern, text) : NULL;
        if (match && g_match_info_matches(match))
            forms[i].read(process, match);
    }
}

/* `parts` are a line's messages and, between them, the ids in their prefixes. A line holds several
 * where Markdown has joined them. */
static void read_line(LeakReport *report, GHashTable *processes, char **parts, guint line,
                      bool is_cut)
{
    for (guint i = 0, count = g_strv_length(parts); i < count; i += 2) {
        const Process new = {i > 0 ? g_ascii_strtoull(parts[i - 1], NULL, 10) : 0,
                             .report = report};
        Process *process = g_hash_table_lookup(processes, &new);
        if (!process)
            g_hash_table_add(processes, process = g_memdup2(&new, sizeof new));
        process->line = line;
        read_message(process, tidy(parts[i]), is_cut && !parts[i + 1]);
    }
}

static bool holds(const char *text, size_t size, const char *part)
{
    return size > 0 && memmem(text, size, part, strlen(part));
}

static bool is_sanitizers(const char *text, size_t size)
{
    return holds(text, size, SANITIZERS_LEAK) || holds(text, size, "ERROR: LeakSanitizer") ||
           holds(text, size, "ERROR: AddressSanitizer") ||
           holds(text, size, "SUMMARY: AddressSanitizer");
}

bool leak_report_has_records(GBytes *bytes)
{
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    return is_sanitizers(text, size) || holds(text, size, LOSS_RECORD);
}

LeakReport *leak_report_parse(const char *text, size_t size, GError **error)
{
    const ReportTool tool = is_sanitizers(text, size) ? TOOL_SANITIZER : TOOL_VALGRIND;
    g_autoptr(LeakReport) report = leak_report_new(tool);
    g_autoptr(GHashTable) processes =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GRegex) prefix =
        g_regex_new(tool == TOOL_VALGRIND ? PREFIX : "(?!)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    const char *problem = holds(text, MIN(size, 4096), "<valgrindoutput>") ? IS_XML : NULL;
    for (size_t i = 0, number = 1; !problem && i <= size; i++) {
        if (i < size && text[i] != '\n' &&
            !(text[i] == '\r' && i + 1 < size && text[i + 1] != '\n')) {
            g_string_append_len(line, text + i, text[i] != '\0');
            continue;
        }
        if (g_str_has_prefix(line->str, "{\"") &&
            (strstr(line->str, LOSS_RECORD) || strstr(line->str, SANITIZERS_LEAK)))
            problem = IS_JSON;
        g_auto(GStrv) parts = g_regex_split(prefix, line->str, 0);
        read_line(report, processes, parts, (guint)number++, i == size);
        g_string_truncate(line, 0);
    }
    if (!problem && report->runs->len > 0)
        return g_steal_pointer(&report);
    fail(error, STATUS_BAD_INPUT, "%s", problem ? problem : IS_NO_REPORT);
    return NULL;
}

LeakReport *leak_report_read(const char *path, GError **error)
{
    g_autoptr(GBytes) file = read_input(path, LARGEST_REPORT, error);
    LeakReport *report =
        file ? leak_report_parse(g_bytes_get_data(file, NULL), g_bytes_get_size(file), error)
             : NULL;
    if (file && !report)
        g_prefix_error(error, "%s: ", path);
    return report;
}
