/* The files that `clleak report` writes. */
#include "present/chart/chart.h"
#include "store/store.h"
#include "support/program.h"
#include "support/sampled.h"
#include "util/util.h"

#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#define PLOT "run/acme-1/buffer"

static void store_leak(void)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 16);
    made_store(run);
}

static bool is_png(const char *path)
{
    return g_str_has_prefix(test_read(path), "\x89PNG\r\n");
}

TEST(each_result_gets_both_plots_and_the_page_embeds_one)
{
    if (!need_program("gnuplot"))
        return;
    g_autoptr(Run) run = made_simple_run("1", 1, 16);
    for (int i = 0; i < 6; i++)
        made_result(run, test_keep(g_strdup_printf("flat-%d", i)), 0);
    made_store(run);
    g_autoptr(Outcome) outcome = CLLEAK("report", "run");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->out, "+16 B");
    CHECK_CONTAINS(test_read(PLOT ".svg"), "buffer on acme-1: leak");
    CHECK_CONTAINS(test_read("run/acme-1/flat-4.svg"), "flat-4 on acme-1: flat");
    CHECK(is_png(PLOT ".png") && is_png("run/acme-1/flat-5.png"));
    CHECK_CONTAINS(test_read("run/report.html"), "src=\"data:image/svg+xml;base64,");
}

TEST(hostile_names_stay_text_in_a_plot)
{
    if (!need_program("gnuplot") || !need_program("xmllint"))
        return;
    g_autoptr(Run) run = made_hostile_run();
    made_store(run);
    g_autoptr(Outcome) outcome = CLLEAK("report", "run");
    CHECK_STATUS(outcome, 0);
    CHECK_LACKS(outcome->err, "gnuplot");
    CHECK(!g_file_test("hit", G_FILE_TEST_EXISTS));
    const char *svg = test_keep(store_plot_path(run, run->results->pdata[0], "svg", NULL));
    g_autoptr(Outcome) text = RUN("xmllint", "--nonet", "--xpath", "string(/)", svg);
    CHECK_STATUS(text, 0);
    CHECK_CONTAINS(text->out, "'\"`touch hit`<script>a_b^c@x</script>../ %s");
    CHECK_LACKS(test_read(svg), "<script");
}

TEST(every_text_of_a_chart_comes_out_as_it_went_in)
{
    if (!need_program("gnuplot") || !need_program("xmllint"))
        return;
    const char *const texts[] = {"'", "a'''b'", "\"1", "\\", "\\n\\101", "`id`", "@a", "#;%s{x_1}"};
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    const double xy[] = {0, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        Chart *chart = chart_new(texts[i], texts[i], 1);
        Panel *panel = chart_add_panel(chart, texts[i], texts[i], UNIT_COUNT);
        panel_add_line(panel, texts[i], STROKE_CURVE, 0, (Series){xy, xy, 2}, 0);
        panel_add_mark(panel, texts[i], 0.5);
        g_ptr_array_add(charts, chart);
    }
    gnuplot_draw(charts);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const char *svg = test_keep(g_strdup_printf("%zu.svg", i));
        GBytes *image = ((const Chart *)charts->pdata[i])->svg;
        CHECK(write_file(svg, g_bytes_get_data(image, NULL), g_bytes_get_size(image), NULL));
        g_autoptr(Outcome) shown = RUN("xmllint", "--xpath", "//*[name()='text']//text()", svg);
        g_auto(GStrv) lines = g_strsplit(shown->out, "\n", -1);
        int places = 0;
        for (char **line = lines; *line; line++)
            places += g_str_equal(*line, texts[i]);
        CHECK_THAT(places == 6, "%s is in %d of 6 places", texts[i], places);
    }
}

