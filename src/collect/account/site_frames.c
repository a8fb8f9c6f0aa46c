/* From a site's logged stack to its frames, with those of the user's own code marked. */
#include "collect/account/account.h"

#include <stdlib.h>

/* How likely a frame is to be the user's. The likeliest frames of a stack are marked, so a project
 * that itself lies in a folder named "external" still has its lines. */
typedef enum { CLAIM_NONE, CLAIM_WEAK, CLAIM_ORDINARY, CLAIM_NAMED } Claim;

#define VENDOR_FOLDER                                                                              \
    "/(?i:vendor(?:ed)?|(?:third|3rd)[-_]?party|extern(?:als?)?|_?deps|subprojects)/"

/* Where compilers and package managers keep source. */
static const char INSTALLED_SOURCE[] = "^/usr/(.*/)?include/|^/rustc?/|^/usr/src/rustc|-packages/"
                                       "|/lib(64)?/python3|^<frozen";
/* Copies of other projects, hidden folders such as ~/.cargo, commands, and generated text. */
static const char BORROWED_SOURCE[] =
    VENDOR_FOLDER "|/\\.[^./][^/]*/|/CL/|^/usr/(lib|share)|^/(opt|nix)/.*/include/|/bin/[^/.]*$"
                  "|^<(?!stdin|ipython)";
/* The one group captures the name of a Python package, a crate or a header library. */
static const char PACKAGE[] = "^.*(?:-packages/|/registry/src/[^/]+/|" VENDOR_FOLDER
                              "|/include/(?!c\\+\\+|CL/|\\w+-linux-)(?=.*/))(\\w[\\w-]*?)"
                              "(?:-\\d|[/.])";

static bool matches(const char *pattern, const char *path)
{
    return g_regex_match_simple(pattern, path, G_REGEX_RAW, 0);
}

/* Whether the path lies in that folder of a conda environment. */
static bool is_in_conda(const char *path, const char *folder)
{
    const char *at = strstr(path, folder);
    g_autofree char *meta = at ? g_strdup_printf("%.*s/conda-meta", (int)(at - path), path) : NULL;
    return meta && g_file_test(meta, G_FILE_TEST_IS_DIR);
}

/* The source may have been compiled on another machine, so the path need not exist. */
static char *resolved(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? real : g_canonicalize_filename(path, NULL);
}

static bool is_under(const char *file, char *const *dirs)
{
    for (; dirs && *dirs; dirs++) {
        g_autofree char *dir = resolved(*dirs), *path = resolved(file);
        g_autofree char *prefix = g_build_filename(dir, "/", NULL);
        if (g_str_has_prefix(path, prefix))
            return true;
    }
    return false;
}

static bool is_program(const Process *process, const char *module)
{
    return g_strcmp0(module, process->scenario ? process->scenario : process->record->program) == 0;
}

static bool is_installed(const Process *process, const char *module)
{
    return !is_program(process, module) &&
           (matches("^/usr/(?!src/)|^/lib|-packages/", module) || is_in_conda(module, "/lib/"));
}

static bool only_passes_calls_on(const Frame *frame)
{
    return frame_is(frame, FRAME_RUNTIME) || frame_is(frame, FRAME_LOADER) ||
           frame_is(frame, FRAME_LANGUAGE_RUNTIME) || frame_is(frame, FRAME_CLLEAK) ||
           frame_is(frame, FRAME_CALL_FROM_GO) || g_strcmp0(frame->function, "_start") == 0;
}

/* `module` is the path of the frame's library, and NULL for a script or for unloaded code. */
static Claim claim_of(const Process *process, const Frame *frame, const char *module)
{
    if (only_passes_calls_on(frame) || frame_is(frame, FRAME_BINDINGS) ||
        g_strcmp0(module, process->record->identity.library) == 0)
        return CLAIM_NONE;
    if (!frame->file)
        return is_program(process, module) ? CLAIM_WEAK : CLAIM_NONE;
    /* A relative path, which -ffile-prefix-map leaves, counts from the working directory. */
    if ((frame->file[0] == '/' || is_program(process, module)) &&
        is_under(frame->file, process->mine))
        return CLAIM_NAMED;
    if ((module && is_installed(process, module)) || matches(INSTALLED_SOURCE, frame->file) ||
        is_in_conda(frame->file, "/include/"))
        return CLAIM_NONE;
    return matches(BORROWED_SOURCE, frame->file) ? CLAIM_WEAK : CLAIM_ORDINARY;
}

