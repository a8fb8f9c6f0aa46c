/* The loops of the sample program. Each says what keeps its truth decidable.
 *
 * What still rises and is released as the program ends is a leak from 8 MiB. Such a pile is drawn
 * under 2 MiB or over 24 MiB. A shape that needs its clean-up to be harmless sets plan.cleans_up.
 */
#include "sample.h"

#include <pthread.h>

enum {
    MIB = 1 << 20,
    /* So many items stay under 2 MiB, with 1 MiB of their own or with 4 KiB each in the driver. */
    LITTLE_COUNT = 240,
    LITTLE_BYTES = MIB,
    MUCH_BYTES = 32 * MIB,
    LITTLE_COMMANDS = 1500,
};

static int between(Worker *worker, int low, int high)
{
    return draw_between(&worker->random, low, high);
}

static int scale(Worker *worker, int low, int high)
{
    return draw_scale(&worker->random, low, high);
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* Draws a size at which `count` items take at most `bytes`, and all that is lost MUCH_BYTES. */
static void draw_size(Worker *worker, int count, int bytes)
{
    int losses = 1;
    for (int round = 0; round < plan.rounds; round++)
        losses += plan.loses[round];
    const int largest = smaller(smaller(bytes / count, MUCH_BYTES / losses), MIB / 4);
    worker->size = scale(worker, SMALLEST_ITEM, largest);
}

/* Does the work that every round has, and loses what the plan says. Returns false at the end. */
static bool next_round(Worker *worker)
{
    if (worker->round == plan.rounds)
        return false;
    launch(worker, worker->queue, NULL);
    must(clFinish(worker->queue));
    if (worker == workers && plan.loses[worker->round])
        item_make(worker);
    worker->round++;
    return true;
}

static bool is_due(const Worker *worker, int period)
{
    return worker->round % period == 0;
}

static void add(Worker *worker)
{
    void *item = item_make(worker);
    worker->items[worker->count++] = item;
}

static void replace(Worker *worker, int index)
{
    item_release(worker, worker->items[index]);
    worker->items[index] = item_make(worker);
}

static void use_any(Worker *worker)
{
    if (worker->count > 0)
        item_use(worker, worker->items[between(worker, 0, worker->count - 1)]);
}

void release_all(Worker *worker)
{
    for (int i = 0; i < worker->count; i++) {
        item_release(worker, worker->items[i]);
        worker->items[i] = NULL;
    }
    worker->count = 0;
}

static void one_at_a_time(Worker *worker)
{
    draw_size(worker, 1, MUCH_BYTES);
    while (next_round(worker))
        item_release(worker, item_make(worker));
}

static void turn_ring(Worker *worker, int capacity)
{
    if (worker->count < capacity)
        add(worker);
    else
        replace(worker, (worker->round - 1) % capacity);
}

/* It is full for at least the last third. Without a clean-up, it turns wholly in that third. */
static void ring(Worker *worker)
{
    const int capacity = scale(worker, 4, plan.rounds * (plan.cleans_up ? 2 : 1) / 3);
    draw_size(worker, capacity, MUCH_BYTES);
    while (next_round(worker))
        turn_ring(worker, capacity);
}

/* Equal batches are made and released. They hold little, unless there are five or more. */
static void batches(Worker *worker)
{
    const int number = scale(worker, plan.family->loss == LOSS_NONE ? 2 : 5, 20);
    const int length = plan.rounds / number;
    const int count = number < 5 ? smaller(length, LITTLE_COUNT) : length;
    draw_size(worker, count, number < 5 ? LITTLE_BYTES : MUCH_BYTES);
    plan.rounds = number * length;
    while (next_round(worker)) {
        if (is_due(worker, (length + count - 1) / count))
            add(worker);
        if (is_due(worker, length))
            release_all(worker);
    }
}

/* Many items come in one round of the first half, and are released before the last third. */
static void burst(Worker *worker)
{
    const int count = scale(worker, 20, 500), start = between(worker, 1, plan.rounds / 2);
    const int end = start + scale(worker, 1, plan.rounds / 6) - 1;
    draw_size(worker, count, MUCH_BYTES);
    while (next_round(worker)) {
        item_release(worker, item_make(worker));
        while (worker->round == start && worker->count < count)
            add(worker);
        if (worker->round == end)
            release_all(worker);
    }
}

/* Each item is larger than the last, and serves at least five rounds. Their number never rises. */
static void sweep(Worker *worker)
{
    const int steps = scale(worker, 8, 60), length = (plan.rounds + steps - 1) / steps;
    const int increase = scale(worker, SMALLEST_ITEM, MUCH_BYTES / steps);
    while (next_round(worker)) {
        if ((worker->round - 1) % length == 0) {
            release_all(worker);
            worker->size += increase;
            add(worker);
        }
        use_any(worker);
    }
    release_all(worker);
}

/* Half of the look-ups miss, so it fills in about the first quarter. Then it evicts at random. */
static void bounded_cache(Worker *worker)
{
    const int capacity = scale(worker, 8, plan.rounds / 8);
    draw_size(worker, capacity, MUCH_BYTES);
    while (next_round(worker)) {
        if (between(worker, 0, 1))
            use_any(worker);
        else if (worker->count < capacity)
            add(worker);
        else
            replace(worker, between(worker, 0, capacity - 1));
    }
}

static void gather(Worker *worker, int period)
{
    const bool uses_them = between(worker, 0, 1);
    while (next_round(worker)) {
        if (is_due(worker, period))
            add(worker);
        if (uses_them)
            use_any(worker);
    }
}

/* At least 30 items come evenly to the end. They stay reachable, and are never released. */
static void unbounded_cache(Worker *worker)
{
    draw_size(worker, plan.rounds / plan.period, MUCH_BYTES);
    gather(worker, plan.period);
    worker->count = 0;
}

static void gathers_little(Worker *worker)
{
    const int count = scale(worker, 10, LITTLE_COUNT);
    draw_size(worker, count, LITTLE_BYTES);
    gather(worker, (plan.rounds + count - 1) / count);
    plan.cleans_up = true;
}

static void gathers_much(Worker *worker)
{
    worker->size = between(worker, 25, 48) * MIB / (plan.rounds / plan.period);
    gather(worker, plan.period);
    plan.cleans_up = true;
}

/* Two to four items of any size come one by one, and are released at the end. */
static void few_inputs(Worker *worker)
{
    const int count = between(worker, 2, 4);
    worker->size = scale(worker, SMALLEST_ITEM, MUCH_BYTES / count);
    gather(worker, plan.rounds / count);
    plan.cleans_up = true;
}

static void fill_or_use(Worker *worker, int capacity)
{
    if (worker->count < capacity)
        add(worker);
    else
        item_use(worker, worker->items[worker->round % capacity]);
}

/* It is made before the loop or in its first third, and all of it is used in each later third.
 * Nothing shows that the host still reads a region, so those are unmapped at the end. */
static void working_set(Worker *worker)
{
    const int capacity = scale(worker, 16, plan.rounds / 3);
    draw_size(worker, capacity, MUCH_BYTES);
    for (const bool at_once = between(worker, 0, 2) == 0; at_once && worker->count < capacity;)
        add(worker);
    while (next_round(worker))
        fill_or_use(worker, capacity);
    plan.cleans_up |= plan.kind == KIND_REGION;
}

/* Each phase makes a working set of its own in its first quarter, and releases it as it ends. */
static void phases(Worker *worker)
{
    const int number = between(worker, 2, 4), length = (plan.rounds + number - 1) / number;
    for (int phase = 0; phase < number; phase++) {
        const int capacity = scale(worker, 4, length / 4);
        draw_size(worker, capacity, MUCH_BYTES);
        for (int i = 0; i < length && next_round(worker); i++)
            fill_or_use(worker, capacity);
        release_all(worker);
    }
}

/* Garbage is collected at uneven times, at least eight, and at the end. It is always little. */
static void collector(Worker *worker)
{
    const int most = scale(worker, 10, smaller(plan.rounds / 8, LITTLE_COUNT));
    draw_size(worker, most, LITTLE_BYTES);
    for (int limit = most; next_round(worker);) {
        add(worker);
        if (worker->count == limit) {
            release_all(worker);
            limit = between(worker, most / 2, most);
        }
    }
    release_all(worker);
}

static pthread_barrier_t barrier;

static void *run_thread(void *data)
{
    Worker *worker = data;
    const int capacity = scale(worker, 1, 32);
    draw_size(worker, capacity, LITTLE_BYTES);
    while (next_round(worker)) {
        turn_ring(worker, capacity);
        if (is_due(worker, 16))
            pthread_barrier_wait(&barrier);
    }
    return NULL;
}

/* Each thread turns a small ring, and the first has the losses. A barrier keeps them in step. All
 * are set up before any starts, or their unused objects would be made in the loop. */
static void threads(Worker *first)
{
    const int count = between(first, 2, MOST_THREADS);
    pthread_t ids[MOST_THREADS];
    pthread_barrier_init(&barrier, NULL, (unsigned)count);
    for (int i = 1; i < count; i++) {
        worker_open(&workers[i]);
        workers[i].random = (uint64_t)between(first, 0, 1 << 30);
    }
    for (int i = 1; i < count; i++)
        must(pthread_create(&ids[i], NULL, run_thread, &workers[i]));
    run_thread(first);
    for (int i = 1; i < count; i++)
        pthread_join(ids[i], NULL);
}

/* Little piles up, and is let go either at least five times or only as the program ends. */
static int draw_stretch(Worker *worker)
{
    if (between(worker, 0, 1))
        return plan.rounds / scale(worker, 5, 20);
    plan.cleans_up = true;
    return plan.rounds = smaller(plan.rounds, LITTLE_COMMANDS);
}

/* The program launches for long stretches without a wait. */
static void backlog(Worker *worker)
{
    const int stretch = draw_stretch(worker);
    while (worker->round++ < plan.rounds) {
        launch(worker, worker->queue, NULL);
        if (is_due(worker, stretch))
            must(clFinish(worker->queue));
    }
    must(clFinish(worker->queue));
}

static void CL_CALLBACK do_nothing(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
}

/* Commands in a second queue, or else callbacks, pile up behind a user event until it is set. */
static void pile_up_and_set(Worker *worker)
{
    const int stretch = draw_stretch(worker);
    cl_command_queue queue = queue_make();
    while (worker->round < plan.rounds) {
        cl_event gate = user_event_make();
        for (int i = 0; i < stretch && next_round(worker); i++) {
            if (is_due(worker, plan.period) && plan.family->shape == SHAPE_GATES_OPENED)
                launch(worker, queue, gate);
            else if (is_due(worker, plan.period))
                must(clSetEventCallback(gate, CL_COMPLETE, do_nothing, NULL));
        }
        must(clSetUserEventStatus(gate, CL_COMPLETE));
        must(clFinish(queue));
        must(clReleaseEvent(gate));
    }
    must(clReleaseCommandQueue(queue));
}

/* At least 30 commands wait for user events that are released, but never set. Their queue is not
 * released, since a driver may wait for them then. */
static void gates_shut(Worker *worker)
{
    cl_command_queue queue = queue_make();
    while (next_round(worker)) {
        if (is_due(worker, plan.period)) {
            cl_event gate = user_event_make();
            launch(worker, queue, gate);
            must(clReleaseEvent(gate));
        }
    }
}

/* At least 30 callbacks wait for one user event that is neither set nor released. */
static void callbacks_pending(Worker *worker)
{
    cl_event gate = user_event_make();
    while (next_round(worker))
        if (is_due(worker, plan.period))
            must(clSetEventCallback(gate, CL_COMPLETE, do_nothing, NULL));
}

void (*const shapes[SHAPES])(Worker *worker) = {
    [SHAPE_ONE_AT_A_TIME] = one_at_a_time,
    [SHAPE_RING] = ring,
    [SHAPE_BATCHES] = batches,
    [SHAPE_BURST] = burst,
    [SHAPE_SWEEP] = sweep,
    [SHAPE_BOUNDED_CACHE] = bounded_cache,
    [SHAPE_UNBOUNDED_CACHE] = unbounded_cache,
    [SHAPE_WORKING_SET] = working_set,
    [SHAPE_PHASES] = phases,
    [SHAPE_COLLECTOR] = collector,
    [SHAPE_FEW_INPUTS] = few_inputs,
    [SHAPE_GATHERS_LITTLE] = gathers_little,
    [SHAPE_GATHERS_MUCH] = gathers_much,
    [SHAPE_THREADS] = threads,
    [SHAPE_BACKLOG] = backlog,
    [SHAPE_GATES_OPENED] = pile_up_and_set,
    [SHAPE_GATES_SHUT] = gates_shut,
    [SHAPE_CALLBACKS_CALLED] = pile_up_and_set,
    [SHAPE_CALLBACKS_PENDING] = callbacks_pending,
};
