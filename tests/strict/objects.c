/* Objects: their lives, and the calls that change them. */
#include "strict/strict.h"

enum { POOL = 1 << 12, SPAN_BITS = 32 };

/* Regions and shared virtual memory get addresses from here on, where nothing is mapped. */
static const Word FIRST_ADDRESS = (Word)1 << 45;

Object the_platform = {&dispatch, OBJECT_PLATFORM, .references = 1};
Object the_device = {&dispatch, OBJECT_DEVICE, .references = 1};
Object the_neighbour = {&dispatch, OBJECT_DEVICE, .references = 1};
uint64_t terminated_context;
static Object pool[POOL];

__attribute__((constructor)) static void make_pool_resident(void)
{
    explicit_bzero(pool, sizeof pool);
}

static bool is_address(ObjectType type)
{
    return type == OBJECT_SVM || type == OBJECT_REGION;
}

Word object_word(const Object *object)
{
    return is_address(object->type) ? FIRST_ADDRESS + ((Word)(object - pool) << SPAN_BITS)
                                    : (Word)object;
}

Object *object_at(const Call *call, Word word, ObjectType type)
{
    const Word place = (word - FIRST_ADDRESS) >> SPAN_BITS;
    Object *object = !is_address(type) ? AS(Object *, word) : place < POOL ? &pool[place] : NULL;
    if (object && object->references == 0)
        violation(call, "was given an object that is released");
    return object && handle_fits(object->type, type) ? object : NULL;
}

/* Places are taken in turn, so that a released handle stays recognisable for long. */
Object *object_new(const Call *call, ObjectType type)
{
    static uint64_t serial;
    const uint64_t first = serial;
    while (pool[++serial % POOL].references > 0)
        if (serial - first > POOL)
            violation(call, "finds too many objects alive");
    Object *object = &pool[serial % POOL];
    const Object *from = call->objects[0];
    *object = (Object){&dispatch, type, 1, serial, malloc(1), call->id, .storage = serial};
    object->context = type == OBJECT_CONTEXT ? serial : from ? from->context : 0;
    object->device = call->id == CALL_clCreateContext ? call->objects[2]
                     : from                           ? from->device
                                                      : &the_device;
    object->first_device = call->id == CALL_clCreateContext ? *AS(Object **, call->words[2])
                           : from                           ? from->first_device
                                                            : NULL;
    object->flags = word_of(call, PARAM_FLAGS);
    return object;
}

void object_release(const Call *call, Object *object)
{
    if (!object || object == &the_device || --object->references > 0)
        return;
    if (object->maps > 0)
        violation(call, "releases memory that is mapped");
    if (object->unset)
        violation(call, "releases a user event that has no status");
    if (call->id == CALL_clSVMFree && commands_use(object))
        violation(call, "frees memory that a command uses");
    free(object->block);
}

static void read_source(const Call *call, Object *program)
{
    const char *source = *AS(const char **, call->words[2]);
    const char *kernel = strstr(source, "kernel void");
    for (const char *at = kernel ? strchr(kernel, '(') : NULL; at && *at && *at != ')'; at++)
        program->arity += *at == ',' || *at == '(';
    program->has_error = strstr(source, "undeclared") != NULL;
}

static cl_bitfield queue_flags(const cl_queue_properties *properties)
{
    for (; properties && *properties; properties += 2)
        if (*properties == CL_QUEUE_PROPERTIES)
            return properties[1];
    return 0;
}

static void describe(const Call *call, Object *made)
{
    const Object *from = call->objects[0];
    made->unset = call->id == CALL_clCreateUserEvent;
    if (call->id == CALL_clCreateCommandQueueWithProperties)
        made->flags = queue_flags(AS(const cl_queue_properties *, call->words[2]));
    if (call->id == CALL_clCreateProgramWithSource)
        read_source(call, made);
    if (call->id == CALL_clCreateProgramWithBinary)
        memcpy(&made->options, *AS(const void **, call->words[4]), sizeof made->options);
    if (call->id == CALL_clCreateContextFromType && call->words[1] & CL_DEVICE_TYPE_GPU &&
        has_neighbour())
        violation(call, "takes in a device that was not chosen");
    made->built =
        call->id == CALL_clLinkProgram || call->id == CALL_clCreateProgramWithBuiltInKernels;
    if (made->type == OBJECT_KERNEL)
        made->arity = from->arity;
    if (call->id == CALL_clCloneKernel) {
        made->arguments_set = from->arguments_set;
        memcpy(made->arguments, from->arguments, sizeof made->arguments);
        memcpy(made->argument_serials, from->argument_serials, sizeof made->argument_serials);
    }
    ranges_describe(call, made);
}

