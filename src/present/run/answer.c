#include "present/run/run.h"

#include "analysis/verdict/verdict.h"
#include "present/words.h"
#include "util/util.h"

#include <math.h>

enum { MOST_OF_ONE_KIND = 3, MOST_RESULTS = 3 };

static const char *subject_of(const Result *result)
{
    return result->watched || result->program ? "Your program"
           : result->own_scenario             ? "Your scenario"
                                              : "The scenario";
}

static char *place_of(GPtrArray *frames)
{
    return words_site_place(&(Site){.type = (char *)"", .frames = frames});
}

static const char *call_name(const char *type, Effect effect)
{
    return words_or(call_names[call_that_counts(type, effect)], "a release");
}

static void say_misuse(GPtrArray *lines, const Result *result, const Misuse *misuse)
{
    g_autofree char *place = place_of(misuse->frames), *release = place_of(misuse->released_at);
    g_autofree char *times =
        g_strdup_printf(" (%s times)", figure_number((double)misuse->count).text);
    if (misuse->kind == MISUSE_RELEASED_TWICE)
        say(lines, "%s released a %s twice%s: first at %s, and again at %s. Remove one of the two.",
            subject_of(result), misuse->type, misuse->count > 1 ? times : "", release, place);
    else
        say(lines,
            "%s used a %s after its last release%s: in %s at %s. It was released at %s; release it "
            "later.",
            subject_of(result), misuse->type, misuse->count > 1 ? times : "", misuse->call, place,
            release);
}

static void say_failure(GPtrArray *lines, const Result *result)
{
    const GPtrArray *backtraces = result->failure ? result->failure->backtraces : NULL;
    const Stack *stack = backtraces && backtraces->len > 0 ? backtraces->pdata[0] : NULL;
    const Frame *own = stack ? frames_first_own(stack->frames) : NULL;
    const Frame *culprit = stack ? stack_culprit(stack) : NULL;
    g_autofree char *line = own                        ? place_of(stack->frames)
                            : culprit && culprit->file ? words_line(culprit)
                                                       : NULL;
    g_autofree char *failure = words_failure(result);
    g_autofree char *what = g_strconcat(failure, line ? ", at " : NULL, line, NULL);
    const char *handles = result_has_account(result) && evidence_is_complete(result->evidence)
                              ? " Its handles were in order."
                              : "";
    if (result->misuses->len > 0)
        say(lines, "It then %s. Fix the misuse first.", what);
    else if (result->blame == BLAME_DRIVER && result->premise)
        say(lines, "The driver %s. `clleak ticket` writes a report for its vendor.", what);
    else if (result->blame == BLAME_DRIVER)
        say(lines,
            "The driver %s. The calls are legal, and `clleak ticket` writes a report for its "
            "vendor.",
            what);
    else if (result->verdict != VERDICT_CRASH || !stack)
        say(lines, "%s %s.", result_was_refused(result) ? "The measurement" : subject_of(result),
            what);
    else if (result->program ? !stack->call : result->watched && stack->place == PLACE_APPLICATION)
        say(lines, "%s %s.%s It was in no OpenCL call, so debug it from that backtrace.",
            subject_of(result), what, handles);
    else
        say(lines,
            "%s %s.%s The driver may be at fault: `clleak reduce` finds the fewest calls that "
            "crash it.",
            subject_of(result), what, handles);
}

/* "1 cl_mem (4 KiB)", "16 B of heap". */
static char *amount_of(const Site *site, guint64 count, double bytes)
{
    if (site_is_heap(site))
        return g_strdup_printf("%s of heap", figure_size(bytes).text);
    g_autofree char *size = g_strdup_printf(" (%s)", figure_size(bytes).text);
    return g_strdup_printf("%s %s%s", figure_number((double)count).text, words_noun(site->type),
                           bytes > 0 ? size : "");
}

