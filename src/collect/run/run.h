/* Plans a run of scenarios, and measures it. */
#ifndef COLLECT_RUN_RUN_H
#define COLLECT_RUN_RUN_H

#include "host/process.h"

/* scenarios.c: which scenarios a command line means. */

/* A Scenario for each one that the names, globs, "all" and paths stand for, and for each command
 * line in `programs`. With neither, the core six. */
GPtrArray *scenarios_resolve(char *const *arguments, char *const *programs, GError **error);

/* Whether the argument is a stored run. The name of a built-in scenario never is. */
bool names_run(const char *argument);

/* A Scenario for each that the run has a result of, and for each suspect that its search left. */
GPtrArray *scenarios_of_run(const Run *run, GError **error);

/* Whether it ends like a C or C++ file. */
bool names_source(const char *argument);

/* Every built-in Scenario, with what it declares: the core six, then the rest by name. */
GPtrArray *scenarios_catalogue(const Options *options, GError **error);

/* compile.c */

/* Whether the C compiler is installed. */
bool scenario_has_compiler(void);

/* Compiles a user's scenario into `dir`. The compiler's own messages go to stderr as they are. */
bool scenario_compile(Scenario *scenario, const Source *source, const Options *options,
                      const char *dir, GError **error);

/* plan.c: what a run will measure. */

typedef struct {
    Options options;      /* with the default limits filled in */
    bool shares_gpus;     /* -j was given, so several workers may use one GPU */
    bool spares_stuck;    /* nothing is started on a device whose worker cannot be killed */
    GPtrArray *scenarios; /* Scenario */
    GPtrArray *sources;   /* Source, as it was when compiled, or NULL, for each scenario */
    GPtrArray *drivers;   /* FoundDriver */
    char *modules;        /* the temporary directory of the user's own scenarios, or NULL */
    bool replays;         /* it holds a SEQUENCE_MODULE for each of them, so nothing is compiled */
} Plan;

/* Resolves the scenarios, compiles the user's own and finds the drivers. Writes no run. */
Plan *plan_new(const Options *options, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* The same for the scenarios of a stored run. What the options leave open is as it was there. */
Plan *plan_again(const Options *options, const Run *run, GError **error);

/* The two halves of plan_new, for scenarios that are only known later. */
Plan *plan_without_scenarios(const Options *options, GError **error);
bool plan_set_scenarios(Plan *plan, char *const *arguments, GError **error);

/* measure.c: the whole of `clleak run` but for its output. */

/* Runs the plan into `dir`, made by store_create, with progress on stderr. run.json is saved after
 * each result. Ctrl-C gives a run that is not complete; NULL means that writing failed,
 * or that the machine made a worker fail. */
Run *measure(const Plan *plan, const char *dir, GError **error);

/* Fails for a run in which no scenario could start. */
bool measure_check(const Run *run, GError **error);

/* task.c: one scenario on one device. */

typedef enum { TASK_WAITING, TASK_MEASURING, TASK_TRACING, TASK_DONE } TaskState;

typedef struct {
    const Options *options;
    const FoundDriver *found;
    const Device *device;
    const Scenario *scenario;
    const char *run_dir;
    char *stem;          /* its files in the run directory, without an extension */
    Result *result;      /* the task's own until it is done; the run holds a copy */
    bool awaits_end;     /* an earlier measurement found a leak that may be a cache */
    double seconds_used; /* by that one */
    TaskState state;
    Result *published;       /* its copy in the run, or NULL */
    _Atomic guint iteration; /* for the progress line */
} Task;

/* One without a scenario. */
Job device_job(JobKind kind, const FoundDriver *found, const Device *device,
               const Options *options);

/* The job that measures it. */
Job task_job(const Task *task);

/* Puts the library that sees each OpenCL call in front of the loader. */
void job_follow_calls(Job *job);

/* Makes a worker's sandbox, and has a program start in it. */
Sandbox *task_sandbox(const Task *task, Job *job, GError **error);

/* Runs the first worker and judges its samples. False means that writing failed, or that the
 * machine made the worker fail. */
bool task_measure(Task *task, GError **error);

/* Whether a longer measurement, for which there is time, could show the leak to be a cache. */
bool task_may_be_cache(const Task *task);

/* evidence.c: the second worker. */

/* Whether a second worker could add stacks or reference counts to the result. */
bool task_wants_evidence(const Task *task);

/* Gives the result the account that the worker has kept in `records` so far. */
void task_read_account(const Task *task, const Session *session, const char *records);

/* Runs the second worker. Whatever goes wrong there ends up in the result's stacks_note. */
void task_gather_evidence(Task *task);

/* programs.c: a scenario that is a program. */

/* Whether it is a path, an executable in this directory, or a source with a main. */
bool names_program(const char *argument);
Scenario *program_new(char *const *command, GError **error);
/* The command, quoted as for a shell. */
char *program_line(char *const *command);
/* Sets the options' programs from the lines of these files and from a command. Either may be NULL.
 */
bool programs_take(Options *options, char *const *files, char *const *command, GError **error);

/* Concludes the result, and returns false, where the file is nothing to preload a worker into. */
bool program_check_file(const Task *task);
void program_prepare(const Task *task, Job *job, Sandbox *sandbox);
/* Makes the ending that of an unsupported scenario where the program skips or cannot be repeated.
 */
void program_check_ending(const Task *task, Session *session, const char *log);

/* progress.c: progress on stderr: a line that is rewritten on a terminal, else a line for each
 * result. */

void progress_show(const Task *tasks, size_t count);
void progress_task_done(const Task *tasks, size_t count, const Task *task);

/* Replaces the live line, where there is one. An empty line clears it. */
void progress_line(const char *line);

#endif
