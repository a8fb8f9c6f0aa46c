#include "collect/reduce/reduce.h"

#include "collect/run/run.h"
#include "collect/watch/watch.h"
#include "protocol/call_log.h"
#include "store/store.h"

#include <glib/gstdio.h>
#include <math.h>

enum { ITERATIONS = 24, LONGEST_RECORDING = 20 /* seconds */ };

static void show_nothing(G_GNUC_UNUSED const WatchStatus *status)
{
}

static void announce(const char *what, const Options *options)
{
    g_autoptr(GString) settings = g_string_new(NULL);
    shell_add_all(settings, options->env);
    notice("running %s again on %s%s%s", what,
           options->drivers ? options->drivers[0] : "the installed drivers",
           settings->len ? ", with " : "", settings->str);
}

static Run *run_program(const Result *result, Options *options, const char *output, GError **error)
{
    options->time = result->failure ? 0 : LONGEST_RECORDING;
    const WatchOrder order = {
        result->watched->command, options, IN_APPLICATION, output, true, show_nothing};
    return watch(&order, error);
}

/* A failure may be a race, so it gets longer than it took. */
static Run *run_scenario(RunResult entry, Options *options, const char *output, GError **error)
{
    const Result *result = entry.result;
    options->follows_calls = true;
    char **chosen = *(result->program ? &options->programs : &options->scenarios) =
        g_new0(char *, 2);
    chosen[0] = result->program        ? program_line(result->program->command)
                : result->own_scenario ? store_path(entry.run, result->source, error)
                                       : g_strdup(result->scenario);
    options->directory = result->program ? g_strdup(result->program->directory) : NULL;
    options->iterations = MAX(ITERATIONS, result->failure ? 2 * result->failure->iteration : 0);
    options->fresh_context = result->variant != NULL;
    g_autoptr(Plan) plan = chosen[0] ? plan_new(options, error) : NULL;
    g_autofree char *dir = plan ? store_create(output, error) : NULL;
    return dir ? measure(plan, dir, error) : NULL;
}

/* Of several processes, the one that made the most calls. */
static char *largest_log(const char *logs)
{
    g_autoptr(GPtrArray) names = list_dir(logs);
    char *largest = NULL;
    goffset most = 0;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(logs, names->pdata[i], NULL);
        GStatBuf info;
        if (g_stat(path, &info) != 0 || info.st_size <= most)
            continue;
        most = info.st_size;
        g_free(largest);
        largest = g_steal_pointer(&path);
    }
    return largest;
}

char *record_calls(RunResult entry, const Options *given, const char *dir, GError **error)
{
    const Result *result = entry.result;
    g_autofree char *logs = g_build_filename(dir, "calls", NULL);
    g_autofree char *output = g_build_filename(dir, "run", NULL);
    g_autofree char *command = result->watched ? program_line(result->watched->command) : NULL;
    announce(command ? command : result->scenario, given);
    g_auto(Options) options = {0};
    options_copy(&options, given);
    options.no_stacks = true;
    options.env = g_environ_setenv(options.env, CALL_LOG_VARIABLE, logs, TRUE);
    if (!make_new_dir(logs, error))
        return NULL;
    g_autoptr(Run) run = result->watched ? run_program(result, &options, output, error)
                                         : run_scenario(entry, &options, output, error);
    char *path = run ? largest_log(logs) : NULL;
    if (run && !path)
        fail(error, STATUS_UNABLE, "running it again made no OpenCL call");
    return path;
}
