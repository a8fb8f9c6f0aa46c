/* Reproducers are built and run as a vendor would, against faults planted in the test driver. */
#include "present/ticket/ticket.h"
#include "store/store.h"
#include "support/driver.h"
#include "support/program.h"
#include "support/runs.h"
#include "util/util.h"

#include <string.h>

#define SCENARIOS BUILD_DIR "/share/clleak/scenarios/"

static Run *run_of(const char *scenario, double rate)
{
    Run *run = made_run("host", 1);
    made_driver(run, "test", "Test Platform", "1.0", "Test Device");
    made_result(run, scenario, rate)->seconds = 10;
    return run;
}

static Result *first(const Run *run)
{
    return run->results->pdata[0];
}

/* Leaves ./a.out, and returns the reproducer's text. */
static const char *build_from(const Run *run, const char *path)
{
    g_autoptr(Source) source = source_read(path, NULL);
    Ticket ticket = {.run = (Run *)run, .result = first(run), .source = source};
    const Repro *repro = &ticket.repro;
    if (!CHECK_THAT(source && repro_compose(&ticket, NULL), "no reproducer of %s", path))
        return "";
    test_file(repro->file_name, repro->text);
    g_autoptr(Outcome) built = RUN(g_str_has_suffix(path, ".c") ? "cc" : "c++", "-Wall", "-Wextra",
                                   "-Werror", repro->file_name, "-lOpenCL");
    CHECK_THAT(built->status == 0, "%s does not build: %s", path, built->err);
    return test_keep(repro->text);
}

static const char *build(const Run *run)
{
    return build_from(run, test_keep(g_strconcat(SCENARIOS, first(run)->scenario, ".c", NULL)));
}

/* Returns its output. Without `iterations` it runs for its default. */
static const char *expect(int status, const char *setting, const char *iterations)
{
    const char *vendors = test_keep(g_strconcat("OCL_ICD_VENDORS=", TEST_DRIVER_VENDORS, NULL));
    g_autoptr(Outcome) outcome =
        RUN("env", vendors, ("LD_LIBRARY_PATH=" BUILD_DIR "/tests/driver/nvml"),
            "CLLEAK_TEST_VENDOR_ID=0x10de", setting, "./a.out", iterations);
    CHECK_THAT(outcome->status == status, "%s gave %d, not %d:\n%s%s", setting, outcome->status,
               status, outcome->out, outcome->err);
    return test_keep(g_strdup(outcome->out));
}

TEST(every_scenario_builds_without_warnings)
{
    g_autoptr(GPtrArray) names = list_dir(SCENARIOS);
    CHECK(names->len >= 6);
    for (guint i = 0; i < names->len; i++) {
        g_autoptr(Run) run = run_of("any", 16);
        const char *path = test_keep(g_strconcat(SCENARIOS, names->pdata[i], NULL));
        const char *include = strstr(test_read(path), "scenario.h>\n");
        const char *body = include + strspn(include, "scenario.h>") + 1;
        CHECK_CONTAINS(build_from(run, path), body + strspn(body, "\n"));
    }
}

TEST(heap_leaks_of_every_shape_exit_with_1)
{
    g_autoptr(Run) run = run_of("build", 16);
    CHECK_LACKS(build(run), "clEnqueueNDRangeKernel");
    const char *output = expect(1, TEST_FAULT("leak=8@clBuildProgram"), NULL);
    CHECK_CONTAINS(output, "device: Test Device\ndriver: 1.0\n");
    CHECK_CONTAINS(output, "+32.00\nLEAK: still growing after 200 iterations");
    expect(1, TEST_FAULT("leak=8@clBuildProgram"), "16");
    expect(1, TEST_FAULT("doubling@clBuildProgram"), "500");
    expect(1, TEST_FAULT("doubling@clBuildProgram"), "520");
    expect(1, TEST_FAULT("leak=4096@clBuildProgram/90"), "1000");
    expect(1, TEST_FAULT("leak=16@clBuildProgram:500"), "1000");
}

