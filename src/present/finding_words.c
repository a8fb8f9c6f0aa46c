#include "present/words.h"

#include "analysis/verdict/verdict.h"

#include <math.h>

enum { MOST_LINES_NAMED = 2 };

/* word_for() fills in the keys. {who} is the application or the scenario, and {rate} is "16 B per
 * build". */
static const char *const clauses[] = {
    [FINDING_KEPT_REFERENCES] = "the {who} keeps {rate}{lines}",
    [FINDING_OWN_HEAP] = "the {who}'s own malloc keeps {rate}{line}",
    [FINDING_LIBRARY_HEAP] = "the library {subject} keeps {rate}{line}",
    [FINDING_DRIVER_HEAP] = "{proof}: {rate}",
    [FINDING_QUEUED_COMMANDS] =
        ("the {who}'s commands pile up in their queue{from}, and hold {bytes}; it has to wait "
         "for them now and then{user events}"),
    [FINDING_KEPT_CALLBACKS] = "the {who} keeps adding callbacks to an object that lives on{from}",
    [FINDING_PINNED_HEAP] =
        "the driver's heap grows by {rate}, but what the {who} keeps pins memory there",
    [FINDING_UNPINNED_BUILDS] = "the driver keeps {rate} from builds whose programs are gone",
    [FINDING_LAYER_HEAP] =
        "the OpenCL layer {subject} keeps {rate}, which is not the driver's doing",
    [FINDING_LOADER_HEAP] =
        "the OpenCL loader {subject} keeps {rate}, which is not the driver's doing",
    [FINDING_DRIVER_RESOURCE] =
        "{balance}, and only the driver can cause the growth in {subject}{from}",
    [FINDING_OWN_RESOURCE] = "the {who} keeps ever more {subject}{from}",
    [FINDING_UNEXPLAINED] =
        "no kept handle explains the growth in {subject}, and nothing shows whose it is",
    [FINDING_NOT_COUNTED] =
        "without counts of references and stacks, nothing shows whose leak it is",
    [FINDING_OUTSIDE_CALLS] = "{rate} is allocated outside the OpenCL calls",
    [FINDING_INSIDE_DRIVER] = "{rate} is allocated inside the driver",
    [FINDING_SECOND_LOADER] = "but the {who} has a second OpenCL loader, whose calls are not seen",
    [FINDING_TOO_MANY_FUNCTIONS] =
        "but the {who} has more callbacks or extension functions than can be followed",
    [FINDING_UNSETTLED_COUNT] = "but the counts do not show that each {subject} is given back",
    [FINDING_UNCOUNTED_EXTENSION] = "but the {who} uses {subject}, whose objects are not counted",
    [FINDING_BACKLOG] = ("but the loop does not wait for its commands, so they may be piling up in "
                         "the queue; a clFinish now and then would tell"),
    [FINDING_CALLBACKS] = "but the {who} may be adding callbacks to an object that lives on",
    [FINDING_THROUGH_LAYER] = ("but the calls pass through the layer {subject}, which may keep "
                               "their objects; a run without it would tell"),
    [FINDING_AFTER_MISUSE] =
        "but after a misuse a driver may do anything; a run without it would tell",
    [FINDING_GROWS_WITH_INPUT] = ("it grows with its input: {site}. That is no leak while it is "
                                  "released, and slows down or stays under {least}"),
    [FINDING_UNDECIDED] = ("it is too early to call this a leak: {site}. Run the program for "
                           "longer. If it skips its clean-up, let it do that and call exit"),
    [FINDING_NEW_CODE] =
        "steps that came only as the program reached new code do not count as a leak",
    [FINDING_DRAINED] = ("memory grew while commands piled up in the queue, and was freed once the "
                         "program waited for them"),
    [FINDING_BOUNDED_OBJECTS] =
        "memory rose with objects that are in use or are given back in time",
    [FINDING_RUNTIME_HEAP] = "the language runtime's own heap still grew, in no one place",
    [FINDING_FILLS_ALLOCATED] =
        "resident memory rose by {bytes}, but only as it filled what was allocated{block}",
    [FINDING_ALLOCATOR_RETENTION] =
        ("the allocator keeps at least {bytes} resident that the program has freed. That is no "
         "leak: later blocks reuse it, and malloc_trim(0) gives it back to the system"),
};

const char *words_blame(const Result *result)
{
    if (result->blame == BLAME_UNKNOWN && result_has_finding(result, FINDING_LAYER_HEAP))
        return "layer";
    if (result->blame == BLAME_UNKNOWN && result_has_finding(result, FINDING_LOADER_HEAP))
        return "loader";
    return result->blame > BLAME_NONE ? blame_names[result->blame] : NULL;
}

/* ", from clCreateBuffer at app.c:42 and from ...", for the lines that leak this type. */
static char *leaking_lines(const Result *result, const char *type)
{
    GString *text = g_string_new(NULL);
    guint64 held = 0;
    guint count = 0;
    for (guint i = 0; i < result->references->len; i++) {
        const KeptReferences *kept = result->references->pdata[i];
        if (kept->rate == 0 || g_strcmp0(kept->type, type) != 0)
            continue;
        g_autofree char *site = words_kept_references(kept);
        if (++count <= MOST_LINES_NAMED)
            g_string_append_printf(text, "%s %s", text->len ? ", and" : ",", site);
        held += kept->held;
    }
    if (count > MOST_LINES_NAMED)
        g_string_append_printf(text, ", and from %u more", count - MOST_LINES_NAMED);
    if (text->len && held == 0)
        g_string_append(text, "; it released them only after the loop");
    return g_string_free(text, FALSE);
}

