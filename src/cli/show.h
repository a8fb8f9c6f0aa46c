/* What a command that has measured shows of its run. */
#ifndef CLI_SHOW_H
#define CLI_SHOW_H

#include "base/error.h"
#include "model/run.h"

/* Prints the table, or the JSON document, then writes the plots and the page and says where. */
bool show_run(const Run *run, bool json, GError **error);

#endif
