/* `clleak run RUN`, the facts that a find's file keeps, and where a scenario crashed. */
#include "store/store.h"
#include "support/measured.h"

#include <glib/gstdio.h>

#define CLLEAK_WITHOUT_PLOTS(...) RUN("env", "PATH=/nowhere", CLLEAK_PROGRAM, __VA_ARGS__)

static const char *code_of(const char *body)
{
    return test_keep(g_strdup_printf(
        "#include <clleak/scenario.h>\nstatic void iterate(struct clleak *t)\n{\n%s\n}\n"
        "const struct clleak_scenario clleak_scenario = {.version = CLLEAK_SCENARIO_VERSION,\n"
        "    .setup = clleak_open, .iterate = iterate, .teardown = clleak_close};\n",
        body));
}

#define LISTING "void iterate(void)\n{\n    /* <b> */\n\n    CHECK(clFlush(queue));\n}"

static const char *find_text(bool has_own_kernels)
{
    const Result facts = {.calls = (char *[]){(char[]){"clFlush"}, NULL},
                          .premise = (char[]){"One sentence. Another."},
                          .listing = (char[]){LISTING},
                          .has_own_kernels = has_own_kernels};
    return test_keep(source_with_facts(code_of("CLLEAK_OK(t, clFlush(t->queue));"), &facts));
}

static Result *facts_in(const char *text)
{
    Result *result = result_new();
    source_take_facts(&(Source){.text = (char *)text}, result);
    return result;
}

TEST(a_file_keeps_its_facts_until_any_byte_of_it_changes)
{
    g_autofree char *text = g_strdup(find_text(true));
    g_autoptr(Result) kept = facts_in(text);
    CHECK(kept->calls && g_strv_length(kept->calls) == 1 && kept->has_own_kernels);
    CHECK_STR(kept->listing, LISTING);
    CHECK_STR(kept->premise, "One sentence. Another.");
    for (char *at = text; *at; at++) {
        *at ^= 1;
        g_autoptr(Result) edited = facts_in(text);
        CHECK_THAT(!edited->calls && !edited->listing, "byte %td may change", at - text);
        *at ^= 1;
    }
    g_autoptr(Result) longer = facts_in(test_keep(g_strconcat(text, "int more;\n", NULL)));
    CHECK(!longer->calls);
}

TEST(a_copied_find_is_the_drivers_and_an_edited_one_is_not)
{
    const char *edited = test_keep(g_strconcat("\n", find_text(false), NULL));
    g_autoptr(Outcome) run =
        MEASURE(test_file("a copy.c", find_text(false)), test_file("edited.c", edited), "--env",
                TEST_FAULT("print@clFlush,crash@clFlush"));
    CHECK_STR(FIRST_TEXT(run, "blame"), "driver");
    CHECK_STR(FIRST_TEXT(run, "calls/0"), "clFlush");
    CHECK_STR(text_at(run->json, "results/1/blame"), "unknown");
    CHECK(!text_at(run->json, "results/1/listing"));

    const char *page = test_read(measured_path("report.html"));
    CHECK_CONTAINS(page, "/* &lt;b&gt; */\n\n    CHECK(clFlush(queue));");
    CHECK_CONTAINS(page, test_keep(g_strconcat("href=\"./", FIRST_TEXT(run, "source"), NULL)));
    CHECK_CONTAINS(page, "<code>clleak ticket</code>");
    const char *printed = strstr(page, "that the driver printed");
    const char *log = test_read(measured_path(FIRST_TEXT(run, "log")));
    CHECK_CONTAINS(printed, test_keep(g_strndup(log, strcspn(log, "\n"))));
}

TEST(a_find_that_a_driver_refuses_is_not_its_fault_and_stops_nothing)
{
    g_autoptr(Outcome) run = MEASURE(test_file("find.c", find_text(false)), "platform", "-n", "50",
                                     "--env", TEST_FAULT("fail@clFlush"), "--fail-on", "driver");
    CHECK_STATUS(run, 0);
    CHECK_STR(FIRST_TEXT(run, "verdict"), "error");
    CHECK_STR(FIRST_TEXT(run, "blame"), "unknown");
    CHECK_INT(number_at(run->json, "results/1/iterations"), 50);
}