static cl_int fill_list(const Call *call, size_t index)
{
    Word *list = AS(Word *, call->words[index]);
    const cl_uint count = call->id == CALL_clCreateSubDevices && list ? call->words[index - 1] : 1;
    for (cl_uint i = 0; list && i < count; i++) {
        Object *made = object_new(call, call->parameters[index].type);
        describe(call, made);
        list[i] = (Word)made;
    }
    if (call->words[index + 1])
        *AS(cl_uint *, call->words[index + 1]) = count;
    return CL_SUCCESS;
}

static cl_int set_argument(const Call *call)
{
    Object *kernel = call->objects[0], *given = call->objects[2];
    const cl_uint index = (cl_uint)call->words[1];
    if (index >= KERNEL_ARGUMENTS || (kernel->arity && index >= kernel->arity))
        return CL_INVALID_ARG_INDEX;
    if (call->id == CALL_clSetKernelArg) {
        Word value = 0;
        if (call->words[3] && call->words[2] == sizeof value)
            memcpy(&value, AS(const void *, call->words[3]), sizeof value);
        const bool is_handle = value >= (Word)pool && value < (Word)(pool + POOL);
        given = is_handle ? object_at(call, value, AS(Object *, value)->type) : NULL;
        kernel->has_local |= !call->words[3] && call->words[2] != sizeof value;
    }
    kernel->arguments_set |= 1U << index;
    kernel->arguments[index] = given;
    kernel->argument_serials[index] = given ? given->serial : 0;
    return CL_SUCCESS;
}

static void check_options(const Call *call, Object *program)
{
    const char *options = call->words[3] ? AS(const char *, call->words[3]) : "";
    uint64_t hash = 1;
    for (const char *at = options; *at; at++) {
        hash = hash * 131 + (unsigned char)*at;
        if (at > options && at[-1] != ' ')
            continue;
        const bool takes_value = *at == '-' && (at[1] == 'D' || at[1] == 'I');
        if (takes_value && (at[2] != ' ' || at[3] == '-'))
            violation(call, "has -D or -I without a space and a value");
    }
    if (program->made_by == CALL_clCreateProgramWithBinary && program->options != hash)
        violation(call, "builds a binary with other options than its original's");
    program->options = call->id == CALL_clLinkProgram ? 0 : hash;
}

static cl_int build(const Call *call, Object *program)
{
    check_options(call, program);
    program->built = !program->has_error;
    void (*notify)(Object *, Word) = AS(void (*)(Object *, Word), word_of(call, PARAM_CALLBACK));
    if (notify)
        notify(program, word_of(call, PARAM_USER_DATA));
    return program->built ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
}

cl_int objects_change(Call *call)
{
    const Signature *signature = &signatures[call->id];
    Object *first = call->objects[0];
    const int list = parameter_index(call->id, PARAM_NEW_HANDLES);
    const bool makes_kernel =
        call->id == CALL_clCreateKernel || call->id == CALL_clCreateKernelsInProgram;
    if (makes_kernel && !first->built)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    if (list >= 0)
        return fill_list(call, (size_t)list);
    if (signature->makes)
        describe(call, call->made = object_new(call, signature->makes));
    if (signature->action == ACTION_BUILD)
        return build(call, call->made ? call->made : first);
    if (signature->action == ACTION_RETAIN && first && first != &the_device)
        first->references++;
    if (signature->action == ACTION_RELEASE || call->id == CALL_clSVMFree)
        object_release(call, call->objects[call->id == CALL_clSVMFree]);
    if (call->id == CALL_clSetUserEventStatus) {
        if (!first->unset || (cl_int)call->words[1] > CL_COMPLETE)
            return CL_INVALID_OPERATION;
        first->unset = false;
        if ((cl_int)call->words[1] < 0 && commands_await(first))
            terminated_context = first->context;
    }
    if (call->id == CALL_clSetKernelArg || call->id == CALL_clSetKernelArgSVMPointer)
        return set_argument(call);
    return CL_SUCCESS;
}
