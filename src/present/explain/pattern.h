/* Frames as the lines of a valgrind suppression. */
#ifndef PRESENT_EXPLAIN_PATTERN_H
#define PRESENT_EXPLAIN_PATTERN_H

#include "model/leak_log.h"

/* A "fun:" or an "obj:" line, of printable ASCII, whatever the frame holds. */
char *pattern_of_frame(const GArray *frames, guint index);

#endif
