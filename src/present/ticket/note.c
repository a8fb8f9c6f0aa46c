/* ticket.md: its sections and their order. */
#include "present/ticket/ticket.h"

#include "analysis/ticket/ticket.h"
#include "present/run/run.h"
#include "present/words.h"
#include "util/util.h"

#include <math.h>
#include <string.h>

enum { MOST_CASES = 6, MOST_OTHER_RESULTS = 30, LONGEST_QUOTED_SOURCE = 8000 };

static const StackLimits NOTE_LIMITS = {.stacks = 3, .threads = 8, .frames = 24};

static void note_stacks(Document *note, const Result *result)
{
    evidence_add_stacks(note, result, NOTE_LIMITS);
    if (result->stacks->len == 0 && result->stacks_note) {
        document_heading(note, "Where it is allocated");
        document_text(note, TONE_PLAIN, "No stacks: %s.", result->stacks_note);
    }
}

static void growth(Document *note, const Result *result)
{
    if (result->metrics->len == 0 ||
        (verdict_is_failure(result->verdict) && result->growth != GROWTH_LEAK))
        return;
    g_autofree char *length = words_counted(result->iterations, words_step(result));
    g_autofree char *missing = words_not_measured(result);
    document_heading(note, "What grows, and whether it stops after warm-up");
    document_text(note, TONE_PLAIN, "Over %s.", length);
    if (result->driver)
        document_more(note, TONE_PLAIN,
                      "Live heap is what is allocated and not yet freed, as jemalloc counts it, so "
                      "neither fragmentation nor an allocator's caching shows in it.");
    evidence_add_metrics(note, result);
    if (missing)
        document_text(note, TONE_PLAIN, "Limits: %s.", missing);
    evidence_add_costs(note, result);
    if (isfinite(result->phases.kept_after_teardown))
        document_text(note, TONE_PLAIN,
                      "A tool that looks once, at exit, reports all that is kept after teardown, "
                      "whether it grows or not.");
}

static const char *balance_verdict(const Result *result)
{
    bool balanced = true;
    for (guint i = 0; i < result->balances->len; i++)
        balanced = balanced && balance_outstanding(result->balances->pdata[i]) == 0;
    if (balanced)
        return "They balance.";
    if (verdict_is_failure(result->verdict))
        return "Some were still held when it failed.";
    if (result->watched && result->blame != BLAME_APPLICATION && result->blame != BLAME_BOTH)
        return "Some were still held at the end, but no count was found to keep growing.";
    return "They do not balance.";
}

static void reference_counts(Document *note, const Result *result)
{
    if (result->balances->len > 0) {
        evidence_add_balances(note, result);
        document_text(note, TONE_PLAIN, "%s An OpenCL layer counted them.",
                      balance_verdict(result));
    } else if (result->verdict == VERDICT_LEAK && result->source) {
        document_heading(note, "References taken and given back");
        document_text(note, TONE_PLAIN, "No counts were recorded.");
    }
}

static void other_drivers(Document *note, const Ticket *ticket)
{
    if (!ticket->result->driver)
        return;
    document_heading(note, "Other drivers on the same machine");
    guint others = 0;
    for (guint i = 0; i < ticket->run->results->len && others < MOST_OTHER_RESULTS; i++) {
        const Result *other = ticket->run->results->pdata[i];
        if (same_device(other, ticket->result) || !same_scenario(other, ticket->result))
            continue;
        if (others++ == 0)
            document_table(note, "lll", (const char *[]){"driver", "device", "result"});
        document_cell_take(note, TONE_PLAIN, words_driver(other));
        document_cell(note, TONE_PLAIN, words_or(other->device, "?"));
        document_cell_take(note, TONE_PLAIN, words_sentence(other));
    }
    if (others == 0)
        document_text(note, TONE_PLAIN, "None was measured in this run.");
}

static void note_evidence(Document *note, const Ticket *ticket)
{
    g_auto(GStrv) findings = words_findings(ticket->result);
    g_autofree char *reasons = g_strjoinv("; ", findings);
    document_fact(note, "Findings", reasons);
    growth(note, ticket->result);
    reference_counts(note, ticket->result);
    other_drivers(note, ticket);
}

/* `build` is NULL for an application. */
static void add_commands(Document *note, const Run *run, char *const *build, const char *program)
{
    g_auto(GStrv) settings = repro_environment(run);
    g_autoptr(GString) commands = g_string_new(NULL);
    shell_add_all(commands, build);
    g_string_append_printf(commands, "%s%s", build ? "\n" : "", settings[0] ? "env" : "");
    shell_add_all(commands, settings);
    shell_add(commands, program);
    document_code(note, "sh", commands->str);
}

