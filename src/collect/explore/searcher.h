/* One thread's part in a search: it screens sequences, and shrinks those that show something new.
 */
#ifndef COLLECT_EXPLORE_SEARCHER_H
#define COLLECT_EXPLORE_SEARCHER_H

#include "analysis/generate/generate.h"
#include "collect/explore/screener.h"

/* What the threads that search one device share. */
typedef struct {
    const FoundDriver *driver;
    const Device *device;
    const Options *options;
    guint32 seed;
    gint64 began; /* in microseconds, as is the next */
    _Atomic gint64 deadline;
    guint64 most_sequences; /* 0 for no limit */
    double longest_shrink;  /* seconds, for one suspect */

    GMutex lock; /* for all that follows */
    Finds *finds;
    guint64 taken[SEQUENCE_KINDS]; /* how many sequences of each kind */
    bool called[CALL_IDS];
    GHashTable *mistakes; /* the pairs of a call and a mistake that were made */
    guint mistakes_offered;
    GError *error;
} Search;

/* How many have been taken, of all kinds. */
guint64 search_sequences(const Search *search);

/* Returns after the last sequence, at the deadline, or a bounded time later where it is shrinking.
 */
void searcher_run(Search *search);

/* Looks at one given sequence for all that it may show, and shrinks it for each new fault. */
void searcher_examine(Search *search, Screener *screener, const Sequence *sequence);

#endif
