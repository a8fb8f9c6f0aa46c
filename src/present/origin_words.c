#include "present/origin_words.h"

#include "present/stack_words.h"
#include "present/words.h"

/* Any phase may keep a few blocks from a place that leaks in another. */
static const double LEAST_SHARE_OF_HEAP = 0.1;

const char *words_origin_type(const Origin *origin)
{
    return origin->place == PLACE_OPENCL ? "driver's heap" : origin->type;
}

static char *name_of(const Frame *frame)
{
    if (frame->file && frame->own)
        return words_line(frame);
    g_autofree char *function = frame->function ? words_function(frame->function) : NULL;
    return function ? g_strdup_printf("%s in %s", function, words_or(frame->module, "?"))
                    : words_frame(frame);
}

char *words_origin(const Origin *origin)
{
    const Frame *own = origin->place == PLACE_OPENCL ? NULL : frames_first_own(origin->frames);
    /* An offset in a stripped program tells less than the library's code that it called. */
    own = own && (own->file || own->function || !origin->library) ? own : NULL;
    const Frame *frame = own ? own
                         : origin_is_heap(origin)
                             ? stack_culprit(&(Stack){.frames = origin->frames})
                             : origin_maker(origin);
    g_autofree char *name = frame ? name_of(frame) : NULL;
    GString *text = g_string_new(words_or(name, "unknown code"));
    if (origin->call)
        g_string_append_printf(text, ", %s", origin->call);
    if (origin->library && own)
        g_string_append_printf(text, "%s through %s", origin->call ? "" : ",", origin->library);
    return g_string_free(text, FALSE);
}

static void add_share(GString *text, const Origin *origin, const PhaseShare *share)
{
    g_autofree char *from = words_origin(origin);
    const Figure size = figure_size((double)share->bytes);
    g_string_append(text, text->len > 0 ? "; " : "");
    if (origin_is_heap(origin))
        g_string_append_printf(text, "%s of %s", size.text, words_origin_type(origin));
    else
        g_string_append_printf(text, "%s %s", figure_number((double)share->held).text,
                               origin->type);
    if (!origin_is_heap(origin) && share->bytes > 0)
        g_string_append_printf(text, " (%s)", size.text);
    g_string_append_printf(text, " from %s", from);
}

char *words_leaks_in_phase(const Watched *watched, const char *phase)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < watched->origins->len; i++) {
        const Origin *origin = watched->origins->pdata[i];
        for (guint k = 0; origin_leaks_itself(origin) && k < origin->phases->len; k++) {
            const PhaseShare *share = origin->phases->pdata[k];
            const double mean = (double)origin->bytes / origin->phases->len;
            if (g_str_equal(share->phase, phase) &&
                (!origin_is_heap(origin) || (double)share->bytes >= LEAST_SHARE_OF_HEAP * mean))
                add_share(text, origin, share);
        }
    }
    return g_string_free(text, text->len == 0);
}
