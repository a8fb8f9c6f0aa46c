/* What a search has found so far, and whether a sequence shows anything new. docs/explore.md states
 * the rules. One thread at a time. */
#ifndef ANALYSIS_EXPLORE_SUSPECTS_H
#define ANALYSIS_EXPLORE_SUSPECTS_H

#include "model/sequence/sequence.h"

typedef enum { SEEN_HEAP, SEEN_RESOURCE, SEEN_CRASH, SEEN_HANG } SeenKind;

/* A cause as screening sees it, before any measurement. Two are the same where their places are. */
typedef struct {
    SeenKind kind;
    GQuark place; /* that of its stack; without one, the metric or the verdict */
    bool has_stack;
    CallId call; /* in which a leak is allocated or a crash happens, or IN_APPLICATION */
} SeenCause;

/* For an array of SeenCause. */
bool seen_causes_include(const GArray *causes, GQuark place);

typedef struct {
    SeenCause cause;
    GPtrArray *sequences;      /* the shrunk ones that show it */
    GArray *parts;             /* SeenCause: other places that leak only along with it */
    bool under_way;            /* it is being shrunk */
    double seconds_lost;       /* to its crashes or hangs, since it was found */
    bool crashes_in[CALL_IDS]; /* the calls in which it has come without a mistake */
} Suspect;

/* Records that the sequence has set the suspect's crash or hang off, which cost so many seconds. */
void suspect_note_repeat(Suspect *suspect, SeenCause cause, const Sequence *sequence,
                         double seconds);

/* The one of its sequences with the fewest steps. */
const Sequence *suspect_shortest(const Suspect *suspect);

typedef struct {
    GPtrArray *suspects; /* Suspect */
    GHashTable *shrinks; /* by place: how often a sequence was shrunk for it */
} Suspects;

Suspects *suspects_new(void);
void suspects_free(Suspects *suspects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suspects, suspects_free)

/* The one that this sequence most likely shows again, or NULL. */
Suspect *suspects_explain(const Suspects *suspects, SeenCause cause, const Sequence *sequence);

/* Without the calls that set off the suspects with this cause, so the rest is another's. */
Sequence *suspects_take_out(const Suspects *suspects, SeenCause cause, const Sequence *sequence);

/* Without the calls that set off a crash or hang which has had more than `allowance` seconds. */
Sequence *suspects_avoid(const Suspects *suspects, const Sequence *sequence, double allowance);

/* Claims the cause for the caller to shrink. NULL where that has been done often enough. */
Suspect *suspects_begin(Suspects *suspects, SeenCause cause);

/* Takes the sequence, which is NULL where the cause did not come again. `parts` are the SeenCause
 * that never came without this one. Returns whether it is a new suspect, and else frees it. */
bool suspects_finish(Suspects *suspects, Suspect *suspect, Sequence *shrunk, const GArray *parts);

#endif