TEST(growth_that_stops_exits_with_0)
{
    g_autoptr(Run) run = run_of("build", 16);
    build(run);
    CHECK_CONTAINS(expect(0, TEST_FAULT(""), NULL), "no leak in 200 iterations");
    expect(0, TEST_FAULT("step@clBuildProgram:62,step@clBuildProgram:126"), NULL);
    expect(0, TEST_FAULT("step@clBuildProgram:190"), NULL);
    expect(0, TEST_FAULT("cache=160@clBuildProgram"), NULL);
}

TEST(what_keeps_it_from_telling_exits_with_125)
{
    g_autoptr(Run) run = run_of("build", 16);
    build(run);
    expect(125, "CLLEAK_TEST_DEVICES=0", NULL);
    expect(125, "OCL_ICD_VENDORS=./", NULL);
    expect(125, TEST_FAULT("crash@clBuildProgram:2"), NULL);
    expect(125, TEST_FAULT("exit=1@clBuildProgram:2"), NULL);
    expect(125, TEST_FAULT("exit=0@clBuildProgram:2"), NULL);
    expect(125, TEST_FAULT("fail@clBuildProgram:2"), NULL);
    expect(125, TEST_FAULT(""), "3");
    expect(125, TEST_FAULT(""), "many");

    test_file("other.c", "void *__libc_malloc(unsigned long);\n"
                         "void *malloc(unsigned long size) { return __libc_malloc(size); }\n"
                         "struct blind { unsigned long fields[10]; };\n"
                         "struct blind mallinfo2(void) { return (struct blind){{0}}; }\n");
    g_autoptr(Outcome) other = RUN("cc", "-shared", "-fPIC", "other.c", "-o", "other.so");
    CHECK_STATUS(other, 0);
    CHECK_CONTAINS(expect(125, "LD_PRELOAD=./other.so", NULL), "malloc is not glibc's");

    g_autoptr(Run) svm = run_of("svm-enqueue-free", 16);
    build(svm);
    CHECK_CONTAINS(expect(125, TEST_FAULT(""), NULL), "too old");
}

/* As a result of `reduce` has it, which gets the short form. */
static Run *reduced_run(void)
{
    Run *run = run_of("buffer", 16);
    first(run)->listing =
        g_strdup("static cl_context context;\n"
                 "static void setup(void) { context = clCreateContext(0, 1, &device, 0, 0, 0); }\n"
                 "static void iterate(void) { CHECK(clReleaseMemObject(clCreateBuffer(context, 0, "
                 "8, 0, 0))); }");
    return run;
}

TEST(both_forms_judge_by_one_rule)
{
    g_autoptr(Run) plain = run_of("buffer", 16), reduced = reduced_run();
    for (int form = 0; form < 2; form++) {
        const char *text = build(form ? reduced : plain);
        CHECK_INT(strstr(text, "clleak_") == NULL, form);
        CHECK_LACKS(text, "PART");
        expect(1, TEST_FAULT("leak=16@clCreateBuffer:500"), "1000");
        expect(1, TEST_FAULT("doubling@clCreateBuffer"), "500");
        expect(0, TEST_FAULT("cache=160@clCreateBuffer"), "200");
    }
}

TEST(as_a_regression_test_a_crash_fails_and_never_skips)
{
    g_autoptr(Run) plain = run_of("buffer", 16), reduced = reduced_run();
    for (int form = 0; form < 2; form++) {
        build(form ? reduced : plain);
        g_unsetenv("REPRO_TEST");
        expect(125, TEST_FAULT("crash@clCreateBuffer:2"), "16");
        g_setenv("REPRO_TEST", "1", TRUE);
        expect(0, TEST_FAULT(""), "16");
        expect(1, TEST_FAULT("crash@clCreateBuffer:2"), "16");
        expect(1, TEST_FAULT("exit-crash@clCreateBuffer"), "16");
        expect(1, TEST_FAULT("fail@clCreateBuffer:2"), "16");
        expect(1, "OCL_ICD_VENDORS=./", "16");
    }
    g_autoptr(Run) svm = run_of("svm-enqueue-free", 16);
    build(svm);
    expect(125, TEST_FAULT(""), NULL);
    g_unsetenv("REPRO_TEST");
}

