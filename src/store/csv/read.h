/* Reads the samples that clleak stored, strictly and apart from the reader of people's logs. */
#ifndef STORE_CSV_READ_H
#define STORE_CSV_READ_H

#include "base/error.h"
#include "model/samples.h"

/* Leaves out the columns that are empty, or only stored for reference. Whatever is wrong with the
 * file is bad input. */
Samples *csv_read_samples(const char *path, GError **error);

#endif
