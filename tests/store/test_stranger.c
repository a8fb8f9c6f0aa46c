/* A run directory from a stranger is only data, whichever command reads it. */
#include "support/driver.h"
#include "support/program.h"

#include <string.h>

#define CANARY "text from outside the run"

typedef enum { READS_JSON = 1, READS_SAMPLES = 2, READS_SOURCE = 4 } Reads;

static const struct {
    Reads needs; /* damage to any of these makes it refuse */
    const char *arguments;
} commands[] = {
    {READS_JSON | READS_SAMPLES, "analyze runs/a"},
    {READS_JSON | READS_SAMPLES, "report runs/a"},
    {READS_JSON | READS_SAMPLES | READS_SOURCE, "ticket runs/a build -o out/ticket"},
    {READS_JSON, "compare sound runs/a -o out/compare.html --junit out/j.xml --markdown out/m.md"},
    {READS_JSON, "history runs -o out/history.html"},
};

/* A shell command that runs in a copy of the sound run, and part of the refusal that it earns. */
typedef struct {
    const char *script;
    const char *refusal;
} Damage;

static void shell(const char *script)
{
    g_autoptr(Outcome) outcome = RUN("sh", "-ec", script);
    CHECK_THAT(outcome->status == 0, "`%s` failed: %s%s", script, outcome->out, outcome->err);
}

static void make_sound_run(void)
{
    const char *driver = TEST_DRIVER_COPY("driver", TEST_FAULT("leak@clBuildProgram"));
    g_autofree char *named = g_strconcat("d=", driver, NULL);
    g_autoptr(Outcome) outcome = /* without gnuplot, which is most of the time */
        RUN("env", "PATH=/nonexistent", CLLEAK_PROGRAM, "run", "build", "--driver", named, "-n",
            "100", "--no-stacks", "-o", "sound");
    CHECK_STATUS(outcome, 0);
    /* Outside lies a whole run, so a command that followed a path there would succeed. */
    shell("rm -f sound/report.html; cp -r sound outside;"
          "echo '/* " CANARY " */' | tee -a outside/sources/build/* > outside/victim;"
          "cp -r outside untouched");
}

static void damage_copy(const char *script)
{
    shell(test_keep(g_strconcat("rm -rf runs out; mkdir runs out; cp -r sound runs/a;"
                                "outside=\"$PWD/outside\"; cd runs/a;",
                                script, NULL)));
}

static Outcome *run_command(size_t index)
{
    g_autofree char *line = g_strconcat("exec timeout 60 \"$0\" ", commands[index].arguments, NULL);
    return RUN("sh", "-c", line, CLLEAK_PROGRAM);
}

static void check_outside_is_untouched(void)
{
    shell("diff -r untouched outside; ! grep -rlI '" CANARY "' out runs");
}

/* A command that can do without the damaged file may refuse or succeed. */
static void check_refusals(Reads damaged, bool also_others, const Damage *cases, size_t count)
{
    make_sound_run();
    for (const Damage *damage = cases; damage < cases + count; damage++) {
        damage_copy(damage->script);
        for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
            if (!(commands[i].needs & damaged) && !also_others)
                continue;
            g_autoptr(Outcome) outcome = run_command(i);
            const bool refused = outcome->status == 2 && strstr(outcome->err, damage->refusal);
            CHECK_THAT(refused || (!(commands[i].needs & damaged) && outcome->status == 0),
                       "after `%s`, `%s` gave %d, without \"%s\": %s", damage->script,
                       commands[i].arguments, outcome->status, damage->refusal, outcome->err);
        }
        check_outside_is_untouched();
    }
}

TEST(a_damaged_run_json_is_refused)
{
    static const Damage cases[] = {
        {"truncate -s 700 run.json", "cut off"},
        {": > run.json", "cut off"},
        {"echo '[1]' > run.json", "not a clleak run"},
        {"head -c 99999 /dev/zero | tr '\\0' '[' > run.json", "not JSON"},
        {"sed -i 's/\"format\": 1/\"format\": 2/' run.json", "newer clleak"},
        {"sed -i 's/\"rate\": 64/\"rate\": NaN/' run.json", "not JSON"},
        {"sed -i 's/\"rate\": 64/\"rate\": 1e300/' run.json", "\"rate\""},
        {"sed -i 's/\"verdict\": \"leak\"/\"verdict\": 7/' run.json", "\"verdict\""},
        {"sed -i 's,\"d/build.csv,\"../../outside/d/build.csv,' run.json", "outside the run"},
        {"sed -i 's,\"d/build.csv,\"/dev/zero,' run.json", "outside the run"},
        {"sed -i 's,\"sources/,\"../../outside/sources/,' run.json", "outside the run"},
        {"ln -sf \"$outside/run.json\" run.json", "outside the run"},
        {"rm run.json; mkfifo run.json", "not a regular file"},
        {"truncate -s 1025M run.json", "limit"},
    };
    check_refusals(READS_JSON, false, cases, G_N_ELEMENTS(cases));
}

