/* Spells JSON values, and writes a struct and reads it back, checked, by its table of members. */
#include "store/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *store_json_text(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *store_json_number(double number)
{
    if (!isfinite(number))
        return json_null();
    number = CLAMP(number, -LARGEST_FIGURE, LARGEST_FIGURE);
    const bool whole = number == trunc(number) && fabs(number) < 0x1p53;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

json_t *store_json_texts(char *const *texts)
{
    json_t *json = json_array();
    for (; texts && *texts; texts++)
        json_array_append_new(json, store_json_text(*texts));
    return json;
}

json_t *store_json_add(json_t *object, const JsonMember *members)
{
    for (; members->key; members++)
        json_object_set_new(object, members->key, members->value);
    return object;
}

json_t *store_json_document(void)
{
    return JSON_ADD(json_object(), {"format", json_integer(STORE_FORMAT)});
}

char *store_json_dump(json_t *document)
{
    char *text = json_dumps(document, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    json_decref(document);
    char *line = g_strconcat(text, "\n", NULL);
    free(text);
    return line;
}

static json_t *write_word(const char *word)
{
    return *word ? json_string(word) : json_null();
}

static json_t *write_numbers(const GArray *numbers)
{
    json_t *array = json_array();
    for (guint i = 0; i < numbers->len; i++)
        json_array_append_new(array, store_json_number(g_array_index(numbers, double, i)));
    return array;
}

json_t *schema_write_list(const Schema *schema, const GPtrArray *items)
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
        return store_json_texts(*(char **const *)member);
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
        return schema_write_list(field->schema, *(GPtrArray *const *)member);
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
        if (field->presence == PRESENCE_NEVER)
            continue;
        json_auto_t *value = write_value(field, (const char *)object + field->offset);
        if (field->type == FIELD_MERGED)
            json_object_update(json, value);
        else if (field->presence != PRESENCE_IF_SET || !is_unset(field, value))
            json_object_set(json, field->key, value);
    }
    return json;
}

static bool expected(const char *what, GError **error)
{
    return fail(error, STATUS_BAD_INPUT, "expected %s", what);
}

static bool read_text(const json_t *value, char **text, GError **error)
{
    if (!json_is_string(value))
        return expected("a string", error);
    g_free(*text);
    *text = g_strdup(json_string_value(value));
    return true;
}

static bool read_texts(const json_t *value, char ***texts, GError **error)
{
    if (!json_is_array(value))
        return expected("an array of strings", error);
    const size_t count = json_array_size(value);
    g_strfreev(*texts);
    *texts = count ? g_new0(char *, count + 1) : NULL;
    for (size_t i = 0; i < count; i++)
        if (!read_text(json_array_get(value, i), &(*texts)[i], error))
            return false;
    return true;
}

static bool read_number(const json_t *value, double *number, GError **error)
{
    *number = json_number_value(value);
    return (json_is_number(value) && fabs(*number) <= LARGEST_FIGURE) ||
           expected("a number within ±1e18", error);
}

static bool read_numbers(const json_t *value, GArray *numbers, GError **error)
{
    if (!json_is_array(value))
        return expected("an array of numbers", error);
    g_array_set_size(numbers, (guint)json_array_size(value));
    for (guint i = 0; i < numbers->len; i++)
        if (!read_number(json_array_get(value, i), &g_array_index(numbers, double, i), error))
            return false;
    return true;
}

static bool read_count(const json_t *value, guint64 *count, GError **error)
{
    *count = (guint64)json_integer_value(value);
    return (json_is_integer(value) && json_integer_value(value) >= 0) ||
           expected("a whole number, 0 or more", error);
}

static bool read_integer(const json_t *value, int *integer, GError **error)
{
    *integer = (int)json_integer_value(value);
    return (json_is_integer(value) && *integer == json_integer_value(value)) ||
           expected("a whole number of 32 bits", error);
}

/* Not g_ascii_string_to_unsigned: it refuses a good number when two threads make the first call at
 * once, because waiting for GLib's lock sets errno. */
