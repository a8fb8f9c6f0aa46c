/* An explanation for people. */
#ifndef PRESENT_EXPLAIN_OUTPUT_H
#define PRESENT_EXPLAIN_OUTPUT_H

#include "model/explanation.h"
#include "present/document/document.h"

/* A few words for each Reason. */
extern const char *const reason_words[];

/* `advice` holds sentences. */
Document *explanation_document(const Explanation *explanation, const GPtrArray *advice);

#endif
