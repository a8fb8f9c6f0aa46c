#include "store/sequence/sequence.h"

#include "protocol/call_log.h"

#include <string.h>

enum { OUT_SIZE = 16 };

typedef struct {
    guint object;
    uint64_t address, size;
    guint references;
} LiveObject;

typedef struct {
    Recording *recording;
    GHashTable *live;      /* LiveObject, by address */
    GPtrArray *svm;        /* those of them that other addresses may lie in */
    GHashTable *under_way; /* by thread: the index of its step, plus 1 */
    int32_t first_thread;
    LoggedCall call;
    const Value *items;
    const char *bytes;
} LogReader;

static LiveObject *find_live(const LogReader *reader, uint64_t address)
{
    LiveObject *found = g_hash_table_lookup(reader->live, &address);
    return found && found->references > 0 ? found : NULL;
}

static Value object_value(guint object, uint64_t offset)
{
    return (Value){VALUE_HANDLE, (uint32_t)offset, object};
}

/* How much host memory a call needs is known only once its objects are. */
static Value resolve(const LogReader *reader, const Parameter *parameter, uint64_t address)
{
    const bool is_memory = parameter->kind == PARAM_MEMORY || parameter->type == OBJECT_SVM;
    for (guint i = 0; is_memory && i < reader->svm->len; i++) {
        const LiveObject *svm = reader->svm->pdata[i];
        if (address - svm->address < svm->size)
            return object_value(svm->object, address - svm->address);
    }
    if (parameter->kind == PARAM_MEMORY)
        return (Value){VALUE_HOST, 0, address % HOST_ALIGNMENT};
    const LiveObject *live = find_live(reader, address);
    return object_value(live                                 ? live->object
                        : parameter->type == OBJECT_DEVICE   ? THE_DEVICE
                        : parameter->type == OBJECT_PLATFORM ? THE_PLATFORM
                                                             : NO_HANDLE,
                        0);
}

static Value convert_item(const LogReader *reader, const Parameter *parameter, Value value)
{
    if (value.kind == VALUE_BYTES && value.number + value.length <= reader->call.byte_count)
        return value_bytes(reader->recording->calls, reader->bytes + value.number, value.length);
    return value.kind == VALUE_HANDLE ? resolve(reader, parameter, value.number)
                                      : value_number(value.number);
}

static Value logged_item(const LogReader *reader, Value list, size_t index)
{
    Value item = {0};
    if (list.number + index < reader->call.item_count)
        memcpy(&item, reader->items + list.number + index, sizeof item);
    return item;
}

/* A sequence has one device and one platform, and shares nothing with another API. */
static Value convert_list(const LogReader *reader, const Parameter *parameter, Value list)
{
    Sequence *calls = reader->recording->calls;
    if (parameter->kind == PARAM_PROPERTIES &&
        signatures[reader->call.call].makes == OBJECT_CONTEXT)
        return VALUE_LIST_OF(calls, value_number(CL_CONTEXT_PLATFORM), value_handle(THE_PLATFORM),
                             value_number(0));
    const size_t count =
        MIN(list.length, parameter->type == OBJECT_DEVICE ? 1 : MOST_STEP_HANDLES / 2);
    g_autofree Value *items = g_new(Value, count);
    for (size_t i = 0; i < count; i++)
        items[i] = convert_item(reader, parameter, logged_item(reader, list, i));
    return value_list(calls, items, count);
}

/* An argument of a kernel is an object where its bytes are the address of one. */
static Value convert_data(const LogReader *reader, const Parameter *parameter, Value value)
{
    uint64_t address = 0;
    const Value data = convert_item(reader, parameter, value);
    if (reader->call.call == CALL_clSetKernelArg && data.length == sizeof address)
        memcpy(&address, value_as_text(reader->recording->calls, data), sizeof address);
    const LiveObject *live = find_live(reader, address);
    return live ? object_value(live->object, 0) : data;
}

static Value convert(const LogReader *reader, const Parameter *parameter, Value value)
{
    if (value_is_null(value))
        return value;
    switch (parameter->kind) {
    case PARAM_ERRCODE:
    case PARAM_USER_DATA:
    case PARAM_NULL:
    case PARAM_NEW_EVENT:
    case PARAM_NEW_HANDLES:
        return value_number(0);
    case PARAM_OUT:
        return value_host(OUT_SIZE);
    case PARAM_CALLBACK: /* without one, the driver frees by itself */
        return reader->call.call == CALL_clEnqueueSVMFree ? value_number(0)
                                                          : (Value){.kind = VALUE_CALLBACK};
    case PARAM_DATA:
        return convert_data(reader, parameter, value);
    default:
        return value.kind == VALUE_LIST ? convert_list(reader, parameter, value)
                                        : convert_item(reader, parameter, value);
    }
}

static void count_reference(LogReader *reader, Value value, int change)
{
    LiveObject *live = find_live(reader, value.number);
    if (!live || (live->references += (guint)change) > 0)
        return;
    recorded_object(reader->recording, live->object)->gone_at =
        (guint)reader->recording->calls->step_count;
    g_ptr_array_remove_fast(reader->svm, live);
}

