#include "present/ticket/bundle.h"

#include "base/files.h"
#include "base/text.h"
#include "present/run/plot.h"
#include "present/ticket/note.h"
#include "store/store.h"
#include "store/tarball.h"

#include <string.h>
#include <sys/stat.h>

enum { LARGEST_ATTACHMENT = 25 * 1000 * 1000 }; /* GitHub's limit */

char *bundle_archive_path(const char *dir)
{
    g_autofree char *name = g_path_get_basename(dir);
    const bool named = g_str_has_suffix(dir, name) && name[strspn(name, ".")];
    g_autofree char *stem = named ? g_strdup(dir) : g_canonicalize_filename(dir, NULL);
    return g_strconcat(stem, ".tar.gz", NULL);
}

bool bundle_check_place(const char *dir, GError **error)
{
    g_autofree char *archive = bundle_archive_path(dir);
    g_autoptr(GPtrArray) names = list_dir(dir);
    struct stat info;
    const char *taken = names->len > 0 || g_file_test(dir, G_FILE_TEST_IS_REGULAR) ? dir
                        : lstat(archive, &info) == 0                               ? archive
                                                                                   : NULL;
    return !taken ||
           fail(error, STATUS_BAD_INPUT, "%s already exists, and is never overwritten", taken);
}

static void set_text(char **field, const char *text)
{
    g_free(*field);
    *field = g_strdup(text);
}

static void set_list(char ***field, const char *only)
{
    g_strfreev(*field);
    *field = g_strdupv((char *[]){(char *)only, NULL});
}

/* The run with nothing of its other results and drivers. */
static Run *one_result_run(const Ticket *ticket, const char *dir, GError **error)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    Run frame = *ticket->run;
    frame.results = frame.drivers = none;
    json_t *json = store_run_to_json(&frame);
    Run *run = store_run_from_json(json, error);
    json_decref(json);
    if (!run)
        return NULL;
    const Driver *driver = run_driver(ticket->run, ticket->result);
    Result *result = store_copy_result(ticket->result);
    g_ptr_array_add(run->results, result);
    if (driver)
        g_ptr_array_add(run->drivers, store_copy_driver(driver));
    set_text(&run->dir, dir);
    set_text(&result->samples, ticket->samples ? "samples.csv" : NULL);
    set_text(&result->log, "driver.log");
    set_list(&run->options.scenarios, result->scenario);
    set_list(&run->options.drivers, driver ? driver->given : NULL);
    return run;
}

/* Writes nothing for NULL. */
static bool put(const char *dir, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    return !text || write_file(path, text, -1, error);
}

static bool write_files(const Ticket *ticket, const char *dir, GError **error)
{
    g_autoptr(Run) run = one_result_run(ticket, dir, error);
    if (!run)
        return false;
    Result *result = run->results->pdata[0];
    g_autofree char *plot = g_build_filename(dir, "plot.png", NULL);
    if (!put(dir, result->log, ticket->log ? ticket->log : "", error) ||
        !put(dir, "samples.csv", ticket->samples, error) ||
        (ticket->repro && !put(dir, ticket->repro->file_name, ticket->repro->text, error)) ||
        (ticket->source && !source_store(ticket->source, run, result, error)) ||
        (ticket->samples && result->iterations > 0 && !plot_write_png(run, result, plot, error)) ||
        !store_save(run, error))
        return false;
    const Attachments files = {result->source, g_file_test(plot, G_FILE_TEST_EXISTS)};
    g_autofree char *note = note_markdown(ticket, &files);
    return put(dir, "ticket.md", note, error);
}

static bool write_archive(const Ticket *ticket, const char *dir, GError **error)
{
    g_autofree char *path = bundle_archive_path(dir);
    g_autofree char *name = text_file_name(ticket->result->scenario);
    g_autofree char *top = g_strconcat("clleak-", name, NULL);
    struct stat info;
    if (!tarball_write(path, dir, top, error))
        return false;
    if (stat(path, &info) == 0 && info.st_size > LARGEST_ATTACHMENT)
        notice("%s is over GitHub's 25 MB; a run with fewer iterations gives a smaller one", path);
    return true;
}

bool bundle_write(const Ticket *ticket, const char *dir, GError **error)
{
    if (!make_new_dir(dir, error))
        return false;
    if (write_files(ticket, dir, error) && write_archive(ticket, dir, error))
        return true;
    remove_tree(dir);
    return false;
}
