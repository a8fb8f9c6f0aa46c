#include "collect/ticket/ticket.h"

#include "analysis/ticket/ticket.h"
#include "store/store.h"
#include "util/util.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_LOG = 64 << 20, LARGEST_SAMPLES = 2047 << 20 };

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

/* Leaves `text` NULL where the result names no such file. */
static bool read_stored(const Run *run, const char *relative, size_t limit, char **text,
                        GError **error)
{
    if (!relative)
        return true;
    size_t size = 0;
    g_autofree char *path = store_path(run, relative, error);
    g_autofree char *bytes = path ? read_file(path, limit, &size, error) : NULL;
    *text = bytes ? g_utf8_make_valid(bytes, size) : NULL;
    return bytes;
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
        !read_stored(entry.run, result->samples, LARGEST_SAMPLES, &ticket->samples, error) ||
        !read_stored(entry.run, result->log, LARGEST_LOG, &ticket->log, error))
        return NULL;
    if (result->source && !result->program &&
        !(ticket->source = source_load(entry.run, result, error)))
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
