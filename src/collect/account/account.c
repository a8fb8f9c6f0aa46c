#include "collect/account/account.h"

#include <math.h>

/* A curve keeps a point where the loop, the time after it, or the site's highest level has gone on
 * by this fraction. */
enum { STEPS_OF_LOOP = 200, STEPS_OF_TIME = 48, STEPS_OF_LEVEL = 32 };

void site_log_add_levels(const SiteLog *log, const Timetable *times, Amount *levels)
{
    for (guint i = 0; log && i < log->levels->len; i++) {
        const LoggedLevel *level = &g_array_index(log->levels, LoggedLevel, i);
        const guint end = i + 1 < log->levels->len ? level[1].checkpoint : times->count;
        for (guint at = level->checkpoint; at < MIN(end, times->count); at++)
            levels[at] = (Amount){levels[at].count + level->held.count,
                                  levels[at].bytes + level->held.bytes};
    }
}

/* The last checkpoint of an iteration is the one just before the call that marks the next. */
static bool ends_iteration(const Timetable *times, guint index)
{
    return index + 1 == times->count || times->iterations[index + 1] > times->iterations[index];
}

static bool is_due_in_loop(const Timetable *times, guint index, double last_kept)
{
    return times->iterations[index] - last_kept >= times->loop_end / STEPS_OF_LOOP ||
           index + 1 == times->count || times->iterations[index + 1] >= times->loop_end;
}

static void append(GArray *numbers, double number)
{
    g_array_append_val(numbers, number);
}

static int largest_share_first(gconstpointer a, gconstpointer b)
{
    const PhaseShare *one = *(PhaseShare *const *)a, *other = *(PhaseShare *const *)b;
    if (one->bytes != other->bytes)
        return one->bytes > other->bytes ? -1 : 1;
    return (one->held < other->held) - (one->held > other->held);
}

/* Each phase gets what the site gained while the program was in it, and held until its last work.
 */
static void add_phases(Site *site, const Timetable *times, const Amount *levels)
{
    const GPtrArray *names = times->process->phases;
    g_autofree Amount *gained = g_new0(Amount, names->len + 1);
    Amount stays = {(int64_t)site->held, (int64_t)site->bytes};
    for (guint i = MIN(times->last_work + 2, times->count); names->len > 0 && i-- > 0;) {
        const Amount before = i > 0 ? levels[i - 1] : (Amount){0};
        const Amount earlier = {MIN(stays.count, before.count), MIN(stays.bytes, before.bytes)};
        const guint32 phase = times->checkpoints[i].phase;
        Amount *sum = &gained[phase <= names->len ? phase : 0];
        *sum = (Amount){sum->count + stays.count - earlier.count,
                        sum->bytes + stays.bytes - earlier.bytes};
        stays = earlier;
    }
    for (guint phase = 1; phase <= names->len; phase++) {
        if (gained[phase].count + gained[phase].bytes <= 0)
            continue;
        PhaseShare *share = phase_share_new();
        *share = (PhaseShare){g_strdup(names->pdata[phase - 1]), (guint64)gained[phase].count,
                              (guint64)gained[phase].bytes};
        g_ptr_array_add(site->phases, share);
    }
    g_ptr_array_sort(site->phases, largest_share_first);
}

void site_draw_curve(Site *site, const Timetable *times, const Amount *levels)
{
    add_phases(site, times, levels);
    guint end = 0; /* what follows its highest level after the loop is the clean-up */
    double loop_seconds = 0, peak = 0;
    for (guint i = 0; i < times->count; i++) {
        if (times->iterations[i] < times->loop_end)
            loop_seconds = process_seconds(times->process, times->checkpoints[i].time_ns);
        if (i <= times->last_work || levels[i].bytes >= levels[end].bytes)
            end = i;
        peak = fmax(peak, (double)levels[i].bytes);
    }
    double kept_at = -INFINITY, kept_seconds = 0, highest = 0;
    for (guint i = 0; i <= end && i < times->count && site->calls > 1; i++) {
        const double at = times->iterations[i], bytes = (double)levels[i].bytes;
        const double seconds = process_seconds(times->process, times->checkpoints[i].time_ns);
        const double all = process_seconds(times->process, times->checkpoints[end].time_ns);
        const bool is_new_high = bytes > highest + peak / STEPS_OF_LEVEL;
        if (at < times->loop_end
                ? !ends_iteration(times, i) || !(is_new_high || is_due_in_loop(times, i, kept_at))
                : i < end && seconds - kept_seconds <= (all - loop_seconds) / STEPS_OF_TIME)
            continue;
        append(site->curve.seconds, kept_seconds = seconds);
        append(site->curve.iterations, kept_at = at);
        append(site->curve.held, (double)levels[i].count);
        append(site->curve.bytes, bytes);
        highest = fmax(highest, bytes);
    }
}

