/* Unwinding takes microseconds. But a stack that has been unwound once is known again by finding
 * the same return addresses in the same words, which takes nanoseconds. */
#include "target/recorder/recorder.h"

#include <dlfcn.h>
#include <string.h>
#include <unwind.h>

enum { SETS = 128, WAYS = 8 };

typedef struct {
    const uintptr_t
        *base; /* the frame of stack_key(); NULL where the stack cannot be known again */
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

typedef struct {
    KnownStack *stack;
    const uintptr_t *base;
    size_t searched; /* words from `base` */
} Unwinding;

/* A frame's return address lies in the frame that it has called: at the top on x86. */
static void locate(Unwinding *unwinding, uintptr_t address, size_t frame_start)
{
    enum { LARGEST_FRAME = 1 << 20 };
    KnownStack *stack = unwinding->stack;
    size_t word = frame_start - unwinding->searched < LARGEST_FRAME ? frame_start : 0;
    while (word > unwinding->searched && unwinding->base[word - 1] != address)
        word--;
    if (word <= unwinding->searched)
        stack->base = NULL;
    stack->word[stack->trace.depth] = (uint32_t)word - 1;
    unwinding->searched = frame_start;
}

/* The interpreter's own frames change as it specialises a line, and the script's say more. */
static _Unwind_Reason_Code learn_frame(struct _Unwind_Context *context, void *data)
{
    Unwinding *unwinding = data;
    KnownStack *stack = unwinding->stack;
    const uintptr_t address = _Unwind_GetIP(context), start = _Unwind_GetCFA(context);
    if (start <= (uintptr_t)unwinding->base && stack->trace.depth == 0)
        return _URC_NO_REASON;
    if (address == 0 || stack->trace.depth == TRACE_DEPTH)
        return _URC_END_OF_STACK;
    if (stack->base)
        locate(unwinding, address, (start - (uintptr_t)unwinding->base) / sizeof address);
    stack->trace.address[stack->trace.depth++] = address;
    if (stack->in_script && python_is_interpreter(address))
        return _URC_END_OF_STACK;
    stack->key = hash_word(stack->key, address);
    return _URC_NO_REASON;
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
        *stack = (KnownStack){.base = base, .in_script = script != 0};
        _Unwind_Backtrace(learn_frame, &(Unwinding){stack, base, 0});
    }
    const uint64_t key = hash_word(stack->key, script);
    if (owns_set)
        atomic_flag_clear_explicit(&set->busy, memory_order_release);
    return key;
}

typedef struct {
    Trace *trace;
    uintptr_t event, receiver;
    uintptr_t inner_start; /* of the frame before */
} Describing;

static _Unwind_Reason_Code describe_frame(struct _Unwind_Context *context, void *data)
{
    Describing *describing = data;
    Trace *trace = describing->trace;
    int interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    const uintptr_t start = _Unwind_GetCFA(context);
    if (trace->depth > 0 && describing->event >= describing->inner_start &&
        describing->event < start)
        describing->receiver = trace->address[trace->depth - 1];
    if (address == 0 || trace->depth == TRACE_DEPTH)
        return _URC_END_OF_STACK;
    describing->inner_start = start;
    /* A signal leaves the address of an instruction, where a call leaves the one after it. */
    trace->address[trace->depth++] = address + (interrupted != 0);
    return _URC_NO_REASON;
}

void trace_undo_call_to(uintptr_t address, ucontext_t *interrupted)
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

/* backtrace() would load the system's libgcc_s, which may shadow the one that a driver bundles. */
const char *trace_loader(void)
{
    Trace trace = {0};
    _Unwind_Backtrace(describe_frame, &(Describing){.trace = &trace});
    for (uint32_t i = 0; i < trace.depth; i++) {
        Dl_info module;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        if (dladdr((void *)trace.address[i], &module) && path_is_loader(module.dli_fname))
            return module.dli_fname;
    }
    return NULL;
}

void stack_describe(SiteStack *stack, const void *caller, const cl_event *event)
{
    Trace *trace = &stack->trace;
    Describing describing = {.trace = trace, .event = (uintptr_t)event};
    trace->depth = 0;
    _Unwind_Backtrace(describe_frame, &describing);
    uint32_t own = 0;
    while (own < trace->depth && trace->address[own] != (uintptr_t)caller)
        own++;
    own = own < trace->depth ? own : 0;
    trace->depth -= own;
    memmove(trace->address, trace->address + own, trace->depth * sizeof *trace->address);
    stack->receiver = describing.receiver;
    python_describe_stack(stack->script, sizeof stack->script);
}
