#include "collect/reduce/reduce.h"

#include "analysis/reduce/reduce.h"

enum {
    SHORTEST_EXCERPT = 8, /* steps; each try has four times as many */
    LONGEST_EXCERPT = 2048,
    SEARCH_SECONDS = 120,
};

typedef struct {
    Search *search;
    Screener *screener;
    const Recording *recording;
    guint earlier; /* how many of the suspects are of another recording */
} Replays;

/* IN_APPLICATION stands for any call. */
static bool is_in_call(const Suspect *suspect, CallId call)
{
    for (guint i = 0; i < suspect->parts->len; i++)
        if (call == IN_APPLICATION || g_array_index(suspect->parts, SeenCause, i).call == call)
            return true;
    return false;
}

static bool has_new_find_in(const Replays *replays, CallId call)
{
    const GPtrArray *suspects = replays->search->suspects->suspects;
    for (guint i = replays->earlier; i < suspects->len; i++)
        if (is_in_call(suspects->pdata[i], call))
            return true;
    return false;
}

static void examine_around(const Replays *replays, size_t middle, size_t length, CallId call)
{
    if (has_new_find_in(replays, call) || g_get_monotonic_time() > replays->search->deadline)
        return;
    const size_t end = MIN(middle + length / 2, replays->recording->calls->step_count);
    g_autoptr(Sequence) excerpt =
        recording_excerpt(replays->recording, end - MIN(end, length), end);
    searcher_examine(replays->search, replays->screener, excerpt);
}

/* Tries ever longer excerpts around each of the steps, until one shows a fault in this call, or in
 * any. What a step makes may leak by the way in which it is released, much later. */
static void search_around(const Replays *replays, const GArray *steps, CallId call)
{
    const Recording *recording = replays->recording;
    const size_t count = recording->calls->step_count;
    for (size_t length = SHORTEST_EXCERPT; length <= LONGEST_EXCERPT && length / 4 < 2 * count;
         length *= 4) {
        for (guint i = 0; i < steps->len; i++) {
            const guint middle = g_array_index(steps, guint, i);
            const guint made = middle < count ? recorded_result(recording, middle) : 0;
            const guint gone_at = made ? recorded_object(recording, made)->gone_at : G_MAXUINT;
            examine_around(replays, middle, length, call);
            if (gone_at < count && gone_at >= middle + length / 2)
                examine_around(replays, gone_at, length, call);
        }
    }
}

static bool has_short_find_in(const Replays *replays, CallId call)
{
    const GPtrArray *suspects = replays->search->suspects->suspects;
    for (guint i = replays->earlier; i < suspects->len; i++) {
        g_auto(GStrv) calls = sequence_calls(suspect_shortest(suspects->pdata[i]));
        if (is_in_call(suspects->pdata[i], call) && *calls &&
            g_strv_length(calls) <= SHORTEST_EXCERPT)
            return true;
    }
    return false;
}

/* Screening counts the new blocks of a few rounds. So it misses one block that grows, and needs
 * many calls for a fault that is rare or comes late. The call is then measured alone. */
static void add_lone_call(const Replays *replays, guint step, const Cause *cause)
{
    g_autofree char *place = g_strdup_printf("%s %u", cause->id, replays->earlier);
    const SeenCause seen = {SEEN_HEAP, g_quark_from_string(place), .has_stack = true};
    g_autoptr(GArray) no_parts = g_array_new(FALSE, FALSE, sizeof(SeenCause));
    Suspect *suspect = suspects_begin(replays->search->suspects, seen);
    if (suspect)
        suspects_finish(replays->search->suspects, suspect,
                        recording_excerpt(replays->recording, step, step + 1), no_parts);
}

static void search_for(const Replays *replays, const Cause *cause)
{
    const Sequence *calls = replays->recording->calls;
    const bool leaks = cause->verdict == VERDICT_LEAK;
    const CallId call = cause->call ? call_by_name(cause->call) : IN_APPLICATION;
    g_autoptr(GArray) steps = recording_late_uses(replays->recording, call);
    const guint use = g_array_index(steps, guint, 0);
    if (!leaks) /* a crash or hang is at the end */
        g_array_index(g_array_set_size(steps, 1), guint, 0) = (guint)calls->step_count;
    search_around(replays, steps, leaks ? call : IN_APPLICATION);

    const bool is_container = leaks && cause->stack && cause->stack->blocks == 0;
    const bool is_cheap = signatures[call].action != ACTION_BUILD;
    if (use < calls->step_count && step_function(&calls->steps[use]) == call &&
        (is_container || (is_cheap && !has_short_find_in(replays, leaks ? call : IN_APPLICATION))))
        add_lone_call(replays, use, cause);
}

bool replays_search(Search *search, const Recording *recording, const GPtrArray *causes,
                    GError **error)
{
    search->began = g_get_monotonic_time();
    search->deadline = search->began + (gint64)SEARCH_SECONDS * G_USEC_PER_SEC;
    g_autoptr(Sandbox) sandbox = sandbox_new(search->driver, search->options->env, error);
    g_autoptr(Screener) screener =
        screener_new(search->driver, search->device, search->options, sandbox, error);
    const Replays replays = {search, screener, recording, search->suspects->suspects->len};
    for (guint i = 0; screener && i < causes->len; i++)
        search_for(&replays, causes->pdata[i]);
    return screener != NULL;
}
