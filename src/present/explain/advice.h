/* What to do next. */
#ifndef PRESENT_EXPLAIN_ADVICE_H
#define PRESENT_EXPLAIN_ADVICE_H

#include "present/explain/suppressions.h"

/* Sentences, the most urgent first; never none. They may hold text from the log. `file` is NULL
 * unless the user asked for suppressions. */
GPtrArray *explanation_advice(const Explanation *explanation, const SuppressionFile *file);

#endif
