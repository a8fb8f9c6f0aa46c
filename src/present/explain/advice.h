/* What to do next. */
#ifndef PRESENT_EXPLAIN_ADVICE_H
#define PRESENT_EXPLAIN_ADVICE_H

#include "analysis/explain/explanation.h"

/* Sentences, the most urgent first; never none. They may hold text from the log. `suppressing`
 * says that the user has already asked for suppressions. */
GPtrArray *explanation_advice(const Explanation *explanation, bool suppressing);

#endif
