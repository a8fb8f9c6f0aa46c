#include "model/sequence/sequence.h"

#include <string.h>

Sequence *sequence_new(void)
{
    return g_new0(Sequence, 1);
}

Sequence *sequence_copy(const Sequence *sequence)
{
    Sequence *copy = g_memdup2(sequence, sizeof *sequence);
    copy->steps = g_memdup2(sequence->steps, sequence->step_count * sizeof *sequence->steps);
    copy->items = g_memdup2(sequence->items, sequence->item_count * sizeof *sequence->items);
    copy->bytes = g_memdup2(sequence->bytes, sequence->byte_count);
    return copy;
}

void sequence_free(Sequence *sequence)
{
    g_free(sequence->steps);
    g_free(sequence->items);
    g_free(sequence->bytes);
    g_free(sequence);
}

void sequence_insert(Sequence *sequence, size_t index, CallStep step)
{
    sequence->steps = g_renew(CallStep, sequence->steps, sequence->step_count + 1);
    CallStep *at = sequence->steps + index;
    memmove(at + 1, at, (sequence->step_count++ - index) * sizeof step);
    *at = step;
}

void sequence_append(Sequence *sequence, CallStep step)
{
    sequence_insert(sequence, sequence->step_count, step);
}

void sequence_remove(Sequence *sequence, size_t index)
{
    CallStep *at = sequence->steps + index;
    memmove(at, at + 1, (--sequence->step_count - index) * sizeof *at);
}

Value value_list(Sequence *sequence, const Value *items, size_t count)
{
    if (count == 0)
        return value_number(0);
    const Value list = {VALUE_LIST, (uint32_t)count, sequence->item_count};
    sequence->item_count += count;
    sequence->items = g_renew(Value, sequence->items, sequence->item_count);
    memcpy(sequence->items + list.number, items, count * sizeof *items);
    return list;
}

Value value_numbers(Sequence *sequence, const uint64_t *numbers, size_t count)
{
    g_autofree Value *items = g_new(Value, count);
    for (size_t i = 0; i < count; i++)
        items[i] = value_number(numbers[i]);
    return value_list(sequence, items, count);
}

Value value_bytes(Sequence *sequence, const void *bytes, size_t size)
{
    /* A driver may read them as a vector, or as the words of a module. */
    enum { ALIGNMENT = 16 };
    const Value value = {VALUE_BYTES, (uint32_t)size, sequence->byte_count};
    const size_t room = (size / ALIGNMENT + 1) * ALIGNMENT;
    sequence->byte_count += room;
    sequence->bytes = g_realloc(sequence->bytes, sequence->byte_count);
    memset(sequence->bytes + value.number, 0, room);
    memcpy(sequence->bytes + value.number, bytes, size);
    return value;
}

Value value_text(Sequence *sequence, const char *text)
{
    return value_bytes(sequence, text, strlen(text));
}

const char *value_as_text(const Sequence *sequence, Value value)
{
    return value.kind == VALUE_BYTES ? sequence->bytes + value.number : "";
}

uint64_t value_item(const Sequence *sequence, Value list, size_t index)
{
    const bool exists = list.kind == VALUE_LIST && index < list.length;
    return exists ? sequence->items[list.number + index].number : 0;
}

void step_set(CallStep *step, size_t index, Value value)
{
    step->arguments[index] = value;
    if (index > 0 && signatures[step->call].parameters[index - 1].kind == PARAM_COUNT)
        step->arguments[index - 1] = value_number(value.length);
}

static void add_handles(StepHandles *found, const Sequence *sequence, const Value *value)
{
    for (size_t i = 0; i < value_count(value) && found->count < MOST_STEP_HANDLES; i++) {
        const Value item = value_at(sequence, value, i);
        if (item.kind == VALUE_HANDLE || item.kind == VALUE_BINARY)
            found->handles[found->count++] = (Handle)item.number;
    }
}

static bool is_output(ParameterKind kind)
{
    return kind == PARAM_NEW_EVENT || kind == PARAM_NEW_HANDLES;
}

