#include "collect/ticket/ticket.h"

#include "base/files.h"
#include "collect/ticket/privacy.h"
#include "present/words.h"
#include "store/selection.h"
#include "store/store.h"

#include <string.h>

enum { LARGEST_LOG = 64 << 20, LARGEST_SAMPLES = 2047 << 20 };

static void hide_in(const Privacy *privacy, char **text)
{
    g_autofree char *before = *text;
    *text = privacy_text(privacy, before);
}

/* The same result in a copy of its run. */
static const Result *counterpart(const Run *copy, RunResult entry)
{
    guint index = 0;
    return g_ptr_array_find(entry.run->results, entry.result, &index) ? copy->results->pdata[index]
                                                                      : NULL;
}

static bool take_result(Ticket *ticket, RunResult entry, const Privacy *privacy, GError **error)
{
    if (entry.result->verdict == VERDICT_UNSUPPORTED)
        return fail(error, STATUS_BAD_INPUT,
                    "%s is unsupported on this device (%s), so there is nothing to report",
                    entry.result->scenario, words_or(entry.result->reason, "no reason given"));
    ticket->run = privacy_run(privacy, entry.run, error);
    ticket->result = ticket->run ? counterpart(ticket->run, entry) : NULL;
    return ticket->run;
}

static bool take_baseline(Ticket *ticket, RunResult entry, const char *argument,
                          const Privacy *privacy, GError **error)
{
    const char *driver = NULL;
    g_autoptr(Run) stored = store_load_selection(argument, &driver, error);
    if (!stored)
        return false;
    const RunResult before = {stored, pair_result((RunSelection){stored, driver}, entry)};
    g_autoptr(Privacy) its_privacy = privacy_new(stored);
    g_autoptr(Run) half_hidden = privacy_run(its_privacy, stored, error);
    ticket->baseline = half_hidden ? privacy_run(privacy, half_hidden, error) : NULL;
    ticket->before = ticket->baseline ? counterpart(ticket->baseline, before) : NULL;
    if (ticket->baseline && !ticket->before)
        notice("the baseline has no result for %s on this driver", entry.result->scenario);
    return ticket->baseline;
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

static bool take_files(Ticket *ticket, RunResult entry, const Privacy *privacy, GError **error)
{
    if (!samples_are_whole(entry, error) ||
        !read_stored(entry.run, entry.result->samples, LARGEST_SAMPLES, &ticket->samples, error) ||
        !read_stored(entry.run, entry.result->log, LARGEST_LOG, &ticket->log, error))
        return false;
    if (ticket->log)
        hide_in(privacy, &ticket->log);
    return true;
}

static void hide_in_source(const Privacy *privacy, Source *source)
{
    hide_in(privacy, &source->text);
    for (guint i = 0; i < source->kernels->len; i++) {
        KernelSource *kernel = source->kernels->pdata[i];
        hide_in(privacy, &kernel->text);
        /* Its name must change exactly as its symbol does in the source. */
        g_autofree char *symbol = g_strconcat(kernel->name, "_cl", NULL);
        hide_in(privacy, &symbol);
        g_free(kernel->name);
        kernel->name = g_strndup(symbol, strlen(symbol) - strlen("_cl"));
    }
}

static bool take_source(Ticket *ticket, RunResult entry, const Privacy *privacy, GError **error)
{
    if (!entry.result->source)
        return true;
    ticket->source = source_load(entry.run, entry.result, error);
    if (!ticket->source)
        return false;
    if (entry.result->own_scenario)
        hide_in_source(privacy, ticket->source);
    ticket->repro = repro_new(ticket->run, ticket->result, ticket->source, error);
    return ticket->repro;
}

static bool take_verification(Ticket *ticket, RunResult entry, const Privacy *privacy,
                              GError **error)
{
    if (!ticket->repro)
        return fail(error, STATUS_BAD_INPUT, "cannot verify: %s has no scenario to build",
                    entry.result->scenario);
    ticket->verification = verify(ticket->repro, entry.run, entry.result, error);
    if (ticket->verification)
        hide_in(privacy, &ticket->verification->output);
    return ticket->verification;
}

Ticket *ticket_gather(const TicketRequest *request, GError **error)
{
    g_autoptr(Run) stored = store_load(request->run, error);
    const RunResult entry = {stored,
                             stored ? choose_result(stored, &request->choice, error) : NULL};
    if (!entry.result)
        return NULL;
    g_autoptr(Privacy) privacy = privacy_new(stored);
    g_autoptr(Ticket) ticket = g_new0(Ticket, 1);
    const bool ok =
        take_result(ticket, entry, privacy, error) &&
        (!request->baseline || take_baseline(ticket, entry, request->baseline, privacy, error)) &&
        take_files(ticket, entry, privacy, error) && take_source(ticket, entry, privacy, error) &&
        (!request->verify || take_verification(ticket, entry, privacy, error));
    return ok ? g_steal_pointer(&ticket) : NULL;
}

void ticket_free(Ticket *ticket)
{
    if (!ticket)
        return;
    run_free(ticket->run);
    run_free(ticket->baseline);
    g_free(ticket->samples);
    g_free(ticket->log);
    source_free(ticket->source);
    repro_free(ticket->repro);
    verification_free(ticket->verification);
    g_free(ticket);
}
