#include "score.h"

#include "util/util.h"

#include <jansson.h>
#include <unistd.h>

enum { AT_A_TIME = 2 };

const char *const count_names[COUNTS] = {
    "programs",     "planted",        "wrong",         "false leak",  "missed leak",
    "inconclusive", "driver accused", "driver missed", "other blame", "failed",
};

typedef struct {
    const Family *family;
    Kind kind;
    guint32 seed;
    char fault[64]; /* empty where none is planted */
} Program;

/* What all results of one watch say together. */
typedef struct {
    bool unsupported, failed, leak, inconclusive, blames_driver, blames_program;
} Answer;

typedef struct {
    Trial trial;
    char *directory;
    char **environment;
    GMutex lock;
    Score total, *by_family;
} Bench;

/* A real driver gets no family of programs, since it takes minutes to build them by the thousand.
 */
static Kind draw_kind(const Family *family, const Trial *trial, uint64_t *random)
{
    for (;;) {
        const Kind kind = (Kind)draw_between(random, 0, KINDS - 1);
        if (family->kinds & 1U << kind && !(trial->driver && kind == KIND_PROGRAM))
            return kind;
    }
}

/* A family's `turn`th program does not depend on which other families are chosen. Every second one
 * has a leak in the driver, in a call that each round makes. Its plan is drawn again until it
 * allows proof, since without proof the driver must not be blamed. */
static Program draw_program(const Family *family, const Trial *trial, guint32 turn)
{
    static const char *const calls[] = {"clEnqueueNDRangeKernel", "clSetKernelArg", "clFinish"};
    uint64_t random = (uint64_t)(g_str_hash(family->name) + trial->seed) << 32 | turn;
    const bool planted = !trial->driver && turn % 2 == 1;
    Program program = {.family = family};
    Plan plan;
    do {
        program.kind = draw_kind(family, trial, &random);
        program.seed = (guint32)draw_between(&random, 0, 999999);
        plan = plan_draw(family, program.kind, program.seed);
    } while (planted && !plan_allows_proof(&plan));
    if (planted) {
        const char *fault = draw_between(&random, 0, 1) ? "leak" : "list";
        const int bytes = draw_scale(&random, 16, 2048), every = draw_scale(&random, 1, 3);
        const int call = draw_between(&random, 0, family->shape == SHAPE_BACKLOG ? 1 : 2);
        g_snprintf(program.fault, sizeof program.fault, "%s=%d@%s/%d", fault, bytes, calls[call],
                   every);
    }
    return program;
}

/* The command for a shell, with `options` for clleak. */
static char *command_for(const Program *program, const Trial *trial, const char *options)
{
    g_autofree char *clleak = g_shell_quote(trial->clleak), *sample = g_shell_quote(SAMPLE_PROGRAM);
    g_autofree char *driver = g_shell_quote(trial->driver ? trial->driver : TEST_DRIVER);
    return g_strdup_printf(
        "%s watch %s--driver %s%s%s -- %s %s %s %u", clleak, options, driver,
        trial->driver ? "" : " --env CLLEAK_TEST_FULL=1 --env CLLEAK_TEST_FAULT=", program->fault,
        sample, program->family->name, kind_names[program->kind], program->seed);
}

static bool says(const json_t *result, const char *key, const char *word)
{
    return g_strcmp0(json_string_value(json_object_get(result, key)), word) == 0;
}

static Answer read_answer(const char *printed)
{
    json_t *run = printed ? json_loads(printed, 0, NULL) : NULL;
    const json_t *results = json_object_get(run, "results");
    Answer answer = {.failed = json_array_size(results) == 0};
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const json_int_t status = json_integer_value(json_object_get(result, "command_status"));
        const bool leak = says(result, "verdict", "leak"), both = says(result, "blame", "both");
        const bool inconclusive = says(result, "verdict", "inconclusive");
        const bool clean = says(result, "verdict", "flat") || says(result, "verdict", "one-time");
        answer.unsupported |= status == STATUS_UNSUPPORTED;
        answer.failed |= status != 0 || !(leak || inconclusive || clean);
        answer.leak |= leak;
        answer.inconclusive |= inconclusive;
        answer.blames_driver |= both || says(result, "blame", "driver");
        answer.blames_program |= both || says(result, "blame", "application");
    }
    json_decref(run);
    return answer;
}

