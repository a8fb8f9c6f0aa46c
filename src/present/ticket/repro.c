/* The reproducer: one C file, made of the scenario and the templates. */
#include "present/ticket/ticket.h"

#include "analysis/ticket/ticket.h"
#include "present/words.h"
#include "util/util.h"

#include <string.h>

enum { LARGEST_TEMPLATE = 1 << 20 };

/* C files that are being joined into one. */
typedef struct {
    /* The names to keep, of the blocks from "#if PART_NAME" to "#endif". */
    const char *const *parts;
    GString *includes; /* of system headers, each once; the files' own are dropped */
    GString *body;
} Paste;

static bool names_a_kept_part(const Paste *paste, const char *condition)
{
    g_auto(GStrv) names = g_regex_split_simple("(?:#if| \\|\\|) PART_", condition, 0, 0);
    for (char **name = names; *name; name++)
        if (g_strv_contains(paste->parts, *name))
            return true;
    return false;
}

static void paste_line(Paste *paste, const char *line)
{
    const GString *body = paste->body;
    const bool repeats_blank = !*line && (body->len == 0 || g_str_has_suffix(body->str, "\n\n"));
    if (g_str_has_prefix(line, "#include <") && !strstr(paste->includes->str, line))
        g_string_append_printf(paste->includes, "%s\n", line);
    else if (!g_str_has_prefix(line, "#include ") && !repeats_blank)
        g_string_append_printf(paste->body, "%s\n", line);
}

/* Spaces separate the names of the installed templates. */
static bool paste_templates(Paste *paste, const char *list, GError **error)
{
    g_autofree char *dir = installed_path("share/clleak/templates");
    g_auto(GStrv) names = g_strsplit(list, " ", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(dir, *name, NULL);
        g_autofree char *text = read_file(path, LARGEST_TEMPLATE, NULL, error);
        if (!text)
            return false;
        g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
        bool is_kept = true;
        for (char **line = lines; *line; line++) {
            if (g_str_has_prefix(*line, "#if PART_"))
                is_kept = names_a_kept_part(paste, *line);
            else if (g_str_equal(*line, "#endif /* PART */"))
                is_kept = true;
            else if (is_kept)
                paste_line(paste, *line);
        }
    }
    return true;
}

/* One line that can neither end a comment, open one, nor splice the next line on. */
static char *comment_text(const char *text)
{
    g_autofree char *line = text_one_line(text);
    GString *safe = g_string_new(line);
    g_string_replace(safe, "*/", "* /", 0);
    g_string_replace(safe, "/*", "/ *", 0);
    g_string_replace(safe, "?\?/", "?? /", 0);
    if (g_str_has_suffix(safe->str, "\\"))
        g_string_append_c(safe, '.');
    return g_string_free(safe, FALSE);
}

static void define_text(GString *out, const char *name, const char *text, const char *comment)
{
    g_autofree char *escaped = text_c_escaped(text);
    g_string_append_printf(out, "#define REPRO_%s \"%s\"%s\n", name, escaped, comment);
}

