/* A user's program as a scenario: how it is named, started and concluded. */
#include "collect/run/run.h"
#include "protocol/record.h"

#include <elf.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_TEXT = 32 << 20 };

static bool file_matches(const char *path, const char *pattern)
{
    g_autofree char *text = read_file(path, LARGEST_TEXT, NULL, NULL);
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static bool is_executable(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_test(path, G_FILE_TEST_IS_EXECUTABLE);
}

bool names_program(const char *argument)
{
    if (!names_source(argument))
        return strchr(argument, '/') || is_executable(argument);
    return file_matches(argument, "\\bmain\\s*\\(") &&
           !file_matches(argument, "\\bclleak_scenario\\b");
}

static char *find_program(const char *word, GError **error)
{
    const bool is_path = strchr(word, '/') || names_source(word) || is_executable(word);
    g_autofree char *path = is_path ? g_strdup(word) : g_find_program_in_path(word);
    if (!path || !g_file_test(path, G_FILE_TEST_EXISTS))
        fail(error, STATUS_BAD_INPUT, "the program %s does not exist", word);
    else if (names_source(path) ? !g_file_test(path, G_FILE_TEST_IS_REGULAR) : !is_executable(path))
        fail(error, STATUS_BAD_INPUT, "%s is neither an executable nor a .c or .cpp file", word);
    else
        return g_canonicalize_filename(path, NULL);
    return NULL;
}

Scenario *program_new(char *const *command, GError **error)
{
    char *path = find_program(command[0], error);
    if (!path)
        return NULL;
    g_autofree char *file = g_path_get_basename(path);
    Scenario *scenario = g_new0(Scenario, 1);
    *(names_source(path) ? &scenario->source : &scenario->module) = path;
    if (scenario->source)
        *strrchr(file, '.') = '\0';
    g_autoptr(GString) name = g_string_new(*file ? file : "program");
    shell_add_all(name, command + 1);
    scenario->name = g_utf8_make_valid(name->str, -1);
    scenario->command = g_strdupv((char **)command);
    g_free(scenario->command[0]);
    scenario->command[0] = g_strdup(path);
    scenario->own = true;
    return scenario;
}

char *program_line(char *const *command)
{
    GString *line = g_string_new(NULL);
    shell_add_all(line, command);
    return g_string_free(line, FALSE);
}

static bool add_lines(GStrvBuilder *programs, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = read_input(path, LARGEST_TEXT, error);
    if (!bytes)
        return false;
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size > 0 && memchr(data, '\0', size))
        return fail(error, STATUS_BAD_INPUT,
                    "%s holds a NUL byte; --programs takes plain text, with a command on each line",
                    path);
    g_autofree char *text = g_strndup(size > 0 ? data : "", size);
    g_strdelimit(text, strchr(text, '\n') ? "" : "\r", '\n');
    g_auto(GStrv) lines =
        g_strsplit(text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), "\n", -1);
    guint count = 0;
    for (guint i = 0; lines[i]; i++) {
        if (!*g_strstrip(lines[i]) || lines[i][0] == '#')
            continue;
        g_auto(GStrv) words = NULL;
        g_autoptr(GError) cause = NULL;
        g_autofree char *found = g_shell_parse_argv(lines[i], NULL, &words, &cause)
                                     ? find_program(words[0], &cause)
                                     : NULL;
        if (!found)
            return fail(error, STATUS_BAD_INPUT, "%s, line %u: %s", path, i + 1, cause->message);
        g_strv_builder_add(programs, lines[i]);
        count++;
    }
    return count > 0 || fail(error, STATUS_BAD_INPUT, "%s lists no command", path);
}

bool programs_take(Options *options, char *const *files, char *const *command, GError **error)
{
    g_autoptr(GStrvBuilder) programs = g_strv_builder_new();
    for (; files && *files; files++)
        if (!add_lines(programs, *files, error))
            return false;
    g_autofree char *line = program_line(command);
    if (*line)
        g_strv_builder_add(programs, line);
    options->programs = g_strv_builder_end(programs);
    if (!options->programs[0])
        g_clear_pointer(&options->programs, g_strfreev);
    return true;
}

/* Whether the driver's prefix has a newer C++ library than this process, and so than the system.
 * The driver would fail to load beside the older one of a C++ program. */
