/* A run as a CI server's job summary. */
#ifndef PRESENT_RUN_SUMMARY_H
#define PRESENT_RUN_SUMMARY_H

#include "model/selection.h"
#include "present/document/document.h"

/* Adds a table for each driver and device, the worst results first. */
void summary_fill_document(Document *document, const Run *run);

/* The result's sentence, then where its leak is allocated, what was not measured and so on. */
GPtrArray *summary_sentences(const Result *result);

/* The results of one of selection_devices' entries. The array does not own them. */
GPtrArray *target_results(RunResult target);

#endif
