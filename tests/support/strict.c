#include "support/strict.h"

Screened screened_open(const char *driver, const char *setting)
{
    const Options options = {.drivers = (char *[]){(char *)driver, NULL},
                             .env = (char *[]){(char *)setting, NULL}};
    g_autoptr(GError) error = NULL;
    Screened screened = {.plan = plan_without_scenarios(&options, &error)};
    const FoundDriver *found = screened.plan ? screened.plan->drivers->pdata[0] : NULL;
    screened.sandbox = found ? sandbox_new(found, options.env, &error) : NULL;
    if (found)
        screened.screener = screener_new(found, found->driver->devices->pdata[0],
                                         &screened.plan->options, screened.sandbox, &error);
    if (!screened.screener)
        g_error("%s", error->message);
    screened.device = screened.screener->capabilities;
    return screened;
}

void screened_close(Screened *screened)
{
    screener_free(screened->screener);
    sandbox_free(screened->sandbox);
    plan_free(screened->plan);
}
