/* Shows an explained leak report. */
#ifndef PRESENT_EXPLAIN_EXPLAIN_H
#define PRESENT_EXPLAIN_EXPLAIN_H

#include "model/leak_report.h"
#include "present/document/document.h"

/* suppressions.c: suppressions in the form of the report's tool, for its one-time records. */

typedef struct {
    const char *path;
    char *text; /* the file; NULL where the report is not from the measured driver */
    guint entries;
    guint left_out; /* one-time records whose suppression would have hidden more than them */
} SuppressionFile;

SuppressionFile explanation_suppressions(const Explanation *explanation, const char *path);

/* A "fun:" or an "obj:" line of valgrind's, in printable ASCII, whatever the frame holds. */
char *pattern_of_frame(const GArray *frames, guint index);

/* advice.c: what to do next. */

/* Sentences, the most urgent first; never none. They may hold text from the report. `file` is NULL
 * unless the user asked for suppressions. */
GPtrArray *explanation_advice(const Explanation *explanation, const SuppressionFile *file);

/* output.c: an explanation for people. */

/* The records under one call, with one finding, that one library allocated. */
typedef struct {
    const LossRecord *example; /* one that is definitely lost or repeated, with the most blocks */
    double records, blocks;
    double bytes; /* direct ones, and indirect ones that have no record of their own */
} RecordGroup;

/* RecordGroup: the definitely lost first, then by call, then leaks first, then the largest. */
GPtrArray *explanation_groups(const Explanation *explanation);

/* A few words for each RecordFinding. */
extern const char *const record_finding_words[];

/* `advice` holds sentences. */
Document *explanation_document(const Explanation *explanation, const GPtrArray *advice);

#endif
