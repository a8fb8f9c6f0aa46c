#include "protocol/call_log.h"
#include "target/layer/layer.h"
#include "target/probe/thread_state.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { MOST_ITEMS = 1024, MOST_BYTES = 16 << 20, COLOUR = 16, DIMENSIONS = 3 };

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define AS(type, word) ((const type *)(word))

bool calls_are_logged;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LoggedCall entry;
static Value items[MOST_ITEMS];
static char bytes[MOST_BYTES];

void call_log_start(void)
{
    calls_are_logged = getenv(CALL_LOG_VARIABLE) != NULL;
}

static Value number(uint64_t value)
{
    return (Value){VALUE_NUMBER, 0, value};
}

static Value address(uint64_t value)
{
    return (Value){value ? VALUE_HANDLE : VALUE_NUMBER, 0, value};
}

static void extend(Value *text, const void *data, size_t size)
{
    if (size >= MOST_BYTES - entry.byte_count)
        return;
    memcpy(bytes + entry.byte_count, data, size);
    entry.byte_count += (uint32_t)size;
    text->length += (uint32_t)size;
}

static Value data(const void *given, size_t size)
{
    Value value = {VALUE_BYTES, 0, entry.byte_count};
    extend(&value, given, size);
    return value;
}

static Value new_list(void)
{
    return (Value){VALUE_LIST, 0, entry.item_count};
}

static void append(Value *list, Value item)
{
    if (entry.item_count == MOST_ITEMS)
        return;
    items[entry.item_count++] = item;
    list->length++;
}

static Value words_list(const uintptr_t *words, size_t count, Value (*as)(uint64_t))
{
    Value list = new_list();
    for (size_t i = 0; i < count; i++)
        append(&list, as(words[i]));
    return list;
}

static size_t properties_length(CallId call, const uintptr_t *properties)
{
    const bool has_counts =
        call == CALL_clCreateSubDevices && properties[0] == CL_DEVICE_PARTITION_BY_COUNTS;
    size_t length = 0;
    while (properties[length])
        length += has_counts ? 1 : 2;
    return length + 1 + has_counts;
}

/* A source's strings become one. */
static Value texts(CallId call, const uintptr_t *words, size_t index)
{
    const char *const *strings = AS(char *const, words[index]);
    const bool is_source = call == CALL_clCreateProgramWithSource;
    const size_t *lengths = is_source ? AS(size_t, words[index + 1]) : NULL;
    Value list = new_list(), whole = data("", 0);
    for (cl_uint i = 0; i < (cl_uint)words[index - (is_source ? 1 : 2)] && strings[i]; i++) {
        if (is_source)
            extend(&whole, strings[i], lengths && lengths[i] ? lengths[i] : strlen(strings[i]));
        else
            append(&list, data(strings[i], strlen(strings[i])));
    }
    if (is_source)
        append(&list, whole);
    return list;
}

static Value image_desc(const cl_image_desc *desc)
{
    Value list =
        words_list((const uintptr_t[]){desc->image_type, desc->image_width, desc->image_height,
                                       desc->image_depth, desc->image_array_size,
                                       desc->image_row_pitch, desc->image_slice_pitch},
                   DESC_BUFFER, number);
    append(&list, address((uintptr_t)desc->buffer));
    return list;
}

static size_t count_of_sizes(CallId call, const uintptr_t *words)
{
    switch (call) {
    case CALL_clEnqueueNDRangeKernel:
        return (cl_uint)words[2] <= DIMENSIONS ? (cl_uint)words[2] : 0;
    case CALL_clEnqueueSVMMigrateMem:
        return (cl_uint)words[1];
    default:
        return call == CALL_clCreateProgramWithSource ? 0 : DIMENSIONS;
    }
}

