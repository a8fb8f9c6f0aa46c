#include "target/worker/worker.h"

#include "target/probe/probe.h"

#include <stdalign.h>
#include <unistd.h>

enum {
    WINDOWS = 3,
    MOST_FALLS = 2,
    SETTLE_US = 200,
    PATIENT_SETTLE_US = 30 * 1000,
    HEARTBEAT_NS = 100 * 1000 * 1000,
    LARGEST_SEQUENCE = 32 << 20,
};

typedef struct {
    ScreenOrder order;
    Sequence sequence;
    Screening outcome;
    int64_t last_heard_ns;
} Screen;

static void receive_sequence(Screen *screen)
{
    static alignas(max_align_t) char room[LARGEST_SEQUENCE];
    receive_bytes(&screen->order, sizeof screen->order);
    const ScreenOrder *order = &screen->order;
    if (screen_order_data_size(order) > sizeof room)
        refuse("a sequence of calls is larger than %d MiB", LARGEST_SEQUENCE >> 20);
    receive_bytes(room, screen_order_data_size(order));
    screen->sequence = screen_order_sequence(order, room);
}

static bool take(Screen *screen, Stage stage, uint32_t times)
{
    for (uint32_t i = 0; i < times; i++) {
        if (!replay_stage(&screen->sequence, stage, &screen->outcome))
            return false;
        const int64_t now = probe_now_ns();
        if (now - screen->last_heard_ns >= HEARTBEAT_NS) {
            screen->last_heard_ns = now;
            send_message(MESSAGE_PAUSED, &(Pause){PAUSE_DEADLINE}, sizeof(Pause));
        }
    }
    return true;
}

static void settle(const Screen *screen)
{
    usleep(screen->order.patient ? PATIENT_SETTLE_US : SETTLE_US);
}

static Sample read_levels(const Screen *screen)
{
    Sample sample;
    probe_read(&sample);
    if (screen->order.all_metrics) {
        probe_read_costly(&sample);
        return sample;
    }
    /* A thread or a mapping shows in the address space too. */
    sample.value[METRIC_RSS] = NOT_SAMPLED;
    sample.value[METRIC_FDS] = procfs_descriptors(THIS_PROCESS);
    return sample;
}

/* Returns whether any metric has still grown in every window. */
static bool keep_growing(bool grew[METRICS], const Sample *before, const Sample *after)
{
    bool any = false;
    for (size_t id = 0; id < METRICS; id++) {
        grew[id] &= metric_table[id].fitted && !metric_table[id].informational &&
                    before->value[id] != NOT_SAMPLED && after->value[id] > before->value[id];
        any |= grew[id];
    }
    return any;
}

/* A driver's threads release late. So a heap that has fallen was read too early before, and the
 * windows begin again; and growth is read once more after a pause. */
static void follow_metrics(Screen *screen)
{
    bool grew[METRICS];
    memset(grew, true, sizeof grew);
    Sample before = read_levels(screen);
    for (uint32_t window = 0, falls = 0; window < WINDOWS;) {
        if (!take(screen, STAGE_LOOP, screen->order.window << (window / 2)))
            return;
        Sample after = read_levels(screen);
        if (window > 0) {
            settle(screen);
            after = read_levels(screen);
        }
        if (after.value[METRIC_HEAP] < before.value[METRIC_HEAP] && window == 0 &&
            falls++ < MOST_FALLS) {
            before = after;
            continue;
        }
        if (!keep_growing(grew, &before, &after))
            return;
        before = after;
        window++;
    }
    memcpy(screen->outcome.grew, grew, sizeof grew);
}

/* For each site: its blocks at the latest reading, and in how many windows they have grown. */
static struct {
    int64_t count;
    uint32_t windows;
} grown[HEAP_SITES];

/* Returns whether some site has grown in each of so many windows. Stacks are taken only for those
 * that have done so twice, since a compiler has thousands that grow in the warm-up. */
static bool read_sites(uint32_t windows)
{
    bool any = false;
    for (HeapSiteId id = 0; (id = heap_sites_next_changed(id));) {
        const int64_t count = heap_site_level(id).held.count;
        grown[id].windows += count > grown[id].count;
        grown[id].count = count;
        any |= grown[id].windows == windows;
        if (grown[id].windows == windows && windows > 1 && windows <= WINDOWS)
            heap_site_seek_witness(id, 1);
    }
    return any;
}

static void send_if_growing(const SiteStack *witness)
{
    if (grown[witness->site].windows <= WINDOWS)
        return;
    const GrowingSite site = {heap_site_level((HeapSiteId)witness->site).place, witness->trace};
    send_message(MESSAGE_SITE, &site, sizeof site);
}

/* The warm-up is the first window. */
static void follow_blocks(Screen *screen)
{
    read_sites(0);
    for (size_t id = 0; id < HEAP_SITES; id++)
        grown[id].windows = 0;
    blocks_are_followed = true;
    bool blocks_grow = true, *descriptors_grow = &screen->outcome.grew[METRIC_FDS];
    *descriptors_grow = true;
    for (uint32_t windows = 1; (blocks_grow || *descriptors_grow) && windows <= WINDOWS + 1;
         windows++) {
        const int64_t before = procfs_descriptors(THIS_PROCESS);
        const bool ran = take(screen, STAGE_LOOP, screen->order.window);
        settle(screen);
        blocks_grow = ran && read_sites(windows) && blocks_grow;
        *descriptors_grow &= ran && procfs_descriptors(THIS_PROCESS) > before;
    }
    blocks_are_followed = false;
    heap_sites_take_witnesses(0, send_if_growing);
}

static void screen_one(Screen *screen)
{
    const uint32_t window = screen->order.window;
    if (!take(screen, STAGE_SETUP, 1))
        return;
    if (screen->order.traced)
        follow_blocks(screen);
    else if (take(screen, STAGE_LOOP, window ? window : 1) && window)
        follow_metrics(screen);
    if (!screen->outcome.failed)
        take(screen, STAGE_TEARDOWN, 1);
}

void screen_sequences(const Job *job)
{
    static LoadedDriver driver;
    send_phase(PHASE_LOAD, 0);
    driver_load_device(&driver, job);
    driver_open_device_memory(&driver, job);
    replay_open(driver.platform_of[job->device], driver.devices[job->device]);
    const Capabilities capabilities = capabilities_of(&driver, job->device);
    send_phase(PHASE_LOOP, 0);
    send_message(MESSAGE_CAPABILITIES, &capabilities, sizeof capabilities);
    for (;;) {
        Screen screen = {0};
        receive_sequence(&screen);
        screen.last_heard_ns = probe_now_ns();
        screen_one(&screen);
        send_message(MESSAGE_SCREENING, &screen.outcome, sizeof screen.outcome);
    }
}
