#include "cli/cli.h"

#include "base/text.h"
#include "present/ticket/bundle.h"
#include "present/ticket/claims.h"
#include "store/store.h"
#include "store/tarball.h"

#include <stdio.h>

static char *output, *driver, *device, *variant, *baseline;
static gboolean verifies, json;

static json_t *reproducer_json(const Repro *repro)
{
    if (!repro)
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

static void print_json(const Ticket *ticket, const char *title, const char *archive)
{
    g_autoptr(GPtrArray) members = tarball_members(output);
    json_t *files = json_array();
    for (guint i = 0; i < members->len; i++)
        json_array_append_new(files, store_json_text(members->pdata[i]));
    const char *last_good = claims_last_good(ticket) ? ticket->before->driver_version : NULL;
    cli_print_json(json_pack(
        "{si so ss so so so so so so}", "format", STORE_FORMAT, "title", store_json_text(title),
        "verdict", verdict_names[ticket->result->verdict], "last_good", store_json_text(last_good),
        "directory", store_json_text(output), "archive", store_json_text(archive), "files", files,
        "reproducer", reproducer_json(ticket->repro), "verification",
        verification_json(ticket->verification)));
}

static void print_line(const char *label, const char *text)
{
    g_autofree char *line = text_one_line(text);
    printf("%s%s\n", label, line);
}

static void print_summary(const Ticket *ticket, const char *title, const char *archive)
{
    g_autofree char *note = g_build_filename(output, "ticket.md", NULL);
    g_autofree char *reproduction = ticket->verification ? claims_reproduction(ticket) : NULL;
    print_line("", title);
    if (ticket->repro)
        print_line("", reproduction ? reproduction
                                    : "Nothing was run; --verify builds and runs the reproducer.");
    print_line("  paste   ", note);
    print_line("  attach  ", archive);
}

static bool make_ticket(char *const *arguments, GError **error)
{
    if (g_strv_length((char **)arguments) != 2 || !output || !*output)
        return fail(error, STATUS_BAD_INPUT,
                    "give a run, one of its scenarios and -o DIR; see `clleak ticket --help`");
    const TicketRequest request = {
        arguments[0], {arguments[1], driver, device, variant}, baseline, verifies};
    g_autoptr(Ticket) ticket =
        bundle_check_place(output, error) ? ticket_gather(&request, error) : NULL;
    if (!ticket || !bundle_write(ticket, output, error))
        return false;
    g_autofree char *title = claims_title(ticket);
    g_autofree char *archive = bundle_archive_path(output);
    (json ? print_json : print_summary)(ticket, title, archive);
    return !ticket->verification || ticket->verification->built ||
           fail(error, STATUS_UNABLE,
                "the reproducer did not build; ticket.md quotes the compiler");
}

static Status ticket_main(char **argv)
{
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "The new directory; its archive is DIR.tar.gz", "DIR"},
        {"driver", 0, 0, G_OPTION_ARG_FILENAME, &driver, "Which driver, where the run has several",
         "NAME"},
        {"device", 0, 0, G_OPTION_ARG_FILENAME, &device,
         "Which device, where the driver has several", "N|TEXT"},
        {"variant", 0, 0, G_OPTION_ARG_FILENAME, &variant,
         "fresh-context or none; default: the one that fared worst", "NAME"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline,
         "A run of an older version, to name the last good one", "RUN[:DRIVER]"},
        {"verify", 0, 0, G_OPTION_ARG_NONE, &verifies,
         "Build the reproducer and run it three times", NULL},
        cli_json_option(&json),
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) arguments =
        cli_parse(&command_ticket, argv, (const GOptionEntry *const[]){options, NULL}, &error);
    return arguments && make_ticket(arguments, &error) ? STATUS_DONE : report_error(error);
}

const Command command_ticket = {
    .name = "ticket",
    .arguments = "RUN SCENARIO -o DIR",
    .summary = "Write a vendor ticket for one result, with a stand-alone reproducer",
    .details = "For a clean result it writes the opposite note. Nothing is run without --verify,\n"
               "which compiles the run's stored source and loads the driver that the run names,\n"
               "with its recorded flags and environment: use it only on runs that you trust.",
    .example = "clleak ticket results/today build --driver pocl-7.1 --verify -o pocl-build",
    .main = ticket_main,
};
