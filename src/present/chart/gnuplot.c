#include "present/chart/drawing.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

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

static void batch_add(Batch *batch, Chart *chart, ImageFormat format, const char *separator)
{
    chart_script(batch->script, chart, format);
    g_string_append_printf(batch->script, "set print '-'\nprint '%s'\n", separator);
    g_ptr_array_add(batch->images, format == IMAGE_SVG ? &chart->svg : &chart->png);
}

/* Every SVG comes first, so that a gnuplot built without Cairo still draws those. */
static Batch batch_new(const GPtrArray *charts, guint first, guint stride, const char *separator)
{
    Batch batch = {g_string_new(NULL), g_ptr_array_new(), {-1, -1, -1}, 0};
    guint images = 0;
    for (ImageFormat format = IMAGE_SVG; format <= IMAGE_PNG; format++)
        for (guint i = 0; i < charts->len; i++) {
            Chart *chart = charts->pdata[i];
            if (chart->panels->len > 0 && (format == IMAGE_SVG || chart->wants_png) &&
                images++ % stride == first)
                batch_add(&batch, chart, format, separator);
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

static GBytes *read_stream(int stream)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(stream, FALSE, NULL);
    return file ? g_mapped_file_get_bytes(file) : g_bytes_new(NULL, 0);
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
    g_autoptr(GBytes) output = read_stream(batch->streams[STDOUT_FILENO]);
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
    g_autoptr(GBytes) complaints = read_stream(batch->streams[STDERR_FILENO]);
    gsize size;
    const char *data = g_bytes_get_data(complaints, &size);
    g_autofree char *text = g_strstrip(g_strndup(size ? data : "", size));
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
