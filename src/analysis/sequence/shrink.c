/* Steps are dropped from the end first, in halves and then singly. Then each argument is given a
 * plainer value, which may leave more steps without a use. */
#include "analysis/sequence/sequence.h"

enum { MOST_ROUNDS = 4, SHORT_ITERATION = 10 };

typedef struct {
    Sequence *best;
    SequencePredicate holds;
    void *data;
    GHashTable *refuted; /* GBytes: the steps of what has been tried in vain */
} Shrinking;

static size_t count_chosen(const Sequence *sequence)
{
    size_t count = 0;
    for (size_t i = 0; i < sequence->step_count; i++)
        count += !sequence->steps[i].closing && !sequence->steps[i].shared;
    return count;
}

static size_t count_in_loop(const Sequence *sequence)
{
    size_t count = 0;
    for (size_t i = 0; i < sequence->step_count; i++)
        count += sequence->steps[i].stage == STAGE_LOOP;
    return count;
}

/* Takes the candidate, which has been repaired. */
static bool try(Shrinking *shrinking, Sequence *taken)
{
    g_autoptr(Sequence) candidate = taken;
    if (!sequence_is_valid(candidate) ||
        !g_hash_table_add(shrinking->refuted, sequence_fingerprint(candidate)) ||
        !shrinking->holds(candidate, shrinking->data))
        return false;
    sequence_free(shrinking->best);
    shrinking->best = g_steal_pointer(&candidate);
    return true;
}

static Sequence *without_run(const Sequence *sequence, size_t end, size_t length)
{
    Sequence *rest = sequence_copy(sequence);
    for (size_t i = end; length > 0 && i-- > 0;) {
        if (rest->steps[i].closing || rest->steps[i].shared)
            continue;
        sequence_remove(rest, i);
        length--;
    }
    sequence_repair(rest);
    return rest;
}

/* The index after the nth step that can be dropped. */
static size_t after_chosen(const Sequence *sequence, size_t nth)
{
    size_t index = 0;
    for (; nth > 0 && index < sequence->step_count; index++)
        nth -= !sequence->steps[index].closing && !sequence->steps[index].shared;
    return index;
}

static bool drop_steps(Shrinking *shrinking)
{
    bool dropped = false;
    for (size_t run = MAX(count_chosen(shrinking->best) / 2, 1); run > 0; run /= 2) {
        for (size_t left = count_chosen(shrinking->best); left > 0; left -= MIN(run, left)) {
            const size_t end = after_chosen(shrinking->best, left);
            dropped |= try(shrinking, without_run(shrinking->best, end, run));
        }
    }
    return dropped;
}

/* An edit that costs another step is no plain one: that step is tried by itself. */
static bool try_edit(Shrinking *shrinking, Sequence *edited)
{
    const size_t chosen = count_chosen(edited);
    sequence_repair(edited);
    if (count_chosen(edited) == chosen)
        return try(shrinking, edited);
    sequence_free(edited);
    return false;
}

static bool simplify_steps(Shrinking *shrinking)
{
    bool simplified = false;
    for (size_t nth = count_chosen(shrinking->best); nth > 0; nth--) {
        for (bool again = true; again;) {
            const size_t index = after_chosen(shrinking->best, nth) - 1;
            g_autoptr(GPtrArray) edits = simpler_versions(shrinking->best, index);
            again = false;
            while (edits->len > 0 && !again)
                again = try_edit(shrinking, g_ptr_array_steal_index(edits, 0));
            simplified |= again;
        }
    }
    return simplified;
}

/* An object that is only needed, and not itself at fault, can be made once. */
static void move_to_setup(Shrinking *shrinking)
{
    for (size_t nth = 1; nth <= count_chosen(shrinking->best); nth++) {
        const size_t index = after_chosen(shrinking->best, nth) - 1;
        CallStep step = shrinking->best->steps[index];
        if (count_in_loop(shrinking->best) <= SHORT_ITERATION)
            return;
        if (step.stage != STAGE_LOOP || signatures[step.call].action == ACTION_ENQUEUE)
            continue;
        Sequence *moved = sequence_copy(shrinking->best);
        sequence_remove(moved, index);
        size_t end = 0;
        while (end < moved->step_count && moved->steps[end].stage == STAGE_SETUP)
            end++;
        step.stage = STAGE_SETUP;
        step.on_thread = false;
        sequence_insert(moved, end, step);
        try_edit(shrinking, moved);
    }
}

Sequence *sequence_shrink(const Sequence *sequence, SequencePredicate holds, void *data)
{
    g_autoptr(GHashTable) refuted =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Shrinking shrinking = {sequence_copy(sequence), holds, data, refuted};
    g_hash_table_add(refuted, sequence_fingerprint(sequence));
    drop_steps(&shrinking);
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        const bool simplified = simplify_steps(&shrinking);
        if (!drop_steps(&shrinking) && !simplified)
            break;
    }
    move_to_setup(&shrinking);
    return shrinking.best;
}
