/* JUnit XML, in the part of the format that both Jenkins and GitLab read. */
#ifndef PRESENT_JUNIT_H
#define PRESENT_JUNIT_H

#include "analysis/gate.h"
#include "model/comparison.h"

/* A leak is a failure; a crash, hang or error an error; unsupported and inconclusive are skipped.
 */
char *junit_of_run(const Run *run, const Gate *gate);

/* A regression is a failure, and what was lost an error. Removed and inconclusive are skipped. */
char *junit_of_comparison(const Comparison *comparison);

/* One test case in error, for a job that could not measure. */
char *junit_of_error(const char *message);

#endif
