/* Unwinding takes microseconds. But a stack that has been unwound once is known again by finding
 * the same return addresses in the same words, which takes nanoseconds. */
#include "target/recorder/recorder.h"

#include <dlfcn.h>
#include <string.h>
#include <unwind.h>

enum { SETS = 128, WAYS = 8 };

typedef struct {
    uintptr_t above;     /* the innermost frames are left out as far as they start below this */
    bool from_signal;    /* so are those of signal handlers */
    bool to_interpreter; /* it ends with the first frame of Python's */
    size_t room;
    Callback callback; /* gets a frame even where it has left none */

    size_t depth;
    uintptr_t function;                   /* of the latest frame */
    uintptr_t address[DEEPEST_BACKTRACE]; /* return addresses, innermost first */
    uintptr_t start[DEEPEST_BACKTRACE];   /* where each frame starts on the stack */
} Unwinding;

static THREAD_LOCAL Callback thread_callback;

Callback *stack_callback_address(void)
{
    return &thread_callback;
}

/* glibc's backtrace() would load the system's libgcc_s, which may shadow the one that a driver
 * bundles. So stacks are unwound with this callback. */
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    Unwinding *frames = data;
    int interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    const uintptr_t start = _Unwind_GetCFA(context);
    if (interrupted && frames->from_signal)
        frames->depth = 0;
    if (address == 0 || (frames->depth == 0 && start <= frames->above))
        return _URC_NO_REASON;
    /* A signal leaves the address of an instruction, where a call leaves the one after it. */
    frames->address[frames->depth] = address + (interrupted != 0);
    /* A callback that ends in a tail call has no frame, so the driver would seem to make that call.
     * Its first instruction then takes the place of the layer's frame. */
    const Callback callback = frames->callback;
    const uintptr_t function = _Unwind_GetRegionStart(context);
    if (callback.function && function == callback.caller && frames->function != callback.function)
        frames->address[frames->depth] = callback.function + 1;
    frames->function = function;
    frames->start[frames->depth++] = start;
    const bool is_last =
        frames->depth == frames->room || (frames->to_interpreter && python_is_interpreter(address));
    return is_last ? _URC_END_OF_STACK : _URC_NO_REASON;
}

typedef struct {
    const uintptr_t *base; /* the frame of stack_key(); NULL where it cannot be known again */
    bool in_script;
    uint64_t key;
    Trace trace;
    uint32_t word[TRACE_DEPTH]; /* where each return address lies, counted from `base` */
} KnownStack;

static struct {
    atomic_flag busy;
    unsigned oldest;
    KnownStack ways[WAYS];
} sets[SETS];

/* A frame's return address lies in the frame that it has called: at the top on x86. The
 * interpreter's own frames change as it specialises a line, so the script's take their place. */
SELDOM static void learn(KnownStack *stack, const uintptr_t *base, bool in_script)
{
    enum { LARGEST_FRAME = 1 << 20 };
    Unwinding frames = {.above = (uintptr_t)base, .to_interpreter = in_script, .room = TRACE_DEPTH};
    _Unwind_Backtrace(add_frame, &frames);
    *stack = (KnownStack){base, in_script, .trace.depth = (uint32_t)frames.depth};
    for (size_t i = 0, searched = 0; i < frames.depth; i++) {
        const uintptr_t address = stack->trace.address[i] = frames.address[i];
        const size_t end = (frames.start[i] - (uintptr_t)base) / sizeof address;
        size_t word = stack->base && end - searched < LARGEST_FRAME ? end : 0;
        while (word > searched && base[word - 1] != address)
            word--;
        if (word <= searched)
            stack->base = NULL;
        stack->word[i] = (uint32_t)word - 1;
        searched = end;
        if (!in_script || !python_is_interpreter(address))
            stack->key = hash_word(stack->key, address);
    }
}

/* Innermost first, so that it stops at the first frame that differs, and reads nothing beyond. */
static bool is_current(const KnownStack *stack, const uintptr_t *base, bool in_script)
{
    if (stack->base != base || stack->in_script != in_script)
        return false;
    for (uint32_t i = 0; i < stack->trace.depth; i++)
        if (base[stack->word[i]] != stack->trace.address[i])
            return false;
    return true;
}

__attribute__((noinline)) uint64_t stack_key(const void *caller)
{
    const uintptr_t *base = __builtin_frame_address(0);
    const uint64_t script = python_stack_key();
    __typeof__(&sets[0]) set = &sets[hash_word((uintptr_t)base, (uintptr_t)caller) % SETS];
    const bool owns_set = !atomic_flag_test_and_set_explicit(&set->busy, memory_order_acquire);
    KnownStack own, *stack = NULL;
    for (size_t way = 0; owns_set && !stack && way < WAYS; way++)
        stack = is_current(&set->ways[way], base, script != 0) ? &set->ways[way] : NULL;
    if (!stack) {
        stack = owns_set ? &set->ways[set->oldest++ % WAYS] : &own;
        learn(stack, base, script != 0);
    }
    const uint64_t key = hash_word(stack->key, script);
    if (owns_set)
        atomic_flag_clear_explicit(&set->busy, memory_order_release);
    return key;
}

void stack_undo_call_to(uintptr_t address, ucontext_t *interrupted)
{
    mcontext_t *context = &interrupted->uc_mcontext;
#if defined(__x86_64__)
    greg_t *registers = context->gregs;
    if ((uintptr_t)registers[REG_RIP] != address)
        return;
    registers[REG_RIP] = *(greg_t *)registers[REG_RSP] - 1; /* NOLINT(performance-no-int-to-ptr) */
    registers[REG_RSP] += (greg_t)sizeof(greg_t);
#elif defined(__aarch64__)
    enum { LINK_REGISTER = 30, INSTRUCTION = 4 };
    if (context->pc == address)
        context->pc = context->regs[LINK_REGISTER] - INSTRUCTION;
#else
    (void)address, (void)context;
#endif
}

size_t stack_from_signal(uint64_t addresses[DEEPEST_BACKTRACE])
{
    Unwinding frames = {.from_signal = true, .room = DEEPEST_BACKTRACE};
    _Unwind_Backtrace(add_frame, &frames);
    for (size_t i = 0; i < frames.depth; i++)
        addresses[i] = frames.address[i] - 1;
    return frames.depth;
}

const char *stack_loader(void)
{
    Unwinding frames = {.room = TRACE_DEPTH};
    _Unwind_Backtrace(add_frame, &frames);
    for (size_t i = 0; i < frames.depth; i++) {
        Dl_info module;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        if (dladdr((void *)frames.address[i], &module) && path_is_loader(module.dli_fname))
            return module.dli_fname;
    }
    return NULL;
}

void stack_describe(SiteStack *stack, const void *caller, const cl_event *event)
{
    Unwinding frames = {.room = TRACE_DEPTH, .callback = thread_callback};
    _Unwind_Backtrace(add_frame, &frames);
    size_t own = 0;
    while (own < frames.depth && frames.address[own] != (uintptr_t)caller)
        own++;
    own = own < frames.depth ? own : 0;
    stack->trace.depth = (uint32_t)(frames.depth - own);
    memcpy(stack->trace.address, frames.address + own, stack->trace.depth * sizeof(uintptr_t));
    stack->receiver = 0;
    for (size_t i = 1; i < frames.depth; i++)
        if ((uintptr_t)event >= frames.start[i - 1] && (uintptr_t)event < frames.start[i])
            stack->receiver = frames.address[i - 1];
    python_describe_stack(stack->script, sizeof stack->script);
}