/* Leaves the run in "first", with a find as a suspect, and without the scenario's own file. */
static void store_first_run(void)
{
    const char *own = test_file("my own.c", code_of("clleak_expect(t, malloc(SIZE), \"none\");"));
    g_autoptr(Outcome) first =
        MEASURE("context", own, "-n", "60", "--cflags", "-DSIZE=96", "--no-stacks", "--driver",
                test_keep(g_strconcat("named=", TEST_DRIVER_ICD, NULL)), "--env",
                TEST_FAULT("crash@clFlush"), "--", (BUILD_DIR "/tests/watch/handles"), "nothing");
    CHECK_STATUS(first, 0);
    g_remove(own);
    g_rename(measured_path(""), test_path("first"));
    g_autoptr(Run) run = store_load("first", NULL);
    if (!CHECK(run != NULL))
        return;
    run->explored = explored_new();
    texts_add_once(&run->explored->suspects, "suspects/flush.c");
    CHECK(write_file("first/suspects/flush.c", find_text(false), -1, NULL) &&
          store_save(run, NULL));
}

TEST(a_run_is_measured_again_as_it_was_or_on_another_driver)
{
    store_first_run();
    g_autoptr(Outcome) same = MEASURE("first", "--no-stacks");
    CHECK_STATUS(same, 0);
    CHECK_STR(FIRST_TEXT(same, "scenario"), "context");
    CHECK_STR(FIRST_TEXT(same, "driver"), "named");
    CHECK_INT(FIRST_NUMBER(same, "iterations"), 60);
    CHECK_STR(text_at(same->json, "results/1/scenario"), "my own");
    CHECK_INT(number_at(same->json, "results/1/metrics/heap/rate"), 96);
    CHECK_STR(text_at(same->json, "results/2/repeated/command/1"), "nothing");
    CHECK_STR(text_at(same->json, "results/3/verdict"), "crash");
    CHECK_STR(text_at(same->json, "results/3/blame"), "driver");

    const char *mended = TEST_DRIVER_COPY("mended", "CLLEAK_TEST_VERSION=2", TEST_FAULT(""));
    g_autoptr(Outcome) other = MEASURE("first", "--no-stacks", "--driver", mended, "-n", "40");
    CHECK_INT(json_array_size(json_at(other->json, "results")), 4);
    CHECK_STR(text_at(other->json, "results/3/driver_version"), "2");
    CHECK_INT(number_at(other->json, "results/3/iterations"), 40);
}

TEST(a_run_that_cannot_be_repeated_is_bad_input)
{
    test_file("log.csv", "heap\n1\n2\n3\n4\n");
    outcome_free(CLLEAK_WITHOUT_PLOTS("analyze", "log.csv", "-o", "platform"));
    g_autoptr(Outcome) log = MEASURE("./platform");
    CHECK_STATUS(log, 2);
    CHECK_CONTAINS(log->err, "has no scenario for");
    g_autoptr(Outcome) mixed = MEASURE("./platform", "context");
    CHECK_STATUS(mixed, 2);
    CHECK_CONTAINS(mixed->err, "without other scenarios");
    g_autoptr(Outcome) built_in = MEASURE("platform", "-n", "20");
    CHECK_STATUS(built_in, 0);
}

TEST(a_crash_in_a_call_is_told_from_one_in_the_scenario)
{
    /* The loader jumps through a dispatch table whose entries are all null. */
    const char *null_entry = "static void *table[256], *object = table;\n"
                             "clFlush((cl_command_queue)&object);";
    g_autoptr(Outcome) call = MEASURE(test_file("entry.c", code_of(null_entry)));
    CHECK_STR(FIRST_TEXT(call, "failure/backtraces/0/call"), "clFlush");
    CHECK_CONTAINS(test_read(measured_path("report.html")), "in clFlush, at entry.c:5");
    const char *const bodies[] = {"abort();",
                                  "static int n;\nif (++n == 3)\n*(volatile int *)8 = 0;"};
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        outcome_free(MEASURE(test_file("own.c", code_of(bodies[i]))));
        const char *page = test_read(measured_path("report.html"));
        CHECK_CONTAINS(page, "It was in no OpenCL call");
        CHECK_LACKS(page, "driver may be at fault");
    }
}
