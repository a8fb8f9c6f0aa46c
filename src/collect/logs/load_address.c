/* A log gives addresses, and no load address. Each possible one is tried: the right one puts every
 * return address just after a call instruction, and every named frame inside its function. */
#include "collect/logs/load_address.h"

#include "analysis/explain/api.h"

#include <string.h>

enum {
    MOST_CLUES = 256,

    /* How unlikely each agreement is by chance, in bits, rounded down. */
    BITS_AFTER_CALL = 4,
    BITS_IN_FUNCTION = 6,
    BITS_CALLS_CALLEE = 9,
    BITS_OF_PROOF = 9, /* beyond those that it takes to single out one load address */
};

typedef struct {
    guint64 address;
    guint64 callee;       /* the address in the frame that it called; 0 where there is none */
    const Span *function; /* the library's function of the frame's name, or NULL */
    bool in_module;       /* the log says so; otherwise only the name suggests it */
} Clue;

static void add_clues(const Placement *placement, const GArray *frames, GHashTable *seen,
                      GArray *clues)
{
    for (guint i = 1; i < frames->len && clues->len < MOST_CLUES; i++) {
        const LogFrame *frame = frame_at(frames, i), *inner = frame_at(frames, i - 1);
        const Clue clue = {
            .address = frame->address,
            .callee = inner->address,
            .function = binary_function(placement->binary, frame->function),
            .in_module = g_strcmp0(frame->module, placement->module) == 0,
        };
        if ((clue.in_module || (frame->source && clue.function)) &&
            g_hash_table_add(seen, (gpointer)&frame->address))
            g_array_append_val(clues, clue);
    }
}

static GArray *gather_clues(const Placement *placement, const LogRun *run)
{
    GArray *clues = g_array_new(FALSE, FALSE, sizeof(Clue));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < run->records->len; i++)
        add_clues(placement, ((const LossRecord *)run->records->pdata[i])->frames, seen, clues);
    for (guint i = 0; i < run->accesses->len; i++)
        add_clues(placement, ((const BadAccess *)run->accesses->pdata[i])->frames, seen, clues);
    return clues;
}

/* A few may miss: a signal interrupts code anywhere, and valgrind's unwinding can go astray. */
static bool fits(const Binary *binary, const GArray *clues, guint64 base)
{
    guint misses = 0;
    for (guint i = 0; i < clues->len && misses <= clues->len / 32; i++) {
        const Clue *clue = &g_array_index(clues, Clue, i);
        guint64 target;
        misses += clue->in_module &&
                  binary_call_site(binary, clue->address - base, &target) == SITE_NO_CALL;
    }
    return misses <= clues->len / 32;
}

static guint clue_bits(Binary *binary, const Clue *clue, guint64 base)
{
    guint64 target;
    const guint64 offset = clue->address - base, callee = clue->callee - base;
    const Site site = binary_call_site(binary, offset, &target);
    const bool named = clue->function && span_holds(*clue->function, offset);
    if (site == SITE_NO_CALL || !(named || clue->in_module))
        return 0;
    const bool calls_callee = target && span_holds(binary_code(binary), callee) &&
                              binary_function_start(binary, callee) == target;
    return (site == SITE_CALL ? BITS_AFTER_CALL : 0) + (named ? BITS_IN_FUNCTION : 0) +
           (calls_callee ? BITS_CALLS_CALLEE : 0);
}

/* Tries each load address that puts the clue inside `span`. Returns the most bits so far. */
static guint try_bases(Placement *placement, const GArray *clues, const Clue *anchor, Span span,
                       guint best)
{
    const guint64 first = span.start + (anchor->address - span.start) % LOAD_ALIGNMENT;
    for (guint64 offset = first; offset < span.end; offset += LOAD_ALIGNMENT) {
        const guint64 base = anchor->address - offset;
        if (!fits(placement->binary, clues, base))
            continue;
        guint bits = 1;
        for (guint i = 0; i < clues->len; i++)
            bits += clue_bits(placement->binary, &g_array_index(clues, Clue, i), base);
        if (bits > best) {
            best = bits;
            placement->base = base;
        }
    }
    return best;
}

void placement_find(Placement *placement, const LogRun *run)
{
    placement->presence = PRESENCE_ABSENT;
    if (!placement->binary)
        return;
    g_autoptr(GArray) clues = gather_clues(placement, run);
    const Span code = binary_code(placement->binary);
    guint best = 0;
    bool named = false;
    for (guint i = 0; i < clues->len && !named; i++) {
        const Clue *clue = &g_array_index(clues, Clue, i);
        named = clue->in_module; /* one such clue leads to every possible load address */
        best = try_bases(placement, clues, clue, named ? code : *clue->function, best);
    }
    if (best > g_bit_storage((code.end - code.start) / LOAD_ALIGNMENT) + BITS_OF_PROOF)
        placement->presence = PRESENCE_PROVEN;
    else if (named)
        placement->presence = best > 0 ? PRESENCE_UNPROVEN : PRESENCE_OTHER_BUILD;
}

bool placement_holds(const Placement *placement, const LogFrame *frame)
{
    if (frame->module)
        return g_strcmp0(frame->module, placement->module) == 0;
    return placement->presence == PRESENCE_PROVEN &&
           span_holds(binary_code(placement->binary), frame->address - placement->base);
}

const char *placement_call(const Placement *placement, const LogFrame *frame)
{
    if (placement->presence != PRESENCE_PROVEN || !placement_holds(placement, frame))
        return NULL;
    const guint64 start =
        binary_function_start(placement->binary, frame->address - placement->base);
    const char *call =
        start ? call_starting_at(placement->entry_points, placement->module, start) : NULL;
    return call ? api_call_named(call) : NULL;
}
