/* Which parts of a recording are replayed. */
#include "analysis/reduce/reduce.h"
#include "store/sequence/sequence.h"
#include "support/check.h"

/* Returns the object that it makes, if any. */
static Value record(Recording *recording, CallStep step)
{
    const guint index = (guint)recording->calls->step_count;
    const ObjectType type = signatures[step.call].makes;
    const guint made = type ? recording->objects->len : 0;
    step.stage = STAGE_LOOP;
    sequence_append(recording->calls, step);
    g_array_append_val(recording->results, made);
    if (type)
        g_array_append_vals(recording->objects,
                            &(RecordedObject){type, index, .gone_at = G_MAXUINT}, 1);
    return (Value){VALUE_HANDLE, 0, made};
}

static Value record_context(Recording *recording)
{
    CallStep step = {.call = CALL_clCreateContext};
    step_set(&step, 2, VALUE_LIST_OF(recording->calls, value_handle(THE_DEVICE)));
    return record(recording, step);
}

static Value record_buffer(Recording *recording, Value context, cl_mem_flags flags, size_t size)
{
    return record(recording,
                  (CallStep){.call = CALL_clCreateBuffer,
                             .arguments = {context, value_number(flags), value_number(size)}});
}

TEST(a_rare_way_of_using_a_call_is_looked_at_too)
{
    g_autoptr(Recording) recording = recording_new();
    const Value context = record_context(recording);
    for (size_t i = 1; i <= 400; i++)
        record_buffer(recording, context, i % 100 == 10 ? CL_MEM_ALLOC_HOST_PTR : 0, i);
    g_autoptr(GArray) uses = recording_late_uses(recording, CALL_clCreateBuffer);
    if (!CHECK_INT(uses->len, 3)) /* the first follows another call */
        return;
    CHECK_BETWEEN(g_array_index(uses, guint, 0), 295, 305);
    CHECK_INT(g_array_index(uses, guint, 1), 310);
}

TEST(memory_that_is_freed_long_after_it_was_made_is_new_in_each_round)
{
    g_autoptr(Recording) recording = recording_new();
    const Value context = record_context(recording);
    const Value queue =
        record(recording, (CallStep){.call = CALL_clCreateCommandQueue,
                                     .arguments = {context, value_handle(THE_DEVICE)}});
    const Value svm =
        record(recording, (CallStep){.call = CALL_clSVMAlloc,
                                     .arguments = {context, value_number(0), value_number(64)}});
    for (size_t i = 1; i <= 100; i++)
        record_buffer(recording, context, 0, i);
    const size_t end = recording->calls->step_count + 1;
    recorded_object(recording, svm.number)->gone_at = (guint)end - 1;
    CallStep step = {.call = CALL_clEnqueueSVMFree, .arguments = {queue}};
    step_set(&step, 2, VALUE_LIST_OF(recording->calls, svm));
    record(recording, step);

    g_autoptr(Sequence) excerpt = recording_excerpt(recording, end - 1, end);
    g_auto(GStrv) calls = sequence_calls(excerpt);
    CHECK_STR(test_keep(g_strjoinv(" ", calls)), "clSVMAlloc clEnqueueSVMFree clFinish");
}

TEST(a_binary_is_replaced_by_that_of_a_stand_in)
{
    g_autoptr(Recording) recording = recording_new();
    CallStep step = {.call = CALL_clCreateProgramWithBinary,
                     .arguments = {record_context(recording)}};
    step_set(&step, 2, VALUE_LIST_OF(recording->calls, value_handle(THE_DEVICE)));
    step.arguments[3] = value_number(6);
    step.arguments[4] = value_bytes(recording->calls, "secret", 6);
    record(recording, step);
    recording_drop_kernels(recording);

    g_autoptr(Sequence) excerpt = recording_excerpt(recording, 1, 2);
    g_auto(GStrv) calls = sequence_calls(excerpt);
    CHECK_STR(test_keep(g_strjoinv(" ", calls)), "clCreateProgramWithBinary clReleaseProgram");
    const char *listing = test_keep(scenario_file_listing(excerpt));
    CHECK_CONTAINS(listing, "clBuildProgram(program");
    CHECK_CONTAINS(listing, "fetch_binary(program)");
    CHECK_LACKS(listing, "0x73");
}
