/* The outline of a sequence: its set-up, its context, and which calls it makes. */
#include "analysis/generate/generate.h"

#include "analysis/generate/generator.h"
#include "protocol/mistakes.h"

enum { LONGEST_ITERATION = 48, MOST_BUILDS = 3, THEME_FACTOR = 8 };
static const double WRONG_SHARE = 0.1, SAME_AGAIN_SHARE = 0.15, REFUSED_WEIGHT = 0.05,
                    EXTENSION_WEIGHT = 0.4;

static void add_shared(Generator *g, CallStep step)
{
    step.shared = (uint8_t)(g->sequence->step_count + 1);
    step.result = signatures[step.call].makes ? (Handle)g->state->count : NO_HANDLE;
    step.may_fail = g->device->refused[step.call];
    state_apply(g->state, &step);
    sequence_append(g->sequence, step);
}

/* The first context and the queue are those of clleak_open. */
static void add_shared_steps(Generator *g)
{
    Sequence *sequence = g->sequence;
    const Value one = value_number(1), none = value_number(0);
    const Value devices = VALUE_LIST_OF(sequence, value_handle(THE_DEVICE));
    add_shared(g, (CallStep){.call = CALL_clCreateContext, .arguments = {none, one, devices}});
    g->context = FIRST_HANDLE;
    const Value context = value_handle(g->context);
    add_shared(g, (CallStep){.call = CALL_clCreateCommandQueue,
                             .arguments = {context, value_handle(THE_DEVICE)}});
    add_shared(g, (CallStep){.call = CALL_clCreateContext, .arguments = {none, one, devices}});
    for (size_t i = 0; i < KERNEL_SHAPES && !g->device->refused[CALL_clCreateProgramWithSource];
         i++) {
        g_autofree char *source = g_strconcat(kernel_shapes[i].head, kernel_tail, NULL);
        const Value text = value_text(sequence, source);
        add_shared(g, (CallStep){.call = CALL_clCreateProgramWithSource,
                                 .arguments = {context, one, VALUE_LIST_OF(sequence, text)}});
        const Value program = value_handle((Handle)(g->state->count - 1));
        add_shared(g,
                   (CallStep){.call = CALL_clBuildProgram, .arguments = {program, one, devices}});
    }
}

static Generator generator_begin(const Capabilities *device, guint32 seed, guint32 kind,
                                 guint64 number)
{
    const guint32 seeds[] = {seed, kind, (guint32)number, (guint32)(number >> 32)};
    Generator g = {.device = device,
                   .random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds)),
                   .sequence = sequence_new()};
    g.state = state_new(g.sequence);
    add_shared_steps(&g);
    return g;
}

static Sequence *generator_end(Generator *g)
{
    state_free(g->state);
    g_rand_free(g->random);
    sequence_repair(g->sequence);
    return g->sequence;
}

static bool concerns(const Signature *signature, ObjectType theme)
{
    bool found = signature->makes == theme;
    for (const Parameter *parameter = signature->parameters; parameter->kind; parameter++)
        found |= handle_fits(theme, parameter->type) && parameter->kind != PARAM_WAITS &&
                 !(theme == OBJECT_QUEUE && signature->action == ACTION_ENQUEUE);
    return theme && found;
}

static double weight_of(const Generator *g, CallId call, ObjectType theme)
{
    static const double by_action[] = {
        [ACTION_OTHER] = 2,   [ACTION_QUERY] = 0.7, [ACTION_RETAIN] = 1,
        [ACTION_RELEASE] = 2, [ACTION_ENQUEUE] = 3, [ACTION_BUILD] = 2};
    const Signature *signature = &signatures[call];
    const bool has_own_context = !state_object(g->state, g->context)->shared;
    /* Each of these makes the next build load the compiler anew. */
    const bool is_costly = call == CALL_clUnloadCompiler || call == CALL_clUnloadPlatformCompiler;
    if (!call_is_offered(g, call) || (signature->makes == OBJECT_CONTEXT && !has_own_context) ||
        (is_costly && g->builds_left == 0 && !has_own_context))
        return 0;
    return by_action[signature->action] * (concerns(signature, theme) ? THEME_FACTOR : 1) *
           (signature->extension ? EXTENSION_WEIGHT : 1) *
           (g->device->refused[call] ? REFUSED_WEIGHT : 1);
}

static CallId choose_call(Generator *g, const double sums[CALL_IDS])
{
    const CallStep *last = &g->sequence->steps[g->sequence->step_count - 1];
    if (!last->shared && chance(g, SAME_AGAIN_SHARE))
        return step_function(last);
    const double lot = g_rand_double(g->random) * sums[CALL_IDS - 1];
    CallId call = IN_APPLICATION;
    while (call < CALL_IDS - 1 && sums[call] <= lot)
        call++;
    return call;
}

