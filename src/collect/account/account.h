/* From the account that a second worker or a watched process has kept to the facts of a result. */
#ifndef COLLECT_ACCOUNT_ACCOUNT_H
#define COLLECT_ACCOUNT_ACCOUNT_H

#include "host/symbols.h"
#include "model/result.h"
#include "protocol/record.h"

typedef struct {
    guint checkpoint; /* the index of the one from which it holds this */
    guint64 calls;
    Amount held;
} LoggedLevel;

/* What the log says of one site. */
typedef struct {
    guint32 number;
    CallId place;
    uintptr_t caller;
    char maker[MAKER_TEXT]; /* as in a SiteLevel */
    GArray *levels;         /* LoggedLevel */
    SiteStack *stack;       /* the latest; NULL without one */
    SiteLoss loss;
} SiteLog;

/* What one process has left behind, or has recorded so far. */
typedef struct {
    Record *record;       /* its texts end, and its counts and ids are within bounds */
    char **arguments;     /* at least one */
    GArray *rows[SERIES]; /* WatchRow, in order; never NULL */
    GArray *checkpoints;  /* Checkpoint */
    GHashTable *sites;    /* SiteLog, by number */
    GPtrArray *phases;    /* their names; number 1 comes first */
    Symbols *symbols;
    const GPtrArray *entry_points; /* EntryPoint, for a worker alone; not owned */
    const char *scenario;          /* the path of its module, where the user wrote it; not owned */
    char *const *mine;             /* the directories that --mine names, or NULL; not owned */
    GArray *timeline; /* WatchRow, for a watched process that was sampled from outside */
    bool running;
} Process;

static inline const WatchRow *first_row(const GArray *rows)
{
    return &g_array_index(rows, WatchRow, 0);
}

static inline const WatchRow *last_row(const GArray *rows)
{
    return &g_array_index(rows, WatchRow, rows->len - 1);
}

/* The stems of the records in `dir`, oldest first. A stem is the path of a process's files. */
GPtrArray *process_list(const char *dir);
bool process_has_ended(const char *stem);
/* Reads all of a record but its sites. False where that fails. */
bool process_read_head(const char *stem, Record *head);
/* NULL where the record cannot be read. */
Process *process_read(const char *stem);
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)
void process_remove_files(const char *stem);

/* Seconds since its record began. */
double process_seconds(const Process *process, int64_t time_ns);
/* NULL where the log has nothing on it. */
const SiteLog *process_site(const Process *process, guint32 number);
/* The same for the record's ObjectSite with this index. */
const SiteLog *object_log(const Process *process, guint32 index);

/* Gives the site its frames and its library. `log` may be NULL. */
void site_name_frames(Site *site, const Process *process, const SiteLog *log);
/* Those frames alone. */
GPtrArray *process_frames(const Process *process, const SiteLog *log);
/* Whether a return address lies in the user's own code. */
bool process_is_own_code(const Process *process, uintptr_t address);

/* The checkpoints of a process, as one series of calls counts them. */
typedef struct {
    const Process *process;
    guint count;
    const Checkpoint *checkpoints;
    double *iterations; /* at each */
    double loop_end;
    guint last_work; /* the last one before the program's clean-up */
} Timetable;

/* Gives the site its curve and its phases. `levels` has one for each checkpoint. */
void site_draw_curve(Site *site, const Timetable *times, const Amount *levels);
/* Adds the site's level at each checkpoint to `levels`. `log` may be NULL. */
void site_log_add_levels(const SiteLog *log, const Timetable *times, Amount *levels);

/* Each adds Site to the result: of references; and of the heap, descriptors and threads. */
void account_add_objects(Result *result, const Timetable *times);
void account_add_blocks(Result *result, const Timetable *times);

/* Replaces the result's balances, evidence and sites, and judges nothing. An iteration is a call of
 * `marker`, which may be IN_APPLICATION for none. */
void account_to_result(const Process *process, SeriesId marker, Result *result);

#endif
