#include "present/document/escape.h"

#include "util/util.h"

#include <string.h>

/* Invisible, and keeps its neighbours from being read as one token. */
#define WORD_JOINER "\xe2\x81\xa0"

/* Only characters that XML allows, and no control character other than newline and tab. */
static char *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    GString *kept = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const bool barred =
            (g_unichar_iscntrl(c) && c != '\n' && c != '\t') || c == 0xfffe || c == 0xffff;
        g_string_append_unichar(kept, barred ? ' ' : c);
    }
    return g_string_free(kept, FALSE);
}

static char *printable_line(const char *text)
{
    g_autofree char *lines = printable(text);
    return text_one_line(lines);
}

void markup_append(GString *markup, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, args);
    va_end(args);
    /* GLib writes control characters, and only those, as "&#x1b;", which XML forbids. */
    g_auto(GStrv) parts = g_strsplit(escaped, "&#x", -1);
    for (char **part = parts; *part; part++) {
        const char *end = part == parts ? NULL : strchr(*part, ';');
        g_autofree char *kept = printable(end ? end + 1 : *part);
        g_string_append_printf(markup, "%s%s", end ? " " : "", kept);
    }
}

/* Within a word an underscore is no emphasis, so that CL_OUT_OF_RESOURCES stays searchable. */
static bool needs_backslash(const char *line, const char *at)
{
    if (*at == '_')
        return at == line || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    if (strchr("-+=", *at))
        return at == line;
    if (strchr(".)", *at))
        return at > line && line + strspn(line, G_CSET_DIGITS) == at && (at[1] == ' ' || !at[1]);
    return strchr("\\`*[]<>|~&#$", *at);
}

char *escape_mentions(const char *text)
{
    GString *escaped = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        g_string_append_c(escaped, *at);
        if ((*at == '@' || *at == '#') && g_ascii_isalnum(at[1]))
            g_string_append(escaped, WORD_JOINER);
    }
    return g_string_free(escaped, FALSE);
}

char *escape_markdown(const char *text)
{
    g_autofree char *line = g_strchug(printable_line(text));
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (const char *at = line; *at; at++) {
        if (needs_backslash(line, at))
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, *at);
    }
    return escape_mentions(escaped->str);
}

/* More backticks than the text has in a row, and at least `least`. */
static char *fence_for(const char *text, size_t least)
{
    for (const char *at = strchr(text, '`'); at; at = strchr(at, '`')) {
        const size_t length = strspn(at, "`");
        least = MAX(least, length + 1);
        at += length;
    }
    return g_strnfill(least, '`');
}

char *escape_markdown_code(const char *text)
{
    g_autofree char *line = printable_line(text);
    g_autofree char *fence = fence_for(line, 1);
    const char *pad = fence[1] || !*line ? " " : "";
    return g_strconcat(fence, pad, line, pad, fence, NULL);
}

char *escape_markdown_block(const char *text, const char *language)
{
    g_autofree char *lines = printable(text);
    g_autofree char *fence = fence_for(lines, 3);
    return g_strconcat(fence, language, "\n", lines, g_str_has_suffix(lines, "\n") ? "" : "\n",
                       fence, "\n", NULL);
}

/* gnuplot misreads doubled single quotes, but it decodes octal escapes last, after backticks and
 * macros. Its SVG terminal copies "&#x" and "]]>" into the file as they are. Versions differ on
 * whether an escape has three digits or four, so no plain digit may follow one. */
char *escape_gnuplot(const char *text)
{
    g_autofree char *printed = printable_line(text);
    g_autoptr(GString) line = g_string_new(printed);
    g_string_replace(line, "&#", "&" WORD_JOINER "#", 0);
    g_string_replace(line, "]]>", "]]" WORD_JOINER ">", 0);
    GString *quoted = g_string_new("\"");
    bool escaped = false;
    for (const char *at = line->str; *at; at++) {
        escaped = g_ascii_ispunct(*at) || (escaped && g_ascii_isdigit(*at));
        g_string_append_printf(quoted, escaped ? "\\%03o" : "%c", *at);
    }
    g_string_append_c(quoted, '"');
    return g_string_free(quoted, FALSE);
}
