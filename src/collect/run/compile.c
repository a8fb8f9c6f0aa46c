/* From a user's source file to a module. */
#include "collect/run/run.h"
#include "store/store.h"

#include <stdio.h>
#include <sys/wait.h>

static void add_all(GStrvBuilder *command, const char *const *words)
{
    for (; *words; words++)
        g_strv_builder_add(command, *words);
}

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
    add_all(command, (const char *const *)split);
    return true;
}

static const char *compiler_of(bool is_c)
{
    const char *compiler = g_getenv(is_c ? "CC" : "CXX");
    return compiler && *compiler ? compiler : is_c ? "cc" : "c++";
}

bool scenario_has_compiler(void)
{
    g_auto(GStrv) words = NULL;
    g_autofree char *program = g_shell_parse_argv(compiler_of(true), NULL, &words, NULL)
                                   ? g_find_program_in_path(words[0])
                                   : NULL;
    return program;
}

/* The stacks of a scenario that clleak wrote name neither its temporary directory nor the user's
 * working one. */
static void hide_directories(GStrvBuilder *command, const char *temporary)
{
    g_autofree char *working = g_get_current_dir();
    g_autofree char *first = g_strdup_printf("-fdebug-prefix-map=%s=.", working);
    g_autofree char *second = g_strdup_printf("-fdebug-prefix-map=%s/=", temporary);
    add_all(command, (const char *const[]){first, second, NULL});
}

static char **compile_command(const Scenario *scenario, const Options *options, const char *kernels,
                              GError **error)
{
    const bool is_c = g_str_has_suffix(scenario->source, ".c");
    g_autofree char *include = installed_path("include");
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    if (!add_words(command, compiler_of(is_c), error))
        return NULL;
    /* Without optimisation, so that a deliberate leak is not removed and stacks keep each frame. */
    add_all(command,
            (const char *const[]){"-g", "-pthread", "-I", include, "-include", kernels, NULL});
    if (!scenario->command)
        add_all(command, (const char *const[]){"-shared", "-fPIC", NULL});
    g_autofree char *dir = g_path_get_dirname(scenario->module);
    if (g_str_has_prefix(scenario->source, dir))
        hide_directories(command, dir);
    if (is_c) /* as in C++ and in a reproducer; empty, as a file that defines it has it */
        g_strv_builder_add(command, "-D_GNU_SOURCE=");
    if (!add_words(command, options_compiler_flags(options, scenario->source), error))
        return NULL;
    add_all(command, (const char *const[]){scenario->source, "-o", scenario->module, NULL});
    if (!add_words(command, options->ldflags, error))
        return NULL;
    add_all(command,
            (const char *const[]){"-lm", scenario->command ? "-l:libOpenCL.so.1" : NULL, NULL});
    return g_strv_builder_end(command);
}

bool scenario_compile(Scenario *scenario, const Source *source, const Options *options,
                      const char *dir, GError **error)
{
    g_autofree char *kernels = g_build_filename(dir, "kernels.h", NULL);
    g_autofree char *definitions = source_kernel_definitions(source);
    g_autofree char *program =
        g_strndup(source->file_name, MAX(strcspn(source->file_name, "."), 1));
    scenario->module = scenario->command ? g_strdup_printf("%s/%08x/%s", dir,
                                                           g_str_hash(scenario->source), program)
                                         : g_strdup_printf("%s/%s.so", dir, scenario->name);
    g_auto(GStrv) command = compile_command(scenario, options, kernels, error);
    if (!command || !write_file(kernels, definitions, -1, error) ||
        !write_file(scenario->module, "", 0, error))
        return false;

    g_autofree char *out = NULL;
    g_autoptr(GError) cause = NULL;
    int status;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL, &status,
                      &cause))
        return fail(error, STATUS_UNABLE, "%s needs a compiler: %s", scenario->source,
                    cause->message);
    fputs(out, stderr);
    if (interrupted() || WIFSIGNALED(status))
        return fail(error, STATUS_UNABLE, "interrupted while compiling %s", scenario->source);
    return status == 0 || (trouble_check_temp_dir(dir, error) &&
                           fail(error, STATUS_BAD_INPUT, "%s does not compile", scenario->source));
}
