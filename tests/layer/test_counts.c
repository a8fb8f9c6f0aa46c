/* Plays both the loader above the layer and the driver beneath it. */
#include "common/record.h"
#include "support/check.h"
#include "target/layer/observer.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>

enum { ENTRIES = sizeof(cl_icd_dispatch) / sizeof(void *) };

static char objects[8];
#define OBJECT(index) ((void *)&objects[index])
#define ROOT_DEVICE OBJECT(1)
#define SUB_DEVICE OBJECT(2)

static const cl_icd_dispatch *cl;
static pfn_clInitLayer init_layer;

typedef struct {
    uint64_t created, retained, released;
} Counts;
static _Atomic uint64_t changes[OBJECT_TYPES][CHANGES];

static CallId *place(void)
{
    static _Thread_local CallId now;
    return &now;
}

static void count_change(G_GNUC_UNUSED const Call *call, CountChange change, ObjectType type,
                         G_GNUC_UNUSED void *object)
{
    changes[type][change]++;
}

static void ignore_call(G_GNUC_UNUSED const Call *call)
{
}

static void ignore_gap(G_GNUC_UNUSED Gap gap, G_GNUC_UNUSED const char *name)
{
}

const Observer clleak_observer = {
    .place = place, .change = count_change, .end = ignore_call, .gap = ignore_gap};

static cl_int release_event(cl_event event)
{
    return event ? CL_SUCCESS : CL_INVALID_EVENT;
}

