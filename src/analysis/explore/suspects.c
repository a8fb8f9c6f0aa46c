#include "analysis/explore/suspects.h"

#include "analysis/causes.h"
#include "analysis/sequence/sequence.h"

/* For one place. One without a stack stands for many faults. */
enum { MOST_SHRINKS = 4, MOST_SHRINKS_WITHOUT_STACK = 24 };

typedef struct {
    bool has[CALL_IDS];
} CallSet;

bool seen_causes_include(const GArray *causes, GQuark place)
{
    for (guint i = 0; i < causes->len; i++)
        if (g_array_index(causes, SeenCause, i).place == place)
            return true;
    return false;
}

static void suspect_free(gpointer data)
{
    Suspect *suspect = data;
    g_ptr_array_unref(suspect->sequences);
    g_array_unref(suspect->parts);
    g_free(suspect);
}

const Sequence *suspect_shortest(const Suspect *suspect)
{
    const Sequence *shortest = suspect->sequences->pdata[0];
    for (guint i = 1; i < suspect->sequences->len; i++)
        if (((const Sequence *)suspect->sequences->pdata[i])->step_count < shortest->step_count)
            shortest = suspect->sequences->pdata[i];
    return shortest;
}

Suspects *suspects_new(void)
{
    Suspects *suspects = g_new(Suspects, 1);
    *suspects =
        (Suspects){g_ptr_array_new_with_free_func(suspect_free), g_hash_table_new(NULL, NULL)};
    return suspects;
}

void suspects_free(Suspects *suspects)
{
    g_ptr_array_unref(suspects->suspects);
    g_hash_table_unref(suspects->shrinks);
    g_free(suspects);
}

/* `except` is one of its steps, or NULL. */
static CallSet calls_of(const Sequence *sequence, bool as_families, const CallStep *except)
{
    CallSet calls = {0};
    for (size_t i = 0; i < sequence->step_count; i++) {
        const CallStep *step = &sequence->steps[i];
        if (step != except && !step->shared && !step_is_clean_up(step))
            calls.has[as_families ? call_family(step_function(step)) : step_function(step)] = true;
    }
    return calls;
}

static bool includes(CallSet all, CallSet wanted)
{
    for (size_t call = 0; call < CALL_IDS; call++)
        if (wanted.has[call] && !all.has[call])
            return false;
    return true;
}

static bool has_calls_of(const Sequence *sequence, const Sequence *part, bool as_families)
{
    return includes(calls_of(sequence, as_families, NULL), calls_of(part, as_families, NULL));
}

static const CallStep *trigger_of(const Sequence *shrunk)
{
    const CallStep *trigger = sequence_mistaken_step(shrunk);
    for (size_t i = shrunk->step_count; !trigger && i-- > 0;)
        if (!shrunk->steps[i].shared && !step_is_clean_up(&shrunk->steps[i]))
            trigger = &shrunk->steps[i];
    return trigger;
}

/* Whether the sequence has the kinds of call that led up to one of the suspect's crashes, where
 * those came in the last call and without a mistake. Its stack then names each further call that
 * crashes there, and nothing has to be shrunk for that. */
static bool leads_up_to_crash(const Suspect *suspect, const Sequence *sequence)
{
    for (guint i = 0; i < suspect->sequences->len; i++) {
        const Sequence *shrunk = suspect->sequences->pdata[i];
        const CallStep *trigger = trigger_of(shrunk);
        if (trigger && !trigger->mistake.row && suspect->crashes_in[step_function(trigger)] &&
            includes(calls_of(sequence, true, NULL), calls_of(shrunk, true, trigger)))
            return true;
    }
    return false;
}

static bool shows(const Suspect *suspect, GQuark place)
{
    return suspect->cause.place == place || seen_causes_include(suspect->parts, place);
}

static bool resembles(const Suspect *suspect, const Sequence *sequence, bool as_families)
{
    for (guint i = 0; i < suspect->sequences->len; i++)
        if (has_calls_of(sequence, suspect->sequences->pdata[i], as_families))
            return true;
    return false;
}

/* A crash is shrunk again for each way that leads up to it, so that each can be avoided. A mistake
 * is avoided without that. */
Suspect *suspects_explain(const Suspects *suspects, SeenCause cause, const Sequence *sequence)
{
    for (guint i = 0; i < suspects->suspects->len; i++) {
        Suspect *suspect = suspects->suspects->pdata[i];
        const bool tells = cause.has_stack || cause.kind != SEEN_RESOURCE;
        const bool is_settled =
            cause.kind == SEEN_HEAP || (cause.has_stack && sequence_mistaken_step(sequence));
        if (suspect->cause.place == cause.place &&
            (is_settled || (cause.call && leads_up_to_crash(suspect, sequence))))
            return suspect;
        if (shows(suspect, cause.place) &&
            (suspect->under_way ||
             (tells && resembles(suspect, sequence, cause.kind == SEEN_HEAP))))
            return suspect;
    }
    return NULL;
}

/* Where the trigger is a wrong call, the legal uses of its function stay. */
static bool is_like(const CallStep *step, const CallStep *trigger, bool as_families)
{
    const CallId one = step_function(step), other = step_function(trigger);
    return !step->shared && step->may_fail >= trigger->may_fail &&
           (!trigger->mistake.row || step->mistake.row == trigger->mistake.row) &&
           (as_families ? call_family(one) == call_family(other) : one == other);
}

