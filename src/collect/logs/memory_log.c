#include "collect/logs/logs.h"

#include "analysis/blame/blame.h"
#include "analysis/judge.h"
#include "analysis/logs/logs.h"
#include "store/csv/csv.h"
#include "store/store.h"
#include "store/table/table.h"
#include "util/util.h"

typedef struct {
    Run *run;
    const char *name;
    const LogOrder *order;
    GHashTable *scenarios; /* the names of this log's results */
} MemoryLog;

/* The first metric whose column has a heading, or else the first. */
static const char *main_metric(const LogReading *reading, const LogSeries *series)
{
    guint chosen = 0;
    for (guint i = reading->fitted->len; i-- > 0;)
        chosen = ((const LogColumn *)reading->fitted->pdata[i])->has_title ? i : chosen;
    return ((const Column *)series->samples->columns->pdata[chosen])->name;
}

/* "app.log", "app.log: pid 102", and for one of several tables "app.log: vmrss". */
static char *scenario_of(const MemoryLog *log, const LogSeries *series, const char *metric)
{
    g_autoptr(GString) name = g_string_new(log->name);
    if (metric)
        g_string_append_printf(name, ": %s", metric);
    if (*series->label)
        g_string_append_printf(name, "%s %s", metric ? "," : ":", series->label);
    char *scenario = text_unique(name->str, " #", name_is_key, log->scenarios);
    g_hash_table_add(log->scenarios, scenario);
    return scenario;
}

/* A series of a table that is aside gets a result only where it keeps the log from being clean. */
static bool add_result(const MemoryLog *log, const LogSeries *series, const char *metric,
                       bool is_aside, GError **error)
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
    if (is_aside && !result_rising_uncounted(result)) {
        result_free(result);
        return true;
    }
    g_ptr_array_add(log->run->results, result);
    result->scenario = scenario_of(log, series, metric);
    blame_assign(result, log->run);
    if (!log->run->dir) {
        result->samples = g_strdup(log->name);
        return true;
    }
    g_autofree char *stem = store_stem(log->run, result);
    result->samples = g_strconcat(stem, ".csv", NULL);
    g_autofree char *path = g_build_filename(log->run->dir, result->samples, NULL);
    return csv_write_samples(path, series->samples, error);
}

static bool add_tables(const MemoryLog *log, GBytes *text, GError **error)
{
    /* Its records are sorted by size, and would read as growth. */
    if (!log->order->choice.columns && !log->order->match && leak_report_has_records(text))
        return fail(error, STATUS_BAD_INPUT,
                    "this is a leak report, which `clleak explain` reads. If it also holds a "
                    "memory log, name that with --column");
    g_autoptr(GPtrArray) tables =
        table_read_log(text, log->order->match, log->order->decimal_mark, error);
    if (!tables || !log_choose_tables(tables, &log->order->choice, error))
        return false;
    const bool has_several = tables->len > 1 && !((const LogTable *)tables->pdata[1])->is_aside;
    for (guint i = 0; i < tables->len; i++) {
        LogTable *table = tables->pdata[i];
        g_autoptr(LogReading) reading =
            reading_of_table(table, &log->order->choice, table->is_aside ? NULL : error);
        if (!reading && !table->is_aside)
            return false;
        if (!table->is_aside)
            log->order->show_reading(log->name, table, reading);
        for (guint k = 0; reading && k < reading->series->len; k++) {
            const LogSeries *series = reading->series->pdata[k];
            const char *metric =
                has_several || table->is_aside ? main_metric(reading, series) : NULL;
            if (!add_result(log, series, metric, table->is_aside, error))
                return false;
        }
    }
    return true;
}

bool memory_log_add(Run *run, const char *path, const LogOrder *order, GError **error)
{
    g_autoptr(GBytes) text = read_input(path, (size_t)LARGEST_LOG_GIB << 30, error);
    if (!text)
        return false;
    g_autoptr(GHashTable) scenarios = g_hash_table_new(g_str_hash, g_str_equal);
    const MemoryLog log = {run, g_str_equal(path, "-") ? "stdin" : path, order, scenarios};
    const bool added = add_tables(&log, text, error);
    if (!added)
        g_prefix_error(error, "%s: ", log.name);
    return added;
}
