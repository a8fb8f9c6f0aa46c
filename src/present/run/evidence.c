#include "present/run/run.h"

#include "present/words.h"

#include <math.h>

static const StackLimits PAGE_LIMITS = {.stacks = G_MAXUINT, .threads = G_MAXUINT, .frames = 64};

void evidence_add_costs(Document *document, const Result *result)
{
    static const char *const titles[] = {"one-time cost", "= loading the driver", "+ setup",
                                         "+ the loop", "heap kept after teardown"};
    const bool parts = isfinite(result->phases.load);
    const double kept = result->phases.kept_after_teardown;
    if (!parts && result->iterations == 0)
        return;
    document_table(document, !parts ? "l" : isfinite(kept) ? "lllll" : "llll", titles);
    summary_add_cost_cells(document, result, parts);
    if (parts && isfinite(kept))
        document_cell(document, TONE_PLAIN, figure_cost(kept, UNIT_BYTES).text);
}

/* Folded under its rate, which may be NULL, and its name. Build ids let the vendor resolve the
 * offsets in a stripped library. */
static void add_stack(Document *document, const Stack *stack, const char *rate, bool open,
                      guint most_frames)
{
    g_autofree char *place = words_culprit(stack);
    Document *folded = document_folded(document, open, "%s", "");
    if (rate)
        document_more(document, TONE_BOLD, "%s:", rate);
    document_more(document, TONE_PLAIN, "%s", words_or(place, "no frames"));
    if (stack->fate)
        document_more(document, TONE_DIM, "(%s)", fate_names[stack->fate]);

    g_autofree char *frames = words_stack(stack, most_frames);
    g_autoptr(GString) code = g_string_new(frames);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < MIN(stack->frames->len, most_frames); i++) {
        const Frame *frame = stack->frames->pdata[i];
        if (frame->module && frame->build_id && g_hash_table_add(seen, frame->build_id))
            g_string_append_printf(code, "\nbuild id %s  %s", frame->build_id, frame->module);
    }
    document_code(folded, "", code->str);
}

static void add_rest(Document *document, const GPtrArray *list, guint most)
{
    if (list->len > most)
        document_text(document, TONE_PLAIN, "run.json has %u more.", list->len - most);
}

static void add_backtraces(Document *document, const GPtrArray *backtraces, StackLimits limits)
{
    if (backtraces->len > 0)
        document_heading(document, backtraces->len > 1 ? "Threads" : "Backtrace");
    for (guint i = 0; i < MIN(backtraces->len, limits.threads); i++)
        add_stack(document, backtraces->pdata[i], NULL, i == 0, limits.frames);
    add_rest(document, backtraces, limits.threads);
}

static void add_misuses(Document *document, const Result *result)
{
    if (result->misuses->len > 0)
        document_heading(document, "Handles that were misused");
    for (guint i = 0; i < result->misuses->len; i++) {
        const Misuse *misuse = result->misuses->pdata[i];
        g_autofree char *title =
            g_strdup_printf("%s, %s, %s in all", misuse->type, misuse_kind_names[misuse->kind],
                            figure_number((double)misuse->count).text);
        add_stack(document, &(Stack){.call = misuse->call, .frames = misuse->frames}, title, i == 0,
                  PAGE_LIMITS.frames);
        add_stack(document, &(Stack){.frames = misuse->released_at}, "its last release", i == 0,
                  PAGE_LIMITS.frames);
    }
}

static void add_kept_references(Document *document, const Result *result,
                                const GPtrArray *references, StackLimits limits)
{
    if (references->len > 0)
        document_heading(document, "References that were never released");
    for (guint i = 0; i < MIN(references->len, limits.stacks); i++) {
        const KeptReferences *kept = references->pdata[i];
        g_autofree char *amount =
            kept->rate > 0
                ? words_rate(kept->rate, UNIT_COUNT, kept->type, result->per)
                : g_strdup_printf("%s %s at the end", figure_number(kept->held).text, kept->type);
        add_stack(document, &(Stack){.call = kept->call, .frames = kept->frames}, amount,
                  i == 0 && kept->rate > 0, limits.frames);
    }
    add_rest(document, references, limits.stacks);
}

static void add_growing_stacks(Document *document, const Result *result, StackLimits limits)
{
    if (result->stacks->len == 0)
        return;
    document_heading(document, "Stacks that keep growing");
    if (isfinite(result->stacks_share))
        document_more(document, TONE_DIM, "explain %.0f%% of the heap's rate",
                      100 * result->stacks_share);
    for (guint i = 0; i < MIN(result->stacks->len, limits.stacks); i++) {
        g_autofree char *rate = words_stack_rate(result->stacks->pdata[i], result->per);
        add_stack(document, result->stacks->pdata[i], rate, i == 0, limits.frames);
    }
    add_rest(document, result->stacks, limits.stacks);
}

