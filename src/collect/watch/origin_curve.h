/* An origin's curve and phases, from the levels that its sites have logged. */
#ifndef COLLECT_WATCH_ORIGIN_CURVE_H
#define COLLECT_WATCH_ORIGIN_CURVE_H

#include "collect/watch/process.h"
#include "model/origin.h"

/* The sum of the SiteLog in `sites`, at a checkpoint. */
LoggedLevel sites_level_at(const GPtrArray *sites, guint checkpoint);

/* The last checkpoint before the program's clean-up. */
guint last_checkpoint_at_work(const Process *process);

/* Adds points up to checkpoint `last`. Without a marker, its iterations are seconds. */
void origin_draw_curve(Origin *origin, const Process *process, const GPtrArray *sites,
                       SeriesId marker, guint last);

/* Adds to the share of the phase with this number, unless that is 0. */
void origin_add_to_phase(Origin *origin, const Process *process, guint32 phase, Holding held);
void origin_sort_phases(Origin *origin);

#endif
