#include "collect/ticket.h"

#include "host/drivers.h"
#include "host/process.h"
#include "store/store.h"

#include <pwd.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void add_home_owners(void *privacy, G_GNUC_UNUSED TextKind kind, char **text)
{
    privacy_add_home_owners(privacy, *text);
}

Privacy *ticket_privacy(Run *run)
{
    const struct passwd *account = getpwuid(getuid());
    Privacy *privacy = privacy_new(g_getenv("HOME"), account ? account->pw_dir : NULL);
    privacy_add_host(privacy, run->options.label);
    privacy_add_host(privacy, g_get_host_name());
    privacy_add_host(privacy, g_getenv("HOSTNAME"));
    if (strcmp(g_get_real_name(), "Unknown") != 0)
        privacy_add_user(privacy, g_get_real_name());
    privacy_add_user(privacy, g_get_user_name());
    privacy_add_user(privacy, g_getenv("USER"));
    privacy_add_user(privacy, g_getenv("LOGNAME"));
    privacy_add_user(privacy, g_getenv("SUDO_USER"));
    store_visit_texts(run, add_home_owners, privacy);
    privacy_add_settings(privacy, run->options.env);
    privacy_add_settings(privacy, run->environment);
    return privacy;
}

static void admit_text(void *privacy, TextKind kind, char **text)
{
    if (kind == TEXT_PATH && !privacy_admits_path(*text)) {
        g_autofree char *path = *text;
        *text = g_path_get_basename(path);
    }
    if (kind == TEXT_PRIVATE)
        g_clear_pointer(text, g_free);
    else if (kind == TEXT_FREE)
        privacy_apply_to_message(privacy, text);
    else if (kind != TEXT_CODE)
        privacy_apply(privacy, text);
}

/* Those that are inherited and not admitted are named among the withheld ones. */
static void admit_settings(Run *run)
{
    char **settings = repro_environment(run);
    g_strfreev(run->options.env);
    g_clear_pointer(&run->environment, g_strfreev);
    run->options.env = settings;
    options_withhold(&run->options, privacy_admits_setting);
}

static void set_command(char ***command, char *name)
{
    g_strfreev(*command);
    *command = g_strdupv((char *[]){name, NULL});
}

/* A repeated program's scenario is named after all of its command, and its source is no reproducer.
 */
static void name_by_program(Result *result)
{
    char *const *command = result->program->command;
    if (command && command[0] && command[1]) {
        g_free(result->scenario);
        result->scenario = g_path_get_basename(command[0]);
    }
    g_clear_pointer(&result->source, g_free);
    g_clear_pointer(&result->reason, g_free); /* it quotes the command */
}

/* Leaves of the run only what a vendor needs of the results that are like this one, and of its
 * partner. `like` belongs to another copy of a run. */
static void admit_run(const Privacy *privacy, Run *run, const Result *like, const Result *partner)
{
    g_ptr_array_set_size(run->causes, 0); /* they are found again on opening it */
    for (guint i = run->results->len; i-- > 0;) {
        Result *result = run->results->pdata[i];
        if (result != partner && !same_scenario(result, like))
            g_ptr_array_remove_index(run->results, i);
        else if (result->program)
            name_by_program(result);
    }
    for (guint i = 0; i < run->drivers->len; i++) {
        Driver *driver = run->drivers->pdata[i];
        if (driver->given && (*driver->given != '/' || !privacy_admits_path(driver->given)))
            g_clear_pointer(&driver->given, g_free);
    }
    if (run->options.label) {
        g_clear_pointer(&run->options.label, g_free);
        g_clear_pointer(&run->machine.label, g_free);
    }
    if (!like->own_scenario || !like->source || like->program) {
        g_clear_pointer(&run->options.cflags, g_free);
        g_clear_pointer(&run->options.cxxflags, g_free);
        g_clear_pointer(&run->options.ldflags, g_free);
    }
    admit_settings(run);
    store_visit_texts(run, admit_text, (Privacy *)privacy);
    for (guint i = 0; i < run->results->len; i++) {
        Result *result = run->results->pdata[i];
        for (guint k = 0; k < result->sites->len; k++)
            g_ptr_array_set_size(((Site *)result->sites->pdata[k])->phases, 0);
        if (result->program)
            set_command(&result->program->command, result->scenario);
        if (result->watched) {
            set_command(&result->watched->command, result->scenario);
            set_command(&result->watched->process, result->scenario);
        }
    }
}

static bool read_baseline(Ticket *ticket, RunResult entry, const char *argument, GError **error)
{
    const char *driver = NULL;
    ticket->baseline = store_load_selection(argument, &driver, error);
    if (!ticket->baseline)
        return false;
    ticket->before = pair_result((RunSelection){ticket->baseline, driver}, entry);
    if (!ticket->before)
        notice("the baseline has no result for %s on this driver", entry.result->scenario);
    return true;
}

