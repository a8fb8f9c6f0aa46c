/* Shows a stored run: its table, its plots and its page. */
#ifndef CLI_SHOW_H
#define CLI_SHOW_H

#include "base/error.h"
#include "model/comparison.h"
#include "model/history.h"
#include "model/run.h"

#define REPORT_PAGE "report.html"

/* Prints the table, or the JSON document. */
void show_verdicts(const Run *run, bool json);

/* Writes the plots and the page in run->dir. Without gnuplot it says so, writes the page without
 * plots and succeeds. */
bool show_write_report(const Run *run, GError **error);

/* For a command that has measured: stores the run with its causes, does both, and says where the
 * files are. The verdicts are printed even where nothing can be stored. */
bool show_run(Run *run, bool json, GError **error);

/* Draws one result. Without gnuplot, or with nothing to draw, it writes no file and succeeds. */
bool show_write_png(const Run *run, const Result *result, const char *path, GError **error);

/* Groups the results by cause, and gives each cause its title. */
void find_causes(Run *run);

/* Finds the causes that came and went, and returns the exit status. */
Status conclude_comparison(Comparison *comparison);

/* The runs under a directory, each with its causes. */
RunIndex load_index(const char *dir);

/* As store_load, with the blame and the causes that a run of an older clleak lacks. */
Run *load_run(const char *path, GError **error);

/* Puts a watched result's findings in words, for its JSON. */
void word_findings(Result *result);

#endif
