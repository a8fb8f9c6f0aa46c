/* Commands. None is over until the host has waited for it, or for one that comes after it. */
#include "strict/strict.h"

enum { MOST_PENDING = 1 << 17, MOST_WAITS = 8, MOST_USES = 16 };

typedef struct {
    void *block; /* on the heap while it is pending */
    uint64_t queue;
    bool after_all;             /* the earlier commands of its queue */
    uint64_t after[MOST_WAITS]; /* commands */
    const Object *gates[MOST_WAITS];
    uint64_t gate_serials[MOST_WAITS];
    uint64_t storage[MOST_USES];
    bool writes[MOST_USES];
    size_t waits, uses;
    bool marked;
} Command;

static Command commands[MOST_PENDING];
static uint64_t oldest = 1, next = 1;
static uint64_t first = 1; /* since none was pending, so that resident memory stays level */

static Command *command_at(uint64_t number)
{
    return &commands[(number - first) % MOST_PENDING];
}

static void add_wait(const Call *call, Command *command, uint64_t number, const Object *event)
{
    if (command->waits == MOST_WAITS)
        violation(call, "waits for more than this driver can follow");
    command->gates[command->waits] = event;
    command->gate_serials[command->waits] = event ? event->serial : 0;
    command->after[command->waits++] = number;
}

static void add_wait_list(const Call *call, Command *command)
{
    const int index = parameter_index(call->id, PARAM_WAITS);
    for (cl_uint i = 0; index >= 0 && i < (cl_uint)call->words[index - 1]; i++) {
        const Object *event = AS(Object *const *, call->words[index])[i];
        add_wait(call, command, event->command, event);
    }
}

/* Marks the pending commands that come before this one, which is the newest. */
static void mark_earlier(const Command *newest)
{
    uint64_t whole[MOST_WAITS * MOST_WAITS]; /* queues whose earlier commands all are */
    size_t queues = 0;
    for (uint64_t number = oldest; number < next; number++)
        command_at(number)->marked = false;
    for (uint64_t number = next; number >= oldest; number--) {
        const Command *command = number == next ? newest : command_at(number);
        bool in_whole = false;
        for (size_t i = 0; i < queues; i++)
            in_whole |= whole[i] == command->queue;
        if (number < next && !(command_at(number)->marked |= in_whole))
            continue;
        if (command->after_all && !in_whole && queues < sizeof whole / sizeof *whole)
            whole[queues++] = command->queue;
        for (size_t i = 0; i < command->waits; i++)
            if (command->after[i] >= oldest)
                command_at(command->after[i])->marked = true;
    }
}

static void check_gates(const Call *call, const Command *command)
{
    for (size_t i = 0; i < command->waits; i++)
        if (command->gates[i] && command->gates[i]->serial == command->gate_serials[i] &&
            command->gates[i]->unset)
            violation(call, "would wait for ever, for a user event");
}

static void finish_earlier(const Call *call, const Command *wait)
{
    check_gates(call, wait);
    mark_earlier(wait);
    for (uint64_t number = oldest; number < next; number++) {
        Command *command = command_at(number);
        if (!command->marked || !command->block)
            continue;
        check_gates(call, command);
        free(command->block);
        command->block = NULL;
    }
    while (oldest < next && !command_at(oldest)->block)
        oldest++;
    first = oldest == next ? next : first;
}

void commands_wait(const Call *call)
{
    Command wait = {.after_all = call->id == CALL_clFinish};
    wait.queue = wait.after_all ? call->objects[0]->serial : 0;
    add_wait_list(call, &wait);
    finish_earlier(call, &wait);
}

static bool uses(const Command *command, uint64_t storage, bool only_writing)
{
    for (size_t i = 0; command->block && i < command->uses; i++)
        if (command->storage[i] == storage && (command->writes[i] || !only_writing))
            return true;
    return false;
}

bool commands_use(const Object *memory)
{
    for (uint64_t number = oldest; number < next; number++)
        if (uses(command_at(number), memory->storage, false))
            return true;
    return false;
}

bool commands_await(const Object *event)
{
    for (uint64_t number = oldest; number < next; number++)
        for (size_t i = 0; command_at(number)->block && i < command_at(number)->waits; i++)
            if (command_at(number)->gate_serials[i] == event->serial)
                return true;
    return false;
}

static void add_use(Command *command, const Object *memory, bool writes)
{
    if (!memory || command->uses == MOST_USES)
        return;
    command->storage[command->uses] = memory->storage;
    command->writes[command->uses++] = writes;
}