static bool is_newer_library(const char *path)
{
    g_autofree char *own = realpath(path, NULL);
    g_autofree char *maps = read_system_file("/proc/self/maps");
    const char *system = maps ? strstr(maps, "/libstdc++.so") : NULL;
    return own && maps && (!system || strverscmp(strrchr(own, '/'), system) > 0);
}

void program_prepare(const Task *task, Job *job, Sandbox *sandbox)
{
    const char *prefix = task->found->prefix;
    g_autofree char *worker = installed_path(PROGRAM_LIBRARY);
    g_autofree char *cxx = prefix ? g_build_filename(prefix, "lib/libstdc++.so.6", NULL) : NULL;
    job_follow_calls(job);
    sandbox_preload(
        sandbox,
        (const char *const[]){worker, job->front, cxx && is_newer_library(cxx) ? cxx : NULL, NULL});
    sandbox->command = g_strdupv(task->scenario->command);
    g_free(sandbox->command[0]);
    sandbox->command[0] = g_strdup(task->scenario->module);
    sandbox->directory = g_strdup(task->result->program->directory);

    g_autofree char *bit = g_strdup_printf("%llx", 1ULL << job->device % MOST_WATCHED_DEVICES);
    sandbox->env = g_environ_setenv(sandbox->env, DEVICES_VARIABLE, bit, TRUE);
    job->fresh_context = false;
    g_strlcpy(job->records, sandbox->dir, sizeof job->records);
    struct stat input;
    if (fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode))
        g_snprintf(job->input, sizeof job->input, "/proc/%d/fd/%d", (int)getpid(), STDIN_FILENO);
    else
        g_strlcpy(job->input, "/dev/null", sizeof job->input);
}

static char *cannot_repeat(const Task *task, const char *why)
{
    g_autofree char *line = program_line(task->scenario->command);
    return g_strdup_printf("it cannot be repeated: %s; `clleak watch -- %s` follows one run", why,
                           task->scenario->source ? "PROGRAM" : line);
}

bool program_check_file(const Task *task)
{
    g_autoptr(GBytes) file = map_file(task->scenario->module, SIZE_MAX, NULL);
    if (file && g_bytes_get_size(file) >= SELFMAG &&
        memcmp(g_bytes_get_data(file, NULL), ELFMAG, SELFMAG) == 0)
        return true;
    task->result->reason = cannot_repeat(task, file ? "it is a script" : "its file cannot be read");
    task->result->verdict = VERDICT_UNSUPPORTED;
    task->result->stop_reason = STOP_UNSUPPORTED;
    g_clear_pointer(&task->result->samples, g_free);
    return false;
}

/* Only a failure in the first round is one that the program would have by itself. */
static char *why_unrepeatable(const Session *session)
{
    const Failure *failure = session->failure;
    if (session->ending == ENDING_REFUSED && session->phase != PHASE_LOAD)
        return g_strdup(session->reason);
    if (!failure || session->phase == PHASE_LOAD)
        return NULL;
    const char *call = failure_call(failure);
    if (session->phase == PHASE_START)
        return g_strdup_printf("it does not start with clleak's library, as when it is linked "
                               "statically, has a sanitizer or lacks a library (%s)",
                               failure->cause);
    if (session->iteration > 0)
        return g_strdup_printf(
            "its first round ended well, but after round %" G_GUINT64_FORMAT " came %s%s%s",
            session->iteration, failure->cause, call ? " in " : "", call ? call : "");
    return session->verdict == VERDICT_CRASH && !failure->signal && !call
               ? g_strdup("it ends its process other than by exit or a return from main")
               : NULL;
}

void program_check_ending(const Task *task, Session *session, const char *log)
{
    g_autofree char *why = why_unrepeatable(session);
    /* A test of piglit's exits with status 0 where it skips. */
    if (!why && (session->ending != ENDING_NORMAL ||
                 !file_matches(log, "^PIGLIT: \\{\"result\": \"skip\"")))
        return;
    g_free(session->reason);
    session->reason =
        why ? cannot_repeat(task, why) : g_strdup("the test skips, by piglit's result line");
    session->ending = ENDING_UNSUPPORTED;
    g_clear_pointer(&session->failure, failure_free);
}
