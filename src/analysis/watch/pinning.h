/* Which blocks are only there because the program keeps objects. */
#ifndef ANALYSIS_WATCH_PINNING_H
#define ANALYSIS_WATCH_PINNING_H

#include "model/origin.h"

/* Among origins whose objects have been judged, the leaking one that `blocks` were most likely
 * allocated for. NULL where there is none. */
Origin *pinning_origin(const GPtrArray *origins, const Origin *blocks);

#endif
