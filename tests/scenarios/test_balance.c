/* The proof that a leak is never the scenario's own. */
#include "support/catalogue.h"
#include "support/program.h"

#include <string.h>

static Outcome *audit(const char *icd, const GPtrArray *modules)
{
    test_file("vendors/pocl.icd", test_read(icd));
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup("env"));
    g_ptr_array_add(words, g_strdup("--unset=OCL_ICD_FILENAMES"));
    g_ptr_array_add(words, g_strdup("OCL_ICD_VENDORS=vendors/"));
    g_ptr_array_add(words, g_strconcat("POCL_CACHE_DIR=", test_path("cache"), NULL));
    g_ptr_array_add(words, g_strdup(BUILD_DIR "/tests/scenarios/audit"));
    for (guint i = 0; i < modules->len; i++)
        g_ptr_array_add(words, g_strdup(modules->pdata[i]));
    g_ptr_array_add(words, NULL);
    return run_program((const char *const *)words->pdata);
}

static bool is_intended(const char *line)
{
    /* Errors are what these two expect. */
    if (g_pattern_match_simple("invalid-calls.so: carries on after *", line) ||
        g_pattern_match_simple("context-no-device.so: carries on after *", line))
        return true;
    /* After a terminated command, no call has to succeed. */
    if (g_pattern_match_simple("user-event.so: carries on after a failed cl*", line))
        return true;
    /* The layer cannot see into a second loader, so that loader's leak counts as the caller's. */
    return g_pattern_match_simple("loader-reload.so: +* bytes of its own *", line);
}

/* Where PoCL 7.1 is built with assertions, as in Debian, its leak in this scenario aborts it. */
static const char aborts_pocl[] = "user-event-callback";

static char *module_of(const char *name)
{
    return g_strdup_printf("%s/lib/clleak/scenarios/%s.so", BUILD_DIR, name);
}

TEST(every_scenario_gives_back_what_it_takes_on_every_path)
{
    const char *icd = need_pocl();
    if (!icd)
        return;
    g_autoptr(GPtrArray) names = catalogue_names();
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++)
        if (strcmp(names->pdata[i], aborts_pocl) != 0)
            g_ptr_array_add(modules, module_of(names->pdata[i]));
    g_ptr_array_add(modules, module_of(aborts_pocl));
    g_autoptr(Outcome) outcome = audit(icd, modules);
    const bool aborted = strstr(outcome->err, "event->callback_list == NULL") != NULL;
    if (aborted)
        printf("\n    skipped %s: PoCL aborts in it ", aborts_pocl);
    else
        CHECK_STATUS(outcome, 0);

    guint finished = 0;
    g_auto(GStrv) lines = g_strsplit(g_strchomp(outcome->out), "\n", -1);
    for (char **line = lines; *line; line++) {
        const bool unsupported = strstr(*line, ": unsupported: ") != NULL;
        if (unsupported)
            printf("\n    skipped %s ", *line);
        if (unsupported || g_str_has_suffix(*line, " error paths"))
            finished++;
        else
            CHECK_THAT(is_intended(*line), "%s", *line);
    }
    CHECK_INT(finished, names->len - aborted);
}

TEST(the_audit_finds_each_kind_of_flaw)
{
    const char *icd = need_pocl();
    if (!icd)
        return;
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(modules, g_strdup(BUILD_DIR "/tests/scenarios/flawed.so"));
    g_autoptr(Outcome) outcome = audit(icd, modules);
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "+1 cl_context in an iteration");
    CHECK_CONTAINS(outcome->out, "+4 cl_context after teardown");
    CHECK_CONTAINS(outcome->out, "+16 bytes of its own in an iteration");
    CHECK_CONTAINS(outcome->out, "+1 cl_mem after a failed clFinish");
    CHECK_CONTAINS(outcome->out, "carries on after a failed clFlush");
    CHECK_LACKS(outcome->out, "cl_mem after teardown");
    CHECK_CONTAINS(outcome->out, "declares clCreateContext,");     /* only in setup */
    CHECK_CONTAINS(outcome->out, "declares clEnqueueReadBuffer,"); /* only in an unused helper */
    CHECK_CONTAINS(outcome->out, "declares clMisspelt,");
    CHECK_LACKS(outcome->out, "declares clCreateBuffer,");
}
