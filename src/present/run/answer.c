/* What a colleague would say first, and in which order: whose fault it is, which line, how much,
 * and what to do. */
#include "present/run/run.h"

#include "present/words.h"
#include "util/util.h"

#include <math.h>

enum { MOST_OF_ONE_KIND = 3, MOST_RESULTS = 3 };

/* A finding without advice is said as its clause. A doubt follows the finding that says where
 * memory grows, and is said with it. */
static void say_finding(GPtrArray *lines, const Result *result, const Finding *finding)
{
    const FindingKind kind = finding->kind;
    if (kind == FINDING_PINNED_HEAP || finding_tells[kind] == TELLS_DOUBT)
        return;
    char *advice = advice_on_finding(finding, result);
    if (advice) {
        g_ptr_array_add(lines, advice);
        return;
    }
    if (lines->len == 0 && (kind == FINDING_UNEXPLAINED || kind == FINDING_NOT_COUNTED))
        g_ptr_array_add(lines, words_growth(result));
    guint index = 0;
    g_ptr_array_find(result->findings, finding, &index);
    const bool is_doubted = finding_tells[kind] == TELLS_PLACE;
    g_autofree char *clause = words_finding(finding, result);
    g_autofree char *doubt = is_doubted && index + 1 < result->findings->len
                                 ? words_finding(result->findings->pdata[index + 1], result)
                                 : NULL;
    say(lines, "%s%s%s%s.", is_doubted ? "The cause is not proven: " : "", clause,
        doubt ? ", " : "", words_or(doubt, ""));
}

static int most_bytes_first(gconstpointer a, gconstpointer b)
{
    const double one = fmax((*(Finding *const *)a)->bytes, 0);
    const double other = fmax((*(Finding *const *)b)->bytes, 0);
    return (one < other) - (one > other);
}

/* Growth that is no leak is left out where it is small, or where the user has a leak to mend. */
static void say_findings(GPtrArray *lines, const Result *result)
{
    const bool has_leak = result->growth >= GROWTH_INCONCLUSIVE && result->blame != BLAME_DRIVER;
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, result->findings, NULL, NULL);
    g_ptr_array_sort(sorted, most_bytes_first);
    for (guint i = 0; i < sorted->len; i++) {
        const Finding *finding = sorted->pdata[i];
        const bool is_harmless = finding_tells[finding->kind] == TELLS_NO_LEAK;
        if (!is_harmless || !(has_leak || finding->bytes < LEAST_LARGE_HEAP))
            say_finding(lines, result, finding);
    }
}

static void say_unreleased(GPtrArray *lines, const Result *result)
{
    const guint64 unreleased = result_unreleased(result);
    guint places = 0;
    g_autoptr(GHashTable) cures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; unreleased > 0 && i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (site_unreleased(site) == 0 || ++places > MOST_OF_ONE_KIND)
            continue;
        g_autofree char *amount = words_site_amount(site, site->left, (double)site->left_bytes);
        g_autofree char *where = advice_where(site, result);
        char *cure = advice_cure(site, result);
        const bool is_new = g_hash_table_add(cures, cure);
        say(lines, "%s never released %s, %s.%s%s",
            places == 1 ? advice_subject(result) : "It also", amount, where, is_new ? " " : "",
            is_new ? cure : "");
    }
    if (places > MOST_OF_ONE_KIND)
        say(lines, "In all it left %s references, from %u places.",
            figure_number((double)unreleased).text, places);
}

/* The sites are in order, so the first is the largest. */
static void say_lost(GPtrArray *lines, const Result *result)
{
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        const guint64 lost = site->lost_bytes + site->owned_bytes;
        if (site->place != PLACE_APPLICATION || site->roots == 0 || lost < LEAST_LARGE_HEAP ||
            !frames_first_own(site->frames))
            continue;
        g_autofree char *where = advice_where(site, result);
        say(lines, "Your program never freed %s of heap, %s.", figure_size((double)lost).text,
            where);
        return;
    }
}

/* An interpreter cannot run its main twice. */
static void say_how_to_repeat(GPtrArray *lines, char *const *process)
{
    g_autofree char *name = g_path_get_basename(process && *process ? *process : "");
    g_autoptr(GString) command = g_string_new("clleak run --");
    shell_add_all(command, process);
    g_autofree char *repeat = g_strdup_printf("`%s` repeats its main", command->str);
    say(lines,
        "Your program has no loop, so growth was not looked at. %s, and shows whether the driver "
        "leaks.",
        frame_names_are((FrameNames){.module = name}, FRAME_LANGUAGE_RUNTIME)
            ? "A loop around its work repeats the calls"
            : repeat);
}

/* A device without memory of its own keeps the program's buffers in the driver's heap. */
static double drivers_own_heap(const Result *result)
{
    const bool has_own_memory = result_metric(result, metric_table[METRIC_DEVICE].name);
    double held = 0, left = 0;
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (site->place == PLACE_OPENCL) {
            held += (double)site->bytes;
            left += (double)site->left_bytes;
        } else if (!site_is_heap(site) && !has_own_memory) {
            held -= (double)site->bytes;
            left -= (double)site->left_bytes;
        }
    }
    return MAX(held, left);
}

