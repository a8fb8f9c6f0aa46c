#include "collect/watch/loop.h"

enum {
    FEWEST_OF_PREFERRED = 3,
    FEWEST_OF_OTHERS = 16,
    FEWEST_OF_MINOR = 1000,
    /* A call that is made fewer times than this gives way to one that is made so much more often.
     */
    SCARCE = 20,
    OUTNUMBERED_BY = 16,
};

/* Calls that a loop tends to make once, the likeliest first. */
static const CallId preferred[] = {
    CALL_clEnqueueNDRangeKernel, CALL_clEnqueueTask, CALL_clEnqueueCommandBufferKHR,
    CALL_clBuildProgram,         CALL_clLinkProgram, CALL_clFinish,
    CALL_clEnqueueReadBuffer,
};

static size_t rank(CallId call)
{
    size_t position = 0;
    while (position < G_N_ELEMENTS(preferred) && preferred[position] != call)
        position++;
    return position;
}

const WatchRow *loop_first_row(const Process *process, SeriesId call)
{
    return &g_array_index(process->rows[call], WatchRow, 0);
}

const WatchRow *loop_last_row(const Process *process, SeriesId call)
{
    return &g_array_index(process->rows[call], WatchRow, process->rows[call]->len - 1);
}

/* As far as the samples reach. */
static uint64_t calls_after(const Process *process, CallId call, int64_t time_ns)
{
    for (guint i = 0; i < process->rows[call]->len; i++) {
        const WatchRow *row = &g_array_index(process->rows[call], WatchRow, i);
        if (row->time_ns > time_ns)
            return loop_last_row(process, call)->sample.iteration - row->sample.iteration + 1;
    }
    return 0;
}

static uint64_t calls_of(const Process *process, CallId call)
{
    return calls_after(process, call, INT64_MIN);
}

static bool repeats(const Process *process, CallId call)
{
    if (process->rows[call]->len == 0)
        return false;
    const uint64_t fewest = call_is_minor(call)                    ? FEWEST_OF_MINOR
                            : rank(call) < G_N_ELEMENTS(preferred) ? FEWEST_OF_PREFERRED
                                                                   : FEWEST_OF_OTHERS;
    return calls_of(process, call) >= fewest;
}

/* What comes first is usually set-up or warm-up, so the loop that goes on afterwards is the one. */
static bool gives_way(const Process *process, CallId call)
{
    const uint64_t count = calls_of(process, call);
    for (CallId other = (CallId)FIRST_CALL; other < CALL_IDS; other++) {
        if (!repeats(process, other) || call_is_minor(other))
            continue;
        if (calls_after(process, other, loop_last_row(process, call)->time_ns) > count)
            return true;
        if (count < SCARCE && calls_after(process, other, loop_first_row(process, call)->time_ns) >=
                                  count * OUTNUMBERED_BY)
            return true;
    }
    return false;
}

static bool is_better(const Process *process, CallId call, CallId best)
{
    if (best == NO_LOOP)
        return true;
    if (call_is_minor(call) != call_is_minor(best))
        return call_is_minor(best);
    if (rank(call) != rank(best))
        return rank(call) < rank(best);
    return calls_of(process, call) > calls_of(process, best);
}

CallId loop_choose(const Process *process)
{
    CallId best = NO_LOOP;
    for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++)
        if (repeats(process, call) && !gives_way(process, call) && is_better(process, call, best))
            best = call;
    return best;
}

static uint64_t calls_outside(const Process *process, CallId call, SeriesId marker)
{
    const uint64_t before = calls_of(process, call) -
                            calls_after(process, call, loop_first_row(process, marker)->time_ns);
    return before + calls_after(process, call, loop_last_row(process, marker)->time_ns);
}

CallId loop_elsewhere(const Process *process, SeriesId marker)
{
    CallId best = NO_LOOP;
    for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++) {
        if ((SeriesId)call == marker || !repeats(process, call) || call_is_minor(call))
            continue;
        const uint64_t outside = calls_outside(process, call, marker);
        if (outside >= FEWEST_OF_OTHERS && outside >= calls_of(process, call) / 2 &&
            is_better(process, call, best))
            best = call;
    }
    return best;
}
