#include "cli/cli.h"
#include "cli/options.h"
#include "collect/run/scenarios.h"
#include "host/drivers.h"
#include "host/interrupt.h"
#include "present/document/grid.h"
#include "present/words.h"
#include "store/store.h"

#include <string.h>

static gboolean json;

/* Takes `items`. */
static void show(const Grid *grid, const char *key, json_t *items)
{
    json_t *document = json_pack("{si so}", "format", STORE_FORMAT, key, items);
    if (json) {
        cli_print_json(document);
    } else {
        grid_print(grid, stdout);
        json_decref(document);
    }
}

static bool list_scenarios(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) scenarios = scenarios_catalogue(options, error);
    if (!scenarios)
        return false;
    g_autoptr(Grid) grid = grid_new("ll");
    json_t *items = json_array();
    for (guint i = 0; i < scenarios->len; i++) {
        const Scenario *scenario = scenarios->pdata[i];
        const char *summary = scenario->summary;
        grid_cell(grid, TONE_BOLD, "%s", scenario->name);
        grid_cell(grid, TONE_PLAIN, "%s", summary);
        json_array_append_new(items, json_pack("{so so}", "name", store_json_text(scenario->name),
                                               "summary", store_json_text(summary)));
    }
    show(grid, "scenarios", items);
    return true;
}

static void add_driver(Grid *grid, const FoundDriver *found)
{
    const Driver *driver = found->driver;
    grid_line(grid, TONE_BOLD, 0, "%s%s%s", driver->label, driver->family ? ": " : "",
              words_or(driver->family, ""));
    grid_line(grid, TONE_PLAIN, 2, "--driver %s", driver->given);
    if (driver->library.path)
        grid_line(grid, TONE_DIM, 2, "%s", driver->library.path);
    for (guint i = 0; i < driver->devices->len; i++) {
        const Device *device = driver->devices->pdata[i];
        grid_line(grid, TONE_GOOD, 2, "--device %u: %s (%s, driver %s)", i, device->name,
                  words_or(device->type, "?"), words_or(device->driver_version, "?"));
    }
    if (found->problem)
        grid_line(grid, TONE_WARN, 2, "cannot be measured: %s", found->problem);
}

static bool list_drivers(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) drivers = drivers_survey(options, error);
    if (!drivers)
        return false;
    g_autoptr(Grid) grid = grid_new("l");
    json_t *items = json_array();
    for (guint i = 0; i < drivers->len; i++) {
        const FoundDriver *found = drivers->pdata[i];
        if (i > 0)
            grid_blank_line(grid);
        add_driver(grid, found);
        json_t *item = store_driver_to_json(found->driver);
        json_object_set_new(item, "problem", store_json_text(found->problem));
        json_array_append_new(items, item);
    }
    if (drivers->len == 0)
        notice("no OpenCL driver is installed; Debian's pocl-opencl-icd is one for any CPU");
    show(grid, "drivers", items);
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
