#include "analysis/sequence/sequence.h"

#include <string.h>

enum { PLAIN_SIZE = 4096, PLAIN_LENGTH = 4 };

typedef struct {
    const Sequence *sequence;
    size_t index;
    const CallStep *step;
    GPtrArray *versions;
} Versions;

static Sequence *add_version(Versions *versions)
{
    Sequence *copy = sequence_copy(versions->sequence);
    g_ptr_array_add(versions->versions, copy);
    return copy;
}

static CallStep *edit(Versions *versions)
{
    return &add_version(versions)->steps[versions->index];
}

static void offer(Versions *versions, size_t argument, Value value)
{
    step_set(edit(versions), argument, value);
}

static void offer_flags(Versions *versions, size_t argument, uint64_t flags)
{
    CallStep *step = edit(versions);
    step->arguments[argument] = value_number(flags);
    const int host = parameter_index(step->call, PARAM_MEMORY);
    if (signatures[step->call].makes && host >= 0 &&
        !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        step->arguments[host] = value_number(0);
}

static void simplify_flags(Versions *versions, size_t argument, uint64_t flags)
{
    if (flags & (flags - 1))
        offer_flags(versions, argument, 0);
    for (uint64_t rest = flags; rest; rest &= rest - 1)
        offer_flags(versions, argument, flags & ~(rest & -rest));
}

static void replace_item(Versions *versions, size_t argument, size_t at, const Value *replacement)
{
    const Value list = versions->step->arguments[argument];
    g_autofree Value *items =
        g_memdup2(versions->sequence->items + list.number, list.length * sizeof *items);
    size_t count = list.length;
    if (replacement)
        items[at] = *replacement;
    else
        memmove(items + at, items + at + 1, (--count - at) * sizeof *items);
    Sequence *copy = add_version(versions);
    step_set(&copy->steps[versions->index], argument, value_list(copy, items, count));
}

/* Runs of pieces are left out, from half of them down to one. */
static GPtrArray *shorter_texts(char *const *pieces, const char *separator)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    const size_t count = g_strv_length((char **)pieces);
    for (size_t run = count / 2; run > 0; run /= 2) {
        for (size_t first = 0; first + run <= count; first += run) {
            g_autofree char **rest = g_memdup2(pieces, (count + 1) * sizeof *pieces);
            memmove(rest + first, rest + first + run, (count + 1 - first - run) * sizeof *rest);
            g_ptr_array_add(texts, g_strjoinv(separator, rest));
        }
    }
    return texts;
}

static void offer_source(Versions *versions, const char *text)
{
    Sequence *copy = add_version(versions);
    CallStep *step = &copy->steps[versions->index];
    const Value source = value_text(copy, text);
    step_set(step, 2, VALUE_LIST_OF(copy, source));
    step->arguments[3] = value_number(0);
}

/* None at all, and then each one alone. */
static void simplify_parameters(Versions *versions, size_t count)
{
    if (count > 0)
        sequence_keep_parameter(add_version(versions), SIZE_MAX);
    for (size_t kept = 0; count > 1 && kept < count; kept++)
        sequence_keep_parameter(add_version(versions), kept);
}

/* The lines of a known kernel's head and tail keep it safe to launch, so they stay. */
static void simplify_source(Versions *versions)
{
    const Value strings = versions->step->arguments[2];
    g_autoptr(GString) whole = g_string_new(NULL);
    for (size_t i = 0; i < strings.length; i++)
        g_string_append(
            whole, value_as_text(versions->sequence, value_at(versions->sequence, &strings, i)));
    if (strings.length > 1 || !value_is_null(versions->step->arguments[3]))
        offer_source(versions, whole->str);
    else
        simplify_parameters(versions, most_unused_parameters(whole->str));
    const KernelShape *shape = kernel_shape_in(whole->str);
    g_autofree char *bare = shape ? g_strconcat(shape->head, kernel_tail, NULL) : NULL;
    if (bare && strlen(bare) < whole->len)
        offer_source(versions, bare);
    if (shape && shape != kernel_shapes) {
        g_autoptr(GString) plain = g_string_new(whole->str);
        g_string_replace(plain, shape->head, kernel_shapes[0].head, 1);
        offer_source(versions, plain->str);
    }
    g_auto(GStrv) lines = g_strsplit(whole->str, "\n", -1);
    g_autoptr(GPtrArray) texts = shorter_texts(lines, "\n");
    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];
        if (*text && (!shape || (kernel_shape_in(text) && strstr(text, kernel_tail))))
            offer_source(versions, text);
    }
}

