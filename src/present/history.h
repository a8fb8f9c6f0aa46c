/* The runs under a directory over time, for people. */
#ifndef PRESENT_HISTORY_H
#define PRESENT_HISTORY_H

#include "model/history.h"
#include "present/document/document.h"

#define HISTORY_PAGE "history.html"

/* With its charts. `dir` is where the index was loaded from. */
Document *history_document(const History *history, const RunIndex *index, const char *dir);

/* Adds a row for each run, with a link to its page. That is too long for a terminal. */
void history_add_runs(Document *document, const RunIndex *index);

#endif
