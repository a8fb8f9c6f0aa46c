#include "present/ticket/ticket.h"

#include "util/util.h"

#include <string.h>

enum { LARGEST_TEMPLATE = 1 << 20 };

static void sort_line(const char *line, GString *includes, GString *body)
{
    const bool repeats_blank = !*line && (body->len == 0 || g_str_has_suffix(body->str, "\n\n"));
    if (g_str_has_prefix(line, "#include <") && !strstr(includes->str, line))
        g_string_append_printf(includes, "%s\n", line);
    else if (!g_str_has_prefix(line, "#include ") && !repeats_blank)
        g_string_append_printf(body, "%s\n", line);
}

char *paste_templates(const char *list, GError **error)
{
    g_autoptr(GString) includes = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    g_autofree char *dir = installed_path("share/clleak/templates");
    g_auto(GStrv) names = g_strsplit(list, " ", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(dir, *name, NULL);
        g_autofree char *text = read_file(path, LARGEST_TEMPLATE, NULL, error);
        if (!text)
            return NULL;
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        for (char **line = lines; *line; line++)
            sort_line(*line, includes, body);
    }
    return g_strconcat(includes->str, "\n", g_strchomp(body->str), "\n", NULL);
}

char *paste_comment_text(const char *text)
{
    g_autofree char *line = text_one_line(text);
    GString *safe = g_string_new(line);
    g_string_replace(safe, "*/", "* /", 0);
    g_string_replace(safe, "/*", "/ *", 0);
    g_string_replace(safe, "?\?/", "?? /", 0);
    if (g_str_has_suffix(safe->str, "\\"))
        g_string_append_c(safe, '.');
    return g_string_free(safe, FALSE);
}

void paste_define_text(GString *out, const char *name, const char *text, const char *comment)
{
    g_autofree char *escaped = text_c_escaped(text);
    g_string_append_printf(out, "#define REPRO_%s \"%s\"%s\n", name, escaped, comment);
}
