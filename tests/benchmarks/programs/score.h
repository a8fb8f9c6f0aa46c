/* Watches drawn programs, and counts the wrong answers. */
#ifndef PROGRAMS_SCORE_H
#define PROGRAMS_SCORE_H

#include "families.h"

#include <glib.h>

typedef enum {
    COUNT_PROGRAMS,
    COUNT_PLANTED, /* those with a leak planted in the driver */
    COUNT_WRONG,   /* those with any of the following */
    COUNT_FALSE_LEAK,
    COUNT_MISSED_LEAK,
    COUNT_INCONCLUSIVE,
    COUNT_DRIVER_ACCUSED, /* `driver` or `both` without a planted leak */
    COUNT_DRIVER_MISSED,  /* neither of them with one */
    COUNT_OTHER_BLAME,    /* a leak was found, but the program's part in it is wrong */
    COUNT_FAILED,         /* the program or clleak failed */
    COUNTS
} Count;

extern const char *const count_names[COUNTS];

typedef struct {
    unsigned of[COUNTS];
} Score;

typedef struct {
    const char *clleak;
    const char *driver;  /* as --driver takes it; NULL for the test driver */
    const char *pattern; /* a glob for the names of families */
    guint32 seed;
    guint32 programs; /* in all; the families take turns */
    bool verbose;     /* names each wrong answer on stderr, with the command that repeats it */
} Trial;

/* Returns the total. `by_family` is NULL, or gets an array in the order of `families` to free. */
Score score_programs(Trial trial, Score **by_family);

#endif
