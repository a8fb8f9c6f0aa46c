#include "target/worker/worker.h"

#include "protocol/mistakes.h"

#include <dlfcn.h>
#include <string.h>

/* Every parameter is a pointer or an integer. Linux's 64-bit calling conventions pass each as a
 * word, and let a function ignore further ones. */
typedef Word (*AnyCall)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                        Word, Word, Word, Word);

static AnyCall functions[CALL_IDS];
static bool has_properties;
static cl_uint sync_point, varied;

void marshal_open(cl_platform_id platform, cl_device_id device)
{
    if (sizeof(Word) < sizeof(cl_ulong))
        refuse("sequences of calls can be run only by a 64-bit build");
    __typeof__(clGetExtensionFunctionAddressForPlatform) *look_up =
        dlsym(RTLD_DEFAULT, "clGetExtensionFunctionAddressForPlatform");
    for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++)
        if (signatures[call].since && (look_up || !signatures[call].extension))
            functions[call] =
                (AnyCall)(signatures[call].extension ? look_up(platform, call_names[call])
                                                     : dlsym(RTLD_DEFAULT, call_names[call]));
    has_properties = commands_have_properties(dlsym(RTLD_DEFAULT, "clGetDeviceInfo"), device);
}

void marshal_next_iteration(void)
{
    varied = (varied + VARYING_STRIDE) % VARYING_RANGE;
}

Word marshal_invoke(CallId call, const Word words[MOST_PARAMETERS])
{
    if (!functions[call])
        return call_returns_status(call) ? (Word)CL_INVALID_OPERATION : 0;
    const Word *w = words;
    const CallId outer = thread_place;
    thread_place = call;
    const Word result = functions[call](w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9],
                                        w[10], w[11], w[12], w[13], w[14], w[15]);
    thread_place = outer;
    return result;
}

static void CL_CALLBACK do_nothing(void)
{
}

static void CL_CALLBACK free_pointers(cl_command_queue queue, cl_uint count, void **pointers,
                                      void *context)
{
    (void)queue;
    for (cl_uint i = 0; i < count; i++)
        (void)INVOKE(clSVMFree, (Word)context, (Word)pointers[i]);
}

static size_t host_room(Value value)
{
    return value.kind != VALUE_HOST
               ? 0
               : (value.number + value.length) / HOST_ALIGNMENT * HOST_ALIGNMENT + HOST_ALIGNMENT;
}

size_t step_host_size(const CallStep *step)
{
    size_t size = 0;
    for (size_t i = 0; i < MOST_PARAMETERS; i++)
        size += host_room(step->arguments[i]);
    return size;
}

static Word *reserve(Marshalled *call, size_t count)
{
    Word *room = call->scratch + call->used;
    call->used += count;
    memset(room, 0, count * sizeof *room);
    return room;
}

static Word address_of(Marshalled *call, Word word)
{
    Word *room = reserve(call, 1);
    *room = word;
    return (Word)room;
}

static Word plain(const Marshalled *call, Value value)
{
    if (value.kind == VALUE_HANDLE)
        return call->objects[value.number] + value.length;
    return value.kind == VALUE_BYTES ? (Word)(call->sequence->bytes + value.number) : value.number;
}

static Word list(Marshalled *call, const CallStep *step, size_t index)
{
    const ParameterKind kind = signatures[step->call].parameters[index].kind;
    const Value *value = &step->arguments[index];
    Word *items = reserve(call, value->length);
    for (size_t i = 0; kind != PARAM_NEW_HANDLES && i < value->length; i++)
        items[i] = plain(call, step_given_item(call->sequence, step, index, i));
    if (kind == PARAM_FORMAT) {
        const cl_image_format format = {(cl_channel_order)items[0], (cl_channel_type)items[1]};
        memcpy(items, &format, sizeof format);
    } else if (kind == PARAM_IMAGE_DESC) {
        cl_image_desc desc = {(cl_mem_object_type)items[DESC_TYPE],
                              items[DESC_WIDTH],
                              items[DESC_HEIGHT],
                              items[DESC_DEPTH],
                              items[DESC_ARRAY_SIZE],
                              items[DESC_ROW_PITCH],
                              .image_slice_pitch = items[DESC_SLICE_PITCH]};
        memcpy(&desc.buffer, &items[DESC_BUFFER], sizeof desc.buffer);
        return (Word)memcpy(reserve(call, sizeof desc / sizeof(Word)), &desc, sizeof desc);
    }
    return (Word)items;
}

