#include "collect/ticket/gather.h"

#include "analysis/ticket/last_good.h"
#include "base/files.h"
#include "model/vendors.h"
#include "store/selection.h"
#include "store/source.h"
#include "store/store.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_LOG = 64 << 20, LARGEST_SAMPLES = 2047 << 20 };

static void add_home_owners(void *privacy, char **text)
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
    store_visit_personal_texts(run, add_home_owners, privacy);
    return privacy;
}

static void hide_in_text(void *privacy, char **text)
{
    privacy_apply(privacy, text);
}

static void hide_in_run(const Privacy *privacy, Run *run)
{
    store_visit_personal_texts(run, hide_in_text, (Privacy *)privacy);
    if (run->options.label) {
        g_clear_pointer(&run->options.label, g_free);
        g_clear_pointer(&run->machine.label, g_free);
    }
}

/* Returns the names of the settings that it removes. */
static char **withhold_settings(Options *options)
{
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new(), names = g_strv_builder_new();
    for (char **setting = options->env; setting && *setting; setting++) {
        g_autofree char *name = g_strndup(*setting, strcspn(*setting, "="));
        if (setting_steers_opencl(*setting))
            g_strv_builder_add(kept, *setting);
        else
            g_strv_builder_add(names, name);
    }
    g_strfreev(options->env);
    options->env = g_strv_builder_end(kept);
    return g_strv_builder_end(names);
}

static bool read_baseline(Ticket *ticket, RunResult entry, const char *argument,
                          const Privacy *privacy, GError **error)
{
    const char *driver = NULL;
    ticket->baseline = store_load_selection(argument, &driver, error);
    if (!ticket->baseline)
        return false;
    ticket->before = pair_result((RunSelection){ticket->baseline, driver}, entry);
    ticket->before_is_last_good =
        is_last_good((RunResult){ticket->baseline, ticket->before}, entry);
    if (!ticket->before)
        notice("the baseline has no result for %s on this driver", entry.result->scenario);
    g_autoptr(Privacy) its_privacy = ticket_privacy(ticket->baseline);
    hide_in_run(its_privacy, ticket->baseline);
    hide_in_run(privacy, ticket->baseline);
    return true;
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
    if ((baseline && !read_baseline(ticket, entry, baseline, privacy, error)) ||
        !samples_are_whole(entry, error) ||
        !read_stored(entry.run, result->samples, LARGEST_SAMPLES, &ticket->samples, error) ||
        !read_stored(entry.run, result->log, LARGEST_LOG, &ticket->log, error))
        return NULL;
    if (result->source && !result->program &&
        !(ticket->source = source_load(entry.run, result, error)))
        return NULL;

    guint index = 0;
    g_ptr_array_find(entry.run->results, result, &index);
    ticket->run = store_copy_run(entry.run);
    ticket->result = ticket->run->results->pdata[index];
    ticket->withheld = withhold_settings(&ticket->run->options);
    ticket->fixed = first_fixed(ticket->run, (RunResult){ticket->run, ticket->result});
    if (!ticket->fixed && ticket->baseline)
        ticket->fixed = first_fixed(ticket->baseline, entry);
    if (result->program) /* its source is no reproducer, and stays with the user */
        g_clear_pointer(&ticket->result->source, g_free);
    g_clear_pointer(&ticket->run->options.programs, g_strfreev);
    hide_in_run(privacy, ticket->run);
    privacy_apply(privacy, &ticket->log);
    if (result->has_own_kernels)
        privacy_apply(privacy, &ticket->result->listing);
    if (ticket->source && result->own_scenario && (!result->calls || result->has_own_kernels))
        hide_in_source(privacy, ticket->source);
    return g_steal_pointer(&ticket);
}
