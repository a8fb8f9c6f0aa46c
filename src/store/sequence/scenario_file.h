/* A sequence as the source of a scenario. */
#ifndef STORE_SEQUENCE_SCENARIO_FILE_H
#define STORE_SEQUENCE_SCENARIO_FILE_H

#include "model/sequence/sequence.h"

/* `sequence` is valid. Its shared context and queue are clleak_open's. */
char *scenario_file_text(const Sequence *sequence, const char *summary);

/* The set-up and the iteration as plain OpenCL C, in `void setup(void)` and `void iterate(void)`.
 * What goes before it has to define CHECK(status), `platform` and `device`. */
char *scenario_file_listing(const Sequence *sequence);

#endif
