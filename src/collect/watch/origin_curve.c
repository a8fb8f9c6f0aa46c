#include "collect/watch/origin_curve.h"

#include "collect/watch/loop.h"

/* A point is kept where either axis has gone on by this fraction. */
enum { STEPS_OF_ITERATIONS = 64, STEPS_OF_TIME = 48 };

LoggedLevel sites_level_at(const GPtrArray *sites, guint checkpoint)
{
    LoggedLevel sum = {0};
    for (guint i = 0; i < sites->len; i++) {
        const LoggedLevel level = site_level_at(sites->pdata[i], checkpoint);
        sum.calls += level.calls;
        sum.held.count += level.held.count;
        sum.held.bytes += level.held.bytes;
    }
    return sum;
}

static const Checkpoint *checkpoint_at(const Process *process, guint index)
{
    return &g_array_index(process->checkpoints, Checkpoint, index);
}

guint last_checkpoint_at_work(const Process *process)
{
    guint last = 0;
    for (guint i = 0; i < process->checkpoints->len; i++) {
        const Checkpoint *checkpoint = checkpoint_at(process, i);
        if (checkpoint->work < process->record->work || checkpoint->cause == CHECKPOINT_DRAINED)
            last = i;
    }
    return last;
}

static double iterations_at(const Process *process, guint index, SeriesId marker)
{
    const Checkpoint *checkpoint = checkpoint_at(process, index);
    return marker == NO_LOOP ? process_seconds(process, checkpoint->time_ns)
                             : (double)checkpoint->calls[marker];
}

void origin_draw_curve(Origin *origin, const Process *process, const GPtrArray *sites,
                       SeriesId marker, guint last)
{
    if (last >= process->checkpoints->len)
        return;
    const double all_iterations = iterations_at(process, last, marker);
    const double all_seconds = process_seconds(process, checkpoint_at(process, last)->time_ns);
    const guint at_work = last_checkpoint_at_work(process);
    double kept_iterations = -G_MAXFLOAT, kept_seconds = 0;
    for (guint i = 0; i <= last; i++) {
        const double iterations = iterations_at(process, i, marker);
        const double seconds = process_seconds(process, checkpoint_at(process, i)->time_ns);
        if (i != last && i != at_work &&
            iterations - kept_iterations <= all_iterations / STEPS_OF_ITERATIONS &&
            seconds - kept_seconds <= all_seconds / STEPS_OF_TIME)
            continue;
        const Holding level = sites_level_at(sites, i).held;
        const double held = (double)level.count, bytes = (double)level.bytes;
        g_array_append_val(origin->curve.seconds, seconds);
        g_array_append_val(origin->curve.iterations, iterations);
        g_array_append_val(origin->curve.held, held);
        g_array_append_val(origin->curve.bytes, bytes);
        kept_iterations = iterations;
        kept_seconds = seconds;
    }
}

void origin_add_to_phase(Origin *origin, const Process *process, guint32 phase, Holding held)
{
    if (phase == 0 || phase > process->phases->len || held.count < 0 || held.bytes < 0 ||
        held.count + held.bytes == 0)
        return;
    const char *name = process->phases->pdata[phase - 1];
    PhaseShare *share = NULL;
    for (guint i = 0; i < origin->phases->len && !share; i++)
        if (g_str_equal(((const PhaseShare *)origin->phases->pdata[i])->phase, name))
            share = origin->phases->pdata[i];
    if (!share) {
        share = phase_share_new();
        share->phase = g_strdup(name);
        g_ptr_array_add(origin->phases, share);
    }
    share->held += (guint64)held.count;
    share->bytes += (guint64)held.bytes;
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    const PhaseShare *one = *(PhaseShare *const *)a, *other = *(PhaseShare *const *)b;
    if (one->bytes != other->bytes)
        return one->bytes > other->bytes ? -1 : 1;
    return (one->held < other->held) - (one->held > other->held);
}

void origin_sort_phases(Origin *origin)
{
    g_ptr_array_sort(origin->phases, largest_first);
}
