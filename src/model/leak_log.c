#include "model/leak_log.h"

enum { MOST_FRAMES = 2000 }; /* valgrind records 500 callers at most; inlining adds lines */

const char *const leak_kind_names[LEAK_KINDS] = {"definitely lost", "indirectly lost",
                                                 "possibly lost", "still reachable"};

static void log_stack_free(gpointer data)
{
    LogStack *stack = data;
    g_array_unref(stack->frames);
    g_free(stack);
}

static void log_run_free(gpointer data)
{
    LogRun *run = data;
    g_ptr_array_unref(run->stacks);
    g_ptr_array_unref(run->records);
    g_free(run);
}

LeakLog *leak_log_new(LogTool tool)
{
    LeakLog *log = g_new(LeakLog, 1);
    *log = (LeakLog){tool, g_ptr_array_new_with_free_func(log_run_free), g_string_chunk_new(4096),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return log;
}

void leak_log_free(LeakLog *log)
{
    g_ptr_array_unref(log->runs);
    g_string_chunk_free(log->strings);
    g_hash_table_unref(log->failed_calls);
    g_free(log);
}

LogRun *leak_log_add_run(LeakLog *log)
{
    LogRun *run = g_new0(LogRun, 1);
    run->stacks = g_ptr_array_new_with_free_func(log_stack_free);
    run->records = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(log->runs, run);
    return run;
}

LogStack *log_run_add_stack(LogRun *run, guint64 line)
{
    LogStack *stack = g_new(LogStack, 1);
    *stack = (LogStack){.line = line, .frames = g_array_new(FALSE, FALSE, sizeof(LogFrame))};
    g_ptr_array_add(run->stacks, stack);
    return stack;
}

LogStack *log_run_add_freed(LogRun *run, guint64 line)
{
    LogStack *access = run && run->stacks->len ? run->stacks->pdata[run->stacks->len - 1] : NULL;
    LogStack *freed = access && access->bad_access ? log_run_add_stack(run, line) : NULL;
    if (freed)
        access->freed = freed;
    return freed;
}

LogStack *log_run_add_record(LogRun *run, LossRecord record, guint64 line)
{
    LogStack *stack = log_run_add_stack(run, line);
    record.stack = stack;
    g_ptr_array_add(run->records, g_memdup2(&record, sizeof record));
    return stack;
}

void leak_log_add_frame(LeakLog *log, GArray *frames, LogFrame frame)
{
    frame.function = leak_log_keep(log, frame.function);
    frame.module = leak_log_keep(log, frame.module);
    frame.source = leak_log_keep(log, frame.source);
    frame.build_id = leak_log_keep(log, frame.build_id);
    if (frames->len < MOST_FRAMES)
        g_array_append_val(frames, frame);
}

const char *leak_log_keep(LeakLog *log, const char *text)
{
    return text ? g_string_chunk_insert_const(log->strings, text) : NULL;
}

bool log_frame_is(const LogFrame *frame, FrameKind kind)
{
    return frame_names_are((FrameNames){frame->module, frame->function, frame->source}, kind);
}

bool log_frame_names_purpose(const LogFrame *frame)
{
    return frame->function && !log_frame_is(frame, FRAME_NAMED_LIKE_ALLOCATOR);
}

bool log_run_lists(const LogRun *run, LeakKind kind)
{
    for (guint i = 0; i < run->records->len; i++)
        if (record_at(run, i)->kind == kind)
            return true;
    return false;
}

bool leak_log_same_driver(const LeakLog *log)
{
    for (guint i = 0; i < log->runs->len; i++)
        if (((const LogRun *)log->runs->pdata[i])->same_driver)
            return true;
    return false;
}