static char *introduction(const Repro *repro, const Run *run, const Result *result)
{
    g_autofree char *scenario = words_scenario(result);
    g_autofree char *driver = words_driver(result);
    g_autofree char *sentence = words_sentence(result);
    g_auto(GStrv) words = repro_build_command(repro, run, result);
    g_autoptr(GString) build = g_string_new(NULL);
    shell_add_all(build, words);
    g_autofree char *subject = g_strdup_printf("%s on %s", scenario, words_or(driver, "OpenCL"));
    g_autofree char *subject_line = comment_text(subject);
    g_autofree char *sentence_line = comment_text(sentence);
    g_autofree char *build_line = comment_text(build->str);
    return g_strdup_printf(
        "/* %s\n * %s\n *\n *     %s\n *     ./a.out [ITERATIONS]\n *\n"
        " * Exits 1 %s, 0 %s and 125 where it cannot tell, to suit `git bisect run`.\n"
        " * With REPRO_TEST=1 it is a regression test, which any crash, hang or error fails.\n"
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

static GString *definitions(const ReproSettings *settings, const Result *result)
{
    GString *out = g_string_new("#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n\n");
    /* The driver does not know the " #2" that tells two devices of one name apart. */
    g_auto(GStrv) device = g_regex_split_simple(" #\\d+$", words_or(result->device, " "), 0, 0);
    define_text(out, "PLATFORM", words_or(result->family, ""), "");
    define_text(out, "DEVICE", words_or(device[0], ""), " /* or else the first */");
    g_string_append_printf(
        out,
        "#define REPRO_ITERATIONS %" G_GUINT64_FORMAT "\n"
        "#define REPRO_FRESH_CONTEXT %s /* setup and teardown in every iteration? */\n"
        "#define REPRO_TIMEOUT %u /* seconds for one iteration */\n",
        settings->iterations, settings->fresh_context ? "true" : "false", settings->timeout);
    define_goal(out, settings, result->verdict);
    return out;
}

static void add_section(GString *out, const char *title, const char *code)
{
    g_autofree char *trimmed = g_strchomp(g_strdup(code + strspn(code, "\n")));
    g_string_append_printf(out, "\n/* ======== %s ======== */\n\n%s\n", title, trimmed);
}

/* The header stands in for the line that includes it. Directives above that line may configure the
 * header, so they stay above it. */
static void add_scenario(GString *out, const Source *source, const char *header, bool is_find)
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
    char *facts = is_find ? g_strrstr(code, SOURCE_FACTS_HEADING) : NULL;
    if (facts)
        *facts = '\0';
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

/* The scenario's own source, between clleak/scenario.h and a main that suits any scenario. */
static bool compose_long(Ticket *ticket, Paste *paste, GError **error)
{
    Repro *repro = &ticket->repro;
    const MetricInfo *metric = repro->settings.metric;
    const char *templates =
        g_strv_contains(paste->parts, "guard") ? "quarantine.c long.c"
        : metric == &metric_table[METRIC_DEVICE]
            ? "meters.h device_sources.h device_nvml.c device_drm.c device.c rule.h long.c"
            : "meters.h rule.h long.c";
    g_autofree char *path = installed_path("include/clleak/scenario.h");
    g_autofree char *header = read_file(path, LARGEST_TEMPLATE, NULL, error);
    if (!header || !paste_templates(paste, templates, error))
        return false;

    GString *code = definitions(&repro->settings, ticket->result);
    g_autofree char *helpers = needed_helpers(header, ticket->source);
    g_autofree char *harness = g_strjoin("\n", paste->includes->str, paste->body->str, NULL);
    add_scenario(code, ticket->source, helpers, ticket->result->calls != NULL);
    add_section(code, "Running it: the same for any scenario", harness);
    repro->text = code->str; /* the introduction's build command depends on it */
    g_autofree char *comment = introduction(repro, ticket->run, ticket->result);
    repro->text = g_string_free(g_string_prepend(code, comment), FALSE);
    return true;
}

/* The short form takes the platform's first device, has no teardown, and knows a crash by its
 * signal. */
static bool fits_short_form(const Ticket *ticket)
{
    const Result *result = ticket->result;
    const Device *device = run_device(ticket->run, result);
    const MetricInfo *metric = ticket->repro.settings.metric;
    if (!result->listing || (device && device->index > 0))
        return false;
    if (metric)
        return metric == &metric_table[METRIC_HEAP];
    return result->failure->phase < PHASE_TEARDOWN &&
           (result->failure->signal || result->verdict == VERDICT_TIMEOUT);
}

/* A sequence that clleak made, as plain OpenCL C with the calls at the top. */
static bool compose_short(Ticket *ticket, Paste *paste, GError **error)
{
    const Result *result = ticket->result;
    const ReproSettings *settings = &ticket->repro.settings;
    paste_line(paste, "#include <CL/cl.h>");
    if (strstr(result->listing, "pthread_"))
        paste_line(paste, "#include <pthread.h>");
    if (!paste_templates(paste, "rule.h short.c", error))
        return false;

    g_autofree char *title = claims_title(result);
    g_autofree char *title_line = comment_text(title);
    GString *code = g_string_new(NULL);
    g_string_printf(
        code,
        "/* %s\n * cc repro.c -lOpenCL && ./a.out [ITERATIONS]; exits 1 %s, else 125. */\n"
        "#define CL_TARGET_OPENCL_VERSION 300\n#define CL_USE_DEPRECATED_OPENCL_1_2_APIS\n",
        title_line, settings->metric ? "for a leak, 0 for none" : "if that recurs, 0 if not");
    for (CallId call = (CallId)FIRST_CALL; call < CALL_IDS; call++) {
        g_autofree char *use = g_strconcat(call_names[call], "(", NULL);
        if (strstr(result->listing, use))
            source_allow_deprecated(code, call);
    }
    g_string_append_printf(code,
                           "%s\n#define CHECK(status) "
                           "((status) ? _exit(getenv(\"REPRO_TEST\") ? 1 : 125) : (void)0)\n"
                           "static cl_platform_id platform;\nstatic cl_device_id device;\n%s\n\n"
                           "#define REPRO_ITERATIONS %" G_GUINT64_FORMAT "\n",
                           paste->includes->str, result->listing, settings->iterations);
    define_text(code, "PLATFORM", words_or(result->family, ""), "");
    if (settings->metric)
        g_string_append_printf(code, "#define REPRO_LEAST_RATE %.3g /* bytes per iteration */\n",
                               settings->least_rate);
    else
        g_string_append_printf(code,
                               "#define REPRO_TIMEOUT %u /* seconds */\n#define REPRO_HANGS %d\n\n",
                               settings->timeout, result->verdict == VERDICT_TIMEOUT);
    g_string_append_printf(code, "%s\n", g_strchomp(paste->body->str));
    ticket->repro.text = g_string_free(code, FALSE);
    return true;
}

bool repro_compose(Ticket *ticket, GError **error)
{
    Repro *repro = &ticket->repro;
    repro->file_name = g_str_has_suffix(ticket->source->file_name, ".c") ? "repro.c" : "repro.cpp";
    repro->settings = repro_settings(ticket->run, ticket->result);
    const MetricInfo *metric = repro->settings.metric;
    const bool guards = !metric && strstr(ticket->source->text, "guard_freed");
    const char *const parts[] = {metric ? "leak" : "failure", guards ? "guard" : "no_guard",
                                 metric ? metric->name : NULL, NULL};
    g_autoptr(GString) includes = g_string_new(NULL), body = g_string_new(NULL);
    Paste paste = {parts, includes, body};
    return (fits_short_form(ticket) ? compose_short : compose_long)(ticket, &paste, error);
}
