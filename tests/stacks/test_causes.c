/* Results grouped by where they leak or fail. */
#include "support/measured.h"

#include "analysis/causes.h"
#include "support/runs.h"

#define CAUSE(run, path) text_at((run)->json, "causes/" path)

static size_t causes_in(const Outcome *run)
{
    return json_array_size(json_at(run->json, "causes"));
}

static Outcome *measure_three(const char *driver, const char *dir)
{
    return CLLEAK("run", "build", "lifecycle", "buffer", "--driver", driver, "-n", "200", "--json",
                  "-o", dir);
}

TEST(scenarios_that_leak_in_one_place_share_a_cause_whose_id_outlasts_the_version)
{
    const char *fault = TEST_FAULT("leak@clBuildProgram");
    g_autoptr(Outcome) one = measure_three(TEST_DRIVER_COPY("a", fault), "one");
    g_autoptr(Outcome) two =
        measure_three(TEST_DRIVER_COPY("b", fault, "CLLEAK_TEST_VERSION=2.0"), "two");
    CHECK_INT(causes_in(one), 1);
    CHECK_STR(CAUSE(one, "0/scenarios/0"), "build");
    CHECK_STR(CAUSE(one, "0/scenarios/1"), "lifecycle");
    CHECK_STR(CAUSE(one, "0/scenarios/2"), NULL);
    CHECK_STR(CAUSE(one, "0/stack/frames/0/function"), "planted_leak");
    CHECK_CONTAINS(CAUSE(one, "0/title"), "planted_leak in libtest-driver.so, via clBuildProgram");
    CHECK_STR(CAUSE(one, "0/id"), CAUSE(two, "0/id"));
    CHECK_STR(CAUSE(one, "0/id"), FIRST_TEXT(one, "causes/0"));
    CHECK_CONTAINS(test_read("one/run.json"), CAUSE(one, "0/title"));
    CHECK_CONTAINS(test_read("one/report.html"), CAUSE(one, "0/id"));
}

TEST(one_function_that_leaks_in_two_calls_is_two_causes_and_a_crash_is_another)
{
    const char *faults =
        TEST_FAULT("leak@clBuildProgram,leak=16@clCreateBuffer,crash@clReleaseContext:150");
    g_autoptr(Outcome) run = measure_three(TEST_DRIVER_COPY("a", faults), "run");
    CHECK_INT(causes_in(run), 3);
    CHECK_CONTAINS(CAUSE(run, "0/title"), "SIGSEGV in planted_crash");
    CHECK_STR(CAUSE(run, "1/call"), "clBuildProgram");
    CHECK_STR(CAUSE(run, "2/call"), "clCreateBuffer");
}

TEST(descriptors_that_one_place_leaks_are_one_cause)
{
    g_autoptr(Outcome) run =
        measure_three(TEST_DRIVER_COPY("a", TEST_FAULT("fds@clBuildProgram")), "run");
    CHECK_INT(causes_in(run), 1);
    CHECK_STR(CAUSE(run, "0/scenarios/1"), "lifecycle");
    CHECK_STR(CAUSE(run, "0/subject"), "fds");
    CHECK_STR(CAUSE(run, "0/call"), "clBuildProgram");
}

static const char *id_of_leak_in(const char *module, const char *function, guint64 offset)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 64);
    Result *result = run->results->pdata[0];
    Stack *stack = stack_new();
    Frame *frame = frame_new();
    *frame = (Frame){g_strdup(module), .offset = offset, .function = g_strdup(function)};
    stack->rate = stack->blocks = 1;
    g_ptr_array_add(stack->frames, frame);
    g_ptr_array_add(result->stacks, stack);
    causes_assign(run);
    return test_keep(g_strdup(result->causes[0]));
}

TEST(an_id_ignores_what_changes_between_builds)
{
    const char *id = id_of_leak_in("libLLVM-15.so.1", "llvm::Map<int>::keep(llvm::StringRef)", 1);
    CHECK_STR(id_of_leak_in("libLLVM.so.19.1", "llvm::Map<a<b>>::keep(int) [clone .isra.0]", 2),
              id);
    CHECK_LACKS(id_of_leak_in("libLLVM-15.so.1", "llvm::Map<int>::grow(llvm::StringRef)", 1), id);
    CHECK_STR(id_of_leak_in("a.so", "keep.part.0", 1), id_of_leak_in("a.so", "keep", 2));
    CHECK_LACKS(id_of_leak_in("a.so", NULL, 1), id_of_leak_in("a.so", NULL, 2));
    CHECK_STR(id_of_leak_in(NULL, NULL, 0x7f75ad090c00), id_of_leak_in(NULL, NULL, 0x7f9a38290c00));
}

static Stack *stack_in(const char *call, const char *function)
{
    Stack *stack = stack_new();
    Frame *frame = frame_new();
    *frame = (Frame){g_strdup("libdriver.so"), .function = g_strdup(function)};
    stack->rate = stack->blocks = 1;
    stack->call = g_strdup(call);
    g_ptr_array_add(stack->frames, frame);
    return stack;
}

static bool are_one(Verdict verdict, const char *function, const char *call, const char *other_call)
{
    g_autoptr(Stack) one = stack_in(call, function), other = stack_in(other_call, function);
    return g_str_equal(test_keep(stack_place(one, verdict, "libdriver.so")),
                       test_keep(stack_place(other, verdict, "libdriver.so")));
}

TEST(a_leak_is_one_in_calls_of_one_kind_and_a_crash_in_all)
{
    CHECK(are_one(VERDICT_LEAK, "new_event", "clEnqueueFillBuffer", "clEnqueueWriteBuffer"));
    CHECK(are_one(VERDICT_LEAK, "new_image", "clCreateImage2D", "clCreateImageWithProperties"));
    CHECK(!are_one(VERDICT_LEAK, "new_memory", "clCreateBuffer", "clSVMAlloc"));
    CHECK(are_one(VERDICT_CRASH, "unlink", "clReleaseMemObject", "clFinish"));
    CHECK(!are_one(VERDICT_CRASH, "runtime::abort", "clReleaseMemObject", "clFinish"));
}

TEST(what_a_shrunk_leak_pins_is_no_cause)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 64);
    Result *result = run->results->pdata[0];
    result->calls = g_strsplit("clCreateImage", " ", -1);
    g_ptr_array_add(result->stacks, stack_in("clCreateContext", "new_context"));
    g_ptr_array_add(result->stacks, stack_in("clCreateImage", "new_image"));
    g_ptr_array_add(result->stacks, stack_in("clSetMemObjectDestructorCallback", "add_callback"));
    causes_assign(run);
    if (CHECK_INT(run->causes->len, 1))
        CHECK_STR(((const Cause *)run->causes->pdata[0])->call, "clCreateImage");
}
