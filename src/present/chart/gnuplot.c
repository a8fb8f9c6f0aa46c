/* Writes charts as gnuplot commands, and has the gnuplot program draw them. */
#include "present/chart/chart.h"

#include "present/document/escape.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* The layout, in pixels. A row holds a panel, with its title and key above and its x axis below. */
enum {
    WIDTH = 1100,
    MARGIN = 20,
    TITLE_HEIGHT = 34,
    SUBTITLE_HEIGHT = 26,
    FOOTER_HEIGHT = 30,
    PANEL_TITLE_HEIGHT = 32,
    KEY_LINE_HEIGHT = 18,
    BELOW_KEY = 10,
    PANEL_HEIGHT = 160,
    ONLY_PANEL_HEIGHT = 380,
    BELOW_PANEL = 46,
    LEAST_LEFT_OF_PANEL = 84,
    RIGHT_OF_PANEL = 38,
};

/* A key with more entries than this continues in another column. */
enum { MOST_KEY_LINES = 4 };

/* A label that is too long shrinks down to this size, and then takes a second line. */
enum { SMALLEST_FONT = 11 };

/* The usual width of a character, as a share of the font's size. */
static const double character_width = 0.56, bold_character_width = 0.66;

#define INK "'#1f2933'"
#define SOFT_INK "'#59636e'"

typedef struct {
    GString *script;
    const Chart *chart;
    int top; /* of the first row */
    int row_height;
    int panel_height;
    int height;
} Canvas;

typedef struct {
    double pixels; /* the font's size */
    const char *style;
    const char *colour;
} Font;

/* Cuts the text, which may be NULL, to about `room` pixels, and quotes it. */
static char *fitted_text(const char *text, double room, double pixels)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    const glong most = lround(room / (character_width * pixels));
    if (g_utf8_strlen(valid, -1) <= most)
        return escape_gnuplot(valid);
    g_autofree char *start = g_utf8_substring(valid, 0, most - 1);
    g_autofree char *cut = g_strconcat(start, "…", NULL);
    return escape_gnuplot(cut);
}

static void put_line(const Canvas *canvas, const char *text, int x, int y, int room, Font font)
{
    g_autofree char *quoted = fitted_text(text, room, font.pixels);
    g_string_append_printf(
        canvas->script,
        "set label %s at screen %.4f,%.4f font 'sans-serif%s,%g' textcolor rgb %s\n", quoted,
        (double)x / WIDTH, 1 - (double)y / canvas->height, font.style, font.pixels, font.colour);
}

static void put_label(const Canvas *canvas, const char *text, int x, int y, int room, Font font)
{
    if (!text || !*text)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    const glong length = g_utf8_strlen(valid, -1);
    const double width = *font.style ? bold_character_width : character_width;
    const double fitting = floor(room / (width * (double)length));
    font.pixels = CLAMP(fitting, SMALLEST_FONT, font.pixels);
    if (fitting >= SMALLEST_FONT) {
        put_line(canvas, valid, x, y, room, font);
        return;
    }
    const char *end = g_utf8_offset_to_pointer(valid, (glong)(room / (width * SMALLEST_FONT)));
    const char *space = g_strrstr_len(valid, end - valid, " ");
    end = space && space - valid > (end - valid) / 2 ? space + 1 : end;
    g_autofree char *first = g_strndup(valid, end - valid);
    put_line(canvas, first, x, y - 7, room, font);
    put_line(canvas, end, x, y + 6, room, font);
}

static void put_axis(GString *script, char name, const Axis *axis)
{
    g_string_append_printf(script, "set %crange [%.17g:%.17g]\nset %ctics (", name, axis->low,
                           axis->high, name);
    for (guint i = 0; i < axis->tick_count; i++)
        g_string_append_printf(script, "%s'%s' %.17g", i ? ", " : "", axis->ticks[i].label.text,
                               axis->ticks[i].at);
    g_string_append(script, ")\n");
}

/* Labels of neighbouring marks take turns at three heights, and lean towards the middle. */
static void put_marks(GString *script, const Panel *panel, const Axis *x)
{
    for (guint i = 0; i < panel->marks->len; i++) {
        const Mark *mark = panel->marks->pdata[i];
        g_autofree char *label = fitted_text(mark->label, WIDTH / 4.0, 11);
        const bool late = mark->x > (x->low + x->high) / 2;
        g_string_append_printf(
            script,
            "set arrow from first %.17g, graph 0 to first %.17g, graph 1 "
            "nohead dashtype 3 linecolor rgb " SOFT_INK "\n"
            "set label %s at first %.17g, graph %.2f %s front font 'sans-serif,11' "
            "textcolor rgb " SOFT_INK "\n",
            mark->x, mark->x, label, mark->x, 0.08 + 0.1 * (i % 3),
            late ? "right offset -0.5,0" : "left offset 0.5,0");
    }
}

