#include "present/document/html.h"
#include "present/run/digest.h"
#include "present/run/page.h"
#include "present/stack_words.h"
#include "present/words.h"

#include <math.h>

enum { MOST_FRAMES = 64 };

static void add_heading(GString *body, const Result *result)
{
    g_autofree char *scenario = words_scenario(result);
    g_autofree char *sentence = words_sentence(result);
    g_string_append(body, "<h3>");
    html_badge(body, verdict_tone(result->verdict), verdict_names[result->verdict]);
    markup_append(body, " %s%s%s <a class=\"note up\" href=\"#top\">top</a></h3>\n", scenario,
                  result->driver ? " on " : "", words_or(result->driver, ""));
    if (result->summary)
        markup_append(body, "<p class=\"note lead\">%s.</p>\n", result->summary);
    markup_append(body, "<p class=\"sentence\">%s</p>\n", sentence);
}

static void add_notes(GString *body, const Result *result)
{
    g_autoptr(GPtrArray) notes = digest_notes(result);
    g_autofree char *failure = verdict_is_failure(result->verdict) ? NULL : words_failure(result);
    if (notes->len == 0 && !failure)
        return;
    g_string_append(body, "<ul>\n");
    for (guint i = 0; i < notes->len; i++)
        markup_append(body, "<li>%s</li>\n", ((const Note *)notes->pdata[i])->text);
    if (failure)
        markup_append(body, "<li>%s</li>\n", failure);
    g_string_append(body, "</ul>\n");
}

static void add_one_time(GString *body, const Result *result)
{
    const OneTime cost = digest_one_time(result);
    const struct {
        const char *name;
        double value;
    } parts[] = {
        {"one-time cost", cost.partial ? NAN : cost.total},
        {"= loading the driver", cost.load},
        {"+ setup", cost.setup},
        {"+ the loop", cost.loop},
        {"heap kept after teardown", result->phases.kept_after_teardown},
    };
    g_string_append(body, "<dl class=\"figures\">");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (i == 0 ? isfinite(cost.total) : isfinite(parts[i].value) && isfinite(cost.load))
            markup_append(body, "<div><dt>%s</dt><dd>%s</dd></div>", parts[i].name,
                          figure_amount(parts[i].value, cost.unit).text);
    g_string_append(body, "</dl>\n");
}

/* Build ids let the vendor resolve the offsets in a stripped library. */
static void add_frames(GString *body, const Stack *stack)
{
    g_autofree char *frames = words_stack(stack, MOST_FRAMES);
    markup_append(body, "<pre>%s", frames);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < MIN(stack->frames->len, MOST_FRAMES); i++) {
        const Frame *frame = stack->frames->pdata[i];
        if (frame->module && frame->build_id && g_hash_table_add(seen, frame->build_id))
            markup_append(body, "\nbuild id %s  %s", frame->build_id, frame->module);
    }
    g_string_append(body, "</pre>");
}

static void add_stack_list(GString *body, const Result *result, const GPtrArray *stacks)
{
    for (guint i = 0; i < stacks->len; i++) {
        const Stack *stack = stacks->pdata[i];
        g_autofree char *culprit = words_culprit(stack);
        g_autofree char *rate = words_stack_rate(stack, result->per);
        markup_append(body, "<details%s><summary>", i == 0 ? " open" : "");
        if (isfinite(stack->rate))
            markup_append(body, "<b>%s</b>: ", rate);
        markup_append(body, "%s</summary>", words_or(culprit, "no frames"));
        add_frames(body, stack);
        g_string_append(body, "</details>\n");
    }
}

static void add_stacks(GString *body, const Result *result)
{
    if (result->failure && result->failure->backtraces->len > 0) {
        markup_append(body, "<h4>%s</h4>\n",
                      result->failure->backtraces->len > 1 ? "Threads" : "Backtrace");
        add_stack_list(body, result, result->failure->backtraces);
    }
    if (result->stacks->len == 0)
        return;
    g_string_append(body, "<h4>Stacks that keep growing");
    if (isfinite(result->stacks_share))
        markup_append(body, " <span class=\"note\">explain %.0f%% of the heap's rate</span>",
                      100 * result->stacks_share);
    g_string_append(body, "</h4>\n");
    add_stack_list(body, result, result->stacks);
}

static void add_number(GString *body, double value, Unit unit)
{
    markup_append(body, "<td class=\"number\">%s</td>",
                  isfinite(value) ? figure_amount(value, unit).text : "");
}

