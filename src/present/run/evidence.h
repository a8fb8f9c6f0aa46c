/* What a result's verdict rests on, in full. */
#ifndef PRESENT_RUN_EVIDENCE_H
#define PRESENT_RUN_EVIDENCE_H

#include "model/result.h"
#include "present/document/document.h"

/* The one-time costs, the backtraces, the stacks that grow or keep references, and the cases. */
void evidence_add_findings(Document *document, const Result *result);

/* The tables of every metric's fit, and of the references that were counted. */
void evidence_add_figures(Document *document, const Result *result);

/* How much of each list is shown. */
typedef struct {
    guint stacks;
    guint threads;
    guint frames;
} StackLimits;

/* Parts of both, for a ticket. */
void evidence_add_costs(Document *document, const Result *result);
void evidence_add_stacks(Document *document, const Result *result, StackLimits limits);
void evidence_add_metrics(Document *document, const Result *result);
void evidence_add_balances(Document *document, const Result *result);

#endif
