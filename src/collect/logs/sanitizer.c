#include "collect/logs/logs.h"

#include "store/table/table.h"
#include "util/util.h"

#include <string.h>

/* "#1 0x7f10 in run(int) /src/app.c:4:2", or "#1 0x7f10 (/lib/a.so+0x10) (BuildId: 4a43)". */
#define FRAME_PATTERN                                                                              \
    "#(?<index>\\d{1,4}) 0x(?<address>[[:xdigit:]]{1,16})(?: in (?<function>.*?))?"                \
    "(?: \\((?:[^()]*/)?(?<module>[^/()]+)\\+0x(?<offset>[[:xdigit:]]{1,16})\\)"                   \
    "| \\(<unknown module>\\)| (?:(?:/[^:()]*|\\S*)/)?(?<source>[^/ ()]+?:\\d+)(?::\\d+)?"         \
    "| (?:/[^:()]*|\\S*)/(?<file>[^/ ()]+))(?: \\(BuildId: (?<id>[[:xdigit:]]+)\\))?$"
#define RECORD_PATTERN                                                                             \
    "(?<kind>Direct|Indirect) leak of (?<bytes>\\d{1,15}) byte\\(s\\) in (?<blocks>\\d{1,15}) "    \
    "object"

typedef struct {
    LeakLog *log;
    LogRun *run;     /* NULL before a report, and after its summary */
    LogStack *stack; /* the one that frames are being added to, or NULL */
} SanitizerReader;

bool sanitizer_wrote(const char *text, size_t size)
{
    static const char *const marks[] = {"ERROR: LeakSanitizer", "ERROR: AddressSanitizer",
                                        "SUMMARY: AddressSanitizer", "irect leak of "};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (memmem(text, size, marks[i], strlen(marks[i])))
            return true;
    return false;
}

static char *text_in(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return text && *text ? g_steal_pointer(&text) : NULL;
}

static guint64 number_in(const GMatchInfo *match, const char *group, guint base)
{
    g_autofree char *text = text_in(match, group);
    return text ? g_ascii_strtoull(text, NULL, base) : 0;
}

static LogRun *current_run(SanitizerReader *reader)
{
    return reader->run ? reader->run : (reader->run = leak_log_add_run(reader->log));
}

static bool read_frame(SanitizerReader *reader, const char *line)
{
    static GRegex *frames;
    g_autoptr(GMatchInfo) match = text_match(&frames, FRAME_PATTERN, line);
    if (!g_match_info_matches(match))
        return false;
    const bool first = number_in(match, "index", 10) == 0;
    if (reader->stack && first && reader->stack->frames->len > 0)
        reader->stack = NULL; /* where the block was freed or allocated */
    if (!reader->stack)
        return true;
    g_autofree char *function = text_in(match, "function"), *module = text_in(match, "module");
    g_autofree char *source = text_in(match, "source"), *file = text_in(match, "file");
    g_autofree char *build_id = text_in(match, "id");
    const guint64 address = number_in(match, "address", 16);
    LogFrame frame = {address,
                      function,
                      module,
                      source ? source : file,
                      .load_address = module ? address - number_in(match, "offset", 16) : 0,
                      .build_id = build_id};
    /* The sanitizer's own allocator, which clang links into the program. */
    if (first &&
        (!reader->stack->bad_access || g_str_equal(reader->stack->bad_access, "Invalid free")))
        frame = (LogFrame){address, function, .module = "libasan.so"};
    leak_log_add_frame(reader->log, reader->stack->frames, frame);
    return true;
}

static bool read_record(SanitizerReader *reader, const char *line, guint number)
{
    static GRegex *records;
    g_autoptr(GMatchInfo) match = text_match(&records, RECORD_PATTERN, line);
    if (!g_match_info_matches(match))
        return false;
    g_autofree char *kind = text_in(match, "kind");
    const LossRecord record = {.bytes = number_in(match, "bytes", 10),
                               .blocks = number_in(match, "blocks", 10),
                               .kind = *kind == 'D' ? KIND_DEFINITE : KIND_INDIRECT};
    reader->stack = log_run_add_record(current_run(reader), record, number);
    return true;
}

static const char *access_of(const char *line)
{
    if (strstr(line, "WRITE of size") || strstr(line, "caused by a WRITE"))
        return "Invalid write";
    if (strstr(line, "READ of size") || strstr(line, "caused by a READ"))
        return "Invalid read";
    return strstr(line, "AddressSanitizer: attempting") ? "Invalid free" : NULL;
}

/* It counts the blocks of both kinds together. */
static void read_summary(SanitizerReader *reader, const char *line)
{
    static const char lead[] = " leaked in ";
    LogRun *run = current_run(reader);
    const char *count = strstr(line, lead);
    guint64 blocks = count ? g_ascii_strtoull(count + strlen(lead), NULL, 10) : 0;
    for (guint i = 0; i < run->records->len; i++)
        if (record_at(run, i)->kind == KIND_INDIRECT)
            blocks -= MIN(blocks, record_at(run, i)->blocks);
    run->has_summary = true;
    run->summary_blocks[KIND_DEFINITE] = blocks;
    *reader = (SanitizerReader){.log = reader->log};
}

static void read_line(SanitizerReader *reader, const char *line, guint number)
{
    if (read_frame(reader, line) || read_record(reader, line, number))
        return;
    if (strstr(line, "ERROR: ") && strstr(line, "Sanitizer")) {
        *reader = (SanitizerReader){.log = reader->log};
        current_run(reader)->has_banner = true;
    }
    if (access_of(line)) {
        reader->stack = log_run_add_stack(current_run(reader), number);
        reader->stack->bad_access = access_of(line);
    } else if (strstr(line, "SUMMARY: ") && strstr(line, "Sanitizer")) {
        read_summary(reader, line);
    } else if (strstr(line, "freed by thread ")) {
        reader->stack = log_run_add_freed(reader->run, number);
    } else {
        line_note_failed_call(line, reader->log);
    }
}

LeakLog *sanitizer_parse(const char *text, size_t size, GError **error)
{
    g_autoptr(LeakLog) log = leak_log_new(TOOL_SANITIZER);
    SanitizerReader reader = {.log = log};
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GError) cause = NULL;
    for (LineCursor cursor = {.at = text, .end = text + size}; line_next(&cursor, line, &cause);)
        read_line(&reader, line_tidy(line->str), cursor.line);
    if (!cause && log->runs->len > 0)
        return g_steal_pointer(&log);
    fail(error, STATUS_BAD_INPUT, "%s",
         cause ? cause->message : "this sanitizer's report has no leak or invalid access");
    return NULL;
}
