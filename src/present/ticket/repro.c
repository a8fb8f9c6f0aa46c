#include "present/ticket/ticket.h"

#include "analysis/ticket/ticket.h"
#include "present/words.h"
#include "util/util.h"

#include <string.h>

enum { LARGEST_HEADER = 1 << 20 };

static char *introduction(const Repro *repro, const Run *run, const Result *result)
{
    g_autofree char *scenario = words_scenario(result);
    g_autofree char *driver = words_driver(result);
    g_autofree char *sentence = words_sentence(result);
    g_auto(GStrv) words = repro_build_command(repro, run, result);
    g_autoptr(GString) build = g_string_new(NULL);
    shell_add_all(build, words);
    g_autofree char *subject = g_strdup_printf("%s on %s", scenario, words_or(driver, "OpenCL"));
    g_autofree char *subject_line = paste_comment_text(subject);
    g_autofree char *sentence_line = paste_comment_text(sentence);
    g_autofree char *build_line = paste_comment_text(build->str);
    return g_strdup_printf(
        "/* %s\n * %s\n *\n *     %s\n *     ./a.out [ITERATIONS]\n *\n"
        " * Exits 1 %s, 0 %s and 125 where it cannot tell, to suit `git bisect run`.\n"
        " * The OpenCL calls in question are under \"The scenario\", below its helpers. They run\n"
        " * in a child process, so tell gdb to `set follow-fork-mode child`. */\n\n",
        subject_line, sentence_line, build_line,
        repro->settings.metric ? "for a leak" : "if that recurs",
        repro->settings.metric ? "for none" : "if not");
}

static void define_goal(GString *out, const ReproSettings *settings, Verdict verdict)
{
    const MetricInfo *metric = settings->metric;
    if (!metric) {
        g_string_append_printf(
            out, "#define REPRO_FAILURE REPRO_%s\n#define REPRO_ERROR_CODE %s%d%s\n",
            verdict == VERDICT_CRASH     ? "CRASH"
            : verdict == VERDICT_TIMEOUT ? "HANG"
                                         : "ERROR",
            settings->error_code ? "(" : "", settings->error_code, settings->error_code ? ")" : "");
        return;
    }
    g_string_append_printf(
        out,
        "#define REPRO_METRIC \"%s%s\"\n#define REPRO_READ repro_%s\n"
        "#define REPRO_LEAST_RATE %.3g /* per iteration; slower growth is no leak */\n",
        metric->noun, metric->unit == UNIT_BYTES ? ", in bytes" : "", metric->name,
        settings->least_rate);
}

static char *definitions(const ReproSettings *settings, const Result *result)
{
    GString *out = g_string_new("#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n\n");
    /* The driver does not know the " #2" that tells two devices of one name apart. */
    g_auto(GStrv) device = g_regex_split_simple(" #\\d+$", words_or(result->device, " "), 0, 0);
    paste_define_text(out, "PLATFORM", words_or(result->family, ""), "");
    paste_define_text(out, "DEVICE", words_or(device[0], ""), " /* or else the first */");
    g_string_append_printf(
        out,
        "#define REPRO_ITERATIONS %" G_GUINT64_FORMAT "\n"
        "#define REPRO_FRESH_CONTEXT %s /* setup and teardown in every iteration? */\n"
        "#define REPRO_TIMEOUT %u /* seconds for one iteration */\n",
        settings->iterations, settings->fresh_context ? "true" : "false", settings->timeout);
    define_goal(out, settings, result->verdict);
    return g_string_free(out, FALSE);
}

