#include "analysis/watch/watch.h"
#include "support/check.h"

static guint64 ticks;

static void make_calls(Watched *process, CallId call, int times)
{
    RepeatedCall *repeated = NULL;
    for (guint i = 0; i < process->loops->len; i++)
        if (call_by_name(((RepeatedCall *)process->loops->pdata[i])->call) == call)
            repeated = process->loops->pdata[i];
    if (!repeated) {
        repeated = repeated_call_new();
        *repeated = (RepeatedCall){.call = g_strdup(call_names[call]), .first = ticks + 1};
        g_ptr_array_add(process->loops, repeated);
    }
    repeated->count += (guint64)times;
    repeated->last = ticks += (guint64)times;
}

static const char *marker_of(const Watched *process)
{
    const RepeatedCall *marker = loop_choose(process->loops);
    return marker ? marker->call : NULL;
}

static const char *other_loop_of(const Watched *process)
{
    const RepeatedCall *other = loop_elsewhere(process->loops, loop_choose(process->loops));
    return other ? other->call : NULL;
}

TEST(a_launch_marks_the_loop_before_commoner_calls)
{
    g_autoptr(Watched) process = watched_new();
    for (int i = 0; i < 100; i++) {
        make_calls(process, CALL_clEnqueueWriteBuffer, 3);
        make_calls(process, CALL_clEnqueueNDRangeKernel, 1);
        make_calls(process, CALL_clFinish, 1);
    }
    CHECK_STR(marker_of(process), "clEnqueueNDRangeKernel");
    CHECK_STR(other_loop_of(process), NULL);
}

TEST(set_up_is_not_the_loop_but_is_named)
{
    g_autoptr(Watched) process = watched_new();
    make_calls(process, CALL_clBuildProgram, 30);
    make_calls(process, CALL_clEnqueueNDRangeKernel, 10);
    make_calls(process, CALL_clEnqueueWriteBuffer, 500);
    CHECK_STR(marker_of(process), "clEnqueueWriteBuffer");
    CHECK_STR(other_loop_of(process), "clBuildProgram");
}

TEST(a_scarce_call_gives_way)
{
    g_autoptr(Watched) process = watched_new();
    for (int i = 0; i < 5; i++) {
        make_calls(process, CALL_clCreateBuffer, 200);
        make_calls(process, CALL_clEnqueueNDRangeKernel, 1);
    }
    CHECK_STR(marker_of(process), "clCreateBuffer");
}

TEST(a_few_buffers_and_queries_are_no_loop)
{
    g_autoptr(Watched) process = watched_new();
    make_calls(process, CALL_clGetDeviceInfo, 300);
    make_calls(process, CALL_clCreateBuffer, 6);
    make_calls(process, CALL_clEnqueueNDRangeKernel, 2);
    CHECK_STR(marker_of(process), NULL);
    make_calls(process, CALL_clGetDeviceInfo, 2000);
    CHECK_STR(marker_of(process), "clGetDeviceInfo");
}
