/* One column of a log while it is read: cells in, values in one unit out. */
#ifndef STORE_CSV_COLUMN_H
#define STORE_CSV_COLUMN_H

#include "model/samples.h"
#include "store/csv/heading.h"
#include "store/csv/layout.h"

typedef struct {
    const char *title; /* as the file has it */
    Heading heading;
    const SizeUnit *size; /* of the values: the heading's, or the first cell's */
    GArray *values;       /* double; NAN where not sampled */
    size_t numbers;
    size_t texts;
    bool fractions;
    GError *first_text; /* the complaint, should this turn out to be a column of numbers */
} LogColumn;

void csv_column_init(LogColumn *column, const char *title);
void csv_column_clear(LogColumn *column);

/* Appends a value. The layout learns the decimal mark from the first number that shows it. */
bool csv_column_add(LogColumn *column, const char *text, size_t line, Layout *layout,
                    GError **error);

/* After the last row: fails for a column of numbers with text among them. */
bool csv_column_check(const LogColumn *column, GError **error);
bool csv_column_is_numeric(const LogColumn *column);

/* Moves the values into the table, in bytes where their unit is certain. */
bool csv_column_move(LogColumn *column, Samples *samples, GError **error);

#endif
