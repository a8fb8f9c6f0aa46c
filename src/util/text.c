#include "util/util.h"

#include <fnmatch.h>
#include <signal.h>
#include <string.h>

enum { LONGEST_FILE_NAME = 80 };

char *text_one_line(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *line = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(line, g_unichar_iscntrl(c) ? ' ' : c);
    }
    return g_string_free(line, FALSE);
}

char *text_file_name(const char *text)
{
    char *name = g_strndup(*text ? text : "_", LONGEST_FILE_NAME);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-", '_');
    if (name[0] == '.' || name[0] == '-')
        name[0] = '_';
    return name;
}

char *text_c_escaped(const char *text)
{
    g_autofree char *escaped = g_strescape(text, NULL);
    GString *literal = g_string_new(escaped);
    g_string_replace(literal, "??", "?\\077", 0); /* trigraphs */
    return g_string_free(literal, FALSE);
}

/* glibc has these names only from 2.32 on. */
char *text_signal(int number)
{
#define NAMED(signal) [signal] = #signal
    static const char *const names[NSIG] = {
        NAMED(SIGHUP),  NAMED(SIGINT),  NAMED(SIGQUIT),   NAMED(SIGILL),  NAMED(SIGTRAP),
        NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGFPE),    NAMED(SIGKILL), NAMED(SIGUSR1),
        NAMED(SIGSEGV), NAMED(SIGUSR2), NAMED(SIGPIPE),   NAMED(SIGALRM), NAMED(SIGTERM),
        NAMED(SIGXCPU), NAMED(SIGXFSZ), NAMED(SIGVTALRM), NAMED(SIGPROF), NAMED(SIGSYS)};
    return number > 0 && number < NSIG && names[number] ? g_strdup(names[number])
                                                        : g_strdup_printf("signal %d", number);
}

static int compare_strings(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void text_sort(GPtrArray *strings)
{
    g_ptr_array_sort(strings, compare_strings);
}

bool texts_differ(const char *a, const char *b)
{
    return a && b && !g_str_equal(a, b);
}

bool text_fits_glob(const char *text, const char *glob)
{
    return text && (g_str_equal(glob, text) || fnmatch(glob, text, 0) == 0);
}

static const GRegex *compiled(GRegex **cache, const char *pattern)
{
    if (g_once_init_enter(cache))
        g_once_init_leave(cache, g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
    return *cache;
}

GMatchInfo *text_match(GRegex **cache, const char *pattern, const char *text)
{
    GMatchInfo *match = NULL;
    g_regex_match(compiled(cache, pattern), text, 0, &match);
    return match;
}

char *text_without(GRegex **cache, const char *pattern, const char *text)
{
    return g_regex_replace_literal(compiled(cache, pattern), text, -1, 0, "", 0, NULL);
}

bool text_matches(GRegex **cache, const char *pattern, const char *text)
{
    return g_regex_match(compiled(cache, pattern), text, 0, NULL);
}

char *text_find(GRegex **cache, const char *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = text_match(cache, pattern, text);
    return g_match_info_matches(match) ? g_match_info_fetch(match, 1) : NULL;
}

char *text_drop_colours(char *text)
{
    char *to = strchr(text, '\033');
    for (const char *from = to; from && *from;) {
        if (from[0] == '\033' && from[1] == '[') {
            from += 2 + strspn(from + 2, G_CSET_DIGITS ";?");
            from += g_ascii_isalpha(*from);
        } else {
            *to++ = *from++;
        }
    }
    if (to)
        *to = '\0';
    return text;
}

void texts_add_once(char ***list, const char *text)
{
    const guint length = *list ? g_strv_length(*list) : 0;
    if (!text || texts_contain(*list, text))
        return;
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = g_strdup(text);
    (*list)[length + 1] = NULL;
}

void *find_by_text(const GPtrArray *items, size_t offset, const char *text)
{
    for (guint i = 0; i < items->len; i++)
        if (g_strcmp0(G_STRUCT_MEMBER(char *, items->pdata[i], offset), text) == 0)
            return items->pdata[i];
    return NULL;
}

char *text_unique(const char *name, const char *separator, NameIsTaken *is_taken, const void *among)
{
    GString *unique = g_string_new(name);
    for (unsigned number = 2; is_taken(among, unique->str); number++)
        g_string_printf(unique, "%s%s%u", name, separator, number);
    return g_string_free(unique, FALSE);
}

bool name_is_key(const void *table, const char *name)
{
    return g_hash_table_contains((GHashTable *)table, name);
}

bool texts_contain(char *const *list, const char *text)
{
    return list && g_strv_contains((const char *const *)list, text);
}

char *text_now(const char *format)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    return g_date_time_format(now, format);
}

bool is_day(const char *text)
{
    g_autofree char *time = g_strconcat(text, "T00:00:00Z", NULL);
    g_autoptr(GDateTime) day = g_date_time_new_from_iso8601(time, NULL);
    g_autofree char *written = day ? g_date_time_format(day, "%F") : NULL;
    return g_strcmp0(written, text) == 0;
}

void shell_add(GString *command, const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/@%~";
    if (command->len > 0 && command->str[command->len - 1] != '\n')
        g_string_append_c(command, ' ');
    if (g_str_has_prefix(word, "~/")) {
        g_string_append(command, "~/");
        word += strlen("~/");
    }
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append(command, *word && *word != '~' && !word[strspn(word, plain)] ? word : quoted);
}

void shell_add_all(GString *command, char *const *words)
{
    for (; words && *words; words++)
        shell_add(command, *words);
}
