/* Counts how often the fit and its rivals are right. */
#ifndef ACCURACY_SCORE_H
#define ACCURACY_SCORE_H

#include "families.h"
#include "rivals.h"

enum { LENGTHS = 5 };

extern const size_t lengths[LENGTHS];

typedef struct {
    size_t hits;
    size_t tries;
} Share;

typedef enum {
    COUNT_LEAK,
    COUNT_INCONCLUSIVE,
    COUNT_CLOSE,   /* of the steady leaks, those whose rate is within 5% */
    COUNT_BOUNDED, /* of the leaks found that have a true rate, those whose bounds hold it */
    COUNT_RIVAL,   /* the first rival's leaks; the others' follow */
    COUNTS = COUNT_RIVAL + RIVALS
} Count;

typedef struct {
    Share of[COUNTS];
} Score;

typedef struct {
    guint32 seed;
    guint32 curves; /* for each family and length */
    bool adaptive;  /* harmless curves go on until the stopping rule or the time ends them */
    bool verbose;   /* names each wrong answer on stderr */
    bool as_log;    /* judged as `analyze` judges a log */
} Trial;

Score score_family(const Family *family, size_t length, Trial trial);
void score_add(Score *total, const Score *part);
/* NAN without tries. */
double score_percent(const Score *score, Count count);

#endif
