/* A wrapper for each call of the table. It follows where the thread is, and tells the observer,
 * where there is one, what the call's row says that it has changed. */
#include "protocol/unrecorded.h"
#include "target/layer/layer.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define AS(type, word) ((type *)(word))

/* A call, and what its wrapper keeps until the driver returns. */
typedef struct {
    Call call;
    bool is_observed, is_logged, has_count;
    /* The driver writes these through the layer's own pointers where the caller gave NULL. */
    cl_int own_error, *error;
    cl_uint own_filled, *filled;
} Wrapping;

static const Observer *observer;
static Dispatch beneath;
static _Atomic(Function) looked_up[CALL_IDS];

/* In any other model, each thread's first use would allocate. */
static _Thread_local CallId own_place __attribute__((tls_model("initial-exec")));

CallId layer_move(CallId place)
{
    CallId *current = observer ? observer->place() : &own_place;
    const CallId before = *current;
    *current = place;
    return before;
}

Callback layer_enter_callback(Callback callback)
{
    Callback *current = observer && observer->callback ? observer->callback() : &callback;
    const Callback before = *current;
    *current = callback;
    return before;
}

void layer_gap(Gap gap, const char *name)
{
    if (observer)
        observer->gap(gap, name);
}

static Function dispatched(CallId id)
{
    const int index = call_dispatch_index(id);
    return index < 0 ? NULL : beneath.entries[index];
}

/* A loader may answer for a call of the dispatch table with its own function or with the driver's,
 * and either way the table leads to the same code. Any other wrapper goes on to one function, so of
 * two drivers' only the first is counted. */
static Function wrap_extension(const char *name, Function function)
{
    const CallId id = call_by_name(name);
    Function held = NULL;
    if (id && (dispatched(id) || atomic_compare_exchange_strong(&looked_up[id], &held, function) ||
               held == function))
        return layer_wrapper(id);
    return trampoline_to(function, IN_DRIVER, signatures[id].action == ACTION_QUERY ? NULL : name);
}

/* Retaining or releasing a root device does nothing. */
static bool is_sub_device(cl_device_id device)
{
    cl_device_id parent = NULL;
    const size_t size = sizeof(cl_device_id);
    if (beneath.named.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, size, &parent, NULL))
        beneath.named.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE_EXT, size, &parent, NULL);
    return parent != NULL;
}

/* The objects that an argument stands for, as an array of handles. */
typedef struct {
    const void *handles;
    cl_uint count;
    ObjectType type;
} Objects;

static void *object_at(Objects objects, cl_uint index)
{
    void *object;
    memcpy(&object, (const char *)objects.handles + index * sizeof object, sizeof object);
    return object;
}

/* The objects on which this parameter has its effect. */
static Objects affected(const Call *call, size_t index)
{
    const Parameter *parameter = &signatures[call->id].parameters[index];
    const uintptr_t *argument = &call->arguments[index];
    if (parameter->effect == EFFECT_MAPS || parameter->effect == EFFECT_UNMAPS)
        return (Objects){argument, 1, OBJECT_REGION};
    if (parameter->kind == PARAM_HANDLE)
        return (Objects){argument, 1, parameter->type};
    const int callback = parameter_index(call->id, PARAM_CALLBACK);
    const bool applies = *argument && (callback < 0 || !call->arguments[callback]);
    return (Objects){AS(void, *argument), applies ? (cl_uint)argument[-1] : 0, parameter->type};
}

static CountChange change_of(Effect effect)
{
    return effect == EFFECT_MAPS      ? CHANGE_CREATED
           : effect == EFFECT_RETAINS ? CHANGE_RETAINED
                                      : CHANGE_RELEASED;
}

static void report_releases(const Call *call, __typeof__(observer->releasing) hook)
{
    const Parameter *parameters = signatures[call->id].parameters;
    for (size_t i = 0; hook && parameters[i].kind; i++) {
        if (!parameters[i].effect || change_of(parameters[i].effect) != CHANGE_RELEASED)
            continue;
        const Objects objects = affected(call, i);
        for (cl_uint k = 0; k < objects.count; k++)
            if (object_at(objects, k))
                hook(call, objects.type, object_at(objects, k));
    }
}

static void report(const Call *call, CountChange change, Objects objects)
{
    for (cl_uint i = 0; i < objects.count; i++)
        if (object_at(objects, i))
            observer->change(call, change, objects.type, object_at(objects, i));
}

static void report_changes(const Wrapping *wrapping)
{
    const Call *call = &wrapping->call;
    const Signature *signature = &signatures[call->id];
    for (size_t i = 0; signature->parameters[i].kind; i++) {
        const Parameter *parameter = &signature->parameters[i];
        const void *given = AS(void, call->arguments[i]);
        if (parameter->effect && wrapping->has_count)
            report(call, change_of(parameter->effect), affected(call, i));
        else if (parameter->kind == PARAM_NEW_EVENT && given)
            report(call, CHANGE_CREATED, (Objects){given, 1, OBJECT_EVENT});
        else if (parameter->kind == PARAM_NEW_HANDLES && given)
            report(call, CHANGE_CREATED, (Objects){given, *wrapping->filled, parameter->type});
    }
    if (signature->makes)
        report(call, CHANGE_CREATED,
               (Objects){&call->result, 1, object_counted_as(signature->makes)});
}