/* A run that was stored without its proof had balanced handles. */
static const char *proof_clause(const Finding *finding, const Result *result)
{
    if (g_strcmp0(finding->subject, proof_names[PROOF_LOST]) == 0)
        return "the driver loses blocks, which none of the objects points to";
    if (g_strcmp0(finding->subject, proof_names[PROOF_OUTLIVES_OBJECTS]) == 0)
        return "the driver keeps memory that outlives all the objects";
    return result_has_finding(result, FINDING_KEPT_REFERENCES)
               ? "no objects pile up, and the growth is allocated inside the driver"
               : "handles balance, and the growth is allocated inside the driver";
}

/* ", at app.c:42". A run that was stored without sites has the line in its stacks. */
static char *allocating_line(const Finding *finding, const Result *result, const Site *site)
{
    g_autofree char *place = site ? words_site_place(site) : NULL;
    for (guint i = 0; !place && i < result->stacks->len; i++) {
        const Stack *stack = result->stacks->pdata[i];
        if (stack->place == PLACE_APPLICATION && stack_culprit(stack))
            place = words_line(stack_culprit(stack));
    }
    const bool in_library = finding->kind == FINDING_LIBRARY_HEAP;
    return place ? g_strconcat(in_library ? ", when called at " : ", at ", place, NULL) : NULL;
}

/* A leak in one phase has a total in place of a rate. */
static char *rate_or_total(const Finding *finding, const Result *result, guint64 held)
{
    const bool counts = finding->kind == FINDING_KEPT_REFERENCES;
    if (!isnan(finding->rate))
        return words_rate(finding->rate, counts ? UNIT_COUNT : UNIT_BYTES,
                          counts ? words_or(finding->subject, "?") : NULL, words_iteration(result));
    return counts ? g_strdup_printf("%s %s", figure_number((double)held).text, finding->subject)
                  : g_strdup(isnan(finding->bytes) ? "more" : figure_size(finding->bytes).text);
}

/* The keys that name the finding's largest site. A block is named only where no other could be the
 * one. */
static char *word_for_site(const char *key, FindingSites sites)
{
    const Site *site = sites.largest;
    if (g_str_equal(key, "site"))
        return words_site_growth(site);
    const Frame *pinned_at = site->state == SITE_PINNED ? frames_first_own(site->frames) : NULL;
    g_autofree char *from = pinned_at ? words_line(pinned_at) : words_site(site);
    if (g_str_equal(key, "from"))
        return g_strconcat(", from ", from, NULL);
    const Figure size = figure_size((double)site->bytes);
    return sites.count == 1 ? g_strconcat(": one allocation of ", size.text, ", from ", from, NULL)
                            : NULL;
}

static char *word_for(const char *key, const Finding *finding, const Result *result)
{
    const char *subject = words_or(finding->subject, "?");
    const FindingSites sites = finding_sites(finding, result);
    if (g_str_equal(key, "who"))
        return g_strdup(result->watched ? "application" : result->program ? "program" : "scenario");
    if (g_str_equal(key, "subject"))
        return g_strdup(words_noun(subject));
    if (g_str_equal(key, "bytes"))
        return g_strdup(figure_size(finding->bytes).text);
    if (g_str_equal(key, "least"))
        return g_strdup(figure_size(LEAST_KEPT_LEAK).text);
    if (g_str_equal(key, "rate"))
        return rate_or_total(finding, result, sites.leaked);
    if (g_str_equal(key, "proof"))
        return g_strdup(proof_clause(finding, result));
    if (g_str_equal(key, "lines"))
        return leaking_lines(result, subject);
    if (g_str_equal(key, "line"))
        return allocating_line(finding, result, sites.largest);
    if (g_str_equal(key, "user events"))
        return result->evidence && holding_lasts(result->evidence, HOLDING_USER_EVENTS)
                   ? g_strdup(", and to set each user event that they wait for")
                   : NULL;
    if (g_str_equal(key, "balance"))
        return g_strdup(result_has_finding(result, FINDING_KEPT_REFERENCES) ? "no objects pile up"
                                                                            : "handles balance");
    return sites.largest ? word_for_site(key, sites) : NULL;
}

char *words_finding(const Finding *finding, const Result *result)
{
    g_auto(GStrv) parts = g_strsplit_set(clauses[finding->kind], "{}", -1);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; parts[i]; i++) {
        g_autofree char *word = i % 2 ? word_for(parts[i], finding, result) : g_strdup(parts[i]);
        g_string_append(text, words_or(word, ""));
    }
    return g_string_free(text, FALSE);
}

char **words_findings(const Result *result)
{
    const Watched *watched = result->watched;
    if (watched && !result->evidence && watched->sentences) /* all that an older clleak stored */
        return g_strdupv(watched->sentences);
    GPtrArray *lines = g_ptr_array_new();
    for (guint i = 0; i < result->findings->len; i++)
        g_ptr_array_add(lines, words_finding(result->findings->pdata[i], result));
    const Program *program = result->program;
    if (program && program->exit_status != 0 && result->verdict == VERDICT_LEAK)
        g_ptr_array_add(
            lines, g_strdup_printf("the program fails, with exit status %d", program->exit_status));
    if (program && program->heap_left > 0 && result->iterations > 1)
        g_ptr_array_add(lines, g_strdup_printf("the program leaves %s of heap for its exit to free",
                                               figure_size((double)program->heap_left).text));
    if (watched)
        words_add_watched(lines, result);
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}
