/* One scenario on one device. Strings are owned, and NULL where unknown unless marked "always".
 * Arrays are never NULL. A figure that does not apply is NAN. */
#ifndef MODEL_RESULT_H
#define MODEL_RESULT_H

#include "model/evidence.h"
#include "model/fit.h"
#include "model/site.h"
#include "model/watched.h"
#include "protocol/metric.h"
#include "protocol/phase.h"

typedef enum {
    RESULT_SCENARIO,
    RESULT_PROGRAM, /* a watched process, which has a Watched */
    RESULT_LOG,
} ResultKind;

typedef enum {
    VERDICT_FLAT = GROWTH_FLAT,
    VERDICT_ONE_TIME = GROWTH_ONE_TIME,
    VERDICT_INCONCLUSIVE = GROWTH_INCONCLUSIVE,
    VERDICT_LEAK = GROWTH_LEAK,
    VERDICT_UNSUPPORTED,
    VERDICT_ERROR,
    VERDICT_TIMEOUT,
    VERDICT_CRASH,
} Verdict;

typedef enum {
    STOP_DECIDED,     /* the fit knew enough */
    STOP_ITERATIONS,  /* -n, or the end of a log */
    STOP_TIME,        /* --time */
    STOP_MEMORY,      /* --max-memory */
    STOP_EXHAUSTED,   /* the process ran out of what it leaks: descriptors, threads, mappings */
    STOP_FAILED,      /* crash, timeout or error */
    STOP_UNSUPPORTED, /* it never started */
    STOP_INTERRUPTED, /* Ctrl-C */
    STOP_EXITED,      /* a watched program ended */
} StopReason;

/* Whose leak or failure it is. The application is the scenario, or the watched program. */
typedef enum {
    BLAME_NOT_JUDGED, /* nothing was measured, or an older clleak stored the result */
    BLAME_NONE,
    BLAME_APPLICATION,
    BLAME_DRIVER,
    BLAME_BOTH,
    BLAME_UNKNOWN,
} Blame;

/* The public words, indexed by value and ended by NULL. Growth shares verdict_names. */
extern const char *const result_kind_names[], *const verdict_names[], *const stop_reason_names[];
extern const char *const shape_names[], *const blame_names[], *const phase_names[];
extern const char *const unit_names[];

typedef struct {
    char *name; /* always */
    Unit unit;
    Fit fit;
    double observed; /* where inconclusive: the mean growth per iteration so far, past the start */
    double cleanup_at; /* in a log: where the last fall begins, which is not fitted */
    bool informational;
    char *explained_by; /* the metric whose growth this one only follows, or INVENTORY */
    double leaked;      /* by its sites in all, where they leak and its fit does not show that */
} Metric;
DECLARE_SCHEMA(Metric, metric)

typedef struct {
    char *metric; /* always */
    char *reason; /* always */
    bool absent;  /* there is none to measure, as of device memory on a CPU */
} NotMeasured;
DECLARE_SCHEMA(NotMeasured, not_measured)

/* Heap growth in bytes. The last is the level after teardown less the level before loading. */
typedef struct {
    double load;
    double setup;
    double kept_after_teardown;
} Phases;

typedef struct {
    Phase phase;
    guint64 iteration;     /* the one that was under way */
    char *cause;           /* always; "clBuildProgram returned CL_OUT_OF_RESOURCES (-5)" */
    char *signal;          /* "SIGSEGV" */
    char *call;            /* "clBuildProgram" */
    char *error;           /* "CL_OUT_OF_RESOURCES" */
    int error_code;        /* what `call` returned; 0 where no call returned an error */
    GPtrArray *backtraces; /* Stack: the thread that crashed, or each thread of a hang */
} Failure;
DECLARE_SCHEMA(Failure, failure)

/* A program whose main was run again and again. The figures are those of one round. */
typedef struct {
    char **command; /* always; an executable or a source file, and its arguments */
    char *directory;
    int exit_status;
    guint64 calls;
    guint64 heap_left; /* bytes, for the exit to free */
} Program;
DECLARE_SCHEMA(Program, program_facts)

