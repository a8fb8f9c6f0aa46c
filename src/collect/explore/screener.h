/* A worker that runs one sequence after another, and is started anew whenever that is needed. It
 * belongs to one thread. */
#ifndef COLLECT_EXPLORE_SCREENER_H
#define COLLECT_EXPLORE_SCREENER_H

#include "analysis/explore/finds.h"
#include "common/protocol.h"
#include "host/drivers.h"

typedef struct Screener Screener;

/* The options and the driver must outlive it. */
Screener *screener_new(const FoundDriver *driver, const Device *device, const Options *options,
                       GError **error);
void screener_free(Screener *screener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Screener, screener_free)

/* What the device says that it offers. */
Capabilities screener_capabilities(const Screener *screener);

typedef struct {
    uint32_t window; /* as in ScreenOrder; likewise the next three */
    bool traced;
    bool all_metrics;
    bool patient;
    double timeout; /* the seconds after which an iteration is a hang */
    bool
        by_call; /* each call has symptoms, not only each family; also for what may be kept alive */
} ScreenPlan;

typedef struct {
    Screening screening;
    GArray *symptoms; /* Symptom. A heap that grew has them only where it was traced */
} Observation;

void observation_clear(Observation *observation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Observation, observation_clear)

/* It has no symptoms where clleak was interrupted, or the screener has failed. */
Observation screener_observe(Screener *screener, const Sequence *sequence, ScreenPlan plan);

/* Whether it starts no more workers: after an error, or beside one that cannot be killed. */
bool screener_has_ended(const Screener *screener);

/* Why a worker could not be started, or NULL. */
const GError *screener_error(const Screener *screener);

/* The ScreenOrder and the sequence, as a worker takes them. */
GByteArray *screener_encode(const Sequence *sequence, ScreenPlan plan);

#endif
