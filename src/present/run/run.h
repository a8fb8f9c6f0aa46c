/* Shows a run: in the terminal, as a page and in a summary. */
#ifndef PRESENT_RUN_RUN_H
#define PRESENT_RUN_RUN_H

#include "model/result.h"
#include "model/run.h"
#include "model/samples.h"
#include "present/chart/chart.h"
#include "present/document/document.h"

/* advice.c: whose fault one thing is, where it happens, and how to mend it. */

/* "Your program", "Your scenario" or "The scenario". */
const char *advice_subject(const Result *result);

char *advice_on_misuse(const Misuse *misuse, const Result *result);
char *advice_on_failure(const Result *result);

/* NULL where there is no more to say than the finding's clause. */
char *advice_on_finding(const Finding *finding, const Result *result);

/* "made at app.c:42", and the sentence that says how to mend that site. */
char *advice_where(const Site *site, const Result *result);
char *advice_cure(const Site *site, const Result *result);

/* answer.c: the sentences that a result opens with. */

/* Adds a paragraph for each thing that the result shows, the gravest first. */
void answer_add(Document *document, const Result *result);

/* The same for a run. Of many results it adds the tally, and the few that are worst. */
void answer_add_run(Document *document, const Run *run);

/* causes.c: a run's causes: their titles, and the table that leads its summary and its page. */

/* "llvm::sys::RemoveFileOnSignal in libLLVM.so.15, via clBuildProgram, leaks live heap". */
char *words_cause(const Cause *cause);

/* "build, lifecycle and 9 more". */
char *words_some_names(char *const *names);

/* Adds nothing for a run without causes. Each has its title. On the page, each links to the
 * plainest result that shows it, and to that one's source. */
void causes_add_table(Document *document, const Run *run, bool on_page);

/* Adds a warning for each line of --known that has expired or is not needed. */
void causes_add_stale_known(Document *document, const Run *run);

/* evidence.c: what a result's verdict rests on, in full. */

/* The one-time costs, the backtraces, the stacks that grow or keep references, and the cases. */
void evidence_add_findings(Document *document, const Result *result);

/* How much of each list is shown. */
typedef struct {
    guint stacks;
    guint threads;
    guint frames;
} StackLimits;

/* The tables and lists that the page and a ticket have in common. */
void evidence_add_costs(Document *document, const Result *result);
void evidence_add_stacks(Document *document, const Result *result, StackLimits limits);
void evidence_add_metrics(Document *document, const Result *result);
void evidence_add_balances(Document *document, const Result *result);

/* The last lines of what a process printed, as a code block. */
void evidence_add_output(Document *document, const char *output);

/* inventory.c: what a watched program had alive when it had done its last work, and from where. */

/* Each adds nothing for a result without sites. */

/* The first rows, under a heading that names the result. */
void inventory_add_summary(Document *document, const Result *result);

/* All rows, each with its stack, and the curves of the first. */
void inventory_add_whole(Document *document, const Result *result);

/* plot.c: a result's plot: for each metric the whole curve, and the growth after warm-up with its
 * fit. */

/* It has no panels where there are too few samples to draw. */
Chart *plot_chart(const Result *result, const Samples *samples);

/* One wide panel for each metric that leaks in its own right. Without one, the whole run of the
 * headline metric. */
Chart *plot_leaks_chart(const Result *result, const Samples *samples);

/* table.c and page.c: what every command that makes or reads a run shows of it. */

/* Prints the verdicts: a table for each driver and device, then the tally. */
void report_table(FILE *out, const Run *run);

/* Adds the same for a CI job's summary, which may be cut short: the tally and the worst first. */
void report_add_summary(Document *document, const Run *run);

/* The whole run, for report.html. `charts` has one for each of the run's results, in its order, and
 * `logs` the end of its log or NULL. The document takes the charts, but not the array. */
Document *report_page(const Run *run, const GPtrArray *charts, const GPtrArray *logs);

/* Makes the latest text a link to the result's card on that page, or to a file of the run. */
void page_link_result(Document *document, const Run *run, const Result *result, const char *hint);
void page_link_file(Document *document, const char *relative);

/* The system and the hardware. Nothing in it tells which machine it is. */
void provenance_add_machine(Document *card, const Machine *machine);

/* summary.c: the parts that a run's table, its page and its JUnit export have in common. */

/* That of its verdict, unless that would be an all-clear which the result does not give. */
Tone summary_tone(const Result *result);

/* For each driver and device, in order of appearance, an array that borrows its results. */
GPtrArray *summary_by_device(const GPtrArray *results);

/* Growth per iteration, for a cell: "+16 B", "no leak above 0.5 B", "+3 B so far" or "?". Growth is
 * named with `name`, unless that is NULL. */
char *summary_rate(const Metric *metric, const char *name);

/* The same for the result, naming a leak that is not the heap's: "+1 cl_mem every 4". It is empty
 * without samples. */
char *summary_growth(const Result *result);

/* Adds the cell of the one-time cost: the heap's, or without a heap the headline metric's. With
 * `parts`, three more follow, for loading the driver, setup and the loop. */
void summary_add_cost_cells(Document *document, const Result *result, bool parts);

/* Adds the item "blame: driver (culprit: libpocl.so.2)". `culprit` may be NULL. */
void summary_add_blame(Document *document, const char *blame, const char *culprit);

/* Adds an item for all that words_sentence leaves out: each leak with its forecast, the blame, the
 * top stack, the cases. */
void summary_add_notes(Document *document, const Result *result);

/* Adds what a search has not looked at, and returns whether there is any. It may be NULL. */
bool summary_add_search_gaps(Document *document, const Explored *explored);

/* Adds how far a search got. */
void summary_add_search(Document *document, const Explored *explored);

/* The same for a run of `explore`, and a warning for a run that did not finish. */
void summary_add_extent(Document *document, const Run *run);

#endif
