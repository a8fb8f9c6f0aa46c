/* Searches for faults with generated sequences. */
#ifndef COLLECT_EXPLORE_EXPLORE_H
#define COLLECT_EXPLORE_EXPLORE_H

#include "analysis/explore/suspects.h"
#include "analysis/generate/generate.h"
#include "collect/run/run.h"
#include "host/drivers.h"
#include "host/process.h"
#include "model/run.h"
#include "model/sequence/sequence.h"
#include "protocol/messages.h"
#include "util/util.h"

/* explore.c: searches each device in turn, on all cores, and confirms the suspects: all of
 * `clleak explore` but for its output. */

/* The devices share it. The search ends at whichever of the first two it reaches. */
typedef struct {
    double seconds;    /* 0 for no limit */
    guint64 sequences; /* likewise */
    bool is_bounded;   /* the suspects have to be confirmed within 1.4 times the seconds */
} Budget;

typedef struct {
    const Options *options; /* its time and its scenarios play no part */
    Budget budget;
    guint32 seed;
    const char *output; /* as store_create takes it */
    guint64 iterations; /* for which each suspect is measured; 0 for as many as it takes */
} ExploreOrder;

/* Ctrl-C ends the search, and a second one the confirming. Either leaves the run not complete. */
Run *explore(const ExploreOrder *order, GError **error);

/* confirm.c: measures sequences as any scenario is measured. */

/* The plan gets a scenario for each Sequence, of which the last `with_own_kernels` may hold an
 * application's kernels. `dir` is made by store_create.
 * `explored` may be NULL. It gets the count of those that neither leak nor fail anywhere, and a
 * file in the run for each that was not measured to the end. */
Run *confirm_sequences(Plan *plan, const GPtrArray *sequences, guint with_own_kernels,
                       const char *dir, Explored *explored, GError **error);

/* distinct.c: of the results that sequences gave, one for each cause. */

/* Whether this scenario leaks, crashes or hangs on any device. */
bool shows_fault(const Run *run, const char *scenario);

/* With its files. */
void remove_result(Run *run, guint index);

/* Removes each result of the new finds that shows no cause beyond those of the other results, and
 * of plainer finds. With NULL for their names, all results are of new finds. */
void keep_distinct(Run *run, char *const *finds);

/* found.c: the finds that a nightly directory keeps, as scenario files in its folder `found`. */

char **found_paths(const char *dir);

/* Copies the finds of a run of `explore` there. Returns their new names. */
char **found_store(const char *dir, const Run *search, GError **error);

/* Removes those of the new finds that the night's other scenarios explain, from the night and from
 * the folder. Returns the names of the rest. */
char **found_keep_new(const char *dir, Run *night, char *const *finds);

/* screener.c: a worker that runs one sequence after another, and is started anew whenever that is
 * needed. It belongs to one thread. */

typedef struct {
    const FoundDriver *driver;
    const Options *options;
    Job job;
    const Sandbox *sandbox;
    Session *session;
    Symbols *symbols;
    Capabilities capabilities;       /* what the device says that it offers */
    guint sequences, resource_leaks; /* in this worker */
    bool is_stuck;
    GError *error; /* why a worker could not be started */
} Screener;

/* All that it is given must outlive it. Its workers share the sandbox, so kernels stay compiled. */
Screener *screener_new(const FoundDriver *driver, const Device *device, const Options *options,
                       const Sandbox *sandbox, GError **error);
void screener_free(Screener *screener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Screener, screener_free)

typedef struct {
    uint32_t window; /* as in ScreenOrder; likewise the next three */
    bool traced;
    bool all_metrics;
    bool patient;
    double timeout; /* the seconds after which an iteration is a hang */
    bool by_call; /* each call has causes, not only each family; also for what may be kept alive */
} ScreenPlan;

typedef struct {
    Screening screening;
    GArray *causes; /* SeenCause. A heap that grew has them only where it was traced */
} Observation;

void observation_clear(Observation *observation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Observation, observation_clear)

/* It has no causes where clleak was interrupted, or the screener has failed. */
Observation screener_observe(Screener *screener, const Sequence *sequence, ScreenPlan plan);

/* Whether it starts no more workers: after an error, or beside one that cannot be killed. */
bool screener_has_ended(const Screener *screener);

/* The ScreenOrder and the sequence, as a worker takes them. */
GByteArray *screener_encode(const Sequence *sequence, ScreenPlan plan);

/* searcher.c: one thread's part in a search: it screens sequences, and shrinks those that show
 * something new. */

/* What the threads that search one device share. */
typedef struct {
    const FoundDriver *driver;
    const Device *device;
    const Options *options;
    const Sandbox *sandbox;
    guint32 seed;
    gint64 began; /* in microseconds, as is the next */
    _Atomic gint64 deadline;
    guint64 most_sequences; /* 0 for no limit */
    double longest_shrink;  /* seconds, for one suspect */

    GOnce calibration;
    Capabilities capabilities; /* once that is done */

    GMutex lock; /* for all that follows */
    Suspects *suspects;
    guint64 taken[SEQUENCE_KINDS]; /* how many sequences of each kind */
    bool called[CALL_IDS];
    GHashTable *mistakes; /* for each pair of a call and a mistake: whether it ended a worker */
    guint mistakes_offered;
    GError *error;
} Search;

/* How many have been taken, of all kinds. */
guint64 search_sequences(const Search *search);

/* Returns after the last sequence, at the deadline, or a bounded time later where it is shrinking.
 */
void searcher_run(Search *search);

/* Looks at one given sequence for all that it may show, and shrinks it for each new fault. */
void searcher_examine(Search *search, Screener *screener, const Sequence *sequence);

#endif
