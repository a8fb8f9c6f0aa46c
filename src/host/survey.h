#ifndef HOST_SURVEY_H
#define HOST_SURVEY_H

#include "host/drivers.h"

/* Asks a worker what the driver at found->location is, and fills in the rest of `found` but for
 * the label. A driver that does not work gets a problem; false means that no worker could start. */
bool survey_driver(FoundDriver *found, const Options *options, GError **error);

#endif
