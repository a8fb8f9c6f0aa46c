/* Valgrind gives addresses, and no load address. Each possible one is tried: the right one puts
 * every return address just after a call instruction, and every named frame inside its function. */
#include "collect/leak_report.h"

#include "analysis/explain/explain.h"
#include "collect/run/run.h"
#include "host/symbols.h"
#include "store/store.h"

enum {
    MOST_CLUES = 256,
    CLUES_PER_MISS = 32,

    /* How unlikely each agreement is by chance, in bits, rounded down. */
    BITS_AFTER_CALL = 4,
    BITS_IN_FUNCTION = 6,
    BITS_CALLS_CALLEE = 9,
    BITS_OF_PROOF = 9, /* beyond those that single out one load address: 1 in 500 by chance */
};

typedef struct {
    guint64 address;
    guint64 callee; /* the address in the frame that it called; 0 where there is none */
    const OffsetRange *function; /* the library's function of the frame's name, or NULL */
    bool in_module;              /* the report says so; otherwise only the name suggests it */
} Clue;

static void add_clues(const Binary *binary, const char *module, const GArray *frames,
                      GHashTable *seen, GArray *clues)
{
    for (guint i = 1; i < frames->len && clues->len < MOST_CLUES; i++) {
        const ReportFrame *frame = frame_at(frames, i), *inner = frame_at(frames, i - 1);
        const Clue clue = {
            .address = frame->address,
            .callee = inner->address,
            .function = binary_function(binary, frame->function),
            .in_module = g_strcmp0(frame->module, module) == 0,
        };
        if ((clue.in_module || (frame->source && clue.function)) &&
            g_hash_table_add(seen, (gpointer)&frame->address))
            g_array_append_val(clues, clue);
    }
}

/* A few may miss: a signal interrupts code anywhere, and valgrind's unwinding can go astray. */
static bool fits(const Binary *binary, const GArray *clues, guint64 base)
{
    guint misses = 0;
    for (guint i = 0; i < clues->len && misses <= clues->len / CLUES_PER_MISS; i++) {
        const Clue *clue = &g_array_index(clues, Clue, i);
        guint64 target;
        misses += clue->in_module &&
                  binary_call_site(binary, clue->address - base, &target) == SITE_NO_CALL;
    }
    return misses <= clues->len / CLUES_PER_MISS;
}

static guint clue_bits(Binary *binary, const Clue *clue, guint64 base)
{
    guint64 target;
    const guint64 offset = clue->address - base, callee = clue->callee - base;
    const CallSite site = binary_call_site(binary, offset, &target);
    const bool named = clue->function && range_holds(*clue->function, offset);
    if (site == SITE_NO_CALL || !(named || clue->in_module))
        return 0;
    const bool calls_callee = target && range_holds(binary->code, callee) &&
                              elf_function_start(binary->elf, callee) == target;
    return (site == SITE_CALL ? BITS_AFTER_CALL : 0) + (named ? BITS_IN_FUNCTION : 0) +
           (calls_callee ? BITS_CALLS_CALLEE : 0);
}

/* Tries each load address that puts the clue inside `range`. Returns the most bits so far. */
static guint try_bases(DriverLoad *load, Binary *binary, const GArray *clues, const Clue *anchor,
                       OffsetRange range, guint best)
{
    const guint64 first = range.start + (anchor->address - range.start) % LOAD_ALIGNMENT;
    for (guint64 offset = first; offset < range.end; offset += LOAD_ALIGNMENT) {
        const guint64 base = anchor->address - offset;
        if (!fits(binary, clues, base))
            continue;
        guint bits = 1;
        for (guint i = 0; i < clues->len; i++)
            bits += clue_bits(binary, &g_array_index(clues, Clue, i), base);
        if (bits > best) {
            best = bits;
            load->address = base;
        }
    }
    return best;
}

/* A frame of the module with its load address, as sanitizers give it. NULL without one. */
static const ReportFrame *located_frame(const ReportRun *run, const char *module)
{
    for (guint i = 0; i < run->stacks->len; i++) {
        const GArray *frames = stack_at(run, i)->frames;
        for (guint k = 0; k < frames->len; k++)
            if (frame_at(frames, k)->load_address &&
                g_str_equal(frame_at(frames, k)->module, module))
                return frame_at(frames, k);
    }
    return NULL;
}

/* All that is left to show is that it is the same build. */
static DriverLoad check_load(Binary *binary, const GArray *clues, const ReportFrame *frame,
                             const char *build_id)
{
    DriverLoad load = {frame->module, DRIVER_ABSENT, frame->load_address};
    guint bits = 0;
    for (guint i = 0; i < clues->len; i++)
        bits += clue_bits(binary, &g_array_index(clues, Clue, i), load.address);
    if (frame->build_id && build_id)
        load.presence = g_str_equal(frame->build_id, build_id) ? DRIVER_PROVEN : load.presence;
    else if (fits(binary, clues, load.address))
        load.presence = bits > BITS_OF_PROOF ? DRIVER_PROVEN : DRIVER_UNPROVEN;
    return load;
}

