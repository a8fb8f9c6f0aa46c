#include "target/layer/wrappers.h"

#include "target/layer/arguments.h"
#include "target/layer/call_log.h"
#include "target/layer/tally.h"
#include "target/layer/trampoline.h"

#include <stdatomic.h>
#include <string.h>

cl_icd_dispatch beneath;
static _Atomic(Function) extensions_beneath[CALL_IDS];

static void *wrap_extension(const Call *call, const char *name, void *function);

/* Retaining or releasing a root device does nothing. */
static bool has_count(ObjectType type, void *object)
{
    if (type != OBJECT_DEVICE)
        return true;
    cl_device_id parent = NULL;
    const size_t size = sizeof(cl_device_id);
    if (beneath.clGetDeviceInfo(object, CL_DEVICE_PARENT_DEVICE, size, &parent, NULL) != CL_SUCCESS)
        beneath.clGetDeviceInfo(object, CL_DEVICE_PARENT_DEVICE_EXT, size, &parent, NULL);
    return parent != NULL;
}

/* `list` is an array of handles of any type. */
static void *handle_at(const void *list, cl_uint index)
{
    void *object;
    memcpy(&object, (const char *)list + index * sizeof object, sizeof object);
    return object;
}

static void change_each(Call *call, bool done, CountChange change, ObjectType type,
                        const void *list, const cl_uint *count)
{
    for (cl_uint i = 0; done && list && i < *count; i++)
        tally_change(call, change, type, handle_at(list, i));
}

static void releasing_each(const Call *call, ObjectType type, const void *list, cl_uint count)
{
    for (cl_uint i = 0; list && i < count; i++)
        tally_releasing(call, type, handle_at(list, i));
}

static void note_enqueued(Call *call, bool done, const cl_event *event)
{
    call->enqueued = done;
    if (done && event)
        tally_change(call, CHANGE_CREATED, OBJECT_EVENT, *event);
}

static cl_bool note_blocking(Call *call, cl_bool blocking)
{
    call->blocks = blocking;
    return blocking;
}

#undef CALLS_BACK
#define CALLS_BACK(function)                                                                       \
    (call.outer == IN_APPLICATION ? CALLBACK_STAND_IN(function) : (function))
#undef WAITS_IF
#define WAITS_IF(blocking) note_blocking(&call, blocking)

/* By how a call reports failure: how its result is kept, judged and handed back. */
#define KEEP_STATUS(Type) Type result =
#define KEEP_ERRCODE(Type) Type result =
#define KEEP_POINTER(Type) Type result =
#define KEEP_NOTHING(Type)
#define DONE_STATUS (result == CL_SUCCESS)
#define DONE_ERRCODE (result != NULL) /* a link that fails may still return a program */
#define DONE_POINTER (result != NULL)
#define DONE_NOTHING true
#define RESULT_STATUS result
#define RESULT_ERRCODE result
#define RESULT_POINTER result
#define RESULT_NOTHING

/* By its effect: what comes before it, and what after. */
#define BEFORE_NONE
#define AFTER_NONE
#define BEFORE_CREATES(type)
#define AFTER_CREATES(type) tally_change(&call, CHANGE_CREATED, OBJECT_##type, result)
#define BEFORE_FILLS(type, list, count)                                                            \
    cl_uint filled = 0;                                                                            \
    (count) = (list) && !(count) ? &filled : (count)
