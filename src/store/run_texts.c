/* Finds the texts of a run that came from a user, a machine or a driver. */
#include "store/schema.h"
#include "store/store.h"

/* Their values are clleak's own words, or the names of code. */
static const char *const impersonal_keys[] = {
    "build_id", "function",      "call",         "type",    "error",
    "signal",   "metric",        "variant",      "per",     "started",
    "finished", "source_sha256", "explained_by", "listing", NULL,
};
/* So are these, in the result of a built-in scenario. */
static const char *const built_in_keys[] = {"scenario", "summary", NULL};

static void visit_object(const Schema *schema, void *object, TextVisitor visit, void *data)
{
    const Result *result = schema == &result_schema ? object : NULL;
    const bool built_in = result && result_is_built_in(result);
    for (const Field *field = schema->fields; object && field->key; field++) {
        void *member = (char *)object + field->offset;
        if (field->type == FIELD_TEXT) {
            if (*(char **)member && !g_strv_contains(impersonal_keys, field->key) &&
                !(built_in && g_strv_contains(built_in_keys, field->key)))
                visit(data, member);
        } else if (field->type == FIELD_TEXTS) {
            for (char **text = *(char ***)member; text && *text; text++)
                visit(data, text);
        } else if (field->type == FIELD_LIST || field->type == FIELD_MAP) {
            const GPtrArray *items = *(GPtrArray **)member;
            for (guint i = 0; i < items->len; i++)
                visit_object(field->schema, items->pdata[i], visit, data);
        } else if (field->schema) {
            visit_object(field->schema, field->type == FIELD_EMBEDDED ? member : *(void **)member,
                         visit, data);
        }
    }
}

void store_visit_personal_texts(Run *run, TextVisitor visit, void *data)
{
    visit_object(&run_schema, run, visit, data);
}
