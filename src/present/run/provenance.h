/* Where and how a run was measured, as lists of facts. */
#ifndef PRESENT_RUN_PROVENANCE_H
#define PRESENT_RUN_PROVENANCE_H

#include "model/run.h"
#include "present/document/document.h"

/* A card for each driver, one for the machine and one for the options. */
void provenance_add_run(Document *document, const Run *run);

/* The system and the hardware. Nothing in it tells which machine it is. */
void provenance_add_machine(Document *card, const Machine *machine);

/* How long the result ran and where its files are, with a link to its driver's card. */
void provenance_add_result(Document *document, const Run *run, const Result *result);

#endif
