/* Which stacks keep growing from one profile to the next. */
#include "collect/stacks/held.h"

#include <math.h>
#include <string.h>

/* A container that doubles grows unevenly, even over windows that double too. A stack whose
 * windows differ by more than this caught a single step in one of them, and noise in the rest. */
static const double WIDEST_SPREAD = 16;

/* Of the frames that a container's stacks share, the first few are jemalloc's own. */
enum { FEWEST_SHARED_FRAMES = 7, MOST_CONTAINERS_TRIED = 16 };

static Profile *profile_at(const GPtrArray *profiles, guint index)
{
    return profiles->pdata[index];
}

/* `held` has an entry for each profile. */
static bool grew_in_every_window(const GPtrArray *profiles, const Held *held)
{
    double slowest = INFINITY;
    double fastest = 0;
    for (guint i = 1; i < profiles->len; i++) {
        const guint64 length =
            profile_at(profiles, i)->iteration - profile_at(profiles, i - 1)->iteration;
        const double rate = (held[i].bytes - held[i - 1].bytes) / (double)length;
        slowest = fmin(slowest, rate);
        fastest = fmax(fastest, rate);
    }
    return slowest > 0 && fastest <= WIDEST_SPREAD * slowest;
}

static GrowingStack *growing_stack(const GPtrArray *profiles, const Held *held,
                                   const char *addresses)
{
    const guint last = profiles->len - 1;
    const double iterations =
        (double)(profile_at(profiles, last)->iteration - profile_at(profiles, 0)->iteration);
    GrowingStack *stack = g_new(GrowingStack, 1);
    *stack = (GrowingStack){(held[last].bytes - held[0].bytes) / iterations,
                            (held[last].blocks - held[0].blocks) / iterations,
                            g_array_new(FALSE, FALSE, sizeof(guint64)), held[last].blocks == 1};
    for (char *end;; addresses = end) {
        const guint64 address = g_ascii_strtoull(addresses, &end, 16);
        if (end == addresses)
            return stack;
        g_array_append_val(stack->addresses, address);
    }
}

static void growing_stack_free(GrowingStack *stack)
{
    g_array_unref(stack->addresses);
    g_free(stack);
}

/* By all the stacks that begin with these `length` characters. */
static Held held_under(const Profile *profile, const char *start, size_t length)
{
    Held sum = {0, 0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, profile->stacks);
    for (gpointer addresses, held; g_hash_table_iter_next(&each, &addresses, &held);) {
        if (strncmp(addresses, start, length) == 0) {
            sum.blocks += ((const Held *)held)->blocks;
            sum.bytes += ((const Held *)held)->bytes;
        }
    }
    return sum;
}

/* Its steps can lie a little further apart than the windows, and miss one. */
static bool grew_again(const GPtrArray *profiles, const Held *held)
{
    const guint last = profiles->len - 1;
    return held[last].blocks == 1 && held[last - 1].blocks == 1 &&
           held[last].bytes > held[last - 1].bytes && held[last - 1].bytes > held[0].bytes;
}

/* A container belongs to the stack that last made it grow, which may be another each time. It shows
 * under the innermost frames that those share, as one block of ever more bytes. */
static bool is_container(const GPtrArray *profiles, const char *addresses, Held *held)
{
    const char *end = addresses;
    for (int frames = 0; end && frames < FEWEST_SHARED_FRAMES; frames++)
        end = *end ? strchr(end + 1, ' ') : NULL;
    for (; end; end = strchr(end + 1, ' ')) {
        for (guint i = 0; i < profiles->len; i++)
            held[i] = held_under(profile_at(profiles, i), addresses, (size_t)(end - addresses) + 1);
        if (grew_again(profiles, held))
            return true;
    }
    return false;
}

static int largest_first(gconstpointer a, gconstpointer b, gpointer profile)
{
    const double left = profile_held(profile, a).bytes;
    const double right = profile_held(profile, b).bytes;
    return (left < right) - (left > right);
}

static int fastest_first(gconstpointer a, gconstpointer b)
{
    const double left = (*(GrowingStack *const *)a)->rate;
    const double right = (*(GrowingStack *const *)b)->rate;
    return (left < right) - (left > right);
}

GPtrArray *profiles_growing(const GPtrArray *profiles)
{
    GPtrArray *growing = g_ptr_array_new_with_free_func((GDestroyNotify)growing_stack_free);
    if (profiles->len < 2)
        return growing;
    Profile *last = profile_at(profiles, profiles->len - 1);
    g_autoptr(GList) stacks =
        g_list_sort_with_data(g_hash_table_get_keys(last->stacks), largest_first, last);
    g_autofree Held *held = g_new(Held, profiles->len);
    guint tried = 0;
    for (const GList *stack = stacks; stack; stack = stack->next) {
        for (guint i = 0; i < profiles->len; i++)
            held[i] = profile_held(profile_at(profiles, i), stack->data);
        const bool just_grew = held[profiles->len - 1].bytes > held[profiles->len - 2].bytes;
        if (grew_in_every_window(profiles, held) || (just_grew && tried++ < MOST_CONTAINERS_TRIED &&
                                                     is_container(profiles, stack->data, held)))
            g_ptr_array_add(growing, growing_stack(profiles, held, stack->data));
    }
    g_ptr_array_sort(growing, fastest_first);
    return growing;
}

Stack *growing_stack_named(const GrowingStack *growing, Symbols *symbols,
                           const GPtrArray *entry_points)
{
    const guint count = growing->addresses->len;
    g_autofree guint64 *calls = g_new(guint64, count);
    for (guint i = 0; i < count; i++)
        calls[i] = MAX(g_array_index(growing->addresses, guint64, i), 1) - 1;
    Stack *stack = stack_named(symbols, calls, count, entry_points);
    for (guint i = 0; i < stack->frames->len; i++) {
        Frame *frame = stack->frames->pdata[i];
        if (!frame->module && frame->offset == 0)
            frame->function = g_strdup("[unloaded code]");
    }
    stack->rate = growing->rate;
    stack->blocks = growing->blocks;
    return stack;
}
