/* A schema is a table of a struct's members. It drives creating, copying and freeing the struct,
 * and store/json.c writes and reads the struct by the same table. */
#ifndef MODEL_SCHEMA_H
#define MODEL_SCHEMA_H

#include "util/util.h"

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
    PRESENCE_NEVER,    /* not stored; only a member that owns memory needs such a row */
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

/* A row of a table: FIELD("key", TEXT, Struct, member), then any of the other members by name. */
#define FIELD(name, kind, owner, member)                                                           \
    .key = (name), .type = FIELD_##kind, .offset = offsetof(owner, member)

/* The schema of a struct that is only embedded in another has only its fields. */
struct Schema {
    const Field *fields; /* ended by one without a key */
    size_t size;
    const void *blank; /* a new struct is a copy of this one, with empty arrays */
    GDestroyNotify destroy;
};

/* Both do nothing with NULL. */
void *schema_copy(const Schema *schema, const void *object);
void schema_free(const Schema *schema, void *object);

/* Makes a shallow copy a deep one. */
void schema_copy_members(const Schema *schema, void *object);
void schema_free_members(const Schema *schema, void *object);

/* For a header. DECLARE_SCHEMA(Site, site) gives site_schema, site_new(), site_copy(), site_free()
 * and g_autoptr(Site). */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses */
#define DECLARE_SCHEMA(Type, name)                                                                 \
    extern const Schema name##_schema;                                                             \
    static inline Type *name##_new(void)                                                           \
    {                                                                                              \
        return schema_copy(&name##_schema, name##_schema.blank);                                   \
    }                                                                                              \
    static inline Type *name##_copy(const Type *object)                                            \
    {                                                                                              \
        return schema_copy(&name##_schema, object);                                                \
    }                                                                                              \
    static inline void name##_free(Type *object)                                                   \
    {                                                                                              \
        schema_free(&name##_schema, object);                                                       \
    }                                                                                              \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(Type, name##_free)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Follows the table site_fields. The other arguments initialise the blank struct. */
#define DEFINE_SCHEMA(Type, name, ...)                                                             \
    const Schema name##_schema = {name##_fields, sizeof(Type), &(const Type){__VA_ARGS__},         \
                                  (GDestroyNotify)name##_free}

#endif