/* "made at app.c:42. Add clReleaseMemObject.", for a site whose objects are not released. */
static char *origin_and_cure(const Site *site, const Result *result)
{
    g_autofree char *place = words_site_place(site);
    g_autofree char *retain = site->retained_at->len > 0 ? place_of(site->retained_at) : NULL;
    const Frame *own = frames_first_own(site->frames);
    const bool is_region = site_is_of(site, OBJECT_REGION);
    const char *release = is_region ? "an unmap" : call_name(site->type, EFFECT_RELEASES);
    const bool is_retain =
        site->call && signatures[call_by_name(site->call)].action == ACTION_RETAIN;
    const char *verb = is_retain ? "retained" : is_region ? "mapped" : "made";
    if (site_is_resource(site))
        return g_strdup_printf("made by %s at %s. %s once it has served.", site->call, place,
                               g_str_equal(site->type, metric_table[METRIC_FDS].name)
                                   ? "Close each"
                                   : "End and join each");
    if (site_is_retained_too_often(site))
        return g_strdup_printf(
            "retained once too often at %s. Remove that %s, or add a %s for what is made at %s.",
            retain, call_name(site->type, EFFECT_RETAINS), release, place);
    if (site_leaking_library(site, result))
        return g_strdup_printf(
            "%s by %s at %s. The library keeps them for itself, so report it to its authors.", verb,
            site->call, place);
    if (site->state == SITE_KEPT)
        return g_strdup_printf(
            "%s at %s. It releases them only as it ends: %s each one once it has served.", verb,
            place, own && own->script ? "drop" : "release");
    if (site->library && !site->handed_over && !site_leaks_itself(site))
        return g_strdup_printf("%s at %s. Unless that call gave you something to destroy, the "
                               "library keeps it until the exit.",
                               verb, place);
    if (own && own->script)
        return g_strdup_printf("%s at %s. Drop the script's references to them, or release them.",
                               verb, place);
    if (site->library && !site->handed_over)
        return g_strdup_printf("%s at %s. Destroy what that call gives you, so that %s is called.",
                               verb, place, release);
    if (retain)
        return g_strdup_printf("%s at %s. Add %s: the wrapper at %s takes a reference of its own.",
                               verb, place, release, retain);
    return g_strdup_printf("%s at %s. Add %s.", verb, place, release);
}

static const char *cure_of_heap(const Site *site, const Result *result)
{
    if (site_leaking_library(site, result))
        return "The library loses the blocks, so report it to its authors.";
    if (site->fate == FATE_LOST)
        return "Nothing points to the blocks any more: free each one once it has served.";
    return site->state == SITE_KEPT
               ? "It frees them only as it ends: empty or bound what holds them."
           : site->library ? "Give back what that call takes, or bound what holds it."
                           : "Free the blocks, or bound what holds them.";
}

/* "1 cl_mem per launch", or NULL for what leaked in one phase. `type` is a site's, or NULL for
 * bytes. */
static char *rate_of(double rate, const char *type, const Result *result)
{
    const Unit unit = !type || g_str_equal(type, SITE_HEAP) ? UNIT_BYTES : UNIT_COUNT;
    return isnan(rate) ? NULL : words_rate(rate, unit, type, words_iteration(result));
}

static bool shows_finding(const Site *site, const Finding *finding)
{
    const bool is_own = site_leaks_itself(site) && site->place != PLACE_OPENCL;
    switch (finding->kind) {
    case FINDING_KEPT_REFERENCES:
    case FINDING_OWN_RESOURCE:
        return is_own && g_strcmp0(site->type, finding->subject) == 0;
    case FINDING_OWN_HEAP:
    case FINDING_LIBRARY_HEAP:
        return is_own && site_is_heap(site);
    case FINDING_DRIVER_HEAP:
    case FINDING_UNPINNED_BUILDS:
        return site->proof && site_is_heap(site);
    case FINDING_DRIVER_RESOURCE:
        return site->proof && g_strcmp0(site->type, finding->subject) == 0;
    case FINDING_QUEUED_COMMANDS:
        return site->state == SITE_PINNED && frames_first_own(site->frames);
    default:
        return finding->kind == FINDING_GROWS_WITH_INPUT && site->state == SITE_GROWS;
    }
}

/* The largest, or NULL. `count` gets how many there are. */
static const Site *site_of(const Finding *finding, const Result *result, guint *count)
{
    const Site *largest = NULL;
    *count = 0;
    for (guint i = 0; i < result->sites->len; i++)
        if (shows_finding(result->sites->pdata[i], finding) && ++*count == 1)
            largest = result->sites->pdata[i];
    return largest;
}

