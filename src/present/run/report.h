/* What every command that makes or reads a run shows of it. */
#ifndef PRESENT_RUN_REPORT_H
#define PRESENT_RUN_REPORT_H

#include "base/error.h"
#include "model/run.h"

#include <stdio.h>

#define REPORT_PAGE "report.html"

/* The verdict table. Colour only on a terminal, and not with NO_COLOR. */
void report_table(FILE *out, const Run *run);

/* Draws the plots and report.html in run->dir. Without gnuplot it says so, writes the page without
 * plots and succeeds. */
bool report_write(const Run *run, GError **error);

#endif