static Word binary(const Marshalled *call, ParameterKind kind, Value value)
{
    static unsigned char room[16 << 20];
    const unsigned char *bytes = room;
    const Word program = call->objects[value.number];
    size_t size = 0;
    if (kind == PARAM_BINARY_SIZES) {
        (void)INVOKE(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, (Word)&size);
        if (size == 0 || size > sizeof room ||
            INVOKE(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof bytes, (Word)&bytes))
            size = 0;
    }
    return kind == PARAM_BINARY_SIZES ? size : (Word)bytes;
}

static Word varying(Marshalled *call, ParameterKind kind, Value value)
{
    enum { TEXT_WORDS = 4 };
    if (kind != PARAM_TEXT)
        return kind == PARAM_DATA ? address_of(call, varied) : value.number + varied;
    char *options = (char *)reserve(call, TEXT_WORDS);
    snprintf(options, TEXT_WORDS * sizeof(Word), VARYING_OPTIONS, varied);
    return (Word)options;
}

static Word argument(Marshalled *call, const CallStep *step, size_t index)
{
    const ParameterKind kind = signatures[step->call].parameters[index].kind;
    const Value given = step_given(step, index), *value = &given;
    if (kind == PARAM_ERRCODE)
        return (Word)&call->error;
    if (kind == PARAM_BINARY_SIZES || (kind == PARAM_BINARIES && !value_is_null(given))) {
        const Value item = step_given_item(call->sequence, step, index, 0);
        return address_of(call,
                          item.kind == VALUE_BINARY ? binary(call, kind, item) : plain(call, item));
    }
    if (step_records(step) && kind == PARAM_NEW_EVENT)
        return (Word)&sync_point;
    if (step_records(step) && kind == PARAM_WAITS && value->kind == VALUE_LIST) {
        const Word wrong = step_given_item(call->sequence, step, index, 0).number;
        return address_of(call, wrong ? wrong : sync_point);
    }
    switch (value->kind) {
    case VALUE_VARYING:
        return varying(call, kind, *value);
    case VALUE_LIST:
        return list(call, step, index);
    case VALUE_HOST:
        call->host += host_room(*value);
        return (Word)(call->host - host_room(*value) + value->number);
    case VALUE_CALLBACK:
        return step->call == CALL_clEnqueueSVMFree ? (Word)free_pointers : (Word)do_nothing;
    case VALUE_HANDLE:
        if (kind == PARAM_NEW_EVENT || kind == PARAM_DATA)
            return address_of(call, kind == PARAM_DATA ? plain(call, *value) : 0);
        /* fall through */
    default:
        return plain(call, *value);
    }
}

bool marshal(Marshalled *call, const CallStep *step)
{
    enum { MOST_BESIDE_LISTS = 4 * MOST_PARAMETERS };
    size_t needed = MOST_BESIDE_LISTS;
    for (size_t i = 0; i < MOST_PARAMETERS; i++)
        needed += value_count(&step->arguments[i]);
    if (needed > SCRATCH_WORDS)
        return false;
    call->used = 0;
    call->error = CL_SUCCESS;
    memset(call->words, 0, sizeof call->words);
    for (size_t i = 0; signatures[step->call].parameters[i].kind; i++) {
        const int position = call_position(step_function(step), i, has_properties);
        if (position >= 0)
            call->words[position] = argument(call, step, i);
    }
    return true;
}