TEST(damaged_samples_are_refused)
{
    static const Damage cases[] = {
        {"sed -i '52,$d; 51s/,.*/,1/' d/build.csv", "line 51"},
        {"sed -i '52,$d' d/build.csv", "cut off"},
        {"sed -i '2,$d' d/build.csv", "cut off"},
        {": > d/build.csv", "empty"},
        {"sed -i '9s/,[0-9]*/,NaN/' d/build.csv", "line 9: \"NaN\""},
        {"sed -i '9s/^7/3/' d/build.csv", "line 9: iteration 3"},
        {"truncate -s 1M d/build.csv", "limit"},
    };
    check_refusals(READS_SAMPLES, false, cases, G_N_ELEMENTS(cases));
}

TEST(samples_that_are_no_file_of_the_run_are_not_read)
{
    static const Damage cases[] = {
        {"rm d/build.csv", "No such file"},
        {"ln -sf \"$outside/d/build.csv\" d", "outside the run"},
        {"rm -r d; ln -s \"$outside/d\" d", "outside the run"},
        {"rm d/build.csv; mkfifo d/build.csv", "not a regular file"},
    };
    check_refusals(READS_SAMPLES, true, cases, G_N_ELEMENTS(cases));
}

TEST(a_ticket_takes_no_source_from_outside)
{
    static const Damage cases[] = {
        {"ln -sf \"$outside/sources/build/build.c\" sources/build", "outside the run"},
        {"ln -sf \"$outside/victim\" sources/build/stamp.cl", "outside the run"},
        {"rm sources/build/build.c; mkfifo sources/build/build.c", "not a regular file"},
    };
    check_refusals(READS_SOURCE, false, cases, G_N_ELEMENTS(cases));
}

static void check_all_succeed(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Outcome) outcome = run_command(i);
        CHECK_STATUS(outcome, 0);
        CHECK_LACKS(outcome->out, "\033");
        CHECK_LACKS(outcome->err, "\033");
    }
    check_outside_is_untouched();
}

TEST(nothing_is_written_through_a_link)
{
    make_sound_run();
    damage_copy(
        "for f in report.html d/build.svg d/build.png; do ln -s \"$outside/victim\" $f; done");
    check_all_succeed();
}

/* Appends `text` to every string but those that the format restricts, and the scenario's name. */
static void spoil_strings(json_t *json, const char *text)
{
    static const char *const kept[] = {"verdict",     "growth",       "shape",   "unit",
                                       "scenario",    "samples",      "source",  "log",
                                       "stop_reason", "explained_by", "started", "source_sha256",
                                       "blame",       "kind",         "place",   NULL};
    const char *key;
    size_t index;
    json_t *child;
    if (json_is_string(json))
        json_string_set(json, test_keep(g_strconcat(json_string_value(json), text, NULL)));
    json_array_foreach (json, index, child)
        spoil_strings(child, text);
    json_object_foreach (json, key, child)
        if (!g_strv_contains(kept, key))
            spoil_strings(child, text);
}

TEST(no_text_is_executed_and_no_driver_is_loaded)
{
    make_sound_run();
    test_file("driver/lib/libtest-driver.so.CLLEAK_TEST_FAULT", "file@load");
    g_setenv("TMPDIR", test_path("outside"), TRUE);
    damage_copy("");
    check_all_succeed();
    g_unsetenv("TMPDIR");

    damage_copy("");
    json_auto_t *json = json_load_file("runs/a/run.json", 0, NULL);
    spoil_strings(json, "\033[2J<script>x</script>`touch ran`$(touch ran)\"';system('touch ran')\n"
                        "!touch ran\n");
    CHECK(json_dump_file(json, "runs/a/run.json", 0) == 0);
    check_all_succeed();
    shell("! find . -name ran | grep . && ! grep -rl --include='*.html' --include='*.svg' "
          "--include='*.xml' '<script>x' out runs");
}