void evidence_add_stacks(Document *document, const Result *result, StackLimits limits)
{
    if (result->failure)
        add_backtraces(document, result->failure->backtraces, limits);
    if (result->watched)
        add_kept_references(document, result, result->references, limits);
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (site != result_resource_site(result, site->type))
            continue;
        document_heading(document, "Where the %s come from", words_noun(site->type));
        add_stack(document, &(Stack){.call = site->call, .frames = site->frames}, NULL, true,
                  limits.frames);
    }
    add_growing_stacks(document, result, limits);
}

static void add_cases(Document *document, const char *title, char **cases)
{
    if (!cases || !*cases)
        return;
    Document *folded = document_folded(document, false, "%s (%u)", title, g_strv_length(cases));
    for (; *cases; cases++)
        document_item(folded, TONE_PLAIN, "%s", *cases);
}

void evidence_add_findings(Document *document, const Result *result)
{
    add_misuses(document, result);
    evidence_add_costs(document, result);
    if (!result->watched || result->sites->len == 0)
        evidence_add_stacks(document, result, PAGE_LIMITS);
    else if (result->failure)
        add_backtraces(document, result->failure->backtraces, PAGE_LIMITS);
    add_cases(document, "Unsafe cases", result->unsafe_cases);
    add_cases(document, "Safe cases", result->safe_cases);
}

static void add_metric(Document *document, const Metric *metric)
{
    const Fit *fit = &metric->fit;
    document_cell(document, TONE_PLAIN, words_noun(metric->name));
    document_cell_take(document, TONE_PLAIN, words_metric_verdict(metric));
    document_cell(document, TONE_PLAIN, shape_names[fit->shape]);
    document_cell_take(document, TONE_PLAIN, summary_rate(metric, NULL));
    const double bounds[] = {fit->rate_low, fit->rate_high};
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        document_cell_take(document, TONE_PLAIN,
                           fit->verdict >= GROWTH_INCONCLUSIVE && isfinite(bounds[i])
                               ? words_rate(bounds[i], metric->unit, NULL, NULL)
                               : NULL);
    document_cell(document, TONE_PLAIN,
                  isfinite(fit->one_time) ? figure_cost(fit->one_time, metric->unit).text : "");
    document_cell(document, TONE_PLAIN,
                  isfinite(fit->settled_at) ? figure_number(fit->settled_at).text : "");
}

void evidence_add_balances(Document *document, const Result *result)
{
    g_autofree char *length = words_counted(result->balance_iterations, "iteration");
    document_heading(document, "References taken and given back in %s", length);
    document_table(document, "lrrrr",
                   (const char *const[]){"object", "created", "retained", "released", "left"});
    for (guint i = 0; i < result->balances->len; i++) {
        const Balance *balance = result->balances->pdata[i];
        document_cell(document, TONE_PLAIN, balance->type);
        document_cell(document, TONE_PLAIN, figure_number(balance->created).text);
        document_cell(document, TONE_PLAIN, figure_number(balance->retained).text);
        document_cell(document, TONE_PLAIN, figure_number(balance->released).text);
        document_cell(document, TONE_PLAIN, figure_number(balance_outstanding(balance)).text);
    }
}

void evidence_add_metrics(Document *document, const Result *result)
{
    g_autofree char *per_step = g_strconcat("per ", words_step(result), NULL);
    document_table(document, "lllrrrrr",
                   (const char *const[]){"metric", "verdict", "shape", per_step, "at least",
                                         "at most", "one-time", "settled at"});
    for (guint i = 0; i < result->metrics->len; i++)
        add_metric(document, result->metrics->pdata[i]);
}

void evidence_add_output(Document *document, const char *output)
{
    enum { MOST_LINES = 20, LONGEST_LINE = 200 };
    g_autofree char *trimmed = text_drop_colours(g_strchomp(g_strdup(output)));
    g_auto(GStrv) lines = g_strsplit(trimmed, "\n", -1);
    const guint count = g_strv_length(lines);
    const guint first = count > MOST_LINES ? count - MOST_LINES : 0;
    g_autoptr(GString) quoted = g_string_new(first > 0 ? "...\n" : "");
    for (guint i = first; i < count; i++)
        g_string_append_printf(quoted, "%.*s%s\n", LONGEST_LINE, lines[i],
                               strlen(lines[i]) > LONGEST_LINE ? "..." : "");
    document_code(document, "", quoted->str);
}
