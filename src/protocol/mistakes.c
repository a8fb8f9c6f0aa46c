#include "protocol/mistakes.h"

/* No version or extension gives these a meaning, and no memory is this large. */
enum { UNKNOWN_NAME = 0xffff, UNKNOWN_FLAG = 1 << 20, UNKNOWN_INDEX = 1000, TOO_WIDE = 1 << 30 };
#define TOO_LARGE (UINT64_C(1) << 60)

/* clang-format off */
#define ROW(word, text, code, ...) {.name = word, .what = text, .expected = code, __VA_ARGS__}
#define AT(function, index) .call = CALL_##function, .position = (index) + 1
#define IN(function, what) .call = CALL_##function, .kind = PARAM_##what
#define ANY(what) .kind = PARAM_##what
#define NULL_CALLBACK(function) \
    ROW("null-callback", "NULL for its function", "CL_INVALID_VALUE", IN(function, CALLBACK))
#define NULL_DEVICE(function) \
    ROW("null-device", "NULL for its device", "CL_INVALID_DEVICE", AT(function, 1))
#define NULL_MEMORY(T) \
    ROW("null-memory", "NULL for a memory object", "CL_INVALID_MEM_OBJECT", ANY(HANDLE), \
        .type = OBJECT_##T, .in_command = true)
#define NULL_RESULT(function, index) \
    ROW("null-result", "NULL for a result that it needs", "CL_INVALID_VALUE", AT(function, index))
#define BAD_INDEX(function) \
    ROW("bad-index", "the index of an argument that the kernel lacks", "CL_INVALID_ARG_INDEX", \
        AT(function, 1), .number = UNKNOWN_INDEX)
#define BAD_PROPERTY(function, code, item) \
    ROW("bad-property", "a property that does not exist", code, IN(function, PROPERTIES), \
        .part = PART_ITEM + (item), .number = UNKNOWN_NAME)
#define BAD_FLAGS(text, S, flags) \
    ROW("bad-flags", text, "CL_INVALID_VALUE", ANY(FLAGS), .set = SET_##S, .number = (flags), \
        .is_added = true)
#define EMPTY_REGION(item) \
    ROW("empty-region", "a region with a side of 0", "CL_INVALID_VALUE", ANY(SIZES), \
        .role = ROLE_EXTENT, .part = PART_ITEM + (item))
#define NO_PATTERN(function) \
    ROW("null-pattern", "NULL for its pattern", "CL_INVALID_VALUE", AT(function, 2)), \
    ROW("empty-pattern", "a pattern of 0 bytes", "CL_INVALID_VALUE", AT(function, 3)), \
    ROW("odd-pattern", "a pattern of 3 bytes", "CL_INVALID_VALUE", AT(function, 3), .number = 3)
#define FOREIGN(word, noun, T, ...) \
    ROW("foreign-" word, noun " of another context", "CL_INVALID_CONTEXT", .object = OBJECT_##T, \
        .is_foreign = true, .in_command = true, __VA_ARGS__)
#define FOREIGN_DEVICE(...) \
    ROW("foreign-device", "a device that its context lacks", "CL_INVALID_DEVICE", \
        .object = OBJECT_DEVICE, .is_foreign = true, .type = OBJECT_DEVICE, __VA_ARGS__)
#define BAD_OPTION(function, code) \
    ROW("bad-option", "an option that does not exist", code, IN(function, TEXT), \
        .text = "-cl-mad-enable -no-such-option")
#define FULL_DISK(function, room) \
    ROW("full-disk", "room for files of " #room " bytes, as on a full disk", \
        "CL_SUCCESS or an error code", AT(function, 0), .part = PART_DISK, .number = (room))
#define SYNC_POINTS(word, text, ...) \
    ROW(word, text, "CL_INVALID_SYNC_POINT_WAIT_LIST_KHR", .in_record = true, __VA_ARGS__)

/* A search takes the rows in order. Null pointers come late, since they often cost a crash. */
const MistakeRow mistake_table[] = {
    {0},
    /* Constants, flags and properties */
    ROW("bad-constant", "a constant that does not exist", "CL_INVALID_VALUE", ANY(CONSTANT),
        .number = UNKNOWN_NAME),
    ROW("bad-type", "a device type that does not exist", "CL_INVALID_DEVICE_TYPE", ANY(CONSTANT),
        .set = SET_DEVICE_TYPE, .number = UNKNOWN_FLAG),
    BAD_FLAGS("flags for read-only and for write-only", MEM_FLAGS,
              CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY),
    BAD_FLAGS("two flags for the host's access", MEM_FLAGS,
              CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS),
    BAD_FLAGS("flags to read a region and to invalidate it", MAP_FLAGS,
              CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION),
    BAD_FLAGS("a flag that does not exist", MIGRATION_FLAGS, UNKNOWN_FLAG),
    BAD_FLAGS("a flag that does not exist", QUEUE_FLAGS, UNKNOWN_FLAG),
    BAD_PROPERTY(clCreateContext, "CL_INVALID_PROPERTY", 0),
    BAD_PROPERTY(clCreateContext, "CL_INVALID_PROPERTY", 2),
    BAD_PROPERTY(clCreateContextFromType, "CL_INVALID_PROPERTY", 2),
    BAD_PROPERTY(clCreateBufferWithProperties, "CL_INVALID_PROPERTY", 0),
    BAD_PROPERTY(clCreateImageWithProperties, "CL_INVALID_PROPERTY", 0),
    BAD_PROPERTY(clHostMemAllocINTEL, "CL_INVALID_PROPERTY", 0),
    BAD_PROPERTY(clDeviceMemAllocINTEL, "CL_INVALID_PROPERTY", 0),
    BAD_PROPERTY(clSharedMemAllocINTEL, "CL_INVALID_PROPERTY", 0),
    BAD_PROPERTY(clCreateCommandBufferKHR, "CL_INVALID_VALUE", 0),
    BAD_PROPERTY(clCreateCommandQueueWithProperties, "CL_INVALID_VALUE", 0),
    BAD_PROPERTY(clCreateSubDevices, "CL_INVALID_VALUE", 0),
    BAD_PROPERTY(clCreateSamplerWithProperties, "CL_INVALID_VALUE", 4),
    ROW("repeated-property", "one property twice", "CL_INVALID_VALUE",
        IN(clCreateSamplerWithProperties, PROPERTIES), .part = PART_ITEM + 4,
        .number = CL_SAMPLER_ADDRESSING_MODE),
    ROW("bad-type", "a device type that the platform lacks", "CL_DEVICE_NOT_FOUND",
        ANY(CONSTANT), .set = SET_DEVICE_TYPE, .number = CL_DEVICE_TYPE_CUSTOM),
    ROW("no-room", "0 bytes for its answer", "CL_INVALID_VALUE", ANY(NUMBER), .role = ROLE_ROOM),
    ROW("bad-filter", "a filter mode that does not exist", "CL_INVALID_VALUE",
        IN(clCreateSamplerWithProperties, PROPERTIES), .part = PART_ITEM + 5,
        .number = UNKNOWN_NAME),

    /* Memory */
    ROW("zero-size", "a size of 0", "CL_INVALID_BUFFER_SIZE", .role = ROLE_SIZE),
    ROW("too-large", "a size beyond the device's limit", "CL_INVALID_BUFFER_SIZE",
        .role = ROLE_SIZE,
        .number = TOO_LARGE),
    ROW("bad-alignment", "an alignment that is no power of two", "NULL", AT(clSVMAlloc, 3),
        .number = 3),
    ROW("bad-alignment", "an alignment that is no power of two", "CL_INVALID_VALUE",
        .role = ROLE_ALIGNMENT, .number = 3),
    ROW("bad-flags", "a flag for a host pointer", "CL_INVALID_VALUE", IN(clCreateSubBuffer, FLAGS),
        .number = CL_MEM_ALLOC_HOST_PTR, .is_added = true),
    ROW("coarse-atomics", "the flag for atomics without that for fine grain", "NULL",
        AT(clSVMAlloc, 1), .number = CL_MEM_READ_WRITE | CL_MEM_SVM_ATOMICS),
    ROW("null-region", "NULL for its region", "CL_INVALID_VALUE", ANY(BUFFER_REGION)),
    ROW("bad-origin", "a region outside its buffer", "CL_INVALID_VALUE", ANY(BUFFER_REGION),
        .part = PART_ITEM, .number = TOO_LARGE),
    ROW("zero-size", "a region of 0 bytes", "CL_INVALID_BUFFER_SIZE", ANY(BUFFER_REGION),
        .part = PART_ITEM + 1),
    ROW("null-format", "NULL for its format", "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR", ANY(FORMAT)),
    ROW("bad-format", "a channel type that does not exist", "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
        ANY(FORMAT), .part = PART_LAST_ITEM, .number = UNKNOWN_NAME),
    ROW("bad-format", "a channel order that does not exist", "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
        ANY(FORMAT), .part = PART_ITEM, .number = UNKNOWN_NAME),
    ROW("null-descriptor", "NULL for its descriptor", "CL_INVALID_IMAGE_DESCRIPTOR",
        ANY(IMAGE_DESC)),
    ROW("bad-type", "an image type that does not exist", "CL_INVALID_IMAGE_DESCRIPTOR",
        ANY(IMAGE_DESC), .part = PART_ITEM + DESC_TYPE, .number = UNKNOWN_NAME),
    ROW("too-wide", "a width beyond the device's limit", "CL_INVALID_IMAGE_SIZE", ANY(IMAGE_DESC),
        .part = PART_ITEM + DESC_WIDTH, .number = TOO_WIDE),
    ROW("zero-size", "a size of 0", "CL_INVALID_PIPE_SIZE", IN(clCreatePipe, NUMBER)),
    ROW("bad-offset", "an offset outside its buffer", "CL_INVALID_VALUE", ANY(NUMBER),
        .role = ROLE_ORIGIN, .number = TOO_LARGE),
    ROW("bad-origin", "an origin outside its memory object", "CL_INVALID_VALUE", ANY(SIZES),
        .role = ROLE_ORIGIN, .part = PART_ITEM, .number = TOO_WIDE),
    ROW("too-long", "a size that ends outside its buffer", "CL_INVALID_VALUE", ANY(NUMBER),
        .role = ROLE_EXTENT, .number = TOO_LARGE),
    ROW("too-high", "a region that ends outside its memory object", "CL_INVALID_VALUE", ANY(SIZES),
        .role = ROLE_EXTENT, .part = PART_ITEM + 1, .number = TOO_WIDE),
    EMPTY_REGION(0),
    EMPTY_REGION(2),
    NO_PATTERN(clEnqueueFillBuffer),
    NO_PATTERN(clEnqueueSVMMemFill),

    /* Programs and kernels */
    ROW("null-strings", "a count of strings and no list", "CL_INVALID_VALUE", ANY(TEXTS)),
    ROW("zero-count", "a count of 0 strings", "CL_INVALID_VALUE",
        IN(clCreateProgramWithSource, TEXTS), .part = PART_COUNT),
    ROW("null-string", "a list of strings that ends in NULL", "CL_INVALID_VALUE",
        IN(clCreateProgramWithSource, TEXTS), .part = PART_LAST_ITEM),
    ROW("null-binaries", "NULL for its list of binaries", "CL_INVALID_VALUE", ANY(BINARIES)),
    ROW("null-binary", "a list of binaries that ends in NULL", "CL_INVALID_VALUE", ANY(BINARIES),
        .part = PART_LAST_ITEM),
    ROW("null-module", "NULL for its module", "CL_INVALID_VALUE", AT(clCreateProgramWithIL, 1)),
    ROW("zero-size", "a module of 0 bytes", "CL_INVALID_VALUE", AT(clCreateProgramWithIL, 2)),
    ROW("null-name", "NULL for a kernel's name", "CL_INVALID_VALUE", IN(clCreateKernel, TEXT)),
    ROW("null-name", "NULL for a kernel's name", "CL_INVALID_VALUE",
        IN(clCreateProgramWithBuiltInKernels, TEXT)),
    ROW("bad-name", "the name of a kernel that the program lacks", "CL_INVALID_KERNEL_NAME",
        IN(clCreateKernel, TEXT), .text = "no_such_kernel"),
    ROW("bad-name", "the name of a kernel that the device lacks", "CL_INVALID_VALUE",
        IN(clCreateProgramWithBuiltInKernels, TEXT), .text = "no_such_kernel"),
    BAD_OPTION(clBuildProgram, "CL_INVALID_BUILD_OPTIONS"),
    BAD_OPTION(clCompileProgram, "CL_INVALID_COMPILER_OPTIONS"),
    BAD_OPTION(clLinkProgram, "CL_INVALID_LINKER_OPTIONS"),
    ROW("stray-data", "data for a callback and no callback", "CL_INVALID_VALUE", ANY(USER_DATA),
        .in_creation = true, .text = "data"),
    FULL_DISK(clBuildProgram, 0),
    FULL_DISK(clBuildProgram, 1024),
    FULL_DISK(clCompileProgram, 0),
    FULL_DISK(clCompileProgram, 1024),
    FULL_DISK(clLinkProgram, 0),
    FULL_DISK(clCreateProgramWithBinary, 0),
    FULL_DISK(clCreateProgramWithIL, 0),
    BAD_INDEX(clSetKernelArg),
    BAD_INDEX(clSetKernelArgSVMPointer),
    BAD_INDEX(clGetKernelArgInfo),
    ROW("null-arguments", "a size of its arguments and none", "CL_INVALID_VALUE",
        AT(clEnqueueNativeKernel, 2)),
    ROW("zero-dimensions", "0 dimensions", "CL_INVALID_WORK_DIMENSION", AT(clEnqueueNDRangeKernel,
        2)),
    ROW("bad-offset", "a global offset that overflows", "CL_INVALID_GLOBAL_OFFSET",
        AT(clEnqueueNDRangeKernel, 3), .part = PART_ITEM, .number = UINT64_MAX),
    ROW("large-group", "a work-group beyond the device's limit",
        "CL_INVALID_WORK_GROUP_SIZE or CL_INVALID_WORK_ITEM_SIZE", AT(clEnqueueNDRangeKernel, 5),
        .part = PART_LAST_ITEM, .number = TOO_WIDE),

    /* Lists */
    ROW("null-wait-list", "a count of events and no wait list", "CL_INVALID_EVENT_WAIT_LIST",
        ANY(WAITS), .in_command = true),
    ROW("zero-events", "a wait list and a count of 0", "CL_INVALID_EVENT_WAIT_LIST", ANY(WAITS),
        .in_command = true, .part = PART_COUNT),
    ROW("null-event", "a wait list that ends in NULL", "CL_INVALID_EVENT_WAIT_LIST", ANY(WAITS),
        .in_command = true, .part = PART_LAST_ITEM),
    SYNC_POINTS("null-wait-list", "a count of sync points and no list", ANY(WAITS)),
    SYNC_POINTS("zero-count", "a list of sync points and a count of 0", ANY(WAITS),
                .part = PART_COUNT),
    SYNC_POINTS("bad-sync-point", "a sync point that does not exist", ANY(WAITS),
                .part = PART_LAST_ITEM, .number = UNKNOWN_NAME),
    ROW("null-list", "a count of objects and no list", "CL_INVALID_VALUE", ANY(HANDLES)),
    ROW("zero-count", "a list of objects and a count of 0", "CL_INVALID_VALUE", ANY(HANDLES),
        .part = PART_COUNT),
    ROW("null-memory", "a list of memory objects that ends in NULL", "CL_INVALID_MEM_OBJECT",
        ANY(HANDLES), .type = OBJECT_MEM, .part = PART_LAST_ITEM),
    ROW("null-device", "a list of devices that ends in NULL", "CL_INVALID_DEVICE", ANY(HANDLES),
        .type = OBJECT_DEVICE, .part = PART_LAST_ITEM),
    ROW("null-program", "a list of programs that ends in NULL", "CL_INVALID_PROGRAM",
        AT(clLinkProgram, 5), .part = PART_LAST_ITEM),
    ROW("no-room", "a list to fill and a count of 0", "CL_INVALID_VALUE", ANY(NEW_HANDLES),
        .part = PART_COUNT),

    /* Objects and pointers */
    FOREIGN("buffer", "a buffer", BUFFER, ANY(HANDLE), .type = OBJECT_BUFFER),
    FOREIGN("image", "an image", IMAGE, ANY(HANDLE), .type = OBJECT_IMAGE),
    FOREIGN("buffer", "a list that ends in a buffer", BUFFER, ANY(HANDLES), .type = OBJECT_MEM,
            .part = PART_LAST_ITEM),
    FOREIGN("event", "a wait list that ends in an event", EVENT, ANY(WAITS),
            .part = PART_LAST_ITEM),
    FOREIGN("queue", "a queue", QUEUE, AT(clEnqueueNDRangeKernel, 0), .type = OBJECT_QUEUE),
    FOREIGN_DEVICE(ANY(HANDLE), .in_creation = true),
    FOREIGN_DEVICE(ANY(HANDLES), .part = PART_LAST_ITEM),
    ROW("buffer-as-image", "a buffer for an image", "CL_INVALID_MEM_OBJECT", ANY(HANDLE),
        .type = OBJECT_IMAGE, .object = OBJECT_BUFFER),
    ROW("image-as-buffer", "an image for a buffer", "CL_INVALID_MEM_OBJECT", ANY(HANDLE),
        .type = OBJECT_BUFFER, .object = OBJECT_IMAGE),
    NULL_MEMORY(BUFFER),
    NULL_MEMORY(IMAGE),
    ROW("null-kernel", "NULL for its kernel", "CL_INVALID_KERNEL", ANY(HANDLE),
        .type = OBJECT_KERNEL,
        .in_command = true),
    NULL_DEVICE(clCreateCommandQueue),
    NULL_DEVICE(clCreateCommandQueueWithProperties),
    NULL_DEVICE(clGetProgramBuildInfo),
    ROW("null-pointer", "NULL for the memory that it copies", "CL_INVALID_VALUE", ANY(MEMORY),
        .in_command = true),
    ROW("null-pointer", "NULL for the memory that it fills", "CL_INVALID_VALUE",
        AT(clEnqueueSVMMemFill, 1)),
    ROW("null-host-pointer", "flags that need a host pointer, and none", "CL_INVALID_HOST_PTR",
        ANY(MEMORY), .in_creation = true),
    NULL_CALLBACK(clSetEventCallback),
    NULL_CALLBACK(clSetMemObjectDestructorCallback),
    NULL_CALLBACK(clSetContextDestructorCallback),
    NULL_CALLBACK(clEnqueueNativeKernel),
    NULL_RESULT(clEnqueueMapImage, 6),
    NULL_RESULT(clGetDeviceAndHostTimer, 1),
    NULL_RESULT(clGetDeviceAndHostTimer, 2),
    NULL_RESULT(clGetHostTimer, 1),
};
/* clang-format on */

const size_t mistake_rows = sizeof mistake_table / sizeof *mistake_table;

/* No driver can check the bounds of a pointer, so only those of memory objects count. */
static ParameterRole role_of(const Signature *signature, size_t index)
{
    const Parameter *parameter = &signature->parameters[index];
    for (const Parameter *where = signature->parameters; index && where->kind; where++) {
        if (handle_fits(where->type, OBJECT_MEM) &&
            (where->origin == index || where->extent == index))
            return where->origin == index ? ROLE_ORIGIN : ROLE_EXTENT;
        if (signature->action == ACTION_QUERY && where->kind == PARAM_MEMORY &&
            where->extent == index)
            return ROLE_ROOM;
    }
    if (signature->extension && signature->makes == OBJECT_SVM && index && parameter[-1].is_size)
        return ROLE_ALIGNMENT;
    return parameter->is_size ? ROLE_SIZE : ROLE_ANY;
}

static bool suits_call(const MistakeRow *row, CallId function)
{
    const CallId call = call_core(function);
    const Signature *signature = &signatures[call];
    const bool records = call_records_command(function);
    const bool creates = signature->action == ACTION_BUILD ||
                         (signature->makes && signature->action == ACTION_OTHER);
    return (!row->call || row->call == call) && (!row->in_creation || creates) &&
           (!row->in_command || parameter_index(call, PARAM_NEW_EVENT) >= 0) &&
           (row->kind != PARAM_WAITS || row->in_record == records) &&
           !(row->object == OBJECT_QUEUE && records) &&
           !(row->is_foreign && signature->makes == OBJECT_CONTEXT);
}

bool mistake_suits(Mistake mistake, CallId function)
{
    const MistakeRow *row = &mistake_table[mistake.row];
    const Signature *signature = &signatures[call_core(function)];
    const Parameter *parameter = &signature->parameters[mistake.argument];
    /* Any number is a truth value, and a device type is a set of bits. */
    const bool is_enumerated = parameter->set != SET_BOOL && parameter->set != SET_DEVICE_TYPE;
    return parameter->kind && suits_call(row, function) &&
           (!row->position || row->position == mistake.argument + 1) &&
           (!row->kind || row->kind == parameter->kind) &&
           (!row->type || row->type == parameter->type) &&
           (row->set ? row->set == parameter->set : is_enumerated) &&
           (!row->role || row->role == role_of(signature, mistake.argument));
}

bool step_can_be_mistaken(const CallStep *step)
{
    const MistakeRow *row = &mistake_table[step->mistake.row];
    const Value *legal = &step->arguments[step->mistake.argument];
    const bool has_end = row->kind == PARAM_PROPERTIES; /* its final 0 has to stay */
    if (!mistake_suits(step->mistake, step_function(step)))
        return false;
    if (row->kind == PARAM_USER_DATA)
        return value_is_null(legal[-1]);
    if (row->part >= PART_ITEM)
        return legal->kind == VALUE_LIST && row->part - PART_ITEM + has_end < legal->length;
    return !value_is_null(*legal) ||
           (row->part == PART_WHOLE && !value_is_null(step->mistake.value));
}

Value step_given(const CallStep *step, size_t index)
{
    const MistakeRow *row = &mistake_table[step->mistake.row];
    const bool is_replaced = step->mistake.row && row->part <= PART_COUNT &&
                             index + (row->part == PART_COUNT) == step->mistake.argument;
    Value wrong = step->mistake.value;
    wrong.number |= row->is_added ? step->arguments[index].number : 0;
    return is_replaced ? wrong : step->arguments[index];
}

Value step_given_item(const Sequence *sequence, const CallStep *step, size_t index, size_t item)
{
    const MistakeRow *row = &mistake_table[step->mistake.row];
    const Value *list = &step->arguments[index];
    const bool is_chosen =
        row->part == PART_LAST_ITEM ? item + 1 == value_count(list) : row->part == PART_ITEM + item;
    const bool is_replaced = index == step->mistake.argument && is_chosen;
    return is_replaced ? step->mistake.value : value_at(sequence, list, item);
}
