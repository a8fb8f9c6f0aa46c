/* Numbers as people read them. A Figure is returned by value, so it needs no freeing:
 *     printf("%s", figure_size(bytes).text);
 * Its text lives only to the end of that statement, unless the Figure is kept in a variable.
 * NAN and the infinities read "?". */
#ifndef PRESENT_FIGURE_H
#define PRESENT_FIGURE_H

#include "protocol/metric.h"

typedef struct {
    char text[48];
} Figure;

/* Three digits, or the whole number where it has more: "0.0312", "16", "5,000". */
Figure figure_number(double number);

/* For forecasts: "850", "12,000", "67 million". */
Figure figure_roughly(double number);

/* "16 B", "4,104 B", "12.5 KiB", "225 MiB". */
Figure figure_size(double bytes);

/* For a scale: the size in the unit that `like` would get, and how many bytes that unit is. */
Figure figure_size_in(double bytes, double like);
double figure_size_unit(double bytes);

/* A size, a time or a plain number, by the unit. */
Figure figure_amount(double value, Unit unit);

/* A one-time cost, never below 0, since memory that was given back is none. A count is whole. */
Figure figure_cost(double value, Unit unit);

/* An upper bound, rounded up to two digits so that it still holds. Never below 0. */
Figure figure_bound(double value, Unit unit);

/* "850 µs", "3.2 s". */
Figure figure_seconds(double seconds);

#endif
