#include "collect/logs/logs.h"
#include "util/util.h"

#include <string.h>

#define DIGITS "0123456789"

char *line_find_prefix(char *text, guint64 *pid, char **rest)
{
    for (char *start = text; (start = strstr(start, "==")); start++) {
        char *number = start + 2;
        const size_t stamp = strspn(number, DIGITS ":.");
        if (memchr(number, ':', stamp) && number[stamp] == ' ')
            number += stamp + 1;
        const size_t digits = strspn(number, DIGITS);
        if (digits > 0 && g_str_has_prefix(number + digits, "==")) {
            *pid = g_ascii_strtoull(number, NULL, 10);
            *rest = number + digits + 2;
            return start;
        }
    }
    return NULL;
}

/* In bytes. Web pages turn valgrind's indentation into no-break spaces. */
static size_t space_length(const char *text)
{
    if (text[0] == '\xc2' && text[1] == '\xa0')
        return 2;
    return g_ascii_isspace(*text) ? 1 : 0;
}

char *line_tidy(char *text)
{
    char *to = text;
    for (const char *from = text_drop_colours(text); *from;) {
        const size_t space = space_length(from);
        if (space && to > text && to[-1] != ' ')
            *to++ = ' ';
        else if (!space)
            *to++ = *from++;
        from += space;
    }
    *to = '\0';
    return g_strchomp(text);
}

/* The bracket that the text's last character closes, or NULL. */
static char *last_group(char *text)
{
    if (!g_str_has_suffix(text, ")"))
        return NULL;
    size_t depth = 0;
    for (size_t i = strlen(text); i-- > 0;) {
        depth += text[i] == ')';
        if (text[i] == '(' && --depth == 0)
            return text + i;
    }
    return NULL;
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return *name ? name : NULL;
}

/* Takes "(in /lib/libc.so.6)" or "(app.c:42)" off the end of the text. */
static void cut_location(char *text, LogFrame *frame)
{
    char *group = last_group(text);
    if (!group || (group > text && group[-1] != ' '))
        return;
    const char *colon = strrchr(group, ':');
    const bool in_module = g_str_has_prefix(group, "(in ") || g_str_has_prefix(group, "(within ");
    if (!in_module && !(colon && g_ascii_isdigit(colon[1])))
        return;
    group[strlen(group) - 1] = '\0';
    *group = '\0';
    if (in_module)
        frame->module = file_name(strchr(group + 1, ' ') + 1);
    else
        frame->source = file_name(group + 1);
}

bool line_frame(char *line, LogFrame *frame, bool *first)
{
    char *mark = strstr(line, " 0x");
    if (!mark || mark - line < 2)
        return false;
    *first = g_str_has_prefix(mark - 2, "at");
    char *end;
    *frame = (LogFrame){.address = g_ascii_strtoull(mark + 1, &end, 16)};
    if (*end != ':' || !(*first || g_str_has_prefix(mark - 2, "by")))
        return false;
    char *text = g_strchug(end + 1);
    cut_location(text, frame);
    g_strchomp(text);
    frame->function = *text && strcmp(text, "???") != 0 ? text : NULL;
    return true;
}

/* "1,024". Too many digits give the largest count that JSON readers keep exact. */
static guint64 read_count(const char *text)
{
    const guint64 most = G_GUINT64_CONSTANT(1) << 53;
    guint64 count = 0;
    for (; g_ascii_isdigit(*text) || *text == ','; text++)
        if (*text != ',')
            count = MIN(count * 10 + (guint64)(*text - '0'), most);
    return count;
}

/* Where the count before `end` starts, or NULL. Passes over what valgrind puts in brackets after a
 * count: "(8 direct, 64 indirect)", and "(+8)" in a leak check made while the program runs. */
static const char *count_before(const char *line, const char *end)
{
    size_t depth = 0;
    for (; end > line && (depth > 0 || end[-1] == ' ' || end[-1] == ')'); end--) {
        depth += end[-1] == ')';
        depth -= end[-1] == '(';
    }
    const char *start = end;
    while (start > line && (g_ascii_isdigit(start[-1]) || start[-1] == ','))
        start--;
    return start < end ? start : NULL;
}

/* The count that stands before these words. */
static bool count_of(const char *line, const char *words, guint64 *count)
{
    const char *found = strstr(line, words);
    const char *start = found ? count_before(line, found) : NULL;
    if (start)
        *count = read_count(start);
    return start != NULL;
}

bool line_record(const char *line, LossRecord *record)
{
    static const char verb[] = " blocks are ";
    const char *found = strstr(line, verb);
    if (!found || !count_of(line, " bytes in ", &record->bytes) ||
        !count_of(line, verb, &record->blocks))
        return false;
    count_of(line, " indirect)", &record->indirect_bytes);
    for (record->kind = 0; record->kind <= KIND_REACHABLE; record->kind++)
        if (g_str_has_prefix(found + strlen(verb), leak_kind_names[record->kind]))
            return true;
    return false;
}

bool line_total(const char *line, LeakKind *kind, guint64 *blocks)
{
    for (*kind = 0; *kind <= KIND_REACHABLE; (*kind)++) {
        const char *name = strstr(line, leak_kind_names[*kind]);
        if (name && name[strlen(leak_kind_names[*kind])] == ':')
            return count_of(name, " blocks", blocks);
    }
    return false;
}

const char *line_access(const char *line)
{
    if (strstr(line, "Invalid write of size"))
        return "Invalid write";
    if (strstr(line, "Invalid read of size"))
        return "Invalid read";
    return strstr(line, "Invalid free()") ? "Invalid free" : NULL;
}

void line_note_failed_call(const char *line, LeakLog *log)
{
    static GRegex *failure;
    g_autoptr(GMatchInfo) match =
        text_match(&failure,
                   "^(?!.*CL_SUCCESS)(?=.*(?:(?i:\\bfail|\\berror\\b(?![ :=]*0\\b))|CL_INVALID_|[ "
                   "(=]-\\d+\\b)).*?\\b(cl[A-Z]\\w+)",
                   line);
    if (g_match_info_matches(match))
        g_hash_table_add(log->failed_calls, g_match_info_fetch(match, 1));
}
