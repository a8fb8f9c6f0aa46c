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
    ROW("empty-pattern", "a pattern of 0 bytes", "CL_INVALID_VALUE", AT(function, 3))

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
    BAD_PROPERTY(clCreateCommandQueueWithProperties, "CL_INVALID_VALUE", 0),
    BAD_PROPERTY(clCreateSubDevices, "CL_INVALID_VALUE", 0),
    BAD_PROPERTY(clCreateSamplerWithProperties, "CL_INVALID_VALUE", 4),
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
    ROW("null-name", "NULL for a kernel's name", "CL_INVALID_VALUE", ANY(TEXT),
        .in_creation = true),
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

/* No driver can check an origin in the host's memory, so only those in objects count. */
static ParameterRole role_of(const Signature *signature, size_t index)
{
    for (const Parameter *where = signature->parameters; index && where->kind; where++)
        if (where->kind == PARAM_HANDLE && (where->origin == index || where->extent == index))
            return where->origin == index ? ROLE_ORIGIN : ROLE_EXTENT;
    return signature->parameters[index].is_size ? ROLE_SIZE : ROLE_ANY;
}

bool mistake_suits(Mistake mistake, CallId call)
{
    const MistakeRow *row = &mistake_table[mistake.row];
    const Signature *signature = &signatures[call];
    const Parameter *parameter = &signature->parameters[mistake.argument];
    /* Any number is a truth value, and a device type is a set of bits. */
    const bool is_enumerated = parameter->set != SET_BOOL && parameter->set != SET_DEVICE_TYPE;
    return parameter->kind && (!row->call || row->call == call) &&
           (!row->position || row->position == mistake.argument + 1) &&
           (!row->kind || row->kind == parameter->kind) &&
           (!row->type || row->type == parameter->type) &&
           (row->set ? row->set == parameter->set : is_enumerated) &&
           (!row->role || row->role == role_of(signature, mistake.argument)) &&
           (!row->in_command || parameter_index(call, PARAM_NEW_EVENT) >= 0) &&
           (!row->in_creation || (signature->makes && signature->action == ACTION_OTHER));
}

bool step_can_be_mistaken(const CallStep *step)
{
    const MistakeRow *row = &mistake_table[step->mistake.row];
    const Value *legal = &step->arguments[step->mistake.argument];
    const bool has_end = row->kind == PARAM_PROPERTIES; /* its final 0 has to stay */
    if (!mistake_suits(step->mistake, step->call))
        return false;
    if (row->part >= PART_ITEM)
        return legal->kind == VALUE_LIST && row->part - PART_ITEM + has_end < legal->length;
    return !value_is_null(*legal) || (row->part == PART_WHOLE && row->number);
}

Value step_given(const CallStep *step, size_t index)
{
    const MistakeRow *row = &mistake_table[step->mistake.row];
    const bool is_replaced = step->mistake.row && row->part <= PART_COUNT &&
                             index + (row->part == PART_COUNT) == step->mistake.argument;
    const uint64_t kept = row->is_added ? step->arguments[index].number : 0;
    return is_replaced ? (Value){.number = row->number | kept} : step->arguments[index];
}

Value step_given_item(const Sequence *sequence, const CallStep *step, size_t index, size_t item)
{
    const MistakeRow *row = &mistake_table[step->mistake.row];
    const Value *list = &step->arguments[index];
    const bool is_chosen =
        row->part == PART_LAST_ITEM ? item + 1 == value_count(list) : row->part == PART_ITEM + item;
    const bool is_replaced = index == step->mistake.argument && is_chosen;
    return is_replaced ? (Value){.number = row->number} : value_at(sequence, list, item);
}
