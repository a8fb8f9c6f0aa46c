/* What any program needs: errors, files, shell commands and safe text. */
#ifndef UTIL_UTIL_H
#define UTIL_UTIL_H

#include <glib.h>
#include <stdbool.h>

/* error.c: errors travel as GError, and their code is the exit status that they call for. */

typedef enum {
    STATUS_DONE = 0,
    STATUS_GATE_FAILED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_UNABLE = 3,        /* could not measure or could not write */
    STATUS_SKIP_COMMIT = 125, /* only with --bisect */
} Status;

/* Sets `error` and returns false. */
bool fail(GError **error, Status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Prints the error on stderr. One that came straight from GLib gives STATUS_UNABLE. */
Status report_error(const GError *error);

/* One line on stderr, after "clleak: ". */
void notice(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* files.c: file operations whose errors carry the right exit status. */

/* A path below the prefix that the running clleak is installed or built in: "lib/clleak/...". */
char *installed_path(const char *relative);

/* Reads a regular file of at most `limit` bytes. `size` may be NULL. Fails as bad input. */
char *read_file(const char *path, size_t limit, size_t *size, GError **error);

/* The text of a small file, such as one in /proc or /sys; NULL where it cannot be read. */
char *read_system_file(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* As read_file, without a copy. */
GBytes *map_file(const char *path, size_t limit, GError **error);

/* As map_file, for a log that a user names: it may also be a pipe, or "-" for standard input. */
GBytes *read_input(const char *path, size_t limit, GError **error);

/* Replaces the file atomically, creating its directory. A `size` of -1 means a C string. */
bool write_file(const char *path, const char *data, gssize size, GError **error);

/* Both create the directory and its parents. For the second, one that is not empty is bad input. */
bool ensure_dir(const char *path, GError **error);
bool make_new_dir(const char *path, GError **error);

/* A new, private directory for temporary files, as an absolute path. */
char *make_temp_dir(GError **error);

/* The sorted names in a directory; empty where it cannot be read. */
GPtrArray *list_dir(const char *path);

/* Does not follow symbolic links. */
bool remove_tree(const char *path);

/* Removes what a failed command wrote. The directory stays where it `existed` before. */
void remove_output(const char *dir, bool existed);

/* text.c: operations on text, most of which make other people's safe to show. */

/* Declares `text` as the string that the function's `format` and variable arguments make. */
#define DECLARE_FORMATTED_TEXT()                                                                   \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    g_autofree char *text = g_strdup_vprintf(format, args);                                        \
    va_end(args)

/* Valid UTF-8 in which each control character, newlines and escapes included, is a space. */
char *text_one_line(const char *text);

/* One harmless path component, of letters, digits, '.', '_' and '-'. Never empty. */
char *text_file_name(const char *text);

/* What stands between the quotes of a C string literal. */
char *text_c_escaped(const char *text);

/* In place: removes a terminal's colour codes. */
char *text_drop_colours(char *text);

/* Searches any bytes for a regular expression, which is compiled into the static `cache` once. */
GMatchInfo *text_match(GRegex **cache, const char *pattern, const char *text);
bool text_matches(GRegex **cache, const char *pattern, const char *text);
char *text_without(GRegex **cache, const char *pattern, const char *text);
/* The first group of the match, or NULL where there is no match. */
char *text_find(GRegex **cache, const char *pattern, const char *text);

/* A glob also stands for its own text. False for a text of NULL. */
bool text_fits_glob(const char *text, const char *glob);

/* "SIGSEGV". */
char *text_signal(int number);

/* In byte order, whatever the locale. */
void text_sort(GPtrArray *strings);

/* False where either is NULL, and so unknown. */
bool texts_differ(const char *a, const char *b);

/* Adds a copy to a list that may be NULL, unless it has that text or the text is NULL. */
void texts_add_once(char ***list, const char *text);

/* `list` may be NULL. */
bool texts_contain(char *const *list, const char *text);

/* FIND_BY(run->drivers, Driver, label, "pocl") is the first Driver with that label, or NULL. */
#define FIND_BY(items, Type, member, text)                                                         \
    ((Type *)find_by_text(items, offsetof(Type, member), text))
void *find_by_text(const GPtrArray *items, size_t offset, const char *text);

/* The first of "name", "name-2", "name-3" and so on that is not taken, for the separator "-". */
typedef bool NameIsTaken(const void *among, const char *name);
char *text_unique(const char *name, const char *separator, NameIsTaken *is_taken,
                  const void *among);
NameIsTaken name_is_key; /* among those of a GHashTable */

/* The time in UTC, in a format of g_date_time_format. */
char *text_now(const char *format);

/* Whether the text is a day of the calendar, as YYYY-MM-DD. */
bool is_day(const char *text);

/* Adds a word to a command, quoted where the shell would otherwise act on it. A leading "~/" stays
 * unquoted. `words` may be NULL. */
void shell_add(GString *command, const char *word);
void shell_add_all(GString *command, char *const *words);

#endif