#define AFTER_FILLS(type, list, count)                                                             \
    change_each(&call, done, CHANGE_CREATED, OBJECT_##type, list, count)
#define BEFORE_RETAINS(type, object) const bool counts = has_count(OBJECT_##type, object)
#define AFTER_RETAINS(type, object)                                                                \
    tally_change(&call, CHANGE_RETAINED, OBJECT_##type, (done && counts) ? (object) : NULL)
#define BEFORE_RELEASES(type, object)                                                              \
    BEFORE_RETAINS(type, object);                                                                  \
    tally_releasing(&call, OBJECT_##type, object)
#define AFTER_RELEASES(type, object)                                                               \
    tally_change(&call, CHANGE_RELEASED, OBJECT_##type, (done && counts) ? (object) : NULL)
#define BEFORE_ENQUEUES
#define AFTER_ENQUEUES note_enqueued(&call, done, event)
#define BEFORE_ENQUEUES_FREE                                                                       \
    releasing_each(&call, OBJECT_SVM, pfn_free_func ? NULL : svm_pointers, num_svm_pointers)
#define AFTER_ENQUEUES_FREE                                                                        \
    AFTER_ENQUEUES;                                                                                \
    change_each(&call, (done && !pfn_free_func), CHANGE_RELEASED, OBJECT_SVM, svm_pointers,        \
                &num_svm_pointers)
#define BEFORE_ENQUEUES_MAP(change, at) BEFORE_REGION_##change(at)
#define BEFORE_REGION_CREATED(at)
#define BEFORE_REGION_RELEASED(at) tally_releasing(&call, OBJECT_REGION, at)
#define AFTER_ENQUEUES_MAP(change, at)                                                             \
    AFTER_ENQUEUES;                                                                                \
    tally_change(&call, CHANGE_##change, OBJECT_REGION, done ? (at) : NULL)
#define BEFORE_LOOKS_UP(name)
#define AFTER_LOOKS_UP(name) result = wrap_extension(&call, name, result)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define CALL(name, Type, report, effect, parameters, arguments)                                    \
    static Type CL_API_CALL wrap_##name parameters                                                 \
    {                                                                                              \
        Call call;                                                                                 \
        tally_begin(&call, CALL_##name, __builtin_return_address(0));                              \
        NOTE_ARGUMENTS arguments;                                                                  \
        BEFORE_##effect;                                                                           \
        const bool logged = calls_are_logged && call.outer == IN_APPLICATION;                      \
        if (logged)                                                                                \
            call_log_before(CALL_##name, CALL_WORDS arguments);                                    \
        KEEP_##report(Type) BENEATH(name) arguments;                                               \
        const bool done = DONE_##report;                                                           \
        call.failed = !done;                                                                       \
        if (logged)                                                                                \
            call_log_after(CALL_##name, CALL_WORDS arguments, (uintptr_t)RESULT_##report + 0,      \
                           !done);                                                                 \
        AFTER_##effect;                                                                            \
        tally_end(&call);                                                                          \
        return RESULT_##report;                                                                    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define BENEATH(name) beneath.name
#include "common/calls.def"
#undef BENEATH
#define BENEATH(name) ((__typeof__(&wrap_##name))atomic_load(&extensions_beneath[CALL_##name]))
#include "common/extension_calls.def"
#undef CALL

const cl_icd_dispatch wrappers = {
#define CALL(name, ...) .name = wrap_##name,
#include "common/calls.def"
#undef CALL
};

static const Function extension_wrappers[CALL_IDS] = {
#define CALL(name, ...) [CALL_##name] = (Function)wrap_##name,
#include "common/extension_calls.def"
#undef CALL
};

/* Those that are in the dispatch table too. A loader may answer for them with its own function or
 * with the driver's, and either way the table leads to the same code. */
static const Function dispatch_wrappers[CALL_IDS] = {
#define CALL(name, ...) [CALL_##name] = (Function)wrap_##name,
#include "common/calls.def"
#undef CALL
};

Function wrapper_of(CallId id)
{
    return dispatch_wrappers[id];
}

static bool may_change_counts(const char *name)
{
    static const char *const verbs[] = {"Create", "Enqueue", "Import", "Remap",
                                        "Retain", "Release", "Alloc",  "Free"};
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++)
        if (strstr(name, verbs[i]))
            return !strstr(name, "Info");
    return false;
}

/* A wrapper goes on to one function, so of two drivers' only the first is counted. */
static bool claim_wrapper(CallId id, Function function)
{
    Function held = NULL;
    return extension_wrappers[id] &&
           (atomic_compare_exchange_strong(&extensions_beneath[id], &held, function) ||
            held == function);
}

static void *wrap_extension(const Call *call, const char *name, void *function)
{
    if (!function || call->outer != IN_APPLICATION)
        return function;
    const CallId id = call_by_name(name);
    if (dispatch_wrappers[id])
        return (void *)dispatch_wrappers[id];
    if (claim_wrapper(id, (Function)function))
        return (void *)extension_wrappers[id];
    if (may_change_counts(name))
        tally_gap(GAP_EXTENSION, name);
    return (void *)trampoline_to_driver((Function)function);
}
