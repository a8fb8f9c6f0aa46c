#include "collect/logs/logs.h"

#include "util/util.h"

#include <string.h>

enum { LARGEST_REPORT = 512 << 20 };
static const char LOSS_RECORD[] = " in loss record ";

bool leak_report_has_records(GBytes *log)
{
    size_t size;
    const char *text = g_bytes_get_data(log, &size);
    return size > 0 &&
           (sanitizer_wrote(text, size) || memmem(text, size, LOSS_RECORD, strlen(LOSS_RECORD)));
}

/* As container engines and journals store what a program printed. */
static bool is_quoted_as_json(const char *text, size_t size, const char *mark)
{
    const char *found = memmem(text, size, mark, strlen(mark));
    const char *before = found ? memrchr(text, '\n', (size_t)(found - text)) : NULL;
    return found && strncmp(before ? before + 1 : text, "{\"", 2) == 0;
}

LeakLog *leak_report_parse(const char *text, size_t size, GError **error)
{
    if (is_quoted_as_json(text, size, "irect leak of ") ||
        is_quoted_as_json(text, size, LOSS_RECORD)) {
        fail(error, STATUS_BAD_INPUT,
             "each line of the report is inside a JSON object; take the text out first, as `jq -j "
             ".log` does for Docker's");
        return NULL;
    }
    return sanitizer_wrote(text, size) ? sanitizer_parse(text, size, error)
                                       : memcheck_parse(text, size, error);
}

LeakLog *leak_report_read(const char *path, GError **error)
{
    g_autoptr(GBytes) file = read_input(path, LARGEST_REPORT, error);
    if (!file)
        return NULL;
    size_t size;
    const char *text = g_bytes_get_data(file, &size);
    LeakLog *log = leak_report_parse(size ? text : "", size, error);
    if (!log)
        g_prefix_error(error, "%s: ", path);
    return log;
}
