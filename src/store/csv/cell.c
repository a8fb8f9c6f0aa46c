#include "store/csv/cell.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { LONGEST_NUMBER = 64, EXACT_DIGITS = 15 };

const SizeUnit *csv_size_unit(const char *word)
{
    static const SizeUnit units[] = {
        {"b", 1},        {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30},
        {"tib", 0x1p40}, {"kb", 0},       {"mb", 0},       {"gb", 0},
    };
    static const char *const spellings[][2] = {
        {"byte", "b"},       {"bytes", "b"},   {"k", "kb"},         {"kbytes", "kb"},
        {"kilobytes", "kb"}, {"mbytes", "mb"}, {"megabytes", "mb"}, {"gigabytes", "gb"},
        {"ki", "kib"},       {"mi", "mib"},    {"gi", "gib"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (g_ascii_strcasecmp(word, spellings[i][0]) == 0)
            word = spellings[i][1];
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_ascii_strcasecmp(word, units[i].name) == 0)
            return &units[i];
    return NULL;
}

/* The length of a mark that only ever groups digits: an apostrophe or a no-break or thin space. */
static size_t spacer_length(const char *at)
{
    static const char *const spacers[] = {"'", "\u00a0", "\u202f", "\u2009"};
    for (size_t i = 0; i < G_N_ELEMENTS(spacers); i++)
        if (g_str_has_prefix(at, spacers[i]))
            return strlen(spacers[i]);
    return 0;
}

/* Copies the number at `text` to `plain` as C spells it, given its decimal mark. Returns what
 * follows the number, or NULL where its digits are not grouped in threes. */
static const char *respell(const char *text, char decimal, char *plain)
{
    const char grouping = decimal == '.' ? ',' : '.';
    if (*text == '-' || *text == '+')
        *plain++ = *text++;
    size_t digits = strspn(text, G_CSET_DIGITS);
    const bool may_group = digits >= 1 && digits <= 3 && *text != '0';
    for (;;) {
        plain = mempcpy(plain, text, digits);
        text += digits;
        const size_t gap = *text == grouping ? 1 : spacer_length(text);
        if (gap == 0 || !g_ascii_isdigit(text[gap]))
            break;
        text += gap;
        digits = strspn(text, G_CSET_DIGITS);
        if (!may_group || digits != 3)
            return NULL;
    }
    if (*text == decimal) {
        *plain++ = '.';
        text++;
    }
    const size_t rest = strspn(text, G_CSET_DIGITS "eE+-");
    *(char *)mempcpy(plain, text, rest) = '\0';
    return text + rest;
}

static bool read_as(const char *text, char decimal, Cell *cell)
{
    char plain[LONGEST_NUMBER + 1], *end;
    const char *suffix = respell(text, decimal, plain);
    if (!suffix)
        return false;
    cell->value = g_ascii_strtod(plain, &end);
    suffix += *suffix == ' ' ? 1 : spacer_length(suffix);
    cell->unit = *suffix ? csv_size_unit(suffix) : NULL;
    cell->kind = isfinite(cell->value) ? CELL_NUMBER : CELL_NOT_FINITE;
    cell->mark = strpbrk(text, ".,") ? decimal : 0;
    return end != plain && !*end && (!*suffix || cell->unit);
}

static bool is_one_of(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (g_ascii_strcasecmp(text, *words) == 0)
            return true;
    return false;
}

static CellKind kind_of_word(const char *text)
{
    static const char *const absent[] = {"-", "na", "n/a", "[n/a]", "null", "none", NULL};
    static const char *const not_finite[] = {"nan", "inf", "infinity", "\u221e", NULL};
    if (is_one_of(text, absent))
        return CELL_EMPTY;
    return is_one_of(text + (*text == '-' || *text == '+'), not_finite) ? CELL_NOT_FINITE
                                                                        : CELL_TEXT;
}

static Cell read_spelled_out(const char *text)
{
    Cell point, comma;
    const bool fits = strlen(text) <= LONGEST_NUMBER;
    const bool as_point = fits && read_as(text, '.', &point);
    if (as_point && !point.mark)
        return point;
    const bool as_comma = fits && read_as(text, ',', &comma);
    if (!as_point && !as_comma)
        return (Cell){.kind = kind_of_word(text)};
    if (as_point != as_comma)
        return as_point ? point : comma;
    Cell cell = strchr(text, '.') ? point : comma;
    if (cell.kind == CELL_NUMBER && !strpbrk(text, "eE"))
        cell.kind = CELL_AMBIGUOUS;
    return cell;
}

Cell csv_cell(const char *text)
{
    /* Nearly every cell is a plain whole number. */
    gint64 whole = 0;
    size_t length = 0;
    for (; length < EXACT_DIGITS && g_ascii_isdigit(text[length]); length++)
        whole = whole * 10 + (text[length] - '0');
    if (text[length])
        return read_spelled_out(text);
    return (Cell){.kind = length ? CELL_NUMBER : CELL_EMPTY, .value = (double)whole};
}
