#include "collect/ticket/ticket.h"

#include "analysis/ticket/ticket.h"
#include "host/drivers.h"
#include "host/process.h"
#include "util/util.h"

#include <string.h>
#include <sys/wait.h>

/* Sets `output` to stderr followed by stdout, and `status` as a shell would. */
static bool execute(const char *dir, char **argv, char **env, int *status, char **output,
                    GError **error)
{
    g_autofree char *out = NULL, *err = NULL;
    int how = 0;
    if (!g_spawn_sync(dir, argv, env, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &how, error))
        return false;
    *status = WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
    *output = g_strconcat(err, out, NULL);
    return true;
}

static void announce(char *const *build, char *const *settings, const char *driver)
{
    g_autoptr(GString) compiler = g_string_new(NULL);
    g_autoptr(GString) program = g_string_new(NULL);
    shell_add_all(compiler, build);
    shell_add_all(program, settings);
    shell_add(program, "./a.out");
    notice("building the run's scenario: %s", compiler->str);
    notice("running it %d times on the driver %s: %s", VERIFY_RUNS, driver, program->str);
}

/* The compiler runs where the user is, since recorded flags may hold relative paths. */
static bool build(Verification *verification, const Repro *repro, char *const *command,
                  const char *program, GError **error)
{
    g_autofree char *dir = g_path_get_dirname(program);
    g_autofree char *source = g_build_filename(dir, repro->file_name, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *command; command++)
        g_strv_builder_add(builder, strcmp(*command, repro->file_name) == 0 ? source : *command);
    g_strv_builder_add(builder, "-o");
    g_strv_builder_add(builder, program);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    int status = 0;
    if (!write_file(source, repro->text, -1, error) ||
        !execute(NULL, argv, NULL, &status, &verification->output, error))
        return false;
    verification->built = status == 0;
    return true;
}

/* Each run has a sandbox of its own, so that each starts with an empty kernel cache. */
static bool run_once(Verification *verification, guint index, char *program,
                     const Location *location, char *const *settings, GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_new(location, settings, error);
    g_autofree char *output = NULL;
    const bool has_reproduced = verification_count(verification, REPRO_BAD) > 0;
    if (!sandbox || !execute(NULL, (char *[]){program, NULL}, sandbox->env,
                             &verification->statuses[index], &output, error))
        return false;
    const int status = verification->statuses[index];
    notice("run %u of %d %s", index + 1, VERIFY_RUNS,
           status == REPRO_BAD    ? "reproduced it"
           : status == REPRO_GOOD ? "showed no fault"
                                  : "could not tell");
    if (!has_reproduced) {
        g_free(verification->output);
        verification->output = g_steal_pointer(&output);
    }
    return true;
}

bool ticket_verify(Ticket *ticket, RunResult stored, const Privacy *privacy, GError **error)
{
    const Driver *driver = run_driver(stored.run, stored.result);
    if (!ticket->source)
        return fail(error, STATUS_BAD_INPUT, "cannot verify: %s has no scenario to build",
                    stored.result->scenario);
    if (!driver || !driver->given)
        return fail(error, STATUS_BAD_INPUT,
                    "cannot verify: the run does not say where its driver is");
    g_auto(GStrv) settings = repro_environment(stored.run);
    g_auto(GStrv) command = repro_build_command(&ticket->repro, stored.run, stored.result);
    announce(command, settings, driver->given);
    for (char **name = stored.run->options.withheld; name && *name; name++)
        if (!g_getenv(*name))
            notice("the run had %s set, and does not store its value; export it if the driver "
                   "needs it",
                   *name);

    const Options options = {.drivers = (char *[]){driver->given, NULL}, .env = settings};
    g_autoptr(GPtrArray) found = drivers_choose(&options, error);
    g_autofree char *dir = found ? make_temp_dir(error) : NULL;
    if (!dir) {
        g_prefix_error(error, "cannot verify: ");
        return false;
    }
    const FoundDriver *now = found->pdata[0];
    Verification *verification = ticket->verification = g_new0(Verification, 1);
    verification->other_build =
        g_strcmp0(now->driver->library.build_id, driver->library.build_id) != 0;
    g_autofree char *program = g_build_filename(dir, "a.out", NULL);
    bool ok = build(verification, &ticket->repro, command, program, error);
    for (guint i = 0; ok && verification->built && i < VERIFY_RUNS; i++)
        ok = run_once(verification, i, program, now->location, settings, error);
    remove_tree(dir);
    if (verification->built && !ticket_admits_output(stored.result))
        g_clear_pointer(&verification->output, g_free);
    privacy_apply_to_message(privacy, &verification->output);
    return ok;
}
