/* What `clleak explain --json` prints. */
#ifndef STORE_EXPLANATION_JSON_H
#define STORE_EXPLANATION_JSON_H

#include "model/explanation.h"

/* `advice` holds sentences, and `why` the words for each Reason. */
char *store_explanation_json(const Explanation *explanation, const GPtrArray *advice,
                             const char *const *why);

#endif
