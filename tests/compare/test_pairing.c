#include "analysis/compare/compare.h"
#include "support/check.h"
#include "support/runs.h"

/* Each target is "label family version device". */
static Run *run_of(const char *targets)
{
    Run *run = made_run("lab", 1);
    g_auto(GStrv) list = g_strsplit(targets, ";", -1);
    for (char **target = list; *target; target++) {
        g_auto(GStrv) words = g_strsplit(*target, " ", 4);
        made_driver(run, words[0], words[1], words[2], words[3]);
        made_result(run, "buffer", 0);
    }
    return run;
}

/* For each new target, its partner's index or "-". */
static const char *partners_of(const Run *old, const Run *new, PairRule rule)
{
    g_autoptr(GArray) before = selection_devices((RunSelection){old, NULL});
    g_autoptr(GArray) after = selection_devices((RunSelection){new, NULL});
    g_autofree int *partners = pair_devices(before, after, rule);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < after->len; i++)
        g_string_append_c(text, partners[i] == UNPAIRED ? '-' : (char)('0' + partners[i]));
    return test_keep(g_string_free(text, FALSE));
}

static const char *paired(const char *old, const char *new, PairRule rule)
{
    g_autoptr(Run) before = run_of(old);
    g_autoptr(Run) after = run_of(new);
    return partners_of(before, after, rule);
}

static Device *first_device(const Run *run)
{
    return ((Driver *)run->drivers->pdata[0])->devices->pdata[0];
}

TEST(families_pair_whatever_their_labels_and_order)
{
    CHECK_STR(paired("a A 1 x;b B 1 y", "c B 2 y;d A 2 x", PAIR_SAME_DEVICE), "10");
    CHECK_STR(paired("a A 1 x;b B 1 y", "a C 1 x;b B 1 y", PAIR_FREELY), "-1");
}

TEST(two_lone_targets_pair_only_when_the_user_asked)
{
    CHECK_STR(paired("a A 1 x", "b B 1 y", PAIR_FREELY), "0");
    CHECK_STR(paired("a A 1 x", "b B 1 y", PAIR_SAME_DEVICE), "-");
}

TEST(drivers_of_one_family_keep_their_own_partners)
{
    CHECK_STR(paired("a5 A 5 x;a6 A 6 x", "a6 A 6 x;a5 A 5 x", PAIR_SAME_DEVICE), "10");
    CHECK_STR(paired("a5 A 5 x;a6 A 6 x", "a7 A 7 x;a5 A 5 x", PAIR_SAME_DEVICE), "10");
    CHECK_STR(paired("a5 A 5 x;a6 A 6 x", "a6 A 6 x", PAIR_SAME_DEVICE), "1");
    CHECK_STR(paired("a5 A 5 x", "a6 A 6 x;a5 A 5 x", PAIR_SAME_DEVICE), "-0");
    CHECK_STR(paired("now A 5 x;next A 6 y", "now A 6 y;next A 7 z", PAIR_SAME_DEVICE), "01");
}

TEST(an_upgrade_may_rename_the_device)
{
    CHECK_STR(paired("a5 A 5 pthread-zen", "a6 A 6 cpu-zen", PAIR_SAME_DEVICE), "0");
    CHECK_STR(paired("a A 5 pipe (LLVM 15)", "a A 5 pipe (LLVM 16)", PAIR_SAME_DEVICE), "0");
    CHECK_STR(paired("a A 5 big", "a A 5 small", PAIR_SAME_DEVICE), "-");
}

TEST(another_card_is_no_new_name)
{
    g_autoptr(Run) old = run_of("a5 A 5 big");
    g_autoptr(Run) new = run_of("a6 A 6 small");
    first_device(old)->pci_id = g_strdup("10de:2330");
    first_device(new)->pci_id = g_strdup("10de:1eb8");
    CHECK_STR(partners_of(old, new, PAIR_SAME_DEVICE), "-");
}

TEST(a_cpu_device_follows_the_processor)
{
    g_autoptr(Run) old = run_of("a A 5 cpu-zen");
    g_autoptr(Run) new = run_of("a A 5 cpu-skylake");
    g_strlcpy(first_device(old)->type, "cpu", sizeof "cpu");
    g_strlcpy(first_device(new)->type, "cpu", sizeof "cpu");
    old->machine.cpu = g_strdup("EPYC");
    new->machine.cpu = g_strdup("Xeon");
    CHECK_STR(partners_of(old, new, PAIR_SAME_DEVICE), "0");
}

TEST(a_result_finds_its_scenario_and_variant)
{
    g_autoptr(Run) old = run_of("b B 1 y;a5 A 5 x");
    Result *fresh = made_result(old, "buffer", 0);
    fresh->variant = g_strdup("fresh-context");
    g_autoptr(Run) new = run_of("a6 A 6 x");
    made_result(new, "buffer", 0)->variant = g_strdup("fresh-context");
    made_result(new, "queue", 0);
    CHECK(pair_result((RunSelection){old, NULL}, entry_at(new, 0)) == old->results->pdata[1]);
    CHECK(pair_result((RunSelection){old, NULL}, entry_at(new, 1)) == fresh);
    CHECK(pair_result((RunSelection){old, NULL}, entry_at(new, 2)) == NULL);
    CHECK(pair_result((RunSelection){old, "b"}, entry_at(new, 0)) == old->results->pdata[0]);
}
