/* Reads and writes runs, and what lies beside them. docs/formats.md describes the formats. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "model/comparison.h"
#include "model/leak_report.h"
#include "model/run.h"
#include "model/samples.h"
#include "model/source.h"
#include "model/ticket.h"

#include <stdio.h>

/* The run directory. Only src/store knows its formats; docs/formats.md describes them. */

/* Creates a new, empty run directory: `path`, or with NULL results/<UTC time>. Returns its path. */
char *store_create(const char *path, GError **error);
/* As store_create, for PARENT/<UTC time>. */
char *store_create_in(const char *parent, GError **error);

/* Replaces run->dir/run.json atomically. */
bool store_save(const Run *run, GError **error);

/* Whether `path` is a directory that holds a run.json, or is a run.json. */
bool store_is_run(const char *path);

/* Takes a run directory or its run.json. Whatever is wrong with it is bad input. */
Run *store_load(const char *path, GError **error);
/* The same for reading thousands of runs, whose stacks would be most of their memory. */
Run *store_load_without_stacks(const char *path, GError **error);

/* Loads what a command line calls RUN or RUN:DRIVER. Sets `driver` to the label, which the run
 * owns, or to NULL. A path that is a run as it stands is never split, so it may hold colons. */
Run *store_load_selection(const char *argument, const char **driver, GError **error);

/* Pairing takes time by the square of a run's size, so a run beyond any real one is bad input. */
bool store_check_comparable(const Run *run, GError **error);

/* The real path of a file that the run names. One that is missing, or that leads out of the run
 * directory by ".." or by a link, is bad input. */
char *store_path(const Run *run, const char *relative, GError **error);

#define LARGEST_SAMPLES ((size_t)2 << 30)
#define LARGEST_LOG ((size_t)64 << 20)

/* The text, as valid UTF-8, of the samples or the log that the run names, which may be packed. */
char *store_read_text(const Run *run, const char *relative, size_t limit, GError **error);

/* The result's samples. Columns that are only stored for reference are left out. */
Samples *store_load_samples(const Run *run, const Result *result, GError **error);

/* A path for a new result's files, without an extension, that no result of the run uses yet:
 * "DRIVER/SCENARIO", extended by the variant and, where the driver has several, the device. */
char *store_stem(const Run *run, const Result *result);

/* Where the result's plot belongs: beside its samples, with this extension ("svg"). The directory
 * is checked as by store_path. */
char *store_plot_path(const Run *run, const Result *result, const char *extension, GError **error);

/* The text of its run.json. */
char *store_run_json(const Run *run);

/* What a stored text is, to somebody who is sent the run. */
typedef enum {
    TEXT_CODE,    /* clleak's own word, or the name of code */
    TEXT_NAME,    /* of a driver, a program or a part of the machine, which may hold a person's */
    TEXT_PATH,    /* of a library or a source file */
    TEXT_FREE,    /* a message or a setting, which may repeat anything */
    TEXT_PRIVATE, /* not known to be needed */
} TextKind;

/* Visits each stored text. The visitor may replace it, or remove it by leaving NULL. */
typedef void (*TextVisitor)(void *data, TextKind kind, char **text);
void store_visit_texts(Run *run, TextVisitor visit, void *data);

/* baseline.c: baseline.json, which points into the runs that lie beside it. docs/nightly.md
 * describes it. */

typedef enum {
    BASELINE_TO_JUDGE,   /* a run that is missing is an error */
    BASELINE_TO_REPLACE, /* such a run is forgotten, with the scenarios that rest on it */
    BASELINE_TO_SHOW,    /* likewise, and the runs are loaded without their stacks */
} BaselineUse;

bool store_has_baseline(const char *dir);

/* An empty baseline where `dir` has none. */
Baseline *store_load_baseline(const char *dir, BaselineUse use, GError **error);

/* Every result of the baseline must be of a run directly in its directory. */
bool store_save_baseline(const Baseline *baseline, GError **error);

/* Loads the run of that name once. The baseline owns it. */
const Run *store_baseline_run(Baseline *baseline, const char *name, bool with_stacks,
                              GError **error);

/* The names of the runs that the baseline points into, as a set. */
GHashTable *store_baseline_run_names(const Baseline *baseline);

/* nights.c: a nightly directory: its lock, and which of the runs in it are nights. */

/* The run, inside a night, of the scenarios that were measured again. */
#define NIGHT_AGAIN "again.run"
/* Inside a night: its page against the baseline. */
#define NIGHT_PAGE "compare.html"
/* Inside a night: its search. */
#define NIGHT_SEARCH "explore.run"
/* Beside the nights: the scenarios that their searches have found. */
#define NIGHTS_FOUND "found"

/* Held until it is closed, or until the process dies. */
typedef FILE NightsLock;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NightsLock, fclose)

/* Waits, and says so, while another process holds it, until `gives_up`. The directory must exist.
 */
NightsLock *nights_lock(const char *dir, bool (*gives_up)(void), GError **error);

/* Creates an empty run directory in `dir` that is marked as a night, and returns its path. */
char *nights_begin(const char *dir, GError **error);

/* Keeps the night's outcome, as `nightly --json` prints it. */
bool nights_finish(const char *night, const char *outcome, GError **error);

