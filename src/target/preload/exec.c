/* Gives clleak's settings to a program that is started with an environment of its own. These
 * functions may be called after vfork, so they keep what they build on the stack. */
#include "target/preload/preload.h"

#include <alloca.h>
#include <dlfcn.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SETTINGS = 32 };

/* Each NAME=VALUE, with the prefix and without. They are copies, since a program may overwrite its
 * environment to change its title. */
static char *settings[MOST_SETTINGS], settings_text[8 * PATH_MAX];
static size_t setting_count, settings_length;

static struct {
    __typeof__(execve) *execve, *execvpe;
    __typeof__(fexecve) *fexecve;
    int (*execveat)(int, const char *, char *const *, char *const *, int);
    __typeof__(posix_spawn) *posix_spawn, *posix_spawnp;
    __typeof__(system) *system;
    __typeof__(popen) *popen;
} next;

/* Another library's constructor may start a program before this one has run. */
__attribute__((constructor)) static void prepare(void)
{
    if (next.execve)
        return;
#define FIND(name) (next.name = (__typeof__(next.name))dlsym(RTLD_NEXT, #name))
    FIND(execveat), FIND(execvpe), FIND(fexecve), FIND(posix_spawn), FIND(posix_spawnp);
    FIND(system), FIND(popen), FIND(execve);
    for (char **entry = environ; entry && *entry && setting_count < MOST_SETTINGS; entry++) {
        const size_t size = strlen(*entry) + 1;
        if (strncmp(*entry, KEEP_PREFIX, strlen(KEEP_PREFIX)) != 0 || !strchr(*entry, '=') ||
            size > sizeof settings_text - settings_length)
            continue;
        char *copy = memcpy(settings_text + settings_length, *entry, size);
        settings[setting_count++] = copy;
        settings[setting_count++] = copy + strlen(KEEP_PREFIX);
        settings_length += size;
    }
}

static bool is_list(const char *entry)
{
    return strncmp(entry, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0 ||
           strncmp(entry, "OPENCL_LAYERS=", strlen("OPENCL_LAYERS=")) == 0;
}

/* The bytes that complete() needs. */
static size_t room_for(char *const *env)
{
    prepare();
    size_t size = (setting_count + 1) * sizeof *env + settings_length;
    for (; env && *env; env++)
        size += sizeof *env + (is_list(*env) ? strlen(*env) + 1 : 0);
    return size;
}

/* A variable that the program has set keeps its value, but a list gets clleak's libraries too. */
static char **complete(char *const *env, char **room)
{
    size_t count = 0;
    for (; env && env[count]; count++)
        room[count] = env[count];
    char *text = (char *)(room + count + setting_count + 1);
    for (size_t i = 0; i < setting_count; i++) {
        const size_t name = strcspn(settings[i], "=") + 1;
        size_t at = 0;
        while (at < count && strncmp(room[at], settings[i], name) != 0)
            at++;
        if (at == count) {
            room[count++] = settings[i];
        } else if (is_list(room[at]) && !strstr(room[at], settings[i] + name)) {
            char *end = stpcpy(stpcpy(text, room[at]), room[at][name] ? ":" : "");
            room[at] = text;
            text = stpcpy(end, settings[i] + name) + 1;
        }
    }
    room[count] = NULL;
    return room;
}

/* The C library's functions do not call each other through these names, so each is replaced. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
#define WITH_ENVIRONMENT(name, parameters, ...)                                                    \
    EXPORTED int name parameters                                                                   \
    {                                                                                              \
        char **room = alloca(room_for(env));                                                       \
        env = complete(env, room);                                                                 \
        return next.name(__VA_ARGS__);                                                             \
    }
#define SPAWN_PARAMETERS                                                                           \
    (pid_t * pid, const char *path, const posix_spawn_file_actions_t *actions,                     \
     const posix_spawnattr_t *attributes, char *const argv[], char *const env[])

WITH_ENVIRONMENT(execve, (const char *path, char *const argv[], char *const env[]), path, argv, env)
WITH_ENVIRONMENT(execvpe, (const char *file, char *const argv[], char *const env[]), file, argv,
                 env)
WITH_ENVIRONMENT(fexecve, (int fd, char *const argv[], char *const env[]), fd, argv, env)
WITH_ENVIRONMENT(posix_spawn, SPAWN_PARAMETERS, pid, path, actions, attributes, argv, env)
WITH_ENVIRONMENT(posix_spawnp, SPAWN_PARAMETERS, pid, path, actions, attributes, argv, env)
#if __GLIBC_PREREQ(2, 34)
WITH_ENVIRONMENT(execveat,
                 (int dir, const char *path, char *const argv[], char *const env[], int flags), dir,
                 path, argv, env, flags)
#endif

EXPORTED int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

EXPORTED int execvp(const char *file, char *const argv[])
{
    return execvpe(file, argv, environ);
}

#define WITH_LISTED_ARGUMENTS(name, exec, environment)                                             \
    EXPORTED int name(const char *path, const char *first, ...)                                    \
    {                                                                                              \
        va_list rest;                                                                              \
        size_t count = 0;                                                                          \
        va_start(rest, first);                                                                     \
        for (const char *word = first; word; word = va_arg(rest, char *))                          \
            count++;                                                                               \
        va_end(rest);                                                                              \
        char **argv = alloca((count + 1) * sizeof *argv);                                          \
        argv[0] = (char *)first;                                                                   \
        va_start(rest, first);                                                                     \
        for (size_t i = 1; i <= count; i++)                                                        \
            argv[i] = va_arg(rest, char *);                                                        \
        char *const *env = environment;                                                            \
        va_end(rest);                                                                              \
        return exec(path, argv, env);                                                              \
    }

WITH_LISTED_ARGUMENTS(execl, execve, environ)
WITH_LISTED_ARGUMENTS(execlp, execvpe, environ)
WITH_LISTED_ARGUMENTS(execle, execve, va_arg(rest, char *const *))

/* The next two take no environment, so what the program has removed from its own is put back. */
static void complete_own_environment(void)
{
    char **room = alloca(room_for(environ));
    for (char **entry = complete(environ, room); *entry; entry++) {
        char name[NAME_MAX];
        const int length = snprintf(name, sizeof name, "%.*s", (int)strcspn(*entry, "="), *entry);
        const char *present = getenv(name), *value = *entry + length + 1;
        if (value[-1] == '=' && (!present || (is_list(*entry) && strcmp(present, value) != 0)))
            setenv(name, value, 1);
    }
}

EXPORTED int system(const char *command)
{
    complete_own_environment();
    return next.system(command);
}

EXPORTED FILE *popen(const char *command, const char *mode)
{
    complete_own_environment();
    return next.popen(command, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
