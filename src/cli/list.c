#include "cli/cli.h"
#include "cli/options.h"
#include "collect/run/scenarios.h"
#include "host/drivers.h"
#include "host/interrupt.h"
#include "present/document/document.h"
#include "present/words.h"
#include "store/store.h"

#include <string.h>

static gboolean json;

/* Takes `items`. */
static void show(const Document *listing, const char *key, json_t *items)
{
    json_t *document = json_pack("{si so}", "format", STORE_FORMAT, key, items);
    if (json) {
        cli_print_json(document);
    } else {
        document_print(listing, stdout);
        json_decref(document);
    }
}

static bool list_scenarios(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) scenarios = scenarios_catalogue(options, error);
    if (!scenarios)
        return false;
    g_autoptr(Document) listing = document_new(NULL);
    document_table(listing, "ll", (const char *const[]){"", ""});
    json_t *items = json_array();
    for (guint i = 0; i < scenarios->len; i++) {
        const Scenario *scenario = scenarios->pdata[i];
        const char *summary = scenario->summary;
        document_cell(listing, TONE_BOLD, scenario->name);
        document_cell(listing, TONE_PLAIN, summary);
        json_array_append_new(items, json_pack("{so so}", "name", store_json_text(scenario->name),
                                               "summary", store_json_text(summary)));
    }
    show(listing, "scenarios", items);
    return true;
}

static void add_driver(Document *listing, const FoundDriver *found)
{
    const Driver *driver = found->driver;
    document_heading(listing, "%s%s%s", driver->label, driver->family ? ": " : "",
                     words_or(driver->family, ""));
    document_text(listing, TONE_PLAIN, "--driver %s", driver->given);
    if (driver->library.path)
        document_text(listing, TONE_DIM, "%s", driver->library.path);
    for (guint i = 0; i < driver->devices->len; i++) {
        const Device *device = driver->devices->pdata[i];
        document_text(listing, TONE_GOOD, "--device %u: %s (%s, driver %s)", i, device->name,
                      words_or(device->type, "?"), words_or(device->driver_version, "?"));
    }
    if (found->problem)
        document_text(listing, TONE_WARN, "cannot be measured: %s", found->problem);
}

static bool list_drivers(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) drivers = drivers_survey(options, error);
    if (!drivers)
        return false;
    g_autoptr(Document) listing = document_new(NULL);
    json_t *items = json_array();
    for (guint i = 0; i < drivers->len; i++) {
        const FoundDriver *found = drivers->pdata[i];
        add_driver(listing, found);
        json_t *item = store_driver_to_json(found->driver);
        json_object_set_new(item, "problem", store_json_text(found->problem));
        json_array_append_new(items, item);
    }
    if (drivers->len == 0)
        notice("no OpenCL driver is installed; Debian's pocl-opencl-icd is one for any CPU");
    show(listing, "drivers", items);
    return true;
}

static bool list(char **argv, GError **error)
{
    const GOptionEntry own[] = {cli_json_option(&json), {0}};
    const GOptionEntry *const tables[] = {driver_options, own, NULL};
    g_auto(GStrv) arguments = cli_parse(&command_list, argv, tables, error);
    g_auto(Options) options = {0};
    if (!arguments || !options_take(&options, error))
        return false;
    interrupt_catch();
    const char *what = g_strv_length(arguments) == 1 ? arguments[0] : "";
    if (strcmp(what, "scenarios") == 0)
        return list_scenarios(&options, error);
    if (strcmp(what, "drivers") == 0)
        return list_drivers(&options, error);
    return fail(error, STATUS_BAD_INPUT, "say `clleak list scenarios` or `clleak list drivers`");
}

static Status list_main(char **argv)
{
    g_autoptr(GError) error = NULL;
    return list(argv, &error) ? STATUS_DONE : report_error(error);
}

const Command command_list = {
    .name = "list",
    .arguments = "scenarios|drivers",
    .summary = "List the built-in scenarios, or the drivers and their devices",
    .example = "clleak list drivers --env RUSTICL_ENABLE=llvmpipe",
    .main = list_main,
};
