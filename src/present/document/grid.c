#include "present/document/grid.h"

#include "base/text.h"

#include <string.h>
#include <unistd.h>

enum { LINE_WIDTH = 100, GAP = 2, NO_COLUMN = -1 };

typedef struct {
    char *text;
    Tone tone;
    int column; /* NO_COLUMN for a line of its own */
    int indent;
    bool rest; /* it runs across the remaining columns */
} Cell;

struct Grid {
    char *alignment;
    int *widths;
    int next_column;
    GArray *cells; /* Cell */
};

Tone verdict_tone(Verdict verdict)
{
    static const Tone tones[] = {
        [VERDICT_FLAT] = TONE_GOOD,         [VERDICT_ONE_TIME] = TONE_GOOD,
        [VERDICT_INCONCLUSIVE] = TONE_WARN, [VERDICT_LEAK] = TONE_BAD,
        [VERDICT_UNSUPPORTED] = TONE_DIM,
    };
    return verdict_is_failure(verdict) ? TONE_FAILED : tones[verdict];
}

static void cell_clear(gpointer cell)
{
    g_free(((Cell *)cell)->text);
}

Grid *grid_new(const char *alignment)
{
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){g_strdup(alignment), g_new0(int, strlen(alignment)), 0,
                   g_array_new(FALSE, FALSE, sizeof(Cell))};
    g_array_set_clear_func(grid->cells, cell_clear);
    return grid;
}

void grid_free(Grid *grid)
{
    g_free(grid->alignment);
    g_free(grid->widths);
    g_array_unref(grid->cells);
    g_free(grid);
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar c = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return width;
}

static char *G_GNUC_PRINTF(1, 0) format_line(const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    return text_one_line(text);
}

void grid_cell(Grid *grid, Tone tone, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const Cell cell = {format_line(format, args), tone, .column = grid->next_column};
    va_end(args);
    g_array_append_val(grid->cells, cell);
    grid->widths[cell.column] = MAX(grid->widths[cell.column], width_of(cell.text));
    grid->next_column = grid->alignment[cell.column + 1] ? cell.column + 1 : 0;
}

void grid_titles(Grid *grid, const char *const *titles)
{
    for (size_t i = 0; grid->alignment[i]; i++)
        grid_cell(grid, TONE_DIM, "%s", titles[i]);
}

void grid_rest(Grid *grid, Tone tone, const char *text)
{
    const Cell cell = {text_one_line(text), tone, grid->next_column, .rest = true};
    g_array_append_val(grid->cells, cell);
    grid->next_column = 0;
}

void grid_line(Grid *grid, Tone tone, int indent, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const Cell cell = {format_line(format, args), tone, NO_COLUMN, .indent = indent};
    va_end(args);
    g_array_append_val(grid->cells, cell);
    grid->next_column = 0;
}

void grid_blank_line(Grid *grid)
{
    grid_line(grid, TONE_PLAIN, 0, "%s", "");
}

/* Breaks between words, and indents what runs over a little further. */
static char *wrap(const Cell *line)
{
    g_auto(GStrv) words = g_strsplit(line->text, " ", -1);
    GString *wrapped = g_string_new(NULL);
    int used = line->indent;
    for (char **word = words; *word; word++) {
        if (word > words && used + 1 + width_of(*word) > LINE_WIDTH) {
            used = line->indent + GAP;
            g_string_append_printf(wrapped, "\n%*s", used, "");
        } else if (word > words) {
            used++;
            g_string_append_c(wrapped, ' ');
        }
        used += width_of(*word);
        g_string_append(wrapped, *word);
    }
    return g_string_free(wrapped, FALSE);
}

static void print_text(FILE *out, int spaces, const char *text, Tone tone)
{
    static const char *const codes[] = {
        [TONE_BOLD] = "1",  [TONE_DIM] = "2",    [TONE_GOOD] = "32",
        [TONE_WARN] = "33", [TONE_BAD] = "1;31", [TONE_FAILED] = "1;35",
    };
    if (!codes[tone])
        fprintf(out, "%*s%s", spaces, "", text);
    else
        fprintf(out, "%*s\033[%sm%s\033[0m", spaces, "", codes[tone], text);
}

static bool wants_colour(FILE *out)
{
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(fileno(out)) && !(no_colour && *no_colour) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

/* Padding is owed until text follows it, so that no line ends in spaces. Returns what is owed. */
static int print_cell(const Grid *grid, FILE *out, const Cell *cell, int owed)
{
    if (cell->column == NO_COLUMN) {
        g_autofree char *wrapped = wrap(cell);
        print_text(out, cell->indent, wrapped, cell->tone);
        return 0;
    }
    const bool rest = cell->rest;
    const int padding = rest ? 0 : grid->widths[cell->column] - width_of(cell->text);
    if (!*cell->text)
        return owed + GAP + padding;
    const bool right = !rest && grid->alignment[cell->column] == 'r';
    print_text(out, owed + GAP + (right ? padding : 0), cell->text, cell->tone);
    return right ? 0 : padding;
}

void grid_print(const Grid *grid, FILE *out)
{
    const bool colour = wants_colour(out);
    int owed = 0;
    for (guint i = 0; i < grid->cells->len; i++) {
        Cell cell = g_array_index(grid->cells, Cell, i);
        cell.tone = colour ? cell.tone : TONE_PLAIN;
        owed = print_cell(grid, out, &cell, owed);
        if (i + 1 == grid->cells->len || g_array_index(grid->cells, Cell, i + 1).column <= 0) {
            fputc('\n', out);
            owed = 0;
        }
    }
}
