/* The files of record.h. None stays open, since the application may count or close descriptors.
 * Nothing here allocates, and a failure to write leaves the application running. */
#ifndef TARGET_PRELOAD_FILES_H
#define TARGET_PRELOAD_FILES_H

#include "common/record.h"

/* Before any other. Returns whether the process is watched. */
bool files_find_dir(void);

/* A new record for this process, all in memory, which a fork does not inherit. NULL on failure. */
Record *files_create_record(void);

void files_add_row(const WatchRow *row);

/* Safe in a signal handler. */
void files_save_maps(void);

void files_note_idle_loader(const char *path);

#endif
