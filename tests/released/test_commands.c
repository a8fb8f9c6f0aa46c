/* Every released command, flag, scenario name and exit status. Add lines, and never change one. */
#include "released/released.h"

#include <unistd.h>

#define GOOD " --driver good=drivers/good"
#define MEASURING GOOD " --device 0 --env A=1 --time 1 --label example"
#define RUNNING                                                                                    \
    MEASURING " --timeout 30 --max-memory 1G --no-stacks --fresh-context --cflags -DA"             \
              " --ldflags -lm"
#define EXPORTS " --junit made.xml --markdown made.md"

static void check_help(const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autoptr(Outcome) commands = expect(0, "--help");
    CHECK_THAT(
        g_regex_match_simple(FORMAT("^ +%s ", words[0]), commands->out, G_REGEX_MULTILINE, 0),
        "--help lacks %s", words[0]);
    g_autoptr(Outcome) help = expect(0, "%s --help", words[0]);
    g_autoptr(Outcome) short_help = expect(0, "%s -h", words[0]);
    CHECK_STR(short_help->out, help->out);
    for (char **word = words; *word && !g_str_equal(*word, "--"); word++)
        if (g_regex_match_simple("^(--.+|-[a-z])$", *word, 0, 0))
            CHECK_THAT(g_regex_match_simple(FORMAT("^ +(-\\w, )?%s[ =,]", *word), help->out,
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0),
                       "%s --help lacks %s", words[0], *word);
}

/* Each argument that begins with "made" names something that the command writes. */
static void check_line(const char *line)
{
    check_help(line);
    g_autoptr(Outcome) outcome = expect(0, "%s", line);
    CHECK_THAT(!strstr(line, "--json") == !outcome->json, "%s printed %s", line, outcome->out);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    for (char **word = words; *word; word++)
        if (g_str_has_prefix(*word, "made"))
            CHECK_THAT(g_file_test(*word, G_FILE_TEST_EXISTS), "%s: no %s", line, *word);
    outcome_free(RUN("sh", "-c", "rm -rf made*"));
}

TEST(every_flag_is_accepted_and_in_the_help)
{
    const char *const lines[] = {
        ("run context" RUNNING EXPORTS
         " --iterations 30 --jobs 1 --fail-on leak --output made --json"),
        ("run context" GOOD " -n 30 -j 1 -o made"),
        ("list drivers" GOOD " --env A=1 --json"),
        "analyze old/watch-clean --fail-on leak --json",
        "report old/run --json",
        ("compare old/run:faulty old/run" EXPORTS " --output made.html --json"),
        "compare old/run old/run -o made",
        ("nightly made context" RUNNING EXPORTS " --iterations 30 --jobs 1 --keep 9 --json"),
        ("nightly made context" GOOD " -n 30 -j 1"),
        "accept old/nightly --note why --json",
        "history old/nightly --output made.html --json",
        "history old/nightly -o made",
        ("ticket versions build --driver leaky --device 0 --variant none --baseline versions:good"
         " --verify --output made --json"),
        "ticket old/options build --variant fresh-context -o made",
        ("watch" MEASURING
         " --fail-on leak --per clFinish --no-stacks --output made --json -- ./app 30"),
        ("watch" GOOD " -o made -- ./app 30"),
        ("explain valgrind.log" MEASURING " --suppressions opencl.supp --output made --json"),
        ("explain valgrind.log" GOOD " --time 1 -o made"),
    };
    copy_stored();
    record("versions");
    test_file("valgrind.log", test_read(RELEASED_DIR "/inputs/valgrind.log"));
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        check_line(lines[i]);
}

TEST(every_flag_of_7653bfd_is_accepted_and_in_the_help)
{
    const char *const lines[] = {
        ("run context" GOOD " --min-time 0.1 --time 0.2 --fail-on application,driver"
         " --tolerate 1M -o made"),
        ("explore" MEASURING EXPORTS " --timeout 30 --max-memory 1G --jobs 1 --fail-on leak"
         " --tolerate 1M --seed 1 --output made --json"),
        ("explore" GOOD " --time 0.1 -j 1 -o made"),
        ("reduce causes enqueue --driver building --device 0 --variant none --output made --json"),
        ("analyze ps.csv --column 3 --split-by pid --axis time --time-unit s --decimal-mark ."
         " --fail-on leak --tolerate 1M --output made --json"),
        "analyze ps.csv -c 3 --time-unit s -o made",
        "compare old/causes old/causes --footprint 10 -o made",
        ("nightly made context" GOOD " --min-time 0.1 --time 0.2 --footprint 10 --explore 1"),
        "accept old/finds context --driver retaining --until 2999-01-01",
        ("watch" GOOD EXPORTS " --max-memory 1G --fail-on application,driver,status --tolerate 1M"
         " -o made -- ./app 30"),
    };
    copy_stored_7653bfd();
    record("causes processes");
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        check_line(lines[i]);
    check_line(FORMAT("watch --pid %d --time 1 -o made", getpid()));
}