TEST(it_reads_the_metric_that_leaks)
{
    static const struct {
        const char *metric;
        double rate;
        const char *fault;
    } leaks[] = {
        {"rss", 4096, TEST_FAULT("mmap@clFinish")},
        {"mapped", 4096, TEST_FAULT("mmap@clFinish")},
        {"fds", 1, TEST_FAULT("fds@clFinish")},
        {"threads", 1, TEST_FAULT("threads@clFinish")},
        {"mappings", 1, TEST_FAULT("mapping@clFinish")},
        {"device", 262144, TEST_FAULT("device@clFinish")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(leaks); i++) {
        g_autoptr(Run) run = run_of("enqueue", 0);
        made_metric(first(run), leaks[i].metric, GROWTH_LEAK, leaks[i].rate, leaks[i].rate);
        first(run)->growth = GROWTH_LEAK;
        first(run)->verdict = VERDICT_LEAK;
        build(run);
        CHECK_CONTAINS(expect(1, leaks[i].fault, NULL), metric_info(leaks[i].metric)->noun);
        expect(0, TEST_FAULT("leak=64@clFinish"), "16");
    }
}

TEST(a_fresh_context_is_made_in_every_iteration)
{
    g_autoptr(Run) run = run_of("buffer", 4096);
    first(run)->variant = g_strdup("fresh-context");
    build(run);
    expect(1, TEST_FAULT("pin@clCreateBuffer"), "16");
}

static void build_failure(const char *scenario, Verdict verdict, int error_code)
{
    g_autoptr(Run) run = run_of(scenario, 0);
    run->options.timeout = 1;
    made_failure(first(run), verdict, PHASE_LOOP);
    first(run)->failure->error_code = error_code;
    build(run);
}

TEST(a_crash_exits_with_1_when_it_recurs)
{
    build_failure("build", VERDICT_CRASH, 0);
    CHECK_CONTAINS(expect(1, TEST_FAULT("crash@clBuildProgram:37"), NULL), "crash in iteration 37");
    expect(1, TEST_FAULT("abort@load"), NULL);
    expect(1, TEST_FAULT("exit=0@clBuildProgram"), NULL);
    expect(1, TEST_FAULT("exit-crash@clBuildProgram"), NULL);
    expect(0, TEST_FAULT("leak@clBuildProgram"), NULL);
    expect(125, TEST_FAULT("fail@clBuildProgram"), NULL);
}

TEST(a_hang_exits_with_1_when_it_recurs)
{
    build_failure("build", VERDICT_TIMEOUT, 0);
    CHECK_CONTAINS(expect(1, TEST_FAULT("hang@clBuildProgram:5"), NULL), "hang in iteration 5");
    expect(0, TEST_FAULT(""), NULL);
}

TEST(only_the_same_error_exits_with_1)
{
    build_failure("build", VERDICT_ERROR, -5);
    expect(1, TEST_FAULT("fail=-5@clBuildProgram:9"), NULL);
    expect(125, TEST_FAULT("fail=-11@clBuildProgram"), NULL);
    expect(0, TEST_FAULT(""), NULL);
}

TEST(a_write_to_freed_memory_is_a_crash)
{
    build_failure("release-order", VERDICT_CRASH, 0);
    CHECK_CONTAINS(expect(1, TEST_FAULT("freed@load"), NULL), "was written to");
    expect(0, TEST_FAULT(""), "120");
}

TEST(a_cpp_scenario_configures_the_header_and_hostile_names_stay_text)
{
    if (!need_program("c++"))
        return;
    const char *path =
        test_file("own.cpp", "#define CL_TARGET_OPENCL_VERSION 120\n#include <vector>\n"
                             "#include \"clleak/scenario.h\"\n"
                             "static void iterate(clleak *t)\n"
                             "{ new std::vector<int>(t->guard_freed ? 9 : 0); }\n"
                             "const struct clleak_scenario clleak_scenario = {\n"
                             "    1, \"own\", 0, 0, 0, 0, 0, iterate, 0, 0};\n");
    g_autoptr(Run) run = made_run("host", 1);
    made_driver(run, "x", "*/ \"\n#error a\n/* ?\?/", "\\", "\" \\ ?\?/");
    made_result(run, "*/\n#error b\\", 64);
    build_from(run, path);
    expect(1, TEST_FAULT(""), "16");
    made_failure(first(run), VERDICT_CRASH, PHASE_LOOP);
    CHECK_CONTAINS(build_from(run, path), "quarantine_hold");
}
