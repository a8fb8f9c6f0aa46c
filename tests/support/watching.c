#include "support/watching.h"

#include <unistd.h>

Outcome *watch_json(const char *vendors, const char *const *arguments)
{
    /* The linker is for PoCL. Without gnuplot and the package managers, a watch is much faster. */
    g_autofree char *linker = g_find_program_in_path("ld");
    const char *bin = test_path("bin");
    g_mkdir_with_parents(bin, 0700);
    if (linker && !g_file_test(test_path("bin/ld"), G_FILE_TEST_EXISTS))
        CHECK(symlink(linker, test_path("bin/ld")) == 0);

    g_autofree char *path = g_strconcat("PATH=", bin, NULL);
    g_autofree char *driver = g_strconcat("OCL_ICD_VENDORS=", vendors, NULL);
    const char *const start[] = {"env", path, driver, CLLEAK_PROGRAM, "watch", "--json"};
    g_autoptr(GArray) argv = g_array_new(TRUE, FALSE, sizeof(char *));
    g_array_append_vals(argv, start, G_N_ELEMENTS(start));
    g_array_append_vals(argv, arguments, g_strv_length((char **)arguments));
    return run_program((const char *const *)argv->data);
}

const char *findings_of(const Outcome *outcome)
{
    GString *text = g_string_new(NULL);
    json_t *findings = json_at(outcome->json, "results/0/findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        g_string_append_printf(text, "%s\n", json_string_value(json_array_get(findings, i)));
    return test_keep(g_string_free(text, FALSE));
}

const char *sites_of(const Outcome *outcome)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "it is %s and %s\n%s", text_at(outcome->json, "results/0/verdict"),
                    text_at(outcome->json, "results/0/blame"), findings_of(outcome));
    json_t *sites = json_at(outcome->json, "results/0/inventory");
    for (size_t i = 0; i < json_array_size(sites); i++) {
        json_t *site = json_copy(json_array_get(sites, i));
        json_object_del(site, "curve");
        json_object_del(site, "frames");
        g_string_append_printf(text, "%s\n", test_keep(json_dumps(site, JSON_COMPACT)));
        json_decref(site);
    }
    return test_keep(g_string_free(text, FALSE));
}

const char *app_line(const char *habit)
{
    const char *source = test_read(SOURCE_DIR "/tests/watch/app.c");
    const char *mark = strstr(source, test_keep(g_strdup_printf("; /* %s */", habit)));
    int line = 1;
    for (const char *at = source; mark && at < mark; at++)
        line += *at == '\n';
    return test_keep(g_strdup_printf("app.c:%d", line));
}

const char *answer_in(const char *dir)
{
    g_autoptr(Outcome) report = RUN("env", "PATH=/nowhere", CLLEAK_PROGRAM, "report", dir);
    g_auto(GStrv) parts = g_strsplit(g_strchug(report->out), "\n\n", 2);
    g_auto(GStrv) lines = g_strsplit(parts[0], "\n  ", -1);
    return test_keep(g_strjoinv(" ", lines));
}