/* Each kernel writes to its first argument alone. */
static cl_int add_kernel(const Call *call, Command *command, const Object *kernel)
{
    const unsigned all = (1U << kernel->arity) - 1;
    if ((kernel->arguments_set & all) != all)
        return CL_INVALID_KERNEL_ARGS;
    for (size_t i = 0; i < KERNEL_ARGUMENTS; i++) {
        const Object *given = kernel->arguments[i];
        if (given && (given->references == 0 || given->serial != kernel->argument_serials[i]))
            violation(call, "launches a kernel whose argument is released");
        if (given && i == 0 && given->maps > 0)
            violation(call, "writes to memory that is mapped");
        add_use(command, given, i == 0);
    }
    return CL_SUCCESS;
}

static void check_races(const Call *call, const Command *command)
{
    mark_earlier(command);
    for (uint64_t number = oldest; number < next; number++)
        for (size_t i = 0; !command_at(number)->marked && i < command->uses; i++)
            if (uses(command_at(number), command->storage[i], !command->writes[i]))
                violation(call, "races with an earlier command");
}

static void free_svm(const Call *call)
{
    typedef void (*Callback)(Word, cl_uint, Word, Word);
    for (cl_uint i = 0; i < (cl_uint)call->words[1]; i++) {
        Object *memory = object_at(call, AS(const Word *, call->words[2])[i], OBJECT_SVM);
        memory->storage = 0; /* a real driver would wait for the commands that use it */
        if (!call->words[3])
            object_release(call, memory);
    }
    if (call->words[3])
        AS(Callback, call->words[3])
    (call->words[0], call->words[1], call->words[2], call->words[4]);
}

static void change_mappings(Call *call)
{
    if (signatures[call->id].makes) {
        call->made = object_new(call, OBJECT_REGION);
        call->made->mapped = call->objects[1];
        call->objects[1]->maps++;
    } else if (call->id == CALL_clEnqueueUnmapMemObject) {
        call->objects[2]->mapped->maps--;
        object_release(call, call->objects[2]);
    } else if (call->id == CALL_clEnqueueSVMMap) {
        call->objects[3]->maps++;
    } else if (call->id == CALL_clEnqueueSVMUnmap && call->objects[1]->maps > 0) {
        call->objects[1]->maps--;
    }
}

static bool is_barrier(CallId id)
{
    return id == CALL_clEnqueueBarrier || id == CALL_clEnqueueBarrierWithWaitList ||
           id == CALL_clEnqueueWaitForEvents;
}

static bool follows_all(const Call *call)
{
    const CallId id = call->id;
    const bool gathers =
        is_barrier(id) || id == CALL_clEnqueueMarker || id == CALL_clEnqueueMarkerWithWaitList;
    return !(call->objects[0]->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ||
           (gathers && !word_of(call, PARAM_WAITS));
}

cl_int commands_enqueue(Call *call)
{
    Object *queue = call->objects[0];
    Command command = {.queue = queue->serial, .after_all = follows_all(call)};
    add_wait(call, &command, queue->barrier, NULL);
    add_wait_list(call, &command);
    if (call_is_launch(call->id) && call->objects[1] &&
        add_kernel(call, &command, call->objects[1]) != CL_SUCCESS)
        return CL_INVALID_KERNEL_ARGS;
    if (call->id == CALL_clEnqueueUnmapMemObject && call->objects[2]->mapped != call->objects[1])
        return CL_INVALID_VALUE;
    for (size_t i = 0; call->parameters[i].kind; i++)
        if (call->parameters[i].access)
            add_use(&command, call->objects[i], call->parameters[i].access == ACCESS_WRITE);
    const Object *buffer = call->id == CALL_clEnqueueCommandBufferKHR ? call->objects[2] : NULL;
    add_use(&command, buffer, true);
    for (unsigned i = 0; buffer && i < buffer->uses; i++)
        if (buffer->used[i]->size || buffer->used[i]->type == OBJECT_IMAGE)
            add_use(&command, buffer->used[i], true);
    if (command.uses > 0)
        check_races(call, &command);
    if (next - oldest == MOST_PENDING - 1)
        violation(call, "finds too many commands that nothing has waited for");
    change_mappings(call);
    if (call->id == CALL_clEnqueueSVMFree) {
        command.uses = 0;
        free_svm(call);
    }
    command.block = malloc(1);
    queue->command = next++;
    *command_at(queue->command) = command;
    queue->barrier = is_barrier(call->id) ? queue->command : queue->barrier;
    Object **event = AS(Object **, word_of(call, PARAM_NEW_EVENT));
    if (event) {
        *event = object_new(call, OBJECT_EVENT);
        (*event)->command = queue->command;
        (*event)->flags = queue->flags;
    }
    if ((cl_bool)word_of(call, PARAM_BLOCKING))
        finish_earlier(call, &(Command){.after = {queue->command}, .waits = 1});
    return CL_SUCCESS;
}
