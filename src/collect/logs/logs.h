/* Reads other tools' logs. */
#ifndef COLLECT_LOGS_LOGS_H
#define COLLECT_LOGS_LOGS_H

#include "host/drivers.h"
#include "model/explanation.h"
#include "model/leak_log.h"
#include "model/memory_log.h"
#include "model/run.h"
#include "util/util.h"

/* leak_report.c: reads valgrind's or a sanitizer's report, whichever it is. */

bool leak_report_has_records(GBytes *log);
/* Takes any bytes. Fails, as bad input, only where none of them are either tool's. */
LeakLog *leak_report_parse(const char *text, size_t size, GError **error);
/* `path` may be "-". */
LeakLog *leak_report_read(const char *path, GError **error);

/* load_address.c: whether a log was made with the very library that is measured here, and where it
 * was loaded. */

/* Sets each run's `load`, and marks the driver's frames, in place of any earlier driver's. */
void load_address_find(LeakLog *log, const FoundDriver *found);

/* log_driver.c: the driver on this machine that a log is judged by. */

/* Of `drivers`, which holds FoundDriver, the one that the log is from, or failing that the first.
 * NULL where there is none. Leaves the origins of the log's stacks as found with that driver. */
const Driver *log_driver_choose(LeakLog *log, const GPtrArray *drivers);

/* Measures the scenarios that the records need, into the new directory `output` or with NULL a
 * temporary one. Leaves `run` NULL where there is no driver, or no scenario is needed. */
bool log_driver_measure(const Explanation *explanation, Options *options, const char *output,
                        Run **run, GError **error);

/* memcheck.c: reads a memcheck log, which may have been through an e-mail, a CI page or an issue
 * tracker. */

/* Takes any bytes. Fails, as bad input, only where none of them are memcheck's. */
LeakLog *memcheck_parse(const char *text, size_t size, GError **error);

/* memcheck_line.c: the forms that one line of a memcheck log takes. */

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

/* memory_log.c: makes results of anybody's memory log. */

typedef struct {
    LogChoice choice;
    char decimal_mark;   /* 0 for the numbers to show it */
    const GRegex *match; /* for the lines to read, or NULL */
    void (*show_reading)(const char *name, const LogTable *table, const LogReading *reading);
} LogOrder;

/* Adds a judged result for each series. `path` may be "-". Where the run has a directory, each
 * result's samples are stored there. */
bool memory_log_add(Run *run, const char *path, const LogOrder *order, GError **error);

/* sanitizer.c: reads the reports of LeakSanitizer and AddressSanitizer, as gcc's and clang's write
 * them. */

bool sanitizer_wrote(const char *text, size_t size);

/* A direct leak is definitely lost, and an indirect one indirectly lost. */
LeakLog *sanitizer_parse(const char *text, size_t size, GError **error);

#endif
