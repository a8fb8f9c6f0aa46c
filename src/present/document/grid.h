/* Aligned columns for a terminal. All text is made harmless, and measured in screen columns. */
#ifndef PRESENT_DOCUMENT_GRID_H
#define PRESENT_DOCUMENT_GRID_H

#include "model/result.h"

#include <stdio.h>

/* A terminal shows none with NO_COLOR or TERM=dumb. Those from TONE_GOOD on are colours. */
typedef enum {
    TONE_PLAIN,
    TONE_BOLD,
    TONE_DIM,
    TONE_CODE,
    TONE_GOOD,
    TONE_WARN,
    TONE_BAD,
    TONE_FAILED
} Tone;

Tone verdict_tone(Verdict verdict);

typedef struct Grid Grid;

/* `alignment` has an 'l' or an 'r' for each column. */
Grid *grid_new(const char *alignment);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* Adds a row of titles, one for each column. */
void grid_titles(Grid *grid, const char *const *titles);

/* Fills the next cell. A row ends with its last column, or at a grid_line. */
void grid_cell(Grid *grid, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Ends the row with text that runs across the remaining columns. */
void grid_rest(Grid *grid, Tone tone, const char *text);

/* Adds a line that ignores the columns, such as a heading or a note, wrapped at 100 columns. */
void grid_line(Grid *grid, Tone tone, int indent, const char *format, ...) G_GNUC_PRINTF(4, 5);

void grid_blank_line(Grid *grid);

/* Rows are indented by two spaces. */
void grid_print(const Grid *grid, FILE *out);

#endif