static char *harness(const ReproSettings *settings, const Source *source, GError **error)
{
    const char *guard = !settings->metric && strstr(source->text, "guard_freed")
                            ? "quarantine.c repro_guard.h"
                            : "repro_no_guard.h";
    static const char *const meters[METRIC_ROWS] = {
        [METRIC_HEAP] = "repro_mallinfo.h repro_heap.h repro_leak.h",
        [METRIC_RSS] = "repro_status.h repro_rss.h repro_leak.h",
        [METRIC_MAPPED] = "repro_mallinfo.h repro_status.h repro_mapped.h repro_leak.h",
        [METRIC_THREADS] = "repro_status.h repro_threads.h repro_leak.h",
        [METRIC_UNNAMED] = "repro_status.h repro_unnamed.h repro_leak.h",
        [METRIC_CHILDREN] = "repro_children.h repro_leak.h",
        [METRIC_CHILD_RSS] = "repro_children.h repro_leak.h",
        [METRIC_FDS] = "repro_fds.h repro_leak.h",
        [METRIC_MAPPINGS] = "repro_mappings.h repro_leak.h",
        [METRIC_DEVICE] =
            "repro_device.h device_sources.h device_nvml.c device_drm.c device.c repro_leak.h",
    };
    const char *goal =
        settings->metric ? meters[settings->metric - metric_table] : "repro_failure.h";
    g_autofree char *list = g_strjoin(" ", guard, "repro_child.h", goal, "repro_main.c", NULL);
    return paste_templates(list, error);
}

static void add_section(GString *out, const char *title, const char *code)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(code + strspn(code, "\n")));
    g_string_append_printf(out, "\n/* ======== %s ======== */\n\n%s\n", title, trimmed);
}

/* The header stands in for the line that includes it. Directives above that line may configure the
 * header, so they stay above it. */
static void add_scenario(GString *out, const Source *source, const char *header)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^\xef\xbb\xbf|^[ \\t]*#[ \\t]*include[ \\t]*[<\"]clleak/scenario.h[>\"]", source->text,
        G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    char **rest = parts + (parts[0] && g_str_has_prefix(source->text, "\xef\xbb\xbf"));
    if (rest[0] && rest[1] && strchr(rest[0], '#'))
        add_section(out, "The scenario's first lines", *rest++);
    add_section(out, "The scenario's helpers", header);
    g_autofree char *kernels = source_kernel_definitions(source);
    g_autofree char *code = g_strjoinv("", rest);
    if (*kernels)
        add_section(out, "Its kernels", kernels);
    add_section(out, "The scenario", code);
}

static char *needed_helpers(const char *header, const Source *source)
{
    const char *kernel_part = strstr(header, "/* The rest is for scenarios that launch one kernel");
    const bool launches = g_regex_match_simple("clleak_(open_kernel|launch|verify)|CLLEAK_ITEMS",
                                               source->text, G_REGEX_RAW, 0);
    return launches || !kernel_part
               ? g_strdup(header)
               : g_strdup_printf("%.*s#endif\n", (int)(kernel_part - header), header);
}

bool repro_compose(Ticket *ticket, GError **error)
{
    const Source *source = ticket->source;
    Repro *repro = &ticket->repro;
    repro->file_name = g_str_has_suffix(source->file_name, ".c") ? "repro.c" : "repro.cpp";
    repro->settings = repro_settings(ticket->run, ticket->result);
    if (repro_short_fits(ticket))
        return repro_short_compose(ticket, error);
    g_autofree char *path = installed_path("include/clleak/scenario.h");
    g_autofree char *header = read_file(path, LARGEST_HEADER, NULL, error);
    g_autofree char *tail = header ? harness(&repro->settings, source, error) : NULL;
    if (!tail)
        return false;
    g_autofree char *settings = definitions(&repro->settings, ticket->result);

    GString *code = g_string_new(settings);
    g_autofree char *helpers = needed_helpers(header, source);
    add_scenario(code, source, helpers);
    add_section(code, "Running it: the same for any scenario", tail);
    repro->text = code->str; /* the introduction's build command depends on it */
    g_autofree char *comment = introduction(repro, ticket->run, ticket->result);
    repro->text = g_string_free(g_string_prepend(code, comment), FALSE);
    return true;
}
