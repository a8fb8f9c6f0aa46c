#include "analysis/explore/finds.h"

#include "analysis/causes.h"
#include "analysis/sequence/sequence.h"

/* For one place. One without a stack stands for many faults. */
enum { MOST_SHRINKS = 4, MOST_SHRINKS_WITHOUT_STACK = 24 };

typedef struct {
    bool has[CALL_IDS];
} CallSet;

bool symptoms_include(const GArray *symptoms, GQuark place)
{
    for (guint i = 0; i < symptoms->len; i++)
        if (g_array_index(symptoms, Symptom, i).place == place)
            return true;
    return false;
}

static void find_free(gpointer data)
{
    Find *find = data;
    g_ptr_array_unref(find->sequences);
    g_array_unref(find->parts);
    g_free(find);
}

const Sequence *find_shortest(const Find *find)
{
    const Sequence *shortest = find->sequences->pdata[0];
    for (guint i = 1; i < find->sequences->len; i++)
        if (((const Sequence *)find->sequences->pdata[i])->step_count < shortest->step_count)
            shortest = find->sequences->pdata[i];
    return shortest;
}

Finds *finds_new(void)
{
    Finds *finds = g_new(Finds, 1);
    *finds = (Finds){g_ptr_array_new_with_free_func(find_free), g_hash_table_new(NULL, NULL)};
    return finds;
}