static void count_references(LogReader *reader)
{
    const CallId call = call_core(reader->call.call);
    const Value *given = reader->call.arguments;
    if (signatures[call].action == ACTION_RETAIN)
        count_reference(reader, given[0], 1);
    if (signatures[call].action == ACTION_RELEASE || call == CALL_clSVMFree)
        count_reference(reader, given[call == CALL_clSVMFree], -1);
    for (size_t i = 0; call == CALL_clEnqueueSVMFree && i < given[2].length; i++)
        count_reference(reader, logged_item(reader, given[2], i), -1);
}

static void begin_step(LogReader *reader)
{
    Recording *recording = reader->recording;
    const LoggedCall *call = &reader->call;
    reader->first_thread = reader->first_thread ? reader->first_thread : call->thread;
    CallStep step = step_of(call->call);
    step.stage = STAGE_LOOP;
    step.on_thread = call->thread != reader->first_thread;
    step.may_fail = true;
    const Parameter *parameters = signatures[step.call].parameters;
    for (size_t i = 0; parameters[i].kind; i++) {
        const Value value = convert(reader, &parameters[i], call->arguments[i]);
        step.arguments[i] = value;
        if (value.kind == VALUE_LIST || parameters[i].kind == PARAM_NEW_HANDLES)
            step_set(&step, i, value);
        /* There is room for one answer. */
        if (parameters[i].kind == PARAM_OUT && i > 0 && parameters[i - 1].kind == PARAM_NUMBER)
            step.arguments[i - 1].number = MIN(step.arguments[i - 1].number, 1);
    }
    const int waits = parameter_index(step.call, PARAM_WAITS);
    if (step_records(&step) && step.arguments[waits - 1].number)
        step_set(&step, (size_t)waits, VALUE_NUMBERS_OF(recording->calls, 0));
    count_references(reader);
    sequence_append(recording->calls, step);
    g_array_set_size(recording->results, (guint)recording->calls->step_count);
    g_hash_table_insert(reader->under_way, GINT_TO_POINTER(call->thread),
                        GUINT_TO_POINTER(recording->results->len));
}

static guint add_object(LogReader *reader, guint step, ObjectType type, uint64_t address)
{
    Recording *recording = reader->recording;
    g_array_append_vals(recording->objects, &(RecordedObject){type, step, .gone_at = G_MAXUINT}, 1);
    LiveObject *live = g_new(LiveObject, 1);
    *live = (LiveObject){recording->objects->len - 1, address,
                         step_argument(&recording->calls->steps[step], PARAM_NUMBER).number, 1};
    g_ptr_array_remove_fast(reader->svm, find_live(reader, address));
    g_hash_table_replace(reader->live, &live->address, live);
    if (type == OBJECT_SVM)
        g_ptr_array_add(reader->svm, live);
    return live->object;
}

static void end_step(LogReader *reader, guint index)
{
    const LoggedCall *call = &reader->call;
    const Signature *signature = &signatures[call_core(call->call)];
    Sequence *calls = reader->recording->calls;
    CallStep *step = &calls->steps[index];
    step->may_fail = call->failed || signature->action == ACTION_QUERY;
    if (signature->makes && !call->failed)
        g_array_index(reader->recording->results, guint, index) =
            add_object(reader, index, signature->makes, call->result);
    for (size_t i = 0; signature->parameters[i].kind; i++) {
        const Value filled = call->arguments[i];
        if (filled.kind == VALUE_HANDLE)
            step->arguments[i] =
                object_value(add_object(reader, index, OBJECT_EVENT, filled.number), 0);
        if (filled.kind != VALUE_LIST)
            continue;
        const size_t count = MIN(filled.length, MOST_STEP_HANDLES);
        g_autofree Value *items = g_new(Value, count);
        for (size_t k = 0; k < count; k++)
            items[k] = object_value(add_object(reader, index, signature->parameters[i].type,
                                               logged_item(reader, filled, k).number),
                                    0);
        step_set(step, i, value_list(calls, items, count));
    }
}

static void take_record(LogReader *reader)
{
    const LoggedCall *call = &reader->call;
    const guint begun =
        GPOINTER_TO_UINT(g_hash_table_lookup(reader->under_way, GINT_TO_POINTER(call->thread)));
    if (!signatures[call->call].since)
        reader->recording->left_out[call->call] = true;
    else if (!call->is_after)
        begin_step(reader);
    else if (begun && step_function(&reader->recording->calls->steps[begun - 1]) == call->call)
        end_step(reader, begun - 1);
}

Recording *call_log_read(const char *path, GError **error)
{
    size_t size = 0;
    g_autofree char *data = read_file(path, (size_t)2 * LARGEST_CALL_LOG, &size, error);
    if (!data)
        return NULL;
    g_autoptr(GHashTable) live = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    g_autoptr(GHashTable) under_way = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) svm = g_ptr_array_new();
    LogReader reader = {
        .recording = recording_new(), .live = live, .svm = svm, .under_way = under_way};
    for (size_t at = 0; at + sizeof reader.call <= size;) {
        memcpy(&reader.call, data + at, sizeof reader.call);
        const size_t items_size = reader.call.item_count * sizeof(Value);
        at += sizeof reader.call + items_size + reader.call.byte_count;
        if (at > size || reader.call.call >= CALL_IDS)
            break;
        reader.bytes = data + at - reader.call.byte_count;
        g_autofree Value *items = g_memdup2(reader.bytes - items_size, items_size);
        reader.items = items;
        take_record(&reader);
    }
    return reader.recording;
}
