/* The sections that say where it happened, and how to make it happen again. */
#include "present/ticket/note.h"
#include "present/ticket/shell.h"
#include "present/words.h"

#include <string.h>

enum { LONGEST_QUOTED_SOURCE = 8000 };

/* What makes the loader find a driver that is not the system's, or NULL. */
static char *vendors_setting(const Driver *driver)
{
    if (!driver || !driver->given || !g_str_has_suffix(driver->given, ".icd") ||
        g_str_has_prefix(driver->given, "/etc/OpenCL/vendors/"))
        return NULL;
    g_autofree char *dir = g_path_get_dirname(driver->given);
    return g_strconcat("OCL_ICD_VENDORS=", dir, "/", NULL);
}

static void repro_commands(Markdown *md, const Ticket *ticket)
{
    g_auto(GStrv) build = repro_build_command(ticket->repro, ticket->run, ticket->result);
    g_auto(GStrv) settings = recorded_settings(ticket->run);
    g_autoptr(GString) commands = g_string_new(NULL);
    shell_add_all(commands, build);
    g_autofree char *vendors = vendors_setting(run_driver(ticket->run, ticket->result));
    g_string_append(commands, vendors || settings[0] ? "\nenv" : "\n");
    if (vendors)
        shell_add(commands, vendors);
    shell_add_all(commands, settings);
    shell_add(commands, "./a.out");
    md_code_block(md, "sh", commands->str);
}

static void repro_steps(Markdown *md, const Ticket *ticket)
{
    const Settings *settings = &ticket->repro->settings;
    md_paragraph(md, "%s, in the attached archive, needs only the OpenCL headers and loader.",
                 ticket->repro->file_name);
    if (g_regex_match_simple("^\\s*#\\s*include\\s*\"(?!clleak/)", ticket->source->text,
                             G_REGEX_MULTILINE | G_REGEX_RAW, 0))
        md_more(md, "Its scenario also includes headers of its own, which are not attached.");
    repro_commands(md, ticket);
    md_paragraph(md, "It runs %s (or as many as its argument says) and exits %s, so it suits",
                 md_keep(md, words_counted(settings->iterations, "iteration")),
                 settings->metric
                     ? "1 for a leak, 0 for none and 125 where it cannot run"
                     : "1 if the failure recurs, 0 if not and 125 where it cannot run");
    md_more_markup(md, "`git bisect run`. To choose a build of the driver, set `OCL_ICD_VENDORS` "
                       "to a directory that holds its `.icd` file.");
    if (settings->metric == &metric_table[METRIC_HEAP])
        md_more(md, "It reads glibc's malloc, whose block sizes may give another rate.");
}

static void repro_output_and_calls(Markdown *md, const Ticket *ticket)
{
    if (ticket->verification) {
        md_paragraph(md, ticket->verification->built ? "Its output:" : "The compiler's output:");
        note_output(md, ticket->verification->output);
    }
    if (strlen(ticket->source->text) > LONGEST_QUOTED_SOURCE)
        return;
    md_block(md, "<details><summary>The calls that it repeats</summary>");
    md_code_block(md, "c", ticket->source->text);
    md_block(md, "</details>");
}

static void watched_steps(Markdown *md, const Ticket *ticket)
{
    g_auto(GStrv) settings = recorded_settings(ticket->run);
    g_autoptr(GString) command = g_string_new(settings[0] ? "env" : "");
    shell_add_all(command, settings);
    shell_add_all(command, ticket->result->watched->command);
    md_paragraph(md,
                 "This is an unmodified application, so there is no stand-alone reproducer, and "
                 "nothing was run for this ticket. The application is not attached.");
    md_code_block(md, "sh", command->str);
}

void note_steps(Markdown *md, const Ticket *ticket)
{
    md_block(md, "## Steps to reproduce");
    if (ticket->repro) {
        repro_steps(md, ticket);
        repro_output_and_calls(md, ticket);
    } else if (ticket->result->watched) {
        watched_steps(md, ticket);
    } else {
        md_paragraph(md, "Not known: the run holds samples, and not the code that made them.");
    }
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
    g_auto(GStrv) settings = recorded_settings(ticket->run);
    add_option(command, "--driver", driver ? driver->given : NULL);
    add_number(command, "--device", device ? device->index : 0);
    for (char **setting = settings; *setting; setting++)
        add_option(command, "--env", *setting);
    add_option(command, "-o", "../again");
}