/* Most faults need several calls on one kind of object, so those of the theme are likelier. */
static void add_actions(Generator *g, uint64_t count, ObjectType theme)
{
    double sums[CALL_IDS] = {0};
    for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++)
        sums[call] = sums[call - 1] + weight_of(g, call, theme);
    const size_t end = g->sequence->step_count + LONGEST_ITERATION;
    for (uint64_t tries = 3 * count; count > 0 && tries > 0 && g->sequence->step_count < end;
         tries--) {
        g->wants_wrong = g->state->stage == STAGE_LOOP && chance(g, WRONG_SHARE);
        count -= add_call(g, choose_call(g, sums));
    }
    g->wants_wrong = false;
}

static void enter_loop(Generator *g)
{
    sequence_settle(g->sequence, g->state);
    state_enter(g->state, STAGE_LOOP);
}

static void add_own_context(Generator *g)
{
    if (!g->device->refused[CALL_clCreateSubDevices] && chance(g, 0.25))
        add_call(g, CALL_clCreateSubDevices);
    const CallId call = chance(g, 0.7) || g->device->type & g->device->other_types
                            ? CALL_clCreateContext
                            : CALL_clCreateContextFromType;
    const Handle context = add_object(g, (CallStep){.call = call});
    g->context = context ? context : g->context;
}

/* What this leaves, closing steps release, the newest first. */
static void release_in_any_order(Generator *g)
{
    if (chance(g, 0.5)) {
        const size_t first = g->sequence->step_count;
        sequence_settle(g->sequence, g->state);
        for (size_t i = first; i < g->sequence->step_count; i++)
            g->sequence->steps[i].closing = false;
    }
    for (size_t tries = 2 * g->state->count; tries > 0; tries--) {
        const Handle handle = (Handle)below(g, g->state->count);
        const CallId release = handle_table[state_object(g->state, handle)->type].release;
        if (release)
            add_exactly(g, (CallStep){.call = release, .arguments = {value_handle(handle)}});
    }
}

static void add_chain(Generator *g)
{
    enum { LONG = 2000, LONGEST = 100000 };
    const CallId call =
        ONE_OF(g, CALL_clEnqueueMarkerWithWaitList, CALL_clEnqueueMarkerWithWaitList,
               CALL_clEnqueueBarrierWithWaitList, CALL_clEnqueueNDRangeKernel,
               CALL_clEnqueueFillBuffer, CALL_clEnqueueWriteBuffer);
    g->chain = (call == CALL_clEnqueueMarkerWithWaitList && chance(g, 0.5) ? LONGEST : LONG) - 1;
    add_call(g, call);
    g->chain = 0;
}

/* A user event that fails cancels the command that waits for it. */
static void add_cancelled_command(Generator *g)
{
    CallId call = IN_APPLICATION;
    while (signatures[call].action != ACTION_ENQUEUE)
        call = (CallId)below(g, CALL_IDS);
    g->gate = add_object(g, (CallStep){.call = CALL_clCreateUserEvent});
    add_call(g, call);
    add_exactly(g, (CallStep){.call = CALL_clSetUserEventStatus,
                              .arguments = {value_handle(g->gate), value_number((uint64_t)-1)}});
    g->gate = NO_HANDLE;
}

static ObjectType choose_theme(Generator *g, SequenceKind kind)
{
    if (kind == SEQUENCE_PROGRAMS)
        return ONE_OF(g, OBJECT_PROGRAM, OBJECT_KERNEL);
    return ONE_OF(g, OBJECT_NONE, OBJECT_NONE, OBJECT_BUFFER, OBJECT_BUFFER, OBJECT_BUFFER,
                  OBJECT_IMAGE, OBJECT_IMAGE, OBJECT_EVENT, OBJECT_EVENT, OBJECT_KERNEL,
                  OBJECT_KERNEL, OBJECT_QUEUE, OBJECT_SVM, OBJECT_SVM, OBJECT_SAMPLER,
                  OBJECT_COMMAND_BUFFER,
                  kind == SEQUENCE_FRESH_CONTEXT ? OBJECT_CONTEXT : OBJECT_PROGRAM);
}

typedef struct {
    CallId call;
    Mistake mistake;
} WrongCall;

static gpointer list_wrong_calls(gpointer unused)
{
    (void)unused;
    GArray *all = g_array_new(FALSE, FALSE, sizeof(WrongCall));
    for (size_t row = 1; row < mistake_rows; row++)
        for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++)
            for (size_t i = 0; signatures[call].since && i < parameter_count(call_core(call));
                 i++) {
                const WrongCall wrong = {call, {.row = (uint8_t)row, .argument = (uint8_t)i}};
                if (mistake_suits(wrong.mistake, call) && !call_must_succeed(call_core(call)) &&
                    call != CALL_clSetUserEventStatus)
                    g_array_append_val(all, wrong);
            }
    return all;
}

static GArray *offered_wrong_calls(const Capabilities *device)
{
    static GOnce once = G_ONCE_INIT;
    const GArray *all = g_once(&once, list_wrong_calls, NULL);
    GArray *offered = g_array_new(FALSE, FALSE, sizeof(WrongCall));
    for (guint i = 0; i < all->len; i++) {
        const WrongCall *wrong = &g_array_index(all, WrongCall, i);
        if (device_has_call(device, wrong->call) && !device->refused[wrong->call])
            g_array_append_vals(offered, wrong, 1);
    }
    return offered;
}