static DriverLoad find_load(Binary *binary, const char *module, const char *build_id,
                            const ReportRun *run)
{
    g_autoptr(GArray) clues = g_array_new(FALSE, FALSE, sizeof(Clue));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < run->stacks->len; i++)
        add_clues(binary, module, stack_at(run, i)->frames, seen, clues);
    const ReportFrame *located = located_frame(run, module);
    if (located)
        return check_load(binary, clues, located, build_id);
    DriverLoad load = {module, DRIVER_ABSENT, 0};
    const OffsetRange code = binary->code;
    guint best = 0;
    bool named = false;
    for (guint i = 0; i < clues->len && !named; i++) {
        const Clue *clue = &g_array_index(clues, Clue, i);
        named = clue->in_module; /* one such clue leads to every possible load address */
        best = try_bases(&load, binary, clues, clue, named ? code : *clue->function, best);
    }
    if (best > g_bit_storage((code.end - code.start) / LOAD_ALIGNMENT) + BITS_OF_PROOF)
        load.presence = DRIVER_PROVEN;
    else if (named && best > 0)
        load.presence = DRIVER_UNPROVEN;
    return load;
}

static void mark_frames(GArray *frames, const DriverLoad *load, Binary *binary,
                        const GPtrArray *entry_points)
{
    const bool proven = load->presence == DRIVER_PROVEN;
    bool called_by_driver = false;
    for (guint i = frames->len; i-- > 0;) {
        ReportFrame *frame = &g_array_index(frames, ReportFrame, i);
        const guint64 offset = frame->address - load->address;
        frame->in_driver = frame->module ? g_strcmp0(frame->module, load->module) == 0
                                         : proven && range_holds(binary->code, offset);
        const bool enters = proven && frame->in_driver && !called_by_driver;
        const guint64 start = enters ? elf_function_start(binary->elf, offset) : 0;
        frame->entry_point =
            start ? api_call_named(call_starting_at(entry_points, load->module, start)) : NULL;
        called_by_driver = frame->in_driver;
    }
}

/* The library that an .icd file names may only forward to the one that does the work. */
static const char *driver_library(const FoundDriver *found)
{
    for (guint i = 0; i < found->entry_points->len; i++) {
        const EntryPoint *entry = found->entry_points->pdata[i];
        if (g_str_equal(entry->call, "clCreateContext"))
            return entry->module;
    }
    return found->driver->library.path;
}

static void find_loads(LeakReport *report, const FoundDriver *found)
{
    const char *library = driver_library(found);
    g_autoptr(Binary) binary = library ? binary_open(library) : NULL;
    g_autofree char *name = library ? g_path_get_basename(library) : NULL;
    const char *module = name ? g_string_chunk_insert_const(report->strings, name) : NULL;
    const Library *named = &found->driver->library;
    const char *build_id = g_strcmp0(library, named->path) == 0 ? named->build_id : NULL;
    for (guint r = 0; r < report->runs->len; r++) {
        ReportRun *run = report->runs->pdata[r];
        run->load =
            binary ? find_load(binary, module, build_id, run) : (DriverLoad){.module = module};
        for (guint i = 0; i < run->stacks->len; i++)
            mark_frames(stack_at(run, i)->frames, &run->load, binary, found->entry_points);
    }
}

void report_try_driver(LeakReport *report, const FoundDriver *found)
{
    if (found)
        find_loads(report, found);
    sites_find(report);
}

const Driver *report_choose_driver(LeakReport *report, const GPtrArray *drivers)
{
    const FoundDriver *found = NULL;
    for (guint i = 0; i < drivers->len && !leak_report_same_driver(report); i++)
        report_try_driver(report, found = drivers->pdata[i]);
    if (drivers->len != 1 && !leak_report_same_driver(report))
        report_try_driver(report, found = drivers->len > 0 ? drivers->pdata[0] : NULL);
    return found ? found->driver : NULL;
}

bool report_measure_driver(const Explanation *explanation, Options *options, const char *output,
                           Run **run, GError **error)
{
    const Driver *driver = explanation->driver;
    options->scenarios = explanation_scenarios(explanation);
    if (!driver || !options->scenarios[0] ||
        (!output && !leak_report_same_driver(explanation->report)))
        return true;
    g_strfreev(options->drivers);
    options->drivers = g_new0(char *, 2);
    options->drivers[0] = g_strconcat(driver->label, "=", driver->given, NULL);

    g_autoptr(Plan) plan = plan_new(options, error);
    if (!plan)
        return false;
    g_autofree char *dir = output ? store_create(output, error) : make_temp_dir(error);
    *run = dir ? measure(plan, dir, error) : NULL;
    if (dir && !output)
        remove_tree(dir);
    return *run && ((*run)->complete || fail(error, STATUS_UNABLE, "interrupted"));
}
