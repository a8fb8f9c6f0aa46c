/* The sections that say where it happened, and how to make it happen again. */
#include "analysis/ticket/ticket.h"
#include "present/run/run.h"
#include "present/ticket/ticket.h"
#include "present/words.h"
#include "util/util.h"

static void repro_commands(Document *note, const Ticket *ticket)
{
    g_auto(GStrv) build = repro_build_command(&ticket->repro, ticket->run, ticket->result);
    g_auto(GStrv) settings = repro_environment(ticket->run);
    g_autoptr(GString) commands = g_string_new(NULL);
    shell_add_all(commands, build);
    g_string_append(commands, settings[0] ? "\nenv" : "\n");
    shell_add_all(commands, settings);
    shell_add(commands, "./a.out");
    document_code(note, "sh", commands->str);
}

static void repro_steps(Document *note, const Ticket *ticket)
{
    repro_commands(note, ticket);
    document_text(
        note, TONE_PLAIN,
        "%s is in the attached archive. It exits %s, and 125 where it cannot tell, so it suits",
        ticket->repro.file_name,
        ticket->repro.settings.metric ? "1 for a leak, 0 for none"
                                      : "1 if the failure recurs, 0 if not");
    document_more(note, TONE_CODE, "git bisect run");
    document_more(note, TONE_PLAIN, ".");
    document_more(note, TONE_CODE, "OCL_ICD_VENDORS");
    document_more(note, TONE_PLAIN, "chooses a driver that is not installed.");
    if (g_regex_match_simple("^\\s*#\\s*include\\s*\"(?!clleak/)", ticket->source->text,
                             G_REGEX_MULTILINE | G_REGEX_RAW, 0))
        document_more(note, TONE_PLAIN, "Its scenario includes headers that are not attached.");
    if (ticket->verification && ticket->verification->output)
        note_output(
            document_folded(note, false,
                            ticket->verification->built ? "Its output" : "The compiler's output"),
            ticket->verification->output);
}

static void watched_steps(Document *note, const Ticket *ticket)
{
    g_auto(GStrv) settings = repro_environment(ticket->run);
    g_autoptr(GString) command = g_string_new(settings[0] ? "env" : "");
    shell_add_all(command, settings);
    shell_add(command, ticket->result->scenario);
    document_text(
        note, TONE_PLAIN,
        "This is an unmodified application, which is not attached. Its arguments are left out.");
    document_code(note, "sh", command->str);
}

void note_steps(Document *note, const Ticket *ticket)
{
    const Result *result = ticket->result;
    document_heading(note, "Steps to reproduce");
    if (!ticket->source && !result->watched && !result->program) {
        document_text(note, TONE_PLAIN,
                      "Not known: the run holds samples, and not the code that made them.");
        return;
    }
    (ticket->source ? repro_steps : watched_steps)(note, ticket);
    char **withheld = ticket->run->options.withheld;
    g_autofree char *names = withheld ? g_strjoinv(", ", withheld) : NULL;
    if (names && *names)
        document_text(note, TONE_PLAIN, "The run also set %s; the values are left out.", names);
    if (result->calls || result->verdict < VERDICT_LEAK || result->verdict == VERDICT_ERROR ||
        result->blame == BLAME_APPLICATION)
        return;
    document_text(note, TONE_CODE, "clleak reduce");
    document_more(note, TONE_PLAIN, "can shrink this to the calls that cause it.");
}

static void add_option(GString *command, const char *option, const char *value)
{
    if (!value)
        return;
    shell_add(command, option);
    shell_add(command, value);
}

static void add_number(GString *command, const char *option, double value)
{
    g_autofree char *text = value > 0 ? g_strdup_printf("%.15g", value) : NULL;
    add_option(command, option, text);
}

static void add_target(GString *command, const Ticket *ticket)
{
    const Driver *driver = run_driver(ticket->run, ticket->result);
    const Device *device = run_device(ticket->run, ticket->result);
    g_auto(GStrv) settings = repro_environment(ticket->run);
    add_option(command, "--driver", driver ? words_or(driver->given, "DRIVER") : NULL);
    add_number(command, "--device", device ? device->index : 0);
    for (char **setting = settings; *setting; setting++)
        add_option(command, "--env", *setting);
    add_option(command, "-o", "../again");
}

