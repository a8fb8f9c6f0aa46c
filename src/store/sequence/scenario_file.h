/* A sequence as the source of a scenario. */
#ifndef STORE_SEQUENCE_SCENARIO_FILE_H
#define STORE_SEQUENCE_SCENARIO_FILE_H

#include "model/sequence/sequence.h"

/* `sequence` is valid. Its shared context and queue are clleak_open's. */
char *scenario_file_text(const Sequence *sequence, const char *summary);

#endif
