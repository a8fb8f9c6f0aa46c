#include "present/ticket/paste.h"

#include "base/files.h"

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
