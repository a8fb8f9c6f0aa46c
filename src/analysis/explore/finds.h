/* What a search has found so far, and whether a sequence shows anything new. docs/explore.md states
 * the rules. One thread at a time. */
#ifndef ANALYSIS_EXPLORE_FINDS_H
#define ANALYSIS_EXPLORE_FINDS_H

#include "model/sequence/sequence.h"

typedef enum { SYMPTOM_HEAP, SYMPTOM_RESOURCE, SYMPTOM_CRASH, SYMPTOM_HANG } SymptomKind;

/* What was seen of a sequence. Two are the same where their places are. */
typedef struct {
    SymptomKind kind;
    GQuark place; /* that of its stack; without one, the metric or the verdict */
    bool has_stack;
    CallId call; /* in which a leak is allocated or a crash happens, or IN_APPLICATION */
} Symptom;

/* For an array of Symptom. */
bool symptoms_include(const GArray *symptoms, GQuark place);

typedef struct {
    Symptom symptom;
    GPtrArray *sequences;      /* the shrunk ones that show it */
    GArray *parts;             /* Symptom: other places that leak only along with it */
    bool under_way;            /* it is being shrunk */
    double seconds_lost;       /* to its crashes or hangs, since it was found */
    bool crashes_in[CALL_IDS]; /* the calls in which it has come without a mistake */
} Find;

/* Records that the sequence has set the find's crash or hang off, which cost so many seconds. */
void find_note_repeat(Find *find, Symptom symptom, const Sequence *sequence, double seconds);

/* The one of its sequences with the fewest steps. */
const Sequence *find_shortest(const Find *find);

typedef struct {
    GPtrArray *finds;    /* Find */
    GHashTable *shrinks; /* by place: how often a sequence was shrunk for it */
} Finds;

Finds *finds_new(void);
void finds_free(Finds *finds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finds, finds_free)

/* The one that this sequence most likely shows again, or NULL. */
Find *finds_explain(const Finds *finds, Symptom symptom, const Sequence *sequence);

/* Without the calls that set off the finds with this symptom, so that what is left is another's. */
Sequence *finds_take_out(const Finds *finds, Symptom symptom, const Sequence *sequence);

/* Without the calls that set off a crash or hang which has had more than `allowance` seconds. */
Sequence *finds_avoid(const Finds *finds, const Sequence *sequence, double allowance);

/* Claims the symptom for the caller to shrink. NULL where that has been done often enough. */
Find *finds_begin(Finds *finds, Symptom symptom);

/* Takes the sequence, which is NULL where the symptom did not come again. `parts` are the Symptom
 * that never came without this one. Returns whether it is a new find, and else frees it. */
bool finds_finish(Finds *finds, Find *find, Sequence *shrunk, const GArray *parts);

#endif