static void repro_steps(Document *note, const Ticket *ticket)
{
    g_auto(GStrv) build = repro_build_command(&ticket->repro, ticket->run, ticket->result);
    add_commands(note, ticket->run, build, "./a.out");
    document_text(
        note, TONE_PLAIN,
        "%s is in the attached archive. It exits %s, and 125 where it cannot tell, so it suits",
        ticket->repro.file_name,
        ticket->repro.settings.metric ? "1 for a leak, 0 for none"
                                      : "1 if the failure recurs, 0 if not");
    document_more(note, TONE_CODE, "git bisect run");
    document_more(note, TONE_PLAIN, ". With");
    document_more(note, TONE_CODE, "REPRO_TEST=1");
    document_more(note, TONE_PLAIN, "any crash fails.");
    document_more(note, TONE_CODE, "OCL_ICD_VENDORS");
    document_more(note, TONE_PLAIN, "chooses a driver that is not installed.");
    if (g_regex_match_simple("^\\s*#\\s*include\\s*\"(?!clleak/)", ticket->source->text,
                             G_REGEX_MULTILINE | G_REGEX_RAW, 0))
        document_more(note, TONE_PLAIN, "Its scenario includes headers that are not attached.");
    if (ticket->verification && ticket->verification->output)
        evidence_add_output(
            document_folded(note, false,
                            ticket->verification->built ? "Its output" : "The compiler's output"),
            ticket->verification->output);
}

static void watched_steps(Document *note, const Ticket *ticket)
{
    document_text(
        note, TONE_PLAIN,
        "This is an unmodified application, which is not attached. Its arguments are left out.");
    add_commands(note, ticket->run, NULL, ticket->result->scenario);
}

static void note_steps(Document *note, const Ticket *ticket)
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

