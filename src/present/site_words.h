/* A watched program's sites in words. Each string is newly allocated, and still needs escaping.
 */
#ifndef PRESENT_SITE_WORDS_H
#define PRESENT_SITE_WORDS_H

#include "model/result.h"

/* "cl_mem", "heap", "driver's heap". */
const char *words_site_type(const Site *site);

/* "app.c:42, clCreateBuffer through libclblast.so.1". */
char *words_site(const Site *site);

/* A phrase that can follow "at": "app.c:42, called from app.c:77", "batch.py:11, through pyopencl",
 * "a line of Go that clleak cannot see". For the driver's heap too, it is the user's line. */
char *words_site_place(const Site *site);

/* "500 cl_mem (125 MiB) from test_gpu.py:10, clCreateBuffer". NULL where the phase has no part in
 * any leak. */
char *words_leaks_in_phase(const Result *result, const char *phase);

/* "100 cl_mem (400 KiB) from app.c:42, clCreateBuffer". */
char *words_site_growth(const Site *site);

#endif
