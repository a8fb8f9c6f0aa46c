#include "present/stack_words.h"

#include "base/text.h"
#include "present/words.h"

#include <math.h>
#include <string.h>

static char *address(const Frame *frame)
{
    return g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", words_or(frame->module, "?"),
                           frame->offset);
}

char *words_frame(const Frame *frame)
{
    g_autofree char *where = address(frame);
    GString *text = g_string_new(frame->function);
    if (frame->file)
        g_string_append_printf(text, "%s%s:%" G_GUINT64_FORMAT, text->len ? " at " : "",
                               frame->file, frame->line);
    g_string_append_printf(text, text->len ? " (%s)" : "%s", where);
    return g_string_free(text, FALSE);
}

/* Drops a C++ function's parameter list, which is the last balanced pair of parentheses. */
static char *without_parameters(const char *function)
{
    int depth = 0;
    for (const char *at = strrchr(function, ')'); at && at > function; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0)
            return g_strndup(function, at - function);
    }
    return g_strdup(function);
}

char *words_culprit(const Stack *stack)
{
    const Frame *frame = stack_culprit(stack);
    if (!frame)
        return NULL;
    g_autofree char *name = frame->function ? without_parameters(frame->function) : address(frame);
    GString *text = g_string_new(name);
    if (frame->function && frame->module)
        g_string_append_printf(text, " in %s", frame->module);
    if (stack->call && strcmp(stack->call, name) != 0)
        g_string_append_printf(text, ", via %s", stack->call);
    return g_string_free(text, FALSE);
}

char *words_stack_rate(const Stack *stack, const char *per)
{
    if (isnan(stack->blocks))
        return g_strdup_printf("%s per %s", figure_size(stack->rate).text, per);
    g_autofree char *blocks = words_counted(stack->blocks, "block");
    return g_strdup_printf("%s in %s per %s", figure_size(stack->rate).text, blocks, per);
}

char *words_stack(const Stack *stack, guint most)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(stack->frames->len, most); i++) {
        g_autofree char *frame = words_frame(stack->frames->pdata[i]);
        g_autofree char *line = text_one_line(frame);
        g_string_append_printf(text, "#%-2u %s\n", i, line);
    }
    if (stack->frames->len > most)
        g_string_append_printf(text, "... %u more\n", stack->frames->len - most);
    return g_string_free(text, FALSE);
}
