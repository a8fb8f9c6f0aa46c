#include "model/schema.h"

static GArray *copy_numbers(GArray *numbers)
{
    return numbers && numbers->len > 0 ? g_array_copy(numbers)
                                       : g_array_new(FALSE, FALSE, sizeof(double));
}

static GPtrArray *copy_items(const Schema *schema, const GPtrArray *items)
{
    GPtrArray *copy = g_ptr_array_new_with_free_func(schema->destroy);
    for (guint i = 0; items && i < items->len; i++)
        g_ptr_array_add(copy, schema_copy(schema, items->pdata[i]));
    return copy;
}

void schema_copy_members(const Schema *schema, void *object)
{
    for (const Field *field = schema->fields; field->key; field++) {
        void *member = (char *)object + field->offset;
        if (field->type == FIELD_TEXT)
            *(char **)member = g_strdup(*(char **)member);
        else if (field->type == FIELD_TEXTS)
            *(char ***)member = g_strdupv(*(char ***)member);
        else if (field->type == FIELD_NUMBERS)
            *(GArray **)member = copy_numbers(*(GArray **)member);
        else if (field->type == FIELD_LIST || field->type == FIELD_MAP)
            *(GPtrArray **)member = copy_items(field->schema, *(GPtrArray **)member);
        else if (field->type == FIELD_POINTER || field->type == FIELD_MERGED)
            *(void **)member = schema_copy(field->schema, *(void **)member);
        else if (field->type == FIELD_EMBEDDED)
            schema_copy_members(field->schema, member);
    }
}

void schema_free_members(const Schema *schema, void *object)
{
    for (const Field *field = schema->fields; field->key; field++) {
        void *member = (char *)object + field->offset;
        if (field->type == FIELD_TEXT)
            g_free(*(char **)member);
        else if (field->type == FIELD_TEXTS)
            g_strfreev(*(char ***)member);
        else if (field->type == FIELD_NUMBERS)
            g_array_unref(*(GArray **)member);
        else if (field->type == FIELD_LIST || field->type == FIELD_MAP)
            g_ptr_array_unref(*(GPtrArray **)member);
        else if (field->type == FIELD_POINTER || field->type == FIELD_MERGED)
            schema_free(field->schema, *(void **)member);
        else if (field->type == FIELD_EMBEDDED)
            schema_free_members(field->schema, member);
    }
}

void *schema_copy(const Schema *schema, const void *object)
{
    void *copy = g_memdup2(object, schema->size);
    if (copy)
        schema_copy_members(schema, copy);
    return copy;
}

void schema_free(const Schema *schema, void *object)
{
    if (object)
        schema_free_members(schema, object);
    g_free(object);
}