static void add_metric(GString *body, const Metric *metric)
{
    const Fit *fit = &metric->fit;
    g_autofree char *standing = digest_standing(metric);
    g_autofree char *rate = digest_rate(metric);
    markup_append(body, "<tr><td>%s</td><td>%s</td><td>%s</td><td class=\"number\">%s</td>",
                  words_noun(metric->name), standing, shape_names[fit->shape], rate);
    add_number(body, fit->verdict >= GROWTH_INCONCLUSIVE ? fit->rate_low : NAN, metric->unit);
    add_number(body, fit->verdict >= GROWTH_INCONCLUSIVE ? fit->rate_high : NAN, metric->unit);
    add_number(body, fit->one_time, metric->unit);
    add_number(body, fit->settled_at, UNIT_COUNT);
    g_string_append(body, "</tr>\n");
}

static void open_table(GString *body, const char *const *titles, size_t text_columns)
{
    g_string_append(body, "<div class=\"scroll\"><table><thead><tr>");
    for (size_t i = 0; titles[i]; i++)
        markup_append(body, "<th class=\"%s\">%s</th>", i < text_columns ? "" : "number",
                      titles[i]);
    g_string_append(body, "</tr></thead><tbody>\n");
}

static void add_metrics(GString *body, const Result *result)
{
    if (result->metrics->len == 0)
        return;
    open_table(body,
               (const char *const[]){"metric", "verdict", "shape", "per iteration", "at least",
                                     "at most", "one-time", "settled at", NULL},
               3);
    for (guint i = 0; i < result->metrics->len; i++)
        add_metric(body, result->metrics->pdata[i]);
    g_string_append(body, "</tbody></table></div>\n");
}

static void add_balances(GString *body, const Result *result)
{
    if (result->balances->len == 0)
        return;
    g_autofree char *length = words_counted(result->balance_iterations, "iteration");
    markup_append(body, "<h4>References taken and given back in %s</h4>\n", length);
    open_table(body, (const char *const[]){"object", "created", "retained", "released", NULL}, 1);
    for (guint i = 0; i < result->balances->len; i++) {
        const Balance *balance = result->balances->pdata[i];
        markup_append(body, "<tr><td>%s</td>", balance->type);
        add_number(body, balance->created, UNIT_COUNT);
        add_number(body, balance->retained, UNIT_COUNT);
        add_number(body, balance->released, UNIT_COUNT);
        g_string_append(body, "</tr>\n");
    }
    g_string_append(body, "</tbody></table></div>\n");
}

static void add_cases(GString *body, const char *title, char **cases)
{
    if (!cases || !*cases)
        return;
    markup_append(body, "<details><summary>%s (%u)</summary><ul>\n", title, g_strv_length(cases));
    for (; *cases; cases++)
        markup_append(body, "<li>%s</li>\n", *cases);
    g_string_append(body, "</ul></details>\n");
}

static void add_facts(GString *body, const Run *run, const Result *result)
{
    g_autofree char *driver = words_driver(result);
    g_autofree char *length = words_counted(result->iterations, "iteration");
    g_autofree char *command = result->watched && result->watched->command
                                   ? g_strjoinv(" ", result->watched->command)
                                   : NULL;
    guint index;
    g_string_append(body, "<dl class=\"facts\">\n");
    if (g_ptr_array_find(run->drivers, run_driver(run, result), &index))
        markup_append(body, "<dt>driver</dt><dd><a href=\"#driver-%u\">%s</a></dd>\n", index,
                      driver);
    html_fact(body, "device", result->device);
    html_fact(body, "command", command);
    html_fact(body, "length", length);
    html_fact(body, "time", isfinite(result->seconds) ? figure_seconds(result->seconds).text : "");
    html_fact(body, "stop reason", stop_reason_names[result->stop_reason]);
    html_fact(body, "samples", result->samples);
    html_fact(body, "driver's log", result->log);
    html_fact(body, "source", result->source);
    html_fact(body, "source SHA-256", result->source_sha256);
    g_string_append(body, "</dl>\n");
}

static void add_evidence(GString *body, const Run *run, const Result *result, GBytes *svg)
{
    g_autofree char *sentence = words_sentence(result);
    g_autofree char *missing = words_not_measured(result);
    add_notes(body, result);
    if (missing)
        markup_append(body, "<p class=\"note lead\">%s.</p>\n", missing);
    g_string_append(body, "<div class=\"untitled\">");
    html_plot(body, svg, sentence);
    g_string_append(body, "</div>\n");
    add_one_time(body, result);
    add_stacks(body, result);
    add_cases(body, "Unsafe cases", result->unsafe_cases);
    add_cases(body, "Safe cases", result->safe_cases);
    g_string_append(body, "<details><summary>All metrics, and how this was measured</summary>\n");
    add_metrics(body, result);
    add_balances(body, result);
    add_facts(body, run, result);
    g_string_append(body, "</details>\n");
}

void page_result(GString *body, const Run *run, const Result *result, guint index, GBytes *svg)
{
    markup_append(body, "<section class=\"card\" id=\"result-%u\">\n", index);
    add_heading(body, result);
    if (result->verdict != VERDICT_UNSUPPORTED)
        add_evidence(body, run, result, svg);
    g_string_append(body, "</section>\n");
}
