#include "model/sequence/sequence.h"

#include "protocol/mistakes.h"

enum { CALLS_IN_NAME = 2 };

static GPtrArray *telling_calls(const Sequence *sequence)
{
    GPtrArray *calls = g_ptr_array_new();
    for (size_t i = 0; i < sequence->step_count; i++) {
        const CallStep *step = &sequence->steps[i];
        if (step->stage == STAGE_LOOP && !step_is_clean_up(step) &&
            !g_ptr_array_find(calls, call_names[step_function(step)], NULL))
            g_ptr_array_add(calls, (char *)call_names[step_function(step)]);
    }
    return calls;
}

/* Nearly every sequence has these. */
static bool is_ordinary(const char *call)
{
    return g_regex_match_simple(
        "^cl(Create(Buffer|Kernel|ProgramWithSource|CommandQueue|Context)|SetKernelArg|SVMAlloc)$",
        call, 0, 0);
}

const char *more_telling_call(char *const *calls, const char *call)
{
    const char *last = call;
    for (; calls && *calls; calls++)
        if (!is_ordinary(*calls) &&
            !step_is_clean_up(&(CallStep){.call = call_core(call_by_name(*calls))}))
            last = *calls;
    return g_str_equal(last, call) ? NULL : last;
}

char *sequence_name(const Sequence *sequence)
{
    g_autoptr(GPtrArray) calls = telling_calls(sequence);
    for (size_t i = sequence->step_count; calls->len == 0 && i-- > 0;)
        if (!sequence->steps[i].closing && !sequence->steps[i].shared)
            g_ptr_array_add(calls, (char *)call_names[step_function(&sequence->steps[i])]);
    for (guint i = calls->len; i-- > 0 && calls->len > 1;)
        if (is_ordinary(calls->pdata[i]) && i + 1 < calls->len)
            g_ptr_array_remove_index(calls, i);
    g_ptr_array_remove_range(calls, 0, calls->len - MIN(calls->len, CALLS_IN_NAME));
    g_ptr_array_add(calls, NULL);
    g_autofree char *joined = g_strjoinv(" ", (char **)calls->pdata);
    g_autoptr(GRegex) filler =
        g_regex_new("\\bcl(Create|Enqueue)?|With(Properties|WaitList)|KHR|INTEL| ", 0, 0, NULL);
    g_autoptr(GRegex) gap = g_regex_new("(?<=[a-z])(?=[A-Z])|(?<=SVM|[23]D)(?=[A-Z])", 0, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(filler, joined, -1, 0, "", 0, NULL);
    g_autofree char *words =
        g_regex_replace_literal(gap, *bare ? bare : "CleanUp", -1, 0, "-", 0, NULL);
    bool has_thread = false;
    const CallStep *mistaken = sequence_mistaken_step(sequence);
    for (size_t i = 0; i < sequence->step_count; i++)
        has_thread |= sequence->steps[i].on_thread;
    g_autofree char *name = g_strconcat(
        words, mistaken ? "-" : "", mistaken ? mistake_table[mistaken->mistake.row].name : "",
        has_thread ? "-on-thread" : "", sequence_varies(sequence) ? "-varied" : "", NULL);
    return g_ascii_strdown(name, -1);
}

char *sequence_summary(const Sequence *sequence)
{
    g_autoptr(GPtrArray) calls = telling_calls(sequence);
    g_ptr_array_add(calls, NULL);
    return g_strjoinv(", ", (char **)calls->pdata);
}

char *step_mistake_sentence(const CallStep *step)
{
    const MistakeRow *row = &mistake_table[step->mistake.row];
    const bool has_no_code = signatures[step->call].fails_by == FAILS_BY_POINTER;
    return step->mistake.row ? g_strdup_printf("%s is given %s, so it has to return %s.",
                                               call_names[step_function(step)], row->what,
                                               has_no_code ? "NULL" : row->expected)
                             : NULL;
}

/* A release may fail only in a context in which commands were terminated. */
static bool terminates_commands(const Sequence *sequence)
{
    for (size_t i = 0; i < sequence->step_count; i++)
        if (sequence->steps[i].may_fail &&
            signatures[sequence->steps[i].call].action == ACTION_RELEASE)
            return true;
    return false;
}

static bool adds_to_final_buffer(const Sequence *sequence, const CallStep *step)
{
    const bool adds =
        call_records_command(step_function(step)) || step->call == CALL_clFinalizeCommandBufferKHR;
    for (const CallStep *earlier = sequence->steps; adds && earlier < step; earlier++)
        if (earlier->call == CALL_clFinalizeCommandBufferKHR &&
            earlier->arguments[0].number == step->arguments[0].number)
            return true;
    return false;
}

char *sequence_premise(const Sequence *sequence)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (terminates_commands(sequence))
        g_string_append(text, " A user event terminates commands here, and the specification "
                              "leaves open what their context does after that.");
    if (sequence_varies(sequence))
        g_string_append(text, " One argument is different in each iteration.");
    for (size_t i = 0; i < sequence->step_count && !sequence->recorded; i++) {
        const CallStep *step = &sequence->steps[i];
        g_autofree char *sentence = step_mistake_sentence(step);
        if (!sentence && step->may_fail && !step_is_clean_up(step) &&
            signatures[step->call].action != ACTION_QUERY)
            sentence = g_strconcat(call_names[step_function(step)],
                                   adds_to_final_buffer(sequence, step)
                                       ? " is given a command buffer that is final, so it has to "
                                         "return CL_INVALID_OPERATION."
                                       : " may fail here, with an error code.",
                                   NULL);
        if (sentence && !strstr(text->str, sentence))
            g_string_append_printf(text, " %s", sentence);
    }
    return text->len ? g_strdup(text->str + 1) : NULL;
}
