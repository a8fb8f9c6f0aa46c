#include "analysis/compare/compare.h"

#include "util/util.h"

#include <string.h>

static bool same(const char *a, const char *b)
{
    return g_strcmp0(a, b) == 0;
}

static bool known_to_agree(const char *a, const char *b)
{
    return a && same(a, b);
}

bool pair_by_position(const Result *a, const Result *b)
{
    return a->kind == b->kind && a->kind != RESULT_SCENARIO;
}

static const Driver *driver_of(RunResult entry)
{
    static const Driver unknown;
    const Driver *driver = run_driver(entry.run, entry.result);
    return driver ? driver : &unknown;
}

static const Device *device_of(RunResult entry)
{
    static const Device unknown;
    const Device *device = run_device(entry.run, entry.result);
    return device ? device : &unknown;
}

/* Mesa ends a device's name with the versions of LLVM and of the kernel, in brackets. */
static bool same_but_for_brackets(const char *a, const char *b)
{
    const char *bracket = a && b ? strstr(a, " (") : NULL;
    return bracket && strncmp(a, b, (size_t)(bracket - a) + 2) == 0;
}

static bool renamed(RunResult old, RunResult new)
{
    const Device *before = device_of(old), *after = device_of(new);
    if (texts_differ(before->type, after->type) || texts_differ(before->pci_id, after->pci_id) ||
        texts_differ(before->pci_address, after->pci_address))
        return false;
    /* A hosted CI job gets whichever processor is free. */
    const bool other_cpu =
        same(after->type, "cpu") && texts_differ(old.run->machine.cpu, new.run->machine.cpu);
    return other_cpu || driver_changed(old, new) ||
           same_but_for_brackets(old.result->device, new.result->device);
}

/* How alike two devices are; 0 where they cannot pair. Each sign outweighs all that follow it. */
static unsigned likeness(RunResult old, RunResult new, PairRule rule)
{
    const bool same_name = same(old.result->device, new.result->device);
    if (!same(old.result->family, new.result->family) ||
        (rule == PAIR_SAME_DEVICE && !same_name && !renamed(old, new)))
        return 0;
    const bool signs[] = {
        same(old.result->driver, new.result->driver),
        known_to_agree(driver_of(old)->given, driver_of(new)->given),
        same_name,
        known_to_agree(device_of(old)->pci_address, device_of(new)->pci_address),
        same(old.result->driver_version, new.result->driver_version),
    };
    unsigned score = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        score = 2 * score + signs[i];
    return score;
}

typedef struct {
    guint old;
    guint new;
    unsigned likeness;
} Candidate;

static int most_alike_first(gconstpointer a, gconstpointer b)
{
    return (int)((const Candidate *)b)->likeness - (int)((const Candidate *)a)->likeness;
}

/* The sort is stable, so equally alike devices pair in the order given. */
static GArray *ranked_candidates(const GArray *old, const GArray *new, PairRule rule)
{
    const bool alone = rule == PAIR_FREELY && old->len == 1 && new->len == 1;
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint n = 0; n < new->len; n++)
        for (guint o = 0; o < old->len; o++) {
            const Candidate candidate = {
                o, n,
                likeness(g_array_index(old, RunResult, o), g_array_index(new, RunResult, n), rule)};
            if (alone || candidate.likeness > 0)
                g_array_append_val(candidates, candidate);
        }
    g_array_sort(candidates, most_alike_first);
    return candidates;
}

int *pair_devices(const GArray *old, const GArray *new, PairRule rule)
{
    int *partners = g_new(int, new->len + 1);
    for (guint n = 0; n <= new->len; n++)
        partners[n] = UNPAIRED;
    g_autofree bool *taken = g_new0(bool, old->len + 1);
    g_autoptr(GArray) candidates = ranked_candidates(old, new, rule);
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate candidate = g_array_index(candidates, Candidate, i);
        if (taken[candidate.old] || partners[candidate.new] != UNPAIRED)
            continue;
        taken[candidate.old] = true;
        partners[candidate.new] = (int)candidate.old;
    }
    return partners;
}

static const Result *scenario_on(RunResult device, const Result *wanted)
{
    const GPtrArray *results = device.run->results;
    for (guint i = 0; i < results->len; i++)
        if (same_device(results->pdata[i], device.result) &&
            same_scenario(results->pdata[i], wanted))
            return results->pdata[i];
    return results->len == 1 && pair_by_position(device.result, wanted) ? device.result : NULL;
}

const Result *pair_result(RunSelection old, RunResult new)
{
    g_autoptr(GArray) before = selection_devices(old);
    g_autoptr(GArray) after = selection_devices((RunSelection){new.run, new.result->driver});
    g_autofree int *partners = pair_devices(before, after, PAIR_FREELY);
    for (guint i = 0; i < after->len; i++)
        if (partners[i] != UNPAIRED &&
            same_device(g_array_index(after, RunResult, i).result, new.result))
            return scenario_on(g_array_index(before, RunResult, partners[i]), new.result);
    return NULL;
}

RunResult pair_measured_again(const Run *again, RunResult first)
{
    const Result *result =
        again ? pair_result((RunSelection){again, first.result->driver}, first) : NULL;
    return result && result->verdict != VERDICT_UNSUPPORTED ? (RunResult){again, result}
                                                            : (RunResult){0};
}
