/* What `list --json` prints. */
#ifndef STORE_LIST_JSON_H
#define STORE_LIST_JSON_H

#include <glib.h>

char *store_scenarios_json(const GPtrArray *scenarios); /* Scenario */
char *store_drivers_json(const GArray *drivers);        /* ListedDriver */

#endif
