/* Results in plain words, the same in the table, the plots, the pages and tickets. Each char * is
 * newly allocated and may hold a stranger's text: escape it for wherever it goes. */
#ifndef PRESENT_WORDS_H
#define PRESENT_WORDS_H

#include "model/memory_log.h"
#include "model/run.h"
#include "present/figure.h"

/* `text`, or `fallback` where that is NULL or empty. */
const char *words_or(const char *text, const char *fallback);

/* "1 build", "1,000 launches". */
char *words_counted(double count, const char *noun);

/* Adds a sentence, and makes its first letter a capital. */
void say(GPtrArray *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "live heap", "threads", or the metric's own name. */
const char *words_noun(const char *metric);

/* "16 B of live heap per build", "1 cl_mem every 4 launches". `name` is a metric's or an object
 * type's. Without it: "1 every 4 launches". Without `per`: "16 B", "1 every 4". */
char *words_rate(double rate, Unit unit, const char *name, const char *per);

/* For a metric that does not leak: "no leak above 0.5 B/iteration". `per` may be NULL. */
char *words_no_leak(const Metric *metric, const char *per);

/* "leak", "follows live heap", "grows, not counted". */
char *words_metric_verdict(const Metric *metric);

/* "build", "build (fresh-context)". */
char *words_scenario(const Result *result);

/* "Portable Computing Language 7.1", or the driver's label. NULL for an analysed log. */
char *words_driver(const Result *result);

/* What a rate is per: "build", or "iteration" in place of a call's name. */
const char *words_iteration(const Result *result);

/* What its samples are counted in: "iteration" or "second". */
const char *words_step(const Result *result);

/* The verdict in one sentence, with its horizon:
 * "Leaks 16 B of live heap per build, still growing after 1,000 iterations." */
char *words_sentence(const Result *result);

/* The part of that which is about its growth. */
char *words_growth(const Result *result);

/* Why a result without a leak is no all-clear, as a sentence; NULL where it is one. */
char *words_caveat(const Result *result);

/* What each Fate means, as a clause. NULL for an unknown one. */
extern const char *const fate_words[];

/* For a leak: "16 B per build: 1 GiB after 67 million builds". For memory that can be reached, the
 * growth so far in place of a forecast. Only the rate where it is faster
 * than linear, or where the metric has no limit to reach. */
char *words_forecast(const Result *result, const Metric *metric);

/* How a leak of each Shape grows, "in doubling steps"; NULL for a plain line and for no leak. */
extern const char *const shape_words[];

/* The phase and the cause: "crashed in iteration 37: SIGSEGV". NULL without a failure. */
char *words_failure(const Result *result);

/* For each StopReason, "stopped at the memory limit"; NULL where nothing needs saying. */
extern const char *const stop_words[];

/* "device memory not measured (a CPU device)", one clause a reason. NULL where all was measured. */
char *words_not_measured(const Result *result);

/* "3 of 120 cases tried: 2 safe, 1 unsafe". NULL where none was tried. */
char *words_cases(const Result *result);

/* "2 leak, 1 one-time, 3 flat" for these results, worst first; or "no leak: 3 flat". */
char *words_tally(const GPtrArray *results);

/* "failed 2 of 5", for a result of --repeat. */
char *words_failed_share(const Result *result);

/* finding_words.c: whose leak it is and why, in plain words. The text may hold a stranger's. */

/* "application", "driver", "both", "layer", "loader" or "unknown"; NULL where there is nothing to
 * blame for. */
const char *words_blame(const Result *result);

/* What the blame rests on, and what else is known of a watched process, as one clause each. */
char **words_findings(const Result *result);

/* One of them. */
char *words_finding(const Finding *finding, const Result *result);

/* memory_log_words.c */

/* Which columns of each LogTable were taken for what, in a few clauses. */
char **words_log_reading(const GPtrArray *tables);

/* Why a log whose rows may be mixed, or that has a rising uncounted column, is not clean. */
char *words_log_doubt(const Result *result);

/* stack_words.c: sites, frames and stacks. */

/* "cl_mem", "heap", "driver's heap". */
const char *words_site_type(const Site *site);

/* "app.c:42, clCreateBuffer through libclblast.so.1". */
char *words_site(const Site *site);

/* A phrase that can follow "at": "app.c:42, called from app.c:77", "batch.py:11, through pyopencl",
 * "a line of Go that clleak cannot see". For the driver's heap too, it is the user's line. */
char *words_site_place(const Site *site);

/* "500 cl_mem (125 MiB) from test_gpu.py:10, clCreateBuffer". NULL where the phase has no part in
 * any leak. */
char *words_leaks_in_phase(const Result *result, const char *phase);

/* "1 cl_mem (4 KiB)", "16 B of heap". */
char *words_site_amount(const Site *site, guint64 count, double bytes);

/* "100 cl_mem (400 KiB) from app.c:42, clCreateBuffer". */
char *words_site_growth(const Site *site);

/* A demangled C++ name without its template arguments, parameters, return type and anonymous
 * namespaces: "std::vector::push_back", "main::{lambda#1}". Other names stay as they are. */
char *words_function(const char *function);

/* "app.c:42", or as much as is known of the frame. */
char *words_line(const Frame *frame);

/* "from clCreateBuffer at app.c:42". */
char *words_kept_references(const KeptReferences *kept);

/* The stack's short name: "llvm::sys::RemoveFileOnSignal in libLLVM.so.19.1, via clBuildProgram".
 * NULL for an empty stack. */
char *words_culprit(const Stack *stack);

/* "event.c:42, called from queue.c:77": the three innermost lines in the culprit's module and in
 * `library`, which may be NULL. NULL where those have no debug information. */
char *words_source_lines(const Stack *stack, const char *library);

/* "16 B in 1 block per build", "219 B per build, in 1 block every 28 builds". */
char *words_stack_rate(const Stack *stack, const char *per);

/* A numbered line for each of the innermost `most` frames, then "... 12 more". Each line ends in a
 * newline and holds no other control character. */
char *words_stack(const Stack *stack, guint most);

/* watched_words.c: what is known of a watched process beside its verdict: its loop, its phases, how
 * it ended. */

/* Adds a newly allocated clause for each. */
void words_add_watched(GPtrArray *lines, const Result *result);

/* One line for a terminal, while the watch goes on. */
char *words_watch_status(const WatchStatus *status);

#endif
