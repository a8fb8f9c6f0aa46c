/* What the commands share. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "analysis/gate.h"
#include "model/comparison.h"
#include "model/history.h"
#include "model/run.h"
#include "present/document/document.h"
#include "util/util.h"

/* cli.c: what the commands share. Each command is one file that ends in a Command. */

typedef struct {
    const char *name;
    const char *arguments; /* "[SCENARIO...]" */
    const char *summary;   /* one line, for `clleak --help` */
    const char *details;   /* for its own --help; optional */
    const char *example;
    Status (*main)(char **argv); /* argv[0] is the command's name */
} Command;

/* Parses the command's options, given as a NULL-ended list of tables, and returns the other
 * arguments. Prints --help and exits where that is asked for. Everything after "--" is an
 * argument. Use G_OPTION_ARG_FILENAME for text: it leaves the bytes alone in any locale. */
char **cli_parse(const Command *command, char **argv, const GOptionEntry *const *tables,
                 GError **error);

/* The --json option, for a command's table. */
GOptionEntry cli_json_option(gboolean *json);

/* Prints `json` on stdout and frees it, or where that is NULL prints the document. */
void cli_print(const Document *document, char *json);

extern const Command command_run, command_explore, command_reduce, command_list, command_analyze,
    command_report, command_compare, command_nightly, command_accept, command_history,
    command_ticket, command_watch, command_explain;

/* choice.c: how `ticket` and `reduce` are told which result to take. */

/* --driver, --device and --variant. */
extern const GOptionEntry choice_options[];

/* Loads a run, or a nightly directory's latest night, and sets `result` to one of its own. */
Run *choice_load(const char *path, char *scenario, const Result **result, GError **error);

/* A run, or the latest finished night of a nightly directory. */
Run *choice_load_run(const char *path, GError **error);

/* exports.c: the files that a CI server reads. Each call writes those that the options asked for.
 */

/* --junit FILE and --markdown FILE. */
extern const GOptionEntry export_options[];

bool exports_write_run(const Run *run, GError **error);

bool exports_write_comparison(const Comparison *comparison, const Document *document,
                              GError **error);

/* For a job that could not measure, so that the server does not show an earlier job's files. Then
 * does as report_error. */
Status exports_report_error(const GError *error);

/* known.c: --known FILE, for every command that takes it. */

extern const GOptionEntry known_options[];

/* After cli_parse: reads the file, if one was given. */
bool known_take(GError **error);

/* Marks what the file covers in a run whose causes are assigned, and names the lines that have
 * expired or whose causes are gone. Without a file, this and the next do nothing. */
void known_apply_to_run(Run *run);
void known_apply_to_comparison(Comparison *comparison, Run *new);

/* options.c: the options of the commands that measure. */

/* --driver, --device, --env, --time and --label. */
extern const GOptionEntry measure_options[];
/* Only --driver and --env. */
extern const GOptionEntry driver_options[];
/* What `run` and `nightly` add: -n, --no-stacks and so on. */
extern const GOptionEntry scenario_options[];
/* --timeout, --max-memory and -j. */
extern const GOptionEntry worker_options[];
/* --max-memory as `watch` has it. */
extern const GOptionEntry memory_options[];
/* --mine. */
extern const GOptionEntry source_options[];
/* --fail-on and --tolerate. */
extern const GOptionEntry gate_options[];
/* --footprint. */
extern const GOptionEntry footprint_options[];

/* After cli_parse: checks what those tables were given and fills `options`, but for its
 * scenarios. The time is 0 where none was given. */
bool options_take(Options *options, GError **error);

/* Adds the scenarios and the programs. `words` is what cli_parse has left of `argv`. */
bool options_take_scenarios(Options *options, char *const *argv, char *const *words,
                            GError **error);

/* As options_take, where --fail-on may also list "status". */
bool options_take_for_watch(Options *options, GError **error);

/* A command's default applies only where it is not, since `--min-time 0` turns that off. */
bool options_min_time_is_given(void);

/* Leaves `seconds` as it is where `text` is NULL. */
bool options_take_seconds(const char *option, const char *text, double *seconds, GError **error);

/* Likewise, for a whole number from 1. */
bool options_take_count(const char *option, const char *text, guint64 most, guint64 *count,
                        GError **error);

/* NAN where none was given. */
bool options_take_footprint(double *percent, GError **error);

const Gate *options_gate(void);

/* Makes the gate fail on any leak, crash or hang, unless --fail-on was given. */
void options_gate_faults_by_default(void);

/* The exit status that the gate gives. A result that fails it wins over one that it cannot decide.
 * Says which those are, and which leaks are tolerated. */
Status options_gate_status(const Run *run);

/* page.c: the page of `compare` and `history`. */

/* -o PATH. */
GOptionEntry page_option(char **output, const char *help);

/* Writes to `output`, a file that ends in .html or else a directory to hold `name`. Without one
 * it writes `name` in `dir`, and only says so where it cannot: the runs may be read-only. */
bool page_write(const Document *document, const char *output, const char *dir, const char *name,
                GError **error);

/* show.c: shows a stored run: its table, its plots and its page. */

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

/* status_line.c: a line at the bottom of the terminal, which another program's output scrolls past.
 */

/* NULL takes it away. Does nothing unless stderr is a terminal that clleak has in the foreground.
 */
void status_line_show(const char *text);

#endif
