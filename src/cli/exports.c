#include "cli/cli.h"

#include "present/junit.h"
#include "present/run/run.h"

#include <errno.h>

static char *junit_path;
static char *markdown_path;
static bool are_written;

const GOptionEntry export_options[] = {
    {"junit", 0, 0, ARG_TEXT, &junit_path, "Write JUnit XML for a CI server", "FILE"},
    {"markdown", 0, 0, ARG_TEXT, &markdown_path,
     "Write a Markdown summary; $GITHUB_STEP_SUMMARY is appended to", "FILE"},
    {0},
};

/* In place, since the file may be a pipe or belong to the CI server. */
static bool write_export(const char *path, const char *text, GError **error)
{
    g_autofree char *dir = g_path_get_dirname(path);
    const char *mode = g_strcmp0(path, g_getenv("GITHUB_STEP_SUMMARY")) == 0 ? "a" : "w";
    FILE *file = g_mkdir_with_parents(dir, 0777) == 0 ? fopen(path, mode) : NULL;
    const bool written = file && fputs(text, file) >= 0;
    return (file && fclose(file) == 0 && written) ||
           fail(error, STATUS_UNABLE, "cannot write %s: %s", path, g_strerror(errno));
}

static bool write_both(const char *junit, const Document *document, GError **error)
{
    are_written = true;
    g_autofree char *markdown = document_job_summary(document);
    return (!junit_path || write_export(junit_path, junit, error)) &&
           (!markdown_path || write_export(markdown_path, markdown, error));
}

bool exports_write_run(const Run *run, const Gate *gate, GError **error)
{
    g_autofree char *junit = junit_of_run(run, gate);
    g_autoptr(Document) document = document_new("clleak run");
    report_add_summary(document, run);
    return write_both(junit, document, error);
}

bool exports_write_comparison(const Comparison *comparison, const Document *document,
                              GError **error)
{
    g_autofree char *junit = junit_of_comparison(comparison);
    return write_both(junit, document, error);
}

void exports_write_error(const GError *error)
{
    g_autofree char *junit = junit_of_error(error->message);
    g_autoptr(Document) document = document_new("clleak failed");
    document_text(document, TONE_FAILED, "%s", error->message);
    if (!are_written)
        write_both(junit, document, NULL);
}