static bool read_hex(const json_t *value, guint64 *number, GError **error)
{
    const char *text = json_string_value(value);
    const bool is_marked = text && g_str_has_prefix(text, "0x");
    const size_t digits = is_marked ? strspn(text + 2, "0123456789abcdefABCDEF") : 0;
    if (digits == 0 || digits > 2 * sizeof *number || text[2 + digits])
        return expected("a string such as \"0x1f\"", error);
    *number = strtoull(text, NULL, 16);
    return true;
}

static bool read_word(const json_t *value, const char *const *words, unsigned *word, GError **error)
{
    for (unsigned i = 0; words[i]; i++) {
        if (g_strcmp0(words[i], json_string_value(value)) == 0) {
            *word = i;
            return true;
        }
    }
    g_autofree char *choices = g_strjoinv(", ", (char **)words + (**words == '\0'));
    return fail(error, STATUS_BAD_INPUT, "expected one of %s", choices);
}

/* The array owns the item before it is read, so a failure leaves nothing to clean up here. */
static void *add_item(const Schema *schema, GPtrArray *items)
{
    g_ptr_array_add(items, schema_copy(schema, schema->blank));
    return items->pdata[items->len - 1];
}

static bool read_list(const Schema *schema, json_t *value, GPtrArray *items, GError **error)
{
    if (!json_is_array(value))
        return expected("an array", error);
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!schema_read(schema, json_array_get(value, i), add_item(schema, items), error)) {
            g_prefix_error(error, "item %zu: ", i);
            return false;
        }
    }
    return true;
}

static bool read_map(const Schema *schema, json_t *value, GPtrArray *items, GError **error)
{
    if (!json_is_object(value))
        return expected("an object", error);
    const char *name;
    json_t *entry;
    json_object_foreach (value, name, entry) {
        char **item = add_item(schema, items);
        *item = g_strdup(name);
        if (!schema_read(schema, entry, item, error)) {
            g_prefix_error(error, "\"%s\": ", name);
            return false;
        }
    }
    return true;
}

static bool read_value(const Field *field, json_t *parent, json_t *value, void *member,
                       GError **error)
{
    switch (field->type) {
    case FIELD_TEXT:
        return read_text(value, member, error);
    case FIELD_TEXTS:
        return read_texts(value, member, error);
    case FIELD_NUMBER:
        return read_number(value, member, error);
    case FIELD_NUMBERS:
        return read_numbers(value, *(GArray **)member, error);
    case FIELD_COUNT:
        return read_count(value, member, error);
    case FIELD_INTEGER:
        return read_integer(value, member, error);
    case FIELD_HEX:
        return read_hex(value, member, error);
    case FIELD_FLAG:
        *(bool *)member = json_is_true(value);
        return json_is_boolean(value) || expected("true or false", error);
    case FIELD_WORD:
        return read_word(value, field->words, member, error);
    case FIELD_EMBEDDED:
        return schema_read(field->schema, value, member, error);
    case FIELD_POINTER:
    case FIELD_MERGED:
        *(void **)member = schema_copy(field->schema, field->schema->blank);
        return schema_read(field->schema, field->type == FIELD_MERGED ? parent : value,
                           *(void **)member, error);
    case FIELD_LIST:
        return read_list(field->schema, value, *(GPtrArray **)member, error);
    case FIELD_MAP:
        return read_map(field->schema, value, *(GPtrArray **)member, error);
    }
    g_assert_not_reached();
}

bool schema_read(const Schema *schema, json_t *json, void *object, GError **error)
{
    if (!json_is_object(json))
        return expected("an object", error);
    for (const Field *field = schema->fields; field->key; field++) {
        json_t *value =
            field->presence == PRESENCE_NEVER ? NULL : json_object_get(json, field->key);
        if (!value || json_is_null(value)) {
            if (field->presence == PRESENCE_REQUIRED)
                return fail(error, STATUS_BAD_INPUT, "\"%s\" is missing", field->key);
        } else if (!read_value(field, json, value, (char *)object + field->offset, error)) {
            g_prefix_error(error, "\"%s\": ", field->key);
            return false;
        }
    }
    return true;
}