/* Prepares the wrapper's parameters, which are at `addresses`, for the driver. */
static void prepare(Wrapping *wrapping, void *const *addresses)
{
    const Parameter *parameters = signatures[wrapping->call.id].parameters;
    for (size_t i = 0; parameters[i].kind; i++) {
        const uintptr_t word = wrapping->call.arguments[i];
        if (parameters[i].effect && parameters[i].type == OBJECT_DEVICE && wrapping->is_observed) {
            wrapping->has_count = is_sub_device(AS(void, word));
        } else if (parameters[i].kind == PARAM_CALLBACK && word) {
            const Function trampoline =
                trampoline_to((Function)AS(void, word), IN_APPLICATION, NULL);
            memcpy(addresses[i], &trampoline, sizeof trampoline);
        } else if (parameters[i].kind == PARAM_ERRCODE) {
            cl_int **error = addresses[i];
            wrapping->error = *error = *error ? *error : &wrapping->own_error;
        } else if (parameters[i].kind == PARAM_NEW_HANDLES && word) {
            cl_uint **filled = addresses[i + 1];
            wrapping->filled = *filled = *filled ? *filled : &wrapping->own_filled;
        }
    }
}

/* Returns the function that the call goes on to. */
static Function enter(Wrapping *wrapping, CallId id, const void *caller, const uintptr_t *arguments,
                      void *const *addresses)
{
    const CallId outer = layer_move(id);
    *wrapping = (Wrapping){.call = {id, caller, outer, arguments, .beneath = &beneath.named},
                           .is_observed = outer == IN_APPLICATION && observer,
                           .is_logged = outer == IN_APPLICATION && calls_are_logged,
                           .has_count = true};
    if (wrapping->is_observed && observer->begin)
        observer->begin(&wrapping->call);
    if (wrapping->is_observed)
        report_releases(&wrapping->call, observer->releasing);
    if (outer == IN_APPLICATION)
        prepare(wrapping, addresses);
    if (wrapping->is_logged)
        call_log_add(&wrapping->call, false);
    const Function function = dispatched(id);
    return function ? function : looked_up[id];
}

/* An object that comes with an error is the driver's, except the program of a link that failed. */
static bool has_failed(const Wrapping *wrapping, uintptr_t result)
{
    const CallId id = wrapping->call.id;
    if (signatures[id].fails_by == FAILS_BY_STATUS || signatures[id].fails_by == FAILS_BY_NOTHING)
        return result != CL_SUCCESS;
    const cl_int error = wrapping->error ? *wrapping->error : CL_SUCCESS;
    return !result || (error && !(id == CALL_clLinkProgram && error == CL_LINK_PROGRAM_FAILURE));
}

/* Returns what the caller is to get. */
static uintptr_t leave(Wrapping *wrapping, uintptr_t result)
{
    Call *call = &wrapping->call;
    call->result = result;
    call->failed = has_failed(wrapping, result);
    if (wrapping->is_logged)
        call_log_add(call, true);
    if (wrapping->is_observed)
        report_releases(call, observer->released);
    if (wrapping->is_observed && !call->failed)
        report_changes(wrapping);
    const bool looks_up = call->id == CALL_clGetExtensionFunctionAddress ||
                          call->id == CALL_clGetExtensionFunctionAddressForPlatform;
    if (looks_up && result && call->outer == IN_APPLICATION) {
        const char *name = AS(char, call->arguments[parameter_index(call->id, PARAM_TEXT)]);
        result = (uintptr_t)wrap_extension(name, (Function)AS(void, result));
    }
    if (wrapping->is_observed)
        observer->end(call);
    layer_move(call->outer);
    return result;
}

/* NOLINTBEGIN(bugprone-macro-parentheses, performance-no-int-to-ptr) */
#define FINISH_STATUS(Type, call) return (Type)leave(&wrapping, (uintptr_t)call)
#define FINISH_ERRCODE FINISH_STATUS
#define FINISH_POINTER FINISH_STATUS
#define FINISH_NOTHING(Type, call) call, leave(&wrapping, CL_SUCCESS)

#define CALL(name, Type, report, row, parameters, arguments)                                       \
    static Type CL_API_CALL wrap_##name parameters                                                 \
    {                                                                                              \
        Wrapping wrapping;                                                                         \
        const Function function = enter(&wrapping, CALL_##name, __builtin_return_address(0),       \
                                        ROW_WORDS row, ROW_ADDRESSES row);                         \
        FINISH_##report(Type, ((__typeof__(&wrap_##name))function)arguments);                      \
    }
#define ALL_CALLS
#include "protocol/calls.def"
#undef CALL
/* NOLINTEND(bugprone-macro-parentheses, performance-no-int-to-ptr) */

Function layer_wrapper(CallId id)
{
    static const Function wrappers[CALL_IDS] = {
#define CALL(name, ...) [CALL_##name] = (Function)wrap_##name,
#define ALL_CALLS
#include "protocol/calls.def"
#undef CALL
    };
    return wrappers[id];
}

const Dispatch *layer_start(const Dispatch *target)
{
    static Dispatch wrappers;
    for (CallId id = (CallId)FIRST_CALL; id < CALL_IDS; id++)
        if (call_dispatch_index(id) >= 0)
            wrappers.entries[call_dispatch_index(id)] = layer_wrapper(id);
    beneath = *target;
    call_log_start();
    observer = dlsym(RTLD_DEFAULT, OBSERVER_SYMBOL);
    if (!observer)
        unrecorded_report(0);
    else if (observer->attach)
        observer->attach(&beneath.named);
    return &wrappers;
}
