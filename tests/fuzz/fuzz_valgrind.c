#include "analysis/explain/explain.h"
#include "collect/leak_report.h"
#include "fuzz/fuzz.h"
#include "present/explain/explain.h"
#include "store/store.h"

#include <string.h>

/* Every line is a comment, a sanitizer's entry, a brace, or indented printable text that is no
 * brace. */
static void check_suppressions(const char *text)
{
    g_assert(g_regex_match_simple("\\A(?:#.*+\\n|leak:\\^[^*^$\\n]++\\$\\n)*+(?:\\{\\n(?:   [!-z][ "
                                  "-z]*+\\n){4,}+\\}\\n)*+\\z",
                                  text, G_REGEX_RAW, 0));
}

/* The log is treated as if it came from a driver in `library`, which may be NULL. */
static void explain(LeakReport *log, const char *library)
{
    g_autoptr(GPtrArray) entry_points = g_ptr_array_new();
    Driver driver = {.label = (char *)"self", .library.path = (char *)library};
    const FoundDriver found = {.driver = &driver, .entry_points = entry_points};
    g_autoptr(GPtrArray) catalogue = g_ptr_array_new();
    const Explanation *explanation = &(Explanation){log, catalogue, &driver, NULL};
    report_try_driver(log, &found);
    ((ReportRun *)log->runs->pdata[0])->same_driver = true;
    explanation_judge(explanation);

    g_autoptr(GPtrArray) advice = explanation_advice(explanation, NULL);
    g_assert(advice->len > 0);
    g_autofree char *json = store_explanation_json(explanation, advice, record_finding_words);
    g_assert(json);
    g_autofree char *suppressions = explanation_suppressions(explanation, "out").text;
    check_suppressions(suppressions);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LeakReport) log = leak_report_parse((const char *)data, size, &error);
    g_assert(log ? !error : error->code == STATUS_BAD_INPUT);
    /* Reading this program's own code takes long, so it is done only for a log that names it. */
    if (log)
        explain(log, memmem(data, size, "/exe)", strlen("/exe)")) ? "/proc/self/exe" : NULL);
    return 0;
}
