/* The run directory. Only src/store knows its formats; docs/formats.md describes them. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/error.h"
#include "model/run.h"
#include "model/samples.h"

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

/* The real path of a file that the run names. One that is missing, or that leads out of the run
 * directory by ".." or by a link, is bad input. */
char *store_path(const Run *run, const char *relative, GError **error);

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

/* Deep copies, made through the stored form. */
Run *store_copy_run(const Run *run);
Result *store_copy_result(const Result *result);
Driver *store_copy_driver(const Driver *driver);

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

#endif
