#include "analysis/growing_sites.h"
#include "collect/account/account.h"
#include "support/check.h"

static const double iterations[CHECKPOINTS] = {10, 20, 40, 80};

TEST(only_stacks_that_grow_in_every_window)
{
    static const int64_t bytes[][CHECKPOINTS] = {
        {0, 160, 480, 1120},     /* steady */
        {512, 1024, 2048, 4096}, /* doubling */
        {0, 0, 90000, 90000},    /* one step */
        {0, 300, 900, 900},      /* a cache that has filled */
        {0, 8, 90000, 90008},    /* one step, and noise */
    };
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(Site));
    for (size_t stack = 0; stack < G_N_ELEMENTS(bytes); stack++) {
        Site site = {.trace = {2, {stack + 1, 0xff}}};
        for (size_t i = 0; i < CHECKPOINTS; i++)
            site.at[i] = (Holding){bytes[stack][i] / 16, bytes[stack][i]};
        g_array_append_val(sites, site);
    }
    g_autoptr(GArray) growing = growing_sites(sites, iterations);
    if (!CHECK_INT(growing->len, 2))
        return;
    const Site *steady = &g_array_index(growing, Site, 1);
    CHECK_INT(site_growth(steady).bytes, 16 * 70);
    CHECK_INT(site_growth(steady).count, 70);
    CHECK_INT(steady->trace.address[0], 1);
}

TEST(stacks_through_unloaded_code_are_one)
{
    g_autoptr(Account) account = account_new();
    account->symbols = symbols_new("1000-2000 r-xp 0 1:1 7 /lib/stays.so\n");
    for (size_t made = 0; made < CHECKPOINTS; made++) {
        Site site = {.trace = {3, {0x1010, 0x9000 + made, 0x1020}}};
        for (size_t i = made; i < CHECKPOINTS; i++)
            site.at[i] = (Holding){1, 56};
        account_add_site(account, account->blocks, site);
    }
    g_autoptr(GArray) growing = growing_sites(account->blocks, iterations);
    if (CHECK_INT(growing->len, 1))
        CHECK_INT(site_growth(&g_array_index(growing, Site, 0)).bytes, 3 * 56);
}

static guint found_where_each_checkpoint_has_a_new_stack(bool old_blocks_stay)
{
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(Site));
    for (size_t made = 0; made < CHECKPOINTS; made++) {
        Site site = {.trace = {6, {1, 2, 3, 4, 16 + made, 9}}};
        for (size_t i = made; i < (old_blocks_stay ? CHECKPOINTS : made + 1); i++)
            site.at[i] = (Holding){1, 1000 << made};
        g_array_append_val(sites, site);
    }
    g_autoptr(GArray) growing = growing_sites(sites, iterations);
    return growing->len;
}

TEST(a_container_that_a_different_caller_grows_each_time)
{
    CHECK_INT(found_where_each_checkpoint_has_a_new_stack(false), 1);
    CHECK_INT(found_where_each_checkpoint_has_a_new_stack(true), 0);
}
