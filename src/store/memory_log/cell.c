#include "store/memory_log/reader.h"

#include <math.h>

enum { LONGEST_NUMBER = 64, EXACT_DIGITS = 15 };

/* Whether `text` is one of the words, which are separated by spaces. */
static bool is_one_of(const char *text, const char *words)
{
    const size_t length = strlen(text);
    for (const char *at = words; length && (at = strcasestr(at, text)); at++)
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

const CellUnit *cell_unit(const char *word)
{
    static const struct {
        const char *spellings;
        CellUnit unit;
    } units[] = {
        {"b byte bytes", {"b", 1, QUANTITY_SIZE, false}},
        {"kib ki", {"kib", 0x1p10, QUANTITY_SIZE, false}},
        {"mib mi m", {"mib", 0x1p20, QUANTITY_SIZE, false}},
        {"gib gi g", {"gib", 0x1p30, QUANTITY_SIZE, false}},
        {"tib ti t", {"tib", 0x1p40, QUANTITY_SIZE, false}},
        {"kb k kbytes kilobytes", {"kb", 0x1p10, QUANTITY_SIZE, true}},
        {"mb mbytes megabytes", {"mb", 0x1p20, QUANTITY_SIZE, true}},
        {"gb gbytes gigabytes", {"gb", 0x1p30, QUANTITY_SIZE, true}},
        {"ns nsec nanos nanoseconds", {"ns", 1e-9, QUANTITY_TIME, false}},
        {"us \u00b5s usec micros microseconds", {"us", 1e-6, QUANTITY_TIME, false}},
        {"ms msec millis milliseconds", {"ms", 1e-3, QUANTITY_TIME, false}},
        {"s sec secs second seconds", {"s", 1, QUANTITY_TIME, false}},
        {"min mins minute minutes", {"min", 60, QUANTITY_TIME, false}},
        {"h hr hrs hour hours", {"h", 3600, QUANTITY_TIME, false}},
        {"day days", {"day", 86400, QUANTITY_TIME, false}},
        {"%", {"%", 1, QUANTITY_PERCENT, false}},
    };
    for (size_t i = 0; *word && !strchr(word, ' ') && i < G_N_ELEMENTS(units); i++)
        if (is_one_of(word, units[i].spellings))
            return &units[i].unit;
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

static Cell read_number(const char *text, char decimal)
{
    char plain[LONGEST_NUMBER + 1], *end;
    const char *suffix = strlen(text) <= LONGEST_NUMBER ? respell(text, decimal, plain) : NULL;
    const double value = suffix ? g_ascii_strtod(plain, &end) : 0;
    if (!suffix || end == plain || *end)
        return (Cell){.kind = CELL_TEXT};
    const CellUnit *unit = cell_unit(suffix + (*suffix == ' ' ? 1 : spacer_length(suffix)));
    return (Cell){*suffix && !unit ? CELL_TEXT : CELL_NUMBER, value, unit};
}

static double group_number(const GMatchInfo *match, const char *name)
{
    g_autofree char *text = g_match_info_fetch_named(match, name);
    return text ? g_ascii_strtod(text, NULL) : 0;
}

static double seconds_of(const GMatchInfo *match)
{
    g_autofree char *half = g_match_info_fetch_named(match, "half");
    double hour = group_number(match, "hour") + 24 * group_number(match, "days");
    if (half && *half)
        hour = fmod(hour, 12) + (*half == 'P' ? 12 : 0);
    const int year = (int)group_number(match, "year"), month = (int)group_number(match, "month");
    g_autoptr(GDateTime) date =
        g_date_time_new_utc(year, month, (int)group_number(match, "day"), 0, 0, 0);
    return (date ? (double)g_date_time_to_unix(date) : 0) +
           (hour - group_number(match, "zone")) * 3600 + group_number(match, "minute") * 60 +
           group_number(match, "second");
}

Cell cell_read(const char *text, char decimal_mark)
{
    /* Nearly every cell is a plain whole number. */
    gint64 whole = 0;
    size_t length = 0;
    for (; length < EXACT_DIGITS && g_ascii_isdigit(text[length]); length++)
        whole = whole * 10 + (text[length] - '0');
    if (!text[length])
        return (Cell){.kind = length ? CELL_NUMBER : CELL_EMPTY, .value = (double)whole};

    const Cell number = read_number(text + (*text == '~'), decimal_mark); /* "~5" is about 5 */
    if (number.kind == CELL_NUMBER)
        return number;
    if (is_one_of(text, "- na n/a [n/a] null none"))
        return (Cell){.kind = CELL_EMPTY};
    if (is_one_of(text + (*text == '-' || *text == '+'), "nan inf infinity \u221e"))
        return (Cell){.kind = CELL_NUMBER, .value = INFINITY};
    static GRegex *time;
    g_autoptr(GMatchInfo) match =
        strchr(text, ':') ? text_match(&time, "^" TIME_PATTERN "(?: UTC)?$", text) : NULL;
    return match && g_match_info_matches(match) ? (Cell){CELL_TIME, seconds_of(match), NULL}
                                                : number;
}

Cell cell_read_duration(const char *text, char decimal_mark)
{
    static GRegex *duration;
    g_autoptr(GMatchInfo) match = text_match(
        &duration, "^(((?<days>\\d+)-)?(?<hour>\\d+):)?(?<minute>\\d+):(?<second>\\d\\d)$", text);
    return g_match_info_matches(match) ? (Cell){CELL_NUMBER, seconds_of(match), cell_unit("s")}
                                       : cell_read(text, decimal_mark);
}