typedef struct {
    ResultKind kind;
    char *driver; /* the label of one of the run's drivers; NULL for an analysed log */
    char *family;
    char *driver_version;
    char *device;
    char *scenario; /* always */
    char *variant;  /* "fresh-context" */
    char *summary;  /* the scenario's one line */
    char **calls;   /* of one iteration, in order, where clleak made the scenario; else NULL */
    char *listing;  /* with `calls`: the same as C, in the functions setup and iterate */
    char *premise;  /* with `calls`: sentences on those that are not plainly legal, or NULL */
    bool has_own_kernels; /* a reduced scenario holds source or binaries of the application's */
    char *per;            /* always; what one iteration is: "build", "iteration" */

    Verdict verdict;
    Growth growth;
    Blame blame;
    char *culprit; /* the file name of the library or program whose code keeps the memory */
    Fate fate;     /* of most of a heap leak */
    char **causes; /* the ids of its run's causes that it shows, the largest first */
    bool failure_is_known, leaks_are_known; /* by --known; never stored */
    guint64 iterations;
    double seconds;
    guint64 measurements, failed_measurements; /* with --repeat; otherwise both are 0 */
    StopReason stop_reason;
    char *reason;     /* why it is unsupported */
    Failure *failure; /* set for crash, timeout and error, and for STOP_EXHAUSTED */

    /* Paths inside the run directory. */
    char *samples;
    char *log;
    char *source;        /* the scenario's own file; the kernels that it declares lie beside it */
    char *source_sha256; /* of that file and its kernels */
    bool may_be_mixed;   /* a log's rows may be of several things, which nothing tells apart */
    bool own_scenario;   /* the user's, not a built-in one */

    Phases phases;
    GPtrArray *metrics;      /* Metric */
    GPtrArray *not_measured; /* NotMeasured */

    GPtrArray *stacks;   /* Stack, the fastest growing first */
    double stacks_share; /* of the heap's rate that they explain, about 0 to 1 */
    char *stacks_note;   /* why a heap leak has no stacks */

    GPtrArray *balances; /* Balance; counted for leaks and failures, in the second worker */
    guint64 balance_iterations;
    GPtrArray *sites;      /* Site: the leaks first, and the largest foremost */
    GPtrArray *references; /* KeptReferences; leaks first */
    GPtrArray *misuses;    /* Misuse, the first one first */
    Evidence *evidence;    /* NULL where the calls were not followed, or by an older clleak */
    GPtrArray *findings;   /* Finding: what the verdict and the blame rest on */

    /* For a scenario that guards freed memory: how many cases it has, and how those tried went. */
    guint64 cases;
    char **safe_cases;
    char **unsafe_cases;

    Watched *watched;
    Program *program; /* NULL unless the scenario is one */
} Result;
DECLARE_SCHEMA(Result, result)

/* The OpenCL call that failed, or that it crashed or hung in. NULL where that is unknown. */
const char *failure_call(const Failure *failure);

NotMeasured *result_add_not_measured(Result *result, const char *metric, const char *reason);
Finding *result_add_finding(Result *result, FindingKind kind, const char *subject, double rate);
bool result_has_finding(const Result *result, FindingKind kind);

/* NULL where the result has none of that name. */
const Metric *result_metric(const Result *result, const char *name);
const Balance *result_balance(const Result *result, const char *type);

/* The rate of the metric of that name where it leaks, and otherwise 0. */
double result_leak_rate(const Result *result, const char *name);

/* What its sites say of it, where that differs from its fit; else the fit's verdict. */
Growth metric_growth(const Metric *metric);

/* Whether the metric has a say in the verdict: neither informational nor explained by another. */
bool metric_counts(const Metric *metric);

/* Of a log: a column that rises, and may be memory or something else. NULL where there is none. */
const Metric *result_rising_uncounted(const Result *result);

/* The metric that the result is summed up by: of those with the result's growth the most telling
 * leak, or without a leak the heap where it can be. NULL for a result without metrics. */
const Metric *result_headline(const Result *result);

/* The site that sums a watched program up where no rate does: it leaked in one phase, is undecided,
 * or grows with its input. Otherwise NULL. */
const Site *result_leading_site(const Result *result);

/* The first site that leaks the descriptors or threads of this metric, or NULL. */
const Site *result_resource_site(const Result *result, const char *metric);

/* Bytes per iteration. A run that could hide a page in every iteration has not cleared anything. */
enum { WIDEST_CLEAN_BOUND = 4096 };

/* For a result without a leak: of the metrics in bytes that count, the one that could hide the
 * most. Otherwise, or where there is none, the headline. */
const Metric *result_weakest(const Result *result);

/* Whether it shows no leak, but its weakest bound is too wide to mean anything. */
bool result_has_wide_bound(const Result *result);

/* Whether it shows no leak, but some memory that is there could not be measured. */
bool result_is_blind(const Result *result);

/* Either of those. */
bool result_is_weak(const Result *result);

/* Orders two Result ** worst first, for g_ptr_array_sort: crash, timeout, error, leak (the fastest
 * first), inconclusive, one-time, flat, unsupported. */
int result_worst_first(gconstpointer a, gconstpointer b);

/* A new array in that order, which borrows the results. */
GPtrArray *results_sorted_worst_first(const GPtrArray *results);

/* The bytes per iteration that its stacks have with this fate. */
double result_rate_of_fate(const Result *result, Fate fate);

/* The heap that loading the driver and setting the scenario up took. */
double result_setup_cost(const Result *result);

/* Whether its scenario is clleak's own. Those are tested to be legal and to leak nothing. */
bool result_is_built_in(const Result *result);

/* The same, or of a sequence that clleak made, which is legal by construction. */
bool result_is_known_legal(const Result *result);

/* Whether it is a user's scenario, and named after this file. */
bool result_is_of_file(const Result *result, const char *path);

/* The references to objects that the application had not released when it ended by itself. */
guint64 result_unreleased(const Result *result);

/* Whether what a repeated program left at this site was released after each round, so that it pins
 * nothing. */
bool result_took_back(const Result *result, const Site *site);

/* Whether it has all the facts that its sites are judged by. */
bool result_has_account(const Result *result);

/* False for a watched program in which no call marks a loop: all of it is one iteration. */
bool result_has_loop(const Result *result);
#define PER_WITHOUT_LOOP "run"

/* Whether its verdict is only that of a repeated program that exits with a failure. */
bool result_is_failed_test(const Result *result);

/* An error before setup is clleak's own refusal to measure. */
bool result_was_refused(const Result *result);

/* Crash, timeout or error. */
bool verdict_is_failure(Verdict verdict);

/* Leak, crash or timeout. An error may be the scenario's own, for asking too much of a device. */
bool verdict_is_fault(Verdict verdict);

#endif
