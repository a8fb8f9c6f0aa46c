/* Reads and writes the samples of a run. The reader is strict, unlike that of people's logs. */
#ifndef STORE_CSV_H
#define STORE_CSV_H

#include "model/samples.h"
#include "util/util.h"

#include <stdint.h>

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

#endif
