/* report.html: a matrix of verdicts, a card for each result, then the provenance. */
#include "present/run/run.h"
#include "present/words.h"

#include <math.h>

/* More drivers and devices than this continue in another table. */
enum { MOST_COLUMNS = 8 };

static guint index_in(const Run *run, const Result *result)
{
    guint index = 0;
    g_ptr_array_find(run->results, result, &index);
    return index;
}

void page_link_result(Document *document, const Run *run, const Result *result, const char *hint)
{
    g_autofree char *target = g_strdup_printf("#result-%u", index_in(run, result));
    document_link(document, target, hint);
}

/* Whatever path a run holds, the link is a relative one. */
void page_link_file(Document *document, const char *relative)
{
    g_autofree char *escaped = g_uri_escape_string(relative, "/", FALSE);
    g_autofree char *target = g_strconcat("./", escaped, NULL);
    document_link(document, target, relative);
}

static void add_file(Document *document, const char *name, const char *relative)
{
    document_fact(document, name, relative);
    if (relative && *relative)
        page_link_file(document, relative);
}

static void add_matrix_entry(Document *document, const Run *run, const Result *result, bool roomy)
{
    g_autofree char *sentence = words_sentence(result);
    g_autofree char *growth = summary_growth(result);
    document_more(document, summary_tone(result), "%s", verdict_names[result->verdict]);
    page_link_result(document, run, result, sentence);
    if (roomy || result->growth == GROWTH_LEAK)
        document_more(document, TONE_PLAIN, "%s", roomy ? sentence : growth);
    if (words_blame(result))
        document_more(document, TONE_DIM, "blame: %s", words_blame(result));
}

/* `columns` are arrays of results, each of one driver and device. */
static void add_matrix_row(Document *document, const Run *run, const Result *scenario,
                           GPtrArray *const *columns, guint count)
{
    document_cell_take(document, TONE_PLAIN, words_scenario(scenario));
    for (guint c = 0; c < count; c++) {
        guint entries = 0;
        document_cell(document, TONE_PLAIN, "");
        for (guint i = 0; i < columns[c]->len; i++)
            if (same_scenario(columns[c]->pdata[i], scenario)) {
                add_matrix_entry(document, run, columns[c]->pdata[i],
                                 columns[c]->len == run->results->len);
                entries++;
            }
        if (entries == 0)
            document_more(document, TONE_DIM, "not run");
    }
}

static void add_matrix(Document *document, const Run *run, GPtrArray *const *columns, guint count)
{
    g_autofree char *alignment = g_strnfill(count + 1, 'l');
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    document_table(document, alignment, NULL);
    document_cell(document, TONE_PLAIN, "scenario");
    for (guint c = 0; c < count; c++) {
        const Result *first = columns[c]->pdata[0];
        document_cell(document, TONE_BOLD, words_or(first->driver, "verdict"));
        document_more(document, TONE_DIM, "%s", words_or(first->device, ""));
        g_ptr_array_extend(results, columns[c], NULL, NULL);
    }
    g_ptr_array_sort(results, result_worst_first);
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < results->len; i++)
        if (g_hash_table_add(shown, words_scenario(results->pdata[i])))
            add_matrix_row(document, run, results->pdata[i], columns, count);
}

static void add_list(Document *card, const char *name, char **items)
{
    g_autofree char *joined = items ? g_strjoinv(" ", items) : NULL;
    document_fact(card, name, joined);
}

/* 0 is a figure that is not known, or an option that was not given. */
static void add_figure(Document *card, const char *name, double value, Unit unit)
{
    document_fact(card, name, value > 0 ? figure_amount(value, unit).text : NULL);
}

static void add_library(Document *card, const char *name, const Library *library)
{
    document_fact(card, name, library->path);
    if (library->path)
        document_more(card, TONE_DIM, "build id %s", words_or(library->build_id, "unknown"));
}

static void add_device(Document *card, const Device *device)
{
    const char *const details[][2] = {
        {"type", device->type},       {"vendor", device->vendor},
        {"version", device->version}, {"driver version", device->driver_version},
        {"PCI id", device->pci_id},   {"PCI address", device->pci_address},
    };
    g_autofree char *name = g_strdup_printf("device %" G_GUINT64_FORMAT, device->index);
    document_fact(card, name, words_or(device->name, "?"));
    for (size_t i = 0; i < G_N_ELEMENTS(details); i++)
        if (details[i][1])
            document_more(card, TONE_DIM, "%s: %s", details[i][0], details[i][1]);
}

