/* From a site's logged stack to its frames, with those of the user's own code marked. */
#include "collect/account/account.h"

#include "host/stack_naming.h"

#include <string.h>

/* The Python package that a path lies in, or NULL. */
static char *package_of(const char *path)
{
    const char *folder = path ? g_strrstr(path, "-packages/") : NULL;
    const char *name = folder ? folder + strlen("-packages/") : NULL;
    return name ? g_strndup(name, strcspn(name, "/.")) : NULL;
}

static bool is_installed_script(const char *path)
{
    return strstr(path, "-packages/") || strstr(path, "/lib/python3") ||
           strstr(path, "/lib64/python3") ||
           (path[0] == '<' && !g_str_equal(path, "<string>") && !g_str_equal(path, "<stdin>") &&
            !g_str_has_prefix(path, "<ipython"));
}

static bool is_installed_library(const char *path)
{
    g_autofree char *dir = g_path_get_dirname(path);
    g_autofree char *conda = g_build_filename(dir, "..", "conda-meta", NULL);
    return (g_str_has_prefix(path, "/usr/") && !g_str_has_prefix(path, "/usr/src/")) ||
           g_str_has_prefix(path, "/lib") || strstr(path, "-packages/") ||
           g_file_test(conda, G_FILE_TEST_IS_DIR);
}

/* The program itself, and any library with source lines that no package manager has installed. */
static bool is_own(const Process *process, const Frame *frame, const char *path)
{
    if (!path || frame_is(frame, FRAME_RUNTIME) || frame_is(frame, FRAME_BINDINGS) ||
        frame_is(frame, FRAME_LOADER) || frame_is(frame, FRAME_LANGUAGE_RUNTIME) ||
        frame_is(frame, FRAME_CLLEAK) || g_strcmp0(frame->function, "_start") == 0)
        return false;
    return g_str_equal(path, process->record->program) ||
           (frame->file && !is_installed_library(path));
}

bool process_is_own_code(const Process *process, uintptr_t address)
{
    if (address == 0)
        return false;
    g_autoptr(Frame) frame = symbols_frame(process->symbols, address - 1);
    return is_own(process, frame, symbols_module_path(process->symbols, address - 1));
}

static void add_script_frames(Site *site, const char *script)
{
    g_autofree char *valid = g_utf8_make_valid(script, -1);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    for (char **at = lines; at[0] && at[1] && at[2]; at += 3) {
        Frame *frame = frame_new();
        frame->module = g_path_get_basename(at[0]);
        frame->file = g_strdup(at[0]);
        frame->function = g_strdup(at[1]);
        frame->line = (guint64)MAX(g_ascii_strtoll(at[2], NULL, 10), 0);
        frame->script = true;
        frame->own = !is_installed_script(at[0]);
        if (!site->library && !frames_first_own(site->frames))
            site->library = package_of(at[0]);
        g_ptr_array_add(site->frames, frame);
    }
}

static bool names_library(const Site *site, const Frame *frame, const char *path)
{
    return path && !site->library && site->place != PLACE_OPENCL && !frame->own &&
           !frames_first_own(site->frames) && !frame_is(frame, FRAME_RUNTIME) &&
           !frame_is(frame, FRAME_LOADER) && !frame_is(frame, FRAME_LANGUAGE_RUNTIME) &&
           (!frame_is(frame, FRAME_BINDINGS) || strstr(path, "-packages/"));
}

/* A script's frames take the place of the interpreter's. */
static void add_native_frames(Site *site, const Process *process, const Trace *trace,
                              bool has_script)
{
    for (uint32_t i = 0; i < trace->depth; i++) {
        const guint64 address = MAX(trace->address[i], 1) - 1;
        const char *path = symbols_module_path(process->symbols, address);
        g_autoptr(Frame) frame = symbols_frame(process->symbols, address);
        if (frame_is(frame, FRAME_CLLEAK) ||
            (site->frames->len == 0 && frame_is(frame, FRAME_ALLOCATOR)))
            continue;
        if (has_script && frame_is(frame, FRAME_SCRIPT_RUNNER))
            return;
        frame->own =
            is_own(process, frame, path) && g_strcmp0(path, process->record->identity.library) != 0;
        if (names_library(site, frame, path)) {
            char *package = package_of(path);
            site->library = package ? package : g_strdup(frame->module);
        }
        if (!path)
            frame->function = g_strdup(UNLOADED_CODE);
        g_ptr_array_add(site->frames, g_steal_pointer(&frame));
    }
}

/* A scenario's stack ends where the worker calls it, and all of its code is the scenario's. */
void site_name_frames(Site *site, const Process *process, const SiteLog *log)
{
    if (!log || (!log->stack && !log->caller))
        return;
    Trace *trace = &(Trace){1, {log->caller}};
    *trace = log->stack ? log->stack->trace : *trace;
    for (uint32_t i = 0; i < trace->depth; i++) /* unloaded code may lie elsewhere each time */
        if (!symbols_module_path(process->symbols, trace->address[i] - 1))
            trace->address[i] = 0;
    if (process->entry_points) {
        g_autoptr(Stack) stack =
            trace_named(process->symbols, trace, log->place, process->entry_points);
        g_ptr_array_unref(site->frames);
        site->frames = g_ptr_array_ref(stack->frames);
        site->call = site->call ? site->call : g_steal_pointer(&stack->call);
        return;
    }
    add_native_frames(site, process, trace, log->stack && log->stack->script[0]);
    add_script_frames(site, log->stack ? log->stack->script : "");
}