/* Takes the run, which may be NULL, and keeps it as the baseline if it has a good version. */
static bool try_baseline(Ticket *ticket, RunResult entry, Run *taken)
{
    g_autoptr(Run) run = taken;
    ticket->before = run ? last_good_in(run, entry) : NULL;
    ticket->baseline = ticket->before ? g_steal_pointer(&run) : NULL;
    return ticket->before;
}

/* The run itself is tried first, and then the other nights beside it, from the latest. */
static void find_baseline(Ticket *ticket, RunResult entry)
{
    if (try_baseline(ticket, entry, run_copy(entry.run)) || !entry.run->dir ||
        entry.result->verdict < VERDICT_LEAK || !nights_is_night(entry.run->dir))
        return;
    g_autofree char *dir = g_build_filename(entry.run->dir, "..", NULL);
    g_autoptr(GPtrArray) nights = nights_list(dir);
    for (guint i = nights->len; i-- > 0;) {
        g_autofree char *night = g_build_filename(dir, nights->pdata[i], NULL);
        if (try_baseline(ticket, entry, store_load(night, NULL)))
            return;
    }
}

static bool samples_are_whole(RunResult entry, GError **error)
{
    if (!entry.result->samples || entry.result->iterations == 0)
        return true;
    g_autoptr(Samples) samples = store_load_samples(entry.run, entry.result, error);
    return samples;
}

static void hide_in_source(const Privacy *privacy, Source *source)
{
    privacy_apply(privacy, &source->text);
    for (guint i = 0; i < source->kernels->len; i++) {
        KernelSource *kernel = source->kernels->pdata[i];
        privacy_apply(privacy, &kernel->text);
        /* Its name must change exactly as its symbol does in the source. */
        g_autofree char *symbol = g_strconcat(kernel->name, "_cl", NULL);
        privacy_apply(privacy, &symbol);
        g_free(kernel->name);
        kernel->name = g_strndup(symbol, strlen(symbol) - strlen("_cl"));
    }
}

Ticket *ticket_gather(RunResult entry, const char *baseline, const Privacy *privacy, GError **error)
{
    const Result *result = entry.result;
    g_autoptr(Ticket) ticket = g_new0(Ticket, 1);
    if (!baseline)
        find_baseline(ticket, entry);
    if ((baseline && !read_baseline(ticket, entry, baseline, error)) ||
        !samples_are_whole(entry, error) ||
        (result->samples && !(ticket->samples = store_read_text(entry.run, result->samples,
                                                                LARGEST_SAMPLES, error))) ||
        (result->log &&
         !(ticket->log = store_read_text(entry.run, result->log, LARGEST_LOG, error))))
        return NULL;
    if (result->source && !result->program &&
        !(ticket->source = source_load(entry.run, result->source, error)))
        return NULL;

    guint index = 0;
    g_ptr_array_find(entry.run->results, result, &index);
    ticket->run = run_copy(entry.run);
    ticket->result = ticket->run->results->pdata[index];
    ticket->before_is_last_good =
        is_last_good((RunResult){ticket->baseline, ticket->before}, entry);
    ticket->fixed = first_fixed(ticket->run, (RunResult){ticket->run, ticket->result});
    if (!ticket->fixed && ticket->baseline)
        ticket->fixed = first_fixed(ticket->baseline, entry);
    if (ticket->baseline) {
        g_autoptr(Privacy) its_privacy = ticket_privacy(ticket->baseline);
        admit_run(its_privacy, ticket->baseline, result, ticket->before);
        store_visit_texts(ticket->baseline, admit_text, (Privacy *)privacy);
    }
    admit_run(privacy, ticket->run, result, NULL);
    if (!ticket_admits_output(result))
        g_clear_pointer(&ticket->log, g_free);
    privacy_apply_to_message(privacy, &ticket->log);
    if (result->has_own_kernels)
        privacy_apply(privacy, &ticket->result->listing);
    if (ticket->source && result->own_scenario && (!result->calls || result->has_own_kernels))
        hide_in_source(privacy, ticket->source);
    return g_steal_pointer(&ticket);
}

/* Sets `output` to stderr followed by stdout, and `status` as a shell would. */
static bool execute(char **argv, char **env, int *status, char **output, GError **error)
{
    g_autofree char *out = NULL, *err = NULL;
    int how = 0;
    if (!g_spawn_sync(NULL, argv, env, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &how, error))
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
        !execute(argv, NULL, &status, &verification->output, error))
        return false;
    verification->built = status == 0;
    return true;
}

/* Each run has a sandbox of its own, so that each starts with an empty kernel cache. */
static bool run_once(Verification *verification, guint index, char *program,
                     const FoundDriver *found, char *const *settings, GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_new(found, settings, error);
    g_autofree char *output = NULL;
    const bool has_reproduced = verification_count(verification, REPRO_BAD) > 0;
    if (!sandbox || !execute((char *[]){program, NULL}, sandbox->env,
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
        ok = run_once(verification, i, program, now, settings, error);
    remove_tree(dir);
    if (verification->built && !ticket_admits_output(stored.result))
        g_clear_pointer(&verification->output, g_free);
    privacy_apply_to_message(privacy, &verification->output);
    return ok;
}
