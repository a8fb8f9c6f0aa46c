/* What a result's verdict rests on, in full. */
#ifndef PRESENT_RUN_EVIDENCE_H
#define PRESENT_RUN_EVIDENCE_H

#include "model/result.h"
#include "present/document/document.h"

/* The one-time costs, the backtraces, the stacks that grow or keep references, and the cases. */
void evidence_add_findings(Document *document, const Result *result);

/* The tables of every metric's fit, and of the references that were counted. */
void evidence_add_figures(Document *document, const Result *result);

#endif