void finds_free(Finds *finds)
{
    g_ptr_array_unref(finds->finds);
    g_hash_table_unref(finds->shrinks);
    g_free(finds);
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

/* Whether the sequence has the kinds of call that led up to one of the find's crashes, where those
 * came in the last call and without a mistake. Its stack then names each further call that
 * crashes there, and nothing has to be shrunk for that. */
static bool leads_up_to_crash(const Find *find, const Sequence *sequence)
{
    for (guint i = 0; i < find->sequences->len; i++) {
        const Sequence *shrunk = find->sequences->pdata[i];
        const CallStep *trigger = trigger_of(shrunk);
        if (trigger && !trigger->mistake.row && find->crashes_in[step_function(trigger)] &&
            includes(calls_of(sequence, true, NULL), calls_of(shrunk, true, trigger)))
            return true;
    }
    return false;
}

static bool shows(const Find *find, GQuark place)
{
    return find->symptom.place == place || symptoms_include(find->parts, place);
}

static bool resembles(const Find *find, const Sequence *sequence, bool as_families)
{
    for (guint i = 0; i < find->sequences->len; i++)
        if (has_calls_of(sequence, find->sequences->pdata[i], as_families))
            return true;
    return false;
}

/* A crash is shrunk again for each way that leads up to it, so that each can be avoided. A mistake
 * is avoided without that. */
Find *finds_explain(const Finds *finds, Symptom symptom, const Sequence *sequence)
{
    for (guint i = 0; i < finds->finds->len; i++) {
        Find *find = finds->finds->pdata[i];
        const bool tells = symptom.has_stack || symptom.kind != SYMPTOM_RESOURCE;
        const bool is_settled =
            symptom.kind == SYMPTOM_HEAP || (symptom.has_stack && sequence_mistaken_step(sequence));
        if (find->symptom.place == symptom.place &&
            (is_settled || (symptom.call && leads_up_to_crash(find, sequence))))
            return find;
        if (shows(find, symptom.place) &&
            (find->under_way || (tells && resembles(find, sequence, symptom.kind == SYMPTOM_HEAP))))
            return find;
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
static bool is_in_family(const Find *find)
{
    const CallStep *first = trigger_of(find->sequences->pdata[0]);
    const CallStep *last = trigger_of(find->sequences->pdata[find->sequences->len - 1]);
    return first && last && !first->may_fail && !last->may_fail && first->call != last->call;
}

static void take_out(Sequence *sequence, const Find *find)
{
    if (leads_up_to_crash(find, sequence)) {
        for (size_t i = sequence->step_count; i-- > 0;)
            if (!sequence->steps[i].shared && find->crashes_in[step_function(&sequence->steps[i])])
                sequence_remove(sequence, i);
        sequence_repair(sequence);
        return;
    }
    const bool as_families = find->sequences->len > 1 && is_in_family(find);
    for (guint k = 0; k < find->sequences->len; k++) {
        const CallStep *trigger = trigger_of(find->sequences->pdata[k]);
        if (!trigger || !has_calls_of(sequence, find->sequences->pdata[k], as_families))
            continue;
        for (size_t i = sequence->step_count; i-- > 0;)
            if (is_like(&sequence->steps[i], trigger, as_families))
                sequence_remove(sequence, i);
        sequence_repair(sequence);
    }
}

Sequence *finds_take_out(const Finds *finds, Symptom symptom, const Sequence *sequence)
{
    Sequence *rest = sequence_copy(sequence);
    for (guint i = 0; i < finds->finds->len; i++)
        if (shows(finds->finds->pdata[i], symptom.place))
            take_out(rest, finds->finds->pdata[i]);
    return rest;
}

Sequence *finds_avoid(const Finds *finds, const Sequence *sequence, double allowance)
{
    Sequence *rest = sequence_copy(sequence);
    for (guint i = 0; i < finds->finds->len; i++)
        if (((const Find *)finds->finds->pdata[i])->seconds_lost > allowance)
            take_out(rest, finds->finds->pdata[i]);
    return rest;
}

void find_note_repeat(Find *find, Symptom symptom, const Sequence *sequence, double seconds)
{
    find->seconds_lost += seconds;
    find->crashes_in[symptom.call] |= symptom.call && !sequence_mistaken_step(sequence);
}

Find *finds_begin(Finds *finds, Symptom symptom)
{
    gpointer place = GUINT_TO_POINTER(symptom.place);
    const guint shrinks = GPOINTER_TO_UINT(g_hash_table_lookup(finds->shrinks, place));
    if (shrinks >= (symptom.has_stack ? MOST_SHRINKS : MOST_SHRINKS_WITHOUT_STACK))
        return NULL;
    g_hash_table_insert(finds->shrinks, place, GUINT_TO_POINTER(shrinks + 1));
    Find *find = g_new(Find, 1);
    *find = (Find){symptom, g_ptr_array_new_with_free_func((GDestroyNotify)sequence_free),
                   g_array_new(FALSE, FALSE, sizeof(Symptom)), .under_way = true};
    g_ptr_array_add(finds->finds, find);
    return find;
}

/* A call that fails may keep its arguments, whose blocks differ with how those were made. */
static bool end_in_same_wrong_call(const Sequence *one, const Sequence *other)
{
    const CallStep *a = trigger_of(one), *b = trigger_of(other);
    return a && b && a->may_fail && b->may_fail && step_function(a) == step_function(b) &&
           a->mistake.row == b->mistake.row && a->mistake.argument == b->mistake.argument;
}

static bool is_same_fault(const Find *known, Symptom symptom, const Sequence *shrunk,
                          const GArray *parts)
{
    if (known->under_way || known->symptom.kind != symptom.kind)
        return false;
    const Sequence *first = known->sequences->pdata[0];
    if (symptom.kind == SYMPTOM_CRASH && symptom.has_stack)
        return shows(known, symptom.place);
    if (symptom.kind == SYMPTOM_CRASH || symptom.kind == SYMPTOM_HANG)
        return shows(known, symptom.place) &&
               (has_calls_of(shrunk, first, false) || has_calls_of(first, shrunk, false));
    bool shares_place = shows(known, symptom.place) ||
                        (symptom.kind == SYMPTOM_HEAP && end_in_same_wrong_call(shrunk, first));
    for (guint i = 0; i < parts->len; i++)
        shares_place = shares_place || shows(known, g_array_index(parts, Symptom, i).place);
    return shares_place && has_calls_of(shrunk, first, true) &&
           (symptom.has_stack || has_calls_of(first, shrunk, true));
}

bool finds_finish(Finds *finds, Find *find, Sequence *shrunk, const GArray *parts)
{
    Find *owner = find;
    for (guint i = 0; shrunk && owner == find && i < finds->finds->len; i++)
        if (is_same_fault(finds->finds->pdata[i], find->symptom, shrunk, parts))
            owner = finds->finds->pdata[i];
    if (shrunk) {
        g_ptr_array_add(owner->sequences, shrunk);
        if (find->symptom.kind == SYMPTOM_CRASH)
            find_note_repeat(owner, find->symptom, shrunk, 0);
        g_array_append_val(owner->parts, find->symptom);
        g_array_append_vals(owner->parts, parts->data, parts->len);
    }
    find->under_way = false;
    const bool is_new = shrunk && owner == find;
    if (!is_new)
        g_ptr_array_remove(finds->finds, find);
    return is_new;
}
