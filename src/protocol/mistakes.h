/* Ways to get one argument of a legal call wrong, for each of which the specification names an
 * error. A step keeps its legal arguments, and the mistake is put in as it is made or printed. */
#ifndef PROTOCOL_MISTAKES_H
#define PROTOCOL_MISTAKES_H

#include "protocol/sequence.h"

/* What a mistake replaces. PART_ITEM + n is item n of a list, and PART_DISK is the largest size of
 * a file. */
typedef enum { PART_WHOLE, PART_COUNT, PART_DISK, PART_LAST_ITEM, PART_ITEM } ArgumentPart;

typedef enum {
    ROLE_ANY,
    ROLE_ORIGIN,
    ROLE_EXTENT,
    ROLE_SIZE,
    ROLE_ALIGNMENT,
    ROLE_ROOM
} ParameterRole;

typedef struct {
    const char *name;     /* for a scenario's name: "bad-alignment" */
    const char *what;     /* follows "is given" */
    const char *expected; /* the error code */
    ArgumentPart part;

    /* The wrong value is a number, a text or an object. */
    uint64_t number;
    bool is_added; /* to the legal flags */
    const char *text;
    ObjectType object;
    bool is_foreign; /* to the call's context */

    /* It is for each parameter that matches all of these. A zero matches any. */
    CallId call;
    uint8_t position; /* from 1 */
    ParameterKind kind;
    ObjectType type;
    ConstantSet set;
    ParameterRole role;
    bool in_command;  /* of a call that enqueues and can return an event */
    bool in_record;   /* of a function that records a command */
    bool in_creation; /* of a call that makes or builds an object */
} MistakeRow;

/* Row 0 is no mistake. */
extern const MistakeRow mistake_table[];
extern const size_t mistake_rows;

/* Whether the row is for this parameter of the function's core call. */
bool mistake_suits(Mistake mistake, CallId function);

/* Whether the step's argument also has the part that its mistake replaces. */
bool step_can_be_mistaken(const CallStep *step);

static inline bool step_fills_disk(const CallStep *step)
{
    return mistake_table[step->mistake.row].part == PART_DISK;
}

/* An argument, and an item of one, as the call is really given it. */
Value step_given(const CallStep *step, size_t index);
Value step_given_item(const Sequence *sequence, const CallStep *step, size_t index, size_t item);

#endif
