#include "store/store.h"

#include <string.h>

enum { LARGEST_SOURCE = 16 << 20 };

/* `run` is NULL for a file that the user named; otherwise `path` is relative to the run. */
static char *read_text(const Run *run, const char *path, GError **error)
{
    g_autofree char *real = run ? store_path(run, path, error) : g_strdup(path);
    return real ? read_file(real, LARGEST_SOURCE, NULL, error) : NULL;
}

static char *kernel_path(const Run *run, const char *dir, const char *name)
{
    g_autofree char *beside = g_strdup_printf("%s/%s.cl", dir, name);
    g_autofree char *relative = g_strdup_printf("share/clleak/kernels/%s.cl", name);
    g_autofree char *built_in = installed_path(relative);
    const bool use_built_in = !run && !g_file_test(beside, G_FILE_TEST_EXISTS) &&
                              g_file_test(built_in, G_FILE_TEST_EXISTS);
    return g_strdup(use_built_in ? built_in : beside);
}

static bool read_kernels(Source *source, const Run *run, const char *dir, GError **error)
{
    g_autoptr(GRegex) declaration =
        g_regex_new("^\\s*extern\\s+const\\s+char\\s+(\\w+)_cl\\s*\\[\\s*\\]\\s*;",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(declaration, source->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        KernelSource *kernel = g_new0(KernelSource, 1);
        g_ptr_array_add(source->kernels, kernel);
        kernel->name = g_match_info_fetch(match, 1);
        g_autofree char *path = kernel_path(run, dir, kernel->name);
        kernel->text = read_text(run, path, error);
        if (!kernel->text)
            return false;
    }
    return true;
}

Source *source_load(const Run *run, const char *path, GError **error)
{
    g_autoptr(Source) source = source_new();
    source->file_name = g_path_get_basename(path);
    source->text = read_text(run, path, error);
    g_autofree char *dir = g_path_get_dirname(path);
    return source->text && read_kernels(source, run, dir, error) ? g_steal_pointer(&source) : NULL;
}

Source *source_read(const char *path, GError **error)
{
    return source_load(NULL, path, error);
}

static char *source_checksum(const Source *source)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)source->text, -1);
    for (guint i = 0; i < source->kernels->len; i++) {
        const KernelSource *kernel = source->kernels->pdata[i];
        g_checksum_update(sum, (const guchar *)kernel->text, -1);
    }
    return g_strdup(g_checksum_get_string(sum));
}

static bool write_source(const Source *source, const char *path, GError **error)
{
    g_autofree char *dir = g_path_get_dirname(path);
    for (guint i = 0; i < source->kernels->len; i++) {
        const KernelSource *kernel = source->kernels->pdata[i];
        g_autofree char *kernel_file = g_strdup_printf("%s/%s.cl", dir, kernel->name);
        if (!write_file(kernel_file, kernel->text, -1, error))
            return false;
    }
    return write_file(path, source->text, -1, error);
}

bool source_store(const Source *source, const Run *run, Result *result, GError **error)
{
    g_autofree char *name = text_file_name(result->scenario);
    g_free(result->source_sha256);
    result->source_sha256 = source_checksum(source);
    /* Names that differ only in odd characters share a file name, and must not share a file. */
    const int digits = strcmp(name, result->scenario) == 0 ? 0 : 8;
    const char *extension = g_str_has_suffix(source->file_name, ".c") ? "c" : "cpp";
    g_free(result->source);
    result->source = g_strdup_printf("sources/%s%.*s/%s.%s", name, digits, result->source_sha256,
                                     name, extension);
    g_autofree char *path = g_build_filename(run->dir, result->source, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) || write_source(source, path, error);
}

/* Each line of the value, which may be NULL, becomes "// KEY: LINE". */
static void add_fact(GString *text, const char *key, const char *value)
{
    g_auto(GStrv) lines = g_strsplit(value ? value : "", "\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(text, "// %s:%s%s\n", key, **line ? " " : "", *line);
}

static char *read_fact(char *const *lines, const char *key)
{
    g_autofree char *prefix = g_strdup_printf("// %s:", key);
    g_autoptr(GString) value = g_string_new(NULL);
    for (; *lines; lines++) {
        const char *rest = g_str_has_prefix(*lines, prefix) ? *lines + strlen(prefix) : NULL;
        if (rest)
            g_string_append_printf(value, "%s\n", rest + (*rest == ' '));
    }
    return value->len > 0 ? g_utf8_make_valid(value->str, (gssize)value->len - 1) : NULL;
}

char *source_with_facts(const char *code, const Result *facts)
{
    GString *text = g_string_new(code);
    g_autofree char *calls = g_strjoinv(" ", facts->calls);
    g_string_append(text, "\n" SOURCE_FACTS_HEADING);
    add_fact(text, "calls", calls);
    add_fact(text, "premise", facts->premise);
    add_fact(text, "kernels", facts->has_own_kernels ? "the application's" : NULL);
    add_fact(text, "listing", facts->listing);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    add_fact(text, "sha256", checksum);
    return g_string_free(text, FALSE);
}

void source_take_facts(const Source *source, Result *result)
{
    const char *comment = g_strrstr(source->text, SOURCE_FACTS_HEADING);
    const char *last = comment ? g_strrstr(comment, "// sha256: ") : NULL;
    if (!last)
        return;
    g_autofree char *checksum =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, source->text, last - source->text);
    g_autofree char *stated = g_strstrip(g_strdup(strchr(last, ':') + 1));
    if (!g_str_equal(stated, checksum))
        return;
    g_auto(GStrv) lines = g_strsplit(comment, "\n", -1);
    g_autofree char *calls = read_fact(lines, "calls"), *kernels = read_fact(lines, "kernels");
    result->calls = g_strsplit(calls ? calls : "", " ", -1);
    result->premise = read_fact(lines, "premise");
    result->listing = read_fact(lines, "listing");
    result->has_own_kernels = kernels != NULL;
}
