#include "present/explain/explain.h"

#include "util/util.h"

SuppressionFile explanation_suppressions(const Explanation *explanation, const char *path)
{
    SuppressionFile file = {.path = path};
    if (!leak_log_same_driver(explanation->log))
        return file;
    g_autofree char *driver = text_file_name(explanation->driver->label);
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "# One-time allocations of %s, written by `clleak explain`.\n"
                    "# Write them again when the driver changes.\n",
                    driver);
    if (explanation->log->tool == TOOL_VALGRIND)
        valgrind_suppressions_add(text, explanation->log, &file);
    else
        sanitizer_suppressions_add(text, explanation->log, &file);
    file.text = g_string_free(text, FALSE);
    return file;
}
