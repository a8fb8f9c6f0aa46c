/* How a struct maps to a JSON object. One table drives both writing and checked reading. */
#ifndef STORE_SCHEMA_H
#define STORE_SCHEMA_H

#include "model/result.h"
#include "util/util.h"

#include <jansson.h>

typedef enum {
    FIELD_TEXT,     /* char * */
    FIELD_TEXTS,    /* char ** */
    FIELD_NUMBER,   /* double; NAN is null */
    FIELD_NUMBERS,  /* a GArray of finite doubles */
    FIELD_COUNT,    /* guint64 */
    FIELD_INTEGER,  /* int */
    FIELD_HEX,      /* guint64, as "0x1f" */
    FIELD_FLAG,     /* bool */
    FIELD_WORD,     /* an enum, as one of `words`; an empty one is null */
    FIELD_EMBEDDED, /* a struct, as an object */
    FIELD_POINTER,  /* a pointer to a struct, as an object */
    FIELD_MERGED,   /* the same, with its keys among the parent's; present where `key` is */
    FIELD_LIST,     /* a GPtrArray of structs, as an array */
    FIELD_MAP,      /* the same, as an object keyed by each struct's first member, its name */
} FieldType;

typedef enum {
    PRESENCE_WRITTEN,  /* always written, if only as null */
    PRESENCE_REQUIRED, /* and a document without it is refused */
    PRESENCE_IF_SET,   /* left out where it is null, false, empty or the whole number 0 */
} Presence;

typedef struct Schema Schema;

typedef struct {
    const char *key;
    FieldType type;
    size_t offset;
    Presence presence;
    const Schema *schema;
    const char *const *words;
} Field;

typedef void *(*Constructor)(void);

struct Schema {
    const Field *fields; /* ended by one without a key */
    Constructor create;  /* not needed for FIELD_EMBEDDED */
};

/* A row of a table: FIELD("key", TEXT, Struct, member), then any of the other members by name. */
#define FIELD(name, kind, owner, member)                                                           \
    .key = (name), .type = FIELD_##kind, .offset = offsetof(owner, member)

json_t *schema_write(const Schema *schema, const void *object);

/* Fills a newly constructed object. Keys that the schema does not know are ignored. */
bool schema_read(const Schema *schema, json_t *json, void *object, GError **error);

extern const Schema run_schema, result_schema, driver_schema, cause_schema, frame_schema,
    stack_schema, site_schema, balance_schema, holder_schema, misuse_schema, evidence_schema,
    finding_schema, watched_schema;

/* upgrade.c: runs that an older clleak stored. This is the only code that reads facts out of
 * sentences. */

/* Fills in the fields that the result lacks and that its older ones imply. */
void upgrade_result(Result *result);

#endif
