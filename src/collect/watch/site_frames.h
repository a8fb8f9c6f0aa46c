/* From a site's logged stack to an origin's frames, with those of the user's own code marked. */
#ifndef COLLECT_WATCH_SITE_FRAMES_H
#define COLLECT_WATCH_SITE_FRAMES_H

#include "collect/watch/process.h"
#include "model/origin.h"

/* Gives the origin its frames and its library. `site` may be NULL. */
void site_name_frames(Origin *origin, const Process *process, const SiteLog *site);

/* Whether a return address lies in the user's own code. */
bool site_is_own_code(const Process *process, uintptr_t address);

#endif
