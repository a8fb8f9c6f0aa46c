#include "target/recorder/trace.h"

#include <dlfcn.h>
#include <unwind.h>

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    Trace *trace = data;
    int interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    if (address == 0 || trace->depth == TRACE_DEPTH)
        return _URC_END_OF_STACK;
    /* A signal leaves the address of an instruction, where a call leaves the one after it. */
    trace->address[trace->depth++] = address + (interrupted != 0);
    return _URC_NO_REASON;
}

/* backtrace() would load the system's libgcc_s, which may shadow the one that a driver bundles. */
void trace_take(Trace *trace)
{
    trace->depth = 0;
    _Unwind_Backtrace(add_frame, trace);
}

const char *trace_loader(void)
{
    Trace trace;
    trace_take(&trace);
    for (uint32_t i = 0; i < trace.depth; i++) {
        Dl_info module;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        if (dladdr((void *)trace.address[i], &module) && path_is_loader(module.dli_fname))
            return module.dli_fname;
    }
    return NULL;
}
