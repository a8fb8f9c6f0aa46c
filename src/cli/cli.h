/* What the commands share. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "analysis/gate.h"
#include "model/comparison.h"
#include "present/document/document.h"

/* main.c: parses the command line, and runs a command. Each is one file that ends in a Command. */

/* One use of a command. */
typedef struct {
    char **argv;            /* as given, from the command's name on */
    char **arguments;       /* the words that are no options, and all those after "--" */
    Options options;        /* checked, and without scenarios. The time is 0 where none was given */
    double footprint_limit; /* in percent; NAN where none was given */
    Gate gate;
    bool has_fail_on;
    bool has_min_time; /* even one of 0, which turns a command's default off */
    Status status;     /* to exit with, where the command has no error */
} Invocation;

typedef struct {
    const char *name;
    const char *arguments; /* "[SCENARIO...]" */
    const char *summary;   /* one line, for `clleak --help` */
    const char *details;   /* for its own --help; optional */
    const char *example;
    const GOptionEntry *options[10]; /* tables, in the order of its --help */
    bool (*main)(Invocation *invocation, GError **error);
    Status (*exit_status)(Status status); /* optional; it has the last word, even on an error */
} Command;

/* Types for a GOptionEntry. Those for text leave the bytes alone in any locale. */
#define ARG_TEXT G_OPTION_ARG_FILENAME
#define ARG_TEXTS G_OPTION_ARG_FILENAME_ARRAY
#define ARG_FLAG G_OPTION_ARG_NONE

/* Rows that several commands' tables have. */
#define JSON_OPTION                                                                                \
    "json", 0, 0, ARG_FLAG, &wants_json, "Print one JSON document and nothing else", NULL
#define NEW_RUN_OPTION(output)                                                                     \
    "output", 'o', 0, ARG_TEXT, output,                                                            \
        "A new directory for the run (default: results/<UTC time>)", "DIR"

extern gboolean wants_json;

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

/* exports.c: the files that a CI server reads. Each call writes those that the options ask for. */

/* --junit FILE and --markdown FILE. */
extern const GOptionEntry export_options[];

bool exports_write_run(const Run *run, const Gate *gate, GError **error);

bool exports_write_comparison(const Comparison *comparison, const Document *document,
                              GError **error);

/* For a command that has failed before it wrote them, so that the server does not show an earlier
 * job's files. */
void exports_write_error(const GError *error);

/* gate.c: --fail-on and --tolerate, and the exit status that they give. */

extern const GOptionEntry gate_options[];

bool gate_take(const Command *command, Invocation *invocation, GError **error);

/* A result that fails the gate wins over one that it cannot decide. Says which those are, and which
 * leaks are tolerated. */
Status gate_exit_status(const Gate *gate, const Run *run);

/* How `run`, `explore` and `watch` end: it shows the run, exports it and sets the status. A run
 * that is partial, or that fails the optional check, is an error once it has been shown. */
typedef bool (*RunCheck)(const Run *run, GError **error);
bool gate_conclude(Invocation *invocation, Run *run, RunCheck check, GError **error);

/* known.c: --known FILE, for every command that takes it. */

extern const GOptionEntry known_options[];

/* Reads the file, if one was given. */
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
/* --footprint. */
extern const GOptionEntry footprint_options[];

/* Checks what those tables were given, and fills the invocation but for its scenarios. */
bool options_take(const Command *command, Invocation *invocation, GError **error);

/* Adds the scenarios and the programs. `words` are the last of the invocation's arguments. */
bool options_take_scenarios(Invocation *invocation, char *const *words, GError **error);

/* Leaves `seconds` as it is where `text` is NULL. */
bool options_take_seconds(const char *option, const char *text, double *seconds, GError **error);

/* Likewise, for a whole number from 1. */
bool options_take_count(const char *option, const char *text, guint64 most, guint64 *count,
                        GError **error);

/* Likewise, for a size such as 512M. */
bool options_take_size(const char *option, const char *text, guint64 *bytes, GError **error);

/* show.c: prints documents and writes pages, and shows a run: its table, its plots and its page. */

#define REPORT_PAGE "report.html"

/* Prints `json` on stdout and frees it, or where that is NULL prints the document. */
void cli_print(const Document *document, char *json);

/* Writes to `output`, a file that ends in .html or else a directory to hold `name`. Without one
 * it writes `name` in `dir`, and only says so where it cannot: the runs may be read-only. */
bool page_write(const Document *document, const char *output, const char *dir, const char *name,
                GError **error);

/* Prints the table, or the JSON document. */
void show_verdicts(const Run *run);

/* Writes the plots and the page in run->dir. Without gnuplot it says so, writes the page without
 * plots and succeeds. */
bool show_write_report(const Run *run, GError **error);

/* For a command that has measured: stores the run with its causes, does both, and says where the
 * files are. The verdicts are printed even where nothing can be stored. */
bool show_run(Run *run, GError **error);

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