/* An inconclusive run needs to be longer, and a failed one has not shown how long it may take. */
static void add_scenario(GString *command, const Ticket *ticket)
{
    const Result *result = ticket->result;
    const Options *options = &ticket->run->options;
    const bool as_measured = result->verdict == VERDICT_LEAK || result->verdict <= VERDICT_ONE_TIME;
    shell_add(command, result->own_scenario ? result->source : result->scenario);
    if (ticket->repro.settings.fresh_context)
        shell_add(command, "--fresh-context");
    add_number(command, "-n", as_measured ? result->iterations : ticket->repro.settings.iterations);
    add_number(command, "--timeout", options->timeout == DEFAULT_TIMEOUT ? 0 : options->timeout);
    add_option(command, "--cflags",
               result->own_scenario ? options_compiler_flags(options, ticket->repro.file_name)
                                    : NULL);
    add_option(command, "--ldflags", result->own_scenario ? options->ldflags : NULL);
}

void note_repeat(Document *note, const Ticket *ticket)
{
    const Program *program = ticket->result->program;
    if (!ticket->source && !ticket->result->watched && !program)
        return;
    g_autoptr(GString) commands =
        g_string_new(ticket->source || program ? "clleak run" : "clleak watch");
    if (ticket->source)
        add_scenario(commands, ticket);
    add_target(commands, ticket);
    if (!ticket->source) {
        shell_add(commands, "--");
        shell_add(commands, ticket->result->scenario);
    }
    g_string_append(commands, "\nclleak compare . ../again");
    document_heading(note, "Measuring it again");
    document_text(note, TONE_PLAIN,
                  "The unpacked archive is a clleak run. From inside it, with --driver naming the "
                  "build to check:");
    document_code(note, "sh", commands->str);
}

/* "FIRST (SECOND)", or whichever is known; nothing where neither is. */
static void fact(Document *note, const char *name, const char *first, const char *second)
{
    document_fact(note, name, words_or(first, second));
    if (first && *first && second && *second)
        document_more(note, TONE_PLAIN, "(%s)", second);
}

static void driver_facts(Document *note, const Driver *driver, const Device *device)
{
    if (device) {
        fact(note, "device version", device->version, device->vendor);
        fact(note, "PCI id", words_or(device->pci_id, "none reported"), device->pci_address);
    }
    if (!driver)
        return;
    document_fact(note, "platform version", driver->platform_version);
    document_fact(note, "installed from", words_or(driver->installed_by, "no known package"));
    document_fact(note, "driver library", driver->library.path);
    document_fact(note, "its build id", driver->library.build_id);
    document_fact(note, "ICD loader", driver->loader.path);
}

void note_environment(Document *note, const Ticket *ticket)
{
    const Run *run = ticket->run;
    const Result *result = ticket->result;
    const Device *device = run_device(run, result);
    if (!result->driver && !result->watched)
        return; /* a log was analysed on this machine, not made on it */
    g_auto(GStrv) settings = repro_environment(run);
    g_autofree char *variables = g_strjoinv(" ", settings);
    g_autofree char *driver = words_driver(result);
    document_heading(note, "Environment");
    document_fact(note, "driver", driver);
    fact(note, "device", result->device, device ? device->type : NULL);
    driver_facts(note, run_driver(run, result), device);
    provenance_add_machine(note, &run->machine);
    document_fact(note, "DRI devices", run->machine.dri_devices);
    document_fact(note, "PCI display devices", run->machine.pci_devices);
    document_fact(note, "boot parameters", run->machine.boot_parameters);
    document_fact(note, "variables", variables);
    document_fact(note, "kernel cache",
                  result->source || result->program ? "empty at the start" : NULL);
    document_fact(note, "measured", run->started);
    document_fact(note, "with clleak", run->clleak_version);
}
