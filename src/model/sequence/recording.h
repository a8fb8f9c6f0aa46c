/* All that a process called, in order. */
#ifndef MODEL_SEQUENCE_RECORDING_H
#define MODEL_SEQUENCE_RECORDING_H

#include "model/sequence/sequence.h"

typedef struct {
    ObjectType type; /* OBJECT_NONE for one that was not seen being made */
    guint made_at;   /* the index of a step */
    guint gone_at;   /* that of its last release, or G_MAXUINT */
    bool was_binary; /* a program that is made from source in place of the application's binary */
} RecordedObject;

/* A recording has more objects than a Handle can count. So the number in a VALUE_HANDLE is an index
 * into `objects`, whose first are NO_HANDLE, THE_PLATFORM and THE_DEVICE. */
typedef struct {
    Sequence *calls;         /* its steps have no `result` */
    GArray *results;         /* guint: for each step, the object that it returned, or 0 */
    GArray *objects;         /* RecordedObject */
    bool left_out[CALL_IDS]; /* the calls that a sequence cannot hold */
} Recording;

Recording *recording_new(void);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

static inline RecordedObject *recorded_object(const Recording *recording, uint64_t index)
{
    return &g_array_index(recording->objects, RecordedObject, index);
}

static inline guint recorded_result(const Recording *recording, size_t step)
{
    return g_array_index(recording->results, guint, step);
}

#endif
