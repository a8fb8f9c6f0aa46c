#include "collect/watch/loop.h"
#include "support/check.h"

static int64_t clock_ns;

static Process *empty_process(void)
{
    Process *process = g_new0(Process, 1);
    for (size_t call = 0; call < CALL_IDS; call++)
        process->rows[call] = g_array_new(FALSE, FALSE, sizeof(WatchRow));
    return process;
}

static void make_calls(Process *process, CallId call, int times)
{
    for (int i = 0; i < times; i++) {
        const WatchRow row = {.sample.iteration = process->rows[call]->len, .time_ns = ++clock_ns};
        g_array_append_val(process->rows[call], row);
    }
}

static const char *marker_of(const Process *process)
{
    return call_names[loop_choose(process)];
}

TEST(a_launch_marks_the_loop_before_commoner_calls)
{
    g_autoptr(Process) process = empty_process();
    for (int i = 0; i < 100; i++) {
        make_calls(process, CALL_clEnqueueWriteBuffer, 3);
        make_calls(process, CALL_clEnqueueNDRangeKernel, 1);
        make_calls(process, CALL_clFinish, 1);
    }
    CHECK_STR(marker_of(process), "clEnqueueNDRangeKernel");
    CHECK_INT(loop_elsewhere(process, CALL_clEnqueueNDRangeKernel), NO_LOOP);
}

TEST(set_up_is_not_the_loop_but_is_named)
{
    g_autoptr(Process) process = empty_process();
    make_calls(process, CALL_clBuildProgram, 30);
    make_calls(process, CALL_clEnqueueNDRangeKernel, 10);
    make_calls(process, CALL_clEnqueueWriteBuffer, 500);
    CHECK_STR(marker_of(process), "clEnqueueWriteBuffer");
    CHECK_INT(loop_elsewhere(process, CALL_clEnqueueWriteBuffer), CALL_clBuildProgram);
}

TEST(a_scarce_call_gives_way)
{
    g_autoptr(Process) process = empty_process();
    for (int i = 0; i < 5; i++) {
        make_calls(process, CALL_clCreateBuffer, 200);
        make_calls(process, CALL_clEnqueueNDRangeKernel, 1);
    }
    CHECK_STR(marker_of(process), "clCreateBuffer");
}

TEST(a_few_buffers_and_queries_are_no_loop)
{
    g_autoptr(Process) process = empty_process();
    make_calls(process, CALL_clGetDeviceInfo, 300);
    make_calls(process, CALL_clCreateBuffer, 6);
    make_calls(process, CALL_clEnqueueNDRangeKernel, 2);
    CHECK_INT(loop_choose(process), NO_LOOP);
    make_calls(process, CALL_clGetDeviceInfo, 2000);
    CHECK_STR(marker_of(process), "clGetDeviceInfo");
}
