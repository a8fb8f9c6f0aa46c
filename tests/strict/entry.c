/* The entry points: each checks the objects that it is given, and passes the call on. */
#include "strict/strict.h"

#include <pthread.h>
#include <stdio.h>

void violation(const Call *call, const char *what)
{
    fprintf(stderr, "strict driver: %s %s\n", call_names[call->function], what);
    abort();
}

Word word_of(const Call *call, ParameterKind kind)
{
    const int index = parameter_index(call->id, kind);
    return index < 0 ? 0 : call->words[index];
}

static cl_int check_context(const Object *object, uint64_t *context)
{
    if (!*context)
        *context = object->context;
    return object->context && object->context != *context ? CL_INVALID_CONTEXT : CL_SUCCESS;
}

static cl_int find_list(Call *call, size_t index, uint64_t *context)
{
    const Word *list = AS(const Word *, call->words[index]);
    const cl_uint count = (cl_uint)call->words[index - 1];
    cl_int error = !list != !count ? CL_INVALID_VALUE : CL_SUCCESS;
    for (cl_uint i = 0; !error && i < count; i++) {
        call->objects[index] = object_at(call, list[i], call->parameters[index].type);
        error =
            call->objects[index] ? check_context(call->objects[index], context) : CL_INVALID_VALUE;
    }
    return error;
}

static cl_int find_objects(Call *call)
{
    uint64_t context = 0;
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; !error && call->parameters[i].kind; i++) {
        const Parameter *parameter = &call->parameters[i];
        if (parameter->kind == PARAM_HANDLES || parameter->kind == PARAM_WAITS) {
            error = find_list(call, i, &context);
        } else if (parameter->kind == PARAM_MEMORY) {
            call->objects[i] = object_at(call, call->words[i], OBJECT_SVM);
        } else if (parameter->kind == PARAM_HANDLE) {
            const bool is_buffer = i == 0 && call_records_command(call->function);
            call->objects[i] = object_at(call, call->words[i],
                                         is_buffer ? OBJECT_COMMAND_BUFFER : parameter->type);
            if (call->objects[i])
                error = check_context(call->objects[i], &context);
            else if (parameter->type != OBJECT_PLATFORM && parameter->type != OBJECT_DEVICE)
                error = CL_INVALID_VALUE;
        }
    }
    return error;
}

/* The pointers that this driver reads through. */
static bool lacks_a_pointer(const Call *call)
{
    if (call->id == CALL_clCreateProgramWithSource)
        return !call->words[2] || !*AS(const Word *, call->words[2]);
    if (call->id == CALL_clCreateProgramWithBinary)
        return !call->words[4] || !*AS(const Word *, call->words[4]);
    return call->id == CALL_clCreateContext && !call->objects[2];
}

static void check_kind_of_memory(const Call *call)
{
    const bool wants_unified = signatures[call->function].extension == EXTENSION_UNIFIED_MEMORY;
    for (size_t i = 0; i < MOST_PARAMETERS; i++)
        if (call->objects[i] && call->objects[i]->type == OBJECT_SVM &&
            (call->objects[i]->made_by != CALL_clSVMAlloc) != wants_unified)
            violation(call, "mixes shared virtual and unified shared memory");
}

static cl_int carry_out(Call *call)
{
    const Action action = signatures[call->id].action;
    cl_int error = signatures[call->id].since ? find_objects(call) : CL_INVALID_OPERATION;
    error = error ? error : lacks_a_pointer(call) ? CL_INVALID_VALUE : CL_SUCCESS;
    if (error)
        return error;
    check_kind_of_memory(call);
    error = planted_strike(call);
    error = error ? error : ranges_check(call);
    if (error)
        return error;
    for (size_t i = 0; i < MOST_PARAMETERS; i++)
        if (call->objects[i])
            call->objects[i]->was_in[call->id] = true;
    if (call->id == CALL_clFinish || call->id == CALL_clWaitForEvents)
        commands_wait(call);
    if (signatures[call->function].extension == EXTENSION_COMMAND_BUFFER &&
        !call_is_minor(call->id))
        return recording_change(call);
    return action == ACTION_QUERY     ? queries_answer(call)
           : action == ACTION_ENQUEUE ? commands_enqueue(call)
                                      : objects_change(call);
}

static void *extension_function(const char *name);

/* A recorded command gets the arguments of its core call, less its sync points. */
static cl_int take_core_arguments(const Call *call, const Word *given, Word *words)
{
    for (size_t i = 0; call->parameters[i].kind; i++) {
        const int position = call_position(call->function, i, true);
        words[i] = position < 0 ? 0 : given[position];
    }
    if (!call_records_command(call->function))
        return CL_SUCCESS;
    Object *buffer = object_at(call, words[0], OBJECT_COMMAND_BUFFER);
    Word *points = words + parameter_index(call->id, PARAM_WAITS) - 1;
    if (!(cl_uint)points[0] != !points[1] ||
        (points[1] && *AS(cl_uint *, points[1]) > buffer->sync_points))
        return CL_INVALID_VALUE;
    if (points[2])
        *AS(cl_uint *, points[2]) = ++buffer->sync_points;
    memset(points, 0, 3 * sizeof *points);
    return CL_SUCCESS;
}

static Word enter(CallId id, const Word *given)
{
    Word words[MOST_PARAMETERS];
    static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP; /* for callbacks */
    Call call = {call_core(id), id, signatures[call_core(id)].parameters, .words = words};
    pthread_mutex_lock(&lock);
    const uint64_t terminated = terminated_context;
    cl_int error = take_core_arguments(&call, given, words);
    error = error ? error : carry_out(&call);
    if (terminated && call.objects[0] && call.objects[0]->context == terminated)
        error = CL_OUT_OF_RESOURCES;
    pthread_mutex_unlock(&lock);
    cl_int *errcode = AS(cl_int *, word_of(&call, PARAM_ERRCODE));
    if (errcode)
        *errcode = error;
    if (id == CALL_clGetExtensionFunctionAddressForPlatform)
        return (Word)extension_function(AS(const char *, given[1]));
    return call_returns_status(id) ? (Word)error : call.made ? object_word(call.made) : 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses, performance-no-int-to-ptr) */
#define GIVE_STATUS return
#define GIVE_ERRCODE return
#define GIVE_POINTER return
#define GIVE_NOTHING

#define CALL(name, type, failure, row, parameters, arguments)                                      \
    static type CL_API_CALL strict_##name parameters                                               \
    {                                                                                              \
        const volatile Word result = enter(CALL_##name, ROW_WORDS row);                            \
        GIVE_##failure(type) result;                                                               \
    }
#define ALL_CALLS
#include "protocol/calls.def"
#undef CALL
/* NOLINTEND(bugprone-macro-parentheses, performance-no-int-to-ptr) */

static void *const functions[CALL_IDS] = {
#define CALL(name, ...) [CALL_##name] = (void *)strict_##name,
#define ALL_CALLS
#include "protocol/calls.def"
#undef CALL
};

const cl_icd_dispatch dispatch = {
#define CALL(name, ...) .name = strict_##name,
#include "protocol/calls.def"
#undef CALL
};

static void *extension_function(const char *name)
{
    const CallId id = call_by_name(name);
    return signatures[id].extension ? functions[id] : NULL;
}

__attribute__((visibility("default"))) void *CL_API_CALL
clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)strict_clGetPlatformIDs;
    return strcmp(name, "clGetPlatformInfo") == 0 ? (void *)strict_clGetPlatformInfo : NULL;
}
