/* Whatever the generator, the shrinker and the emitter make is a correct program. */
#include "analysis/generate/generate.h"
#include "analysis/sequence/sequence.h"
#include "model/sequence/sequence.h"
#include "protocol/mistakes.h"
#include "store/sequence/sequence.h"
#include "support/measured.h"
#include "support/strict.h"

static const guint64 counts[SEQUENCE_KINDS] = {[SEQUENCE_PLAIN] = 3000,
                                               [SEQUENCE_FRESH_CONTEXT] = 1000,
                                               [SEQUENCE_PROGRAMS] = 1000,
                                               [SEQUENCE_MISTAKE] = 1000,
                                               [SEQUENCE_CHAIN] = 6};

static bool is_correct(Screened *strict, const Sequence *sequence, bool called[CALL_IDS])
{
    g_auto(Observation) seen =
        screener_observe(strict->screener, sequence, (ScreenPlan){.window = 2, .timeout = 60});
    for (size_t call = 0; called && call < CALL_IDS; call++)
        called[call] |= seen.screening.called[call];
    const Screening *outcome = &seen.screening;
    if (seen.causes->len == 0 && !outcome->failed && !outcome->grew[METRIC_HEAP])
        return CHECK(sequence_is_valid(sequence));
    g_autofree char *text = scenario_file_text(sequence, "");
    return CHECK_THAT(false, "%s\n%s",
                      outcome->failed    ? call_names[sequence->steps[outcome->failed_step].call]
                      : seen.causes->len ? "it breaks a rule"
                                         : "it leaves something",
                      text);
}

TEST(generated_sequences_are_correct_and_reach_every_function)
{
    g_auto(Screened) strict = screened_open(STRICT_DRIVER_ICD, "CLLEAK_TEST_NEIGHBOUR=1");
    bool called[CALL_IDS] = {false};
    for (SequenceKind kind = SEQUENCE_PLAIN; kind <= SEQUENCE_CHAIN; kind++) {
        for (guint64 number = 0; number < counts[kind]; number++) {
            g_autoptr(Sequence) sequence = generate_sequence(&strict.device, 1, kind, number);
            if (!is_correct(&strict, sequence, called))
                return;
        }
    }
    for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++)
        CHECK_THAT(called[call] || !signatures[call].since, "%s is never called", call_names[call]);
}

TEST(every_mistake_is_made_and_compiles)
{
    g_auto(Screened) strict = screened_open(STRICT_DRIVER_ICD, NULL);
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint number = 0; number < generate_mistake_count(&strict.device); number++) {
        g_autoptr(Sequence) sequence =
            generate_sequence(&strict.device, 1, SEQUENCE_MISTAKE, number);
        const CallStep *step = sequence_mistaken_step(sequence);
        if (!CHECK_THAT(step, "mistake %u is not made", number) ||
            !g_hash_table_add(rows, GUINT_TO_POINTER(step->mistake.row)))
            continue;
        g_autofree char *listing = scenario_file_listing(sequence);
        CHECK_CONTAINS(listing, mistake_table[step->mistake.row].what);
        CHECK(strstr(listing, "return CL_") || strstr(listing, "return NULL."));
        g_autofree char *suffix = g_strdup_printf("\\1_%u", number);
        g_autoptr(GRegex) global =
            g_regex_new("\\b(setup|iterate|(?:source|bytes|host|answer|program|context|queue)\\d*|("
                        "?:fetch_)?binary|on_\\w+|native_kernel|await_build|varied\\w*|sync_point|"
                        "limit_files|has_properties|cl\\w+(?:KHR|INTEL))\\b",
                        0, 0, NULL);
        g_string_append(all, test_keep(g_regex_replace(global, listing, -1, 0, suffix, 0, NULL)));
        g_string_append_c(all, '\n');
    }
    CHECK_INT(g_hash_table_size(rows), mistake_rows - 1);
    if (!need_program("cc"))
        return;
    g_string_prepend(all, "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl.h>\n"
                          "#include <stdio.h>\n#include <string.h>\n"
                          "#define CHECK(x) (void)(x)\n"
                          "cl_platform_id platform;\ncl_device_id device;\n");
    g_autoptr(Outcome) cc = RUN("cc", "-fsyntax-only", "-Werror", "-Wno-deprecated-declarations",
                                test_file("all.c", all->str));
    CHECK_STATUS(cc, 0);
}

