/* Remembers the handles that the program has released for the last time, and notes each call that
 * is given one. A handle that has been forgotten to make room is never taken for a misuse. */
#include "target/recorder/references.h"

enum { SLOTS = 1 << 15 };

typedef struct {
    uintptr_t inverted; /* its handle, which must be no pointer to the search for lost blocks */
    uint32_t number;    /* the low half of the object's */
    uint16_t site;      /* of its last release */
    bool is_lent;
} Released;

static Released slots[SLOTS];
/* A link's callback is given the new program before the account is. */
static unsigned links_under_way;

void misuse_open(void)
{
    links_under_way = 0;
    memset(slots, 0, sizeof slots); /* so that filling them adds nothing to resident memory */
}

static Released *slot_of(uintptr_t handle)
{
    return &slots[hash_word(0, handle) % SLOTS];
}

void misuse_remember(const Reference *object, uint32_t site)
{
    *slot_of(object->handle) =
        (Released){~object->handle, (uint32_t)object->number, (uint16_t)site, object->is_lent};
}

void misuse_forget(uintptr_t handle)
{
    if (slot_of(handle)->inverted == ~handle)
        slot_of(handle)->inverted = 0;
}

/* A query or a callback gives the program this word, which may be a handle. */
static void lend(uintptr_t handle)
{
    Reference *object = object_find(handle);
    if (object)
        object->is_lent = true;
    else if (slot_of(handle)->inverted == ~handle)
        slot_of(handle)->is_lent = true;
}

/* Where the account has a gap, a new object may have the address of a released one unnoticed. */
static const Released *find(uintptr_t handle)
{
    const Released *released = slot_of(handle);
    return handle && released->inverted == ~handle &&
                   !memchr(record->gaps, true, sizeof record->gaps)
               ? released
               : NULL;
}

uint32_t misuse_of_release(uintptr_t handle, ObjectType type)
{
    const Released *released = find(handle);
    return released && record->sites[released->site].type == type ? released->site : NO_SITE;
}

static uint32_t use_of_handle(uintptr_t handle, ObjectType type)
{
    return slot_of(handle)->is_lent ? NO_SITE : misuse_of_release(handle, type);
}

uint32_t misuse_of_argument(uintptr_t handle, uint64_t number)
{
    const Released *released = find(handle);
    if (!released || released->is_lent || (number && released->number != (uint32_t)number))
        return NO_SITE;
    const ObjectType type = record->sites[released->site].type;
    return type == OBJECT_MEM || type == OBJECT_SAMPLER ? released->site : NO_SITE;
}

/* Shared memory is left out, since any pointer may have its address, and so are devices, which
 * queries list. */
static uint32_t find_released(const Call *call)
{
    const Parameter *parameters = signatures[call->id].parameters;
    uint32_t site =
        call->id == CALL_clSetKernelArg ? misuse_of_argument(argument_value(call), 0) : NO_SITE;
    for (size_t i = 0, count; parameters[i].kind != PARAM_END; i++) {
        const ParameterKind kind = parameters[i].kind;
        const ObjectType type =
            kind == PARAM_WAITS ? OBJECT_EVENT : object_counted_as(parameters[i].type);
        if ((kind != PARAM_HANDLE && kind != PARAM_HANDLES && kind != PARAM_WAITS) ||
            parameters[i].effect == EFFECT_RELEASES || parameters[i].is_uncertain ||
            type == OBJECT_NONE || type == OBJECT_SVM || type == OBJECT_DEVICE ||
            (type == OBJECT_PROGRAM && links_under_way > 0))
            continue;
        for (const uintptr_t *handle = handles_in(call, i, &count); count > 0 && site == NO_SITE;
             count--, handle++) {
            const Reference *kernel =
                type == OBJECT_KERNEL && call_is_launch(call->id) ? object_find(*handle) : NULL;
            site = kernel ? object_released_argument(kernel) : use_of_handle(*handle, type);
        }
    }
    return site;
}

/* A callback is given the call's first handle, perhaps before the call returns. */
uint32_t misuse_begin_call(const Call *call)
{
    const uint32_t released_at = find_released(call);
    if (pointer_argument(call, PARAM_CALLBACK))
        lend(first_handle(call));
    links_under_way += call->id == CALL_clLinkProgram;
    return released_at;
}

/* The first word of a query's reply, or 0. */
static uintptr_t reply_of(const Call *call)
{
    const int index = parameter_index(call->id, PARAM_MEMORY);
    uintptr_t word = 0;
    if (index > 0 && call->arguments[index] && call->arguments[index - 1] >= sizeof word)
        memcpy(&word, pointer_argument(call, PARAM_MEMORY), sizeof word);
    return word;
}

/* A driver may return a new object along with an error, at the address of a released one. */
void misuse_end_call(const Call *call)
{
    if (call->failed && signatures[call->id].makes)
        misuse_forget(call->result);
    links_under_way -= call->id == CALL_clLinkProgram;
    if (!call->failed && signatures[call->id].action == ACTION_QUERY)
        lend(reply_of(call));
}
