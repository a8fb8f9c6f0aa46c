/* Follows each OpenCL object through the calls that make, use and release it. */
#include "target/recorder/references.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* With so many commands in a queue, the driver is asked about an event as it is released. */
enum { MANY_COMMANDS = 16 };

static pthread_mutex_t lock; /* recursive, since a signal handler may call exit */
static Record *record;
static _Atomic uint64_t calls_begun, calls_ended;
/* A link's callback is given the new program before the account is. */
static atomic_uint links_under_way;

bool objects_open(Record *new_record)
{
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    calls_begun = calls_ended = 0;
    links_under_way = 0;
    record = references_open(new_record) ? new_record : NULL;
    return record;
}

/* A region of shared virtual memory has the address of its allocation, and so needs another. */
static uintptr_t handle_of(ObjectType type, const void *object)
{
    return (uintptr_t)object + (type == OBJECT_REGION);
}

/* NOLINTBEGIN(performance-no-int-to-ptr) */
static const void *pointer_argument(const Call *call, ParameterKind kind)
{
    const int index = parameter_index(call->id, kind);
    return index < 0 ? NULL : (const void *)call->arguments[index];
}

static uint64_t length_of_source(const Call *call)
{
    enum { COUNT = 1, STRINGS, LENGTHS };
    const char *const *strings = (const char *const *)call->arguments[STRINGS];
    const size_t *lengths = (const size_t *)call->arguments[LENGTHS];
    uint64_t length = 0;
    for (cl_uint i = 0; i < (cl_uint)call->arguments[COUNT]; i++)
        length += lengths && lengths[i] ? lengths[i] : strlen(strings[i]);
    return length;
}

/* The handle, or the shared memory, that a call makes an argument of a kernel. */
static uintptr_t argument_value(const Call *call)
{
    enum { SIZE = 2, VALUE };
    if (call->id != CALL_clSetKernelArg)
        return call->arguments[SIZE];
    uintptr_t value = 0;
    if (call->arguments[VALUE] && call->arguments[SIZE] == sizeof value)
        memcpy(&value, (const void *)call->arguments[VALUE], sizeof value);
    return value;
}

