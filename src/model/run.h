/* A run: its results, and where and how they were measured. Ownership is as in result.h. */
#ifndef MODEL_RUN_H
#define MODEL_RUN_H

#include "model/result.h"

typedef struct {
    char *path;
    char *build_id;
} Library;

typedef struct {
    guint64 index; /* among the driver's devices, as --device takes it */
    char *name;    /* always; a second device of one name ends in " #2" */
    char *vendor;
    char *type; /* "cpu", "gpu", "accelerator" or "custom" */
    char *version;
    char *driver_version;
    char *pci_address; /* "0000:03:00.0" */
    char *pci_id;      /* "10de:2330" */
} Device;
DECLARE_SCHEMA(Device, device)

typedef struct {
    char *label;  /* always; unique in its run */
    char *given;  /* the path that --driver takes to choose it again */
    char *family; /* the platform's name */
    char *vendor;
    char *platform_version;
    char *installed_by; /* "Debian package libpocl2 3.1-3" */
    Library library;    /* as really loaded */
    Library loader;
    GPtrArray *devices; /* Device */
    char *problem;      /* why a survey found that it cannot be measured; never stored */
} Driver;
DECLARE_SCHEMA(Driver, driver)

typedef struct {
    char *label; /* --label, or a hash of the machine id */
    char *distribution;
    char *kernel;
    char *architecture;
    char *cpu;
    guint64 cores;
    guint64 memory;
    char *libc;
    char *dri_devices;
    char *pci_devices; /* display controllers and accelerators */
    char *boot_parameters;
} Machine;

enum { DEFAULT_TIME = 10, DEFAULT_TIMEOUT = 60 }; /* seconds */

/* What the user asked for. A list that was not given is NULL, and a number 0. */
typedef struct {
    char **scenarios;
    char **programs; /* command lines, quoted as for a shell */
    char *directory; /* where they start, if not here; never stored */
    char **drivers;
    char **devices;
    char **env;
    char **withheld; /* the names of variables that were set too, whose values are not stored */
    char **mine;     /* absolute directories */
    guint64 iterations;
    double time;
    double min_time;
    double timeout;
    guint64 max_memory;
    guint64 jobs;
    guint64 repeat;
    bool no_stacks;
    bool gates_handles; /* so even a clean scenario needs an account; never stored */
    bool fresh_context;
    bool follows_calls; /* already in the first worker, for a call log; never stored */
    char *label;
    char *cflags;   /* for users' own scenarios */
    char *cxxflags; /* for those in C++, where a run has others in C */
    char *ldflags;
} Options;

extern const Schema options_schema;
void options_copy(Options *to, const Options *from);
void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* Moves the names of the settings that `is_kept` refuses from `env` to `withheld`. */
void options_withhold(Options *options, bool (*is_kept)(const char *setting));

/* Those for a user's scenario in this file, or NULL. */
const char *options_compiler_flags(const Options *options, const char *source);

/* What a search of `explore` has covered. */
typedef struct {
    guint64 seed;
    double seconds;
    guint64 sequences;
    guint64 unconfirmed; /* suspects that a measurement of their own did not bear out */
    char **functions;    /* those that were called */
    guint64 mistakes, mistakes_offered; /* wrong calls of the table, summed over the devices */
    char **suspects;        /* the files in the run of those that were not measured to the end */
    char **hardly_searched; /* "DEVICE of DRIVER", where too few sequences ran to tell anything */
} Explored;
DECLARE_SCHEMA(Explored, explored)

/* One distinct leak or failure, and the results that show it. */
typedef struct {
    char *id;        /* always; the same in every run that has this cause */
    char *title;     /* present/ words it, for the JSON */
    Verdict verdict; /* a leak, or a kind of failure */
    char *subject;   /* what leaks: a metric or an object type. Of a failure, its signal or error */
    char *call;      /* the OpenCL call, where it is known */
    Stack *stack;    /* NULL where there is none */
    Blame blame;
    char *known;      /* its note, where a file of known causes lists it */
    char **scenarios; /* each once, in the run's order */
    char **drivers;   /* their labels, likewise */
} Cause;
DECLARE_SCHEMA(Cause, cause)

/* NULL where the array of Cause has none with this id. */
Cause *causes_find(const GPtrArray *causes, const char *id);

bool causes_any_known(const GPtrArray *causes);

/* A line in a file of known causes, which fail no gate. docs/nightly.md has its form. */
typedef struct {
    char *id;     /* always */
    char *driver; /* a label, a family or a glob; NULL for all */
    char *until;  /* its last day, as YYYY-MM-DD; NULL where it has none */
    char **also;  /* the metrics that leak along with it and have no cause of their own, or NULL */
    char *note;   /* always, if only empty */
    guint line;
    bool has_expired; /* when it was read, in UTC */
} KnownCause;

void known_cause_free(KnownCause *cause);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KnownCause, known_cause_free)

typedef struct {
    char *dir; /* where it is stored; NULL for one that is not */

    char *clleak_version;
    char *jemalloc_version;
    char *started; /* ISO 8601, UTC */
    char *finished;
    bool complete; /* false while it is under way, and when it was interrupted or killed */
    Machine machine;
    Options options;
    char **environment; /* the inherited NAME=VALUE that affect OpenCL */
    GPtrArray *drivers; /* Driver, in the order given */
    GPtrArray *results; /* Result */
    GPtrArray *causes;  /* Cause, the worst first */
    char **stale_known; /* a sentence for each line of --known that has expired or is not needed */
    Explored *explored; /* NULL unless it is a run of `explore` */
} Run;
DECLARE_SCHEMA(Run, run)

/* Seconds since 1970, or NAN where the run does not say. */
double run_start_time(const Run *run);

/* Each is NULL where the run has none for this result. */
const Driver *run_driver(const Run *run, const Result *result);
const Device *run_device(const Run *run, const Result *result);

/* The parts of a run below borrow from it. */

/* A result with the run that holds it. It is empty, with both NULL, where there is none. */
typedef struct {
    const Run *run;
    const Result *result;
} RunResult;

/* A run, or one of its drivers. */
typedef struct {
    const Run *run;
    const char *driver; /* a label, or NULL for all */
} RunSelection;

/* The first RunResult on each device of each driver, in the run's order. */
GArray *selection_devices(RunSelection selection);

/* The same device under the same driver, for two results of one run. */
bool same_device(const Result *a, const Result *b);

/* The same scenario and variant. */
bool same_scenario(const Result *a, const Result *b);

/* Whether the result is on a driver with this label or family. The pattern is a glob, or NULL for
 * all. */
bool result_is_on_driver(const Result *result, const char *pattern);

/* NULL where the entry is empty, the name is NULL or the result has no such metric. */
const Metric *metric_of(RunResult entry, const char *name);

/* The metric's one-time cost, which for the heap includes loading and set-up. Never below 0, and
 * NAN where it is unknown. */
double footprint_of(RunResult entry, const char *name);

/* Whether the metric leaks in its own right, or with NULL whether the result is a failure. */
bool leaks_or_fails(RunResult entry, const char *metric);

/* Another version, or another build of the driver's library. */
bool driver_changed(RunResult old, RunResult new);

#endif