/* An option stays together with its value, as in "-D NAME". */
static void simplify_options(Versions *versions, size_t argument)
{
    offer(versions, argument, value_number(0));
    g_auto(GStrv) options = g_regex_split_simple(
        " (?=-)", value_as_text(versions->sequence, versions->step->arguments[argument]),
        G_REGEX_RAW, 0);
    g_autoptr(GPtrArray) texts = shorter_texts(options, " ");
    for (guint i = 0; i < texts->len; i++) {
        Sequence *copy = add_version(versions);
        copy->steps[versions->index].arguments[argument] = value_text(copy, texts->pdata[i]);
    }
}

/* An older object of the same type may do, and leave this one unused. */
static void simplify_object(Versions *versions, size_t argument, const ObjectType *types)
{
    const Value value = versions->step->arguments[argument];
    if (signatures[versions->step->call].action == ACTION_RELEASE)
        return;
    if (value.length)
        offer(versions, argument, value_handle((Handle)value.number));
    for (Handle older = THE_DEVICE; older < value.number; older++)
        if (types[older] == types[value.number] && types[older] != OBJECT_PROGRAM)
            offer(versions, argument, value_handle(older));
}

static bool is_index_of(const Signature *signature, size_t index, bool extent)
{
    for (const Parameter *where = signature->parameters; index && where->kind; where++)
        if (where->access &&
            (extent ? where->extent == index
                    : where->origin == index ||
                          (where->pitch && (where->pitch == index || where->pitch + 1U == index))))
            return true;
    return false;
}

static void simplify_number(Versions *versions, size_t argument, uint64_t number)
{
    const CallStep *step = versions->step;
    const Signature *signature = &signatures[step->call];
    const bool is_size = (signature->makes == OBJECT_BUFFER || signature->makes == OBJECT_SVM) &&
                         (int)argument == parameter_index(step->call, PARAM_NUMBER);
    if (is_size && number != PLAIN_SIZE) {
        CallStep *resized = edit(versions);
        const int host = parameter_index(step->call, PARAM_MEMORY);
        resized->arguments[argument] = value_number(PLAIN_SIZE);
        if (host >= 0 && step->arguments[host].kind == VALUE_HOST)
            resized->arguments[host].length = PLAIN_SIZE;
    } else if (is_index_of(signature, argument, true) && number > PLAIN_LENGTH) {
        const int pattern = parameter_index(step->call, PARAM_DATA);
        const uint64_t least = MAX(PLAIN_LENGTH, pattern < 0 ? 0 : step->arguments[pattern].length);
        if (least < number)
            offer(versions, argument, value_number(least));
    } else if (is_index_of(signature, argument, false) ||
               (signature->makes == OBJECT_SVM && !is_size)) {
        offer(versions, argument, value_number(0));
    }
}

static void simplify_sizes(Versions *versions, size_t argument)
{
    const Signature *signature = &signatures[versions->step->call];
    const Value list = versions->step->arguments[argument];
    const bool is_extent = is_index_of(signature, argument, true);
    if (!is_extent && !is_index_of(signature, argument, false)) {
        if (versions->step->call == CALL_clEnqueueNDRangeKernel && argument != 4)
            offer(versions, argument, value_number(0));
        return;
    }
    const uint64_t least = is_extent;
    if (value_item(versions->sequence, list, 0) <= least &&
        value_item(versions->sequence, list, 1) <= least &&
        value_item(versions->sequence, list, 2) <= least)
        return;
    Sequence *copy = add_version(versions);
    copy->steps[versions->index].arguments[argument] = VALUE_NUMBERS_OF(copy, least, least, least);
}

static void simplify_list(Versions *versions, size_t argument, const Parameter *parameter)
{
    const Value list = versions->step->arguments[argument];
    if (parameter->kind == PARAM_BUFFER_REGION) {
        if (value_item(versions->sequence, list, 0))
            replace_item(versions, argument, 0, &(Value){0});
        if (value_item(versions->sequence, list, 1) > PLAIN_SIZE / 4)
            replace_item(versions, argument, 1, &(Value){.number = PLAIN_SIZE / 4});
    } else if (parameter->kind == PARAM_PROPERTIES) {
        if (versions->step->call != CALL_clCreateContextFromType &&
            versions->step->call != CALL_clCreateSubDevices)
            offer(versions, argument, value_number(0));
        const uint64_t flags = value_item(versions->sequence, list, 1);
        const bool several =
            value_item(versions->sequence, list, 0) == CL_QUEUE_PROPERTIES && flags & (flags - 1);
        for (uint64_t rest = several ? flags : 0; rest; rest &= rest - 1)
            replace_item(versions, argument, 1, &(Value){.number = flags & ~(rest & -rest)});
    } else if (versions->step->call == CALL_clCompileProgram && parameter->type == OBJECT_PROGRAM) {
        CallStep *step = edit(versions);
        step_set(step, argument, value_number(0));
        step->arguments[argument + 1] = value_number(0);
    } else if (parameter->type != OBJECT_DEVICE || list.length > 1) {
        if (list.length > 1)
            offer(versions, argument, value_number(0));
        for (size_t i = 0; i < list.length; i++)
            replace_item(versions, argument, i, NULL);
    }
}