/* The items of a list of handles, and else the argument itself. */
static const uintptr_t *handles_in(const Call *call, size_t index, size_t *count)
{
    const ParameterKind kind = signatures[call->id].parameters[index].kind;
    const bool is_list = (kind == PARAM_HANDLES || kind == PARAM_WAITS) && call->arguments[index];
    *count = is_list ? (cl_uint)call->arguments[index - 1] : 1;
    return is_list ? (const uintptr_t *)call->arguments[index] : &call->arguments[index];
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* The first that the call is given, or 0. */
static uintptr_t first_handle(const Call *call)
{
    for (size_t i = 0, count; signatures[call->id].parameters[i].kind != PARAM_END; i++) {
        const uintptr_t *handle = handles_in(call, i, &count);
        if (signatures[call->id].parameters[i].type != OBJECT_NONE && count > 0 && *handle)
            return *handle;
    }
    return 0;
}

/* It asks the driver, so it comes before the lock. */
static Reference describe(const Call *call, ObjectType type, void *object)
{
    enum { MAPPED_OBJECT = 1 };
    const cl_image_desc *image = pointer_argument(call, PARAM_IMAGE_DESC);
    Reference made = {.parent_handle = type == OBJECT_REGION    ? call->arguments[MAPPED_OBJECT]
                                       : image && image->buffer ? (uintptr_t)image->buffer
                                                                : first_handle(call),
                      .is_unset = call->id == CALL_clCreateUserEvent};
    size_t size = 0;
    cl_command_queue_properties flags = 0;
    if (type == OBJECT_QUEUE)
        call->beneath->clGetCommandQueueInfo(object, CL_QUEUE_PROPERTIES, sizeof flags, &flags,
                                             NULL);
    else if (type == OBJECT_PROGRAM && call->id == CALL_clCreateProgramWithSource)
        size = length_of_source(call);
    else if (call_size_index(call->id) >= 0)
        size = call->arguments[call_size_index(call->id)];
    else if (type == OBJECT_MEM && !(image && image->buffer) && call->id != CALL_clCreateSubBuffer)
        call->beneath->clGetMemObjectInfo(object, CL_MEM_SIZE, sizeof size, &size, NULL);
    made.bytes = size;
    made.out_of_order = flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    return made;
}

/* The caller holds the lock, and logs the stack of a new site once it has let go of it. */
static uint32_t site_for(uint64_t stack, const Call *call, ObjectType type, bool *is_new)
{
    const uint32_t known = record->site_count, site = references_site(stack, call->id, type);
    *is_new = record->site_count > known;
    return site;
}

static void log_stack(const Call *call, uint32_t site, const cl_event *event)
{
    SiteStack description = {.site = FIRST_OBJECT_SITE + site};
    stack_describe(&description, call->caller, event);
    files_log_stack(&description);
}

void objects_change(const Call *call, CountChange change, ObjectType type, void *object)
{
    if (!record)
        return;
    /* An object whose first reference is a retain came from a query or a callback. */
    Reference made =
        change == CHANGE_CREATED ? describe(call, type, object) : (Reference){.is_lent = true};
    made.handle = handle_of(type, object);
    const uint64_t stack = change == CHANGE_RELEASED ? 0 : stack_key(call->caller);
    bool is_new = false;
    pthread_mutex_lock(&lock);
    record->changes[type][change]++;
    record->work += change == CHANGE_CREATED && type != OBJECT_EVENT;
    if (change != CHANGE_RELEASED) {
        made.site = site_for(stack, call, type, &is_new);
        reference_take(made);
    }
    pthread_mutex_unlock(&lock);
    if (is_new)
        log_stack(call, made.site,
                  type == OBJECT_EVENT ? pointer_argument(call, PARAM_NEW_EVENT) : NULL);
}

/* The driver may crash in the call, so the libraries' addresses are saved now. */
static void note_misuse(const Call *call, MisuseKind kind, uint32_t released_at)
{
    if (released_at == NO_SITE)
        return;
    const uint64_t stack = stack_key(call->caller);
    bool is_new;
    pthread_mutex_lock(&lock);
    const uint32_t index = site_for(stack, call, record->sites[released_at].type, &is_new);
    ObjectSite *site = &record->sites[index];
    if (site->misuses++ == 0) {
        site->misuse = kind;
        site->released_at = released_at;
        files_save_maps();
    }
    pthread_mutex_unlock(&lock);
    if (is_new)
        log_stack(call, index, NULL);
}

void objects_release(const Call *call, ObjectType type, const void *object)
{
    if (!record)
        return;
    const uint64_t stack = stack_key(call->caller);
    uint32_t site = NO_SITE;
    bool is_new = false;
    pthread_mutex_lock(&lock);
    const uint32_t released_at =
        misuse_find(handle_of(type, object), type, MISUSE_RELEASED_TWICE, 0);
    Reference *known = object_find(handle_of(type, object));
    if (known && !known->newest && type != OBJECT_REGION)
        misuse_remember(known, site = site_for(stack, call, type, &is_new));
    if (known)
        reference_release(known, call->caller);
    pthread_mutex_unlock(&lock);
    if (is_new)
        log_stack(call, site, NULL);
    note_misuse(call, MISUSE_RELEASED_TWICE, released_at);
}

/* The site of the last release of a handle that the call uses, or NO_SITE. Shared memory is left
 * out, since any pointer may have its address, and so are devices, which queries list. */
static uint32_t find_released(const Call *call)
{
    const Parameter *parameters = signatures[call->id].parameters;
    uint32_t site = call->id == CALL_clSetKernelArg ? misuse_find(argument_value(call), OBJECT_NONE,
                                                                  MISUSE_USED_AFTER_RELEASE, 0)
                                                    : NO_SITE;
    for (size_t i = 0, count; parameters[i].kind != PARAM_END; i++) {
        const ParameterKind kind = parameters[i].kind;
        const ObjectType type =
            kind == PARAM_WAITS ? OBJECT_EVENT : object_counted_as(parameters[i].type);
        if ((kind != PARAM_HANDLE && kind != PARAM_HANDLES && kind != PARAM_WAITS) ||
            parameters[i].effect == EFFECT_RELEASES || parameters[i].is_uncertain ||
            type == OBJECT_NONE || type == OBJECT_SVM || type == OBJECT_DEVICE ||
            (type == OBJECT_PROGRAM && links_under_way > 0))
            continue;
        for (const uintptr_t *handle = handles_in(call, i, &count); count > 0 && site == NO_SITE;
             count--, handle++) {
            const Reference *kernel =
                type == OBJECT_KERNEL && call_is_launch(call->id) ? object_find(*handle) : NULL;
            site = kernel ? object_released_argument(kernel)
                          : misuse_find(*handle, type, MISUSE_USED_AFTER_RELEASE, 0);
        }
    }
    return site;
}

/* A callback is given the call's first handle, perhaps before the call returns. */
static void check_handles(const Call *call)
{
    pthread_mutex_lock(&lock);
    const uint32_t released_at = find_released(call);
    if (pointer_argument(call, PARAM_CALLBACK))
        misuse_lend(first_handle(call));
    links_under_way += call->id == CALL_clLinkProgram;
    pthread_mutex_unlock(&lock);
    note_misuse(call, MISUSE_USED_AFTER_RELEASE, released_at);
}

/* The first word of a query's reply, or 0. */
static uintptr_t reply_of(const Call *call)
{
    const int index = parameter_index(call->id, PARAM_MEMORY);
    uintptr_t word = 0;
    if (index > 0 && call->arguments[index] && call->arguments[index - 1] >= sizeof word)
        memcpy(&word, pointer_argument(call, PARAM_MEMORY), sizeof word);
    return word;
}

static void end_commands(Reference *queue, uint64_t ended)
{
    ended = ended < queue->commands ? ended : queue->commands;
    if (ended <= queue->ended)
        return;
    record->holdings[HOLDING_COMMANDS] -= (int64_t)(ended - queue->ended);
    queue->ended = ended;
}

static void end_event(Reference *event)
{
    Reference *queue = event && event->commands ? object_parent(event) : NULL;
    if (queue) {
        end_commands(queue, event->out_of_order ? queue->ended + 1 : event->commands);
        event->commands = 0;
    }
}

/* A program may learn that its commands have ended in ways that no call shows, such as a callback.
 */
void objects_begin_call(const Call *call)
{
    if (!record)
        return;
    calls_begun++;
    thread_call_frame = (uintptr_t)call;
    if (signatures[call->id].action != ACTION_RELEASE)
        check_handles(call);
    if (call->id != CALL_clReleaseEvent || record->holdings[HOLDING_COMMANDS] < MANY_COMMANDS)
        return;
    pthread_mutex_lock(&lock);
    const Reference *event = object_find(call->arguments[0]);
    const bool may_wait = event && event->commands;
    pthread_mutex_unlock(&lock);
    cl_int status = CL_QUEUED;
    if (may_wait) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        call->beneath->clGetEventInfo((cl_event)call->arguments[0],
                                      CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                                      NULL);
    pthread_mutex_lock(&lock);
    if (status <= CL_COMPLETE)
        end_event(object_find(call->arguments[0]));
    pthread_mutex_unlock(&lock);
}

static void enqueue(const Call *call)
{
    const uintptr_t *made = pointer_argument(call, PARAM_NEW_EVENT);
    Reference *queue = object_find(first_handle(call)), *event = made ? object_find(*made) : NULL;
    if (queue && record->sites[queue->site].type == OBJECT_COMMAND_BUFFER)
        queue = object_parent(queue);
    if (!queue)
        return;
    queue->commands++;
    record->holdings[HOLDING_COMMANDS]++;
    const bool follows_all = !queue->out_of_order || call->id == CALL_clEnqueueMarker ||
                             ((call->id == CALL_clEnqueueMarkerWithWaitList ||
                               call->id == CALL_clEnqueueBarrierWithWaitList) &&
                              !pointer_argument(call, PARAM_WAITS));
    const int blocking = parameter_index(call->id, PARAM_BLOCKING);
    if (blocking >= 0 && (cl_bool)call->arguments[blocking]) {
        end_commands(queue, follows_all ? queue->commands : queue->ended + 1);
    } else if (event) {
        event->parent_handle = queue->handle;
        event->parent_number = queue->number;
        event->commands = queue->commands;
        event->out_of_order = !follows_all;
    }
}

static void note_given(Reference *object, const Call *call, bool is_work)
{
    record->sites[object->site].last_user = (uintptr_t)call->caller;
    Reference *first = call_records_command(call->id) ? object_find(call->arguments[0]) : NULL;
    if (first && first != object) {
        object_link(first, object->object, object);
        object_copy_links(first, object, false);
    }
    if (call->id == CALL_clWaitForEvents)
        end_event(object);
    if (is_work || signatures[call->id].action == ACTION_BUILD)
        object_use(object, call->id);
    if (signatures[call->id].action == ACTION_BUILD &&
        record->sites[object->site].type == OBJECT_PROGRAM) {
        record->holdings[HOLDING_BUILT] += !object->was_built;
        object->was_built = true;
    }
    if (!is_work && object->asked < record->rounds) {
        object->used = object->asked > object->used ? object->asked : object->used;
        object->asked = record->rounds;
    }
    if (!is_work)
        return;
    record->holdings[HOLDING_USER_EVENTS] += object->is_unset && !object->awaited;
    object->awaited = true;
}

/* Of the calls that change the object in their first argument. */
static void note_change(Reference *object, const Call *call)
{
    enum { ARGUMENT_INDEX = 1 };
    if (call_sets_argument(call->id)) {
        Reference *value = object_find(argument_value(call));
        object_link(object, (cl_uint)call->arguments[ARGUMENT_INDEX], value);
        if (value)
            note_given(value, call, false);
    } else if (call_records_command(call->id)) {
        object->commands++;
        record->holdings[HOLDING_COMMANDS]++;
    } else if (call->id == CALL_clFinish) {
        end_commands(object, object->commands);
    } else if (call->id == CALL_clSetUserEventStatus) {
        record->holdings[HOLDING_USER_EVENTS] -= object->is_unset && object->awaited;
        object->is_unset = false;
    } else if (call_adds_callback(call->id)) {
        object->callbacks++;
        record->holdings[HOLDING_CALLBACKS]++;
    }
}

void objects_end_call(const Call *call)
{
    if (!record)
        return;
    calls_ended++;
    links_under_way -= call->id == CALL_clLinkProgram;
    if (call->failed)
        return;
    const bool enqueues = signatures[call->id].action == ACTION_ENQUEUE;
    const bool is_work = enqueues && call->id != CALL_clEnqueueUnmapMemObject &&
                         call->id != CALL_clEnqueueSVMUnmap && call->id != CALL_clEnqueueSVMFree;
    pthread_mutex_lock(&lock);
    if (signatures[call->id].action == ACTION_QUERY)
        misuse_lend(reply_of(call));
    record->work += is_work;
    record->rounds += is_work;
    record->launches += call_is_launch(call->id);
    for (size_t i = 0, count; signatures[call->id].parameters[i].kind != PARAM_END; i++)
        for (const uintptr_t *handle = handles_in(call, i, &count); count > 0; count--, handle++)
            if (object_find(*handle))
                note_given(object_find(*handle), call, is_work);
    if (enqueues)
        enqueue(call);
    else if (object_find(first_handle(call)))
        note_change(object_find(first_handle(call)), call);
    pthread_mutex_unlock(&lock);
}

void objects_note_gap(Gap gap, const char *name)
{
    if (record)
        record->gaps[gap] = true;
    if (record && name)
        snprintf(record->uncounted_extension, RECORD_TEXT, "%s", name);
}

uint64_t objects_calls_ended(void)
{
    return calls_ended;
}

bool objects_log(Checkpoint *checkpoint, uint64_t ended_before)
{
    if (!record)
        return false;
    pthread_mutex_lock(&lock);
    memcpy(checkpoint->holdings, record->holdings, sizeof record->holdings);
    checkpoint->holdings_key = calls_begun == ended_before ? references_key() : 0;
    const bool any_new = references_log();
    pthread_mutex_unlock(&lock);
    return any_new;
}
