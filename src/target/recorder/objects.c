/* Follows each OpenCL object through the calls that make, use and release it. */
#include "target/recorder/references.h"

#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t lock; /* recursive, since a signal handler may call exit */
static bool is_open;
static _Atomic uint64_t calls_begun, calls_ended;

bool objects_open(void)
{
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    calls_begun = calls_ended = 0;
    misuse_open();
    return is_open = references_open();
}

void objects_close(void)
{
    is_open = false;
}

/* A region of shared virtual memory has the address of its allocation, and so needs another. */
static uintptr_t handle_of(ObjectType type, const void *object)
{
    return (uintptr_t)object + (type == OBJECT_REGION);
}

/* NOLINTBEGIN(performance-no-int-to-ptr) */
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
/* NOLINTEND(performance-no-int-to-ptr) */

/* This asks the driver, so it comes before the lock. */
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

/* Returns the count of sites, for the next function. */
static uint32_t lock_sites(void)
{
    pthread_mutex_lock(&lock);
    return record->site_count;
}

/* Logs the stack of a site that is new. Unwinding may wait for the dynamic linker, so it comes
 * after the lock. */
static void unlock_sites(uint32_t count_before, const Call *call)
{
    const bool is_new = record->site_count > count_before;
    pthread_mutex_unlock(&lock);
    if (!is_new)
        return;
    const bool makes_event = record->sites[count_before].type == OBJECT_EVENT;
    SiteStack stack = {.site = FIRST_OBJECT_SITE + count_before};
    stack_describe(&stack, call->caller,
                   makes_event ? pointer_argument(call, PARAM_NEW_EVENT) : NULL);
    files_log_stack(&stack);
}

/* A release takes effect when its call has succeeded. It does so earlier where another call takes
 * or releases the same handle meanwhile, since the driver may have given it to a new object. */
static void finish_release(uintptr_t handle, bool has_failed)
{
    Reference *object = object_find(handle);
    if (!object || !object->is_being_released)
        return;
    object->is_being_released = false;
    if (has_failed)
        return;
    if (!object->newest && record->sites[object->site].type != OBJECT_REGION)
        misuse_remember(object, object->release_site);
    reference_release(object);
}

void objects_change(const Call *call, CountChange change, ObjectType type, void *object)
{
    if (!is_open)
        return;
    /* An object whose first reference is a retain came from a query or a callback. */
    Reference made =
        change == CHANGE_CREATED ? describe(call, type, object) : (Reference){.is_lent = true};
    made.handle = handle_of(type, object);
    const uint64_t stack = change == CHANGE_RELEASED ? 0 : stack_key(call->caller);
    const uint32_t sites = lock_sites();
    record->changes[type][change]++;
    record->work += change == CHANGE_CREATED && type != OBJECT_EVENT;
    if (change != CHANGE_RELEASED) {
        finish_release(made.handle, false);
        made.site = references_site(stack, call->id, type);
        reference_take(made);
    }
    unlock_sites(sites, call);
}

/* The driver may crash in the call, so the libraries' addresses are saved now. */
static void note_misuse(const Call *call, MisuseKind kind, uint32_t released_at)
{
    if (released_at == NO_SITE)
        return;
    const uint64_t stack = stack_key(call->caller);
    const uint32_t sites = lock_sites();
    const ObjectType type = record->sites[released_at].type;
    ObjectSite *site = &record->sites[references_site(stack, call->id, type)];
    if (site->misuses++ == 0) {
        site->misuse = kind;
        site->released_at = released_at;
        files_save_maps();
    }
    unlock_sites(sites, call);
}

void objects_begin_release(const Call *call, ObjectType type, const void *object)
{
    if (!is_open)
        return;
    const uint64_t stack = stack_key(call->caller);
    const uint32_t sites = lock_sites();
    finish_release(handle_of(type, object), false);
    Reference *known = object_find(handle_of(type, object));
    const uint32_t released_at = known ? NO_SITE : misuse_of_release(handle_of(type, object), type);
    if (known && !known->newest && type != OBJECT_REGION)
        known->release_site = (uint16_t)references_site(stack, call->id, type);
    if (known && !known->retained_at)
        known->released_by = (uintptr_t)call->caller;
    if (known)
        known->is_being_released = true;
    unlock_sites(sites, call);
    note_misuse(call, MISUSE_RELEASED_TWICE, released_at);
}

