#include "present/watched_words.h"

#include "present/figure.h"
#include "present/stack_words.h"

#include <math.h>

enum { MOST_HELD_NAMED = 12 };

static char *describe_iteration(const Result *result)
{
    const Watched *watched = result->watched;
    if (watched->missing_call)
        return g_strdup_printf("the program never calls %s, which --per names",
                               watched->missing_call);
    if (!result_has_loop(result))
        return g_strdup("no OpenCL call repeats often enough to mark a loop");
    if (!watched->other_loop)
        return g_strconcat("an iteration is a call of ", result->per, NULL);
    return g_strdup_printf(
        "an iteration is a call of %s; %s repeats outside that loop, and --per %s measures it",
        result->per, watched->other_loop, watched->other_loop);
}

static void add_held(GPtrArray *lines, const GPtrArray *holders)
{
    guint count = 0;
    for (guint i = 0; i < holders->len; i++) {
        const Holder *holder = holders->pdata[i];
        if (holder->rate > 0 || ++count > MOST_HELD_NAMED)
            continue;
        g_autofree char *origin = words_holder(holder);
        g_ptr_array_add(lines, g_strdup_printf("still held at exit: %s %s, %s",
                                               figure_number((double)holder->held).text,
                                               holder->type, origin));
    }
    if (count > MOST_HELD_NAMED)
        g_ptr_array_add(lines, g_strdup_printf("%u more lines hold references; see run.json",
                                               count - MOST_HELD_NAMED));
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
    g_ptr_array_add(lines, describe_iteration(result));
    if (!isnan(watched->stood_still))
        g_ptr_array_add(lines, g_strdup_printf("the loop stood still for about the last %s",
                                               figure_seconds(watched->stood_still).text));
    if (watched->other_devices)
        g_ptr_array_add(lines,
                        g_strdup("it uses other devices too, and the figures cover them all"));
    if (watched->reached_exit || !result_has_loop(result))
        add_held(lines, result->holders);
    g_ptr_array_add(lines, describe_ending(watched));
}
