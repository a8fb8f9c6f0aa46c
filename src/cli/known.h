/* --known FILE, for every command that takes it. */
#ifndef CLI_KNOWN_H
#define CLI_KNOWN_H

#include "base/error.h"
#include "model/comparison.h"

extern const GOptionEntry known_options[];

/* After cli_parse: reads the file, if one was given. */
bool known_take(GError **error);

/* Marks what the file covers in a run whose causes are assigned, and names the lines that have
 * expired or whose causes are gone. Without a file, this and the next do nothing. */
void known_apply_to_run(Run *run);
void known_apply_to_comparison(Comparison *comparison);

#endif
