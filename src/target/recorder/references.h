/* What objects.c keeps up to date while it holds its lock. An object is its first reference. */
#ifndef TARGET_RECORDER_REFERENCES_H
#define TARGET_RECORDER_REFERENCES_H

#include "target/recorder/recorder.h"

#include <string.h>

/* NOLINTBEGIN(performance-no-int-to-ptr) */
static inline const void *pointer_argument(const Call *call, ParameterKind kind)
{
    const int index = parameter_index(call->id, kind);
    return index < 0 ? NULL : (const void *)call->arguments[index];
}

/* The handle, or the shared memory, that a call makes an argument of a kernel. */
static inline uintptr_t argument_value(const Call *call)
{
    enum { SIZE = 2, VALUE };
    if (call->id != CALL_clSetKernelArg)
        return call->arguments[SIZE];
    uintptr_t value = 0;
    if (call->arguments[VALUE] && call->arguments[SIZE] == sizeof value)
        memcpy(&value, (const void *)call->arguments[VALUE], sizeof value);
    return value;
}

/* The items of a list of handles, and else the argument itself. */
static inline const uintptr_t *handles_in(const Call *call, size_t index, size_t *count)
{
    const ParameterKind kind = signatures[call->id].parameters[index].kind;
    const bool is_list = (kind == PARAM_HANDLES || kind == PARAM_WAITS) && call->arguments[index];
    *count = is_list ? (cl_uint)call->arguments[index - 1] : 1;
    return is_list ? (const uintptr_t *)call->arguments[index] : &call->arguments[index];
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* The first handle that the call is given, or 0. */
static inline uintptr_t first_handle(const Call *call)
{
    for (size_t i = 0, count; signatures[call->id].parameters[i].kind != PARAM_END; i++) {
        const uintptr_t *handle = handles_in(call, i, &count);
        if (signatures[call->id].parameters[i].type != OBJECT_NONE && count > 0 && *handle)
            return *handle;
    }
    return 0;
}

/* references.c: the record's table of references. */

/* False where memory is lacking. */
bool references_open(void);
/* The index of the site with this stack, which it adds where it is new. Those of releases are given
 * only half of the room. */
uint32_t references_site(uint64_t stack, CallId call, ObjectType type);

/* `made` has its site and its handle, and describes the object where that is new. */
void reference_take(Reference made);
void reference_release(Reference *object);

/* Each may return NULL. */
Reference *object_find(uintptr_t handle);
Reference *object_parent(const Reference *object);

/* Marks it as used, with its parent and all that it links to. It may be NULL. */
void object_use(Reference *object, CallId call);
/* A link replaces the one for the same argument. `used` may be NULL. */
void object_link(Reference *user, uint32_t argument, const Reference *used);
/* A kernel's clone has the same arguments, and a command buffer has each object once. */
void object_copy_links(Reference *to, const Reference *from, bool are_arguments);

/* The site of the last release of an argument of this kernel, or NO_SITE. */
uint32_t object_released_argument(const Reference *kernel);

/* A Checkpoint's holdings_key. */
uint64_t references_key(void);
/* Logs the level of each site that has changed. Returns whether there is a new one. */
bool references_log(void);

/* commands.c: the commands that wait in queues. */

/* `queue` may also be a command buffer. */
void commands_enqueue(Reference *queue, const Call *call);
/* So many of the queue's commands are known to have ended. */
void commands_end(Reference *queue, uint64_t ended);
/* The event may be NULL. */
void commands_end_event(Reference *event);

/* misuse.c: the handles that are released for good. */

enum { NO_SITE = OBJECT_SITES };

void misuse_open(void);
void misuse_remember(const Reference *object, uint32_t site);
void misuse_forget(uintptr_t handle);
void misuse_end_call(const Call *call);
/* Each returns the site of the last release of a handle that is misused, or else NO_SITE. `number`
 * is that of a kernel's argument, or 0 for any object with its handle. */
uint32_t misuse_begin_call(const Call *call);
uint32_t misuse_of_release(uintptr_t handle, ObjectType type);
uint32_t misuse_of_argument(uintptr_t handle, uint64_t number);

#endif
