#include "host/drivers.h"

#include "host/process.h"

#include <stdlib.h>
#include <string.h>

typedef void TakeFact(void *subject, Fact fact, const char *text, int64_t number);

/* Runs a worker that only sends facts, to its end. NULL where it could not start, was
 * interrupted, or failed for the machine's reasons. */
static Session *ask_worker(Job *job, const FoundDriver *found, const Options *options,
                           TakeFact *take, void *subject, GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_new(found, options->env, error);
    g_autoptr(Session) session = sandbox ? session_start(job, sandbox, options, NULL, error) : NULL;
    for (const Message *message; session && (message = session_next(session));)
        if (message->type == MESSAGE_FACT)
            take(subject, message->fact.fact, message->fact.text, message->fact.number);
    if (session && session->ending == ENDING_INTERRUPTED) {
        fail(error, STATUS_UNABLE, "interrupted");
        return NULL;
    }
    /* A platform without a device is no trouble, whatever the machine is like. */
    const bool in_doubt =
        session && (job->kind == JOB_DESCRIBE || session->ending == ENDING_FAILED);
    return in_doubt && !session_check_machine(session, sandbox, error) ? NULL
                                                                       : g_steal_pointer(&session);
}

static char *real_path(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? real : g_strdup(path);
}

static void set_library(Library *library, const char *path)
{
    library->path = real_path(path);
    library->build_id = library_build_id(library->path);
}

static void add_entry_point(FoundDriver *found, const char *text, int64_t offset)
{
    const size_t length = strcspn(text, " ");
    if (!text[length])
        return;
    EntryPoint *entry = g_new(EntryPoint, 1);
    *entry = (EntryPoint){g_strndup(text, length), real_path(text + length + 1), (guint64)offset};
    g_ptr_array_add(found->entry_points, entry);
}

static bool has_device(const void *devices, const char *name)
{
    return FIND_BY(devices, Device, name, name);
}

static void add_device(Driver *driver, const char *name)
{
    Device *device = device_new();
    device->index = driver->devices->len;
    device->name = text_unique(name, " #", has_device, driver->devices);
    g_ptr_array_add(driver->devices, device);
}

/* Where a fact that is only text belongs; NULL for any other. */
static char **text_slot(FoundDriver *found, Fact fact)
{
    Driver *driver = found->driver;
    Device *last = driver->devices->len ? driver->devices->pdata[driver->devices->len - 1] : NULL;
    char **const slots[] = {
        [FACT_FAMILY] = &driver->family,
        [FACT_VENDOR] = &driver->vendor,
        [FACT_PLATFORM_VERSION] = &driver->platform_version,
        [FACT_JEMALLOC] = &found->jemalloc_version,
        [FACT_DEVICE_VENDOR] = last ? &last->vendor : NULL,
        [FACT_DEVICE_TYPE] = last ? &last->type : NULL,
        [FACT_DEVICE_VERSION] = last ? &last->version : NULL,
        [FACT_DRIVER_VERSION] = last ? &last->driver_version : NULL,
        [FACT_PCI_ADDRESS] = last ? &last->pci_address : NULL,
    };
    return fact < G_N_ELEMENTS(slots) ? slots[fact] : NULL;
}

static void take_driver_fact(void *subject, Fact fact, const char *text, int64_t number)
{
    FoundDriver *found = subject;
    g_autofree char *trimmed = g_strstrip(g_utf8_make_valid(text, -1));
    char **slot = text_slot(found, fact);
    if (slot)
        *slot = g_steal_pointer(&trimmed);
    else if (fact == FACT_DEVICE)
        add_device(found->driver, trimmed);
    else if (fact == FACT_LIBRARY)
        set_library(&found->driver->library, text);
    else if (fact == FACT_LOADER)
        set_library(&found->driver->loader, text);
    else if (fact == FACT_LISTED_BY_NVML)
        found->listed_by_nvml = true;
    else if (fact == FACT_ENTRY_POINT)
        add_entry_point(found, text, number);
}

static char *problem_of(const Session *session, const Driver *driver)
{
    if (session->ending == ENDING_FAILED)
        return g_strdup_printf("it %s while loading: %s",
                               session->verdict == VERDICT_TIMEOUT ? "hung" : "crashed",
                               session_problem(session));
    if (session->ending != ENDING_NORMAL)
        return g_strdup(session_problem(session));
    return driver->devices->len == 0 ? g_strdup("the platform has no device") : NULL;
}

bool survey_driver(FoundDriver *found, const Options *options, GError **error)
{
    Driver *driver = found->driver;
    if (!*found->library) {
        driver->problem = g_strdup_printf("%s cannot be read, or names no library", driver->given);
        return true;
    }
    Job job = {.kind = JOB_SURVEY};
    g_strlcpy(job.library, found->library, sizeof job.library);
    g_autoptr(Session) session = ask_worker(&job, found, options, take_driver_fact, found, error);
    if (!session)
        return false;
    for (guint i = 0; i < driver->devices->len; i++) {
        Device *device = driver->devices->pdata[i];
        device->pci_id = device->pci_address ? provenance_pci_id(device->pci_address) : NULL;
    }
    found->direct = driver->library.path && !driver->loader.path;
    driver->problem = problem_of(session, driver);
    return true;
}

static void take_scenario_fact(void *subject, Fact fact, const char *text,
                               G_GNUC_UNUSED int64_t number)
{
    Scenario *scenario = subject;
    if (fact == FACT_SUMMARY && !scenario->summary)
        scenario->summary = g_strdup(text);
    else if (fact == FACT_CALLS && !scenario->calls)
        scenario->calls = g_strsplit(text, " ", -1);
}

bool survey_scenario(Scenario *scenario, const Options *options, GError **error)
{
    Job job = {.kind = JOB_DESCRIBE, .bind_now = scenario->own};
    g_strlcpy(job.module, scenario->module, sizeof job.module);
    g_autoptr(Session) session =
        ask_worker(&job, NULL, options, take_scenario_fact, scenario, error);
    return session && (session->ending == ENDING_NORMAL ||
                       fail(error, STATUS_BAD_INPUT, "cannot load the scenario %s: %s",
                            scenario->source, session_problem(session)));
}