static bool has_premise(const Sequence *sequence, void *data)
{
    (void)data;
    g_autofree char *premise = sequence_premise(sequence);
    return premise && strstr(premise, "terminates commands");
}

TEST(a_sequence_that_terminates_commands_says_so_and_checks_no_later_call)
{
    const Capabilities device = {.version = 120, .alignment = 128, .largest_allocation = 1 << 30};
    g_autoptr(Sequence) found = NULL;
    for (guint64 number = 0; number < 20000 && !(found && has_premise(found, NULL)); number++) {
        g_clear_pointer(&found, sequence_free);
        found = generate_sequence(&device, 1, SEQUENCE_FRESH_CONTEXT, number);
    }
    if (!CHECK(has_premise(found, NULL)))
        return;
    g_autoptr(Sequence) shrunk = sequence_shrink(found, has_premise, NULL);
    g_autofree char *listing = scenario_file_listing(shrunk);
    const char *failing = strstr(listing, ", -1));");
    CHECK_THAT(failing && !strstr(failing, "CHECK(clRelease"), "%s", listing);
}

TEST(a_seed_gives_the_same_sequences_and_another_seed_others)
{
    const Capabilities device = {.version = 120, .alignment = 128, .largest_allocation = 1 << 30};
    for (guint64 number = 0; number < 20; number++) {
        GBytes *prints[3];
        for (guint32 i = 0; i < 3; i++) {
            g_autoptr(Sequence) sequence =
                generate_sequence(&device, i / 2, SEQUENCE_PLAIN, number);
            prints[i] = sequence_fingerprint(sequence);
        }
        CHECK(g_bytes_equal(prints[0], prints[1]) && !g_bytes_equal(prints[0], prints[2]));
        for (size_t i = 0; i < 3; i++)
            g_bytes_unref(prints[i]);
    }
}

typedef struct {
    Screened *strict;
    GRand *random;
    guint tried;
    bool broken;
} Chance;

static bool holds_by_chance(const Sequence *sequence, void *data)
{
    Chance *chance = data;
    chance->tried++;
    chance->broken = chance->broken || !is_correct(chance->strict, sequence, NULL);
    return g_rand_double(chance->random) < 0.1;
}

