#include "cli/cli.h"

GOptionEntry page_option(char **output, const char *help)
{
    return (GOptionEntry){"output", 'o', 0, G_OPTION_ARG_FILENAME, output, help, "PATH"};
}

bool page_write(const Document *document, const char *output, const char *dir, const char *name,
                GError **error)
{
    g_autofree char *path = output && g_str_has_suffix(output, ".html")
                                ? g_strdup(output)
                                : g_build_filename(output ? output : dir, name, NULL);
    g_autoptr(GError) cause = NULL;
    if (document_write_page(document, path, &cause))
        notice("wrote %s", path);
    else if (output)
        return fail(error, STATUS_UNABLE, "%s", cause->message);
    else
        notice("wrote no page: %s; name another place with -o", cause->message);
    return true;
}