/* For an argument that is not 0. */
static Value input(CallId call, const uintptr_t *words, size_t index)
{
    const Parameter *parameter = &signatures[call].parameters[index];
    const uintptr_t word = words[index];
    switch (parameter->kind) {
    case PARAM_HANDLES:
    case PARAM_WAITS:
        return words_list(AS(uintptr_t, word), (cl_uint)words[index - 1], address);
    case PARAM_SIZES:
        return words_list(AS(uintptr_t, word), count_of_sizes(call, words), number);
    case PARAM_PROPERTIES:
        return words_list(AS(uintptr_t, word), properties_length(call, AS(uintptr_t, word)),
                          number);
    case PARAM_BUFFER_REGION:
        return words_list(AS(uintptr_t, word), 2, number);
    case PARAM_FORMAT:
        return words_list((const uintptr_t[]){AS(cl_uint, word)[0], AS(cl_uint, word)[1]}, 2,
                          number);
    case PARAM_IMAGE_DESC:
        return image_desc(AS(cl_image_desc, word));
    case PARAM_TEXT:
        return data(AS(char, word), strlen(AS(char, word)));
    case PARAM_TEXTS:
        return texts(call, words, index);
    case PARAM_DATA:
        return data(AS(char, word), parameter->extent ? words[parameter->extent] : COLOUR);
    case PARAM_BINARY_SIZES:
        return number(*AS(size_t, word));
    case PARAM_BINARIES:
        return words[index - 1] && *AS(uintptr_t, word)
                   ? data(*AS(char *const, word), *AS(size_t, words[index - 1]))
                   : number(0);
    case PARAM_HANDLE:
    case PARAM_MEMORY:
        return address(word);
    default:
        return number(word);
    }
}

static Value output(CallId call, const uintptr_t *words, size_t index)
{
    const ParameterKind kind = signatures[call].parameters[index].kind;
    if (kind == PARAM_NEW_EVENT)
        return address(*AS(uintptr_t, words[index]));
    if (kind != PARAM_NEW_HANDLES)
        return number(0);
    const cl_uint room = (cl_uint)words[index - 1];
    const cl_uint count = words[index + 1] ? *AS(cl_uint, words[index + 1]) : room;
    return words_list(AS(uintptr_t, words[index]), count < room ? count : room, address);
}

/* The file is not kept open, since the program may close the descriptor and use its number. */
static void write_entry(void)
{
    static pid_t owner;
    static char path[PATH_MAX];
    static ssize_t written;
    KEEP_THREAD_STATE;
    if (owner != getpid()) {
        owner = getpid();
        written = 0;
        snprintf(path, sizeof path, "%s/%d", getenv(CALL_LOG_VARIABLE), (int)owner);
    }
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (written ? O_APPEND : O_TRUNC),
                          S_IRUSR | S_IWUSR);
    const struct iovec parts[] = {{&entry, sizeof entry},
                                  {items, entry.item_count * sizeof *items},
                                  {bytes, entry.byte_count}};
    const ssize_t size = writev(file, parts, sizeof parts / sizeof *parts);
    close(file);
    written += size;
    calls_are_logged = size > 0 && written < LARGEST_CALL_LOG;
}

static bool records_with_properties(const cl_icd_dispatch *driver, cl_command_queue queue)
{
    cl_device_id device = NULL;
    driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    return commands_have_properties(driver->clGetDeviceInfo, device);
}

void call_log_add(const Call *call, bool is_after)
{
    static bool has_properties;
    pthread_mutex_lock(&lock);
    entry = (LoggedCall){call->id, is_after, call->failed, (int32_t)syscall(SYS_gettid),
                         .result = call->result};
    /* Only the arguments of calls that a sequence can hold are read. */
    const bool has_arguments = !entry.failed && signatures[entry.call].since;
    if (has_arguments && entry.is_after && entry.call == CALL_clCreateCommandBufferKHR)
        has_properties =
            records_with_properties(call->beneath, *AS(cl_command_queue, call->arguments[1]));
    const CallId core = call_core(entry.call);
    const Parameter *parameters = signatures[core].parameters;
    uintptr_t words[MOST_PARAMETERS] = {0};
    for (size_t i = 0; has_arguments && parameters[i].kind; i++) {
        const int position = call_position(entry.call, i, has_properties);
        const bool is_sync_point =
            call_records_command(entry.call) &&
            (parameters[i].kind == PARAM_WAITS || parameters[i].kind == PARAM_NEW_EVENT);
        words[i] = position < 0 || is_sync_point ? 0 : call->arguments[position];
    }
    for (size_t i = 0; i < MOST_PARAMETERS; i++)
        if (words[i])
            entry.arguments[i] = (entry.is_after ? output : input)(core, words, i);
    write_entry();
    pthread_mutex_unlock(&lock);
}
