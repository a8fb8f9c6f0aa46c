/* The files of record.h. None stays open, since the application may count or close descriptors.
 * Nothing here allocates, and a failure to write leaves the application running. */
#ifndef TARGET_PRELOAD_FILES_H
#define TARGET_PRELOAD_FILES_H

#include "common/record.h"

/* Before any other. Returns whether the process is watched. */
bool files_find_dir(void);

/* A new record for this process, all in memory, which a fork does not inherit. NULL on failure. */
Record *files_create_record(void);

/* In a forked child, whose entries do not belong in its parent's log. */
void files_forget(void);

/* Adds an entry to the log, where there is one. */
void files_log(LogKind kind, const void *data, size_t size);
void files_log_stack(LogKind kind, const SiteStack *stack);

enum { LEVELS_IN_BATCH = 128 };
typedef struct {
    LogKind kind;
    size_t count;
    SiteLevel levels[LEVELS_IN_BATCH];
} LevelBatch;

void files_log_level(LevelBatch *batch, const SiteLevel *level);
void files_flush_levels(LevelBatch *batch);

/* Safe in a signal handler. */
void files_save_maps(void);

/* Saves them where libraries have come or gone since the last copy. One thread at a time. */
void files_refresh_maps(void);

void files_note_idle_loader(void);

#endif
