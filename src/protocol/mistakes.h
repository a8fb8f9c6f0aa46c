/* Ways to get one argument of a legal call wrong, for each of which the specification names an
 * error. A step keeps its legal arguments, and the mistake is put in as it is made or printed. */
#ifndef PROTOCOL_MISTAKES_H
#define PROTOCOL_MISTAKES_H

#include "protocol/sequence.h"

/* What a mistake replaces. PART_ITEM + n is item n of a list. */
typedef enum { PART_WHOLE, PART_COUNT, PART_LAST_ITEM, PART_ITEM } ArgumentPart;

typedef enum { ROLE_ANY, ROLE_ORIGIN, ROLE_EXTENT, ROLE_SIZE } ParameterRole;

typedef struct {
    const char *name;     /* for a scenario's name: "bad-alignment" */
    const char *what;     /* follows "is given" */
    const char *expected; /* the error code */
    ArgumentPart part;
    uint64_t number;
    bool is_added; /* to the legal flags */

    /* It is for each parameter that matches all of these. A zero matches any. */
    CallId call;
    uint8_t position; /* from 1 */
    ParameterKind kind;
    ObjectType type;
    ConstantSet set;
    ParameterRole role;
    bool in_command; /* of a call that enqueues and can return an event */
    bool in_creation;
} MistakeRow;

/* Row 0 is no mistake. */
extern const MistakeRow mistake_table[];
extern const size_t mistake_rows;

/* Whether the row is for this parameter of the call. */
bool mistake_suits(Mistake mistake, CallId call);

/* Whether the step's argument also has the part that its mistake replaces. */
bool step_can_be_mistaken(const CallStep *step);

/* An argument, and an item of one, as the call is really given it. */
Value step_given(const CallStep *step, size_t index);
Value step_given_item(const Sequence *sequence, const CallStep *step, size_t index, size_t item);

#endif