static void say_own_leak(GPtrArray *lines, const Result *result, const Finding *finding,
                         const Site *site, guint count)
{
    const char *library = site_leaking_library(site, result);
    g_autofree char *who =
        library ? g_strconcat("The library ", library, NULL) : g_strdup(subject_of(result));
    /* A scenario's sites are those of its second worker, whose total is not the run's. */
    const double bytes = !result->watched        ? 0
                         : isnan(finding->bytes) ? site->leaked
                                                 : finding->bytes;
    g_autofree char *rate = rate_of(
        !isnan(finding->rate) || site->in_phase ? finding->rate : site->rate, site->type, result);
    g_autofree char *total =
        !rate
            ? amount_of(site, site->state == SITE_FORGOTTEN ? site->left : site->held, site->leaked)
        : bytes > 0 ? g_strdup_printf("%s (%s in this run)", rate, figure_size(bytes).text)
                    : g_strdup(rate);
    g_autofree char *place = words_site_place(site);
    g_autofree char *rest = site_is_heap(site) ? g_strdup_printf("allocated at %s. %s", place,
                                                                 cure_of_heap(site, result))
                                               : origin_and_cure(site, result);
    g_autofree char *others = words_counted(count - 1, "more place");
    say(lines, "%s leaks %s, %s%s", who, total, count > 1 && rate ? "some of it " : "", rest);
    if (count > 1)
        say(lines, "It does so in %s.", others);
}

static void say_drivers_leak(GPtrArray *lines, const Result *result, const Finding *finding,
                             const Site *site)
{
    g_autofree char *rate = rate_of(finding->rate, NULL, result);
    g_autofree char *place =
        site ? words_culprit(&(Stack){.call = site->call, .frames = site->frames}) : NULL;
    say(lines, "The driver leaks %s%s%s. %s`clleak %s a report for its vendor.",
        words_or(rate, words_noun(words_or(finding->subject, "memory"))), place ? ", in " : "",
        words_or(place, ""), result_is_known_legal(result) ? "" : "That is not your fault. ",
        result->watched || result->program ? "reduce` and then `clleak ticket` write"
                                           : "ticket` writes");
}

static void say_commands(GPtrArray *lines, const Result *result, const Finding *finding,
                         const Site *site)
{
    const Holding *commands = evidence_holding(result->evidence, HOLDING_COMMANDS);
    const Holding *user_events = evidence_holding(result->evidence, HOLDING_USER_EVENTS);
    double most = 0;
    for (guint i = 0; commands && i < commands->levels->len; i++)
        most = fmax(most, g_array_index(commands->levels, double, i));
    g_autofree char *place = words_site_place(site), *rate = rate_of(finding->rate, NULL, result);
    say(lines, "%s lets %s commands pile up, enqueued at %s. They hold %s%s%s. %s",
        subject_of(result), figure_number(most).text, place, figure_size(finding->bytes).text,
        rate ? ", and add " : "", words_or(rate, ""),
        user_events ? "Set the user events that they wait for."
                    : "Wait for them now and then, with clFinish.");
}

/* A doubt follows the finding that says where memory grows, and is said with it. */
static bool is_doubt(FindingKind kind)
{
    return kind >= FINDING_SECOND_LOADER && kind <= FINDING_AFTER_MISUSE;
}

static void say_as_found(GPtrArray *lines, const Result *result, guint index)
{
    const Finding *finding = result->findings->pdata[index];
    g_autofree char *clause = words_finding(finding, result);
    const bool is_doubted =
        finding->kind == FINDING_OUTSIDE_CALLS || finding->kind == FINDING_INSIDE_DRIVER;
    g_autofree char *doubt = is_doubted && index + 1 < result->findings->len
                                 ? words_finding(result->findings->pdata[index + 1], result)
                                 : NULL;
    const bool lacks_rate =
        finding->kind == FINDING_UNEXPLAINED || finding->kind == FINDING_NOT_COUNTED;
    g_autofree char *sentence = lacks_rate && lines->len == 0 ? words_growth(result) : NULL;
    if (sentence)
        say(lines, "%s", sentence);
    say(lines, "%s%s%s%s.", is_doubted ? "The cause is not proven: " : "", clause,
        doubt ? ", " : "", words_or(doubt, ""));
}

