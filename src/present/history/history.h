/* The runs under a directory over time, for people. */
#ifndef PRESENT_HISTORY_HISTORY_H
#define PRESENT_HISTORY_HISTORY_H

#include "model/history.h"
#include "present/document/document.h"

#define HISTORY_PAGE "history.html"

/* With its charts. `dir` is where the index was loaded from. */
Document *history_document(const History *history, const RunIndex *index, const char *dir);

void history_add_charts(Document *document, const History *history);

#endif
