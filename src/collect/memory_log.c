#include "collect/memory_log.h"

#include "analysis/blame/blame.h"
#include "analysis/judge.h"
#include "analysis/memory_log/series.h"
#include "store/memory_log/reader.h"
#include "store/store.h"

/* "app.log", "app.log: pid 102", and with the `metric` of one of several tables "app.log: vmrss".
 */
static char *scenario_of(const char *log, const char *metric, const char *label)
{
    return g_strconcat(log, metric ? ": " : "", metric ? metric : "",
                       !*label  ? ""
                       : metric ? ", "
                                : ": ",
                       label, NULL);
}

static Result *result_of(const LogSeries *series)
{
    Result *result = result_new();
    result->kind = RESULT_LOG;
    result->may_be_mixed = series->may_be_mixed;
    result->stop_reason = STOP_ITERATIONS;
    result->seconds = series->seconds;
    if (series->axis && series->axis->role == COLUMN_TIME) {
        g_free(result->per);
        result->per = g_strdup(PER_SECOND);
    }
    judge(result, series->samples);
    return result;
}

static bool add_result(Run *run, Result *result, const char *log, const Samples *samples,
                       GError **error)
{
    g_ptr_array_add(run->results, result);
    blame_assign(result, run);
    g_autofree char *stem = run->dir ? store_stem(run, result) : NULL;
    result->samples = stem ? g_strconcat(stem, ".csv", NULL) : g_strdup(log);
    g_autofree char *path = stem ? g_build_filename(run->dir, result->samples, NULL) : NULL;
    return !path || csv_write_samples(path, samples, error);
}

/* The first metric whose column has a heading, or else the first. */
static const char *main_metric(const LogTable *table, const LogSeries *series)
{
    guint index = 0;
    const LogColumn *column = table->columns;
    for (; column->title && !(column->use >= USE_UNCOUNTED && column->has_title); column++)
        index += column->use >= USE_UNCOUNTED;
    const GPtrArray *metrics = series->samples->columns;
    return metrics->len ? ((const Column *)metrics->pdata[column->title ? index : 0])->name : NULL;
}

GPtrArray *memory_log_add(Run *run, const char *name, GBytes *text, const LogOptions *options,
                          GError **error)
{
    /* A leak report's records are sorted by size, and would read as growth. */
    if (!options->columns && !options->match && leak_report_has_records(text)) {
        fail(error, STATUS_BAD_INPUT,
             "this is a leak report, which `clleak explain` reads. If it also holds a memory log, "
             "name that with --column");
        return NULL;
    }
    g_autoptr(GPtrArray) tables = log_read_tables(text, options, error);
    if (!tables || !log_choose_columns(tables, options, error))
        return NULL;
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    const bool has_several = tables->len > 1 && !((const LogTable *)tables->pdata[1])->is_aside;
    for (guint i = 0; i < tables->len; i++) {
        LogTable *table = tables->pdata[i];
        if (!log_find_series(table, options, table->is_aside ? NULL : error) && !table->is_aside)
            return NULL;
        for (guint k = 0; k < table->series->len; k++) {
            const LogSeries *series = table->series->pdata[k];
            g_autoptr(Result) result = result_of(series);
            /* Lines that name no memory get a result only where they keep the log from being clean.
             */
            if (table->is_aside && !result_rising_uncounted(result))
                continue;
            const char *metric = has_several || table->is_aside ? main_metric(table, series) : NULL;
            g_autofree char *scenario = scenario_of(name, metric, series->label);
            result->scenario = text_unique(scenario, " #", name_is_key, taken);
            g_hash_table_add(taken, result->scenario);
            if (!add_result(run, g_steal_pointer(&result), name, series->samples, error))
                return NULL;
        }
    }
    return g_steal_pointer(&tables);
}
