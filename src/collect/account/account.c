#include "collect/account/account.h"

#include "analysis/growing_sites.h"

enum { MOST_STACKS = 32 };

Account *account_new(void)
{
    Account *account = g_new0(Account, 1);
    account->references = g_array_new(FALSE, FALSE, sizeof(Site));
    account->blocks = g_array_new(FALSE, FALSE, sizeof(Site));
    return account;
}

void account_free(Account *account)
{
    if (!account)
        return;
    g_array_unref(account->references);
    g_array_unref(account->blocks);
    symbols_free(account->symbols);
    g_free(account);
}

static bool is_own_library(const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash && frame_names_are((FrameNames){.module = slash + 1}, FRAME_CLLEAK);
}

/* Code that is loaded again and again may lie elsewhere each time, so its addresses become 0. */
void account_add_site(const Account *account, GArray *sites, Site site)
{
    if (!site_has_held(&site) || site.place >= CALL_IDS || (unsigned)site.type >= OBJECT_TYPES)
        return;
    const uint32_t depth = MIN(site.trace.depth, TRACE_DEPTH);
    site.trace.depth = 0;
    for (uint32_t i = 0; i < depth; i++) {
        const char *path = symbols_module_path(account->symbols, site.trace.address[i] - 1);
        if (site.trace.depth > 0 || !is_own_library(path))
            site.trace.address[site.trace.depth++] = path ? site.trace.address[i] : 0;
    }
    g_array_append_val(sites, site);
}

static double per_iteration(const Account *account, int64_t growth)
{
    return (double)growth / (account->iterations[LAST_CHECKPOINT] - account->iterations[0]);
}

static void add_balance(const CallCounts *counts, ObjectType type, Result *result)
{
    const _Atomic uint64_t *changes = counts->changes[type];
    if (!changes[CHANGE_CREATED] && !changes[CHANGE_RETAINED] && !changes[CHANGE_RELEASED])
        return;
    Balance *balance = balance_new();
    balance->type = g_strdup(object_type_names[type]);
    balance->created = changes[CHANGE_CREATED];
    balance->retained = changes[CHANGE_RETAINED];
    balance->released = changes[CHANGE_RELEASED];
    g_ptr_array_add(result->balances, balance);
}

static void add_growth_by_call(const Account *account, const GArray *growing, Evidence *evidence)
{
    int64_t bytes[CALL_IDS] = {0};
    for (guint i = 0; i < growing->len; i++) {
        const Site *site = &g_array_index(growing, Site, i);
        bytes[site->place] += site_growth(site).bytes;
    }
    for (size_t call = FIRST_CALL; call < CALL_IDS; call++) {
        if (bytes[call] == 0)
            continue;
        CallGrowth *growth = call_growth_new();
        *growth = (CallGrowth){g_strdup(call_names[call]), per_iteration(account, bytes[call])};
        g_ptr_array_add(evidence->grows_in, growth);
    }
}

void counts_to_evidence(const CallCounts *counts, Symbols *symbols, Result *result)
{
    for (size_t type = OBJECT_CONTEXT; type < OBJECT_TYPES; type++)
        add_balance(counts, (ObjectType)type, result);
    Evidence *evidence = result->evidence = evidence_new();
    evidence->layers = symbols_layers(symbols);
    evidence->second_loader = counts->gaps[GAP_LOADER];
    evidence->too_many_functions = counts->gaps[GAP_TRAMPOLINES];
    if (counts->gaps[GAP_EXTENSION])
        evidence->uncounted_extension = g_strndup(counts->uncounted_extension, RECORD_TEXT);
}

void account_to_evidence(const Account *account, const GArray *growing, Result *result)
{
    counts_to_evidence(&account->counts, account->symbols, result);
    add_growth_by_call(account, growing, result->evidence);
}

double account_stacks_rate(const Account *account, const GArray *growing)
{
    int64_t bytes = 0;
    for (guint i = 0; i < MIN(growing->len, MOST_STACKS); i++)
        bytes += site_growth(&g_array_index(growing, Site, i)).bytes;
    return bytes > 0 ? per_iteration(account, bytes) : 0;
}

void account_to_stacks(const Account *account, const GArray *growing, Result *result)
{
    for (guint i = 0; i < MIN(growing->len, MOST_STACKS); i++) {
        const Site *site = &g_array_index(growing, Site, i);
        Stack *stack =
            trace_named(account->symbols, &site->trace, site->place, account->entry_points);
        stack->rate = per_iteration(account, site_growth(site).bytes);
        stack->blocks = per_iteration(account, site_growth(site).count);
        stack->fate = account->torn_down ? site_fate(site, account->searched) : FATE_UNKNOWN;
        g_ptr_array_add(result->stacks, stack);
        if (result_rate_of_fate(result, stack->fate) > result_rate_of_fate(result, result->fate))
            result->fate = stack->fate;
    }
}
