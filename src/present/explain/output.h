/* An explanation for people, and for programs. `advice` holds sentences. */
#ifndef PRESENT_EXPLAIN_OUTPUT_H
#define PRESENT_EXPLAIN_OUTPUT_H

#include "analysis/explain/explanation.h"

#include <jansson.h>
#include <stdio.h>

void explanation_print(FILE *out, const Explanation *explanation, const GPtrArray *advice);
json_t *explanation_to_json(const Explanation *explanation, const GPtrArray *advice);

#endif
