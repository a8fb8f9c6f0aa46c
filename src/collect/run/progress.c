#include "collect/run/run.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool is_live(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static GString *start_line(const Task *tasks, size_t count)
{
    size_t done = 0;
    for (size_t i = 0; i < count; i++)
        done += tasks[i].state == TASK_DONE;
    GString *line = g_string_new(NULL);
    g_string_printf(line, "[%zu/%zu]", done, count);
    return line;
}

void progress_line(const char *line)
{
    if (!is_live())
        return;
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    g_autofree char *text = text_one_line(line);
    const glong room = MIN(g_utf8_strlen(text, -1), (window.ws_col ? window.ws_col : 80) - 1);
    *g_utf8_offset_to_pointer(text, room) = '\0';
    fprintf(stderr, "\r%s\033[K", text);
}

void progress_show(const Task *tasks, size_t count)
{
    g_autoptr(GString) line = start_line(tasks, count);
    for (const Task *task = tasks; task < tasks + count; task++) {
        if (task->state != TASK_MEASURING && task->state != TASK_TRACING)
            continue;
        g_string_append_printf(line, "  %s %s: ", task->found->driver->label, task->scenario->name);
        if (task->state == TASK_TRACING)
            g_string_append(line, "finding stacks");
        else
            g_string_append_printf(line, "%u", task->iteration);
    }
    progress_line(line->str);
}

void progress_task_done(const Task *tasks, size_t count, const Task *task)
{
    if (is_live())
        return;
    g_autoptr(GString) line = start_line(tasks, count);
    g_string_append_printf(line, " %s %s: %s", task->found->driver->label, task->scenario->name,
                           verdict_names[task->result->verdict]);
    g_autofree char *text = text_one_line(line->str);
    fprintf(stderr, "%s\n", text);
}
