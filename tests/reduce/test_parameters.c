/* Taking parameters from empty kernels. */
#include "analysis/sequence/sequence.h"
#include "support/check.h"

static const char source[] = "kernel void a(global char *a0, int a1, local char *a2) {}\n"
                             "kernel void b(int a0) {}\n";

/* The source, and a step for each parameter that sets it to its own index plus 10. */
static Sequence *setting_all(void)
{
    Sequence *sequence = sequence_new();
    CallStep create = {.call = CALL_clCreateProgramWithSource};
    const Value text = value_text(sequence, source);
    step_set(&create, 2, VALUE_LIST_OF(sequence, text));
    sequence_append(sequence, create);
    for (uint64_t i = 0; i < 3; i++)
        sequence_append(sequence,
                        (CallStep){.call = CALL_clSetKernelArg,
                                   .arguments = {[1] = value_number(i), value_number(i + 10)}});
    return sequence;
}

static const char *source_in(const Sequence *sequence)
{
    return value_as_text(sequence, value_at(sequence, &sequence->steps[0].arguments[2], 0));
}

TEST(only_an_empty_kernel_has_unused_parameters)
{
    CHECK_INT(most_unused_parameters(source), 3);
    CHECK_INT(most_unused_parameters("kernel void a() {}\n"), 0);
    CHECK_INT(most_unused_parameters("kernel void a(global int *p) { *p = 1; }\n"), 0);
}

TEST(the_parameter_that_is_kept_becomes_the_first)
{
    g_autoptr(Sequence) sequence = setting_all();
    sequence_keep_parameter(sequence, 2);
    CHECK_STR(source_in(sequence), "kernel void a(local char *a2) {}\nkernel void b() {}\n");
    CHECK_INT(sequence->step_count, 2);
    CHECK_INT(sequence->steps[1].arguments[1].number, 0);
    CHECK_INT(sequence->steps[1].arguments[2].number, 12);
}

TEST(without_parameters_nothing_is_set)
{
    g_autoptr(Sequence) sequence = setting_all();
    sequence_keep_parameter(sequence, SIZE_MAX);
    CHECK_STR(source_in(sequence), "kernel void a() {}\nkernel void b() {}\n");
    CHECK_INT(sequence->step_count, 1);
}
