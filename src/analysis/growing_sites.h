/* Which stacks keep growing from one checkpoint to the next. docs/blame.md states the rule. */
#ifndef ANALYSIS_GROWING_SITES_H
#define ANALYSIS_GROWING_SITES_H

#include "common/account.h"
#include "model/stack.h"

#include <glib.h>

/* `sites` are the Site of blocks, and `iterations` says when each checkpoint was taken. Returns a
 * Site for each stack that grows, the fastest first. Sites without a stack stay apart. */
GArray *growing_sites(const GArray *sites, const double iterations[CHECKPOINTS]);

/* From the first checkpoint to the last. */
Holding site_growth(const Site *site);

/* Of a site as teardown left it. `searched` says whether its `lost` is known. */
Fate site_fate(const Site *site, bool searched);

#endif