static void add_driver(Document *document, const Driver *driver, guint index)
{
    g_autofree char *id = g_strdup_printf("driver-%u", index);
    Document *card = document_card(document, TONE_PLAIN, driver->label);
    document_anchor(document, id);
    document_fact(card, "platform", driver->family);
    document_fact(card, "version", driver->platform_version);
    document_fact(card, "vendor", driver->vendor);
    document_fact(card, "installed by", driver->installed_by);
    document_fact(card, "chosen as", driver->given);
    add_library(card, "library", &driver->library);
    add_library(card, "loader", &driver->loader);
    for (guint i = 0; i < driver->devices->len; i++)
        add_device(card, driver->devices->pdata[i]);
}

void provenance_add_machine(Document *card, const Machine *machine)
{
    document_fact(card, "distribution", machine->distribution);
    document_fact(card, "kernel", machine->kernel);
    document_fact(card, "C library", machine->libc);
    document_fact(card, "architecture", machine->architecture);
    document_fact(card, "processor", machine->cpu);
    add_figure(card, "cores", machine->cores, UNIT_COUNT);
    add_figure(card, "memory", machine->memory, UNIT_BYTES);
}

static void add_options(Document *card, const Options *options)
{
    add_list(card, "scenarios", options->scenarios);
    add_list(card, "--driver", options->drivers);
    add_list(card, "--device", options->devices);
    add_list(card, "--env", options->env);
    add_figure(card, "--iterations", options->iterations, UNIT_COUNT);
    add_figure(card, "--time", options->time * 1e9, UNIT_NANOSECONDS);
    add_figure(card, "--timeout", options->timeout * 1e9, UNIT_NANOSECONDS);
    add_figure(card, "--max-memory", options->max_memory, UNIT_BYTES);
    add_figure(card, "--jobs", options->jobs, UNIT_COUNT);
    document_fact(card, "--no-stacks", options->no_stacks ? "given" : NULL);
    document_fact(card, "--fresh-context", options->fresh_context ? "given" : NULL);
    document_fact(card, "compiler flags", options->cflags);
    document_fact(card, "C++ compiler flags", options->cxxflags);
    document_fact(card, "linker flags", options->ldflags);
}

/* A card for each driver, one for the machine and one for the options. */
static void provenance_add_run(Document *document, const Run *run)
{
    for (guint i = 0; i < run->drivers->len; i++)
        add_driver(document, run->drivers->pdata[i], i);
    Document *card = document_card(document, TONE_PLAIN, "Machine");
    document_fact(card, "label", run->machine.label);
    provenance_add_machine(card, &run->machine);
    card = document_card(document, TONE_PLAIN, "Run");
    document_fact(card, "started", run->started);
    document_fact(card, "finished", run->finished);
    document_fact(card, "clleak", run->clleak_version);
    document_fact(card, "jemalloc", run->jemalloc_version);
    add_options(card, &run->options);
    add_list(card, "environment", run->environment);
}

/* How long the result ran and where its files are, with a link to its driver's card. */
static void provenance_add_result(Document *document, const Run *run, const Result *result)
{
    g_autofree char *driver = words_driver(result);
    g_autofree char *length = words_counted(result->iterations, "iteration");
    guint index;
    if (g_ptr_array_find(run->drivers, run_driver(run, result), &index)) {
        g_autofree char *target = g_strdup_printf("#driver-%u", index);
        document_fact(document, "driver", words_or(driver, "?"));
        document_link(document, target, NULL);
    }
    document_fact(document, "device", result->device);
    add_list(document, "command", result->watched ? result->watched->command : NULL);
    document_fact(document, "length", length);
    document_fact(document, "time",
                  isfinite(result->seconds) ? figure_seconds(result->seconds).text : NULL);
    document_fact(document, "stop reason", stop_reason_names[result->stop_reason]);
    document_fact(document, "samples", result->samples);
    document_fact(document, "driver's log", result->log);
    add_file(document, "source", result->source);
    document_fact(document, "source SHA-256", result->source_sha256);
}

/* A run made from logs does not know when or where they were written. */
static bool has_provenance(const Run *run)
{
    return run->started || run->drivers->len > 0;
}

static void add_provenance_line(Document *document, const Run *run)
{
    document_text(document, TONE_DIM, "%s", "");
    const char *const facts[] = {run->started, run->machine.distribution, run->machine.cpu};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (facts[i])
            document_more(document, TONE_DIM, "%s ·", facts[i]);
    document_more(document, TONE_DIM, "provenance");
    document_link(document, "#provenance", NULL);
}

