/* Reads a table of samples: a run's own CSV, or anybody's memory log. */
#ifndef STORE_CSV_READ_H
#define STORE_CSV_READ_H

#include "base/error.h"
#include "model/samples.h"

/* Keeps the columns that can be fitted, under the names that they have as metrics. Whatever is
 * wrong with the file is bad input. A header without rows gives a table without columns. */
Samples *csv_read_samples(const char *path, GError **error);

/* What the reader made of a log, for telling its owner. */
typedef struct {
    char *counter;  /* the heading of the column that counts iterations; NULL where rows do */
    char *left_out; /* the headings of the other columns that are not fitted; NULL for none */
} LogNotes;

void log_notes_clear(LogNotes *notes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LogNotes, log_notes_clear)

/* As csv_read_samples, but a file with nothing to fit is bad input too. */
Samples *csv_read_log(const char *path, LogNotes *notes, GError **error);

#endif
