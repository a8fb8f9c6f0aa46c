#include "cli/cli.h"

#include "analysis/blame/blame.h"
#include "analysis/causes.h"
#include "analysis/compare/compare.h"
#include "present/chart/chart.h"
#include "present/run/run.h"
#include "present/words.h"
#include "store/store.h"

static void word_causes(const GPtrArray *causes)
{
    for (guint i = 0; i < causes->len; i++) {
        Cause *cause = causes->pdata[i];
        cause->title = words_cause(cause);
    }
}

void find_causes(Run *run)
{
    g_autoptr(GPtrArray) stored = run->causes;
    run->causes = g_ptr_array_new_with_free_func((GDestroyNotify)cause_free);
    causes_assign(run);
    word_causes(run->causes);
    for (guint i = 0; i < stored->len; i++) {
        Cause *before = stored->pdata[i], *cause = causes_find(run->causes, before->id);
        if (cause)
            cause->known = g_steal_pointer(&before->known);
    }
}

Status conclude_comparison(Comparison *comparison)
{
    comparison_find_turnover(comparison);
    word_causes(comparison->came);
    word_causes(comparison->went);
    if (comparison->lost->len > 0)
        return STATUS_UNABLE;
    return comparison_count(comparison, CHANGE_REGRESSED) > 0 ? STATUS_GATE_FAILED : STATUS_DONE;
}

Run *load_run(const char *path, GError **error)
{
    Run *run = store_load(path, error);
    if (!run)
        return NULL;
    for (guint i = 0; i < run->results->len; i++)
        if (((const Result *)run->results->pdata[i])->blame == BLAME_NOT_JUDGED)
            blame_assign(run->results->pdata[i], run);
    find_causes(run);
    return run;
}

RunIndex load_index(const char *dir)
{
    RunIndex index = store_load_index(dir);
    for (guint i = 0; i < index.runs->len; i++) {
        Run *run = ((IndexedRun *)index.runs->pdata[i])->run;
        if (run->causes->len == 0)
            find_causes(run);
    }
    return index;
}

void word_findings(Result *result)
{
    if (!result->watched)
        return;
    char **sentences = words_findings(result);
    g_strfreev(result->watched->sentences);
    result->watched->sentences = sentences;
}

void cli_print(const Document *document, char *json)
{
    if (json)
        fputs(json, stdout);
    else
        document_print(document, stdout);
    fflush(stdout);
    g_free(json);
}

bool page_write(const Document *document, const char *output, const char *dir, const char *name,
                GError **error)
{
    g_autofree char *path = output && g_str_has_suffix(output, ".html")
                                ? g_strdup(output)
                                : g_build_filename(output ? output : dir, name, NULL);
    g_autoptr(GError) cause = NULL;
    if (document_write_page(document, path, &cause))
        notice("wrote %s", path);
    else if (output)
        return fail(error, STATUS_UNABLE, "%s", cause->message);
    else
        notice("wrote no page: %s; name another place with -o", cause->message);
    return true;
}

void show_verdicts(const Run *run)
{
    if (wants_json)
        cli_print(NULL, store_run_json(run));
    else
        report_table(stdout, run);
    fflush(stdout);
}

/* Only one result's samples are in memory at a time. */
static bool add_chart(GPtrArray *charts, const Run *run, const Result *result,
                      Chart *(*plot)(const Result *, const Samples *), GError **error)
{
    const bool sampled = result->samples && result->iterations > 0;
    g_autoptr(Samples) samples = sampled ? store_load_samples(run, result, error) : samples_new();
    if (samples)
        g_ptr_array_add(charts, plot(result, samples));
    return samples != NULL;
}

static bool write_image(const char *path, GBytes *image, GError **error)
{
    return write_file(path, g_bytes_get_data(image, NULL), g_bytes_get_size(image), error);
}

/* Writes nothing for an image that was not drawn. */
static bool store_image(const Run *run, const Result *result, const char *extension, GBytes *image,
                        GError **error)
{
    g_autofree char *path = image ? store_plot_path(run, result, extension, error) : NULL;
    return !image || (path && write_image(path, image, error));
}

/* NULL where it has none, or none that can be read. */
static char *end_of_log(const Run *run, const Result *result)
{
    enum { END = 16 << 10 };
    g_autofree char *log = result->log && result->verdict >= VERDICT_LEAK
                               ? store_read_text(run, result->log, LARGEST_LOG, NULL)
                               : NULL;
    return log ? g_utf8_make_valid(log + MAX(strlen(log), END) - END, -1) : NULL;
}

bool show_write_report(const Run *run, GError **error)
{
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    for (guint i = 0; i < run->results->len; i++)
        if (!add_chart(charts, run, run->results->pdata[i], plot_chart, error))
            return false;
    g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < run->results->len; i++)
        g_ptr_array_add(logs, end_of_log(run, run->results->pdata[i]));
    g_autoptr(Document) page = report_page(run, charts, logs);
    /* The page owns the charts now, and writing it draws them. */
    g_ptr_array_set_free_func(charts, NULL);
    g_autofree char *path = g_build_filename(run->dir, REPORT_PAGE, NULL);
    bool written = document_write_page(page, path, error);
    for (guint i = 0; written && i < charts->len; i++) {
        const Chart *chart = charts->pdata[i];
        written = store_image(run, run->results->pdata[i], "svg", chart->svg, error) &&
                  store_image(run, run->results->pdata[i], "png", chart->png, error);
    }
    return written;
}

bool show_run(Run *run, GError **error)
{
    find_causes(run);
    known_apply_to_run(run);
    const bool stored = store_save(run, error);
    show_verdicts(run);
    if (!stored || !show_write_report(run, error))
        return false;
    g_autofree char *dir = text_one_line(run->dir);
    fprintf(wants_json ? stderr : stdout, "\nSamples%s and " REPORT_PAGE " are in %s\n",
            gnuplot_is_installed() ? ", plots" : "", dir);
    return true;
}

bool show_write_png(const Run *run, const Result *result, const char *path, GError **error)
{
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    if (!add_chart(charts, run, result, plot_leaks_chart, error))
        return false;
    gnuplot_draw(charts);
    GBytes *png = ((const Chart *)charts->pdata[0])->png;
    return !png || write_image(path, png, error);
}