static cl_int marker(cl_command_queue queue, cl_event *event)
{
    if (event)
        *event = OBJECT(0);
    return queue ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

/* A driver that goes through the loader to reach its own calls. */
static cl_int finish(cl_command_queue queue)
{
    cl_event event;
    return cl->clEnqueueMarker(queue, &event);
}

static cl_int set_callback(cl_event event, cl_int status, void (*notify)(cl_event, cl_int, void *),
                           void *data)
{
    notify(event, status, data);
    return CL_SUCCESS;
}

static cl_int create_kernels(G_GNUC_UNUSED cl_program program, G_GNUC_UNUSED cl_uint room,
                             cl_kernel *kernels, cl_uint *count)
{
    for (size_t i = 0; kernels && i < 2; i++)
        kernels[i] = OBJECT(i);
    if (count)
        *count = 2;
    return CL_SUCCESS;
}

static cl_int device_info(cl_device_id device, G_GNUC_UNUSED cl_device_info name,
                          G_GNUC_UNUSED size_t size, void *parent, G_GNUC_UNUSED size_t *size_ret)
{
    *(void **)parent = device == SUB_DEVICE ? ROOT_DEVICE : NULL;
    return CL_SUCCESS;
}

static cl_int retain_device(G_GNUC_UNUSED cl_device_id device)
{
    return CL_SUCCESS;
}

static cl_int enqueue_svm_free(cl_command_queue queue, cl_uint count, void **pointers,
                               void (*free_them)(cl_command_queue, cl_uint, void **, void *),
                               void *data, G_GNUC_UNUSED cl_uint waits,
                               G_GNUC_UNUSED const cl_event *wait_list, cl_event *event)
{
    if (free_them)
        free_them(queue, count, pointers, data);
    return marker(queue, event);
}

static void svm_free(G_GNUC_UNUSED cl_context context, G_GNUC_UNUSED void *pointer)
{
}

static long many_arguments(long a, long b, long c, long d, long e, long f, long g, long h, long i,
                           long j, long k, long l)
{
    return a + b + c + d + e + f + g + h + i + j + k - l;
}

static void *look_up(const char *name)
{
    if (strcmp(name, "clReleaseCommandBufferKHR") == 0)
        return (void *)release_event;
    return strcmp(name, "clManyArgumentsTEST") == 0 ? (void *)many_arguments : NULL;
}

static const cl_icd_dispatch driver = {
    .clReleaseEvent = release_event,
    .clEnqueueMarker = marker,
    .clFinish = finish,
    .clSetEventCallback = set_callback,
    .clCreateKernelsInProgram = create_kernels,
    .clGetDeviceInfo = device_info,
    .clRetainDevice = retain_device,
    .clEnqueueSVMFree = enqueue_svm_free,
    .clSVMFree = svm_free,
    .clGetExtensionFunctionAddress = look_up,
};

static void start(void)
{
    if (!cl) {
        void *layer = dlopen(BUILD_DIR "/" LAYER_LIBRARY, RTLD_NOW);
        init_layer = (pfn_clInitLayer)dlsym(layer, "clInitLayer");
        CHECK_INT(init_layer(ENTRIES, &driver, &(cl_uint){0}, &cl), CL_SUCCESS);
    }
    memset(changes, 0, sizeof changes);
}

static Counts since_start(ObjectType type)
{
    return (Counts){changes[type][CHANGE_CREATED], changes[type][CHANGE_RETAINED],
                    changes[type][CHANGE_RELEASED]};
}

TEST(only_calls_that_succeed_count)
{
    start();
    cl_event event;
    CHECK_INT(cl->clEnqueueMarker(OBJECT(0), &event), CL_SUCCESS);
    cl->clEnqueueMarker(OBJECT(0), NULL);
    cl->clEnqueueMarker(NULL, &event);
    cl->clReleaseEvent(event);
    CHECK(cl->clReleaseEvent(NULL) == CL_INVALID_EVENT);
    CHECK_INT(since_start(OBJECT_EVENT).created, 1);
    CHECK_INT(since_start(OBJECT_EVENT).released, 1);
}

TEST(a_drivers_calls_to_itself_do_not_count)
{
    start();
    cl->clFinish(OBJECT(0));
    CHECK_INT(since_start(OBJECT_EVENT).created, 0);
}

static void release_in_callback(cl_event event, cl_int status, void *seen)
{
    *(cl_int *)seen = status;
    cl->clReleaseEvent(event);
}

TEST(a_callback_inside_a_call_is_the_applications)
{
    start();
    cl_int seen = 0;
    for (int i = 0; i < 1000; i++)
        cl->clSetEventCallback(OBJECT(0), -5, release_in_callback, &seen);
    CHECK_INT(seen, -5);
    CHECK_INT(since_start(OBJECT_EVENT).released, 1000);
}

TEST(a_list_counts_whether_or_not_its_length_is_asked_for)
{
    start();
    cl_kernel kernels[4];
    cl_uint count;
    cl->clCreateKernelsInProgram(OBJECT(0), 0, NULL, &count);
    CHECK_INT(since_start(OBJECT_KERNEL).created, 0);
    cl->clCreateKernelsInProgram(OBJECT(0), 4, kernels, NULL);
    CHECK_INT(since_start(OBJECT_KERNEL).created, 2);
}

TEST(a_root_device_has_no_count)
{
    start();
    cl->clRetainDevice(ROOT_DEVICE);
    cl->clRetainDevice(SUB_DEVICE);
    CHECK_INT(since_start(OBJECT_DEVICE).retained, 1);
}

static void free_first(G_GNUC_UNUSED cl_command_queue queue, G_GNUC_UNUSED cl_uint count,
                       void **pointers, G_GNUC_UNUSED void *data)
{
    cl->clSVMFree(OBJECT(0), pointers[0]);
}

TEST(shared_memory_is_released_once_by_whoever_frees_it)
{
    start();
    void *pointers[] = {OBJECT(3), NULL, OBJECT(4)};
    cl->clEnqueueSVMFree(OBJECT(0), 3, pointers, NULL, NULL, 0, NULL, NULL);
    CHECK_INT(since_start(OBJECT_SVM).released, 2);
    cl->clEnqueueSVMFree(OBJECT(0), 3, pointers, free_first, NULL, 0, NULL, NULL);
    CHECK_INT(since_start(OBJECT_SVM).released, 3);
}

TEST(extensions_are_counted_or_passed_on)
{
    start();
    cl_int (*release)(void *) = cl->clGetExtensionFunctionAddress("clReleaseCommandBufferKHR");
    release(OBJECT(0));
    CHECK_INT(since_start(OBJECT_COMMAND_BUFFER).released, 1);
    __typeof__(&many_arguments) many = cl->clGetExtensionFunctionAddress("clManyArgumentsTEST");
    CHECK_INT(many(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 100), -34);
    CHECK(!cl->clGetExtensionFunctionAddress("clCreateCommandBufferKHR"));
}

TEST(a_second_loader_leaves_the_first_in_place)
{
    start();
    cl_icd_dispatch *unloaded = g_new0(cl_icd_dispatch, 1);
    const cl_icd_dispatch *second = NULL;
    CHECK_INT(init_layer(ENTRIES, unloaded, &(cl_uint){0}, &second), CL_SUCCESS);
    g_free(unloaded);
    CHECK(second && !second->clReleaseEvent);
    cl->clReleaseEvent(OBJECT(0));
    CHECK_INT(since_start(OBJECT_EVENT).released, 1);
}

static gpointer release_many(gpointer unused)
{
    for (int i = 0; i < 20000; i++)
        cl->clReleaseEvent(OBJECT(0));
    return unused;
}

TEST(threads_lose_no_counts)
{
    start();
    GThread *other = g_thread_new("other", release_many, NULL);
    release_many(NULL);
    g_thread_join(other);
    CHECK_INT(since_start(OBJECT_EVENT).released, 40000);
}
