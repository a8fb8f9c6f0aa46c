/* Everything that goes into a ticket. docs/tickets.md says what may. */
#ifndef MODEL_TICKET_H
#define MODEL_TICKET_H

#include "model/run.h"
#include "model/source.h"

#define TICKET_NOTE "ticket.md"
#define TICKET_PLOT "plot.png"
#define TICKET_SAMPLES "samples.csv"
#define TICKET_LOG "driver.log"

/* What a reproducer looks for, and for how long. */
typedef struct {
    const MetricInfo *metric; /* NULL where it looks for a crash, hang or error */
    double least_rate;        /* the slowest growth that counts, per iteration */
    int error_code;           /* what the failed OpenCL call returned, or 0 */
    guint64 iterations;
    unsigned timeout; /* seconds */
    bool fresh_context;
} ReproSettings;

typedef struct {
    const char *file_name; /* "repro.c" or "repro.cpp" */
    char *text;
    ReproSettings settings;
} Repro;

/* A reproducer's exit statuses, which suit `git bisect run`. */
enum { REPRO_GOOD = 0, REPRO_BAD = 1 };
enum { VERIFY_RUNS = 3 };

/* What came of building the reproducer and running it. */
typedef struct {
    bool built;
    int statuses[VERIFY_RUNS];
    char *output;     /* of the first run that exited 1, or else the last; or the compiler's */
    bool other_build; /* the driver's library is not the one that was measured */
} Verification;

/* Each pointer but the first two is NULL where the ticket has none. */
typedef struct {
    Run *run;
    Result *result; /* one of the run's */
    Run *baseline;
    const Result *before; /* the baseline's partner of the result */
    bool before_is_last_good;
    const Result *fixed; /* on a later version of the driver, in either run */
    char *samples;       /* the stored table, as it is */
    char *log;
    Source *source;
    Repro repro; /* set where there is a source */
    Verification *verification;
} Ticket;

void ticket_free(Ticket *ticket);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ticket, ticket_free)

/* Whether what its process prints is the driver's, since all the code that ran is clleak's. */
bool ticket_admits_output(const Result *result);

/* How many of the runs ended with this status. */
guint verification_count(const Verification *verification, int status);

#endif
