#include "analysis/blame/blame.h"
#include "analysis/judge.h"
#include "cli/cli.h"
#include "collect/memory_log.h"
#include "present/words.h"
#include "store/memory_log/reader.h"
#include "store/store.h"

static LogOptions given;
static char *output, *time_unit, *decimal_mark, *pattern;

static const GOptionEntry own_options[] = {
    {"column", 'c', 0, G_OPTION_ARG_STRING_ARRAY, &given.columns,
     "Fit this column, by its heading or number; repeatable", "COLUMN"},
    {"split-by", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given.split_by,
     "Each of its values is a series of its own; repeatable, or \"none\"", "COLUMN"},
    {"turns", 0, 0, G_OPTION_ARG_INT, &given.turns,
     "So many things take turns, a row each, and no column names them", "N"},
    {"match", 0, 0, G_OPTION_ARG_STRING, &pattern,
     "Read only the lines that it finds; its groups are the columns", "REGEX"},
    {"axis", 0, 0, G_OPTION_ARG_STRING, &given.axis, "The column of iterations or times", "COLUMN"},
    {"time-unit", 0, 0, G_OPTION_ARG_STRING, &time_unit,
     "Of a time whose heading has none: ms, s, min...", "UNIT"},
    {"decimal-mark", 0, 0, G_OPTION_ARG_STRING, &decimal_mark, "Where the numbers leave it open",
     ".|,"},
    {"output", 'o', 0, ARG_TEXT, &output,
     "Keep a run, with plots and a page, in this new directory", "DIR"},
    {JSON_OPTION},
    {0},
};

static Run *analyze_run(const char *path, GError **error)
{
    g_autoptr(Run) run = load_run(path, error);
    for (guint i = 0; run && i < run->results->len; i++) {
        Result *result = run->results->pdata[i];
        if (!result->samples)
            continue;
        g_autoptr(Samples) samples = store_load_samples(run, result, error);
        if (!samples)
            return NULL;
        if (result->kind == RESULT_PROGRAM && !result_has_account(result)) {
            notice("%s: shown as stored, since an older clleak did not store all that a watched "
                   "program's verdict rests on",
                   result->scenario);
            continue;
        }
        const Growth stored = result->growth;
        judge(result, samples);
        /* Without an account, the stored blame is all that is known of a leak. */
        if (!result_has_account(result) && result->growth == stored)
            continue;
        blame_assign(result, run);
        word_findings(result);
    }
    if (run)
        find_causes(run);
    return g_steal_pointer(&run);
}

static bool take_options(GError **error)
{
    const CellUnit *unit = time_unit ? cell_unit(time_unit) : NULL;
    if (time_unit && (!unit || unit->quantity != QUANTITY_TIME))
        return fail(error, STATUS_BAD_INPUT, "--time-unit takes ns, us, ms, s, min, h or day");
    if (decimal_mark && !g_str_equal(decimal_mark, ".") && !g_str_equal(decimal_mark, ","))
        return fail(error, STATUS_BAD_INPUT, "--decimal-mark takes \".\" or \",\"");
    if (given.turns < 0)
        return fail(error, STATUS_BAD_INPUT, "--turns takes a number of things, such as 4");
    given.decimal_mark = decimal_mark ? *decimal_mark : '\0';
    given.time_unit = unit ? unit->factor : 0;
    if (given.split_by && g_str_equal(given.split_by[0], "none")) {
        given.split_by = NULL;
        given.turns = 1;
    }
    return true;
}

static bool add_log(Run *run, const char *path, GError **error)
{
    const char *name = g_str_equal(path, "-") ? "stdin" : path;
    g_autoptr(GBytes) text = read_input(path, (size_t)LARGEST_LOG_GIB << 30, error);
    g_autoptr(GPtrArray) tables = text ? memory_log_add(run, name, text, &given, error) : NULL;
    if (text && !tables)
        g_prefix_error(error, "%s: ", name);
    g_auto(GStrv) clauses = tables ? words_log_reading(tables) : NULL;
    for (char **clause = clauses; clause && *clause; clause++)
        notice("%s: %s", name, *clause);
    return tables;
}

static Run *analyze_logs(char *const *paths, GError **error)
{
    g_autoptr(Run) run = run_new();
    run->complete = true;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GRegex) match =
        pattern ? g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, &cause) : NULL;
    if (cause) {
        fail(error, STATUS_BAD_INPUT, "--match: %s", cause->message);
        return NULL;
    }
    given.match = match;
    const bool output_existed = output && g_file_test(output, G_FILE_TEST_IS_DIR);
    if (!take_options(error) || (output && !(run->dir = store_create(output, error))))
        return NULL;
    for (; *paths; paths++) {
        if (add_log(run, *paths, error))
            continue;
        if (run->dir)
            remove_output(run->dir, output_existed);
        return NULL;
    }
    return g_steal_pointer(&run);
}

static bool analyze_main(Invocation *invocation, GError **error)
{
    char *const *paths = invocation->arguments;
    bool any_run = false;
    for (char *const *path = paths; *path; path++)
        any_run = any_run || store_is_run(*path) || g_file_test(*path, G_FILE_TEST_IS_DIR);
    if (!paths[0] || (any_run && (paths[1] || output)))
        return fail(error, STATUS_BAD_INPUT,
                    "analyze takes logs, or one run without -o; see `clleak analyze --help`");
    g_autoptr(Run) run = any_run ? analyze_run(paths[0], error) : analyze_logs(paths, error);
    if (!run || (output && !show_run(run, error)))
        return false;
    if (!output)
        show_verdicts(run);
    invocation->status = gate_exit_status(&invocation->gate, run);
    return true;
}

const Command command_analyze = {
    .name = "analyze",
    .arguments = "LOG...|RUN",
    .summary = "Fit any memory log, or a stored run's samples again",
    .details =
        "A log has a line for each sample: CSV, columns as ps or pidstat print them, a\n"
        "Markdown table, or lines such as \"round 3: used 110.5 MB\". \"-\" is standard input.\n"
        "Each process, GPU and restart gets a result. A run stays as it is.",
    .example = "clleak analyze memory.csv --fail-on leak",
    .options = {gate_options, own_options},
    .main = analyze_main,
};
