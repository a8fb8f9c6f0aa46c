#include "present/words.h"

#include "analysis/verdict/verdict.h"

#include <math.h>

enum { MOST_HOLDERS_NAMED = 2 };

/* {who} is the application or the scenario. {rate} is "16 B per build". */
static const char *const clauses[] = {
    [FINDING_KEPT_REFERENCES] = "the {who} keeps {rate}{holders}",
    [FINDING_OWN_HEAP] = "the {who}'s own malloc keeps {rate}{line}",
    [FINDING_LIBRARY_HEAP] = "the library {subject} keeps {rate}{line}",
    [FINDING_DRIVER_HEAP] = "{proof}: {rate}",
    [FINDING_QUEUED_COMMANDS] =
        ("the {who}'s commands pile up in their queue{enqueued}, and hold {bytes}; it has to wait "
         "for them now and then, and to set each user event that they wait for"),
    [FINDING_KEPT_CALLBACKS] =
        "the {who} keeps adding callbacks to an object that lives on{enqueued}",
    [FINDING_PINNED_HEAP] =
        "the driver's heap grows by {rate}, but what the {who} keeps pins memory there",
    [FINDING_UNPINNED_BUILDS] = "the driver keeps {rate} from builds whose programs are gone",
    [FINDING_LAYER_HEAP] =
        "the OpenCL layer {subject} keeps {rate}, which is not the driver's doing",
    [FINDING_LOADER_HEAP] =
        "the OpenCL loader {subject} keeps {rate}, which is not the driver's doing",
    [FINDING_DRIVER_RESOURCE] =
        "{balance}, and only the driver can cause the growth in {noun}{made}",
    [FINDING_OWN_RESOURCE] = "the {who} keeps ever more {noun}{made}",
    [FINDING_UNEXPLAINED] =
        "no kept handle explains the growth in {noun}, and nothing shows whose it is",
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
    [FINDING_GROWS_WITH_INPUT] =
        "it grows with its input: {site}. That is no leak while it is released, and under {least}",
    [FINDING_UNDECIDED] = ("it is too early to call this a leak: {site}. Run the program for "
                           "longer, and let it release its objects at the end"),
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
static char *leaking_holders(const Result *result, const char *type)
{
    GString *text = g_string_new(NULL);
    guint64 held = 0;
    guint count = 0;
    for (guint i = 0; i < result->holders->len; i++) {
        const Holder *holder = result->holders->pdata[i];
        if (holder->rate == 0 || g_strcmp0(holder->type, type) != 0)
            continue;
        g_autofree char *site = words_holder(holder);
        if (++count <= MOST_HOLDERS_NAMED)
            g_string_append_printf(text, "%s %s", text->len ? ", and" : ",", site);
        held += holder->held;
    }
    if (count > MOST_HOLDERS_NAMED)
        g_string_append_printf(text, ", and from %u more", count - MOST_HOLDERS_NAMED);
    if (text->len && held == 0)
        g_string_append(text, "; it released them only after the loop");
    return g_string_free(text, FALSE);
}

/* ", at app.c:42", for the application's fastest stack. */
static char *allocating_line(const Result *result, const Finding *finding)
{
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (!site_is_heap(site) || site->place != PLACE_APPLICATION || !site_leaks_itself(site))
            continue;
        g_autofree char *place = words_site_place(site);
        return g_strconcat(finding->kind == FINDING_LIBRARY_HEAP ? ", when called at " : ", at ",
                           place, NULL);
    }
    for (guint i = 0; i < result->stacks->len; i++) {
        const Stack *stack = result->stacks->pdata[i];
        if (stack->place != PLACE_APPLICATION || !stack_culprit(stack))
            continue;
        g_autofree char *line = words_line(stack_culprit(stack));
        return g_strconcat(", at ", line, NULL);
    }
    return NULL;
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

/* ", from app.c:42", for the largest site in the driver that the application pins. */
static char *enqueuing_line(const Result *result)
{
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        const Frame *own = frames_first_own(site->frames);
        if (site->state != SITE_PINNED || !own)
            continue;
        g_autofree char *line = words_line(own);
        return g_strconcat(", from ", line, NULL);
    }
    return NULL;
}

