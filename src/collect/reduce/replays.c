#include "collect/reduce/replays.h"

#include "analysis/reduce/excerpt.h"
#include "analysis/reduce/uses.h"
#include "model/cause.h"

enum {
    SHORTEST_EXCERPT = 8, /* steps; each try has four times as many */
    LONGEST_EXCERPT = 2048,
    SEARCH_SECONDS = 120,
};

typedef struct {
    Search *search;
    Screener *screener;
    const Recording *recording;
    guint earlier; /* how many of the finds are of another recording */
} Replays;

static bool has_new_find_in(const Replays *replays, CallId call)
{
    const Finds *finds = replays->search->finds;
    for (guint i = replays->earlier; i < finds->finds->len; i++) {
        const Find *find = finds->finds->pdata[i];
        for (guint k = 0; k < find->parts->len; k++)
            if (call == IN_APPLICATION || g_array_index(find->parts, Symptom, k).call == call)
                return true;
    }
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

/* Screening counts new blocks, so it misses one block that grows. That call is measured alone. */
static void add_unscreened(const Replays *replays, guint step, const Cause *cause)
{
    g_autofree char *place = g_strdup_printf("%s %u", cause->id, replays->earlier);
    const Symptom symptom = {SYMPTOM_HEAP, g_quark_from_string(place), .has_stack = true};
    g_autoptr(GArray) no_parts = g_array_new(FALSE, FALSE, sizeof(Symptom));
    Find *find = finds_begin(replays->search->finds, symptom);
    if (find)
        finds_finish(replays->search->finds, find,
                     recording_excerpt(replays->recording, step, step + 1), no_parts);
}

static void search_for(const Replays *replays, const Cause *cause)
{
    const bool leaks = cause->verdict == VERDICT_LEAK;
    const CallId call = leaks && cause->call ? call_by_name(cause->call) : IN_APPLICATION;
    g_autoptr(GArray) steps = recording_late_uses(replays->recording, call);
    guint *first = &g_array_index(steps, guint, 0);
    if (!leaks) /* a crash or hang is at the end */
        *first = (guint)replays->recording->calls->step_count;
    search_around(replays, steps, call);
    if (call && cause->stack && cause->stack->blocks == 0 &&
        *first < replays->recording->calls->step_count)
        add_unscreened(replays, *first, cause);
}

bool replays_search(Search *search, const Recording *recording, const GPtrArray *causes,
                    GError **error)
{
    search->began = g_get_monotonic_time();
    search->deadline = search->began + (gint64)SEARCH_SECONDS * G_USEC_PER_SEC;
    g_autoptr(Screener) screener =
        screener_new(search->driver, search->device, search->options, error);
    const Replays replays = {search, screener, recording, search->finds->finds->len};
    for (guint i = 0; screener && i < causes->len; i++)
        search_for(&replays, causes->pdata[i]);
    return screener != NULL;
}