TEST(absurd_figures_are_still_drawn)
{
    if (!need_program("gnuplot"))
        return;
    const double figures[] = {NAN, 0, -1, 1e-310, 1e17, -1e17};
    g_autoptr(Run) run = made_simple_run("1", 1, 16);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        const double f = figures[i];
        Metric *heap = made_result(run, "absurd", 16)->metrics->pdata[0];
        heap->fit = (Fit){GROWTH_LEAK, SHAPE_LINEAR, f, f, f, f, f, f, f, f};
    }
    made_store(run);
    g_autoptr(Outcome) outcome = CLLEAK("report", "run");
    CHECK_STATUS(outcome, 0);
    CHECK_LACKS(outcome->err, "gnuplot");
    CHECK(is_png("run/acme-1/absurd-6.png"));
}

TEST(gnuplot_reads_no_start_up_file)
{
    if (!need_program("gnuplot"))
        return;
    store_leak();
    test_file(".gnuplot", "system 'touch hit'\n");
    g_autoptr(Outcome) outcome = RUN("env", "HOME=.", CLLEAK_PROGRAM, "report", "run");
    CHECK_STATUS(outcome, 0);
    CHECK(is_png(PLOT ".png") && !g_file_test("hit", G_FILE_TEST_EXISTS));
}

TEST(links_are_replaced_and_not_written_through)
{
    if (!need_program("gnuplot"))
        return;
    store_leak();
    const char *precious = test_file("precious", "mine");
    const char *const links[] = {PLOT ".svg", PLOT ".png", "run/report.html"};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        CHECK_INT(symlink(precious, links[i]), 0);
    g_autoptr(Outcome) outcome = CLLEAK("report", "run");
    CHECK_STATUS(outcome, 0);
    CHECK_STR(test_read(precious), "mine");
    CHECK(is_png(PLOT ".png"));
}

TEST(a_folder_that_leads_out_of_the_run_is_refused)
{
    store_leak();
    CHECK(g_rename("run/acme-1", "elsewhere") == 0 && symlink("../elsewhere", "run/acme-1") == 0);
    g_autoptr(Outcome) outcome = CLLEAK("report", "run");
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome->err, "outside the run directory");
    g_autoptr(GPtrArray) names = list_dir("elsewhere");
    CHECK_INT(names->len, 1);
}

TEST(without_gnuplot_the_page_is_written_and_no_stored_plot_is_embedded)
{
    store_leak();
    test_file(PLOT ".svg", "<svg>planted</svg>");
    g_autoptr(Outcome) outcome = RUN("env", "PATH=/nonexistent", CLLEAK_PROGRAM, "report", "run");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->err, "gnuplot is not installed");
    CHECK_CONTAINS(test_read("run/report.html"), "Leaks 16 B");
    CHECK_CONTAINS(test_read("run/report.html"), "Plots are missing");
    CHECK_LACKS(test_read("run/report.html"), "<img");
    CHECK_LACKS(test_read("run/report.html"), "planted");
}

TEST(a_failing_gnuplot_is_quoted_and_costs_only_the_plots)
{
    store_leak();
    g_chmod(test_file("bin/gnuplot", "#!/bin/sh\necho no such terminal >&2\nexit 1\n"), 0755);
    g_autoptr(Outcome) outcome = RUN("env", "PATH=bin", CLLEAK_PROGRAM, "report", "run");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome->err, "gnuplot failed, so plots are missing: no such terminal");
    CHECK_CONTAINS(test_read("run/report.html"), "Leaks 16 B");
}

TEST(a_failed_write_is_exit_3)
{
    store_leak();
    test_file("run/report.html/in the way", "");
    g_autoptr(Outcome) outcome = CLLEAK("report", "run");
    CHECK_STATUS(outcome, 3);
    CHECK_CONTAINS(outcome->err, "report.html");
}

TEST(bad_usage_is_exit_2)
{
    g_autoptr(Outcome) none = CLLEAK("report");
    CHECK_STATUS(none, 2);
    g_autoptr(Outcome) missing = CLLEAK("report", "no-such-run");
    CHECK_STATUS(missing, 2);
    CHECK_CONTAINS(missing->err, "no-such-run");
}

TEST(json_is_the_run_and_nothing_else)
{
    store_leak();
    g_autoptr(Outcome) outcome = CLLEAK("report", "--json", "run");
    CHECK_STR(text_at(outcome->json, "results/0/verdict"), "leak");
}
