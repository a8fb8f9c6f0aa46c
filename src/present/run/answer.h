/* What a colleague would say first: whose fault it is, which line, how much, and what to do. */
#ifndef PRESENT_RUN_ANSWER_H
#define PRESENT_RUN_ANSWER_H

#include "model/run.h"
#include "present/document/document.h"

/* Adds a paragraph for each thing that the result shows, the gravest first. */
void answer_add(Document *document, const Result *result);

/* The same for a run. Of many results it adds the tally, and the few that are worst. */
void answer_add_run(Document *document, const Run *run);

#endif