TEST(the_measuring_flags_mean_the_same)
{
    record("options");
    g_autoptr(json_t) stored = load_json(RELEASED_DIR "/stored/options/run.json");
    g_autoptr(json_t) fresh = load_json("options/run.json");
    const char *key;
    json_t *value;
    json_object_foreach (json_at(stored, "options"), key, value)
        CHECK_THAT(json_equal(value, json_at(fresh, FORMAT("options/%s", key))), "%s differs", key);
    CHECK_STR(text_at(fresh, "results/0/variant"), "fresh-context");
}

TEST(every_scenario_keeps_its_name)
{
    const char *const names[] = {"platform",
                                 "context",
                                 "build",
                                 "enqueue",
                                 "buffer",
                                 "lifecycle",
                                 "binary",
                                 "buffer-fill-copy",
                                 "buffer-host-ptr",
                                 "buffer-map",
                                 "build-fail",
                                 "build-unique",
                                 "command-buffer",
                                 "compile-link",
                                 "context-from-type",
                                 "event",
                                 "event-callback",
                                 "event-chain",
                                 "fft",
                                 "image",
                                 "image-from-buffer",
                                 "invalid-calls",
                                 "kernel",
                                 "kernel-clone",
                                 "loader-reload",
                                 "marker-barrier",
                                 "out-of-order",
                                 "profiling",
                                 "queue",
                                 "rebuild",
                                 "release-order",
                                 "sampler",
                                 "spirv",
                                 "sub-buffer",
                                 "sub-device",
                                 "svm",
                                 "svm-enqueue-free",
                                 "threads",
                                 "user-event",
                                 "work-sizes",
                                 "sub-buffer-gone",
                                 "sub-buffer-write",
                                 "user-event-callback"};
    g_autoptr(Outcome) list = expect(0, "list scenarios --json");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        CHECK_CONTAINS(list->out, FORMAT("\"%s\"", names[i]));
}

TEST(exit_statuses)
{
    const struct {
        int status;
        const char *line;
    } cases[] = {
        {0, "--version"},
        {0, "-h"},
        {0, "help"},
        {0, "run build enqueue -n 60 -j 1 --no-stacks --driver drivers/faulty -o findings"},
        {0, ("watch" GOOD " -o status -- ./app 30 status")},
        {0, "analyze old/run"},
        {0, "analyze old/run --fail-on timeout"},

        {1, "run build -n 60 --no-stacks --driver drivers/leaky --fail-on leak -o gate"},
        {1, ("watch" GOOD " --fail-on leak -o watched -- ./app 80 event")},
        {1, "analyze old/run --fail-on crash"},
        {1, "analyze old/run --fail-on error"},
        {1, "analyze old/run --fail-on unsupported"},
        {1, "analyze old/run --fail-on flat"},
        {1, "analyze old/hang --fail-on timeout"},
        {1, "analyze old/dying --fail-on leak"},
        {1, "analyze old/options --fail-on inconclusive"},
        {1, "analyze old/watch-clean --fail-on one-time"},
        {1, "compare old/watch-clean old/watch-application"},

        {2, "no-such-command"},
        {2, "run --no-such-flag"},
        {2, ("run no-such-scenario" GOOD)},
        {2, ("run context" GOOD " --fail-on no-such-verdict")},
        {2, ("run context" GOOD " -o old")},
        {2, "list no-such-thing"},
        {2, "analyze missing.csv"},
        {2, "report damaged"},
        {2, "report newer"},
        {2, "compare old/run damaged"},
        {2, ("nightly damaged context" GOOD)},
        {2, "accept old/nightly no-such-scenario"},
        {2, "history missing"},
        {2, "ticket old/run svm -o unsupported"},
        {2, "ticket old/run build -o old"},
        {2, "watch"},
        {2, "explain missing.log"},

        {3, "run context -o no-driver"},
        {3, "run context --driver drivers/missing.icd -o missing-driver"},
        {3, ("run context" GOOD " --device 7 -o missing-device")},
        {3, "run build -n 60 --driver drivers/leaky --fail-on leak -o both --junit app/cannot.xml"},
        {3, ("watch" GOOD " -o no-opencl -- ./app")},
        {3, "ticket old/run build --verify -o driver-gone"},
    };
    copy_stored();
    record("");
    test_file("damaged/run.json", "{");
    test_file("damaged/baseline.json", "{");
    test_file("newer/run.json", "{\"format\": 1000, \"results\": []}");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        outcome_free(expect(cases[i].status, "%s", cases[i].line));
}

TEST(exit_statuses_of_7653bfd)
{
    const struct {
        int status;
        const char *line;
    } cases[] = {
        {0, "analyze old/frames-events --fail-on driver"},
        {0, "analyze old/frames-driver --fail-on application"},
        {0, "analyze old/frames-heap --fail-on leak --tolerate 1M"},

        {1, "analyze old/frames-events --fail-on application"},
        {1, "analyze old/frames-driver --fail-on driver"},
        {1, "analyze old/frames-heap --fail-on leak --tolerate 1K"},
        {1, "analyze old/processes --fail-on leak"},
        {1, ("watch" GOOD " --fail-on status -o status -- ./app 30 status")},

        {2, "explore buffer"},
        {2, "reduce old/causes forgets -o application"},
        {2, "accept old/finds --until soon"},

        {3, "reduce old/causes build -o driver-gone"},
    };
    copy_stored_7653bfd();
    record("");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        outcome_free(expect(cases[i].status, "%s", cases[i].line));
}