/* A fault that two legal calls of one kind set off is taken to lie in all calls of that kind. */
static bool is_in_family(const Suspect *suspect)
{
    const CallStep *first = trigger_of(suspect->sequences->pdata[0]);
    const CallStep *last = trigger_of(suspect->sequences->pdata[suspect->sequences->len - 1]);
    return first && last && !first->may_fail && !last->may_fail && first->call != last->call;
}

static void take_out(Sequence *sequence, const Suspect *suspect)
{
    if (leads_up_to_crash(suspect, sequence)) {
        for (size_t i = sequence->step_count; i-- > 0;)
            if (!sequence->steps[i].shared &&
                suspect->crashes_in[step_function(&sequence->steps[i])])
                sequence_remove(sequence, i);
        sequence_repair(sequence);
        return;
    }
    const bool as_families = suspect->sequences->len > 1 && is_in_family(suspect);
    for (guint k = 0; k < suspect->sequences->len; k++) {
        const CallStep *trigger = trigger_of(suspect->sequences->pdata[k]);
        if (!trigger || !has_calls_of(sequence, suspect->sequences->pdata[k], as_families))
            continue;
        for (size_t i = sequence->step_count; i-- > 0;)
            if (is_like(&sequence->steps[i], trigger, as_families))
                sequence_remove(sequence, i);
        sequence_repair(sequence);
    }
}

Sequence *suspects_take_out(const Suspects *suspects, SeenCause cause, const Sequence *sequence)
{
    Sequence *rest = sequence_copy(sequence);
    for (guint i = 0; i < suspects->suspects->len; i++)
        if (shows(suspects->suspects->pdata[i], cause.place))
            take_out(rest, suspects->suspects->pdata[i]);
    return rest;
}

Sequence *suspects_avoid(const Suspects *suspects, const Sequence *sequence, double allowance)
{
    Sequence *rest = sequence_copy(sequence);
    for (guint i = 0; i < suspects->suspects->len; i++)
        if (((const Suspect *)suspects->suspects->pdata[i])->seconds_lost > allowance)
            take_out(rest, suspects->suspects->pdata[i]);
    return rest;
}

void suspect_note_repeat(Suspect *suspect, SeenCause cause, const Sequence *sequence,
                         double seconds)
{
    suspect->seconds_lost += seconds;
    suspect->crashes_in[cause.call] |= cause.call && !sequence_mistaken_step(sequence);
}

Suspect *suspects_begin(Suspects *suspects, SeenCause cause)
{
    gpointer place = GUINT_TO_POINTER(cause.place);
    const guint shrinks = GPOINTER_TO_UINT(g_hash_table_lookup(suspects->shrinks, place));
    if (shrinks >= (cause.has_stack ? MOST_SHRINKS : MOST_SHRINKS_WITHOUT_STACK))
        return NULL;
    g_hash_table_insert(suspects->shrinks, place, GUINT_TO_POINTER(shrinks + 1));
    Suspect *suspect = g_new(Suspect, 1);
    *suspect = (Suspect){cause, g_ptr_array_new_with_free_func((GDestroyNotify)sequence_free),
                         g_array_new(FALSE, FALSE, sizeof(SeenCause)), .under_way = true};
    g_ptr_array_add(suspects->suspects, suspect);
    return suspect;
}

/* A call that fails may keep its arguments, whose blocks differ with how those were made. */
static bool end_in_same_wrong_call(const Sequence *one, const Sequence *other)
{
    const CallStep *a = trigger_of(one), *b = trigger_of(other);
    return a && b && a->may_fail && b->may_fail && step_function(a) == step_function(b) &&
           a->mistake.row == b->mistake.row && a->mistake.argument == b->mistake.argument;
}

static bool is_same_fault(const Suspect *known, SeenCause cause, const Sequence *shrunk,
                          const GArray *parts)
{
    if (known->under_way || known->cause.kind != cause.kind)
        return false;
    const Sequence *first = known->sequences->pdata[0];
    if (cause.kind == SEEN_CRASH && cause.has_stack)
        return shows(known, cause.place);
    if (cause.kind == SEEN_CRASH || cause.kind == SEEN_HANG)
        return shows(known, cause.place) &&
               (has_calls_of(shrunk, first, false) || has_calls_of(first, shrunk, false));
    bool shares_place = shows(known, cause.place) ||
                        (cause.kind == SEEN_HEAP && end_in_same_wrong_call(shrunk, first));
    for (guint i = 0; i < parts->len; i++)
        shares_place = shares_place || shows(known, g_array_index(parts, SeenCause, i).place);
    return shares_place && has_calls_of(shrunk, first, true) &&
           (cause.has_stack || has_calls_of(first, shrunk, true));
}

bool suspects_finish(Suspects *suspects, Suspect *suspect, Sequence *shrunk, const GArray *parts)
{
    Suspect *owner = suspect;
    for (guint i = 0; shrunk && owner == suspect && i < suspects->suspects->len; i++)
        if (is_same_fault(suspects->suspects->pdata[i], suspect->cause, shrunk, parts))
            owner = suspects->suspects->pdata[i];
    if (shrunk) {
        g_ptr_array_add(owner->sequences, shrunk);
        if (suspect->cause.kind == SEEN_CRASH)
            suspect_note_repeat(owner, suspect->cause, shrunk, 0);
        g_array_append_val(owner->parts, suspect->cause);
        g_array_append_vals(owner->parts, parts->data, parts->len);
    }
    suspect->under_way = false;
    const bool is_new = shrunk && owner == suspect;
    if (!is_new)
        g_ptr_array_remove(suspects->suspects, suspect);
    return is_new;
}
