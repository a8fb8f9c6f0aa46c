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

char *paste_templates(char *const *names, GError **error)
{
    g_autoptr(GString) includes = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    g_autofree char *dir = installed_path("share/clleak/templates");
    for (; *names; names++) {
        g_autofree char *path = g_build_filename(dir, *names, NULL);
        g_autofree char *text = read_file(path, LARGEST_TEMPLATE, NULL, error);
        if (!text)
            return NULL;
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        for (char **line = lines; *line; line++)
            sort_line(*line, includes, body);
    }
    return g_strconcat(includes->str, "\n", g_strchomp(body->str), "\n", NULL);
}

static bool names(const char *text, const char *function)
{
    g_autofree char *word = g_strdup_printf("\\b%s\\b", function);
    return g_regex_match_simple(word, text, G_REGEX_RAW, 0);
}

static bool drop_one_unused(GString *code, const char *user)
{
    g_autoptr(GRegex) definition =
        g_regex_new("^(?:/\\*(?:(?!\\*/).)*\\*/\\n)?static inline [^(]*?(\\w+)\\(.*?\\n}\\n\\n?",
                    G_REGEX_MULTILINE | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(definition, code->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_autofree char *function = g_match_info_fetch(match, 1);
        if (!names(code->str + end, function) && !names(user, function)) {
            g_string_erase(code, start, end - start);
            return true;
        }
    }
    return false;
}

char *paste_without_unused(const char *code, const char *user)
{
    GString *kept = g_string_new(code);
    while (drop_one_unused(kept, user))
        continue;
    return g_string_free(kept, FALSE);
}
