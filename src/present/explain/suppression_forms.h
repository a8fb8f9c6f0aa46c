/* Each adds the entries to the text, and counts them in `file`. */
#ifndef PRESENT_EXPLAIN_SUPPRESSION_FORMS_H
#define PRESENT_EXPLAIN_SUPPRESSION_FORMS_H

#include "present/explain/suppressions.h"

void valgrind_suppressions_add(GString *text, const LeakLog *log, SuppressionFile *file);
void sanitizer_suppressions_add(GString *text, const LeakLog *log, SuppressionFile *file);

#endif
