#include "analysis/reduce/reduce.h"

#include "analysis/sequence/sequence.h"

typedef enum { USE_NONE, USE_IN_SETUP, USE_IN_LOOP } StepUse;

typedef struct {
    const Recording *recording;
    size_t first;
    StepUse *uses;   /* by step */
    bool *needed;    /* by object */
    Handle *handles; /* by object */
    size_t next_handle;
    Sequence *sequence;
} Excerpt;

/* Events and regions belong to commands, and the set-up has none. */
static void need_objects_of(Excerpt *excerpt, const CallStep *step)
{
    for (size_t i = 0; i < MOST_PARAMETERS; i++) {
        for (size_t k = 0; k < value_count(&step->arguments[i]); k++) {
            const Value item = value_at(excerpt->recording->calls, &step->arguments[i], k);
            const ObjectType type = item.kind == VALUE_HANDLE
                                        ? recorded_object(excerpt->recording, item.number)->type
                                        : OBJECT_NONE;
            if (type && type != OBJECT_EVENT && type != OBJECT_REGION &&
                item.number >= FIRST_HANDLE)
                excerpt->needed[item.number] = true;
        }
    }
}

/* It builds a program or a command buffer. */
static bool builds_object(const CallStep *step)
{
    return step->call == CALL_clBuildProgram || step->call == CALL_clCompileProgram ||
           step->call == CALL_clFinalizeCommandBufferKHR || step_records(step);
}

/* What a step leaves in its first object until a later one replaces it: an argument, or a build.
 * Nothing replaces a recorded command. */
static char *setting_of(const CallStep *step, size_t index)
{
    const bool builds = builds_object(step);
    if (step->may_fail || (!builds && !call_sets_argument(step->call)))
        return NULL;
    return g_strdup_printf("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, step->arguments[0].number,
                           step_records(step) ? index
                           : builds           ? 0
                                              : step->arguments[1].number);
}

static bool makes_needed(const Excerpt *excerpt, size_t index)
{
    const Sequence *calls = excerpt->recording->calls;
    const Value list = step_argument(&calls->steps[index], PARAM_NEW_HANDLES);
    bool needed = excerpt->needed[recorded_result(excerpt->recording, index)];
    for (size_t i = 0; i < list.length; i++)
        needed |= excerpt->needed[value_item(calls, list, i)];
    return needed;
}

/* An argument that the iteration sets again has to be set at its start, for each round alike. */
static void choose_steps(Excerpt *excerpt, size_t end)
{
    const Recording *recording = excerpt->recording;
    g_autoptr(GHashTable) in_loop = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) before = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = end; i-- > 0;) {
        const CallStep *step = &recording->calls->steps[i];
        g_autofree char *setting = setting_of(step, i);
        const bool is_early = i < excerpt->first;
        const bool is_latest =
            setting && g_hash_table_add(is_early ? before : in_loop, g_strdup(setting));
        const Value value = call_sets_argument(step->call)
                                ? step->arguments[parameter_count(step->call) - 1]
                                : value_number(0);
        const bool is_gone = value.kind == VALUE_HANDLE &&
                             recorded_object(recording, value.number)->gone_at < excerpt->first;
        if (!is_early)
            excerpt->uses[i] = USE_IN_LOOP;
        else if (is_latest && excerpt->needed[step->arguments[0].number] && !is_gone)
            excerpt->uses[i] =
                call_sets_argument(step->call) && g_hash_table_contains(in_loop, setting)
                    ? USE_IN_LOOP
                    : USE_IN_SETUP;
        else if (makes_needed(excerpt, i))
            excerpt->uses[i] = USE_IN_SETUP;
        if (excerpt->uses[i])
            need_objects_of(excerpt, step);
    }
}

static bool takes_from_loop(const Excerpt *excerpt, const CallStep *step)
{
    const Recording *recording = excerpt->recording;
    for (size_t i = 0; i < MOST_PARAMETERS; i++) {
        for (size_t k = 0; k < value_count(&step->arguments[i]); k++) {
            const Value item = value_at(recording->calls, &step->arguments[i], k);
            if (item.kind == VALUE_HANDLE && item.number >= FIRST_HANDLE &&
                excerpt->uses[recorded_object(recording, item.number)->made_at] == USE_IN_LOOP)
                return true;
        }
    }
    return false;
}

/* Memory that the iteration frees, and an object that it builds, have to be new in each round. So
 * has all that is made from them. Other objects are costly, and are renewed only for a lone call.
 */
static void renew_what_is_used_up(Excerpt *excerpt, size_t end)
{
    const Recording *recording = excerpt->recording;
    const CallStep *steps = recording->calls->steps;
    for (size_t i = excerpt->first; i < end; i++) {
        const uint64_t built = steps[i].arguments[0].number;
        if (builds_object(&steps[i]) && built >= FIRST_HANDLE)
            excerpt->uses[recorded_object(recording, built)->made_at] = USE_IN_LOOP;
    }
    for (size_t i = 0; i < excerpt->first; i++) {
        const RecordedObject *made = recorded_object(recording, recorded_result(recording, i));
        const bool is_memory = made->type == OBJECT_SVM || handle_fits(made->type, OBJECT_MEM);
        const bool is_freed = (is_memory || end == excerpt->first + 1) &&
                              made->gone_at >= excerpt->first && made->gone_at < end;
        if (excerpt->uses[i] && (is_freed || takes_from_loop(excerpt, &steps[i])))
            excerpt->uses[i] = USE_IN_LOOP;
    }
}