bool nights_is_night(const char *path);

/* The names of the nights in `dir`, oldest first. A link is not a night. */
GPtrArray *nights_list(const char *dir);

/* Packs the samples and logs of a night, and removes its plots, which its pages hold too. */
bool nights_pack(const char *night, GError **error);

/* Removes the nights that started more than `days` ago, but for the names in the set `kept`. */
bool nights_prune(const char *dir, double days, GHashTable *kept, GError **error);

/* Every run under the directory, at any depth. Links are followed, and no directory is read twice.
 */
RunIndex store_load_index(const char *root);

/* source.c: reads a scenario's source, and keeps it in a run. */

/* Kernels are looked for beside the file, then among the built-in ones. */
Source *source_read(const char *path, GError **error);

/* A source that the run keeps, by its path in the run. */
Source *source_load(const Run *run, const char *path, GError **error);

/* Keeps the source in the run directory, and sets the result's source and source_sha256. */
bool source_store(const Source *source, const Run *run, Result *result, GError **error);

/* The code of a find, closed by a comment with the result's `calls`, `premise`, `listing` and
 * `has_own_kernels`, and with a checksum. */
char *source_with_facts(const char *code, const Result *facts);

/* Gives those to a new result, where the source has that comment and has not been edited. */
void source_take_facts(const Source *source, Result *result);

/* known.c: reads a file of known causes, and adds to one. */

/* A KnownCause for each line. A malformed one is bad input, and is named by its number. */
GPtrArray *store_load_known(const char *path, GError **error);

/* Appends a line for each KnownCause, and leaves the others as they are. It creates the file. */
bool store_add_known(const char *path, const GPtrArray *causes, GError **error);

/* archive.c: compressed files: a ticket's archive, and the packed files of an old night. */

/* The paths of the files below `dir`, relative to it and sorted. */
char **archive_members(const char *dir);

/* Packs them into a new .tar.gz, below the folder `top` and without their owners. */
bool archive_directory(const char *path, const char *dir, const char *top, GError **error);

/* Replaces the file by a packed one, with the name below. One of the two is whole at any moment. */
bool archive_pack(const char *path, GError **error);
char *archive_packed_name(const char *path);
bool archive_is_packed(const char *path);

/* What a packed file held. One that is damaged, or held more than `limit` bytes, is bad input. */
GBytes *archive_unpack(const char *path, size_t limit, GError **error);

/* ticket.c: a ticket on disk: a directory that is also a run of one result, and its archive beside
 * it. */

char *store_ticket_archive_path(const char *dir);

/* Whether neither the directory nor the archive is in the way. */
bool store_ticket_check_place(const char *dir, GError **error);

/* Writes all but the plot and the note. The ticket's run and result then name the new files. */
bool store_ticket_files(Ticket *ticket, const char *dir, GError **error);

/* Then writes the note, and packs the directory. */
bool store_ticket_finish(const Ticket *ticket, const char *note, GError **error);

/* The document that --json prints of a finished ticket. */
char *store_ticket_json(const Ticket *ticket, const char *title);

/* exports.c: what --json prints, other than a run or a ticket. */

char *store_comparison_json(const Comparison *comparison, const ComparisonSentences *sentences);
char *store_night_json(const NightOutcome *night, const ComparisonSentences *sentences);
char *store_added_causes_json(const GPtrArray *causes); /* KnownCause */
char *store_acceptance_json(const Acceptance *acceptance);
char *store_history_json(const History *history, const RunIndex *index);
/* `advice` holds sentences, and `why` the words for each RecordFinding. */
char *store_explanation_json(const Explanation *explanation, const GPtrArray *advice,
                             const char *const *why);
char *store_scenarios_json(const GPtrArray *scenarios); /* Scenario */
char *store_drivers_json(const GPtrArray *drivers);     /* Driver */

/* csv.c: the samples of a run. The reader is strict, unlike that of people's logs. */

/* The file may be packed. Leaves out the columns that are empty, or only stored for reference.
 * Whatever is wrong with the file is bad input. */
Samples *csv_read_samples(const char *path, GError **error);

/* Writes samples row by row, so that a long run need not hold what it only stores. */
typedef struct CsvWriter CsvWriter;

/* Creates the file and its directory. The columns follow "iteration". */
CsvWriter *csv_writer_open(const char *path, const char *const *columns, size_t count,
                           GError **error);

/* NOT_SAMPLED leaves a cell empty. A write error is kept for csv_writer_close. */
void csv_writer_add(CsvWriter *writer, double iteration, const int64_t *values);

/* Frees the writer, whether or not it succeeds. */
bool csv_writer_close(CsvWriter *writer, GError **error);

/* A whole table at once. */
bool csv_write_samples(const char *path, const Samples *samples, GError **error);

/* leak_report.c: reads the report of valgrind's memcheck, LeakSanitizer or AddressSanitizer, which
 * may have been through an e-mail, a CI page or an issue tracker. */

bool leak_report_has_records(GBytes *bytes);
/* Takes any bytes. Fails, as bad input, only where none of them are either tool's. */
LeakReport *leak_report_parse(const char *text, size_t size, GError **error);
/* `path` may be "-". */
LeakReport *leak_report_read(const char *path, GError **error);

#endif
