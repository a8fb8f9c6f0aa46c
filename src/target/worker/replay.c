#include "target/worker/worker.h"

#include "protocol/mistakes.h"
#include "target/probe/probe.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* A chain that takes longer is given up, so that a slow driver does not seem to hang. */
static const int64_t LONGEST_CHAIN_NS = 500000000;
static const size_t HOST_MEMORY = (size_t)4 << 30;

typedef struct {
    ObjectType type;
    unsigned references; /* that abandoning the sequence would have to release */
    bool is_shared;
    CallId made_by;
    Word context; /* of shared virtual memory */
} Held;

typedef enum { SHARED_UNTRIED, SHARED_DONE, SHARED_FAILED } SharedState;

static Word objects[SEQUENCE_HANDLES];
static Held held[SEQUENCE_HANDLES];
static size_t handle_count;
static SharedState shared[MOST_SHARED_STEPS];
static char *host_memory;

typedef struct {
    const Sequence *sequence;
    Screening *outcome;
    size_t next;
    size_t host_used;
} Replay;

void replay_open(cl_platform_id platform, cl_device_id device)
{
    marshal_open(platform, device);
    objects[THE_PLATFORM] = (Word)platform;
    objects[THE_DEVICE] = (Word)device;
    host_memory = mmap(NULL, HOST_MEMORY, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (host_memory == MAP_FAILED)
        refuse("there is no address space for the host's side of transfers");
}

static bool keep(const CallStep *step, uint64_t handle, ObjectType type, Word object)
{
    objects[handle] = object;
    held[handle] = (Held){type, object && !step->shared, step->shared != 0, step->call,
                          type == OBJECT_SVM ? objects[step->arguments[0].number] : 0};
    handle_count = handle < handle_count ? handle_count : handle + 1;
    return object != 0;
}

/* Returns whether each object came back. `words` is NULL for a call that failed. */
static bool keep_outputs(const Sequence *sequence, const CallStep *step, const Word *words,
                         Word result)
{
    const Signature *signature = &signatures[step->call];
    bool all = !step->result || keep(step, step->result, signature->makes, result);
    for (size_t i = 0; signature->parameters[i].kind; i++) {
        const Parameter *parameter = &signature->parameters[i];
        const Value *value = &step->arguments[i];
        if ((parameter->kind != PARAM_NEW_EVENT && parameter->kind != PARAM_NEW_HANDLES) ||
            value_is_null(*value))
            continue;
        const Word *filled =
            words ? (const Word *)words[i] : NULL; /* NOLINT(performance-no-int-to-ptr) */
        for (size_t k = 0; k < value_count(value); k++)
            all &= keep(step, value_at(sequence, value, k).number,
                        parameter->type ? parameter->type : OBJECT_EVENT, filled ? filled[k] : 0);
    }
    return all;
}

static void count_references(const Sequence *sequence, const CallStep *step)
{
    const Value *given = step->arguments;
    if (signatures[step->call].action == ACTION_RETAIN)
        held[given[0].number].references++;
    else if (signatures[step->call].action == ACTION_RELEASE)
        held[given[0].number].references--;
    else if (step->call == CALL_clSVMFree)
        held[given[1].number].references = 0;
    for (size_t i = 0; step->call == CALL_clEnqueueSVMFree && i < given[2].length; i++)
        held[value_at(sequence, &given[2], i).number].references = 0;
}

/* Such a step gives up what a call that may fail has returned. */
static bool lacks_an_object(const CallStep *step)
{
    const Parameter *parameters = signatures[step->call].parameters;
    for (size_t i = 0; parameters[i].kind; i++)
        if (parameters[i].kind == PARAM_HANDLE && step->arguments[i].kind == VALUE_HANDLE &&
            !objects[step->arguments[i].number])
            return true;
    return false;
}

/* With a callback, a build may go on after its call has returned. */
static void await_build(Word program)
{
    cl_build_status status = CL_BUILD_NONE;
    Word device = 0;
    (void)INVOKE(clGetProgramInfo, program, CL_PROGRAM_DEVICES, sizeof device, (Word)&device);
    while (device &&
           INVOKE(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS, sizeof status,
                  (Word)&status) == CL_SUCCESS &&
           status == CL_BUILD_IN_PROGRESS)
        sched_yield();
}

static bool repeat(const CallStep *step, Marshalled *call)
{
    const int index = parameter_index(step->call, PARAM_NEW_EVENT);
    Word *event = (Word *)call->words[index]; /* NOLINT(performance-no-int-to-ptr) */
    Word previous = 0;
    if (event) {
        call->words[index - 2] = 1;
        call->words[index - 1] = (Word)&previous;
    }
    const int64_t deadline = probe_now_ns() + LONGEST_CHAIN_NS;
    for (uint32_t i = 0; i < step->repeats; i++) {
        previous = event ? *event : 0;
        if (probe_now_ns() > deadline ||
            (cl_int)marshal_invoke(step_function(step), call->words) != CL_SUCCESS ||
            (event && INVOKE(clReleaseEvent, previous) != CL_SUCCESS))
            return false;
    }
    return true;
}

static void limit_files(rlim_t size)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = size < limit.rlim_max ? size : limit.rlim_max;
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
}

