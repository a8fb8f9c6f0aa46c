/* What the tests of this directory share. All of it works in the running test's directory. */
#ifndef RELEASED_RELEASED_H
#define RELEASED_RELEASED_H

#include "support/program.h"

#define RELEASED_DIR SOURCE_DIR "/tests/released"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

#define FORMAT(...) test_keep(g_strdup_printf(__VA_ARGS__))

/* Has the current clleak go through these parts of `record`, such as "versions ticket". The
 * drivers are installed even with none. */
void record(const char *parts);

/* Copies everything in stored/ to old/. */
void copy_stored(void);

/* Runs clleak, without gnuplot and with no driver installed, and checks its exit status. The
 * arguments are split as a shell would split them. */
Outcome *expect(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* NULL after a failed check. */
json_t *load_json(const char *path);

/* The first element of `array` that has this scenario and, unless it is NULL, this metric. */
json_t *find_entry(json_t *array, const char *scenario, const char *metric);

#endif