void objects_end_release(const Call *call, ObjectType type, const void *object)
{
    if (!is_open)
        return;
    pthread_mutex_lock(&lock);
    finish_release(handle_of(type, object), call->failed);
    pthread_mutex_unlock(&lock);
}

/* A program may learn that its commands have ended in ways that no call shows, such as a callback.
 * So where many seem to wait, the driver is asked about each event as it is released. */
static void ask_about_event(const Call *call)
{
    pthread_mutex_lock(&lock);
    const Reference *event = object_find(call->arguments[0]);
    const bool may_wait = event && event->commands;
    pthread_mutex_unlock(&lock);
    cl_int status = CL_QUEUED;
    if (may_wait) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        call->beneath->clGetEventInfo((cl_event)call->arguments[0],
                                      CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                                      NULL);
    if (status > CL_COMPLETE)
        return;
    pthread_mutex_lock(&lock);
    commands_end_event(object_find(call->arguments[0]));
    pthread_mutex_unlock(&lock);
}

void objects_begin_call(const Call *call)
{
    enum { MANY_COMMANDS = 16 };
    if (!is_open)
        return;
    calls_begun++;
    thread_call_frame = (uintptr_t)call;
    if (signatures[call->id].action != ACTION_RELEASE) {
        pthread_mutex_lock(&lock);
        const uint32_t released_at = misuse_begin_call(call);
        pthread_mutex_unlock(&lock);
        note_misuse(call, MISUSE_USED_AFTER_RELEASE, released_at);
    }
    if (call->id == CALL_clReleaseEvent && record->holdings[HOLDING_COMMANDS] >= MANY_COMMANDS)
        ask_about_event(call);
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
        commands_end_event(object);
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
        commands_end(object, object->commands);
    } else if (call->id == CALL_clSetUserEventStatus) {
        record->holdings[HOLDING_USER_EVENTS] -= object->is_unset && object->awaited;
        object->is_unset = false;
    } else if (call_adds_callback(call->id)) {
        object->callbacks++;
        record->holdings[HOLDING_CALLBACKS]++;
    }
}

/* Returns whether the call was work. */
static bool note_success(const Call *call)
{
    const bool enqueues = signatures[call->id].action == ACTION_ENQUEUE;
    const bool is_work = enqueues && call->id != CALL_clEnqueueUnmapMemObject &&
                         call->id != CALL_clEnqueueSVMUnmap && call->id != CALL_clEnqueueSVMFree;
    record->work += is_work;
    record->rounds += is_work;
    record->launches += call_is_launch(call->id);
    const uintptr_t first = first_handle(call);
    Reference *subject = object_find(first);
    for (size_t i = 0, count; signatures[call->id].parameters[i].kind != PARAM_END; i++) {
        for (const uintptr_t *handle = handles_in(call, i, &count); count > 0; count--, handle++) {
            Reference *object = *handle == first ? subject : object_find(*handle);
            if (object)
                note_given(object, call, is_work);
        }
    }
    if (subject && enqueues)
        commands_enqueue(subject, call);
    else if (subject)
        note_change(subject, call);
    return is_work;
}

void objects_end_call(const Call *call)
{
    if (!is_open)
        return;
    calls_ended++;
    pthread_mutex_lock(&lock);
    misuse_end_call(call);
    const bool was_work = !call->failed && note_success(call);
    pthread_mutex_unlock(&lock);
    if (was_work)
        last_work_note();
}

void objects_note_gap(Gap gap, const char *name)
{
    if (is_open)
        record->gaps[gap] = true;
    if (is_open && name)
        snprintf(record->uncounted_extension, RECORD_TEXT, "%s", name);
}

bool objects_is_last_of_busy_queue(cl_command_queue queue)
{
    if (!is_open)
        return false;
    pthread_mutex_lock(&lock);
    const Reference *object = object_find((uintptr_t)queue);
    const bool is_busy = object && !object->newest && object->commands > object->ended;
    pthread_mutex_unlock(&lock);
    return is_busy;
}

uint64_t objects_calls_ended(void)
{
    return calls_ended;
}

bool objects_log(Checkpoint *checkpoint, uint64_t ended_before)
{
    if (!is_open)
        return false;
    pthread_mutex_lock(&lock);
    memcpy(checkpoint->holdings, record->holdings, sizeof record->holdings);
    checkpoint->holdings_key = calls_begun == ended_before ? references_key() : 0;
    const bool any_new = references_log();
    pthread_mutex_unlock(&lock);
    return any_new;
}
