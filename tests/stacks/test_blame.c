/* Whose leak or failure a scenario's is. */
#include "support/measured.h"

#define LEAKY_LAYER BUILD_DIR "/tests/driver/libleaky-layer.so"

#define CHECK_BLAME(run, blame, culprit)                                                           \
    (CHECK_STR(FIRST_TEXT(run, "blame"), blame), CHECK_STR(FIRST_TEXT(run, "culprit"), culprit))

/* `body` is line 7, and has `queue` and `buffer`. */
static const char *scenario(const char *body)
{
    return test_file(
        "own.c",
        test_keep(g_strconcat(
            "#include <clleak/scenario.h>\n"
            "static cl_context context; static cl_command_queue queue; static cl_mem buffer;\n"
            "static void setup(struct clleak *t) { context = clCreateContext(0, 1, &t->device, 0, "
            "0, 0);\n"
            "  queue = clCreateCommandQueue(context, t->device, 0, 0);\n"
            "  buffer = clCreateBuffer(context, 0, 64, 0, 0); }\n"
            "static void iterate(struct clleak *t) { cl_event event;\n",
            body,
            "\n  clFinish(queue); }\n"
            "const struct clleak_scenario clleak_scenario = {1, .setup = setup, .iterate = "
            "iterate};\n",
            NULL)));
}

#define FORGETS_EVENT "clEnqueueMarkerWithWaitList(queue, 0, 0, &event);"

TEST(a_forgotten_event_is_the_scenarios_and_has_its_line)
{
    g_autoptr(Outcome) run = MEASURE(scenario("if (t->iteration % 4 == 0) " FORGETS_EVENT));
    CHECK_BLAME(run, "application", "own.so");
    CHECK_STR(FIRST_TEXT(run, "reasons/0/kind"), "kept-references");
    CHECK_STR(FIRST_TEXT(run, "references/0/type"), "cl_event");
    CHECK_BETWEEN(FIRST_NUMBER(run, "references/0/rate"), 0.24, 0.26);
    CHECK_INT(FIRST_NUMBER(run, "references/0/frames/0/line"), 7);
}

TEST(a_region_that_is_never_unmapped_is_the_scenarios)
{
    const char *pocl = need_pocl();
    if (!pocl)
        return;
    const char *path =
        scenario("clEnqueueMapBuffer(queue, buffer, 1, CL_MAP_READ, 0, 64, 0, 0, 0, 0);");
    g_autoptr(Outcome) run =
        CLLEAK("run", path, "--driver", pocl, "-n", "200", "--json", "-o", "run");
    CHECK_BLAME(run, "application", "own.so");
    CHECK_STR(FIRST_TEXT(run, "reasons/0/subject"), "mapped_region");
}

TEST(each_side_answers_for_its_own_malloc)
{
    const char *fault = TEST_FAULT("leak@clFinish");
    const char *loses = "clleak_expect(t, malloc(32), \"no memory\");";
    g_autoptr(Outcome) own = MEASURE(scenario(loses));
    CHECK_BLAME(own, "application", "own.so");
    g_autoptr(Outcome) both = MEASURE(scenario(loses), "--env", fault);
    CHECK_BLAME(both, "both", "own.so");
    /* What setup made and nothing releases does not grow. */
    g_autoptr(Outcome) drivers = MEASURE(scenario(""), "--env", fault);
    CHECK_BLAME(drivers, "driver", "libtest-driver.so");
    g_autoptr(Outcome) nobodys = MEASURE(scenario(""));
    CHECK_BLAME(nobodys, "none", NULL);
}

TEST(the_driver_is_named_only_on_evidence)
{
    g_autoptr(Outcome) unseen =
        MEASURE("enqueue", "--no-stacks", "--env", TEST_FAULT("leak@clFinish"));
    CHECK_BLAME(unseen, "unknown", NULL);
    const char *maps = TEST_FAULT("mmap=16@clFinish");
    g_autoptr(Outcome) own = MEASURE(scenario(""), "-n", "200", "--env", maps);
    CHECK_BLAME(own, "unknown", NULL);
    g_autoptr(Outcome) built_in = MEASURE("enqueue", "-n", "200", "--env", maps);
    CHECK_BLAME(built_in, "driver", "libtest-driver.so");
}

TEST(a_failure_is_the_drivers_only_in_a_scenario_known_to_be_legal)
{
    const char *fault = TEST_FAULT("crash@clFinish:5");
    g_autoptr(Outcome) built_in = MEASURE("enqueue", "--env", fault);
    CHECK_BLAME(built_in, "driver", NULL);
    g_autoptr(Outcome) own = MEASURE(scenario(""), "--env", fault);
    CHECK_BLAME(own, "unknown", NULL);
}

TEST(a_layer_is_loaded_only_by_env_and_answers_for_its_leak)
{
    g_setenv("OPENCL_LAYERS", LEAKY_LAYER, TRUE);
    g_autoptr(Outcome) inherited = MEASURE("enqueue");
    g_unsetenv("OPENCL_LAYERS");
    CHECK_BLAME(inherited, "none", NULL);
    g_autoptr(Outcome) given = MEASURE("enqueue", "--env", "OPENCL_LAYERS=" LEAKY_LAYER);
    CHECK_BLAME(given, "unknown", "libleaky-layer.so");
    CHECK_STR(FIRST_TEXT(given, "reasons/0/kind"), "layer-heap");
    CHECK_INT(FIRST_NUMBER(given, "reasons/0/rate"), 48);
}
