#include "store/json.h"

#include <math.h>
#include <stdlib.h>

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
