/* A watched program's origins in words. Each string is newly allocated, and still needs escaping.
 */
#ifndef PRESENT_ORIGIN_WORDS_H
#define PRESENT_ORIGIN_WORDS_H

#include "model/watched.h"

/* "cl_mem", "heap", "driver's heap". */
const char *words_origin_type(const Origin *origin);

/* "app.c:42, clCreateBuffer through libclblast.so.1". */
char *words_origin(const Origin *origin);

/* "500 cl_mem (125 MiB) from test_gpu.py:10, clCreateBuffer". NULL where the phase has no part in
 * any leak. */
char *words_leaks_in_phase(const Watched *watched, const char *phase);

#endif
