/* Command buffers and unified shared memory. */
#include "analysis/generate/generator.h"

/* The headers may lack these. */
enum { COMMAND_BUFFER_FLAGS = 0x1293, ALLOCATION_FLAGS = 0x4195 };

static bool record_command(Generator *g, CallId function, Value buffer)
{
    CallStep step = step_of(function);
    step.arguments[0] = buffer;
    return add_step(g, step);
}

static bool fill_record(Generator *g, CallStep *step)
{
    const int waits = parameter_index(step->call, PARAM_WAITS);
    const int blocking = parameter_index(step->call, PARAM_BLOCKING);
    if (blocking >= 0)
        step->arguments[blocking] = value_number(0);
    if (g->wants_wrong && chance(g, 0.5))
        add_exactly(g, (CallStep){.call = CALL_clFinalizeCommandBufferKHR,
                                  .arguments = {step->arguments[0]}});
    const bool needs_waits = step->mistake.row && step->mistake.argument == waits;
    if (needs_waits)
        record_command(g, CALL_clCommandBarrierWithWaitListKHR, step->arguments[0]);
    if (g->state->latest_recorder == step->arguments[0].number && (needs_waits || chance(g, 0.6)))
        step_set(step, (size_t)waits, VALUE_NUMBERS_OF(g->sequence, 0));
    return true;
}

static bool fill_run(Generator *g, CallStep *step)
{
    const Value buffer = step->arguments[2];
    if (!state_object(g->state, buffer.number)->is_final && !g->wants_wrong) {
        for (uint64_t left = below(g, 3); left > 0;) {
            const CallId function = (CallId)below(g, CALL_IDS);
            if (call_records_command(function)) {
                record_command(g, function, buffer);
                left--;
            }
        }
        add_exactly(g, (CallStep){.call = CALL_clFinalizeCommandBufferKHR, .arguments = {buffer}});
    }
    if (step->mistake.row || chance(g, 0.5))
        step_set(step, 1, VALUE_LIST_OF(g->sequence, value_handle(state_queue(g->state, step))));
    return true;
}

static void fill_properties(Generator *g, CallStep *step, uint64_t name)
{
    if (!step->mistake.row && chance(g, 0.4))
        step->arguments[parameter_index(step->call, PARAM_PROPERTIES)] =
            VALUE_NUMBERS_OF(g->sequence, name, 0, 0);
}

bool fill_extension(Generator *g, CallStep *step)
{
    const Signature *signature = &signatures[step->call];
    if (step_records(step))
        return fill_record(g, step);
    if (step->call == CALL_clEnqueueCommandBufferKHR)
        return fill_run(g, step);
    step->may_fail |= step->call == CALL_clEnqueueMemAdviseINTEL; /* a device may lack any advice */
    if (signature->extension && signature->makes)
        fill_properties(g, step,
                        signature->makes == OBJECT_SVM ? ALLOCATION_FLAGS : COMMAND_BUFFER_FLAGS);
    if (step->call != CALL_clCreateCommandBufferKHR)
        return true;
    const Handle queue = pick_object(g, step, OBJECT_QUEUE);
    step_set(step, 1, VALUE_LIST_OF(g->sequence, value_handle(queue)));
    return queue;
}
