/* From a user's source file to a module that is known to load. */
#include "base/files.h"
#include "collect/run/scenarios.h"
#include "host/session.h"
#include "store/source.h"

#include <stdio.h>
#include <string.h>

/* Flags are split as a shell would split them, and nothing in them is expanded. */
static bool add_words(GStrvBuilder *command, const char *words, GError **error)
{
    if (!words || !words[strspn(words, " \t\n")])
        return true;
    g_auto(GStrv) split = NULL;
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(words, NULL, &split, &cause))
        return fail(error, STATUS_BAD_INPUT, "cannot read the flags \"%s\": %s", words,
                    cause->message);
    for (char **word = split; *word; word++)
        g_strv_builder_add(command, *word);
    return true;
}

static void add_all(GStrvBuilder *command, const char *const *words)
{
    for (; *words; words++)
        g_strv_builder_add(command, *words);
}

static bool is_c_file(const Scenario *scenario)
{
    return g_str_has_suffix(scenario->source, ".c");
}

static char *after_variable(const char *variable, const char *flags)
{
    const char *inherited = g_getenv(variable);
    return inherited && *inherited ? g_strjoin(" ", inherited, flags, NULL) : g_strdup(flags);
}

void scenario_inherit_flags(const Scenario *scenario, Options *options)
{
    g_autofree char *cflags = options->cflags;
    g_autofree char *ldflags = options->ldflags;
    options->cflags = after_variable(is_c_file(scenario) ? "CFLAGS" : "CXXFLAGS", cflags);
    options->ldflags = after_variable("LDFLAGS", ldflags);
}

static char **compile_command(const Scenario *scenario, const Options *options, const char *kernels,
                              GError **error)
{
    const bool is_c = is_c_file(scenario);
    const char *compiler = g_getenv(is_c ? "CC" : "CXX");
    g_autofree char *include = installed_path("include");
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    if (!add_words(command, compiler && *compiler ? compiler : is_c ? "cc" : "c++", error))
        return NULL;
    /* Without optimisation, so that a deliberate leak is not removed and stacks keep each frame. */
    add_all(command, (const char *const[]){"-shared", "-fPIC", "-g", "-pthread", "-I", include,
                                           "-include", kernels, NULL});
    if (is_c) /* as in C++ and in a reproducer; empty, as a file that defines it has it */
        g_strv_builder_add(command, "-D_GNU_SOURCE=");
    if (!add_words(command, options->cflags, error))
        return NULL;
    add_all(command, (const char *const[]){scenario->source, "-o", scenario->module, NULL});
    if (!add_words(command, options->ldflags, error))
        return NULL;
    g_strv_builder_add(command, "-lm");
    return g_strv_builder_end(command);
}

bool scenario_compile(Scenario *scenario, const Options *options, const char *dir, GError **error)
{
    g_autoptr(Source) source = source_read(scenario->source, error);
    if (!source)
        return false;
    g_autofree char *kernels = g_build_filename(dir, "kernels.h", NULL);
    g_autofree char *definitions = source_kernel_definitions(source);
    scenario->module = g_strdup_printf("%s/%s.so", dir, scenario->name);
    g_auto(Options) with_inherited = {0};
    options_copy(&with_inherited, options);
    scenario_inherit_flags(scenario, &with_inherited);
    g_auto(GStrv) command = compile_command(scenario, &with_inherited, kernels, error);
    if (!command || !write_file(kernels, definitions, -1, error))
        return false;

    g_autofree char *out = NULL;
    g_autoptr(GError) cause = NULL;
    int status;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL, &status,
                      &cause))
        return fail(error, STATUS_UNABLE, "%s needs a compiler: %s", scenario->source,
                    cause->message);
    fputs(out, stderr);
    return status == 0 || fail(error, STATUS_BAD_INPUT, "%s does not compile", scenario->source);
}

char *scenario_describe(const Scenario *scenario, const Options *options, GError **error)
{
    Job job = {.kind = JOB_DESCRIBE, .bind_now = scenario->own};
    g_strlcpy(job.module, scenario->module, sizeof job.module);
    g_autoptr(Sandbox) sandbox = sandbox_new(NULL, options->env, error);
    g_autoptr(Session) session =
        sandbox ? session_start(&job, sandbox, options, NULL, error) : NULL;
    if (!session)
        return NULL;
    g_autoptr(GString) summary = g_string_new(NULL);
    for (const Message *message; (message = session_next(session));)
        if (message->type == MESSAGE_FACT && message->fact.fact == FACT_SUMMARY)
            g_string_assign(summary, message->fact.text);
    if (session->ending == ENDING_NORMAL)
        return g_strdup(summary->str);
    fail(error, session->ending == ENDING_INTERRUPTED ? STATUS_UNABLE : STATUS_BAD_INPUT,
         "cannot load the scenario %s: %s", scenario->source, session_problem(session));
    return NULL;
}
