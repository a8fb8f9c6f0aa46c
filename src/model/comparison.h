/* The answer of `compare`, or of one night. It borrows from its runs. */
#ifndef MODEL_COMPARISON_H
#define MODEL_COMPARISON_H

#include "model/history.h"

/* A baseline is what later results are compared with. It starts as one run, and each metric then
 * moves on to later runs by itself. It borrows from all of those runs. */

typedef struct {
    const char *metric; /* NULL for how the scenario ended */
    RunResult entry;
} MetricBaseline;

/* A failure that comes in some measurements and not in others. */
typedef struct {
    Verdict verdict;
    char *call;       /* where it is known */
    guint64 failures; /* on so many nights */
    guint64 nights;   /* since the first of those */
    bool accepted;
} Flake;
DECLARE_SCHEMA(Flake, flake)

/* One scenario on one device. Only a nightly baseline has more than `metrics`. */
typedef struct ScenarioBaseline {
    GArray *metrics; /* MetricBaseline; the first is the one without a metric */
    GArray *open;    /* MetricBaseline: the start of each regression not yet fixed or accepted */
    char *accepted;  /* when, in ISO 8601; NULL where it never was */
    char *note;
    char *until;    /* the last day of the acceptance, in ISO 8601; NULL where it has no end */
    GArray *before; /* MetricBaseline: what `metrics` become again after that day */
    Flake *flake;   /* NULL where there is none */
} ScenarioBaseline;

/* It has the members that do not point into a run. */
extern const Schema scenario_baseline_schema;

/* One device under one driver, through the driver's upgrades. */
typedef struct {
    RunResult latest;     /* a result from when it was last seen, which has its current name */
    GPtrArray *scenarios; /* ScenarioBaseline */
} DeviceBaseline;

typedef struct {
    GPtrArray *devices; /* DeviceBaseline; none before the first night */
    char *dir;          /* the nightly directory that stores it, or NULL */
    GHashTable *runs;   /* owns each Run that was loaded from there, by its directory's name */
} Baseline;

Baseline *baseline_new(void);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

DeviceBaseline *baseline_add_device(Baseline *baseline, RunResult latest);
/* With an empty entry it has no metrics yet. */
ScenarioBaseline *baseline_add_scenario(DeviceBaseline *device, RunResult entry);

/* Makes this result the baseline of how the scenario ends, and of every metric. */
void baseline_reset(ScenarioBaseline *scenario, RunResult entry);
RunResult baseline_ending(const ScenarioBaseline *scenario);

/* For an array of MetricBaseline. A metric that it lacks gives an empty result. */
RunResult baselines_get(const GArray *metrics, const char *metric);
void baselines_set(GArray *metrics, const char *metric, RunResult entry);
void baselines_remove(GArray *metrics, const char *metric);

/* From the most pressing to the least. */
typedef enum {
    CHANGE_REGRESSED,
    CHANGE_REMOVED,
    CHANGE_FIXED,
    CHANGE_IMPROVED,
    CHANGE_INCONCLUSIVE,
    CHANGE_KNOWN, /* a regression whose causes --known lists */
    CHANGE_ADDED,
    CHANGE_UNCHANGED,
} ChangeKind;

enum { CHANGE_KINDS = CHANGE_UNCHANGED + 1 };

extern const char *const change_names[CHANGE_KINDS];

/* What the figures alone do not say about a change. */
typedef enum {
    WHY_NONE,
    WHY_FAILS_EARLIER,
    WHY_FAILS_DIFFERENTLY,
    WHY_SAFE_CASE_FAILS,
    WHY_OTHER_ITERATION,
    WHY_OTHER_LENGTH,
    WHY_NO_BOUNDS,
    WHY_OLD_COULD_MISS,
    WHY_NEW_COULD_MISS,
    WHY_NEW_UNFINISHED,
    WHY_REGRESSION_UNCONFIRMED,
    WHY_IMPROVEMENT_UNCONFIRMED,
    WHY_REGRESSION_OVER,
    WHY_STILL_OPEN,
    WHY_STEADY_RATE,
    WHY_NEW_CAUSE,
    WHY_FOOTPRINT,
    WHY_FLAKY,
    WHY_FIRST_SIGHT,
    WHY_MAY_BE_CHANCE,
    WHY_FOUND,
    WHY_KNOWN_CAUSE_GREW,
} ChangeFinding;

