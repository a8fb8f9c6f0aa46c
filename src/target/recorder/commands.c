/* Counts the commands that the program has enqueued and not seen end. */
#include "target/recorder/references.h"

void commands_end(Reference *queue, uint64_t ended)
{
    ended = ended < queue->commands ? ended : queue->commands;
    if (ended <= queue->ended)
        return;
    record->holdings[HOLDING_COMMANDS] -= (int64_t)(ended - queue->ended);
    queue->ended = ended;
}

void commands_end_event(Reference *event)
{
    Reference *queue = event && event->commands ? object_parent(event) : NULL;
    if (queue) {
        commands_end(queue, event->out_of_order ? queue->ended + 1 : event->commands);
        event->commands = 0;
    }
}

void commands_enqueue(Reference *queue, const Call *call)
{
    const uintptr_t *made = pointer_argument(call, PARAM_NEW_EVENT);
    Reference *event = made ? object_find(*made) : NULL;
    if (record->sites[queue->site].type == OBJECT_COMMAND_BUFFER)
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
        commands_end(queue, follows_all ? queue->commands : queue->ended + 1);
    } else if (event) {
        event->parent_handle = queue->handle;
        event->parent_number = queue->number;
        event->commands = queue->commands;
        event->out_of_order = !follows_all;
    }
}
