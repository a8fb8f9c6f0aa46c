/* Writes a run's plots and its page. */
#include "present/run/report.h"

#include "present/chart/gnuplot.h"
#include "present/document/html.h"
#include "present/run/digest.h"
#include "present/run/page.h"
#include "present/run/plot.h"
#include "present/words.h"
#include "store/store.h"

/* A chart for each result. One result's samples are in memory at a time. */
static GPtrArray *make_charts(const Run *run, const GPtrArray *results, GError **error)
{
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    for (guint i = 0; i < results->len; i++) {
        Chart *chart = plot_stored_chart(run, results->pdata[i], error);
        if (!chart)
            return NULL;
        g_ptr_array_add(charts, chart);
    }
    return g_steal_pointer(&charts);
}

static bool write_image(const Run *run, const Result *result, const char *extension, GBytes *image,
                        GError **error)
{
    if (!image)
        return true;
    g_autofree char *path = store_plot_path(run, result, extension, error);
    return path && plot_write_image(path, image, error);
}

static bool lacks_plots(const GPtrArray *charts)
{
    for (guint i = 0; i < charts->len; i++) {
        const Chart *chart = charts->pdata[i];
        if (chart->panels->len > 0 && !chart->svg)
            return true;
    }
    return false;
}

static void add_summary(GString *body, const Run *run, const GPtrArray *charts)
{
    g_autofree char *tally = words_tally(run->results);
    markup_append(body, "<p class=\"sentence\">%s</p>\n<p class=\"note\">", tally);
    const char *const facts[] = {run->started, run->machine.distribution, run->machine.cpu};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (facts[i])
            markup_append(body, "%s · ", facts[i]);
    g_string_append(body, "<a href=\"#provenance\">provenance</a></p>\n");
    if (digest_unfinished(run))
        markup_append(body, "<p class=\"warning\">%s</p>\n", digest_unfinished(run));
    if (lacks_plots(charts))
        g_string_append(body, "<p class=\"warning\">Plots are missing, because gnuplot was not "
                              "installed or failed. <code>clleak report</code> draws them on any "
                              "machine that has it.</p>\n");
}

static bool write_page(const Run *run, const GPtrArray *results, const GPtrArray *charts,
                       GError **error)
{
    g_autoptr(GString) body = g_string_new(NULL);
    add_summary(body, run, charts);
    page_matrix(body, run, results);
    g_string_append(body, "<h2>Results, worst first</h2>\n");
    for (guint i = 0; i < results->len; i++)
        page_result(body, run, results->pdata[i], i, ((const Chart *)charts->pdata[i])->svg);
    page_provenance(body, run);
    g_autofree char *path = g_build_filename(run->dir, REPORT_PAGE, NULL);
    return html_write(path, "OpenCL memory report", body, error);
}

bool report_write(const Run *run, GError **error)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    g_ptr_array_extend(results, run->results, NULL, NULL);
    g_ptr_array_sort(results, result_worst_first);
    g_autoptr(GPtrArray) charts = make_charts(run, results, error);
    if (!charts)
        return false;
    gnuplot_draw(charts);
    for (guint i = 0; i < results->len; i++) {
        const Chart *chart = charts->pdata[i];
        if (!write_image(run, results->pdata[i], "svg", chart->svg, error) ||
            !write_image(run, results->pdata[i], "png", chart->png, error))
            return false;
    }
    return write_page(run, results, charts, error);
}
