#include "present/run/inventory.h"

#include "present/origin_words.h"
#include "present/stack_words.h"
#include "present/words.h"

enum { ROWS_IN_SUMMARY = 8, ROWS_ON_PAGE = 100, MOST_CURVES = 12, MOST_FRAMES = 40 };

static Tone tone_of(const Origin *origin)
{
    const Growth growth = origin_growth(origin);
    return origin_leaks_itself(origin)     ? TONE_BAD
           : growth == GROWTH_INCONCLUSIVE ? TONE_WARN
                                           : TONE_DIM;
}

static void add_row(Document *document, const Origin *origin)
{
    const bool heap = origin_is_heap(origin);
    document_cell(document, tone_of(origin), hold_names[origin->hold]);
    document_cell(document, TONE_PLAIN, words_origin_type(origin));
    document_cell(document, TONE_PLAIN, figure_number((double)origin->held).text);
    document_cell(document, TONE_PLAIN,
                  origin->bytes ? figure_size((double)origin->bytes).text : "");
    document_cell(document, TONE_PLAIN, heap ? "" : figure_number((double)origin->unused).text);
    document_cell_take(document, TONE_PLAIN, words_origin(origin));
}

/* What the driver or an interpreter holds once is nothing that the user can act on. */
static bool is_background(const Origin *origin)
{
    const Frame *frame = stack_culprit(&(Stack){.frames = origin->frames});
    return origin_is_heap(origin) && tone_of(origin) == TONE_DIM &&
           (origin->place == PLACE_OPENCL || !frames_first_own(origin->frames) ||
            frame_is(frame, FRAME_LANGUAGE_RUNTIME) || origin->bytes < LEAST_LARGE_HEAP);
}

/* The origins are borrowed. */
static GPtrArray *listed(const Result *result, bool with_background)
{
    GPtrArray *origins = g_ptr_array_new();
    for (guint i = 0; result->watched && i < result->watched->origins->len; i++) {
        Origin *origin = result->watched->origins->pdata[i];
        if (origin->held > 0 && (with_background || !is_background(origin)))
            g_ptr_array_add(origins, origin);
    }
    return origins;
}

static void begin_table(Document *document)
{
    document_table(document, "llrrrl",
                   (const char *const[]){"state", "what", "count", "bytes", "unused", "from"});
}

void inventory_add_summary(Document *document, const Result *result)
{
    g_autoptr(GPtrArray) origins = listed(result, false);
    if (origins->len == 0)
        return;
    document_heading(document, "Alive in %s after its last work", result->scenario);
    begin_table(document);
    for (guint i = 0; i < MIN(origins->len, ROWS_IN_SUMMARY); i++)
        add_row(document, origins->pdata[i]);
    if (origins->len > ROWS_IN_SUMMARY)
        document_text(document, TONE_DIM, "report.html has %u more.",
                      origins->len - ROWS_IN_SUMMARY);
}

static void add_curve(Chart *chart, const Origin *origin, const Result *result)
{
    const bool heap = origin_is_heap(origin);
    const OriginCurve *curve = &origin->curve;
    const guint count = origin_points(origin);
    /* What grows after the last iteration shows only by the clock. */
    const double *iterations = (const double *)curve->iterations->data;
    const bool by_clock =
        !result_has_loop(result) || iterations[count - 2] == iterations[count - 1];
    g_autofree char *from = words_origin(origin);
    g_autofree char *title = g_strdup_printf("%s: %s", words_origin_type(origin), from);
    Panel *panel = chart_add_panel(chart, title, by_clock ? "seconds" : result->per,
                                   heap ? UNIT_BYTES : UNIT_COUNT);
    const Series series = {by_clock ? (const double *)curve->seconds->data : iterations,
                           (const double *)(heap ? curve->bytes : curve->held)->data, count};
    panel_add_line(panel, NULL, STROKE_CURVE, origin_leaks_itself(origin), series, 0);
}

static void add_rows_with_stacks(Document *document, const GPtrArray *origins)
{
    begin_table(document);
    for (guint i = 0; i < MIN(origins->len, ROWS_ON_PAGE); i++) {
        Origin *origin = origins->pdata[i];
        g_autofree char *frames = words_stack(&(Stack){.frames = origin->frames}, MOST_FRAMES);
        add_row(document, origin);
        if (*frames)
            document_code(document_folded(document_row_notes(document), false, "stack"), "",
                          frames);
    }
    if (origins->len > ROWS_ON_PAGE)
        document_text(document, TONE_DIM, "run.json has %u more.", origins->len - ROWS_ON_PAGE);
}

void inventory_add_whole(Document *document, const Result *result)
{
    g_autoptr(GPtrArray) origins = listed(result, true), foreground = listed(result, false);
    if (origins->len == 0)
        return;
    document_heading(document, "Alive after its last work");
    Chart *chart = chart_new("What each place held", NULL, 2);
    for (guint i = 0; i < foreground->len && chart->panels->len < MOST_CURVES; i++)
        if (origin_points(foreground->pdata[i]) > 2 &&
            ((const Origin *)foreground->pdata[i])->held > 1)
            add_curve(chart, foreground->pdata[i], result);
    add_rows_with_stacks(document, foreground);
    for (guint i = 0; i < foreground->len; i++)
        g_ptr_array_remove(origins, foreground->pdata[i]);
    if (origins->len > 0)
        add_rows_with_stacks(
            document_folded(document, false, "The heap of the driver and of libraries"), origins);
    document_chart(document, chart);
}