static bool make_call(const Replay *replay, const CallStep *step, char *host)
{
    Marshalled call;
    call.sequence = replay->sequence;
    call.objects = objects;
    call.host = host;
    if (!marshal(&call, step)) {
        keep_outputs(replay->sequence, step, NULL, 0);
        return false;
    }
    const CallId function = step_function(step);
    replay->outcome->called[function] = true;
    if (step_fills_disk(step))
        limit_files(step->mistake.value.number);
    Word result = marshal_invoke(function, call.words);
    if (step_fills_disk(step))
        limit_files(RLIM_INFINITY);
    const cl_int error = call_returns_status(function) ? (cl_int)result : call.error;
    bool succeeded = error == CL_SUCCESS && (!step->repeats || repeat(step, &call));
    /* An object that comes with an error is the driver's to free, but for a failed link's. */
    const bool is_ours = error == CL_SUCCESS || error == CL_LINK_PROGRAM_FAILURE;
    result = is_ours ? result : 0;
    const Word program = step->result ? result : call.words[0];
    if (signatures[step->call].action == ACTION_BUILD && program &&
        !value_is_null(step_argument(step, PARAM_CALLBACK)))
        await_build(program);
    if (succeeded || signatures[step->call].action == ACTION_RELEASE)
        count_references(replay->sequence, step);
    succeeded &= keep_outputs(replay->sequence, step, is_ours ? call.words : NULL, result);
    replay->outcome->succeeded[function] |= succeeded;
    return succeeded;
}

static bool take_step(Replay *replay, const CallStep *step)
{
    char *host = host_memory + replay->host_used;
    replay->host_used += step_host_size(step);
    if (replay->host_used > HOST_MEMORY)
        return false;
    if (!step->shared)
        return lacks_an_object(step) || make_call(replay, step, host);
    if (step->stage == STAGE_TEARDOWN)
        return true;
    SharedState *state = &shared[step->shared % MOST_SHARED_STEPS];
    if (*state == SHARED_UNTRIED)
        *state = make_call(replay, step, host) ? SHARED_DONE : SHARED_FAILED;
    return *state == SHARED_DONE;
}

/* Takes the next steps that are of one stage and on one thread. */
static void *take_run(void *data)
{
    Replay *replay = data;
    const Sequence *sequence = replay->sequence;
    const CallStep *first = &sequence->steps[replay->next];
    for (; replay->next < sequence->step_count; replay->next++) {
        const CallStep *step = &sequence->steps[replay->next];
        if (step->stage != first->stage || step->on_thread != first->on_thread)
            break;
        if (!take_step(replay, step) && !step->may_fail) {
            replay->outcome->failed = true;
            replay->outcome->failed_step = (uint32_t)replay->next;
            break;
        }
    }
    return NULL;
}

static bool is_live_queue(size_t handle)
{
    const Held *queue = &held[handle];
    return queue->type == OBJECT_QUEUE && objects[handle] &&
           (queue->references || queue->is_shared);
}

/* A region may stay mapped. This only keeps the worker fit for the next sequence. */
static void abandon(void)
{
    for (size_t i = FIRST_HANDLE; i < handle_count; i++)
        if (held[i].references && held[i].made_by == CALL_clCreateUserEvent)
            (void)INVOKE(clSetUserEventStatus, objects[i], CL_COMPLETE);
    for (size_t i = FIRST_HANDLE; i < handle_count; i++)
        if (is_live_queue(i))
            (void)INVOKE(clFlush, objects[i]);
    for (size_t i = FIRST_HANDLE; i < handle_count; i++) {
        if (is_live_queue(i))
            (void)INVOKE(clFinish, objects[i]);
        if (held[i].type == OBJECT_EVENT && held[i].references)
            (void)INVOKE(clWaitForEvents, 1, (Word)&objects[i]);
    }
    for (size_t i = handle_count; i-- > FIRST_HANDLE;) {
        const CallId release = handle_table[held[i].type].release;
        if (held[i].type == OBJECT_SVM && held[i].references)
            marshal_invoke(held[i].made_by == CALL_clSVMAlloc ? CALL_clSVMFree
                                                              : CALL_clMemFreeINTEL,
                           (Word[MOST_PARAMETERS]){held[i].context, objects[i]});
        for (; held[i].references > 0; held[i].references--)
            if (release)
                marshal_invoke(release, (Word[MOST_PARAMETERS]){objects[i]});
    }
}

bool replay_stage(const Sequence *sequence, Stage stage, Screening *outcome)
{
    Replay replay = {sequence, outcome, 0, 0};
    marshal_next_iteration();
    for (; replay.next < sequence->step_count && sequence->steps[replay.next].stage < stage;
         replay.next++)
        replay.host_used += step_host_size(&sequence->steps[replay.next]);
    while (replay.next < sequence->step_count && sequence->steps[replay.next].stage == stage &&
           !outcome->failed) {
        pthread_t thread;
        if (sequence->steps[replay.next].on_thread &&
            pthread_create(&thread, NULL, take_run, &replay) == 0)
            pthread_join(thread, NULL);
        else
            take_run(&replay);
    }
    if (outcome->failed)
        abandon();
    return !outcome->failed;
}
