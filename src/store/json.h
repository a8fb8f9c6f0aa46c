/* JSON values, spelt the same way in every document. Only store includes this. */
#ifndef STORE_JSON_H
#define STORE_JSON_H

#include "model/comparison.h"

#include <jansson.h>

enum { STORE_FORMAT = 1 };

/* Far above any real figure, and low enough that sums and conversions to integers stay defined. */
#define LARGEST_FIGURE 1e18

/* null for NULL and NAN, valid UTF-8, whole numbers without a point and none beyond that figure. */
json_t *store_json_text(const char *text);
json_t *store_json_number(double number);
json_t *store_json_texts(char *const *texts);

typedef struct {
    const char *key;
    json_t *value;
} JsonMember;

/* Adds members, as {"key", value}, to the object and returns it. It takes the values. */
#define JSON_ADD(object, ...) store_json_add(object, (const JsonMember[]){__VA_ARGS__, {0}})
json_t *store_json_add(json_t *object, const JsonMember *members);

/* An object with only "format". */
json_t *store_json_document(void);

/* The text that clleak prints and stores, with a final newline. It takes the document. */
char *store_json_dump(json_t *document);

json_t *schema_write(const Schema *schema, const void *object);
json_t *schema_write_list(const Schema *schema, const GPtrArray *items);

/* Fills a new object. Keys that the schema does not know are ignored. */
bool schema_read(const Schema *schema, json_t *json, void *object, GError **error);

/* upgrade.c: fills in the members that the result of an older clleak lacks, and that its other ones
 * imply. This is the only code that reads facts out of sentences. */
void upgrade_result(Result *result);

json_t *store_run_to_json(const Run *run);
Run *store_run_from_json(json_t *json, GError **error);

#endif
