#include "store/exports.h"

#include "model/source.h"
#include "store/json.h"

static const Field scenario_fields[] = {
    {FIELD("name", TEXT, Scenario, name)},
    {FIELD("summary", TEXT, Scenario, summary)},
    {0},
};

char *store_scenarios_json(const GPtrArray *scenarios)
{
    json_t *items = schema_write_list(&(Schema){.fields = scenario_fields}, scenarios);
    return store_json_dump(JSON_ADD(store_json_document(), {"scenarios", items}));
}

char *store_drivers_json(const GPtrArray *drivers)
{
    json_t *items = schema_write_list(&driver_schema, drivers);
    for (guint i = 0; i < drivers->len; i++)
        JSON_ADD(json_array_get(items, i),
                 {"problem", store_json_text(((const Driver *)drivers->pdata[i])->problem)});
    return store_json_dump(JSON_ADD(store_json_document(), {"drivers", items}));
}
