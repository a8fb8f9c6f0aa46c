/* The forms that one line of a memcheck log takes. */
#ifndef COLLECT_LOGS_MEMCHECK_LINE_H
#define COLLECT_LOGS_MEMCHECK_LINE_H

#include "model/leak_log.h"

/* The first "==PID==" or "==TIME PID==" in the text, or NULL. `rest` is what follows it. */
char *line_find_prefix(char *text, guint64 *pid, char **rest);

/* In place: drops colour codes, makes each run of white space one space, and trims the ends. */
char *line_tidy(char *text);

/* The others take a tidy line, and allow any text before the part that they look for. */

/* "at 0x4C2A: malloc (vg_replace_malloc.c:299)". The frame's strings point into the line, which is
 * cut up. `first` tells "at" from "by". */
bool line_frame(char *line, LogFrame *frame, bool *first);

/* "72 (8 direct, 64 indirect) bytes in 1 blocks are definitely lost in loss record 1 of 2".
 * `record` starts zeroed. */
bool line_record(const char *line, LossRecord *record);

/* "definitely lost: 72 bytes in 1 blocks". */
bool line_total(const char *line, LeakKind *kind, guint64 *blocks);

/* "Invalid write", "Invalid read" or "Invalid free" where the line opens such an error, or NULL. */
const char *line_access(const char *line);

/* Adds to the log's failed calls for a line such as "clCreateContext failed: -2". */
void line_note_failed_call(const char *line, LeakLog *log);

#endif
