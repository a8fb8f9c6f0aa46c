#include "present/words.h"

#include <math.h>

enum { MOST_PHASES_NAMED = 5 };

static void G_GNUC_PRINTF(2, 3) add_clause(GPtrArray *lines, const char *format, ...)
{
    DECLARE_FORMATTED_TEXT();
    g_ptr_array_add(lines, g_steal_pointer(&text));
}

static char *describe_iteration(const Result *result)
{
    const Watched *watched = result->watched;
    if (watched->is_parent)
        return g_strdup(
            "it calls no OpenCL, but started processes that do; an iteration is a second");
    if (watched->from_outside)
        return g_strdup(
            result->variant
                ? "this is the time after its last OpenCL call; an iteration is a second"
                : "an iteration is a second. From outside there are no objects, "
                  "stacks or blame; `clleak watch -- COMMAND` has them");
    if (watched->marked)
        return g_strdup_printf("the program marks each %s itself", result->per);
    if (watched->missing_call)
        return g_strdup_printf("the program never calls %s, which --per names",
                               watched->missing_call);
    if (!result_has_loop(result))
        return g_strdup("no OpenCL call repeats often enough to mark a loop");
    if (!watched->other_loop)
        return g_strconcat("an iteration is a call of ", result->per, NULL);
    return g_strdup_printf(
        "an iteration is a call of %s; %s repeats outside that loop, and --per %s gives its rates",
        result->per, watched->other_loop, watched->other_loop);
}

static void add_phases(GPtrArray *lines, const Result *result)
{
    guint count = 0;
    for (char **phase = result->watched->phases; phase && *phase; phase++) {
        g_autofree char *leaks = words_leaks_in_phase(result, *phase);
        if (leaks && ++count <= MOST_PHASES_NAMED)
            add_clause(lines, "%s keeps %s", *phase, leaks);
    }
    if (count > MOST_PHASES_NAMED)
        add_clause(lines, "%u more phases leak; --junit lists them all", count - MOST_PHASES_NAMED);
}

static char *describe_end(const char *signal, double status)
{
    if (signal)
        return g_strconcat("was ended by ", signal, NULL);
    return isnan(status) ? g_strdup("ended without calling exit")
                         : g_strdup_printf("exited with status %.0f", status);
}

static char *describe_ending(const Watched *watched)
{
    g_autofree char *own = describe_end(watched->signal, watched->exit_status);
    g_autofree char *whole = describe_end(watched->command_signal, watched->command_status);
    const bool same = isnan(watched->command_status) || strcmp(own, whole) == 0;
    return g_strconcat("the program ", own, same ? NULL : ", and the command ", whole, NULL);
}

void words_add_watched(GPtrArray *lines, const Result *result)
{
    const Watched *watched = result->watched;
    if (result->metrics->len == 0)
        return;
    add_phases(lines, result);
    g_ptr_array_add(lines, describe_iteration(result));
    if (!isnan(watched->stood_still))
        add_clause(lines, "the loop stood still for about the last %s",
                   figure_seconds(watched->stood_still).text);
    if (watched->other_devices)
        add_clause(lines, "it uses other devices too, and the figures cover them all");
    if (watched->no_kernel)
        add_clause(lines,
                   "no kernel ran; a program that falls back to the CPU shows nothing of OpenCL's");
    if (watched->problem && result->growth == GROWTH_LEAK)
        add_clause(lines, "%s", watched->problem);
    if (watched->workers > 1)
        add_clause(lines, "%s workers had this result; the figures are those of the longest",
                   figure_number((double)watched->workers).text);
    if (watched->running)
        add_clause(lines, "the program was still running");
    else if (!watched->from_outside)
        g_ptr_array_add(lines, describe_ending(watched));
}

char *words_watch_status(const WatchStatus *status)
{
    static const ObjectType shown[] = {OBJECT_MEM, OBJECT_EVENT, OBJECT_KERNEL, OBJECT_PROGRAM};
    if (status->analysing || status->processes == 0)
        return g_strdup_printf("clleak, %.0f s: %s", status->seconds,
                               status->analysing ? "naming the stacks" : "no OpenCL call yet");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "clleak, %.0f s: ", status->seconds);
    if (status->processes > 1)
        g_string_append_printf(text, "%u processes, ", status->processes);
    g_string_append_printf(text, "%s resident", figure_size(status->resident).text);
    if (status->device > 0)
        g_string_append_printf(text, ", %s on the device", figure_size(status->device).text);
    if (status->launches > 0)
        g_string_append_printf(text, ", %s launches", figure_number((double)status->launches).text);
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        if (status->held[shown[i]] > 0)
            g_string_append_printf(text, ", %s %s", figure_number(status->held[shown[i]]).text,
                                   object_type_names[shown[i]]);
    return g_string_free(text, FALSE);
}
