/* What a watched program had alive when it had done its last work, and from where. */
#ifndef PRESENT_RUN_INVENTORY_H
#define PRESENT_RUN_INVENTORY_H

#include "present/document/document.h"

/* Each adds nothing for a result without origins. */

/* The first rows, under a heading that names the result. */
void inventory_add_summary(Document *document, const Result *result);

/* All rows, each with its stack, and the curves of the first. */
void inventory_add_whole(Document *document, const Result *result);

#endif