static Handle new_handle(Excerpt *excerpt, uint64_t object)
{
    const Handle handle = (Handle)excerpt->next_handle++;
    if (object)
        excerpt->handles[object] = handle;
    return handle;
}

/* An object that the excerpt does not make gets NO_HANDLE, and its step is then dropped. */
static Value copy_item(Excerpt *excerpt, ParameterKind kind, Value item)
{
    if (item.kind == VALUE_BYTES)
        return value_bytes(excerpt->sequence, value_as_text(excerpt->recording->calls, item),
                           item.length);
    if (item.kind == VALUE_HANDLE)
        item.number = kind == PARAM_NEW_EVENT || kind == PARAM_NEW_HANDLES
                          ? new_handle(excerpt, item.number)
                          : excerpt->handles[item.number];
    return item;
}

static void copy_argument(Excerpt *excerpt, CallStep *step, size_t index)
{
    const ParameterKind kind = signatures[step->call].parameters[index].kind;
    const Value value = step->arguments[index];
    if (value.kind != VALUE_LIST) {
        step->arguments[index] = copy_item(excerpt, kind, value);
        return;
    }
    g_autofree Value *items = g_new(Value, value.length);
    size_t count = 0;
    for (size_t i = 0; i < value.length; i++) {
        items[count] = copy_item(excerpt, kind, value_at(excerpt->recording->calls, &value, i));
        count += kind != PARAM_WAITS || step_records(step) || items[count].number != NO_HANDLE;
    }
    step_set(step, index, value_list(excerpt->sequence, items, count));
}

static void load_binary_of(Excerpt *excerpt, CallStep *step, Handle built)
{
    step->call = CALL_clCreateProgramWithBinary;
    step_set(step, 2, VALUE_LIST_OF(excerpt->sequence, value_handle(THE_DEVICE)));
    step->arguments[3] = step->arguments[4] = (Value){VALUE_BINARY, 0, built};
}

static void add_step(Excerpt *excerpt, SequenceState *state, size_t index)
{
    CallStep step = excerpt->recording->calls->steps[index];
    const Parameter *parameters = signatures[step.call].parameters;
    /* Its answer would go through pointers of the application's. */
    const bool fetches_binaries =
        step.call == CALL_clGetProgramInfo && step.arguments[1].number == CL_PROGRAM_BINARIES;
    if (fetches_binaries || excerpt->next_handle + MOST_STEP_HANDLES >= SEQUENCE_HANDLES)
        return;
    const guint made = recorded_result(excerpt->recording, index);
    const Handle built = state->stage == STAGE_LOOP && made ? excerpt->handles[made] : NO_HANDLE;
    step.stage = state->stage;
    step.on_thread = step.on_thread && step.stage == STAGE_LOOP;
    if (signatures[step.call].makes)
        step.result = new_handle(excerpt, made);
    for (size_t i = 0; parameters[i].kind; i++)
        copy_argument(excerpt, &step, i);
    if (step_records(&step) && state->latest_recorder != step.arguments[0].number)
        step_set(&step, (size_t)parameter_index(step.call, PARAM_WAITS), value_number(0));
    for (size_t i = 0; parameters[i].kind; i++)
        if (parameters[i].kind == PARAM_MEMORY && step.arguments[i].kind == VALUE_HOST)
            step.arguments[i].length =
                (uint32_t)CLAMP(memory_reach(state, &step, i), 1, UINT32_MAX);
    if (built)
        load_binary_of(excerpt, &step, built);
    sequence_append_allowed(excerpt->sequence, state, step);
}

/* An iteration that loads the application's binary gets that of its stand-in, which the set-up
 * builds. */
static void add_builds_of_binaries(Excerpt *excerpt, SequenceState *state, size_t end)
{
    const Recording *recording = excerpt->recording;
    for (size_t i = 0; i < end; i++) {
        const guint program = recorded_result(recording, i);
        if (excerpt->uses[i] != USE_IN_LOOP || !recorded_object(recording, program)->was_binary ||
            !excerpt->handles[recording->calls->steps[i].arguments[0].number])
            continue;
        add_step(excerpt, state, i);
        sequence_append_allowed(excerpt->sequence, state,
                                (CallStep){.call = CALL_clBuildProgram,
                                           .stage = STAGE_SETUP,
                                           .arguments = {value_handle(excerpt->handles[program])}});
    }
}

Sequence *recording_excerpt(const Recording *recording, size_t first, size_t end)
{
    g_autofree StepUse *uses = g_new0(StepUse, end);
    g_autofree bool *needed = g_new0(bool, recording->objects->len);
    g_autofree Handle *handles = g_new0(Handle, recording->objects->len);
    handles[THE_PLATFORM] = THE_PLATFORM;
    handles[THE_DEVICE] = THE_DEVICE;
    Excerpt excerpt = {recording, first, uses, needed, handles, FIRST_HANDLE, sequence_new()};
    excerpt.sequence->recorded = true;
    choose_steps(&excerpt, end);
    renew_what_is_used_up(&excerpt, end);
    g_autoptr(SequenceState) state = state_new(excerpt.sequence);
    for (Stage stage = STAGE_SETUP; stage <= STAGE_LOOP; stage++) {
        state_enter(state, stage);
        for (size_t i = 0; i < end; i++)
            if (uses[i] == (stage == STAGE_SETUP ? USE_IN_SETUP : USE_IN_LOOP))
                add_step(&excerpt, state, i);
        if (stage == STAGE_SETUP)
            add_builds_of_binaries(&excerpt, state, end);
    }
    sequence_repair(excerpt.sequence);
    return excerpt.sequence;
}
