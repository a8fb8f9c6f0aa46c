#include "store/exports.h"

#include "model/source.h"
#include "store/json.h"

static const Field scenario_fields[] = {
    {FIELD("name", TEXT, Scenario, name)},
    {FIELD("summary", TEXT, Scenario, summary)},
    {0},
};

static const Field listed_driver_fields[] = {
    {FIELD("label", MERGED, ListedDriver, driver), .schema = &driver_schema},
    {FIELD("problem", TEXT, ListedDriver, problem)},
    {0},
};

char *store_scenarios_json(const GPtrArray *scenarios)
{
    json_t *items = schema_write_list(&(Schema){.fields = scenario_fields}, scenarios);
    return store_json_dump(JSON_ADD(store_json_document(), {"scenarios", items}));
}

char *store_drivers_json(const GArray *drivers)
{
    json_t *items = json_array();
    for (guint i = 0; i < drivers->len; i++)
        json_array_append_new(items, schema_write(&(Schema){.fields = listed_driver_fields},
                                                  &g_array_index(drivers, ListedDriver, i)));
    return store_json_dump(JSON_ADD(store_json_document(), {"drivers", items}));
}
