/* Remembers the handles that the program has released for the last time, and notes each call that
 * is given one. A handle that has been forgotten to make room is never taken for a misuse. */
#include "target/recorder/references.h"

#include <string.h>

enum { SLOTS = 1 << 15 };

typedef struct {
    uintptr_t handle;
    uint32_t number; /* the low half of the object's */
    uint16_t site;   /* of its last release */
    bool is_lent;
} Released;

static Released slots[SLOTS];
static Record *record;

void misuse_open(Record *new_record)
{
    record = new_record;
    if (record) /* so that filling them adds nothing to resident memory */
        memset(slots, 0, sizeof slots);
}

static Released *slot_of(uintptr_t handle)
{
    return &slots[hash_word(0, handle) % SLOTS];
}

void misuse_remember(const Reference *object, uint32_t site)
{
    *slot_of(object->handle) =
        (Released){object->handle, (uint32_t)object->number, (uint16_t)site, object->is_lent};
}

void misuse_forget(uintptr_t handle)
{
    if (slot_of(handle)->handle == handle)
        slot_of(handle)->handle = 0;
}

void misuse_lend(uintptr_t handle)
{
    Reference *object = object_find(handle);
    if (object)
        object->is_lent = true;
    else if (slot_of(handle)->handle == handle)
        slot_of(handle)->is_lent = true;
}

/* Otherwise a new object may have the address of a released one, and the account not know it. */
static bool sees_all_objects(void)
{
    return !record->table_error && !memchr(record->gaps, true, sizeof record->gaps);
}

uint32_t misuse_find(uintptr_t handle, ObjectType type, MisuseKind kind, uint64_t number)
{
    const Released *released = slot_of(handle);
    if (!handle || released->handle != handle || !sees_all_objects() ||
        (number && released->number != (uint32_t)number) ||
        (released->is_lent && kind == MISUSE_USED_AFTER_RELEASE))
        return NO_SITE;
    const ObjectType was = record->sites[released->site].type;
    const bool is_argument = type == OBJECT_NONE && (was == OBJECT_MEM || was == OBJECT_SAMPLER);
    return was == type || is_argument ? released->site : NO_SITE;
}
