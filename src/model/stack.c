#include "model/stack.h"

#include <math.h>
#include <stdbool.h>

const char *const place_names[] = {"", "application", "opencl", NULL};
const char *const fate_names[] = {"", "lost", "held", "released", NULL};

Frame *frame_new(void)
{
    return g_new0(Frame, 1);
}

Frame *frame_copy(const Frame *frame)
{
    Frame *copy = g_memdup2(frame, sizeof *frame);
    copy->module = g_strdup(frame->module);
    copy->build_id = g_strdup(frame->build_id);
    copy->function = g_strdup(frame->function);
    copy->file = g_strdup(frame->file);
    return copy;
}

void frame_free(Frame *frame)
{
    if (!frame)
        return;
    g_free(frame->module);
    g_free(frame->build_id);
    g_free(frame->function);
    g_free(frame->file);
    g_free(frame);
}

Stack *stack_new(void)
{
    Stack *stack = g_new0(Stack, 1);
    stack->rate = stack->blocks = NAN;
    stack->frames = g_ptr_array_new_with_free_func((GDestroyNotify)frame_free);
    return stack;
}

Stack *stack_copy(const Stack *stack)
{
    Stack *copy = stack_new();
    *copy = (Stack){stack->rate,  stack->blocks, g_strdup(stack->call),
                    stack->place, stack->fate,   copy->frames};
    for (guint i = 0; i < stack->frames->len; i++)
        g_ptr_array_add(copy->frames, frame_copy(stack->frames->pdata[i]));
    return copy;
}

void stack_free(Stack *stack)
{
    if (!stack)
        return;
    g_free(stack->call);
    g_ptr_array_unref(stack->frames);
    g_free(stack);
}

bool frame_is(const Frame *frame, FrameKind kind)
{
    return !frame->script &&
           frame_names_are((FrameNames){frame->module, frame->function, NULL}, kind);
}

const Frame *frames_first_own(const GPtrArray *frames)
{
    for (guint i = 0; i < frames->len; i++)
        if (((const Frame *)frames->pdata[i])->own)
            return frames->pdata[i];
    return NULL;
}

bool frames_end_unseen(const GPtrArray *frames)
{
    const Frame *last = frames->len > 0 ? frames->pdata[frames->len - 1] : NULL;
    return last && (!last->module || frame_is(last, FRAME_CALL_FROM_GO));
}

const Frame *stack_culprit(const Stack *stack)
{
    const Frame *first = NULL;
    for (guint i = 0; i < stack->frames->len; i++) {
        const Frame *frame = stack->frames->pdata[i];
        if (frame_is(frame, FRAME_RUNTIME))
            continue;
        if (first && g_strcmp0(frame->module, first->module) != 0)
            break;
        if (frame->function)
            return frame;
        first = first ? first : frame;
    }
    return first || stack->frames->len == 0 ? first : stack->frames->pdata[0];
}
