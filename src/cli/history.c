#include "analysis/compare/compare.h"
#include "cli/cli.h"
#include "present/compare/compare.h"
#include "store/store.h"

static char *output;

static const GOptionEntry own_options[] = {
    {"output", 'o', 0, ARG_TEXT, &output,
     "The page: FILE.html or a directory; default DIR/" HISTORY_PAGE, "PATH"},
    {JSON_OPTION},
    {0},
};

static bool history_main(Invocation *invocation, GError **error)
{
    if (g_strv_length(invocation->arguments) != 1)
        return fail(error, STATUS_BAD_INPUT, "history takes one directory");
    const char *dir = invocation->arguments[0];
    if (!g_file_test(dir, G_FILE_TEST_IS_DIR))
        return fail(error, STATUS_BAD_INPUT, "%s is not a directory", dir);
    g_auto(RunIndex) index = load_index(dir);
    for (guint i = 0; (wants_json || index.runs->len == 0) && i < index.skipped->len; i++)
        notice("skipped: %s", ((const IndexedRun *)index.skipped->pdata[i])->problem);
    if (index.runs->len == 0)
        return fail(error, STATUS_BAD_INPUT, "there is no finished run under %s", dir);

    /* A page that lies elsewhere cannot link by paths that are relative to `dir`. */
    for (guint i = 0; output && i < index.runs->len; i++) {
        char **page = &((IndexedRun *)index.runs->pdata[i])->page;
        g_autofree char *relative = *page;
        g_autofree char *path = g_build_filename(dir, relative, NULL);
        *page = relative ? g_canonicalize_filename(path, NULL) : NULL;
    }
    g_autoptr(History) history = history_of_runs(&index);
    g_autoptr(Document) document = history_document(history, &index, dir);
    cli_print(document, wants_json ? store_history_json(history, &index) : NULL);
    history_add_runs(document, &index);
    return page_write(document, output, dir, HISTORY_PAGE, error);
}

const Command command_history = {
    .name = "history",
    .arguments = "DIR",
    .summary = "Show every run under a directory over time, and when each regression began",
    .details = "The runs may come from many machines, and lie at any depth.",
    .example = "clleak history /var/lib/clleak",
    .options = {own_options},
    .main = history_main,
};
