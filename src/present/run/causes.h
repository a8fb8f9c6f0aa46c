/* A run's causes: their titles, and the table that leads its summary and its page. */
#ifndef PRESENT_RUN_CAUSES_H
#define PRESENT_RUN_CAUSES_H

#include "model/run.h"
#include "present/document/document.h"

/* "llvm::sys::RemoveFileOnSignal in libLLVM.so.15, via clBuildProgram, leaks live heap". */
char *words_cause(const Cause *cause);

/* "build, lifecycle and 9 more". */
char *words_some_names(char *const *names);

/* Adds nothing for a run without causes. Each has its title. */
void causes_add_table(Document *document, const Run *run);

#endif
