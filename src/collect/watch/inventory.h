/* From a process's sites to its origins, which are not yet judged. */
#ifndef COLLECT_WATCH_INVENTORY_H
#define COLLECT_WATCH_INVENTORY_H

#include "collect/watch/process.h"

/* Each adds Origin to `origins`. */
void inventory_add_objects(GPtrArray *origins, const Process *process, SeriesId marker);
void inventory_add_heap(GPtrArray *origins, const Process *process, SeriesId marker);

#endif
