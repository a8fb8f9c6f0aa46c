/* Asks a short-lived worker what a driver or a scenario is. */
#ifndef HOST_SURVEY_H
#define HOST_SURVEY_H

#include "host/drivers.h"
#include "model/scenario.h"

/* From found->location, fills in the rest of `found` but for the label. A driver that does not work
 * gets a problem; false means that no worker could start. */
bool survey_driver(FoundDriver *found, const Options *options, GError **error);

/* Fills in what the module declares. Fails as bad input where it is no scenario. */
bool survey_scenario(Scenario *scenario, const Options *options, GError **error);

#endif
