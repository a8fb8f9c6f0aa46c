/* Plays both the loader above the layer and the driver beneath it. */
#include "protocol/record.h"
#include "support/check.h"
#include "target/layer/observer.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>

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

static _Thread_local Call last_call;
static _Thread_local uintptr_t last_arguments[MOST_PARAMETERS];
static const char *uncounted;

static void note_call(const Call *call)
{
    last_call = *call;
    memcpy(last_arguments, call->arguments, parameter_count(call->id) * sizeof(uintptr_t));
}

static void note_gap(Gap gap, const char *name)
{
    uncounted = gap == GAP_EXTENSION ? name : uncounted;
}

const Observer clleak_observer = {
    .place = place, .change = count_change, .end = note_call, .gap = note_gap};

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

static cl_int planted_error;

static cl_context create_context(G_GNUC_UNUSED const cl_context_properties *properties,
                                 G_GNUC_UNUSED cl_device_type type,
                                 G_GNUC_UNUSED void (*notify)(const char *, const void *, size_t,
                                                              void *),
                                 G_GNUC_UNUSED void *data, cl_int *error)
{
    if (error)
        *error = planted_error;
    return OBJECT(0);
}

static cl_program link_program(G_GNUC_UNUSED cl_context context, G_GNUC_UNUSED cl_uint devices,
                               G_GNUC_UNUSED const cl_device_id *device_list,
                               G_GNUC_UNUSED const char *options, G_GNUC_UNUSED cl_uint inputs,
                               G_GNUC_UNUSED const cl_program *input_list,
                               G_GNUC_UNUSED void (*notify)(cl_program, void *), void *data,
                               cl_int *error)
{
    return (cl_program)create_context(NULL, 0, NULL, data, error);
}

static cl_int suggest_size(G_GNUC_UNUSED cl_command_queue queue, G_GNUC_UNUSED cl_kernel kernel,
                           G_GNUC_UNUSED cl_uint dimensions, G_GNUC_UNUSED const size_t *offset,
                           const size_t *global, size_t *local)
{
    *local = *global / 2;
    return CL_SUCCESS;
}

/* The longest call of cl_khr_command_buffer takes 15 words before version 0.9.5, and 16 since. */
typedef uintptr_t Word;
static Word received[16];

static cl_int copy_rectangle(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i,
                             Word j, Word k, Word l, Word m, Word n, Word o, Word p)
{
    memcpy(received, (Word[]){a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p}, sizeof received);
    return CL_SUCCESS;
}

static void *look_up(const char *name)
{
    if (strcmp(name, "clReleaseCommandBufferKHR") == 0)
        return (void *)release_event;
    if (strcmp(name, "clGetKernelSuggestedLocalWorkSizeKHR") == 0)
        return (void *)suggest_size;
    if (strcmp(name, "clCommandCopyBufferRectKHR") == 0)
        return (void *)copy_rectangle;
    if (strcmp(name, "clCreateUnknownTEST") == 0)
        return (void *)retain_device;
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
    .clCreateContextFromType = create_context,
    .clLinkProgram = link_program,
    .clGetExtensionFunctionAddress = look_up,
};