static Answer watch(const Bench *bench, const Program *program)
{
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *run = g_build_filename(bench->directory, name, NULL);
    g_autofree char *quoted = g_shell_quote(run);
    g_autofree char *options = g_strdup_printf("--json --time 120 -o %s ", quoted);
    g_autofree char *command = command_for(program, &bench->trial, options), *printed = NULL;
    g_auto(GStrv) argv = NULL;
    if (g_shell_parse_argv(command, NULL, &argv, NULL))
        g_spawn_sync(NULL, argv, bench->environment,
                     G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &printed, NULL,
                     NULL, NULL);
    remove_tree(run);
    return read_answer(printed);
}

static Score judge(const Program *program, Answer answer)
{
    const Truth truth = program->family->truth;
    const bool planted = *program->fault, must_leak = planted || truth == TRUTH_LEAK;
    Score score = {.of = {[COUNT_PROGRAMS] = 1, [COUNT_PLANTED] = planted}};
    if (answer.failed) {
        score.of[COUNT_FAILED] = score.of[COUNT_WRONG] = 1;
        return score;
    }
    const bool harmless = truth == TRUTH_HARMLESS && !planted;
    score.of[COUNT_FALSE_LEAK] = harmless && answer.leak;
    score.of[COUNT_MISSED_LEAK] = !harmless && !answer.leak && !answer.inconclusive;
    score.of[COUNT_INCONCLUSIVE] = (harmless || must_leak) && !answer.leak && answer.inconclusive;
    score.of[COUNT_DRIVER_ACCUSED] = !planted && answer.blames_driver;
    score.of[COUNT_DRIVER_MISSED] = planted && !answer.blames_driver;
    /* Beside the driver's leak, a few losses may be blamed on the program or left open. */
    if (answer.leak && !harmless && !(planted && truth == TRUTH_NOT_CLEAN))
        score.of[COUNT_OTHER_BLAME] = answer.blames_program != (truth != TRUTH_HARMLESS);
    for (Count count = COUNT_WRONG + 1; count < COUNTS; count++)
        score.of[COUNT_WRONG] |= score.of[count];
    return score;
}

static void name_wrong_answer(const Program *program, const Trial *trial, const Score *score)
{
    for (Count count = COUNT_WRONG + 1; count < COUNTS; count++)
        if (score->of[count])
            g_printerr("[%s] ", count_names[count]);
    g_autofree char *command = command_for(program, trial, "");
    g_printerr("%s\n", command);
}

static void score_program(void *task, void *data)
{
    g_autofree Program *program = task;
    Bench *bench = data;
    const Answer answer = watch(bench, program);
    if (answer.unsupported)
        return;
    const Score score = judge(program, answer);
    g_mutex_lock(&bench->lock);
    for (Count count = 0; count < COUNTS; count++) {
        bench->total.of[count] += score.of[count];
        bench->by_family[program->family - families].of[count] += score.of[count];
    }
    if (bench->trial.verbose && score.of[COUNT_WRONG])
        name_wrong_answer(program, &bench->trial, &score);
    g_mutex_unlock(&bench->lock);
}

/* Without gnuplot and the package managers on PATH, a watch is much faster. PoCL needs the linker.
 */
static void prepare_directory(Bench *bench)
{
    g_autoptr(GError) error = NULL;
    bench->directory = g_dir_make_tmp("clleak-programs-XXXXXX", &error);
    if (!bench->directory)
        g_error("%s", error->message);
    g_autofree char *linker = g_find_program_in_path("ld");
    g_autofree char *link = g_build_filename(bench->directory, "ld", NULL);
    if (linker && symlink(linker, link) != 0)
        g_printerr("cannot make %s\n", link);
    bench->environment = g_environ_setenv(g_get_environ(), "PATH", bench->directory, TRUE);
}

Score score_programs(Trial trial, Score **by_family)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    size_t count = 0;
    for (; families[count].name; count++)
        if (g_pattern_match_simple(trial.pattern, families[count].name))
            g_ptr_array_add(chosen, (void *)&families[count]);

    Bench bench = {.trial = trial, .by_family = g_new0(Score, count + 1)};
    prepare_directory(&bench);
    GThreadPool *pool = g_thread_pool_new(score_program, &bench, AT_A_TIME, FALSE, NULL);
    for (guint32 i = 0; chosen->len > 0 && i < trial.programs; i++) {
        const Program program =
            draw_program(chosen->pdata[i % chosen->len], &trial, i / chosen->len);
        g_thread_pool_push(pool, g_memdup2(&program, sizeof program), NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);

    remove_tree(bench.directory);
    g_free(bench.directory);
    g_strfreev(bench.environment);
    if (by_family)
        *by_family = bench.by_family;
    else
        g_free(bench.by_family);
    return bench.total;
}