/* An inconclusive run needs to be longer, and one that failed has not shown how long it may take.
 */
static void add_scenario(GString *command, const Ticket *ticket, const Attachments *files)
{
    const Result *result = ticket->result;
    const Options *options = &ticket->run->options;
    const bool as_measured = result->verdict == VERDICT_LEAK || result->verdict <= VERDICT_ONE_TIME;
    shell_add(command, result->own_scenario ? files->source : result->scenario);
    if (ticket->repro->settings.fresh_context)
        shell_add(command, "--fresh-context");
    add_number(command, "-n",
               as_measured ? result->iterations : ticket->repro->settings.iterations);
    add_number(command, "--timeout", options->timeout == DEFAULT_TIMEOUT ? 0 : options->timeout);
    add_option(command, "--cflags",
               result->own_scenario ? options_compiler_flags(options, ticket->repro->file_name)
                                    : NULL);
    add_option(command, "--ldflags", result->own_scenario ? options->ldflags : NULL);
}

void note_repeat(Markdown *md, const Ticket *ticket, const Attachments *files)
{
    if (!ticket->repro && !ticket->result->watched)
        return;
    g_autoptr(GString) commands = g_string_new(ticket->repro ? "clleak run" : "clleak watch");
    if (ticket->repro)
        add_scenario(commands, ticket, files);
    add_target(commands, ticket);
    if (!ticket->repro) {
        shell_add(commands, "--");
        shell_add_all(commands, ticket->result->watched->command);
    }
    g_string_append(commands, "\nclleak compare . ../again");
    md_block(md, "## Measuring it again");
    md_block(md, "The unpacked archive is a clleak run. From inside it, with `--driver` naming the "
                 "build to check:");
    md_code_block(md, "sh", commands->str);
}

/* "FIRST (SECOND)", or whichever is known; no row where neither is. */
static void fact(Markdown *md, const char *name, const char *first, const char *second)
{
    first = words_or(first, NULL);
    second = words_or(second, NULL);
    if (first && second)
        md_row(md, name, md_keep(md, g_strdup_printf("%s (%s)", first, second)), NULL);
    else if (first || second)
        md_row(md, name, first ? first : second, NULL);
}

static const char *prefixed(Markdown *md, const char *prefix, const char *text)
{
    return text ? md_keep(md, g_strconcat(prefix, text, NULL)) : NULL;
}

static void driver_facts(Markdown *md, const Driver *driver, const Device *device)
{
    if (device) {
        fact(md, "Device version", device->version, device->vendor);
        fact(md, "PCI id", words_or(device->pci_id, "none reported"), device->pci_address);
    }
    if (!driver)
        return;
    fact(md, "Platform version", driver->platform_version, NULL);
    fact(md, "Installed from", words_or(driver->installed_by, "no known package"), NULL);
    fact(md, "Driver library", driver->library.path,
         prefixed(md, "build id ", driver->library.build_id));
    fact(md, "ICD loader", driver->loader.path, NULL);
}

static void machine_facts(Markdown *md, const Machine *machine)
{
    fact(md, "Distribution", machine->distribution, machine->libc);
    fact(md, "Kernel", machine->kernel, machine->architecture);
    fact(md, "CPU", machine->cpu,
         machine->cores ? md_keep(md, words_counted(machine->cores, "core")) : NULL);
    fact(md, "Memory", machine->memory ? figure_size(machine->memory).text : NULL, NULL);
}

void note_environment(Markdown *md, const Ticket *ticket)
{
    const Run *run = ticket->run;
    const Result *result = ticket->result;
    const Device *device = run_device(run, result);
    if (!result->driver && !result->watched)
        return; /* a log was analysed on this machine, not made on it */
    g_auto(GStrv) settings = recorded_settings(run);
    md_block(md, "## Environment");
    md_table(md, "Item | Value");
    fact(md, "Driver", md_keep(md, words_driver(result)), NULL);
    fact(md, "Device", result->device, device ? device->type : NULL);
    driver_facts(md, run_driver(run, result), device);
    machine_facts(md, &run->machine);
    fact(md, "Variables", md_keep(md, g_strjoinv(" ", settings)), NULL);
    fact(md, "Kernel cache", result->source ? "empty at the start" : NULL, NULL);
    fact(md, "Measured", run->started, prefixed(md, "clleak ", run->clleak_version));
}