guint generate_mistake_count(const Capabilities *device)
{
    g_autoptr(GArray) offered = offered_wrong_calls(device);
    return offered->len;
}

static bool add_wrong_call(Generator *g, WrongCall wrong)
{
    const MistakeRow *row = &mistake_table[wrong.mistake.row];
    CallStep step = step_of(wrong.call);
    step.mistake = wrong.mistake;
    step.mistake.value = row->object
                             ? value_handle(make_wrong_object(g, row->object, row->is_foreign))
                         : row->text ? value_text(g->sequence, row->text)
                                     : value_number(row->number);
    return add_step(g, step);
}

/* The first round has each wrong call alone, and later ones have it among other calls. Not every
 * choice of legal arguments has the part that the mistake replaces, so there are several tries. */
static Sequence *generate_mistake(const Capabilities *device, guint32 seed, guint64 number)
{
    enum { TRIES = 64 };
    g_autoptr(GArray) offered = offered_wrong_calls(device);
    const WrongCall wrong =
        offered->len ? g_array_index(offered, WrongCall, number % offered->len) : (WrongCall){0};
    for (guint64 tries = 1;; tries++) {
        Generator g = generator_begin(device, seed, SEQUENCE_MISTAKE, number * TRIES + tries);
        enter_loop(&g);
        if (wrong.call == CALL_clSetContextDestructorCallback)
            add_own_context(&g);
        if (number >= offered->len)
            add_actions(&g, below(&g, 4), choose_theme(&g, SEQUENCE_PLAIN));
        g.builds_left = signatures[wrong.call].action == ACTION_BUILD ? MOST_BUILDS : 0;
        g.is_bare = true;
        const bool added = add_wrong_call(&g, wrong);
        g_autoptr(Sequence) sequence = generator_end(&g);
        if (added || tries == TRIES)
            return g_steal_pointer(&sequence);
    }
}

Sequence *generate_single_call(const Capabilities *device, CallId call, guint64 number)
{
    Generator g = generator_begin(device, call, SEQUENCE_KINDS, number);
    enter_loop(&g);
    const bool added = add_call(&g, call);
    g_autoptr(Sequence) sequence = generator_end(&g);
    return added ? g_steal_pointer(&sequence) : NULL;
}

/* Few builds fit in a search, and shrinking one is slow. So the first ones are bare, and take each
 * kind of program in turn. Returns false after those. */
static bool add_bare_build(Generator *g, guint64 number)
{
    static const CallId makers[] = {CALL_clCreateProgramWithSource, CALL_clLinkProgram,
                                    CALL_clCreateProgramWithBinary, CALL_clCreateProgramWithIL,
                                    CALL_clCreateProgramWithBuiltInKernels};
    g->is_bare = number < G_N_ELEMENTS(makers);
    const Handle program =
        g->is_bare ? add_object(g, (CallStep){.call = makers[number]}) : NO_HANDLE;
    if (program && makers[number] != CALL_clLinkProgram)
        add_step(g, (CallStep){.call = CALL_clBuildProgram, .arguments = {value_handle(program)}});
    return g->is_bare;
}

Sequence *generate_sequence(const Capabilities *device, guint32 seed, SequenceKind kind,
                            guint64 number)
{
    if (kind == SEQUENCE_MISTAKE)
        return generate_mistake(device, seed, number);
    Generator g = generator_begin(device, seed, kind, number);
    const ObjectType theme = choose_theme(&g, kind);
    const bool own_context =
        kind == SEQUENCE_FRESH_CONTEXT || (kind == SEQUENCE_PROGRAMS && chance(&g, 0.2));
    g.builds_left = kind == SEQUENCE_PROGRAMS ? MOST_BUILDS : 0;
    if (kind == SEQUENCE_PLAIN && chance(&g, 0.25))
        add_actions(&g, between(&g, 1, 2), theme);
    enter_loop(&g);
    if (kind == SEQUENCE_PROGRAMS && add_bare_build(&g, number))
        return generator_end(&g);
    g.thread_share = chance(&g, 0.08) ? 0.4 : 0;
    if (own_context)
        add_own_context(&g);
    if (kind == SEQUENCE_PROGRAMS)
        add_call(&g, ONE_OF(&g, CALL_clBuildProgram, CALL_clBuildProgram, CALL_clLinkProgram));
    if (kind == SEQUENCE_CHAIN)
        add_chain(&g);
    else if (kind == SEQUENCE_FRESH_CONTEXT && chance(&g, 0.1))
        add_cancelled_command(&g);
    else
        add_actions(&g, ONE_OF(&g, 2, 3, 4, 6, 8, 12), theme);
    if (chance(&g, 0.4))
        release_in_any_order(&g);
    return generator_end(&g);
}
