#include "support/leak_reports.h"

#include "analysis/explain/explain.h"
#include "collect/leak_report.h"
#include "model/source.h"
#include "store/store.h"
#include "support/runs.h"

#include <link.h>

#define KEPT __attribute__((noinline))

enum { DRIVER_BASE = 0x5000000, HELPER_BASE = 0x9000000 };

typedef struct {
    guintptr inner; /* in the function that allocates */
    guintptr outer; /* in the entry point */
    int tag;        /* differs by function, or the compiler would merge them */
} LoggedStack;

KEPT static guintptr here(void)
{
    __asm__ volatile("");
    return (guintptr)__builtin_return_address(0) - 1;
}

KEPT static void first_function(LoggedStack *trace)
{
    *trace = (LoggedStack){here(), (guintptr)__builtin_return_address(0) - 1, 1};
}

KEPT static void second_function(LoggedStack *trace)
{
    *trace = (LoggedStack){here(), (guintptr)__builtin_return_address(0) - 1, 2};
}

__attribute__((always_inline)) static inline void enter(bool second, LoggedStack *trace, int tag)
{
    if (second)
        second_function(trace);
    else
        first_function(trace);
    trace->tag += tag;
}

KEPT static void get_devices(bool second, LoggedStack *trace)
{
    enter(second, trace, 10);
}

KEPT static void build(bool second, LoggedStack *trace)
{
    enter(second, trace, 20);
}

KEPT static void launch(bool second, LoggedStack *trace)
{
    enter(second, trace, 30);
}

KEPT static void work(bool second, LoggedStack *trace)
{
    enter(second, trace, 40);
}

static void (*const volatile entries[])(bool, LoggedStack *) = {get_devices, build, launch, work};
static const char *const calls[] = {"clGetDeviceIDs", "clBuildProgram", "clEnqueueNDRangeKernel"};

#define DECLARING(scenario, call)                                                                  \
    {                                                                                              \
        .name = (char *)(scenario), .calls = (char *[])                                            \
        {                                                                                          \
            (char *)(call), NULL                                                                   \
        }                                                                                          \
    }

static Scenario scenarios[] = {
    DECLARING("platform", "clGetDeviceIDs"),        DECLARING("build", "clBuildProgram"),
    DECLARING("enqueue", "clEnqueueNDRangeKernel"), DECLARING("context", "clCreateContext"),
    DECLARING("rebuild", "clBuildProgram"),
};

static int take_first(struct dl_phdr_info *info, G_GNUC_UNUSED size_t size, void *base)
{
    *(guintptr *)base = info->dlpi_addr;
    return 1;
}

static guint64 offset_of(guintptr address)
{
    guintptr base;
    dl_iterate_phdr(take_first, &base);
    return address - base;
}

static void add_frame(Stack *stack, const char *module, guint64 offset)
{
    Frame *frame = frame_new();
    frame->module = g_path_get_basename(module);
    frame->offset = offset;
    g_ptr_array_add(stack->frames, frame);
}

static Stack *stack_of(const MadeLog *made, Path path)
{
    Stack *stack = stack_new();
    LoggedStack trace;
    entries[path.via](path.second, &trace);
    for (unsigned i = 0; i < path.helpers; i++)
        add_frame(stack, "libcompiler.so", 0x1001 + 0x110 * i + 0x10008 * path.site);
    add_frame(stack, made->found.driver->library.path, offset_of(trace.inner));
    add_frame(stack, made->found.driver->library.path, offset_of(trace.outer));
    return stack;
}

void made_frames(MadeLog *made, Path path)
{
    g_autoptr(Stack) stack = stack_of(made, path);
    g_string_append(made->text, "==7==    at 0x48417B4: malloc (vg_replace_malloc.c:381)\n");
    for (guint i = 0; i < stack->frames->len && i + 1 != path.callers; i++) {
        const Frame *frame = stack->frames->pdata[i];
        const guint64 base = i < path.helpers ? HELPER_BASE : DRIVER_BASE + made->shift;
        g_string_append_printf(
            made->text, "==7==    by 0x%" G_GINT64_MODIFIER "X: %s (in /lib/%s)\n",
            base + frame->offset, i == 0 && path.name ? path.name : "???", frame->module);
    }
    if (!path.callers)
        g_string_append(made->text,
                        path.via == VIA_THREAD
                            ? "==7==    by 0x48F8914: start_thread (pthread_create.c:442)\n"
                            : "==7==    by 0x109687: main (app.c:42)\n");
    g_string_append(made->text, "==7==\n");
}

void made_record(MadeLog *made, Path path, LeakKind kind, unsigned blocks)
{
    g_string_append_printf(made->text, "==7== %u bytes in %u blocks are %s in loss record 1 of 9\n",
                           16 * blocks, blocks, leak_kind_names[kind]);
    made_frames(made, path);
    made->definite += kind == KIND_DEFINITE ? blocks : 0;
}

void made_summary(MadeLog *made)
{
    g_string_append_printf(made->text,
                           "==7== LEAK SUMMARY:\n==7==    definitely lost: 0 bytes in "
                           "%" G_GUINT64_FORMAT " blocks\n",
                           made->definite);
}

MadeLog *made_log(guint64 shift)
{
    MadeLog *made = g_new0(MadeLog, 1);
    made->text = g_string_new("==7== Memcheck, a memory error detector\n==7== Command: ./app 3\n");
    made->shift = shift;
    made->measured = made_run("host", 1);
    made->found.driver = made_driver(made->measured, "acme", "Acme", "1.0", "gpu");
    made->found.driver->library.path = g_file_read_link("/proc/self/exe", NULL);
    made->found.entry_points = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        const EntryPoint entry = {(char *)calls[i], made->found.driver->library.path,
                                  offset_of((guintptr)entries[i])};
        g_ptr_array_add(made->found.entry_points, g_memdup2(&entry, sizeof entry));
    }
    made->catalogue = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        g_ptr_array_add(made->catalogue, &scenarios[i]);
        made_result(made->measured, scenarios[i].name, 0);
    }
    made_record(made, (Path){.via = VIA_DEVICES}, KIND_REACHABLE, 1);
    made_record(made, (Path){.via = VIA_DEVICES, .second = true, .helpers = 1}, KIND_REACHABLE, 1);
    return made;
}

void made_log_free(MadeLog *made)
{
    g_clear_pointer(&made->explanation.report, leak_report_free);
    g_ptr_array_unref(made->catalogue);
    g_ptr_array_unref(made->found.entry_points);
    run_free(made->measured);
    g_string_free(made->text, TRUE);
    g_free(made);
}

Result *made_leak(MadeLog *made, const char *scenario, Path path)
{
    Result *result = NULL;
    for (guint i = 0; !result || !g_str_equal(result->scenario, scenario); i++)
        result = made->measured->results->pdata[i];
    made_metric(result, "heap", GROWTH_LEAK, 16, 16);
    result->verdict = VERDICT_LEAK;
    result->blame = BLAME_DRIVER;
    result->stacks_share = 1;
    Stack *stack = stack_of(made, path);
    stack->rate = 16;
    add_frame(stack, "scenario.so", 0x1234);
    g_ptr_array_add(result->stacks, stack);
    return result;
}

const Explanation *made_explanation(MadeLog *made)
{
    g_clear_pointer(&made->explanation.report, leak_report_free);
    LeakReport *log = leak_report_parse(made->text->str, made->text->len, NULL);
    made->explanation = (Explanation){log, made->catalogue, made->found.driver, made->measured};
    report_try_driver(log, &made->found);
    explanation_judge(&made->explanation);
    return &made->explanation;
}
