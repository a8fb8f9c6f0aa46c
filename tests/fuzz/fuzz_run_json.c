#include "fuzz/fuzz.h"
#include "present/run/run.h"
#include "store/json.h"
#include "store/store.h"

static void show(const Run *run)
{
    static FILE *nowhere;
    if (!nowhere)
        nowhere = fopen("/dev/null", "we");
    report_table(nowhere, run);
}

/* A run that is accepted can be shown, and can be stored and read again. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_auto_t *json = json_loadb((const char *)data, size, 0, NULL);
    if (!json)
        return 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = store_run_from_json(json, &error);
    g_assert(run ? !error : error->code == STATUS_BAD_INPUT);
    if (!run)
        return 0;
    show(run);
    json_auto_t *stored = store_run_to_json(run);
    g_autoptr(Run) again = store_run_from_json(stored, &error);
    g_assert_no_error(error);
    g_assert(again->results->len == run->results->len);
    return 0;
}
