#include "model/leak_report.h"

const char *const leak_kind_names[LEAK_KINDS] = {"definitely lost", "indirectly lost",
                                                 "possibly lost", "still reachable"};

static void report_stack_free(ReportStack *stack)
{
    g_array_unref(stack->frames);
    g_free(stack);
}

static void report_run_free(ReportRun *run)
{
    g_ptr_array_unref(run->stacks);
    g_ptr_array_unref(run->records);
    g_free(run);
}

LeakReport *leak_report_new(ReportTool tool)
{
    LeakReport *report = g_new(LeakReport, 1);
    *report = (LeakReport){tool, g_ptr_array_new_with_free_func((GDestroyNotify)report_run_free),
                           g_ptr_array_new(), g_string_chunk_new(4096),
                           g_hash_table_new(g_str_hash, g_str_equal)};
    return report;
}

void leak_report_free(LeakReport *report)
{
    g_ptr_array_unref(report->runs);
    g_ptr_array_unref(report->records);
    g_string_chunk_free(report->strings);
    g_hash_table_unref(report->failed_calls);
    g_free(report);
}

ReportRun *leak_report_add_run(LeakReport *report)
{
    ReportRun *run = g_new0(ReportRun, 1);
    run->stacks = g_ptr_array_new_with_free_func((GDestroyNotify)report_stack_free);
    run->records = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(report->runs, run);
    return run;
}

bool report_frame_is(const ReportFrame *frame, FrameKind kind)
{
    return frame_names_are((FrameNames){frame->module, frame->function, frame->source}, kind);
}

bool report_frame_names_purpose(const ReportFrame *frame)
{
    return frame->function && !report_frame_is(frame, FRAME_NAMED_LIKE_ALLOCATOR);
}

bool leak_report_same_driver(const LeakReport *report)
{
    for (guint i = 0; i < report->runs->len; i++)
        if (((const ReportRun *)report->runs->pdata[i])->same_driver)
            return true;
    return false;
}
