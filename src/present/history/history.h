/* The runs under a directory, over time, for people and for programs. */
#ifndef PRESENT_HISTORY_HISTORY_H
#define PRESENT_HISTORY_HISTORY_H

#include "analysis/compare/history.h"
#include "base/error.h"
#include "present/document/document.h"

#include <jansson.h>

#define HISTORY_PAGE "history.html"

typedef struct {
    char *dir;
    GPtrArray *shelf;   /* Shelved */
    guint runs;         /* those of the shelf that were not skipped */
    GPtrArray *skipped; /* a sentence for each of the others */
    History *history;
} Chronicle;

Chronicle *chronicle_load(const char *dir);
void chronicle_free(Chronicle *chronicle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chronicle, chronicle_free)

/* With its charts. */
Document *history_document(const Chronicle *chronicle);

json_t *history_json(const Chronicle *chronicle);

void history_add_charts(Document *document, const History *history);

#endif
