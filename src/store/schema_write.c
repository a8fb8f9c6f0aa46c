#include "store/json.h"
#include "store/schema.h"

static json_t *write_word(const char *word)
{
    return *word ? json_string(word) : json_null();
}

static json_t *write_texts(char *const *texts)
{
    json_t *array = json_array();
    for (; texts && *texts; texts++)
        json_array_append_new(array, store_json_text(*texts));
    return array;
}

static json_t *write_numbers(const GArray *numbers)
{
    json_t *array = json_array();
    for (guint i = 0; i < numbers->len; i++)
        json_array_append_new(array, store_json_number(g_array_index(numbers, double, i)));
    return array;
}

static json_t *write_list(const Schema *schema, const GPtrArray *items)
{
    json_t *array = json_array();
    for (guint i = 0; i < items->len; i++)
        json_array_append_new(array, schema_write(schema, items->pdata[i]));
    return array;
}

static json_t *write_map(const Schema *schema, const GPtrArray *items)
{
    json_t *map = json_object();
    for (guint i = 0; i < items->len; i++) {
        g_autofree char *name = g_utf8_make_valid(*(char **)items->pdata[i], -1);
        json_object_set_new(map, name, schema_write(schema, items->pdata[i]));
    }
    return map;
}

static json_t *write_value(const Field *field, const void *member)
{
    switch (field->type) {
    case FIELD_TEXT:
        return store_json_text(*(char *const *)member);
    case FIELD_TEXTS:
        return write_texts(*(char **const *)member);
    case FIELD_NUMBER:
        return store_json_number(*(const double *)member);
    case FIELD_NUMBERS:
        return write_numbers(*(GArray *const *)member);
    case FIELD_COUNT:
        return json_integer((json_int_t)MIN(*(const guint64 *)member, G_MAXINT64));
    case FIELD_INTEGER:
        return json_integer(*(const int *)member);
    case FIELD_HEX:
        return json_sprintf("0x%" G_GINT64_MODIFIER "x", *(const guint64 *)member);
    case FIELD_FLAG:
        return json_boolean(*(const bool *)member);
    case FIELD_WORD:
        return write_word(field->words[*(const unsigned *)member]);
    case FIELD_EMBEDDED:
        return schema_write(field->schema, member);
    case FIELD_POINTER:
    case FIELD_MERGED:
        member = *(void *const *)member;
        return member ? schema_write(field->schema, member) : json_null();
    case FIELD_LIST:
        return write_list(field->schema, *(GPtrArray *const *)member);
    case FIELD_MAP:
        return write_map(field->schema, *(GPtrArray *const *)member);
    }
    g_assert_not_reached();
}

static bool is_unset(const Field *field, const json_t *value)
{
    return json_is_null(value) || json_is_false(value) ||
           (json_is_array(value) && json_array_size(value) == 0) ||
           ((field->type == FIELD_COUNT || field->type == FIELD_INTEGER) &&
            json_integer_value(value) == 0);
}

json_t *schema_write(const Schema *schema, const void *object)
{
    json_t *json = json_object();
    for (const Field *field = schema->fields; field->key; field++) {
        json_t *value = write_value(field, (const char *)object + field->offset);
        if (field->type == FIELD_MERGED)
            json_object_update(json, value);
        else if (field->presence != PRESENCE_IF_SET || !is_unset(field, value))
            json_object_set(json, field->key, value);
        json_decref(value);
    }
    return json;
}
