#include "cli/cli.h"

#include "collect/ticket.h"
#include "present/ticket/ticket.h"
#include "present/words.h"
#include "store/store.h"

#include <stdio.h>

static char *output, *baseline;
static gboolean verifies;

static const GOptionEntry own_options[] = {
    {"output", 'o', 0, ARG_TEXT, &output, "The new directory; its archive is DIR.tar.gz", "DIR"},
    {"baseline", 0, 0, ARG_TEXT, &baseline,
     "Where the last good version is (default: this run, or earlier nights)", "RUN[:DRIVER]"},
    {"verify", 0, 0, ARG_FLAG, &verifies, "Build the reproducer and run it three times", NULL},
    {JSON_OPTION},
    {0},
};

static Ticket *prepare(const char *path, char *scenario, GError **error)
{
    RunResult stored = {0};
    g_autoptr(Run) run = choice_load(path, scenario, &stored.result, error);
    if (!(stored.run = run))
        return NULL;
    if (texts_contain(stored.result->causes, scenario) &&
        !g_str_equal(*stored.result->causes, scenario)) {
        fail(error, STATUS_BAD_INPUT,
             "a ticket of %s would be about its larger cause, %s; `clleak reduce` gives each cause "
             "a result of its own",
             stored.result->scenario, *stored.result->causes);
        return NULL;
    }
    g_autoptr(Privacy) privacy = ticket_privacy(run);
    g_autoptr(Ticket) ticket = ticket_gather(stored, baseline, privacy, error);
    if (ticket)
        word_findings(ticket->result);
    const bool ok = ticket && (!ticket->source || repro_compose(ticket, error)) &&
                    (!verifies || ticket_verify(ticket, stored, privacy, error));
    return ok ? g_steal_pointer(&ticket) : NULL;
}

static bool write_ticket(Ticket *ticket, GError **error)
{
    g_autofree char *plot = g_build_filename(output, TICKET_PLOT, NULL);
    const bool has_curve = ticket->samples && ticket->result->iterations > 0;
    if (!store_ticket_files(ticket, output, error) ||
        (has_curve && !show_write_png(ticket->run, ticket->result, plot, error)))
        return false;
    g_autoptr(Document) note = note_document(ticket, g_file_test(plot, G_FILE_TEST_EXISTS));
    g_autofree char *markdown = document_markdown(note);
    return store_ticket_finish(ticket, markdown, error);
}

static void print_line(const char *label, const char *text)
{
    g_autofree char *line = text_one_line(text);
    printf("%s%s\n", label, line);
}

static void print_summary(const Ticket *ticket)
{
    g_autofree char *title = claims_title(ticket->result);
    if (wants_json) {
        cli_print(NULL, store_ticket_json(ticket, title));
        return;
    }
    g_autofree char *note = g_build_filename(output, TICKET_NOTE, NULL);
    g_autofree char *archive = store_ticket_archive_path(output);
    g_autofree char *reproduction = verifies ? claims_reproduction(ticket) : NULL;
    print_line("", title);
    if (ticket->source)
        print_line("", words_or(reproduction,
                                "Nothing was run; --verify builds and runs the reproducer."));
    print_line("  paste   ", note);
    print_line("  attach  ", archive);
}

static bool ticket_main(Invocation *invocation, GError **error)
{
    char **arguments = invocation->arguments;
    if (g_strv_length(arguments) != 2 || !output || !*output)
        return fail(error, STATUS_BAD_INPUT,
                    "give a run, one of its scenarios and -o DIR; see `clleak ticket --help`");
    g_autoptr(Ticket) ticket =
        store_ticket_check_place(output, error) ? prepare(arguments[0], arguments[1], error) : NULL;
    const bool existed = g_file_test(output, G_FILE_TEST_IS_DIR);
    if (!ticket || !make_new_dir(output, error))
        return false;
    if (!write_ticket(ticket, error)) {
        remove_output(output, existed);
        return false;
    }
    print_summary(ticket);
    if (ticket->result->program && verdict_is_fault(ticket->result->verdict))
        notice("this ticket has no reproducer; `clleak reduce` makes one from the program's calls");
    if (ticket->result->has_own_kernels)
        notice("this ticket holds kernel code of the application's: read it before you post it");
    return !verifies || ticket->verification->built ||
           fail(error, STATUS_UNABLE,
                "the reproducer did not build; ticket.md quotes the compiler");
}

const Command command_ticket = {
    .name = "ticket",
    .arguments = "RUN SCENARIO|ID -o DIR",
    .summary = "Write a vendor ticket for one result, with a stand-alone reproducer",
    .details = "For a clean result it writes the opposite note. Nothing is run without --verify,\n"
               "which compiles the run's stored source and loads the driver that the run names,\n"
               "with its recorded flags and environment: use it only on runs that you trust.",
    .example = "clleak ticket results/today build --driver pocl-7.1 --verify -o pocl-build",
    .options = {own_options, choice_options},
    .main = ticket_main,
};
