/* Two frames agree when they lie in modules of one name, and the log's address is the stack's
 * offset plus a load address: one that is aligned, and the same throughout that module. */
#include "analysis/explain/explain.h"

enum { FRAMES_TO_RECOGNISE = 8 };

/* Both walks pass over repeats, since an inlined function looks like recursion in a log, and over
 * the runtime, whose frames differ with the allocator. */
static guint next_logged(const GArray *frames, guint index)
{
    const guint64 address = frame_at(frames, index)->address;
    while (index < frames->len && frame_at(frames, index)->address == address)
        index++;
    return index;
}

/* A measured stack starts below the allocator, even one that is linked into the driver. Up there, a
 * frame that gives only its source may be the C library's. */
static bool may_pass_over(const LogFrame *frame, guint agreed)
{
    return log_frame_is(frame, FRAME_RUNTIME) ||
           (agreed == 0 && (frame->source || log_frame_is(frame, FRAME_NAMED_LIKE_ALLOCATOR)));
}

static guint next_measured(const GPtrArray *frames, guint index, const Frame *last)
{
    for (; index < frames->len; index++) {
        const Frame *frame = frames->pdata[index];
        const bool repeat =
            last && last->offset == frame->offset && g_strcmp0(last->module, frame->module) == 0;
        if (!repeat && !frame_names_are((FrameNames){.module = frame->module}, FRAME_RUNTIME))
            break;
    }
    return index;
}

static bool agree(const LogFrame *logged, const Frame *measured, GHashTable *bases)
{
    const guint64 base = logged->address - measured->offset;
    if (!measured->module || base % LOAD_ALIGNMENT != 0 ||
        (logged->module && !g_str_equal(logged->module, measured->module)))
        return false;
    const guint64 *known = g_hash_table_lookup(bases, measured->module);
    if (!known)
        g_hash_table_insert(bases, measured->module, g_memdup2(&base, sizeof base));
    return !known || *known == base;
}

/* How many frames reach the driver's outermost one; 0 where the stack has none of its. */
static guint driver_depth(const Stack *stack, const char *driver)
{
    guint depth = stack->frames->len;
    while (depth > 0 && g_strcmp0(((const Frame *)stack->frames->pdata[depth - 1])->module, driver))
        depth--;
    return depth;
}

StackMatch match_stack(const GArray *frames, const Stack *stack, const DriverLoad *load)
{
    g_autoptr(GHashTable) bases = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_hash_table_insert(bases, (gpointer)load->module,
                        g_memdup2(&load->address, sizeof load->address));
    const guint depth = driver_depth(stack, load->module);
    const guint end = depth > 0 ? depth : stack->frames->len;
    guint measured = next_measured(stack->frames, 0, NULL), agreed = 0;
    for (guint i = 0; i < frames->len && measured < end; i = next_logged(frames, i)) {
        const Frame *frame = stack->frames->pdata[measured];
        if (agree(frame_at(frames, i), frame, bases)) {
            agreed++;
            measured = next_measured(stack->frames, measured, frame);
        } else if (!may_pass_over(frame_at(frames, i), agreed)) {
            return agreed > 0 ? MATCH_SITE : MATCH_NONE;
        }
    }
    if (agreed == 0)
        return MATCH_NONE;
    if (depth > 0 && measured >= depth)
        return MATCH_FULL;
    return agreed >= FRAMES_TO_RECOGNISE ? MATCH_PREFIX : MATCH_SITE;
}

bool match_is_possible(const Stack *stack, const DriverLoad *load)
{
    return driver_depth(stack, load->module) > 0 || stack->frames->len >= FRAMES_TO_RECOGNISE;
}