static void add_overview(Document *document, const Run *run)
{
    answer_add_run(document, run);
    if (has_provenance(run))
        add_provenance_line(document, run);
    summary_add_extent(document, run);

    causes_add_stale_known(document, run);
    causes_add_table(document, run, true);
    g_autoptr(GPtrArray) columns = summary_by_device(run->results);
    if (run->explored && columns->len <= 1) /* the matrix would repeat the causes */
        return;
    if (run->causes->len > 0)
        document_heading(document, "Verdicts");
    for (guint first = 0; first < columns->len; first += MOST_COLUMNS)
        add_matrix(document, run, (GPtrArray **)columns->pdata + first,
                   MIN(MOST_COLUMNS, columns->len - first));
    document_text(document, TONE_DIM,
                  "%sLeak: still growing when the run ended. One-time: no leak; it grew, then "
                  "stopped. Flat: no leak and no growth. Inconclusive: the samples cannot tell.",
                  run->drivers->len == 0
                      ? ""
                      : "Each scenario repeats one pattern of calls, and memory is sampled after "
                        "every iteration. Amounts are per iteration. ");
}

static void add_remark(Document *document, const char *text)
{
    if (text && *text)
        document_text(document, TONE_DIM, "%c%s.", g_ascii_toupper(*text), text + 1);
}

/* What somebody needs to judge a fault: its calls, what the driver said, and how to repeat it. */
static void add_triage(Document *card, const Result *result, const char *log)
{
    if (result->listing)
        document_code(card, "c", result->listing);
    if (log && *log) {
        document_heading(card, "The last lines that %s printed",
                         result_is_known_legal(result) ? "the driver" : "the process");
        evidence_add_output(card, log);
    }
    g_autofree char *causes = result->causes ? g_strjoinv(", ", result->causes) : NULL;
    document_fact(card, "cause", causes);
    add_file(card, "scenario file", result->source);
}

static void add_result(Document *document, const Run *run, const Result *result,
                       const GPtrArray *charts, const GPtrArray *logs)
{
    const guint index = index_in(run, result);
    g_autofree char *id = g_strdup_printf("result-%u", index);
    g_autofree char *scenario = words_scenario(result);
    g_autofree char *sentence = words_sentence(result);
    g_autofree char *missing = result_is_blind(result) ? NULL : words_not_measured(result);
    Document *card = document_card(document, summary_tone(result), verdict_names[result->verdict]);
    document_anchor(document, id);
    document_more(document, TONE_PLAIN, "%s%s%s", scenario, result->driver ? " on " : "",
                  words_or(result->driver, ""));
    document_more(document, TONE_DIM, "top");
    document_link(document, "#top", NULL);

    add_remark(card, result->listing ? NULL : result->summary);
    if (run->results->len > 1)
        answer_add(card, result);
    document_text(card, TONE_PLAIN, "%s", sentence);
    summary_add_notes(card, result);
    if (result->verdict >= VERDICT_LEAK && result->verdict != VERDICT_UNSUPPORTED)
        add_triage(card, result, logs->pdata[index]);
    add_remark(card, missing);
    inventory_add_whole(card, result);
    /* A search has dozens of finds, which are read one after another. */
    const bool folds =
        result->listing && run->results->len > 1 && result->verdict != VERDICT_UNSUPPORTED;
    Document *rest = folds ? document_folded(card, false, "Curves and stacks") : card;
    document_chart(rest, charts->pdata[index]);
    if (result->verdict == VERDICT_UNSUPPORTED)
        return;
    evidence_add_findings(rest, result);
    Document *details = document_folded(card, false, "All metrics, and how this was measured");
    evidence_add_metrics(details, result);
    if (result->balances->len > 0)
        evidence_add_balances(details, result);
    provenance_add_result(details, run, result);
}

Document *report_page(const Run *run, const GPtrArray *charts, const GPtrArray *logs)
{
    Document *document = document_new("OpenCL memory report");
    g_autoptr(GPtrArray) sorted = results_sorted_worst_first(run->results);
    add_overview(document, run);
    document_heading(document, "Results, worst first");
    for (guint i = 0; i < sorted->len; i++)
        add_result(document, run, sorted->pdata[i], charts, logs);
    if (has_provenance(run)) {
        document_heading(document, "Provenance");
        document_anchor(document, "provenance");
        provenance_add_run(document, run);
    }
    return document;
}
