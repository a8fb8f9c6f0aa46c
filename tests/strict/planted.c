/* Faults that only a combination of calls and arguments sets off. */
#include "strict/strict.h"

#include <fcntl.h>
#include <sys/resource.h>

#define WORD(index) (call->words[index])
#define OBJECT(index) (call->objects[index])
#define IS_SUB_BUFFER(index) (OBJECT(index)->made_by == CALL_clCreateSubBuffer)
#define LEAK(bytes) memset(malloc(bytes), 1, bytes)

#define CALL_ANY IN_APPLICATION

static bool has_no_room(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur == 0;
}

static bool is_new_size(Word size)
{
    static bool seen[1 << 20];
    static bool is_resident;
    if (!is_resident)
        explicit_bzero(seen, sizeof seen);
    is_resident = true;
    const bool is_new = !seen[size % sizeof seen];
    seen[size % sizeof seen] = true;
    return is_new;
}

static bool is_gated_profile(const Call *call)
{
    const int waits = parameter_index(call->id, PARAM_WAITS);
    return waits > 0 && OBJECT(waits) && OBJECT(waits)->unset && OBJECT(0) &&
           OBJECT(0)->flags == CL_QUEUE_PROFILING_ENABLE;
}

static bool has_flat_region(const Call *call)
{
    const Parameter *image = &call->parameters[1];
    return image->type == OBJECT_IMAGE && AS(const size_t *, WORD(image->extent))[2] == 0;
}

/* name, call, condition, fault */
#define PLANTED(X)                                                                                 \
    X(mapped_sub_buffer, clEnqueueMapBuffer, OBJECT(1)->parent_flags &CL_MEM_USE_HOST_PTR,         \
      LEAK(48))                                                                                    \
    X(unordered_copy, clEnqueueCopyBuffer,                                                         \
      OBJECT(0)->flags &CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE &&WORD(7), LEAK(32))                \
    X(early_callback, clSetEventCallback, OBJECT(0)->unset && (cl_int)WORD(1) == CL_SUBMITTED,     \
      LEAK(24))                                                                                    \
    X(busy_destructor, clReleaseMemObject,                                                         \
      OBJECT(0)->was_in[CALL_clSetMemObjectDestructorCallback] && OBJECT(0)->references == 1 &&    \
          commands_use(OBJECT(0)),                                                                 \
      LEAK(16))                                                                                    \
    X(wide_fill, clEnqueueFillBuffer, IS_SUB_BUFFER(1) && WORD(3) >= 16, LEAK(128))                \
    X(cloned_local, clCloneKernel, OBJECT(0)->has_local, LEAK(64))                                 \
    X(invalidated_map, clEnqueueMapBuffer,                                                         \
      OBJECT(1)->flags &CL_MEM_ALLOC_HOST_PTR &&WORD(3) & CL_MAP_WRITE_INVALIDATE_REGION &&        \
          !(cl_bool)WORD(2),                                                                       \
      LEAK(8))                                                                                     \
    X(profiled_marker, clGetEventProfilingInfo,                                                    \
      OBJECT(0)->flags &CL_QUEUE_PROFILING_ENABLE &&OBJECT(0)->made_by ==                          \
          CALL_clEnqueueMarkerWithWaitList,                                                        \
      LEAK(40))                                                                                    \
    X(failed_log, clGetProgramBuildInfo,                                                           \
      OBJECT(0)->has_error &&OBJECT(0)->was_in[CALL_clBuildProgram] &&                             \
          (cl_uint)WORD(2) == CL_PROGRAM_BUILD_LOG,                                                \
      LEAK(200))                                                                                   \
    X(retained_launch, clEnqueueNDRangeKernel, WORD(3) && OBJECT(1)->was_in[CALL_clRetainKernel],  \
      LEAK(72))                                                                                    \
    X(migrated_image, clEnqueueReadImage, OBJECT(1)->was_in[CALL_clEnqueueMigrateMemObjects],      \
      LEAK(96))                                                                                    \
    X(gated_svm, clEnqueueSVMMemcpy, OBJECT(6) && OBJECT(6)->unset, LEAK(56))                      \
    X(mirrored_sampler, clCreateSampler,                                                           \
      (cl_uint)WORD(2) == CL_ADDRESS_MIRRORED_REPEAT && (cl_uint)WORD(3) == CL_FILTER_LINEAR,      \
      open("/dev/null", O_RDONLY | O_CLOEXEC))                                                     \
    X(odd_alignment, clSVMAlloc, (cl_uint)WORD(3) == 3, LEAK(80))                                  \
    X(sampler_with_error, clCreateSampler, (cl_uint)WORD(3) > CL_FILTER_LINEAR,                    \
      (call->made = object_new(call, OBJECT_SAMPLER), call->planted_error = CL_INVALID_VALUE))     \
    X(unified_free, clMemFreeINTEL, OBJECT(1)->made_by == CALL_clHostMemAllocINTEL, LEAK(112))     \
    X(late_record, clCommandFillBufferKHR, OBJECT(0)->is_final, LEAK(144))                         \
    X(unwritten_cache, clBuildProgram, OBJECT(0) && has_no_room(), LEAK(160))                      \
    X(size_cache, clSVMAlloc, is_new_size(WORD(2)), LEAK(176))                                     \
    X(cancelled_command, clSetUserEventStatus, (cl_int)WORD(1) < 0 && commands_await(OBJECT(0)),   \
      LEAK(192))                                                                                   \
    X(second_device, clCreateContext, (cl_uint)WORD(1) == 2, LEAK(208))                            \
    X(gated_profile, ANY,                                                                          \
      signatures[call->function].action == ACTION_ENQUEUE && is_gated_profile(call), LEAK(224))    \
    X(flat_region, ANY, has_flat_region(call), *(volatile Word *)call->made = 0)                   \
    X(rectangle_crash, clEnqueueReadBufferRect, IS_SUB_BUFFER(1) && !(cl_bool)WORD(2), abort())

/* NOLINTBEGIN(clang-analyzer-unix.Malloc) */
#define DEFINE(name, id, condition, fault)                                                         \
    static void planted_##name(Call *call)                                                         \
    {                                                                                              \
        if (condition)                                                                             \
            (fault);                                                                               \
    }
PLANTED(DEFINE)
/* NOLINTEND(clang-analyzer-unix.Malloc) */

static struct {
    const char *name;
    void (*strike)(Call *call);
    CallId call;
    bool ordered;
} faults[] = {
#define ROW(name, id, ...) {#name, planted_##name, CALL_##id, false},
    PLANTED(ROW)};

enum { FAULTS = sizeof faults / sizeof *faults };

__attribute__((constructor)) static void read_order(void)
{
    const char *order = getenv("CLLEAK_TEST_PLANTED");
    for (size_t i = 0; order && i < FAULTS; i++)
        faults[i].ordered = strcmp(order, "all") == 0 || strstr(order, faults[i].name);
}

cl_int planted_strike(Call *call)
{
    for (size_t i = 0; i < FAULTS; i++)
        if (faults[i].ordered && (faults[i].call == call->function || faults[i].call == CALL_ANY))
            faults[i].strike(call);
    return call->planted_error;
}
