#include "host/symbols.h"

enum { MOST_FRAMES = 64 };

static bool is_worker(const Frame *frame)
{
    return g_strcmp0(frame->module, "clleak-worker") == 0;
}

/* Whether all frames so far are the C library's. The worker's malloc and abort stand in for its. */
static bool is_in_c_library(const Stack *stack)
{
    const Frame *culprit = stack_culprit(stack);
    return !culprit || frame_is(culprit, FRAME_RUNTIME);
}

const char *call_starting_at(const GPtrArray *entry_points, const char *module, guint64 start)
{
    const char *call = NULL;
    for (guint i = 0; i < entry_points->len; i++) {
        const EntryPoint *entry = entry_points->pdata[i];
        if (entry->offset != start || !g_str_has_suffix(entry->module, module))
            continue;
        if (call)
            return NULL;
        call = entry->call;
    }
    return call;
}

/* Loaders jump to the driver and leave no frame, and a driver's own name for a call may be
 * stripped, so the function is looked for in the driver's dispatch table. */
static const char *call_of(Symbols *symbols, const Frame *frame, const GPtrArray *entry_points)
{
    if (frame->function && g_regex_match_simple("^cl[A-Z]\\w+$", frame->function, G_REGEX_RAW, 0))
        return frame->function;
    const char *module = symbols_module_path(symbols, frame->address);
    const guint64 start = module && entry_points ? symbols_function_start(symbols, frame) : 0;
    return start ? call_starting_at(entry_points, module, start) : NULL;
}

Stack *stack_named(Symbols *symbols, const guint64 *addresses, size_t count,
                   const GPtrArray *entry_points)
{
    Stack *stack = stack_new();
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Frame) frame = symbols_frame(symbols, addresses[i]);
        /* The loop that called the scenario ends a stack. So does the worker's main, which a crash
         * on a damaged heap reaches with no frame of a driver's. */
        if (is_worker(frame) && (!is_in_c_library(stack) || frame_is(frame, FRAME_BOTTOM)))
            break;
        if (frame_is(frame, FRAME_CLLEAK) ||
            (stack->frames->len == 0 && frame_is(frame, FRAME_ALLOCATOR)))
            continue;
        const char *call = call_of(symbols, frame, entry_points);
        if (call) { /* the outermost is the one that the program made */
            g_free(stack->call);
            stack->call = g_strdup(call);
        }
        if (stack->frames->len < MOST_FRAMES)
            g_ptr_array_add(stack->frames, g_steal_pointer(&frame));
    }
    return stack;
}

Stack *trace_named(Symbols *symbols, const Trace *trace, CallId place,
                   const GPtrArray *entry_points)
{
    const uint32_t depth = MIN(trace->depth, TRACE_DEPTH);
    guint64 calls[TRACE_DEPTH];
    for (uint32_t i = 0; i < depth; i++)
        calls[i] = MAX(trace->address[i], 1) - 1;
    Stack *stack = stack_named(symbols, calls, depth, entry_points);
    for (guint i = 0; i < stack->frames->len; i++) {
        Frame *frame = stack->frames->pdata[i];
        if (!frame->module && frame->offset == 0)
            frame->function = g_strdup(UNLOADED_CODE);
    }
    if (call_names[place]) {
        g_free(stack->call);
        stack->call = g_strdup(call_names[place]);
    }
    stack->place = place == IN_APPLICATION ? PLACE_APPLICATION : PLACE_OPENCL;
    return stack;
}