static void start(void)
{
    if (!cl) {
        void *layer = dlopen(BUILD_DIR "/" LAYER_LIBRARY, RTLD_NOW);
        init_layer = (pfn_clInitLayer)dlsym(layer, "clInitLayer");
        void *entries[DISPATCH_ENTRIES];
        memcpy(entries, &driver, (DISPATCH_ENTRIES - 1) * sizeof(void *));
        entries[DISPATCH_ENTRIES - 1] = (void *)suggest_size;
        CHECK_INT(init_layer(DISPATCH_ENTRIES, (void *)entries, &(cl_uint){0}, &cl), CL_SUCCESS);
    }
    uncounted = NULL;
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

TEST(an_object_that_comes_with_an_error_is_the_drivers)
{
    start();
    cl_int error = CL_SUCCESS;
    planted_error = CL_DEVICE_NOT_FOUND;
    CHECK(cl->clCreateContextFromType(NULL, 0, NULL, NULL, &error) == OBJECT(0));
    CHECK(last_call.failed && error == CL_DEVICE_NOT_FOUND);
    cl->clCreateContextFromType(NULL, 0, NULL, NULL, NULL);
    CHECK(last_call.failed);
    CHECK_INT(since_start(OBJECT_CONTEXT).created, 0);
    planted_error = CL_SUCCESS;
    cl->clCreateContextFromType(NULL, 0, NULL, NULL, NULL);
    CHECK(!last_call.failed);
    CHECK_INT(since_start(OBJECT_CONTEXT).created, 1);
}

TEST(the_program_of_a_failed_link_is_the_callers)
{
    start();
    planted_error = CL_INVALID_LINKER_OPTIONS;
    cl->clLinkProgram(OBJECT(0), 0, NULL, NULL, 0, NULL, NULL, NULL, NULL);
    CHECK_INT(since_start(OBJECT_PROGRAM).created, 0);
    planted_error = CL_LINK_PROGRAM_FAILURE;
    cl->clLinkProgram(OBJECT(0), 0, NULL, NULL, 0, NULL, NULL, NULL, NULL);
    CHECK_INT(since_start(OBJECT_PROGRAM).created, 1);
}

TEST(the_observer_sees_the_arguments_as_the_application_gave_them)
{
    start();
    cl->clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, OBJECT(5), NULL);
    CHECK(last_arguments[1] == CL_DEVICE_TYPE_GPU && last_arguments[3] == (Word)OBJECT(5));
    CHECK(!last_arguments[4]);
    cl->clSetEventCallback(OBJECT(0), CL_COMPLETE, release_in_callback, &(cl_int){0});
    CHECK(last_arguments[2] == (Word)release_in_callback);
}

TEST(an_unknown_function_is_a_gap_only_once_it_is_called)
{
    start();
    cl->clGetExtensionFunctionAddress("clCreateUnknownTEST");
    __typeof__(&many_arguments) many = cl->clGetExtensionFunctionAddress("clManyArgumentsTEST");
    __typeof__(&suggest_size) suggest =
        cl->clGetExtensionFunctionAddress("clGetKernelSuggestedLocalWorkSizeKHR");
    suggest(OBJECT(0), OBJECT(0), 1, NULL, &(size_t){8}, &(size_t){0});
    CHECK(!uncounted);
    many(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    CHECK(g_strcmp0(uncounted, "clManyArgumentsTEST") == 0);
}

TEST(the_call_of_opencl_3_1_is_followed_whatever_the_headers)
{
    start();
    __typeof__(&suggest_size) suggest;
    memcpy(&suggest, (void *const *)cl + DISPATCH_ENTRIES - 1, sizeof suggest);
    size_t local = 0;
    CHECK_INT(suggest(OBJECT(0), OBJECT(0), 1, NULL, &(size_t){8}, &local), CL_SUCCESS);
    CHECK_INT(local, 4);
    CHECK_INT(last_call.id, CALL_clGetKernelSuggestedLocalWorkSize);
}

/* None of these words is an address that can be read, and each needs all of its bits. */
#define WORD(n) (UINTPTR_MAX - (n))
#define FIVE_WORDS(n) WORD(n), WORD((n) + 1), WORD((n) + 2), WORD((n) + 3), WORD((n) + 4)

TEST(both_forms_of_a_recorded_command_are_passed_on)
{
    start();
    void *copy = cl->clGetExtensionFunctionAddress("clCommandCopyBufferRectKHR");
    cl_int (*old_form)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                       Word, Word) = copy;
    __typeof__(&copy_rectangle) new_form = copy;
    const Word given[] = {FIVE_WORDS(0), FIVE_WORDS(5), FIVE_WORDS(10), WORD(15)};
    old_form(FIVE_WORDS(0), FIVE_WORDS(5), FIVE_WORDS(10));
    CHECK(memcmp(received, given, sizeof given - sizeof(Word)) == 0);
    new_form(FIVE_WORDS(0), FIVE_WORDS(5), FIVE_WORDS(10), WORD(15));
    CHECK(memcmp(received, given, sizeof given) == 0);
    CHECK(call_records_command(last_call.id) && !uncounted);
}

TEST(a_second_loader_leaves_the_first_in_place)
{
    start();
    cl_icd_dispatch *unloaded = g_new0(cl_icd_dispatch, 1);
    const cl_icd_dispatch *second = NULL;
    CHECK_INT(init_layer(DISPATCH_ENTRIES, unloaded, &(cl_uint){0}, &second), CL_SUCCESS);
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
