/* The life of a command. It is complete when its call returns, except in the full driver, where it
 * holds memory in its queue until the program waits. Every queue is in order. */
#include "driver/driver.h"

#include <pthread.h>

enum { COMMAND_BYTES = 400 };

typedef struct Callback {
    struct Callback *next;
    void(CL_CALLBACK *notify)(cl_event, cl_int, void *);
    cl_int status;
    void *data;
} Callback;

/* It holds a reference to its own event, and to each that it waits for. */
typedef struct Command {
    struct Command *next;
    cl_event event;
    char state[COMMAND_BYTES];
    cl_uint waits;
    cl_event wait_list[];
} Command;

/* Outside the full driver, a queue or an event is its Object alone. */
struct _cl_command_queue {
    Object object;
    Command *first, *last;
};

struct _cl_event {
    Object object;
    atomic_int status; /* CL_QUEUED for a command, and CL_SUBMITTED for a user event, until done */
    Callback *callbacks;
};

/* Guards the lists of commands and of callbacks. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

cl_command_queue queue_new(cl_context context, cl_int *errcode)
{
    const size_t size = full_driver ? sizeof(struct _cl_command_queue) : sizeof(Object);
    return object_new(size, &context->object, errcode);
}

static void destroy_event(Object *object)
{
    for (Callback *callback = ((cl_event)object)->callbacks, *next; callback; callback = next) {
        next = callback->next;
        free(callback);
    }
}

static cl_event pending_event(Object *parent, cl_int status, cl_int *errcode)
{
    cl_event event = object_new(sizeof *event, parent, errcode);
    if (event) {
        event->object.destroy = destroy_event;
        event->status = status;
    }
    return event;
}

cl_int event_status(cl_event event)
{
    return full_driver && event ? event->status : CL_COMPLETE;
}

static void end_event(cl_event event, cl_int status)
{
    pthread_mutex_lock(&lock);
    Callback *callback = event->callbacks;
    event->callbacks = NULL;
    event->status = status;
    pthread_mutex_unlock(&lock);
    for (Callback *next; callback; callback = next) {
        next = callback->next;
        callback->notify(event, status < 0 ? status : callback->status, callback->data);
        free(callback);
    }
}

static Command *take_ready_command(cl_command_queue queue)
{
    pthread_mutex_lock(&lock);
    Command *command = queue->first;
    for (cl_uint i = 0; command && i < command->waits; i++)
        if (event_status(command->wait_list[i]) == CL_SUBMITTED)
            command = NULL;
    if (command)
        queue->first = command->next;
    pthread_mutex_unlock(&lock);
    return command;
}

cl_int queue_finish(cl_command_queue queue)
{
    if (!queue)
        return CL_INVALID_COMMAND_QUEUE;
    if (!full_driver)
        return CL_SUCCESS;
    /* The last event may hold the last reference to the queue. */
    object_retain(queue, CL_SUCCESS);
    for (Command *command; (command = take_ready_command(queue));) {
        end_event(command->event, CL_COMPLETE);
        object_release(command->event, CL_SUCCESS);
        for (cl_uint i = 0; i < command->waits; i++)
            object_release(command->wait_list[i], CL_SUCCESS);
        free(command);
    }
    return object_release(queue, CL_SUCCESS);
}

cl_int enqueue(cl_command_queue queue, cl_bool blocking, cl_uint waits, const cl_event *wait_list,
               cl_event *event)
{
    cl_int error = queue ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
    if (queue && event && !full_driver)
        *event = object_new(sizeof(Object), &queue->object, &error);
    if (!queue || !full_driver)
        return error;
    if (waits > 0 && !wait_list)
        return CL_INVALID_EVENT_WAIT_LIST;

    Command *command = calloc(1, sizeof *command + waits * sizeof(cl_event));
    if (!command || !(command->event = pending_event(&queue->object, CL_QUEUED, NULL))) {
        free(command);
        return CL_OUT_OF_HOST_MEMORY;
    }
    command->waits = waits;
    for (cl_uint i = 0; i < waits; i++)
        object_retain(command->wait_list[i] = wait_list[i], CL_SUCCESS);
    if (event)
        object_retain(*event = command->event, CL_SUCCESS);
    pthread_mutex_lock(&lock);
    *(queue->first ? &queue->last->next : &queue->first) = command;
    queue->last = command;
    pthread_mutex_unlock(&lock);
    return blocking ? queue_finish(queue) : CL_SUCCESS;
}

cl_event do_clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    if (!full_driver || !context)
        return no_object(full_driver ? CL_INVALID_CONTEXT : CL_INVALID_OPERATION, errcode_ret);
    return pending_event(&context->object, CL_SUBMITTED, errcode_ret);
}

cl_int do_clSetUserEventStatus(cl_event event, cl_int execution_status)
{
    if (event_status(event) != CL_SUBMITTED)
        return CL_INVALID_OPERATION;
    if (execution_status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    end_event(event, execution_status);
    return CL_SUCCESS;
}

cl_int do_clSetEventCallback(cl_event event, cl_int status,
                             void(CL_CALLBACK *notify)(cl_event, cl_int, void *), void *data)
{
    if (!notify)
        return CL_INVALID_VALUE;
    pthread_mutex_lock(&lock);
    const bool pending = event_status(event) > CL_COMPLETE;
    Callback *callback = pending ? malloc(sizeof *callback) : NULL;
    if (callback) {
        *callback = (Callback){event->callbacks, notify, status, data};
        event->callbacks = callback;
    }
    pthread_mutex_unlock(&lock);
    if (!pending)
        notify(event, status, data);
    return pending && !callback ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}