StepHandles step_inputs(const Sequence *sequence, const CallStep *step)
{
    StepHandles found;
    found.count = 0;
    const Parameter *parameters = signatures[step->call].parameters;
    for (size_t i = 0; parameters[i].kind; i++)
        if (!is_output(parameters[i].kind))
            add_handles(&found, sequence, &step->arguments[i]);
    add_handles(&found, sequence, &step->mistake.value);
    return found;
}

StepHandles step_outputs(const Sequence *sequence, const CallStep *step, ObjectType *types)
{
    const Signature *signature = &signatures[step->call];
    StepHandles found;
    found.count = step->result != NO_HANDLE;
    found.handles[0] = step->result;
    if (types && step->result)
        types[step->result] = signature->makes;
    for (size_t i = 0; signature->parameters[i].kind; i++) {
        const Parameter *parameter = &signature->parameters[i];
        const size_t first = found.count;
        if (is_output(parameter->kind))
            add_handles(&found, sequence, &step->arguments[i]);
        for (size_t k = first; types && k < found.count; k++)
            types[found.handles[k]] = parameter->type ? parameter->type : OBJECT_EVENT;
    }
    return found;
}

cl_bitfield step_queue_flags(const Sequence *sequence, const CallStep *step)
{
    const Value properties = step_argument(step, PARAM_PROPERTIES);
    for (size_t i = 0; i < properties.length; i += 2)
        if (value_item(sequence, properties, i) == CL_QUEUE_PROPERTIES)
            return value_item(sequence, properties, i + 1);
    return step_argument(step, PARAM_FLAGS).number;
}

bool step_is_clean_up(const CallStep *step)
{
    return step->closing || signatures[step->call].action == ACTION_RELEASE ||
           step->call == CALL_clFinish || step_function(step) == CALL_clSVMFree;
}

const CallStep *sequence_mistaken_step(const Sequence *sequence)
{
    for (size_t i = 0; i < sequence->step_count; i++)
        if (sequence->steps[i].mistake.row)
            return &sequence->steps[i];
    return NULL;
}

bool sequence_varies(const Sequence *sequence)
{
    for (size_t i = 0; i < sequence->step_count * MOST_PARAMETERS; i++)
        if (sequence->steps[i / MOST_PARAMETERS].arguments[i % MOST_PARAMETERS].kind ==
            VALUE_VARYING)
            return true;
    return false;
}

static void add_to_print(GByteArray *print, const Sequence *sequence, Value value)
{
    const bool is_stored = value.kind == VALUE_LIST || value.kind == VALUE_BYTES;
    const uint64_t head[] = {value.kind, value.length, is_stored ? 0 : value.number};
    g_byte_array_append(print, (const guint8 *)head, sizeof head);
    if (value.kind == VALUE_BYTES)
        g_byte_array_append(print, (const guint8 *)sequence->bytes + value.number, value.length);
    for (size_t i = 0; value.kind == VALUE_LIST && i < value.length; i++)
        add_to_print(print, sequence, value_at(sequence, &value, i));
}

GBytes *sequence_fingerprint(const Sequence *sequence)
{
    GByteArray *print = g_byte_array_new();
    for (size_t i = 0; i < sequence->step_count; i++) {
        const CallStep *step = &sequence->steps[i];
        const uint32_t head[] = {step_function(step), step->stage,           step->result,
                                 step->may_fail,      step->on_thread,       step->repeats,
                                 step->mistake.row,   step->mistake.argument};
        g_byte_array_append(print, (const guint8 *)head, sizeof head);
        for (size_t k = 0; k < parameter_count(step->call); k++)
            add_to_print(print, sequence, step->arguments[k]);
    }
    return g_byte_array_free_to_bytes(print);
}

char **sequence_calls(const Sequence *sequence)
{
    g_autoptr(GStrvBuilder) calls = g_strv_builder_new();
    for (size_t i = 0; i < sequence->step_count; i++)
        if (sequence->steps[i].stage == STAGE_LOOP)
            g_strv_builder_add(calls, call_names[step_function(&sequence->steps[i])]);
    return g_strv_builder_end(calls);
}