static void simplify_argument(Versions *versions, size_t argument, const ObjectType *types)
{
    const Signature *signature = &signatures[versions->step->call];
    const Parameter *parameter = &signature->parameters[argument];
    const Value value = versions->step->arguments[argument];
    if (parameter->kind == PARAM_BLOCKING && !value.number)
        offer(versions, argument, value_number(CL_TRUE));
    if (value.kind == VALUE_VARYING) {
        Sequence *copy = add_version(versions);
        copy->steps[versions->index].arguments[argument] =
            parameter->kind == PARAM_DATA ? value_bytes(copy, &(cl_uint){0}, value.length)
                                          : value_number(value.number);
    }
    if (value_is_null(value) || value.kind == VALUE_VARYING)
        return;
    switch (parameter->kind) {
    case PARAM_FLAGS:
        simplify_flags(versions, argument, value.number);
        return;
    case PARAM_NUMBER:
        simplify_number(versions, argument, value.number);
        return;
    case PARAM_SIZES:
        simplify_sizes(versions, argument);
        return;
    case PARAM_WAITS:
    case PARAM_HANDLES:
    case PARAM_PROPERTIES:
    case PARAM_BUFFER_REGION:
        simplify_list(versions, argument, parameter);
        return;
    default:
        break;
    }
    if (parameter->kind == PARAM_NEW_EVENT || parameter->kind == PARAM_CALLBACK)
        offer(versions, argument, value_number(0));
    else if (parameter->kind == PARAM_TEXT && signature->action == ACTION_BUILD)
        simplify_options(versions, argument);
    else if (value.kind == VALUE_HANDLE && parameter->kind != PARAM_USER_DATA)
        simplify_object(versions, argument, types);
    else if (value.kind == VALUE_HOST && value.number)
        offer(versions, argument, value_host(value.length));
}

/* The older call of a pair says the same in fewer words. */
static void simplify_call(Versions *versions)
{
    const CallStep *step = versions->step;
    const bool is_buffer = step->call == CALL_clCreateBufferWithProperties;
    if (step->mistake.row) /* it names an argument by its place */
        return;
    if (is_buffer || step->call == CALL_clCreateImageWithProperties) {
        CallStep *older = edit(versions);
        older->call = is_buffer ? CALL_clCreateBuffer : CALL_clCreateImage;
        memcpy(older->arguments + 1, step->arguments + 2, (MOST_PARAMETERS - 2) * sizeof(Value));
    } else if (step->call == CALL_clCreateCommandQueueWithProperties &&
               step->arguments[2].length <= 3) {
        CallStep *older = edit(versions);
        older->call = CALL_clCreateCommandQueue;
        older->arguments[2] = value_number(value_item(versions->sequence, step->arguments[2], 1));
    } else if (step->call == CALL_clCreateProgramWithSource) {
        simplify_source(versions);
    }
}

GPtrArray *simpler_versions(const Sequence *sequence, size_t step)
{
    Versions versions = {sequence, step, &sequence->steps[step],
                         g_ptr_array_new_with_free_func((GDestroyNotify)sequence_free)};
    g_autofree ObjectType *types = g_new0(ObjectType, SEQUENCE_HANDLES);
    types[THE_DEVICE] = OBJECT_DEVICE;
    for (size_t i = 0; i < step; i++)
        step_outputs(sequence, &sequence->steps[i], types);
    if (versions.step->mistake.row) {
        CallStep *legal = edit(&versions);
        legal->mistake = (Mistake){0};
        legal->may_fail = signatures[legal->call].action == ACTION_QUERY;
        edit(&versions)->mistake = (Mistake){0}; /* for a call that the device refuses anyway */
    }
    if (versions.step->on_thread)
        edit(&versions)->on_thread = false;
    if (versions.step->repeats)
        edit(&versions)->repeats = 0;
    if (versions.step->repeats > 1)
        edit(&versions)->repeats = MAX((versions.step->repeats + 1) / 10, 2) - 1;
    simplify_call(&versions);
    for (size_t i = 0; signatures[versions.step->call].parameters[i].kind; i++)
        simplify_argument(&versions, i, types);
    return versions.versions;
}
