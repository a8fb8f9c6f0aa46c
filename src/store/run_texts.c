/* Says which texts of a run may leave the machine. A key that is not listed here may not. */
#include "store/store.h"

#include <string.h>

static const char *const keys_of_kind[] = {
    [TEXT_CODE] = "build_id function call type error signal command_signal metric variant per "
                  "started finished source_sha256 explained_by listing calls functions "
                  "missing_call other_loop uncounted_extension",
    [TEXT_NAME] = "clleak_version jemalloc_version distribution kernel architecture cpu libc "
                  "dri_devices pci_devices boot_parameters label name vendor version family "
                  "driver driver_version platform_version installed_by device devices pci_address "
                  "pci_id scenario module library through culprit subject layers causes "
                  "safe_cases unsafe_cases rank withheld",
    [TEXT_PATH] = "path file given",
    [TEXT_FREE] =
        "summary cause reason problem stacks_note env environment cflags cxxflags ldflags",
};

static TextKind kind_of(const char *key, const Result *result)
{
    if (result && result_is_built_in(result) &&
        (g_str_equal(key, "scenario") || g_str_equal(key, "summary")))
        return TEXT_CODE;
    const size_t length = strlen(key);
    for (TextKind kind = 0; kind < TEXT_PRIVATE; kind++)
        for (const char *keys = keys_of_kind[kind], *at = keys; (at = strstr(at, key)); at++)
            if ((at == keys || at[-1] == ' ') && (!at[length] || at[length] == ' '))
                return kind;
    return TEXT_PRIVATE;
}

static void visit_texts(char **texts, TextKind kind, TextVisitor visit, void *data)
{
    char **kept = texts;
    for (char **text = texts; text && *text; text++) {
        visit(data, kind, text);
        if (*text)
            *kept++ = *text;
    }
    if (kept)
        *kept = NULL;
}

static void visit_object(const Schema *schema, void *object, TextVisitor visit, void *data)
{
    const Result *result = schema == &result_schema ? object : NULL;
    for (const Field *field = schema->fields; object && field->key; field++) {
        void *member = (char *)object + field->offset;
        if (field->type == FIELD_TEXT) {
            if (*(char **)member && field->presence != PRESENCE_NEVER)
                visit(data, kind_of(field->key, result), member);
        } else if (field->type == FIELD_TEXTS) {
            visit_texts(*(char ***)member, kind_of(field->key, result), visit, data);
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

void store_visit_texts(Run *run, TextVisitor visit, void *data)
{
    visit_object(&run_schema, run, visit, data);
}
