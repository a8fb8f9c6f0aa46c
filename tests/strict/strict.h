/* What the parts of the strict driver share. README.md says what it checks. */
#ifndef STRICT_STRICT_H
#define STRICT_STRICT_H

#include "protocol/calls.h"

#include <stdlib.h>
#include <string.h>

typedef uintptr_t Word;

enum { KERNEL_ARGUMENTS = 3, RECORDED_USES = 64 };

typedef struct Object {
    const cl_icd_dispatch *dispatch;
    ObjectType type;
    unsigned references;
    uint64_t serial; /* its place in the pool is used again, but this is not */
    void *block;     /* on the heap while it lives */
    CallId made_by;
    bool was_in[CALL_IDS];
    uint64_t context, storage; /* serials; sub-buffers and images share a buffer's storage */
    cl_bitfield flags, parent_flags;
    size_t origin, size, extent[3];
    const struct Object *device, *first_device; /* the last and the first of its context */
    uint64_t options;          /* a hash of those that built a program, or its binary */
    struct Object *mapped;     /* the memory of a region */
    unsigned maps;             /* of memory */
    uint64_t command, barrier; /* an event's or a queue's latest, and a queue's latest barrier */
    bool unset;                /* a user event */
    bool built, has_error, has_local;
    unsigned arity; /* 0 where no source has told it */
    unsigned arguments_set;
    struct Object *arguments[KERNEL_ARGUMENTS];
    uint64_t argument_serials[KERNEL_ARGUMENTS];

    /* A command buffer's queue is the first of these. */
    bool is_final;
    unsigned uses, sync_points;
    struct Object *used[RECORDED_USES];
    uint64_t used_serials[RECORDED_USES];
} Object;

/* One call, with the object that each of its arguments names. */
typedef struct {
    CallId id, function; /* the core call, and the function that was really called */
    const Parameter *parameters;
    const Word *words;
    Object *objects[MOST_PARAMETERS];
    Object *made;
    cl_int planted_error;
} Call;

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define AS(type, word) ((type)(word))

extern const cl_icd_dispatch dispatch;
extern Object the_platform, the_device, the_neighbour;
extern uint64_t terminated_context; /* the latest in which a user event has terminated commands */

_Noreturn void violation(const Call *call, const char *what);

/* The argument for the first parameter of this kind, or 0. */
Word word_of(const Call *call, ParameterKind kind);

Object *object_new(const Call *call, ObjectType type);
void object_release(const Call *call, Object *object);
/* NULL for NULL, and for an address outside shared virtual memory. */
Object *object_at(const Call *call, Word word, ObjectType type);
Word object_word(const Object *object);
cl_int objects_change(Call *call);

cl_int ranges_check(const Call *call);
void ranges_describe(const Call *call, Object *memory);

cl_int commands_enqueue(Call *call);
void commands_wait(const Call *call);
bool commands_await(const Object *event);
bool commands_use(const Object *memory);

/* For a call that makes, fills, ends or runs a command buffer. */
cl_int recording_change(Call *call);

bool has_neighbour(void);
cl_int queries_answer(const Call *call);

/* Returns the error that a fault makes the call return, if any. */
cl_int planted_strike(Call *call);

#endif
