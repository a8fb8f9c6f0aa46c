#include "present/document/html.h"

#include "base/files.h"

#include <string.h>

enum { LARGEST_STYLE_SHEET = 1 << 20 };

bool html_write(const char *path, const char *title, const GString *body, GError **error)
{
    g_autofree char *style_path = installed_path("share/clleak/templates/page.css");
    g_autoptr(GError) cause = NULL;
    g_autofree char *style = read_file(style_path, LARGEST_STYLE_SHEET, NULL, &cause);
    if (!style)
        return fail(error, STATUS_UNABLE, "the installation is incomplete: %s", cause->message);

    g_autoptr(GString) page = g_string_new(NULL);
    markup_append(page,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
                  "<title>%s</title>\n",
                  title);
    g_string_append_printf(page, "<style>\n%s</style>\n</head>\n<body>\n<main>\n", style);
    markup_append(page, "<h1 id=\"top\">%s</h1>\n", title);
    g_string_append(page, body->str);
    g_string_append(page, "<footer>Written by clleak " CLLEAK_VERSION ".</footer>\n"
                          "</main>\n</body>\n</html>\n");
    return write_file(path, page->str, page->len, error);
}

void html_badge(GString *body, Tone tone, const char *word)
{
    static const char *const classes[] = {
        [TONE_PLAIN] = "plain",   [TONE_BOLD] = "plain", [TONE_DIM] = "dim",
        [TONE_GOOD] = "good",     [TONE_WARN] = "warn",  [TONE_BAD] = "bad",
        [TONE_FAILED] = "failed",
    };
    markup_append(body, "<span class=\"badge %s\">%s</span>", classes[tone], word);
}

/* As an image, one plot's ids cannot clash with another's. */
void html_plot(GString *body, GBytes *svg, const char *description)
{
    if (!svg)
        return;
    g_autofree char *encoded = g_base64_encode(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
    markup_append(body, "<div class=\"scroll\"><img class=\"plot\" alt=\"%s\" ", description);
    g_string_append_printf(body, "src=\"data:image/svg+xml;base64,%s\"></div>\n", encoded);
}

void html_fact(GString *body, const char *name, const char *value)
{
    if (value && *value)
        markup_append(body, "<dt>%s</dt><dd>%s</dd>\n", name, value);
}
