#include "present/words.h"

enum { MOST_OWN_FRAMES = 3 };

/* Any phase may keep a few blocks from a place that leaks in another. */
static const double LEAST_SHARE_OF_HEAP = 0.1;

const char *words_site_type(const Site *site)
{
    return site->place == PLACE_OPENCL && site_is_heap(site) ? "driver's heap" : site->type;
}

static char *name_of(const Frame *frame)
{
    if (frame->file && frame->own)
        return words_line(frame);
    g_autofree char *function = frame->function ? words_function(frame->function) : NULL;
    return function ? g_strdup_printf("%s in %s", function, words_or(frame->module, "?"))
                    : words_frame(frame);
}

/* An offset in a stripped program tells less than the library's code that it called. */
static const Frame *telling_own_frame(const Site *site)
{
    const Frame *own = frames_first_own(site->frames);
    return own && (own->file || own->function || !site->library) ? own : NULL;
}

/* `own` may be NULL. */
static GString *innermost_place(const Site *site, const Frame *own)
{
    const char *unseen = site->place == PLACE_OPENCL ? NULL : words_unseen_line(site->frames);
    if (site->is_rest || unseen)
        return g_string_new(site->is_rest ? "many places" : unseen);
    const Frame *frame = own                  ? own
                         : site_is_heap(site) ? stack_culprit(&(Stack){.frames = site->frames})
                                              : site_maker(site);
    g_autofree char *name = frame ? name_of(frame) : NULL;
    return g_string_new(words_or(name, "an unknown place"));
}

char *words_site(const Site *site)
{
    const Frame *own = site->place == PLACE_OPENCL ? NULL : telling_own_frame(site);
    GString *text = innermost_place(site, own);
    if (site->call)
        g_string_append_printf(text, ", %s", site->call);
    if (site->library && own)
        g_string_append_printf(text, "%s through %s", site->call ? "" : ",", site->library);
    return g_string_free(text, FALSE);
}

/* A site that stands for several stacks has the callers of only one, so it names none. */
char *words_site_place(const Site *site)
{
    const Frame *own = telling_own_frame(site), *latest = own;
    GString *text = innermost_place(site, own);
    if (site->library && (own || words_unseen_line(site->frames)))
        g_string_append_printf(text, ", through %s", site->library);
    for (guint i = 0, count = 1;
         own && site->stacks <= 1 && i < site->frames->len && count < MOST_OWN_FRAMES; i++) {
        const Frame *frame = site->frames->pdata[i];
        if (!frame->own || !frame->file ||
            (frame->line == latest->line && g_strcmp0(frame->file, latest->file) == 0))
            continue;
        g_autofree char *line = words_line(frame);
        g_string_append_printf(text, count++ == 1 ? ", called from %s" : ", from %s", line);
        latest = frame;
    }
    return g_string_free(text, FALSE);
}

static void add_share(GString *text, const Site *site, const PhaseShare *share)
{
    g_autofree char *from = words_site(site);
    const Figure size = figure_size((double)share->bytes);
    g_string_append(text, text->len > 0 ? "; " : "");
    if (site_is_heap(site))
        g_string_append_printf(text, "%s of %s", size.text, words_site_type(site));
    else
        g_string_append_printf(text, "%s %s", figure_number((double)share->held).text, site->type);
    if (!site_is_heap(site) && share->bytes > 0)
        g_string_append_printf(text, " (%s)", size.text);
    g_string_append_printf(text, " from %s", from);
}

char *words_site_growth(const Site *site)
{
    GString *text = g_string_new(NULL);
    add_share(text, site, &(PhaseShare){NULL, site->held, (guint64)site->leaked});
    return g_string_free(text, FALSE);
}

char *words_leaks_in_phase(const Result *result, const char *phase)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        for (guint k = 0; site_leaks_itself(site) && k < site->phases->len; k++) {
            const PhaseShare *share = site->phases->pdata[k];
            const double mean = (double)site->bytes / site->phases->len;
            if (g_str_equal(share->phase, phase) &&
                (!site_is_heap(site) || (double)share->bytes >= LEAST_SHARE_OF_HEAP * mean))
                add_share(text, site, share);
        }
    }
    return g_string_free(text, text->len == 0);
}
