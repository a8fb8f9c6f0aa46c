/* What one watched process has left behind, or has recorded so far. */
#ifndef COLLECT_WATCH_PROCESS_H
#define COLLECT_WATCH_PROCESS_H

#include "common/record.h"
#include "host/symbols.h"

typedef struct {
    guint checkpoint; /* the index of the one from which it holds this */
    guint64 calls;
    Holding held;
} LoggedLevel;

/* What the log says of one site. */
typedef struct {
    CallId place;
    uintptr_t caller;
    GArray *levels;   /* LoggedLevel */
    SiteStack *stack; /* the latest; NULL without one */
} SiteLog;

typedef struct {
    char *stem;               /* the path of its files, which tells it from every other */
    Record *record;           /* its texts end, and its counts and ids are within bounds */
    char **arguments;         /* at least one */
    GArray *rows[SERIES];     /* WatchRow, in order; never NULL */
    GArray *checkpoints;      /* Checkpoint */
    GHashTable *object_sites; /* SiteLog by number, as is the next */
    GHashTable *heap_sites;
    GPtrArray *phases; /* their names; number 1 comes first */
    Symbols *symbols;
    GArray *timeline; /* OutsideRow; never NULL */
    bool running;
} Process;

/* With nothing in it. */
Process *process_new(void);
void process_free(Process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

/* The stems of the records in `dir`, oldest first. */
GPtrArray *process_list(const char *dir);

bool process_has_ended(const char *stem);

/* Reads all of a record but its sites. False where that fails. */
bool process_read_head(const char *stem, Record *head);

/* NULL where the record cannot be read. */
Process *process_read(const char *stem);
void process_remove_files(const char *stem);

/* Seconds since its record began. */
double process_seconds(const Process *process, int64_t time_ns);

/* When it was last known to run. */
int64_t process_last_seen_ns(const Process *process);

/* What a site held at a checkpoint. `site` may be NULL. */
LoggedLevel site_level_at(const SiteLog *site, guint checkpoint);

#endif
