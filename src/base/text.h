/* Operations on text, most of which make other people's safe to show. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <glib.h>
#include <stdbool.h>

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

/* "SIGSEGV". */
char *text_signal(int number);

/* In byte order, whatever the locale. */
void text_sort(GPtrArray *strings);

/* False where either is NULL, and so unknown. */
bool texts_differ(const char *a, const char *b);

/* Adds a copy to a list that may be NULL, unless it has that text or the text is NULL. */
void texts_add_once(char ***list, const char *text);

#endif
