#include "store/csv/heading.h"

#include "base/text.h"

#include <fnmatch.h>
#include <string.h>

enum { LONGEST_HEADING = 80, LONGEST_PATTERN = 32 };

/* Patterns for one word of a heading. */
static const char iteration_words[] = "iteration* iter iters itr";
static const char counter_words[] = "step steps round rounds cycle cycles loop loops frame sample "
                                    "pass tick run batch row line index idx i it n no nr seq "
                                    "frames calls requests launches builds";
static const char filler_words[] = "no nr num number count counter id index idx of";
static const char time_words[] =
    "*time time* *stamp date* ts t epoch elapsed* duration* latency* "
    "clock wall unix utc s sec secs *seconds ms msec millis us \u00b5s "
    "usec ns nsec minute minutes hour hours day days month year";
static const char memory_words[] = "*heap* *rss* *mem* ram vram vsz vm* pss uss resident swap";
static const char count_words[] = "fd fds *descriptors handles threads mappings sockets files "
                                  "objects blocks pages";
/* Under a leak, free memory falls and a difference from the row before stays level. */
static const char misleading_words[] = "free memfree swapfree avail* memavail* delta diff";
static const char multiple_words[] = "k m g ki mi gi kilo mega giga thousand* million* *10[02]*";
static const char other_words[] = "pid ppid tid id cpu util* temp temperature power fps version "
                                  "when now min mins h hr hrs";
/* The kernel's own figures, whose kB is 1024 bytes. */
static const char kernel_words[] = "*rss* vsz vm* pss uss";
/* The columns that `clleak watch` adds in bytes. */
static const char watched_heaps[] = "heap_application heap_driver";

static bool matches(const char *word, const char *patterns)
{
    while (*patterns) {
        char pattern[LONGEST_PATTERN];
        const size_t length = strcspn(patterns, " ");
        g_strlcpy(pattern, patterns, MIN(length + 1, sizeof pattern));
        if ((*pattern == '*' || *pattern == *word) && fnmatch(pattern, word, 0) == 0)
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

static bool any_matches(char *const *words, const char *patterns)
{
    for (; *words; words++)
        if (matches(*words, patterns))
            return true;
    return false;
}

static char **split_words(const char *text)
{
    g_autofree char *start = g_strndup(text, LONGEST_HEADING);
    g_autofree char *line = text_one_line(start);
    g_autofree char *lower = g_utf8_strdown(line, -1);
    g_autoptr(GString) joined = g_string_new(NULL);
    for (const char *at = lower; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        if (g_unichar_isalnum(c) || g_unichar_ismark(c))
            g_string_append_unichar(joined, c);
        else if (joined->len > 0 && joined->str[joined->len - 1] != ' ')
            g_string_append_c(joined, ' ');
    }
    return g_strsplit(g_strchomp(joined->str), " ", -1);
}

/* Whether the heading is such a word, perhaps with fillers: "Iteration no.", "loop_count". */
static bool counts_by(char *const *words, const char *patterns)
{
    for (char *const *word = words; *word; word++)
        if (!matches(*word, patterns) && !matches(*word, filler_words))
            return false;
    return any_matches(words, patterns);
}

static bool is_count(char *const *words)
{
    return words[0] &&
           ((strcmp(words[0], "cl") == 0 && words[1]) || any_matches(words, count_words));
}

static ColumnRole role_of(char **words, bool sized)
{
    if (!words[0] || matches(words[g_strv_length(words) - 1], time_words) ||
        any_matches(words, misleading_words))
        return ROLE_IGNORED;
    if (counts_by(words, iteration_words))
        return ROLE_ITERATION;
    if (counts_by(words, counter_words))
        return ROLE_COUNTER;
    if (sized || is_count(words) || any_matches(words, memory_words))
        return ROLE_MEASURED;
    return any_matches(words, time_words) || any_matches(words, other_words) ? ROLE_IGNORED
                                                                             : ROLE_UNKNOWN;
}

/* A unit is the last word, as in "RSS (kB)", or "bytes" anywhere, as in "bytes_in_use". A lone
 * letter that ends a plain name, as in "heap_b", may only tell two columns apart. */
static void find_size(Heading *heading, const char *text, char **words)
{
    const guint count = g_strv_length(words);
    const SizeUnit *last = count > 0 ? csv_size_unit(words[count - 1]) : NULL;
    if ((!last || last->bytes == 1) && any_matches(words, multiple_words))
        return; /* "K bytes", "bytes x1000" */
    if (last && (words[count - 1][1] || strpbrk(text, "(["))) {
        heading->size = last;
        if (count > 1)
            heading->stem[strlen(heading->stem) - strlen(words[count - 1]) - 1] = '\0';
    } else if (g_strv_contains((const char *const *)words, "bytes")) {
        heading->size = csv_size_unit("bytes");
    }
}

Heading csv_heading(const char *text)
{
    g_auto(GStrv) words = split_words(text);
    Heading heading = {.name = g_strjoinv("_", words), .stem = g_strjoinv("_", words)};
    find_size(&heading, text, words);
    heading.role = role_of(words, heading.size != NULL);
    heading.unit = is_count(words) ? UNIT_COUNT : UNIT_UNKNOWN;

    const MetricInfo *info = metric_info(heading.name);
    if (info && !info->fitted)
        heading.role = ROLE_IGNORED;
    else if (info && !strchr(text, '%'))
        heading.unit = info->unit;
    else if (matches(heading.name, watched_heaps))
        heading.unit = UNIT_BYTES;
    return heading;
}

void csv_heading_clear(Heading *heading)
{
    g_clear_pointer(&heading->name, g_free);
    g_clear_pointer(&heading->stem, g_free);
}

double csv_heading_scale(const Heading *heading, const SizeUnit *size)
{
    g_auto(GStrv) words = g_strsplit(heading->stem, "_", -1);
    return size == csv_size_unit("kb") && any_matches(words, kernel_words) ? 1024 : size->bytes;
}
