/* Building and reading a Sequence. Items and bytes are only ever added, so a Value stays valid in
 * its sequence and in every copy of it. */
#ifndef MODEL_SEQUENCE_SEQUENCE_H
#define MODEL_SEQUENCE_SEQUENCE_H

#include "common/sequence.h"

#include <glib.h>

Sequence *sequence_new(void);
Sequence *sequence_copy(const Sequence *sequence);
void sequence_free(Sequence *sequence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sequence, sequence_free)

void sequence_insert(Sequence *sequence, size_t index, CallStep step);
void sequence_append(Sequence *sequence, CallStep step);
void sequence_remove(Sequence *sequence, size_t index);

static inline Value value_number(uint64_t number)
{
    return (Value){VALUE_NUMBER, 0, number};
}

static inline Value value_handle(Handle handle)
{
    return (Value){handle ? VALUE_HANDLE : VALUE_NUMBER, 0, handle};
}

static inline Value value_host(size_t size)
{
    return (Value){VALUE_HOST, (uint32_t)size, 0};
}

/* NULL for no items. They must not lie in the sequence itself. */
Value value_list(Sequence *sequence, const Value *items, size_t count);
Value value_numbers(Sequence *sequence, const uint64_t *numbers, size_t count);
Value value_bytes(Sequence *sequence, const void *bytes, size_t size);
Value value_text(Sequence *sequence, const char *text);

#define VALUE_LIST_OF(sequence, ...)                                                               \
    value_list(sequence, (Value[]){__VA_ARGS__}, sizeof((Value[]){__VA_ARGS__}) / sizeof(Value))
#define VALUE_NUMBERS_OF(sequence, ...)                                                            \
    value_numbers(sequence, (uint64_t[]){__VA_ARGS__},                                             \
                  sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

/* Valid until bytes are added. Empty for a value that is not bytes. */
const char *value_as_text(const Sequence *sequence, Value value);

/* The number at this place in a list; 0 where there is none. */
uint64_t value_item(const Sequence *sequence, Value list, size_t index);

/* Sets an argument and, for a list, the count before it. */
void step_set(CallStep *step, size_t index, Value value);

enum { MOST_STEP_HANDLES = 256 };

typedef struct {
    size_t count;
    Handle handles[MOST_STEP_HANDLES];
} StepHandles;

/* The objects that it takes, in order. */
StepHandles step_inputs(const Sequence *sequence, const CallStep *step);

/* Those that it makes. Where `types` is not NULL, the type of each is stored at its handle. */
StepHandles step_outputs(const Sequence *sequence, const CallStep *step, ObjectType *types);

/* Whether it only finishes or gives up what other steps have begun. */
bool step_is_clean_up(const CallStep *step);

/* The one step that has a mistake, or NULL. */
const CallStep *sequence_mistaken_step(const Sequence *sequence);

/* Equal for two sequences whose steps and values are, wherever those are stored. */
GBytes *sequence_fingerprint(const Sequence *sequence);

/* The functions of one iteration, in order. */
char **sequence_calls(const Sequence *sequence);

#endif