static void say_growth(GPtrArray *lines, const Result *result, const Site *site)
{
    g_autofree char *amount = amount_of(site, site->held, site->leaked),
                    *place = words_site_place(site);
    say(lines,
        "%s grows with its input: by %s, at %s. That is no leak, and needs a bound only if the "
        "input has none.",
        subject_of(result), amount, place);
}

/* A run that was stored without sites has only the finding's own clause. */
static void say_finding(GPtrArray *lines, const Result *result, guint index)
{
    const Finding *finding = result->findings->pdata[index];
    const FindingKind kind = finding->kind;
    guint count;
    const Site *site = site_of(finding, result, &count);
    if (kind == FINDING_DRIVER_HEAP || kind == FINDING_UNPINNED_BUILDS ||
        kind == FINDING_DRIVER_RESOURCE)
        say_drivers_leak(lines, result, finding, site);
    else if (site && kind == FINDING_QUEUED_COMMANDS)
        say_commands(lines, result, finding, site);
    else if (site && kind == FINDING_GROWS_WITH_INPUT)
        say_growth(lines, result, site);
    else if (site)
        say_own_leak(lines, result, finding, site, count);
    else if (kind != FINDING_PINNED_HEAP && !is_doubt(kind))
        say_as_found(lines, result, index);
}

static bool is_no_leak(const Finding *finding)
{
    return finding->kind >= FINDING_GROWS_WITH_INPUT && finding->kind != FINDING_UNDECIDED;
}

/* Growth that is no leak is left to the evidence where it is small, or the user has a leak to fix.
 */
static double weight_of(const Finding *finding, const Result *result)
{
    if (is_no_leak(finding) && result->growth >= GROWTH_INCONCLUSIVE &&
        result->blame != BLAME_DRIVER)
        return -1;
    if (is_no_leak(finding) && finding->bytes < LEAST_LARGE_HEAP)
        return -1;
    return isnan(finding->bytes) ? 0 : finding->bytes;
}

static void say_findings(GPtrArray *lines, const Result *result)
{
    const guint count = result->findings->len;
    g_autofree bool *is_said = g_new0(bool, count + 1);
    for (guint round = 0; round < count; round++) {
        guint next = count;
        for (guint i = 0; i < count; i++)
            if (!is_said[i] &&
                (next == count || weight_of(result->findings->pdata[i], result) >
                                      weight_of(result->findings->pdata[next], result)))
                next = i;
        is_said[next] = true;
        if (weight_of(result->findings->pdata[next], result) >= 0)
            say_finding(lines, result, next);
    }
}

static void say_unreleased(GPtrArray *lines, const Result *result)
{
    const guint64 unreleased = result_unreleased(result);
    guint places = 0;
    for (guint i = 0; unreleased > 0 && i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (site_unreleased(site) == 0 || ++places > MOST_OF_ONE_KIND)
            continue;
        g_autofree char *amount = amount_of(site, site->left, (double)site->left_bytes);
        g_autofree char *rest = origin_and_cure(site, result);
        say(lines, "%s never released %s, %s", places == 1 ? subject_of(result) : "It also", amount,
            rest);
    }
    if (places > MOST_OF_ONE_KIND)
        say(lines, "In all it left %s references, from %u places.",
            figure_number((double)unreleased).text, places);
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
    g_autofree char *objects = words_counted((double)made, "object");
    double drivers = 0;
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        drivers += site->place == PLACE_OPENCL ? (double)site->bytes : 0;
    }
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
    g_autoptr(GString) command = g_string_new("clleak run --");
    shell_add_all(command, result->watched->process);
    if (!result_has_loop(result) && result->evidence->ended)
        say(lines,
            "Your program has no loop, so growth was not looked at. `%s` repeats its main, and "
            "shows whether the driver leaks.",
            command->str);
}

static GPtrArray *answer_lines(const Result *result)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(result->misuses->len, MOST_OF_ONE_KIND); i++)
        say_misuse(lines, result, result->misuses->pdata[i]);
    if (verdict_is_failure(result->verdict))
        say_failure(lines, result);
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
    if (lines->len == 0 && result->program && result->verdict <= VERDICT_ONE_TIME && !caveat)
        say(lines, "There is nothing to fix: neither your program nor the driver leaks. %s",
            sentence);
    if (lines->len == 0)
        say(lines, "%s", sentence);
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
