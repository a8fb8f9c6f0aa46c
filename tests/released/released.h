/* What the tests of this directory share. All of it works in the running test's directory. */
#ifndef RELEASED_RELEASED_H
#define RELEASED_RELEASED_H

#include "support/program.h"

#define RELEASED_DIR SOURCE_DIR "/tests/released"
#define STORED_7653BFD RELEASED_DIR "/stored-7653bfd"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

#define FORMAT(...) test_keep(g_strdup_printf(__VA_ARGS__))

/* Has the current clleak go through these parts of `record`, such as "versions ticket". The
 * drivers are installed even with none. */
void record(const char *parts);

/* These copy everything in stored/, or in stored-7653bfd/, to old/. */
void copy_stored(void);
void copy_stored_7653bfd(void);

/* Runs clleak, without gnuplot and with no driver installed, and checks its exit status. The
 * arguments are split as a shell would split them. */
Outcome *expect(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* NULL after a failed check. */
json_t *load_json(const char *path);

/* The first element of `array` that has this scenario and, unless it is NULL, this metric. */
json_t *find_entry(json_t *array, const char *scenario, const char *metric);

/* Every value of `stored` is at the same place in `got`, which may have more keys. Keys in
 * `except` may differ, at any depth. */
void check_kept(json_t *stored, json_t *got, const char *path, const char *const *except);
#define EXCEPT(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Checks the word that `compare` or `nightly` has for this scenario and metric. */
void check_change(const Outcome *outcome, const char *scenario, const char *metric,
                  const char *want);

#endif
