/* What `nightly` and `accept` say. */
#ifndef PRESENT_COMPARE_NIGHTLY_H
#define PRESENT_COMPARE_NIGHTLY_H

#include "model/nightly.h"
#include "present/document/document.h"

/* `dir` is the nightly directory. */
Document *night_document(const NightOutcome *night, const char *dir);

Document *acceptance_document(const Acceptance *acceptance);

#endif