/* The archive holds the settings and the flags, but no program. */
static void note_repeat(Document *note, const Ticket *ticket)
{
    const Result *result = ticket->result;
    if (!ticket->source && !result->watched && !result->program)
        return;
    const Driver *driver = run_driver(ticket->run, result);
    const Device *device = run_device(ticket->run, result);
    g_auto(GStrv) settings = repro_environment(ticket->run);
    g_autoptr(GString) commands = g_string_new(ticket->source    ? "clleak run ."
                                               : result->watched ? "clleak watch"
                                                                 : "clleak run");
    if (driver)
        shell_add(g_string_append(commands, " --driver"), words_or(driver->given, "DRIVER"));
    if (device && device->index > 0)
        g_string_append_printf(commands, " --device %" G_GUINT64_FORMAT, device->index);
    for (char **setting = settings; !ticket->source && *setting; setting++)
        shell_add(g_string_append(commands, " --env"), *setting);
    g_string_append(commands, " -o ../again");
    if (!ticket->source)
        shell_add(g_string_append(commands, " --"), result->scenario);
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

static void note_environment(Document *note, const Ticket *ticket)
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

static void expected(Document *note, const Result *result)
{
    document_fact(note, "Each iteration", result->listing ? NULL : result->summary);
    if (g_strcmp0(result->variant, "fresh-context") == 0)
        document_fact(note, "Variant", "Every iteration has a new context, released at its end.");
    document_fact(
        note, "Expected",
        verdict_is_failure(result->verdict)
            ? "Each call succeeds, or returns the error that the specification names for it."
            : "After warm-up, further iterations add nothing.");
}

static void actual(Document *note, const Result *result)
{
    g_autofree char *sentence = words_sentence(result);
    g_autofree char *failure = words_failure(result);
    document_fact(note, "Actual", sentence);
    if (stop_words[result->stop_reason])
        document_more(note, TONE_PLAIN, "The run ended early: %s.",
                      stop_words[result->stop_reason]);
    if (failure && !verdict_is_failure(result->verdict))
        document_more(note, TONE_PLAIN, "It %s.", failure);
    const Metric *leak = result->growth == GROWTH_LEAK ? result_headline(result) : NULL;
    if (leak && shape_words[leak->fit.shape])
        document_more(note, TONE_PLAIN, "It grows %s.", shape_words[leak->fit.shape]);
    g_autofree char *forecast = leak ? words_forecast(result, leak) : NULL;
    document_fact(note, "Rate", forecast);
    fact(note, "Fate", fate_names[result->fate], fate_words[result->fate]);
    if (words_blame(result))
        fact(note, "Blame", words_blame(result), result->culprit);
}

static void cases(Document *note, const Result *result)
{
    g_autofree char *tally = words_cases(result);
    document_fact(note, "Cases", tally);
    if (!result->unsafe_cases)
        return;
    g_autoptr(GString) lines = g_string_new(NULL);
    char *const *name = result->unsafe_cases;
    for (guint shown = 0; *name && shown < MOST_CASES; shown++)
        g_string_append_printf(lines, "%s\n", *name++);
    document_text(note, TONE_PLAIN,
                  *name ? "The first unsafe ones (run.json has all):" : "The unsafe ones:");
    document_code(note, "", lines->str);
}

static void versions(Document *note, const Ticket *ticket)
{
    const Result *before = ticket->before;
    g_autofree char *old = before ? words_driver(before) : NULL;
    g_autofree char *new = words_driver(ticket->result);
    g_autofree char *sentence = before ? words_sentence(before) : NULL;
    g_autofree char *fixed = ticket->fixed ? words_driver(ticket->fixed) : NULL;
    document_fact(note, "Already fixed in", fixed);
    if (ticket->before_is_last_good) {
        document_fact(note, "Last good version", words_or(old, "the baseline"));
        document_more(note, TONE_PLAIN, ". %s", sentence);
        document_fact(note, "First bad version", new);
        document_more(note, TONE_PLAIN, ". None between the two was compared.");
        return;
    }
    if (ticket->result->verdict >= VERDICT_LEAK && ticket->result->blame != BLAME_APPLICATION &&
        !fixed)
        document_fact(note, "Last good version", "Not known.");
    if (before && before != ticket->fixed) {
        document_fact(note, "Baseline", words_or(old, "the baseline"));
        document_more(note, TONE_PLAIN, ", measured %.10s. %s",
                      words_or(ticket->baseline->started, "earlier"), sentence);
    } else if (ticket->baseline && !before) {
        document_fact(note, "Baseline", "It has no result for this scenario and driver.");
    }
}

static void calls(Document *note, const Ticket *ticket)
{
    const Result *result = ticket->result;
    if (result->listing)
        document_code(note, "c", result->listing);
    else if (ticket->source && strlen(ticket->source->text) <= LONGEST_QUOTED_SOURCE)
        document_code(document_folded(note, false, "The calls that it repeats"), "c",
                      ticket->source->text);
}

/* Debian and Ubuntu name each package of symbols after the package that it is for. */
static void missing_names(Document *note, const Ticket *ticket)
{
    const Stack *stack = claims_top_stack(ticket->result);
    const Driver *driver = run_driver(ticket->run, ticket->result);
    const Frame *frame = stack ? stack_culprit(stack) : NULL;
    if (!frame || frame->function || !driver || !driver->installed_by)
        return;
    g_auto(GStrv) words = g_strsplit(driver->installed_by, " ", -1);
    if (g_str_has_prefix(driver->installed_by, "Debian package "))
        document_text(note, TONE_PLAIN, "The package %s-dbgsym would name these frames.", words[2]);
    else
        document_text(note, TONE_PLAIN, "Debug symbols for the %s would name these frames.",
                      driver->installed_by);
}

static void attachments(Document *note, const Ticket *ticket)
{
    const bool logged = ticket->log && *ticket->log;
    if (logged && verdict_is_failure(ticket->result->verdict)) {
        document_heading(note, "The end of the driver's log");
        evidence_add_output(note, ticket->log);
    }
    document_heading(note, "Attached");
    document_fact(note, ticket->repro.file_name, ticket->source ? "the reproducer" : NULL);
    document_fact(note, TICKET_SAMPLES, ticket->samples ? "the readings" : NULL);
    document_fact(note, TICKET_LOG,
                  logged        ? "what the process printed"
                  : ticket->log ? "empty"
                  : ticket_admits_output(ticket->result)
                      ? "none was kept"
                      : "left out, since the user's own code can print to it");
    document_fact(note, "run.json", "the result, with whole stacks");
    document_text(note, TONE_PLAIN,
                  "Made by clleak %s. Any user name, host name or home directory reads USER, HOST "
                  "or ~.",
                  CLLEAK_VERSION);
}

Document *note_document(const Ticket *ticket, bool has_plot)
{
    g_autofree char *title = claims_title(ticket->result);
    g_autofree char *reproduction = ticket->source ? claims_reproduction(ticket) : NULL;
    Document *note = document_new(title);
    if (claims_warning(ticket->result))
        document_text(note, TONE_WARN, "%s", claims_warning(ticket->result));
    calls(note, ticket);
    expected(note, ticket->result);
    actual(note, ticket->result);
    document_fact(note, "How often", reproduction);
    versions(note, ticket);
    cases(note, ticket->result);
    if (has_plot)
        document_image(note, TICKET_PLOT, "The measured curve and its fit");
    note_steps(note, ticket);
    note_stacks(note, ticket->result);
    missing_names(note, ticket);
    Document *rest = document_folded(note, false, "Evidence, environment and attachments");
    note_evidence(rest, ticket);
    note_environment(rest, ticket);
    note_repeat(rest, ticket);
    attachments(rest, ticket);
    return note;
}