static void say_no_leak(GPtrArray *lines, const Result *result)
{
    guint64 made = 0;
    for (guint i = 0; i < result->balances->len; i++) {
        const Balance *balance = result->balances->pdata[i];
        made += g_str_equal(balance->type, object_type_names[OBJECT_REGION]) ? 0 : balance->created;
    }
    const guint said = lines->len;
    say_unreleased(lines, result);
    say_lost(lines, result);
    g_autofree char *objects = words_counted((double)made, "object");
    const double drivers = drivers_own_heap(result);
    g_autofree char *paid = g_strdup_printf(" The driver takes %s of heap, which is paid once.",
                                            figure_size(drivers).text);
    const char *cost = drivers > 0 ? paid : "";
    if (lines->len > said)
        say(lines, "That happens once%s.%s", said > 0 ? "" : ", so nothing grows", cost);
    else if (result->evidence->ended && made > 0)
        say(lines, "%sYour program released all of its %s.%s",
            said > 0 || !result_has_loop(result) || result_is_weak(result)
                ? ""
                : "There is nothing to fix. ",
            objects, cost);
    else if (said == 0)
        say(lines, "Your program shows no leak in the time that it ran.%s", cost);
    if (!result_has_loop(result) && result->evidence->ended)
        say_how_to_repeat(lines, result->watched->process);
}

static GPtrArray *answer_lines(const Result *result)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(result->misuses->len, MOST_OF_ONE_KIND); i++)
        g_ptr_array_add(lines, advice_on_misuse(result->misuses->pdata[i], result));
    if (verdict_is_failure(result->verdict))
        g_ptr_array_add(lines, advice_on_failure(result));
    g_autofree char *caveat = words_caveat(result), *sentence = words_sentence(result);
    const bool is_accounted =
        result->watched && result_has_account(result) && result->balances->len > 0;
    if (result->verdict == VERDICT_INCONCLUSIVE && !result_has_finding(result, FINDING_UNDECIDED))
        say(lines, "%s", sentence);
    if (result->evidence || result->kind == RESULT_SCENARIO)
        say_findings(lines, result);
    if (is_accounted && result->verdict <= VERDICT_ONE_TIME && result->misuses->len == 0) {
        say_no_leak(lines, result);
        if (caveat && result_has_loop(result))
            say(lines, "%s", caveat);
    } else if (result->verdict <= VERDICT_ONE_TIME) {
        say_unreleased(lines, result);
    }
    const bool may_hide_leak = result->program && result->program->heap_left >= LEAST_LARGE_HEAP;
    if (lines->len == 0 && result->program && result->verdict <= VERDICT_ONE_TIME && !caveat)
        say(lines, "%s. %s",
            may_hide_leak ? "Nothing leaks from one round to the next"
                          : "There is nothing to fix: neither your program nor the driver leaks",
            sentence);
    if (lines->len == 0)
        say(lines, "%s", sentence);
    if (may_hide_leak)
        say(lines,
            "Your program leaves %s of heap for its exit to free. `clleak watch` shows "
            "whether its own loop loses that.",
            figure_size((double)result->program->heap_left).text);
    if (result->premise && verdict_is_fault(result->verdict))
        g_ptr_array_insert(lines, 0, g_strdup(result->premise));
    return lines;
}

void answer_add(Document *document, const Result *result)
{
    g_autoptr(GPtrArray) lines = answer_lines(result);
    for (guint i = 0; i < lines->len; i++)
        document_text(document, i == 0 ? TONE_BOLD : TONE_PLAIN, "%s",
                      (const char *)lines->pdata[i]);
}

static bool needs_attention(const Result *result)
{
    return (result->verdict >= VERDICT_INCONCLUSIVE && result->verdict != VERDICT_UNSUPPORTED) ||
           result->misuses->len > 0 || result_unreleased(result) > 0 ||
           (result->watched && result->findings->len > 0);
}

/* Results with one cause have one answer. */
void answer_add_run(Document *document, const Run *run)
{
    if (summary_add_search_gaps(document, run->explored) && run->results->len == 0)
        return;
    if (run->results->len == 1) {
        answer_add(document, run->results->pdata[0]);
        return;
    }
    g_autofree char *tally = words_tally(run->results);
    g_autoptr(GPtrArray) sorted = results_sorted_worst_first(run->results);
    g_autoptr(GHashTable) causes = g_hash_table_new(g_str_hash, g_str_equal);
    guint count = 0;
    for (guint i = 0; i < sorted->len && count < MOST_RESULTS; i++) {
        const Result *result = sorted->pdata[i];
        if (!needs_attention(result) || result_is_failed_test(result) ||
            (result->causes && *result->causes && !g_hash_table_add(causes, *result->causes)))
            continue;
        g_autoptr(GPtrArray) lines = answer_lines(result);
        g_autofree char *name = words_scenario(result);
        const bool has_drivers = run->drivers->len > 1 && result->driver;
        document_text(document, TONE_BOLD, "%s%s%s:", name, has_drivers ? " on " : "",
                      has_drivers ? result->driver : "");
        for (guint k = 0; k < MIN(lines->len, 2); k++)
            document_more(document, TONE_PLAIN, "%s", (const char *)lines->pdata[k]);
        count++;
    }
    document_text(document, TONE_BOLD, "%s", tally);
}
