#include "collect/ticket.h"
#include "support/check.h"
#include "support/runs.h"

static Privacy *privacy_for(const char *user, const char *home, Run *run)
{
    g_setenv("USER", user, TRUE);
    g_setenv("HOME", home, TRUE);
    return ticket_privacy(run);
}

static const char *shown(const char *user, const char *home, const char *label, const char *text)
{
    g_autoptr(Run) run = run_new();
    run->options.label = g_strdup(label);
    g_autoptr(Privacy) privacy = privacy_for(user, home, run);
    char *hidden = g_strdup(text);
    privacy_apply(privacy, &hidden);
    return test_keep(hidden);
}

TEST(names_and_homes_go)
{
    CHECK_STR(shown("alice", "/srv/u/a1/", "rig7.example.org",
                    "Alice: alice@rig7 rig7.example.org -I/srv/u/a1/inc /tmp/alice_x /home/bob/y"),
              "User: USER@HOST HOST -I~/inc /tmp/USER_x ~");
    CHECK_STR(shown("alice", "/a", NULL, "at /home/staff/bob: /home/staff/bob/x.c"), "at ~: ~");
    CHECK_STR(shown("a", "/a", NULL, test_keep(g_strconcat("me@", g_get_host_name(), NULL))),
              "me@HOST");
}

TEST(words_that_only_contain_a_name_stay)
{
    const char *text = "malice alicee /srv/u/a12 svm-free gpu_xq_map XQ CL_alice_X";
    CHECK_STR(shown("alice", "/srv/u/a1", "xq", text), text);
    CHECK_STR(shown("alice", "/", NULL, "/usr/lib"), "/usr/lib");
}

TEST(an_ordinary_word_goes_only_where_it_is_a_name)
{
    CHECK_STR(shown("build", "/build", "nvidia", "cannot build: nvidia.icd, rebuild /builds/x"),
              "cannot build: nvidia.icd, rebuild /builds/x");
    CHECK_STR(shown("build", "/build", "nvidia", "build@nvidia user=build /build/x /tmp/build/x"),
              "USER@HOST user=USER ~/x /tmp/USER/x");
}

TEST(a_strangers_run_loses_its_owner_and_keeps_its_meaning)
{
    g_autoptr(Run) run = made_simple_run("1.0", 1, 16);
    Driver *driver = run->drivers->pdata[0];
    g_free(driver->given);
    driver->given = g_strdup("/home/carol/mesa/x.icd");
    driver->installed_by = g_strdup("carol's build");
    run->options.cflags = g_strdup("-I/scratch/carol");
    run->options.label = g_strdup("linear");
    g_autoptr(Privacy) privacy = privacy_for("bytes", "/nowhere", run);
    Result *result = run->results->pdata[0];
    g_clear_pointer(&result->samples, g_free);
    g_autoptr(Ticket) ticket = ticket_gather((RunResult){run, result}, NULL, privacy, NULL);
    if (!CHECK(ticket))
        return;
    const Run *copy = ticket->run;
    CHECK_STR(((Driver *)copy->drivers->pdata[0])->given, NULL);
    CHECK_STR(((Driver *)copy->drivers->pdata[0])->installed_by, "USER's build");
    CHECK_STR(copy->options.cflags, NULL);
    CHECK(!copy->options.label && !copy->machine.label);
    CHECK_INT(result_headline(copy->results->pdata[0])->fit.shape, SHAPE_LINEAR);
}

TEST(values_that_overlap_are_withheld_whole)
{
    g_autoptr(Privacy) privacy = privacy_new(NULL, NULL);
    g_auto(GStrv) settings = g_strsplit("A=open B=opensesame C=1 POCL_DEVICES=basic", " ", -1);
    privacy_add_settings(privacy, settings);
    char *text = g_strdup("1 basic opensesame!");
    privacy_apply_to_message(privacy, &text);
    CHECK_STR(test_keep(text), "1 basic WITHHELD!");
}
