/* Progress on stderr: a line that is rewritten on a terminal, else a line for each result. */
#ifndef COLLECT_RUN_PROGRESS_H
#define COLLECT_RUN_PROGRESS_H

#include "collect/run/task.h"

void progress_show(const Task *tasks, size_t count);
void progress_task_done(const Task *tasks, size_t count, const Task *task);
void progress_clear(void);

/* Replaces the live line, where there is one. */
void progress_line(const char *line);

#endif