bool process_is_own_code(const Process *process, uintptr_t address)
{
    if (address == 0)
        return false;
    const char *module = symbols_module_path(process->symbols, address - 1);
    g_autoptr(Frame) frame = symbols_frame(process->symbols, address - 1);
    return is_program(process, module) ||
           claim_of(process, frame, module) >= (process->mine ? CLAIM_NAMED : CLAIM_ORDINARY);
}

/* The library that a frame belongs to, as its users would name it; or NULL. */
static char *library_of(const Process *process, const Frame *frame, const char *module)
{
    const bool is_shared = module && !is_program(process, module);
    const char *path = is_shared ? module : frame->file;
    if (!path || only_passes_calls_on(frame))
        return NULL;
    g_auto(GStrv) parts = g_regex_split_simple(PACKAGE, path, G_REGEX_RAW, 0);
    if (parts[0] && parts[1])
        return g_strdup(parts[1]);
    return is_shared && !frame_is(frame, FRAME_BINDINGS) ? g_strdup(frame->module) : NULL;
}

/* A site's frames as they are gathered, from the innermost on. */
typedef struct {
    Site *site;
    const Process *process;
    Claim best;
    char *library; /* the latest that the stack has passed through */
} Naming;

/* Takes the frame. The site's library is the one that the user's line calls. */
static void add_frame(Naming *naming, Frame *frame, const char *module)
{
    Site *site = naming->site;
    const Claim claim = claim_of(naming->process, frame, module);
    if (claim > naming->best) {
        naming->best = claim;
        for (guint i = 0; i < site->frames->len; i++)
            ((Frame *)site->frames->pdata[i])->own = false;
        g_free(site->library);
        site->library = g_strdup(naming->library);
    }
    frame->own = claim > CLAIM_NONE && claim == naming->best;
    char *library = site->place == PLACE_OPENCL ? NULL : library_of(naming->process, frame, module);
    if (library) {
        g_free(naming->library);
        naming->library = library;
    }
    if (naming->best == CLAIM_NONE && !site->library)
        site->library = g_strdup(library);
    g_ptr_array_add(site->frames, frame);
}

/* Inlined calls are slow to find, so that is done only where they may be the user's. */
static void add_native_frame(Naming *naming, const Frame *frame)
{
    const Process *process = naming->process;
    const char *module = symbols_module_path(process->symbols, frame->address);
    const bool may_be_own = frame->file && (process->mine || !is_installed(process, module)) &&
                            (is_program(process, module) || naming->site->place != PLACE_OPENCL);
    const GPtrArray *inlined = may_be_own ? symbols_inlined(process->symbols, frame) : NULL;
    for (guint i = 0; i < (inlined ? inlined->len : 1); i++)
        add_frame(naming, frame_copy(inlined ? inlined->pdata[i] : frame), module);
}

static void add_script_frames(Naming *naming, const char *script)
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
        add_frame(naming, frame, NULL);
    }
}

/* A script's frames take the place of the interpreter's. A built-in scenario has no user's code. */
void site_name_frames(Site *site, const Process *process, const SiteLog *log)
{
    if (!log || (!log->stack && !log->caller))
        return;
    Trace trace = log->stack ? log->stack->trace : (Trace){1, {log->caller}};
    for (uint32_t i = 0; i < trace.depth; i++) /* unloaded code may lie elsewhere each time */
        if (!symbols_module_path(process->symbols, trace.address[i] - 1))
            trace.address[i] = 0;
    g_autoptr(Stack) stack =
        trace_named(process->symbols, &trace, log->place, process->entry_points);
    if (process->entry_points && !site->call)
        site->call = g_steal_pointer(&stack->call);
    const char *script = log->stack ? log->stack->script : "";
    Naming naming = {.site = site, .process = process};
    for (guint i = 0; i < stack->frames->len; i++) {
        const Frame *frame = stack->frames->pdata[i];
        if (*script && frame_is(frame, FRAME_SCRIPT_RUNNER))
            break;
        if (process->entry_points && !process->scenario)
            g_ptr_array_add(site->frames, frame_copy(frame));
        else
            add_native_frame(&naming, frame);
    }
    add_script_frames(&naming, script);
    g_free(naming.library);
}

GPtrArray *process_frames(const Process *process, const SiteLog *log)
{
    g_autoptr(Site) site = site_new();
    site_name_frames(site, process, log);
    return g_ptr_array_ref(site->frames);
}
