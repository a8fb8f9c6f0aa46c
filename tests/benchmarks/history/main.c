/* Times `clleak history` over 1,000 made-up runs: 10 hosts, 100 nights, one upgrade that leaks.
 * usage: history-benchmark [DIR]    With DIR, which must be new, the runs and the page are kept. */
#include "store/store.h"
#include "support/runs.h"
#include "util/util.h"

#include <stdio.h>
#include <string.h>

enum { HOSTS = 10, NIGHTS = 100, UPGRADE_NIGHT = 60, SCENARIOS = 38, LEAKS = 8 };
enum { STACKS = 3, FRAMES = 20, REPEATS = 3 };
static const double TARGET_SECONDS = 5;

static Stack *made_stack(double rate)
{
    Stack *stack = stack_new();
    stack->rate = rate;
    stack->blocks = 1;
    stack->call = g_strdup("clBuildProgram");
    for (guint i = 0; i < FRAMES; i++) {
        Frame *frame = frame_new();
        frame->module = g_strdup("libLLVM.so.19.1");
        frame->build_id = g_strnfill(40, 'b');
        frame->offset = 0x10f3a21 + i;
        frame->function = g_strdup("llvm::sys::RemoveFileOnSignal(llvm::StringRef, std::string*)");
        g_ptr_array_add(stack->frames, frame);
    }
    return stack;
}

static void add_result(Run *run, guint index, double rate, GRand *noise)
{
    g_autofree char *name = g_strdup_printf("scenario-%02u", index);
    Result *result = made_result(run, name, rate);
    result->summary = g_strdup("Creates an object, uses it once and releases it");
    result->samples = g_strdup_printf("%s/%s.csv", result->driver, name);
    result->source = g_strdup_printf("scenarios/%s.c", name);
    result->source_sha256 = g_strnfill(64, 'a');
    result->seconds = g_rand_double(noise);
    result->phases = (Phases){35e6, 107e3, 1.2e6};
    for (size_t id = METRIC_RSS; id < METRIC_DEVICE; id++)
        made_metric(result, metric_table[id].name, GROWTH_FLAT, 0, g_rand_double(noise));
    Metric *heap = result->metrics->pdata[0];
    heap->fit.one_time = g_rand_int_range(noise, 100000000, 101000000);
    result_add_not_measured(result, "device", "a CPU device");
    for (guint i = 0; rate > 0 && i < STACKS; i++)
        g_ptr_array_add(result->stacks, made_stack(rate / STACKS));
}

/* Each host takes the upgrade a night after the one before it. */
static bool store_night(const char *root, guint host, guint night, GRand *noise, GError **error)
{
    g_autofree char *label = g_strdup_printf("host-%u", host);
    g_autoptr(Run) run = made_run(label, 1);
    g_autoptr(GDateTime) first = g_date_time_new_utc(2026, 1, 1, 2, (int)host, 0);
    g_autoptr(GDateTime) started = g_date_time_add_days(first, (int)night);
    g_free(run->started);
    g_free(run->dir);
    run->started = g_date_time_format_iso8601(started);
    run->dir = g_strdup_printf("%s/%s/night-%03u", root, label, night);

    const bool upgraded = night >= UPGRADE_NIGHT + host;
    made_driver(run, upgraded ? "acme-2.0" : "acme-1.0", "Acme", upgraded ? "2.0" : "1.0",
                "Rocket");
    for (guint i = 0; i < SCENARIOS; i++)
        add_result(run, i, i < LEAKS ? 16 * (i + 1) : i == LEAKS && upgraded ? 856 : 0, noise);
    return store_save(run, error);
}

/* Whether `clleak history` ran, and named the first run of the planted regression. */
static bool history_is_right(const char *root)
{
    g_autofree char *quoted = g_shell_quote(root),
                    *program = g_shell_quote(BUILD_DIR "/bin/clleak");
    g_autofree char *command = g_strjoin(" ", program, "history", quoted, NULL);
    g_autofree char *out = NULL, *err = NULL;
    int status;
    return g_spawn_command_line_sync(command, &out, &err, &status, NULL) && status == 0 &&
           strstr(out, "host-0/night-060");
}

/* Prints the time of each try. Returns the middle one, or a negative number for a wrong answer. */
static double time_history(const char *root)
{
    double sum = 0, least = G_MAXDOUBLE, most = 0;
    printf("clleak history DIR:");
    for (guint i = 0; i < REPEATS; i++) {
        const gint64 start = g_get_monotonic_time();
        if (!history_is_right(root)) {
            fputs("\nit did not name the planted regression\n", stderr);
            return -1;
        }
        const double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
        printf(" %5.2f s", seconds);
        sum += seconds;
        least = MIN(least, seconds);
        most = MAX(most, seconds);
    }
    putchar('\n');
    return sum - least - most;
}

static Status run_benchmark(const char *root)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GRand) noise = g_rand_new_with_seed(1);
    for (guint i = 0; i < HOSTS * NIGHTS; i++)
        if (!store_night(root, i % HOSTS, i / HOSTS, noise, &error))
            return report_error(error);
    g_autofree char *sample = g_build_filename(root, "host-0/night-099/run.json", NULL);
    size_t size = 0;
    g_free(read_file(sample, G_MAXSIZE, &size, NULL));
    printf("%d runs of %d results, about %zu kB each, on %u cores\n", HOSTS * NIGHTS, SCENARIOS,
           size / 1000, g_get_num_processors());

    const double seconds = time_history(root);
    if (seconds < 0)
        return STATUS_UNABLE;
    printf("median %.2f s with the page; the target is %.0f s\n", seconds, TARGET_SECONDS);
    return seconds < TARGET_SECONDS ? STATUS_DONE : STATUS_GATE_FAILED;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *root =
        argc > 1 ? store_create(argv[1], &error) : g_dir_make_tmp("clleak-history-XXXXXX", &error);
    if (!root)
        return report_error(error);
    const Status status = run_benchmark(root);
    if (argc == 1)
        remove_tree(root);
    return status;
}
