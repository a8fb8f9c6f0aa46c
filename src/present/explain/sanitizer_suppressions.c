/* A suppression of LeakSanitizer's is one name, and hides each leak that has it anywhere in its
 * stack. So it names the driver's function nearest to the allocation, and never a whole library. */
#include "present/explain/explain.h"

#include "analysis/explain/explain.h"

static bool is_one_time(const LossRecord *record)
{
    return reason_verdict(record->reason) == VERDICT_ONE_TIME;
}

/* The functions in the stacks of the records that must go on being reported. */
static GHashTable *reported_functions(const LeakLog *log)
{
    GHashTable *functions = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; r < log->runs->len; r++) {
        const LogRun *run = log->runs->pdata[r];
        for (guint i = 0; i < run->records->len; i++) {
            const LossRecord *record = record_at(run, i);
            const GArray *frames = record->stack->frames;
            /* An indirect leak is hidden in any case, along with the block that points to it. */
            for (guint k = 0;
                 !is_one_time(record) && record->kind == KIND_DEFINITE && k < frames->len; k++)
                if (frame_at(frames, k)->function)
                    g_hash_table_add(functions, (gpointer)frame_at(frames, k)->function);
        }
    }
    return functions;
}

/* An OpenCL call's own name would hide the objects that it makes. */
static bool may_name(const LogFrame *frame, GHashTable *reported)
{
    const char *call = api_call_named(frame->function);
    return log_frame_names_purpose(frame) && !log_frame_is(frame, FRAME_RUNTIME) &&
           (!call || api_discovers(call)) && !g_hash_table_contains(reported, frame->function) &&
           g_regex_match_simple("^[ -#%-)+-\\]_-~]+$", frame->function, G_REGEX_RAW,
                                0); /* no $, * or ^ */
}

/* NULL where every name is missing or unsafe. */
static const char *name_for(const LogStack *stack, GHashTable *reported)
{
    const char *helpers = NULL;
    const guint end = stack->origin.inside ? stack->origin.inside : stack->origin.initialiser;
    for (guint i = stack->origin.site; i < end; i++) {
        const LogFrame *frame = frame_at(stack->frames, i);
        if (!may_name(frame, reported))
            continue;
        if (frame->in_driver)
            return frame->function;
        helpers = frame->function;
    }
    return helpers;
}

static bool is_covered(const GArray *frames, GHashTable *written)
{
    for (guint i = 0; i < frames->len; i++)
        if (frame_at(frames, i)->function &&
            g_hash_table_contains(written, frame_at(frames, i)->function))
            return true;
    return false;
}

void sanitizer_suppressions_add(GString *text, const LeakLog *log, SuppressionFile *file)
{
    g_autoptr(GHashTable) reported = reported_functions(log);
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint r = 0; r < log->runs->len; r++) {
        const LogRun *run = log->runs->pdata[r];
        for (guint i = 0; run->same_driver && i < run->records->len; i++) {
            const LossRecord *record = record_at(run, i);
            if (!is_one_time(record) || is_covered(record->stack->frames, written))
                continue;
            const char *name = name_for(record->stack, reported);
            file->left_out += !name;
            if (name && g_hash_table_add(written, (gpointer)name))
                g_string_append_printf(text, "leak:^%s$\n", name);
        }
    }
    file->entries = g_hash_table_size(written);
}