/* ": one block of 256 MiB, from app.c:4", where just one block can hold that many bytes. */
static char *largest_block(const Result *result, double bytes)
{
    const Site *found = NULL;
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        if (site->held != 1 || (double)site->bytes < bytes)
            continue;
        if (found)
            return NULL;
        found = site;
    }
    g_autofree char *from = found ? words_site(found) : NULL;
    return from ? g_strdup_printf(": one allocation of %s, from %s",
                                  figure_size((double)found->bytes).text, from)
                : NULL;
}

static char *growing_site(const Result *result, SiteState state)
{
    for (guint i = 0; i < result->sites->len; i++)
        if (((const Site *)result->sites->pdata[i])->state == state)
            return words_site_growth(result->sites->pdata[i]);
    return NULL;
}

/* In place of a rate, for a leak in one phase. */
static char *total_of(const Finding *finding, const Result *result)
{
    double count = 0;
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        count += site_leaks_itself(site) && g_strcmp0(site->type, finding->subject) == 0
                     ? (double)site->held
                     : 0;
    }
    return finding->kind == FINDING_KEPT_REFERENCES
               ? g_strdup_printf("%s %s", figure_number(count).text, finding->subject)
               : g_strdup(isnan(finding->bytes) ? "more" : figure_size(finding->bytes).text);
}

static char *word_for(const char *key, const Finding *finding, const Result *result)
{
    const char *subject = words_or(finding->subject, "?");
    const char *per = words_iteration(result);
    if (strcmp(key, "who") == 0)
        return g_strdup(result->watched ? "application" : result->program ? "program" : "scenario");
    if (strcmp(key, "bytes") == 0 || strcmp(key, "least") == 0)
        return g_strdup(figure_size(*key == 'b' ? finding->bytes : LEAST_KEPT_LEAK).text);
    if (strcmp(key, "site") == 0)
        return growing_site(result,
                            finding->kind == FINDING_UNDECIDED ? SITE_UNDECIDED : SITE_GROWS);
    if (strcmp(key, "proof") == 0)
        return g_strdup(proof_clause(finding, result));
    if (strcmp(key, "enqueued") == 0)
        return enqueuing_line(result);
    if (strcmp(key, "made") == 0) {
        const Site *site = result_resource_site(result, subject);
        g_autofree char *from = site ? words_site(site) : NULL;
        return from ? g_strconcat(", from ", from, NULL) : NULL;
    }
    if (strcmp(key, "block") == 0)
        return largest_block(result, finding->bytes);
    if (strcmp(key, "rate") == 0 && isnan(finding->rate))
        return total_of(finding, result);
    if (strcmp(key, "rate") == 0)
        return finding->kind == FINDING_KEPT_REFERENCES
                   ? words_rate(finding->rate, UNIT_COUNT, subject, per)
                   : words_rate(finding->rate, UNIT_BYTES, NULL, per);
    if (strcmp(key, "balance") == 0)
        return g_strdup(result_has_finding(result, FINDING_KEPT_REFERENCES) ? "no objects pile up"
                                                                            : "handles balance");
    if (strcmp(key, "holders") == 0)
        return leaking_holders(result, subject);
    if (strcmp(key, "line") == 0)
        return allocating_line(result, finding);
    return g_strdup(strcmp(key, "noun") == 0 ? words_noun(subject) : subject);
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
        g_ptr_array_add(
            lines,
            g_strdup_printf("the program leaves %s of heap for its exit to free, which is no leak",
                            figure_size((double)program->heap_left).text));
    if (watched)
        words_add_watched(lines, result);
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}
