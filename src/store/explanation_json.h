/* What `clleak explain --json` prints. */
#ifndef STORE_EXPLANATION_JSON_H
#define STORE_EXPLANATION_JSON_H

#include "model/explanation.h"
#include "store/store.h"

/* `advice` holds sentences, and `why` the words for each Reason. */
json_t *store_explanation_to_json(const Explanation *explanation, const GPtrArray *advice,
                                  const char *const *why);

#endif
