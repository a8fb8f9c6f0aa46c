#include "present/list.h"
#include "cli/cli.h"
#include "collect/run/run.h"
#include "host/process.h"
#include "store/store.h"

static const GOptionEntry own_options[] = {{JSON_OPTION}, {0}};

static bool list_scenarios(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) scenarios = scenarios_catalogue(options, error);
    if (!scenarios)
        return false;
    g_autoptr(Document) document = scenarios_document(scenarios);
    cli_print(document, wants_json ? store_scenarios_json(scenarios) : NULL);
    return true;
}

static bool list_drivers(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) survey = drivers_survey(options, error);
    if (!survey)
        return false;
    g_autoptr(GPtrArray) drivers = g_ptr_array_new();
    for (guint i = 0; i < survey->len; i++)
        g_ptr_array_add(drivers, ((FoundDriver *)survey->pdata[i])->driver);
    if (drivers->len == 0)
        notice("no OpenCL driver is installed; Debian's pocl-opencl-icd is one for any CPU");
    g_autoptr(Document) document = drivers_document(drivers);
    cli_print(document, wants_json ? store_drivers_json(drivers) : NULL);
    return true;
}

static bool list_main(Invocation *invocation, GError **error)
{
    char **arguments = invocation->arguments;
    interrupt_catch();
    const char *what = g_strv_length(arguments) == 1 ? arguments[0] : "";
    if (g_str_equal(what, "scenarios"))
        return list_scenarios(&invocation->options, error);
    if (g_str_equal(what, "drivers"))
        return list_drivers(&invocation->options, error);
    return fail(error, STATUS_BAD_INPUT, "say `clleak list scenarios` or `clleak list drivers`");
}

const Command command_list = {
    .name = "list",
    .arguments = "scenarios|drivers",
    .summary = "List the built-in scenarios, or the drivers and their devices",
    .example = "clleak list drivers --env RUSTICL_ENABLE=llvmpipe",
    .options = {driver_options, own_options},
    .main = list_main,
};
