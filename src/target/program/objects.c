/* An object that cannot be released stays among the program's holdings, so the driver is not blamed
 * for what it pins. */
#include "target/program/program.h"
#include "target/recorder/references.h"

#include <dlfcn.h>
#include <unistd.h>

enum { CALLBACK_US = 1000, MOST_BUSY_QUEUES = 1024 };

/* Those that the round has released while they had commands. */
static cl_command_queue busy_queues[MOST_BUSY_QUEUES];
static atomic_size_t busy_count;

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define HANDLE(word) ((void *)(word))

static ObjectType type_of(const Reference *object)
{
    return object ? record->sites[object->site].type : OBJECT_NONE;
}

/* NULL unless the entry is an object of this type that the program holds. */
static Reference *held(uint32_t index, ObjectType type)
{
    Reference *entry = &record->references[index];
    return object_find(entry->handle) == entry && type_of(entry) == type ? entry : NULL;
}

static cl_device_id first_device(cl_context context)
{
    cl_device_id devices[MOST_WATCHED_DEVICES] = {0};
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, (void *)devices, NULL);
    return devices[0];
}

/* The queue is the driver's own business, as far as the account knows. */
static void unmap(cl_mem buffer, void *region)
{
    cl_context context = NULL;
    thread_place = IN_DRIVER;
    clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, first_device(context), 0, NULL);
    Call call = {.id = CALL_clEnqueueUnmapMemObject};
    objects_begin_release(&call, OBJECT_REGION, region);
    call.failed =
        !queue || clEnqueueUnmapMemObject(queue, buffer, region, 0, NULL, NULL) || clFinish(queue);
    objects_end_release(&call, OBJECT_REGION, region);
    if (queue)
        clReleaseCommandQueue(queue);
    thread_place = IN_APPLICATION;
}

static void release(const Reference *object, cl_platform_id platform)
{
    typedef cl_int CL_API_CALL Release(void *object);
    typedef cl_int CL_API_CALL Free(cl_context context, void *memory);
    const ObjectType type = type_of(object), parent = type_of(object_parent(object));
    const bool is_svm = record->sites[object->site].call == CALL_clSVMAlloc;
    const CallId call = type == OBJECT_MEM              ? CALL_clReleaseMemObject
                        : type == OBJECT_COMMAND_BUFFER ? CALL_clReleaseCommandBufferKHR
                        : type == OBJECT_SVM
                            ? (is_svm ? CALL_clSVMFree : CALL_clMemBlockingFreeINTEL)
                            : handle_table[type].release;
    if (type == OBJECT_REGION && parent == OBJECT_MEM)
        unmap(HANDLE(object->parent_handle), HANDLE(object->handle - 1));
    void *function = !call ? NULL
                     : call_dispatch_index(call) >= 0
                         ? dlsym(RTLD_DEFAULT, call_names[call])
                         : clGetExtensionFunctionAddressForPlatform(platform, call_names[call]);
    if (function && type != OBJECT_SVM)
        ((Release *)function)(HANDLE(object->handle));
    else if (function && parent == OBJECT_CONTEXT)
        ((Free *)function)(HANDLE(object->parent_handle), HANDLE(object->handle));
}

/* Returns whether the object has one reference less. */
static bool release_newest(const Reference *object, cl_platform_id platform)
{
    const ObjectType type = type_of(object);
    ObjectSite *site =
        &record->sites[(object->newest ? &record->references[object->newest] : object)->site];
    const ObjectSite before = *site;
    const uint64_t released = record->changes[type][CHANGE_RELEASED];
    release(object, platform);
    const bool is_released = site->held.count < before.held.count;
    if (type != OBJECT_REGION)
        *site = before;
    record->changes[type][CHANGE_RELEASED] = released;
    return is_released;
}

void objects_keep_busy_queue(const Call *call)
{
    cl_command_queue queue = HANDLE(call->arguments[0]);
    const size_t index = objects_is_last_of_busy_queue(queue) ? busy_count++ : MOST_BUSY_QUEUES;
    if (index < MOST_BUSY_QUEUES)
        call->beneath->clRetainCommandQueue(busy_queues[index] = queue);
}

/* The account does not see these calls, which are not the program's. */
static void finish_busy_queues(void)
{
    const size_t count = atomic_exchange(&busy_count, 0);
    const bool can_finish = record->holdings[HOLDING_USER_EVENTS] == 0;
    thread_place = IN_DRIVER;
    for (size_t i = 0; i < count && i < MOST_BUSY_QUEUES; i++) {
        if (can_finish)
            clFinish(busy_queues[i]);
        clReleaseCommandQueue(busy_queues[i]);
    }
    thread_place = IN_APPLICATION;
}

void objects_end_round(cl_platform_id platform, bool releases)
{
    const int64_t callbacks = record->holdings[HOLDING_CALLBACKS];
    const Reference *object;
    for (uint32_t i = 1; i <= record->reference_count; i++)
        if ((object = held(i, OBJECT_EVENT)) && object->is_unset)
            clSetUserEventStatus(HANDLE(object->handle), CL_COMPLETE);
    for (uint32_t i = 1; i <= record->reference_count; i++)
        if ((object = held(i, OBJECT_QUEUE)) && record->holdings[HOLDING_USER_EVENTS] == 0)
            clFinish(HANDLE(object->handle));
    finish_busy_queues();
    if (callbacks > 0) /* one may still be running, and release its object */
        usleep(CALLBACK_US);
    /* In this order, an object goes before what it was made from. */
    for (ObjectType type = OBJECT_REGION; releases && type > OBJECT_NONE; type--)
        for (uint32_t i = 1; record->holdings[type] > 0 && i <= record->reference_count; i++)
            while ((object = held(i, type)) && release_newest(object, platform))
                continue;
    if (record->holdings[HOLDING_USER_EVENTS] == 0 && record->holdings[OBJECT_COMMAND_BUFFER] == 0)
        record->holdings[HOLDING_COMMANDS] = 0;
}
