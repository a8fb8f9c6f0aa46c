#include "store/store.h"

#include "store/json.h"

#include <string.h>
#include <sys/stat.h>

enum { LARGEST_ATTACHMENT = 25 * 1000 * 1000 }; /* GitHub's limit */

char *store_ticket_archive_path(const char *dir)
{
    g_autofree char *name = g_path_get_basename(dir);
    const bool named = g_str_has_suffix(dir, name) && name[strspn(name, ".")];
    g_autofree char *stem = named ? g_strdup(dir) : g_canonicalize_filename(dir, NULL);
    return g_strconcat(stem, ".tar.gz", NULL);
}

bool store_ticket_check_place(const char *dir, GError **error)
{
    g_autofree char *archive = store_ticket_archive_path(dir);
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

/* Writes nothing for NULL. */
static bool put(const char *dir, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    return !text || write_file(path, text, -1, error);
}

/* Saves the run with nothing of its other results and drivers. */
static bool save_one_result(const Ticket *ticket, GError **error)
{
    const Driver *driver = run_driver(ticket->run, ticket->result);
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    g_autoptr(GPtrArray) drivers = g_ptr_array_new();
    g_ptr_array_add(results, ticket->result);
    if (driver)
        g_ptr_array_add(drivers, (Driver *)driver);
    Run run = *ticket->run;
    run.results = results;
    run.drivers = drivers;
    run.options.scenarios = (char *[]){ticket->result->scenario, NULL};
    run.options.drivers = (char *[]){driver ? driver->given : NULL, NULL};
    return store_save(&run, error);
}

bool store_ticket_files(Ticket *ticket, const char *dir, GError **error)
{
    set_text(&ticket->run->dir, dir);
    set_text(&ticket->result->samples, ticket->samples ? TICKET_SAMPLES : NULL);
    set_text(&ticket->result->log, TICKET_LOG);
    return put(dir, TICKET_LOG, ticket->log ? ticket->log : "", error) &&
           put(dir, TICKET_SAMPLES, ticket->samples, error) &&
           (!ticket->source ||
            (put(dir, ticket->repro.file_name, ticket->repro.text, error) &&
             source_store(ticket->source, ticket->run, ticket->result, error))) &&
           save_one_result(ticket, error);
}

bool store_ticket_finish(const Ticket *ticket, const char *note, GError **error)
{
    const char *dir = ticket->run->dir;
    g_autofree char *path = store_ticket_archive_path(dir);
    g_autofree char *name = text_file_name(ticket->result->scenario);
    g_autofree char *top = g_strconcat("clleak-", name, NULL);
    struct stat info;
    if (!put(dir, TICKET_NOTE, note, error) || !archive_directory(path, dir, top, error))
        return false;
    if (stat(path, &info) == 0 && info.st_size > LARGEST_ATTACHMENT)
        notice("%s is over GitHub's 25 MB; a run with fewer iterations gives a smaller one", path);
    return true;
}

static json_t *reproducer_json(const Repro *repro)
{
    if (!repro->text)
        return json_null();
    const MetricInfo *metric = repro->settings.metric;
    return json_pack("{ss ss? sI}", "file", repro->file_name, "metric",
                     metric ? metric->name : NULL, "iterations",
                     (json_int_t)repro->settings.iterations);
}

static json_t *verification_json(const Verification *verification)
{
    if (!verification)
        return json_null();
    json_t *statuses = json_array();
    for (size_t i = 0; verification->built && i < VERIFY_RUNS; i++)
        json_array_append_new(statuses, json_integer(verification->statuses[i]));
    return json_pack("{sb si so}", "built", verification->built, "reproduced",
                     (int)verification_count(verification, REPRO_BAD), "statuses", statuses);
}

char *store_ticket_json(const Ticket *ticket, const char *title)
{
    const char *dir = ticket->run->dir;
    g_autofree char *archive = store_ticket_archive_path(dir);
    g_auto(GStrv) members = archive_members(dir);
    const char *last_good = ticket->before_is_last_good ? ticket->before->driver_version : NULL;
    json_t *json = json_pack(
        "{si so ss so so so so so so}", "format", STORE_FORMAT, "title", store_json_text(title),
        "verdict", verdict_names[ticket->result->verdict], "last_good", store_json_text(last_good),
        "directory", store_json_text(dir), "archive", store_json_text(archive), "files",
        store_json_texts(members), "reproducer", reproducer_json(&ticket->repro), "verification",
        verification_json(ticket->verification));
    return store_json_dump(json);
}
