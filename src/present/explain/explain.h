/* Shows an explained leak report. */
#ifndef PRESENT_EXPLAIN_EXPLAIN_H
#define PRESENT_EXPLAIN_EXPLAIN_H

#include "model/explanation.h"
#include "model/leak_log.h"
#include "present/document/document.h"

/* suppressions.c: suppressions, in the form of the log's tool, for the records that were shown to
 * be one-time. */

typedef struct {
    const char *path;
    char *text; /* the file; NULL where the log is not from the measured driver */
    guint entries;
    guint left_out; /* one-time records whose suppression would have hidden more than them */
} SuppressionFile;

SuppressionFile explanation_suppressions(const Explanation *explanation, const char *path);

/* advice.c: what to do next. */

/* Sentences, the most urgent first; never none. They may hold text from the log. `file` is NULL
 * unless the user asked for suppressions. */
GPtrArray *explanation_advice(const Explanation *explanation, const SuppressionFile *file);

/* output.c: an explanation for people. */

/* A few words for each Reason. */
extern const char *const reason_words[];

/* `advice` holds sentences. */
Document *explanation_document(const Explanation *explanation, const GPtrArray *advice);

/* pattern.c: frames as the lines of a valgrind suppression. */

/* A "fun:" or an "obj:" line, of printable ASCII, whatever the frame holds. */
char *pattern_of_frame(const GArray *frames, guint index);

/* Each adds the entries to the text, and counts them in `file`. */

void valgrind_suppressions_add(GString *text, const LeakLog *log, SuppressionFile *file);
void sanitizer_suppressions_add(GString *text, const LeakLog *log, SuppressionFile *file);

#endif
