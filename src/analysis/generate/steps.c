/* Adds one step: picks its objects, proposes its other arguments, and keeps what is allowed. */
#include "analysis/generate/generator.h"

enum { TRIES = 6, DEEPEST_NEED = 5 };

bool chance(Generator *g, double probability)
{
    return g_rand_double(g->random) < probability;
}

uint64_t below(Generator *g, uint64_t limit)
{
    return (uint64_t)(g_rand_double(g->random) * (double)limit);
}

uint64_t between(Generator *g, uint64_t least, uint64_t most)
{
    return least + below(g, MAX(most, least) - least + 1);
}

bool varies(Generator *g)
{
    return g->state->stage == STAGE_LOOP && !g->is_bare && chance(g, 0.1);
}

bool device_has_call(const Capabilities *device, CallId call)
{
    const Signature *signature = &signatures[call];
    return signature->since && signature->since <= device->version &&
           (!signature->extension || device->extensions[signature->extension]);
}

bool call_is_offered(const Generator *g, CallId call)
{
    return device_has_call(g->device, call) &&
           (signatures[call].action != ACTION_BUILD || g->builds_left > 0);
}

static Handle next_handle(const Generator *g)
{
    return (Handle)MAX(g->state->count, FIRST_HANDLE);
}

Value new_handles(Generator *g, size_t count)
{
    g_autofree Value *items = g_new(Value, count);
    for (size_t i = 0; i < count; i++)
        items[i] = value_handle((Handle)(next_handle(g) + i));
    return value_list(g->sequence, items, count);
}

static void name_outputs(const Generator *g, CallStep *step)
{
    Handle next = next_handle(g);
    step->stage = g->state->stage;
    step->result = signatures[step->call].makes ? next++ : NO_HANDLE;
    const int event = parameter_index(step->call, PARAM_NEW_EVENT);
    if (event >= 0 && !value_is_null(step->arguments[event]))
        step->arguments[event] = value_handle(next);
}

bool add_exactly(Generator *g, CallStep step)
{
    name_outputs(g, &step);
    step.may_fail |= step_legality(g->state, &step) == STEP_WRONG ||
                     g->device->refused[step_function(&step)] ||
                     signatures[step.call].action == ACTION_QUERY;
    if (!step_is_allowed(g->state, &step))
        return false;
    step.on_thread = step.stage == STAGE_LOOP && chance(g, g->thread_share);
    g->builds_left -= signatures[step.call].action == ACTION_BUILD && !step.shared;
    state_apply(g->state, &step);
    sequence_append(g->sequence, step);
    return true;
}

static bool pick_objects(Generator *g, CallStep *step)
{
    const Parameter *parameters = signatures[step->call].parameters;
    for (size_t i = 0; parameters[i].kind; i++) {
        if (parameters[i].kind != PARAM_HANDLE || !value_is_null(step->arguments[i]))
            continue;
        step->arguments[i] = value_handle(pick_object(g, step, step_parameter_type(step, i)));
        if (value_is_null(step->arguments[i]))
            return false;
    }
    return true;
}

static bool propose(Generator *g, CallStep *step)
{
    fill_by_table(g, step);
    fill_memory(g, step);
    if (!fill_transfer(g, step) || !fill_program(g, step) || !fill_kernel(g, step) ||
        !fill_extension(g, step) || !fill_other(g, step))
        return false;
    fill_command(g, step);
    name_outputs(g, step);
    return true;
}

/* A step that is forbidden at first is often allowed once the commands under way have finished. */
static bool add_with_objects(Generator *g, const CallStep *given)
{
    const Legality wanted = g->wants_wrong || given->mistake.row ? STEP_WRONG : STEP_LEGAL;
    for (size_t tries = 1; tries <= TRIES; tries++) {
        CallStep step = *given;
        if (!propose(g, &step))
            return false;
        step.may_fail |= step.mistake.row != 0;
        const Legality legality = step_legality(g->state, &step);
        const bool will_do = legality == wanted || (g->wants_wrong && step.may_fail) ||
                             (tries == TRIES && (legality == STEP_LEGAL || g->depth == 1));
        if (will_do && add_exactly(g, step))
            return true;
        if (legality == STEP_FORBIDDEN && tries == TRIES / 2 && g->state->pending) {
            const size_t first = g->sequence->step_count;
            sequence_drain(g->sequence, g->state);
            for (size_t i = first; i < g->sequence->step_count; i++)
                g->sequence->steps[i].closing = false;
        }
    }
    return false;
}

bool add_step(Generator *g, CallStep step)
{
    if (!call_is_offered(g, step_function(&step)) || g->depth == DEEPEST_NEED ||
        (g->depth > 0 && g->device->refused[step_function(&step)]))
        return false;
    const bool wanted_wrong = g->wants_wrong;
    g->wants_wrong = wanted_wrong && g->depth == 0;
    g->depth++;
    const bool added = pick_objects(g, &step) && add_with_objects(g, &step);
    g->depth--;
    g->wants_wrong = wanted_wrong;
    return added;
}

bool add_call(Generator *g, CallId call)
{
    return add_step(g, step_of(call));
}

Handle add_object(Generator *g, CallStep step)
{
    if (!add_step(g, step))
        return NO_HANDLE;
    const CallStep *added = &g->sequence->steps[g->sequence->step_count - 1];
    const StepHandles made = step_outputs(g->sequence, added, NULL);
    return made.count > 0 && !added->may_fail ? made.handles[0] : NO_HANDLE;
}
