#include "collect/logs/leak_report.h"

#include "base/files.h"
#include "collect/logs/memcheck.h"
#include "collect/logs/sanitizer.h"

#include <string.h>

enum { LARGEST_REPORT = 512 << 20 };

bool leak_report_has_records(GBytes *log)
{
    static const char mark[] = " in loss record ";
    size_t size;
    const char *text = g_bytes_get_data(log, &size);
    return size > 0 && (sanitizer_wrote(text, size) || memmem(text, size, mark, strlen(mark)));
}

LeakLog *leak_report_parse(const char *text, size_t size, GError **error)
{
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