TEST(all_that_the_shrinker_tries_is_correct)
{
    g_auto(Screened) strict = screened_open(STRICT_DRIVER_ICD, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Chance chance = {&strict, random, 0, false};
    for (guint64 number = 0; number < 300 && !chance.broken; number++) {
        g_autoptr(Sequence) sequence =
            generate_sequence(&strict.device, 2, (SequenceKind)(number % SEQUENCE_CHAIN), number);
        sequence_free(sequence_shrink(sequence, holds_by_chance, &chance));
    }
    CHECK(chance.tried > 3000);
}

TEST(scenario_files_compile_without_warnings_and_balance)
{
    enum { FILES = 36 };
    if (!need_program("cc"))
        return;
    g_auto(Screened) strict = screened_open(STRICT_DRIVER_ICD, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const char *const command[] = {
        CLLEAK_PROGRAM, "run",      "--json",          "-n",
        "40",           "--driver", STRICT_DRIVER_ICD, "--cflags=-O0 -Wall -Wextra -Werror"};
    for (size_t i = 0; i < G_N_ELEMENTS(command); i++)
        g_strv_builder_add(words, command[i]);
    for (guint number = 0; number < FILES; number++) {
        const SequenceKind kind = number == 0 ? SEQUENCE_CHAIN : number % SEQUENCE_CHAIN;
        g_autoptr(Sequence) sequence = generate_sequence(&strict.device, 3, kind, number);
        g_strv_builder_add(words, test_file(test_keep(g_strdup_printf("s%u.c", number)),
                                            test_keep(scenario_file_text(sequence, "a \"test\""))));
    }
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autoptr(Outcome) run = run_program((const char *const *)argv);
    CHECK_STATUS(run, 0);
    CHECK_INT(json_array_size(json_at(run->json, "results")), FILES);
    for (size_t i = 0; i < json_array_size(json_at(run->json, "results")); i++) {
        json_t *result = json_array_get(json_at(run->json, "results"), i);
        CHECK_THAT(g_strcmp0(text_at(result, "blame"), "none") == 0 &&
                       number_at(result, "metrics/heap/rate") == 0,
                   "%s: %s", text_at(result, "verdict"),
                   test_read(test_keep(g_strconcat(text_at(result, "scenario"), ".c", NULL))));
    }
}

#define PROGRAM                                                                                    \
    "cl_program p = clCreateProgramWithSource(t->context, 1, (const char *[]){\"\"}, 0, 0); "
#define PART "clCreateSubBuffer(b, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 32}, 0)"

/* The strict driver is only worth anything where it notices. */
TEST(the_strict_driver_notices_incorrect_programs)
{
    static const char *const mistakes[][2] = {
        {"clReleaseMemObject(b); clReleaseMemObject(b);", "crash"},
        {"", "leak"},
        {PROGRAM "clBuildProgram(p, 0, 0, \"-DA\", 0, 0);", "crash"},
        {PROGRAM "clBuildProgram(p, 0, 0, \"-w\", 0, 0); unsigned char bytes[16], *to = bytes; "
                 "clGetProgramInfo(p, CL_PROGRAM_BINARIES, sizeof to, &to, 0); "
                 "clBuildProgram(clCreateProgramWithBinary(t->context, 1, &t->device, "
                 "&(size_t){16}, (const unsigned char **)&to, 0, 0), 0, 0, 0, 0, 0);",
         "crash"},
        {PROGRAM "cl_device_id d; clCreateSubDevices(t->device, (cl_device_partition_property[])"
                 "{CL_DEVICE_PARTITION_EQUALLY, 4, 0}, 1, &d, 0); "
                 "clGetProgramBuildInfo(p, d, CL_PROGRAM_BUILD_STATUS, 0, 0, 0);",
         "crash"},
        {"clEnqueueCopyBuffer(t->queue, " PART ", " PART ", 0, 8, 4, 0, 0, 0);", "crash"},
        {"clCreateContextFromType(0, CL_DEVICE_TYPE_ALL, 0, 0, 0);", "crash"},
        {"cl_event e = clCreateUserEvent(t->context, 0); clEnqueueMarkerWithWaitList(t->queue, 1, "
         "&e, 0); clSetUserEventStatus(e, -1); CLLEAK_OK(t, clReleaseEvent(e));",
         "error"},
        {"cl_event e = clCreateUserEvent(t->context, 0); clEnqueueMarkerWithWaitList(t->queue, 1, "
         "&e, 0); clFinish(t->queue);",
         "crash"},
        {"cl_command_queue q = clCreateCommandQueue(t->context, t->device, 0, 0); "
         "clEnqueueFillBuffer(q, b, &b, 4, 0, 4, 0, 0, 0); "
         "clEnqueueFillBuffer(t->queue, b, &b, 4, 0, 4, 0, 0, 0);",
         "crash"},
        {"clEnqueueFillBuffer(t->queue, b, &b, 4, 0, 4, 0, 0, 0); clReleaseMemObject(b);", "leak"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes) && need_program("cc"); i++) {
        g_autofree char *text = g_strdup_printf(
            "#include <clleak/scenario.h>\nstatic void iterate(struct clleak *t) {\n"
            "cl_mem b = clCreateBuffer(t->context, 0, 64, 0, 0); %s }\n"
            "const struct clleak_scenario clleak_scenario = {.version = CLLEAK_SCENARIO_VERSION,"
            ".setup = clleak_open, .iterate = iterate, .teardown = clleak_close};\n",
            mistakes[i][0]);
        g_autoptr(Outcome) run =
            CLLEAK("run", test_file("wrong.c", text), "--json", "-n", "200", "--no-stacks", "-o",
                   test_keep(g_strdup_printf("run%zu", i)), "--driver", STRICT_DRIVER_ICD, "--env",
                   "CLLEAK_TEST_NEIGHBOUR=1", "--device", "0");
        CHECK_STR(FIRST_TEXT(run, "verdict"), mistakes[i][1]);
    }
}
