#include "collect/watch/site_frames.h"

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

bool site_is_own_code(const Process *process, uintptr_t address)
{
    if (address == 0)
        return false;
    g_autoptr(Frame) frame = symbols_frame(process->symbols, address - 1);
    return is_own(process, frame, symbols_module_path(process->symbols, address - 1));
}

static void add_script_frames(Origin *origin, const char *script)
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
        if (!origin->library && !frames_first_own(origin->frames))
            origin->library = package_of(at[0]);
        g_ptr_array_add(origin->frames, frame);
    }
}

static bool names_library(const Origin *origin, const Frame *frame, const char *path)
{
    return path && !origin->library && origin->place != PLACE_OPENCL && !frame->own &&
           !frames_first_own(origin->frames) && !frame_is(frame, FRAME_RUNTIME) &&
           !frame_is(frame, FRAME_LOADER) && !frame_is(frame, FRAME_LANGUAGE_RUNTIME) &&
           (!frame_is(frame, FRAME_BINDINGS) || strstr(path, "-packages/"));
}

/* A script's frames take the place of the interpreter's. */
static void add_native_frames(Origin *origin, const Process *process, const Trace *trace,
                              bool has_script)
{
    for (uint32_t i = 0; i < trace->depth; i++) {
        const guint64 address = MAX(trace->address[i], 1) - 1;
        const char *path = symbols_module_path(process->symbols, address);
        g_autoptr(Frame) frame = symbols_frame(process->symbols, address);
        if (frame_is(frame, FRAME_CLLEAK) ||
            (origin->frames->len == 0 && frame_is(frame, FRAME_ALLOCATOR)))
            continue;
        if (has_script && frame_is(frame, FRAME_SCRIPT_RUNNER))
            return;
        frame->own =
            is_own(process, frame, path) && g_strcmp0(path, process->record->identity.library) != 0;
        if (names_library(origin, frame, path)) {
            char *package = package_of(path);
            origin->library = package ? package : g_strdup(frame->module);
        }
        if (!path) {
            frame->offset = 0;
            frame->function = g_strdup(UNLOADED_CODE);
        }
        g_ptr_array_add(origin->frames, g_steal_pointer(&frame));
    }
}

void site_name_frames(Origin *origin, const Process *process, const SiteLog *site)
{
    if (site && site->stack) {
        add_native_frames(origin, process, &site->stack->trace, site->stack->script[0]);
        add_script_frames(origin, site->stack->script);
    } else if (site && site->caller) {
        add_native_frames(origin, process, &(Trace){1, {site->caller}}, false);
    }
}