typedef struct {
    ChangeKind kind;
    ChangeFinding why;
    const char *metric; /* NULL where it is about a crash, hang or error, or nothing was measured */
    RunResult old;
    RunResult new;
    bool one_time_changed;               /* by enough to show */
    bool setup_changed;                  /* the same for the cost of loading and set-up */
    const char *known;                   /* the note, where --known lists its causes */
    struct ScenarioComparison *scenario; /* that holds it, or NULL */
} MetricChange;

typedef struct ScenarioComparison {
    ScenarioBaseline *baseline; /* NULL where the old side lacks it */
    RunResult new;              /* empty where the new side lacks it */
    GArray *changes;            /* MetricChange */
} ScenarioComparison;

/* One device under one driver. */
typedef struct {
    DeviceBaseline *baseline; /* NULL where the old side lacks it */
    RunResult old;            /* any result on it, for its names; empty where the side lacks it */
    RunResult new;
    GPtrArray *scenarios; /* ScenarioComparison */
} DeviceComparison;

typedef enum {
    /* The sides differ in more than the driver. These have `name`, `old` and `new`. */
    WARNING_SETTING, /* such as the host */
    WARNING_OPTION,

    WARNING_SOURCE_CHANGED,   /* `name` is the scenario */
    WARNING_OPEN_NOT_RUN,     /* the same */
    WARNING_ACCEPTANCE_OVER,  /* the same */
    WARNING_UNFINISHED,       /* `name` is the run's directory */
    WARNING_STALE_KNOWN,      /* `name` is a sentence of the run's `stale_known` */
    WARNING_NOTHING_COMPARED, /* no result has a partner */

    /* These have `device` and `driver`. */
    WARNING_NO_PARTNER,
    WARNING_LOST_DEVICE,
    WARNING_LOST_SCENARIO, /* also `name` */
    WARNING_LOST_METRIC,   /* also `name` */
} WarningKind;

/* Each text is interned by GLib, or NULL where it is unknown or does not apply. */
typedef struct {
    WarningKind kind;
    const char *name;
    const char *old;
    const char *new;
    const char *device;
    const char *driver;
} ComparisonWarning;

typedef struct {
    GPtrArray *devices;     /* DeviceComparison */
    GPtrArray *scenarios;   /* those of all devices, which own them */
    GArray *warnings;       /* ComparisonWarning */
    GArray *lost;           /* the same, for what a nightly baseline has and the night lacks */
    GArray *episodes;       /* Episode, where a run's drivers are compared in turn */
    GPtrArray *came;        /* Cause: those that the changes have brought */
    GPtrArray *went;        /* Cause: those that they have ended */
    GPtrArray *baselines;   /* those of `devices` that it owns */
    double footprint_limit; /* in percent; NAN where a one-time cost is no regression */
} Comparison;

/* The sentences that a comparison's JSON carries. */
typedef struct {
    const char *const *why; /* indexed by ChangeFinding; not owned */
    char **warnings;
    char **lost;
} ComparisonSentences;

void comparison_sentences_clear(ComparisonSentences *sentences);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ComparisonSentences, comparison_sentences_clear)

/* An empty one. */
Comparison *comparison_new(void);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* Every MetricChange of an array of ScenarioComparison, in an array that does not own them. */
GPtrArray *changes_in(const GPtrArray *scenarios);

/* How many scenarios have this scenario_kind. */
guint comparison_count(const Comparison *comparison, ChangeKind kind);

/* Of the changes in a one-time cost that are large enough to show, the one of most bytes, or NULL.
 */
const MetricChange *comparison_largest_cost_change(const Comparison *comparison);

/* Either side's result, for its names. */
const Result *scenario_result(const ScenarioComparison *scenario);
/* The most pressing kind among its changes. */
ChangeKind scenario_kind(const ScenarioComparison *scenario);
/* NULL where the metric has none. */
MetricChange *scenario_change(const ScenarioComparison *scenario, const char *metric);

/* What `nightly` and `accept` answer. */

typedef struct {
    Run *run;
    Comparison *comparison; /* with the baseline */
    bool first;             /* it began the baseline */
    Explored *explored;     /* NULL without a search */
    char **found;           /* the names of its new finds */
    Status status;
} NightOutcome;

typedef struct {
    char *const *patterns; /* scenario names or globs; NULL for everything */
    const char *driver;    /* a label, a family or a glob; NULL for all */
    const char *until;     /* as in ScenarioBaseline */
    const char *note;      /* may be NULL */
    const char *time;
    GPtrArray *taken;      /* filled with each accepted ScenarioBaseline; does not own them */
    GArray *retired;       /* filled with a RunResult for each device that left the baseline */
    bool has_latest_night; /* set once a night has been offered */
} Acceptance;

#endif