static void put_style(GString *script, const Line *line)
{
    /* Okabe and Ito's colours, which readers with any colour vision can tell apart. */
    static const char *const palette[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#000000"};
    static const char *const strokes[] = {
        [STROKE_CURVE] = "lines linewidth 1.8",
        [STROKE_FIT] = "lines linewidth 2.2 dashtype (6,7)",
        [STROKE_POINTS] = "linespoints linewidth 1.5 pointtype 7 pointsize 0.6",
    };
    g_autofree char *label = fitted_text(line->label, 0.36 * WIDTH, 12);
    g_string_append_printf(script, "with %s linecolor rgb '%s' title %s", strokes[line->stroke],
                           palette[line->colour % G_N_ELEMENTS(palette)], label);
}

static void put_lines(GString *script, const Panel *panel, guint index)
{
    g_string_append(script, panel->lines->len ? "plot " : "plot NaN notitle");
    for (guint i = 0; i < panel->lines->len; i++) {
        g_string_append_printf(script, "%s$line_%u_%u ", i ? ", " : "", index, i);
        put_style(script, panel->lines->pdata[i]);
    }
    g_string_append_c(script, '\n');
}

/* Named, and ahead of the multiplot, inside which gnuplot 6 takes no data. */
static void put_data(GString *script, const Panel *panel, guint index)
{
    for (guint i = 0; i < panel->lines->len; i++) {
        const GArray *points = ((const Line *)panel->lines->pdata[i])->points;
        g_string_append_printf(script, "$line_%u_%u << END\n", index, i);
        for (guint k = 0; k < points->len; k++)
            g_string_append_printf(script, "%.15g %.15g\n", g_array_index(points, Point, k).x,
                                   g_array_index(points, Point, k).y);
        g_string_append(script, "END\n");
    }
}

/* The room for the labels of the y axis. */
static int left_of_panel(const Axis *y)
{
    glong longest = 0;
    for (guint i = 0; i < y->tick_count; i++)
        longest = MAX(longest, g_utf8_strlen(y->ticks[i].label.text, -1));
    return MAX(LEAST_LEFT_OF_PANEL, MARGIN + (int)ceil(longest * character_width * 12));
}

static void put_panel(const Canvas *canvas, guint index)
{
    GString *script = canvas->script;
    const Panel *panel = canvas->chart->panels->pdata[index];
    const int width = WIDTH / canvas->chart->columns;
    const int left = width * (index % canvas->chart->columns);
    const int top = canvas->top + canvas->row_height * (index / canvas->chart->columns);
    const int bottom = top + canvas->row_height - BELOW_PANEL;
    const Axis x = axis_x(panel), y = axis_y(panel);
    const double y_axis_at = (double)(left + left_of_panel(&y)) / WIDTH;
    g_string_append_printf(
        script, "set margins screen %.4f, screen %.4f, screen %.4f, screen %.4f\n", y_axis_at,
        (double)(left + width - RIGHT_OF_PANEL) / WIDTH, 1 - (double)bottom / canvas->height,
        1 - (double)(bottom - canvas->panel_height) / canvas->height);
    g_string_append_printf(script, "set key at screen %.4f,%.4f top left maxrows %d\n", y_axis_at,
                           1 - (double)(top + PANEL_TITLE_HEIGHT) / canvas->height, MOST_KEY_LINES);
    put_label(canvas, panel->title, left + MARGIN, top + MARGIN, width - MARGIN,
              (Font){13, " Bold", INK});
    g_autofree char *x_label = fitted_text(panel->x_label, width, 12);
    g_string_append_printf(script, "set xlabel %s offset 0,0.6 textcolor rgb " SOFT_INK "\n",
                           x_label);
    put_axis(script, 'x', &x);
    put_axis(script, 'y', &y);
    put_marks(script, panel, &x);
    put_lines(script, panel, index);
    g_string_append(script, "unset label\nunset arrow\n");
}

/* The font scales make a font's size its height in pixels on both terminals. */
static void put_terminal(const Canvas *canvas, ImageFormat format)
{
    g_string_append_printf(canvas->script,
                           "reset\nset encoding utf8\n"
                           "set terminal %s size %d,%d noenhanced background '#ffffff'\n"
                           "set border 3 linecolor rgb '#8c959f'\n"
                           "set tics out nomirror scale 0.4 textcolor rgb " SOFT_INK "\n"
                           "set xtics offset 0,0.2\n"
                           "set grid ytics linetype 1 linecolor rgb '#e6eaee'\n"
                           "set key Left reverse samplen 2.5 textcolor rgb " INK "\n"
                           "set clip two\nset multiplot\n",
                           format == IMAGE_SVG
                               ? "svg font 'sans-serif,12' dashlength 1.2"
                               : "pngcairo font 'sans-serif,12' fontscale 0.75 dashlength 1.5",
                           WIDTH, canvas->height);
}

/* The keys lie above the panels, so that none covers a line. All get the room of the longest. */
static int key_height(const Chart *chart)
{
    int most = 0;
    for (guint p = 0; p < chart->panels->len; p++) {
        const GPtrArray *lines = ((const Panel *)chart->panels->pdata[p])->lines;
        int labels = 0;
        for (guint i = 0; i < lines->len; i++)
            labels += ((const Line *)lines->pdata[i])->label != NULL;
        most = MAX(most, labels);
    }
    return MIN(most, MOST_KEY_LINES) * KEY_LINE_HEIGHT + BELOW_KEY;
}

void chart_script(GString *script, const Chart *chart, ImageFormat format)
{
    const guint rows = (chart->panels->len + chart->columns - 1) / chart->columns;
    const int top = (chart->title ? TITLE_HEIGHT : 0) + (chart->subtitle ? SUBTITLE_HEIGHT : 0);
    const int panel_height = chart->panels->len == 1 ? ONLY_PANEL_HEIGHT : PANEL_HEIGHT;
    const int row_height = PANEL_TITLE_HEIGHT + key_height(chart) + panel_height + BELOW_PANEL;
    const Canvas canvas = {
        script,     chart,        top,
        row_height, panel_height, top + rows * row_height + (chart->footer ? FOOTER_HEIGHT : 0)};
    const int room = WIDTH - 2 * MARGIN;
    for (guint i = 0; i < chart->panels->len; i++)
        put_data(script, chart->panels->pdata[i], i);
    put_terminal(&canvas, format);
    put_label(&canvas, chart->title, MARGIN, 24, room, (Font){18, " Bold", INK});
    put_label(&canvas, chart->subtitle, MARGIN, top - 11, room, (Font){14, "", INK});
    put_label(&canvas, chart->footer, MARGIN, canvas.height - 14, room, (Font){11, "", SOFT_INK});
    for (guint i = 0; i < chart->panels->len; i++)
        put_panel(&canvas, i);
    g_string_append(script, "unset multiplot\nunset output\n");
}

enum { MOST_PROCESSES = 8, STREAMS = 3 };

/* One gnuplot process. Its streams are files in memory: no pipe can fill, and nothing is left
 * behind when clleak is killed. */
typedef struct {
    GString *script;
    GPtrArray *images; /* GBytes **: where each image goes, in the order drawn */
    int streams[STREAMS];
    GPid pid;
} Batch;

bool gnuplot_is_installed(void)
{
    g_autofree char *program = g_find_program_in_path("gnuplot");
    return program;
}

/* Every SVG comes first, so that a gnuplot built without Cairo still draws those. */
static Batch batch_new(const GPtrArray *charts, guint first, guint stride, const char *separator)
{
    Batch batch = {g_string_new(NULL), g_ptr_array_new(), {-1, -1, -1}, 0};
    guint images = 0;
    for (ImageFormat format = IMAGE_SVG; format <= IMAGE_PNG; format++)
        for (guint i = 0; i < charts->len; i++) {
            Chart *chart = charts->pdata[i];
            const bool is_wanted =
                chart->panels->len > 0 && (format == IMAGE_SVG || chart->wants_png);
            if (!is_wanted || images++ % stride != first)
                continue;
            chart_script(batch.script, chart, format);
            g_string_append_printf(batch.script, "set print '-'\nprint '%s'\n", separator);
            g_ptr_array_add(batch.images, format == IMAGE_SVG ? &chart->svg : &chart->png);
        }
    return batch;
}

static void batch_clear(Batch *batch)
{
    g_string_free(batch->script, TRUE);
    g_ptr_array_unref(batch->images);
    for (size_t i = 0; i < STREAMS; i++)
        if (batch->streams[i] >= 0)
            close(batch->streams[i]);
}

static bool batch_start(Batch *batch, GError **error)
{
    for (size_t i = 0; i < STREAMS; i++)
        if ((batch->streams[i] = memfd_create("gnuplot", MFD_CLOEXEC)) < 0)
            return fail(error, STATUS_UNABLE, "%s", g_strerror(errno));
    if (pwrite(batch->streams[STDIN_FILENO], batch->script->str, batch->script->len, 0) !=
        (ssize_t)batch->script->len)
        return fail(error, STATUS_UNABLE, "no room for its script");
    /* Unless the script is named, gnuplot reads it one byte at a time. */
    const char *const argv[] = {"gnuplot", "--default-settings", "/proc/self/fd/0", NULL};
    return g_spawn_async_with_fds(
        NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
        &batch->pid, batch->streams[STDIN_FILENO], batch->streams[STDOUT_FILENO],
        batch->streams[STDERR_FILENO], error);
}

/* Over a third of gnuplot's SVG is empty groups, default attributes and meaningless tooltips. */
static void shrink_svg(GBytes **svg)
{
    g_autoptr(GRegex) waste =
        g_regex_new("<g [^>\n]*>\n</g>\n|<title>[^<]*</title>| stroke-linecap=\"butt\" "
                    "stroke-linejoin=\"miter\"(?=>\n)",
                    G_REGEX_RAW, 0, NULL);
    char *small = g_regex_replace_literal(waste, g_bytes_get_data(*svg, NULL),
                                          g_bytes_get_size(*svg), 0, "", 0, NULL);
    g_bytes_unref(*svg);
    *svg = g_bytes_new_take(small, strlen(small));
}

/* Returns whether all images were there. */
static bool take_images(const Batch *batch, const char *separator)
{
    g_autoptr(GMappedFile) file =
        g_mapped_file_new_from_fd(batch->streams[STDOUT_FILENO], FALSE, NULL);
    if (!file)
        return false;
    g_autoptr(GBytes) output = g_mapped_file_get_bytes(file);
    gsize size, start = 0;
    const char *data = g_bytes_get_data(output, &size);
    for (guint i = 0; i < batch->images->len; i++) {
        const char *end =
            start < size ? memmem(data + start, size - start, separator, strlen(separator)) : NULL;
        if (!end || end == data + start)
            return false;
        *(GBytes **)batch->images->pdata[i] =
            g_bytes_new_from_bytes(output, start, end - data - start);
        start = end - data + strlen(separator) + strlen("\n");
    }
    return true;
}

static bool batch_finish(const Batch *batch, const char *separator, GError **error)
{
    while (waitpid(batch->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    if (take_images(batch, separator))
        return true;
    g_autofree char *complaints =
        read_system_file("/proc/self/fd/%d", batch->streams[STDERR_FILENO]);
    g_autofree char *text = g_strstrip(g_strdup(complaints ? complaints : ""));
    char *last_line = strrchr(text, '\n');
    return fail(error, STATUS_UNABLE, "%s",
                *text ? g_strchug(last_line ? last_line : text) : "it stopped early");
}

void gnuplot_draw(const GPtrArray *charts)
{
    static bool told;
    if (charts->len == 0 || told)
        return;
    if ((told = !gnuplot_is_installed())) {
        notice("gnuplot is not installed, so there are no plots. To draw them, copy the run to a "
               "machine that has it, and use `clleak report` there");
        return;
    }
    const guint count = MIN(g_get_num_processors(), MOST_PROCESSES);
    g_autofree char *separator = g_uuid_string_random();
    g_autoptr(GError) error = NULL;
    Batch batches[MOST_PROCESSES];
    for (guint i = 0; i < count; i++) {
        batches[i] = batch_new(charts, i, count, separator);
        if (batches[i].images->len > 0)
            batch_start(&batches[i], error ? NULL : &error);
    }
    for (guint i = 0; i < count; i++) {
        if (batches[i].pid)
            batch_finish(&batches[i], separator, error ? NULL : &error);
        batch_clear(&batches[i]);
    }
    for (guint i = 0; i < charts->len; i++)
        if (((Chart *)charts->pdata[i])->svg)
            shrink_svg(&((Chart *)charts->pdata[i])->svg);
    if (error)
        notice("gnuplot failed, so plots are missing: %s", error->message);
}
