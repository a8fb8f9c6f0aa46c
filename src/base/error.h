/* Errors travel as GError, and their code is the exit status that they call for. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    STATUS_DONE = 0,
    STATUS_GATE_FAILED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_UNABLE = 3,        /* could not measure or could not write */
    STATUS_SKIP_COMMIT = 125, /* only with --bisect */
} Status;

/* Sets `error` and returns false. */
bool fail(GError **error, Status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Prints the error on stderr. One that came straight from GLib gives STATUS_UNABLE. */
Status report_error(const GError *error);

/* One line on stderr, after "clleak: ". */
void notice(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
