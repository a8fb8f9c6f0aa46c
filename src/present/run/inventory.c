#include "present/run/run.h"

#include "present/words.h"

enum {
    ROWS_IN_SUMMARY = 8,
    FRAMES_IN_SUMMARY = 12,
    ROWS_ON_PAGE = 100,
    MOST_CURVES = 12,
    MOST_FRAMES = 40
};

static Tone tone_of(const Site *site)
{
    const Growth growth = site_growth(site);
    return site_leaks_itself(site)         ? TONE_BAD
           : growth == GROWTH_INCONCLUSIVE ? TONE_WARN
                                           : TONE_DIM;
}

static void add_row(Document *document, const Site *site, const Result *result)
{
    const bool heap = site_is_heap(site);
    document_cell(document, tone_of(site), site_state_names[site->state]);
    document_cell(document, TONE_PLAIN, words_site_type(site));
    document_cell(document, TONE_PLAIN, figure_number((double)site->held).text);
    document_cell(document, TONE_PLAIN, site->bytes ? figure_size((double)site->bytes).text : "");
    document_cell(document, TONE_PLAIN, heap ? "" : figure_number((double)site->unused).text);
    if (result_unreleased(result) > 0)
        document_cell(document, TONE_PLAIN, figure_number((double)site_unreleased(site)).text);
    document_cell_take(document, TONE_PLAIN, words_site(site));
}

/* What the driver or an interpreter holds once is nothing that the user can act on. */
static bool is_background(const Site *site)
{
    const Frame *frame = stack_culprit(&(Stack){.frames = site->frames});
    return site_is_heap(site) && tone_of(site) == TONE_DIM &&
           (site->place == PLACE_OPENCL || !frames_first_own(site->frames) ||
            frame_is(frame, FRAME_LANGUAGE_RUNTIME) || site->bytes < LEAST_LARGE_HEAP);
}

/* The sites of the background, or all the others. They are borrowed. */
static GPtrArray *listed(const Result *result, bool background)
{
    GPtrArray *sites = g_ptr_array_new();
    for (guint i = 0; result->kind == RESULT_PROGRAM && i < result->sites->len; i++) {
        Site *site = result->sites->pdata[i];
        if (site->held > 0 && is_background(site) == background)
            g_ptr_array_add(sites, site);
    }
    return sites;
}

/* The page has more rows, and folds a stack under each. */
static void add_table(Document *document, const GPtrArray *sites, const Result *result,
                      bool on_page)
{
    const guint most = on_page ? ROWS_ON_PAGE : ROWS_IN_SUMMARY;
    const bool any_left = result_unreleased(result) > 0;
    document_table(document, any_left ? "llrrrrl" : "llrrrl",
                   (const char *const[]){"state", "what", "count", "bytes", "unused",
                                         any_left ? "never released" : "from", "from"});
    for (guint i = 0; i < MIN(sites->len, most); i++) {
        Site *site = sites->pdata[i];
        g_autofree char *frames = words_stack(&(Stack){.frames = site->frames}, MOST_FRAMES);
        add_row(document, site, result);
        if (on_page && *frames)
            document_code(document_folded(document_row_notes(document), false, "stack"), "",
                          frames);
    }
    if (sites->len > most)
        document_text(document, TONE_DIM, "%s has %u more.", on_page ? "run.json" : "report.html",
                      sites->len - most);
}

void inventory_add_summary(Document *document, const Result *result)
{
    if (result->watched && result->failure && result->failure->backtraces->len > 0) {
        g_autofree char *frames =
            words_stack(result->failure->backtraces->pdata[0], FRAMES_IN_SUMMARY);
        document_heading(document, "Where %s crashed", result->scenario);
        document_code(document, "", frames);
    }
    g_autoptr(GPtrArray) sites = listed(result, false);
    if (sites->len == 0)
        return;
    document_heading(document, "Alive in %s after its last work", result->scenario);
    add_table(document, sites, result, false);
}

static void add_curve(Chart *chart, const Site *site, const Result *result)
{
    const bool heap = site_is_heap(site);
    const SiteCurve *curve = &site->curve;
    const guint count = site_points(site);
    /* What grows after the last iteration shows only by the clock. */
    const double *iterations = (const double *)curve->iterations->data;
    const bool by_clock =
        !result_has_loop(result) || iterations[count - 2] == iterations[count - 1];
    g_autofree char *from = words_site(site);
    g_autofree char *title = g_strdup_printf("%s: %s", words_site_type(site), from);
    Panel *panel = chart_add_panel(chart, title, by_clock ? "seconds" : result->per,
                                   heap ? UNIT_BYTES : UNIT_COUNT);
    const Series series = {by_clock ? (const double *)curve->seconds->data : iterations,
                           (const double *)(heap ? curve->bytes : curve->held)->data, count};
    panel_add_line(panel, NULL, STROKE_CURVE, site_leaks_itself(site), series, 0);
}

void inventory_add_whole(Document *document, const Result *result)
{
    g_autoptr(GPtrArray) background = listed(result, true), foreground = listed(result, false);
    if (background->len + foreground->len == 0)
        return;
    document_heading(document, "Alive after its last work");
    Chart *chart = chart_new("What each place held", NULL, 2);
    for (guint i = 0; i < foreground->len && chart->panels->len < MOST_CURVES; i++)
        if (site_points(foreground->pdata[i]) > 2 && ((const Site *)foreground->pdata[i])->held > 1)
            add_curve(chart, foreground->pdata[i], result);
    add_table(document, foreground, result, true);
    if (background->len > 0)
        add_table(document_folded(document, false, "The heap of the driver and of libraries"),
                  background, result, true);
    document_chart(document, chart);
}
