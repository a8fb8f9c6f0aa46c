#include "analysis/sequence/sequence.h"

#include "util/util.h"

static GMatchInfo *match_empty_kernels(const char *source)
{
    static GRegex *compiled;
    return text_match(&compiled, "(?m)^kernel void \\w+\\(\\K[^()\\n]+(?=\\) \\{\\}$)", source);
}

static char **parameters_of(const GMatchInfo *match)
{
    g_autofree char *list = g_match_info_fetch(match, 0);
    return g_strsplit(list, ", ", -1);
}

size_t most_unused_parameters(const char *source)
{
    size_t most = 0;
    g_autoptr(GMatchInfo) match = match_empty_kernels(source);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parameters = parameters_of(match);
        most = MAX(most, g_strv_length(parameters));
    }
    return most;
}

static char *with_one_parameter(const char *source, size_t kept)
{
    GString *text = g_string_new(NULL);
    int copied = 0;
    g_autoptr(GMatchInfo) match = match_empty_kernels(source);
    for (int from, to; g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, &from, &to);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parameters = parameters_of(match);
        g_string_append_len(text, source + copied, from - copied);
        g_string_append(text, kept < g_strv_length(parameters) ? parameters[kept] : "");
        copied = to;
    }
    return g_string_free(g_string_append(text, source + copied), FALSE);
}

void sequence_keep_parameter(Sequence *sequence, size_t kept)
{
    for (size_t i = sequence->step_count; i-- > 0;) {
        CallStep *step = &sequence->steps[i];
        if (call_sets_argument(step->call) && step->arguments[1].number != kept) {
            sequence_remove(sequence, i);
        } else if (call_sets_argument(step->call)) {
            step->arguments[1] = value_number(0);
        } else if (step->call == CALL_clCreateProgramWithSource && step->arguments[2].length == 1 &&
                   value_is_null(step->arguments[3])) {
            g_autofree char *text = with_one_parameter(
                value_as_text(sequence, value_at(sequence, &step->arguments[2], 0)), kept);
            const Value source = value_text(sequence, text);
            step_set(step, 2, VALUE_LIST_OF(sequence, source));
        }
    }
}
