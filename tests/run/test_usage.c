/* Bad input gets its cause named, and the documented exit status. */
#include "support/measured.h"

TEST(bad_values)
{
    static const char *const cases[][3] = {
        {"-n", "0", "--iterations"},
        {"-n", "12x", "12x"},
        {"-n", "99999999999", "10000000"},
        {"-j", "-1", "--jobs"},
        {"--time", "nan", "--time"},
        {"--timeout", "", "--timeout"},
        {"--max-memory", "5Q", "512M"},
        {"--max-memory", "-1G", "512M"},
        {"--env", "NOVALUE", "NAME=VALUE"},
        {"--fail-on", "leak,leek", "leek"},
        {"--fail-on", "", "--fail-on"},
        {"--driver", "=x", "NAME=PATH"},
        {"--nonsense", "x", "--nonsense"},
        {"build", "biuld", "nearest is \"build\""},
        {"build", "mine.c", "mine.c does not exist"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) run = MEASURE(cases[i][0], cases[i][1]);
        CHECK_STATUS(run, 2);
        CHECK_CONTAINS(run->err, cases[i][2]);
        CHECK_STR(run->out, "");
        CHECK(!g_file_test(measured_path(""), G_FILE_TEST_EXISTS));
    }
}

TEST(no_driver)
{
    g_autoptr(Outcome) named = MEASURE("--driver", "/no/such.icd");
    CHECK_STATUS(named, 3);
    CHECK_CONTAINS(named->err, "/no/such.icd does not exist");
    g_autoptr(Outcome) none = MEASURE("--env", "OCL_ICD_VENDORS=.");
    CHECK_STATUS(none, 3);
    CHECK_CONTAINS(none->err, "no OpenCL driver");
}

TEST(the_output_directory_is_never_overwritten)
{
    const char *precious = test_file("out/run.json", "precious");
    g_autoptr(Outcome) existing = CLLEAK("run", "--driver", TEST_DRIVER_ICD, "-o", "out");
    CHECK_STATUS(existing, 2);
    CHECK_CONTAINS(existing->err, "already exists");
    CHECK_STR(test_read(precious), "precious");
    g_autoptr(Outcome) unwritable = CLLEAK("run", "--driver", TEST_DRIVER_ICD, "-o", "/proc/out");
    CHECK_STATUS(unwritable, 3);
    CHECK_CONTAINS(unwritable->err, "cannot create /proc/out");
}

TEST(without_gnuplot_everything_else_works)
{
    g_autoptr(Outcome) run = MEASURE("platform", "-n", "100");
    CHECK_STATUS(run, 0);
    CHECK_CONTAINS(run->err, "use `clleak report` there");
    CHECK_LACKS(run->out, "plots");
    CHECK_STR(test_read(measured_path("run.json")), run->out);
}

TEST(a_blind_instrument_is_refused)
{
    g_autoptr(Outcome) run =
        MEASURE("--driver", TEST_DRIVER_ICD, "--env", "MALLOC_CONF=tcache:true");
    CHECK_STATUS(run, 3);
    CHECK_CONTAINS(run->err, "self-check failed");
}

TEST(a_run_in_which_nothing_is_supported_measured_nothing)
{
    g_autoptr(Outcome) run = MEASURE("svm");
    CHECK_STATUS(run, 3);
    CHECK_STR(FIRST_TEXT(run, "verdict"), "unsupported");
    CHECK_CONTAINS(FIRST_TEXT(run, "reason"), "OpenCL 2.0");
    g_autoptr(Outcome) some = MEASURE("svm", "platform", "--fail-on", "inconclusive");
    CHECK_STATUS(some, 0);
}

TEST(globs_and_repeats)
{
    g_autoptr(Outcome) run = MEASURE("-n", "1", "context", "plat*", "context");
    CHECK_INT(json_array_size(json_at(run->json, "results")), 2);
    CHECK_STR(text_at(run->json, "results/1/scenario"), "platform");
}

TEST(every_command_has_help_with_an_example)
{
    static const char *const commands[] = {"run",     "list",    "analyze", "report",
                                           "compare", "nightly", "accept",  "history",
                                           "ticket",  "watch",   "explain"};
    g_autoptr(Outcome) overview = CLLEAK("--help");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Outcome) help = CLLEAK(commands[i], "--help");
        CHECK_STATUS(help, 0);
        CHECK_CONTAINS(help->out, "Example:");
        CHECK_CONTAINS(help->out, "--json");
        CHECK_CONTAINS(overview->out, commands[i]);
    }
    g_autoptr(Outcome) version = CLLEAK("--version");
    CHECK_STR(version->out, "clleak " CLLEAK_VERSION "\n");
}
