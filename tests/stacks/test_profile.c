#include "collect/stacks/profile.h"
#include "support/check.h"

enum { STACKS = 5, DUMPS = 4 };

TEST(only_stacks_that_grow_in_every_window)
{
    static const guint64 iterations[DUMPS] = {10, 20, 40, 80};
    static const unsigned bytes[STACKS][DUMPS] = {
        {0, 160, 480, 1120},     /* steady */
        {512, 1024, 2048, 4096}, /* doubling */
        {0, 0, 90000, 90000},    /* one step */
        {0, 300, 900, 900},      /* a cache that has filled */
        {0, 8, 90000, 90008},    /* one step, and noise */
    };
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    for (size_t dump = 0; dump < DUMPS; dump++) {
        g_autoptr(GString) text = g_string_new("heap_v2/1\n  t*: 0: 0 [0: 0]\n");
        for (size_t stack = 0; stack < STACKS; stack++)
            g_string_append_printf(text, "@ 0x%zx 0xff\n  t*: %u: %u [0: 0]\n  t0: 9: 9 [0: 0]\n",
                                   stack + 1, bytes[stack][dump] / 16, bytes[stack][dump]);
        g_string_append(text, "\nMAPPED_LIBRARIES:\n0-100 r-xp 0 0:0 0 /lib\n");
        g_ptr_array_add(profiles, profile_parse(text->str, iterations[dump], NULL));
    }
    g_autoptr(GPtrArray) growing = profiles_growing(profiles);
    if (!CHECK_INT(growing->len, 2))
        return;
    const GrowingStack *steady = growing->pdata[1];
    CHECK_INT(steady->rate, 16);
    CHECK_INT(steady->blocks, 1);
    CHECK_INT(steady->addresses->len, 2);
    CHECK_INT(g_array_index(steady->addresses, guint64, 0), 1);
}

TEST(a_profile_that_is_cut_off_is_refused)
{
    CHECK(profile_parse("heap_v2/1\n@ 0x1\n  t*: 1: 1", 0, NULL) == NULL);
}

TEST(stacks_through_unloaded_code_are_one)
{
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    g_autoptr(GString) records = g_string_new("heap_v2/1\n");
    for (unsigned dump = 0; dump < DUMPS; dump++) {
        g_string_append_printf(records, "@ 0x10 0x%x 0x20\n  t*: 1: 56 [0: 0]\n", 0x1000 + dump);
        g_autofree char *text = g_strconcat(records->str,
                                            "\nMAPPED_LIBRARIES:\n0-100 r-xp 0 0:0 0\n"
                                            "1000-2000 rw-p 0 0:0 0\n",
                                            NULL);
        g_ptr_array_add(profiles, profile_parse(text, dump, NULL));
    }
    g_autoptr(GPtrArray) growing = profiles_growing(profiles);
    if (CHECK_INT(growing->len, 1))
        CHECK_INT(((const GrowingStack *)growing->pdata[0])->rate, 56);
}

static guint found_where_each_dump_has_a_new_stack(bool old_blocks_stay)
{
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    for (unsigned dump = 0; dump < DUMPS; dump++) {
        g_autoptr(GString) text = g_string_new("heap_v2/1\n");
        for (unsigned made = old_blocks_stay ? 0 : dump; made <= dump; made++)
            g_string_append_printf(text, "@ 1 2 3 4 5 6 7 8 %x 9\n  t*: 1: %u [0: 0]\n", 16 + made,
                                   1000U << made);
        g_string_append(text, "\nMAPPED_LIBRARIES:\n0-100 r-xp 0 0:0 0\n");
        g_ptr_array_add(profiles, profile_parse(text->str, 10U << dump, NULL));
    }
    g_autoptr(GPtrArray) growing = profiles_growing(profiles);
    return growing->len;
}

TEST(a_container_that_a_different_caller_grows_each_time)
{
    CHECK_INT(found_where_each_dump_has_a_new_stack(false), 1);
    CHECK_INT(found_where_each_dump_has_a_new_stack(true), 0);
}