/* Only the holdings that change get a curve. */
static void add_holdings(Evidence *evidence, const Timetable *times)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    double kept_at = -INFINITY;
    for (guint i = 0; i < times->count && times->iterations[i] < times->loop_end; i++) {
        if (!ends_iteration(times, i) || !is_due_in_loop(times, i, kept_at))
            continue;
        append(evidence->iterations, kept_at = times->iterations[i]);
        g_ptr_array_add(kept, (gpointer)times->checkpoints[i].holdings);
    }
    for (size_t id = OBJECT_CONTEXT; id < HOLDINGS; id++) {
        Holding *holding = holding_new();
        holding->name = g_strdup(holding_name(id));
        bool changes = false; /* a user event that stays unset all along matters too */
        for (guint i = 0; i < kept->len; i++) {
            const int64_t *first = kept->pdata[0], *all = kept->pdata[i];
            append(holding->levels, (double)all[id]);
            changes |= all[id] != (id == HOLDING_USER_EVENTS ? 0 : first[id]);
        }
        holding->left = (guint64)MAX(times->process->record->holdings[id], 0);
        if (!changes)
            g_array_set_size(holding->levels, 0);
        if (changes || holding->left > 0)
            g_ptr_array_add(evidence->holdings, holding);
        else
            holding_free(holding);
    }
}

static void add_balances(Result *result, const Record *record)
{
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++) {
        const uint64_t *changes = record->changes[type];
        if (!changes[CHANGE_CREATED] && !changes[CHANGE_RETAINED] && !changes[CHANGE_RELEASED])
            continue;
        Balance *balance = balance_new();
        balance->type = g_strdup(object_type_names[type]);
        balance->created = changes[CHANGE_CREATED];
        balance->retained = changes[CHANGE_RETAINED];
        balance->released = changes[CHANGE_RELEASED];
        g_ptr_array_add(result->balances, balance);
    }
}

static void add_misuses(Result *result, const Process *process)
{
    for (guint32 number = 0; number < process->record->site_count; number++) {
        const ObjectSite *site = &process->record->sites[number];
        if (site->misuses == 0)
            continue;
        Misuse *misuse = g_new(Misuse, 1);
        *misuse = (Misuse){site->misuse,
                           g_strdup(object_type_names[site->type]),
                           g_strdup(call_names[site->call]),
                           site->misuses,
                           process_frames(process, object_log(process, number)),
                           process_frames(process, object_log(process, site->released_at))};
        g_ptr_array_add(result->misuses, misuse);
    }
}

static Evidence *evidence_of(const Timetable *times)
{
    const Record *record = times->process->record;
    Evidence *evidence = evidence_new();
    evidence->layers = symbols_layers(times->process->symbols);
    evidence->second_loader = record->gaps[GAP_LOADER];
    evidence->too_many_functions = record->gaps[GAP_TRAMPOLINES];
    evidence->too_many_references = record->gaps[GAP_REFERENCES];
    if (record->gaps[GAP_EXTENSION])
        evidence->uncounted_extension = g_strdup(record->uncounted_extension);
    evidence->loop_end = times->loop_end;
    evidence->ended = record->ending.exited;
    evidence->searched = record->searched;
    add_holdings(evidence, times);
    return evidence;
}

void account_to_result(const Process *process, SeriesId marker, Result *result)
{
    const guint count = process->checkpoints->len;
    g_autofree double *iterations = g_new0(double, count + 1);
    Timetable times = {process,
                       count,
                       (const Checkpoint *)process->checkpoints->data,
                       iterations,
                       (double)process->record->calls[marker].count,
                       0};
    const SiteLog *calls = process_site(process, FIRST_SERIES_SITE + marker);
    for (guint i = 0, next = 0; i < count; i++) {
        while (calls && next < calls->levels->len &&
               g_array_index(calls->levels, LoggedLevel, next).checkpoint <= i)
            next++;
        iterations[i] =
            next ? (double)g_array_index(calls->levels, LoggedLevel, next - 1).calls : 0;
        if (times.checkpoints[i].work < process->record->work)
            times.last_work = i;
    }
    g_ptr_array_set_size(result->balances, 0);
    g_ptr_array_set_size(result->sites, 0);
    g_ptr_array_set_size(result->misuses, 0);
    evidence_free(result->evidence);
    result->evidence = evidence_of(&times);
    add_balances(result, process->record);
    add_misuses(result, process);
    account_add_objects(result, &times);
    if (count > 0)
        account_add_blocks(result, &times);
}
