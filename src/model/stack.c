#include "model/stack.h"

#include <fnmatch.h>
#include <string.h>

typedef const char *const *Patterns; /* ended by NULL */

#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct {
    Patterns modules;
    Patterns functions;
    Patterns sources;
} kinds[] = {
    [FRAME_RUNTIME] =
        {
            PATTERNS("vgpreload_*", "libasan*", "libclang_rt.*", "libc.so*", "libc-2*",
                     "libpthread*", "libdl.so*", "libdl-2*", "libstdc++*", "libc++*", "libgcc_s*",
                     "linux-vdso*"),
            /* Templates of the C++ library are compiled into their users. */
            PATTERNS("std::*", "__gnu_cxx::*", "__interceptor_*", "__libc_start_*"),
            PATTERNS("vg_replace_*", "asan_*", "sanitizer_common*", "strdup.c:*", "strndup.c:*",
                     "allocatestack.c:*", "pthread_create.c:*", "pthread_once.*", "clone.S:*",
                     "clone3.S:*", "dlopen.c:*", "dlerror.c:*", "new_allocator.h:*",
                     "alloc_traits.h:*", "stl_*", "basic_string.*", "vector.tcc:*", "new_op*",
                     "tls_get_addr.S:*"),
        },
    [FRAME_DYNAMIC_LINKER] = {PATTERNS("ld-2*", "ld-linux*", "ld-musl*", "ld64.so*"), NULL,
                              PATTERNS("dl-*", "do-rel.h:*", "rtld*")},
    [FRAME_ALLOCATOR] = {.functions = PATTERNS("operator new*", "__rust_*alloc*", "__rdl_*alloc*")},
    [FRAME_NAMED_LIKE_ALLOCATOR] = {.functions = PATTERNS("*[aA]lloc*", "*memalign*",
                                                          "*[sS]tr*[dD]up*", "operator new*")},
    [FRAME_NAMED_LIKE_CONSTRUCTOR] = {.functions = PATTERNS("*[nN]ew*", "*[cC]reate*", "*[mM]ake*",
                                                            "*[oO]pen*", "*[lL]oad*", "*[cC]opy*",
                                                            "*[cC]lone*", "*[iI]nit*", "*[gG]et*",
                                                            "*[pP]arse*", "*printf*")},
    [FRAME_EVENT_LOOP] = {.functions = PATTERNS("*[lL]oop*", "*[dD]ispatch*", "g_main_context_*",
                                                "uv_run", "ev_run", "*asio::*run*")},
    [FRAME_CLLEAK] = {.modules = PATTERNS("clleak-worker", "libclleak-*")},
    [FRAME_LOADER] = {PATTERNS("libOpenCL*"), NULL, PATTERNS("ocl_icd_loader*")},
    [FRAME_BINDINGS] = {.modules = PATTERNS("libffi*", "_ctypes.*"),
                        .functions = PATTERNS("cl::*", "boost::compute::*", "alloc::*", "core::*")},
    [FRAME_CALL_FROM_GO] = {.functions = PATTERNS("_cgo_*", "runtime.asmcgocall*")},
    [FRAME_LANGUAGE_RUNTIME] = {.modules = PATTERNS(
                                    "python", "python[23]*", "libpython*", "libjvm.so", "node",
                                    "libnode*", "ruby", "libruby*", "libR.so", "libjulia*",
                                    "libcoreclr.so", "libclrjit.so", "mono", "libmono*")},
    [FRAME_SCRIPT_RUNNER] = {.functions = PATTERNS("_PyEval_EvalFrame*")},
    [FRAME_RUNTIME_CACHE] = {.functions =
                                 PATTERNS("PyObject_[GSH][ea][ts]AttrString", "PyObject_CallMethod",
                                          "PyUnicode_Intern*", "PySequence_Tuple",
                                          "_PyTuple_Resize", "PyImport_*")},
    [FRAME_INITIALISER] = {.functions = PATTERNS(
                               "pthread_once*", "__pthread_once*", "call_once", "g_once_impl",
                               "std::sync::once::Once::call*", "std::sys*::once::*::Once::call*",
                               "llvm::ManagedStaticBase::RegisterManagedStatic*", "call_init*",
                               "_dl_init*", "__libc_csu_init", "_GLOBAL__sub_I_*",
                               "__static_initialization_and_destruction_*")},
    [FRAME_BOTTOM] = {.functions = PATTERNS("main", "(below main)", "_start", "__libc_start_*",
                                            "start_thread", "clone", "clone3", "__clone",
                                            "__clone3", "thread_start")},
};

/* The first letter is compared before fnmatch is called, since a log can have a million frames. */
static bool matches(const char *text, Patterns patterns)
{
    for (; text && patterns && *patterns; patterns++)
        if ((**patterns == *text || **patterns == '*') && fnmatch(*patterns, text, 0) == 0)
            return true;
    return false;
}

/* "std::sort<int*>(int*, int*)" for the template "void std::sort<int*>(int*, int*)". */
static const char *without_return_type(const char *function)
{
    const char *name = function;
    int depth = 0;
    for (const char *at = function; at && *at && (depth > 0 || *at != '('); at++) {
        if (depth == 0 && *at == 'o' && strncmp(at, "operator", strlen("operator")) == 0)
            break; /* its name may hold a space or an angle bracket */
        depth += (*at == '<') - (*at == '>');
        if (depth == 0 && *at == ' ')
            name = at + 1;
    }
    return name;
}

bool frame_names_are(FrameNames names, FrameKind kind)
{
    return matches(names.module, kinds[kind].modules) ||
           (kinds[kind].functions &&
            matches(without_return_type(names.function), kinds[kind].functions)) ||
           matches(names.source, kinds[kind].sources) ||
           (kind == FRAME_RUNTIME && frame_names_are(names, FRAME_DYNAMIC_LINKER));
}

const char *const place_names[] = {"", "application", "opencl", NULL};
const char *const fate_names[] = {"", "lost", "held", "released", NULL};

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
