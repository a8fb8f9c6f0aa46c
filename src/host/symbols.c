#include "host/symbols.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* From the C++ runtime, whose header is not C. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

struct Symbols {
    Dwfl *dwfl;
    GHashTable *frames;    /* by address */
    GHashTable *tables;    /* GArray of Function, by module: libdw decodes all for each look-up */
    GHashTable *inlined;   /* GPtrArray of Frame, by address */
    GHashTable *functions; /* GArray of Dwarf_Die, by unit: finding them reads the whole unit */
};

typedef struct {
    GElf_Addr start, size;
    const char *name;
    int rank; /* among its aliases */
} Function;

static char *module_build_id(Dwfl_Module *module)
{
    const unsigned char *bytes;
    GElf_Addr unused;
    const int count = dwfl_module_build_id(module, &bytes, &unused);
    GString *id = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(id, "%02x", bytes[i]);
    return g_string_free(id, count <= 1);
}

/* Installed debug packages, and then the servers in DEBUGINFOD_URLS. A compiler is not asked for
 * there, since its download takes minutes. */
static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                           const char *file, const char *link, GElf_Word checksum, char **found)
{
    enum { LARGEST_TO_ASK_FOR = 48 << 20 };
    Dwarf_Addr debug_bias;
    dwfl_module_info(module, NULL, NULL, NULL, &debug_bias, NULL, NULL, NULL);
    g_autofree char *id = module_build_id(module);
    int debug_file = -1;
    if (id && debug_bias == (Dwarf_Addr)-1) { /* a second call is for a shared dwz file */
        g_autofree char *path =
            g_strdup_printf("/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2);
        debug_file = open(path, O_RDONLY | O_CLOEXEC);
        *found = debug_file < 0 ? NULL : g_steal_pointer(&path);
        struct stat info;
        if (debug_file < 0 && g_getenv("DEBUGINFOD_URLS") && file && stat(file, &info) == 0 &&
            info.st_size <= LARGEST_TO_ASK_FOR)
            debug_file =
                dwfl_standard_find_debuginfo(module, data, name, base, file, link, checksum, found);
    }
    errno = 0; /* or libdw takes "not found" for an error, and drops the exported symbols too */
    return debug_file;
}

static const Dwfl_Callbacks callbacks = {
    .find_elf = dwfl_linux_proc_find_elf,
    .find_debuginfo = find_debug_file,
};

Symbols *symbols_new(const char *maps)
{
    Symbols *symbols = g_new(Symbols, 1);
    symbols->dwfl = dwfl_begin(&callbacks);
    symbols->frames =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)frame_free);
    symbols->inlined = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
                                             (GDestroyNotify)g_ptr_array_unref);
    symbols->tables = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    symbols->functions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autofree char *text = g_strdup(maps);
    FILE *file = text && *text ? fmemopen(text, strlen(text), "r") : NULL;
    if (file) {
        dwfl_linux_proc_maps_report(symbols->dwfl, file);
        fclose(file);
    }
    dwfl_report_end(symbols->dwfl, NULL, NULL);
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    if (!symbols)
        return;
    dwfl_end(symbols->dwfl);
    g_hash_table_unref(symbols->frames);
    g_hash_table_unref(symbols->inlined);
    g_hash_table_unref(symbols->functions);
    g_hash_table_unref(symbols->tables);
    g_free(symbols);
}

/* libdw answers with the nearest module for an address between two, such as compiled kernels'. */
static Dwfl_Module *module_at(Symbols *symbols, guint64 address)
{
    Dwfl_Module *module = dwfl_addrmodule(symbols->dwfl, address);
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    dwfl_module_info(module, NULL, &start, &end, NULL, NULL, NULL, NULL);
    return address >= start && address < end ? module : NULL;
}

static char *demangle(const char *name)
{
    g_autofree char *plain = g_strndup(name, strcspn(name, "@"));
    char *demangled =
        g_str_has_prefix(plain, "_Z") ? __cxa_demangle(plain, NULL, NULL, NULL) : NULL;
    return demangled ? demangled : g_steal_pointer(&plain);
}

static const GArray *table_of(Symbols *symbols, Dwfl_Module *module)
{
    GArray *functions = g_hash_table_lookup(symbols->tables, module);
    if (functions)
        return functions;
    functions = g_array_new(FALSE, FALSE, sizeof(Function));
    for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
        GElf_Sym symbol = {0};
        Function function;
        function.name =
            dwfl_module_getsym_info(module, i, &symbol, &function.start, NULL, NULL, NULL);
        function.size = symbol.st_size;
        function.rank = (GELF_ST_BIND(symbol.st_info) != STB_LOCAL) +
                        (GELF_ST_BIND(symbol.st_info) == STB_GLOBAL);
        if (function.name && symbol.st_shndx != SHN_UNDEF &&
            GELF_ST_TYPE(symbol.st_info) != STT_TLS)
            g_array_append_val(functions, function);
    }
    g_hash_table_insert(symbols->tables, module, functions);
    return functions;
}

/* In a stripped library the nearest symbol is somebody else's, so it must cover the address. */
static char *look_up_function(const GArray *functions, guint64 address)
{
    const Function *best = NULL;
    for (guint i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        if (address - function->start < function->size && (!best || function->rank > best->rank))
            best = function;
    }
    return best ? demangle(best->name) : NULL;
}

/* Without .debug_aranges, which clang omits, libdw cannot find the unit by itself. */
static Dwarf_Die *unit_at(Dwfl_Module *module, guint64 address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, bias);
    if (unit && dwarf_haspc(unit, address - *bias) == 1)
        return unit;
    for (unit = NULL; (unit = dwfl_module_nextcu(module, unit, bias));)
        if (dwarf_haspc(unit, address - *bias) == 1)
            break;
    return unit;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

static int add_if_compiled(Dwarf_Die *function, void *functions)
{
    if (dwarf_hasattr(function, DW_AT_low_pc) || dwarf_hasattr(function, DW_AT_ranges))
        g_array_append_vals(functions, function, 1);
    return DWARF_CB_OK;
}

/* dwarf_getscopes() does not look into namespaces, where clang and rustc put their functions. */
static bool find_function(Symbols *symbols, Dwarf_Die *unit, Dwarf_Addr address, Dwarf_Die *found)
{
    GArray *functions = g_hash_table_lookup(symbols->functions, unit->addr);
    if (!functions) {
        functions = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
        dwarf_getfuncs(unit, add_if_compiled, functions, 0);
        g_hash_table_insert(symbols->functions, unit->addr, functions);
    }
    for (guint i = 0; i < functions->len; i++) {
        *found = g_array_index(functions, Dwarf_Die, i);
        if (dwarf_haspc(found, address) == 1)
            return true;
    }
    return false;
}

/* Moves to the child of `scope` that holds the address. */
static bool enter_scope(Dwarf_Die *scope, Dwarf_Addr address)
{
    int status = dwarf_child(scope, scope);
    while (status == 0 && dwarf_haspc(scope, address) != 1)
        status = dwarf_siblingof(scope, scope);
    return status == 0;
}

static char *inlined_name(Dwarf_Die *call)
{
    Dwarf_Attribute attribute;
    const char *name = dwarf_formstring(dwarf_attr_integrate(call, DW_AT_linkage_name, &attribute));
    name = name && g_str_has_prefix(name, "_Z") ? name : dwarf_diename(call);
    return name ? demangle(name) : NULL;
}

static void set_line(Frame *frame, Dwarf_Die *unit, const char *file, guint64 line)
{
    Dwarf_Attribute attribute;
    const char *dir = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    g_free(frame->file);
    frame->file = file && dir && *dir == '/' ? g_canonicalize_filename(file, dir) : g_strdup(file);
    frame->line = line;
}

static GPtrArray *look_up_inlined(Symbols *symbols, const Frame *outer)
{
    GPtrArray *frames = g_ptr_array_new_with_free_func((GDestroyNotify)frame_free);
    g_ptr_array_add(frames, frame_copy(outer));
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = unit_at(module_at(symbols, outer->address), outer->address, &bias), scope;
    const Dwarf_Addr address = outer->address - bias;
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address) : NULL;
    Dwarf_Files *files;
    int number;
    if (!line || dwarf_lineno(line, &number) != 0 || dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return frames;
    const bool has_scopes = find_function(symbols, unit, address, &scope);
    while (has_scopes && enter_scope(&scope, address)) {
        if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
            continue;
        set_line(frames->pdata[0], unit,
                 dwarf_filesrc(files, number_of(&scope, DW_AT_call_file), NULL, NULL),
                 number_of(&scope, DW_AT_call_line));
        Frame *callee = frame_copy(outer);
        g_free(callee->function);
        callee->function = inlined_name(&scope);
        g_ptr_array_insert(frames, 0, callee);
    }
    set_line(frames->pdata[0], unit, dwarf_linesrc(line, NULL, NULL), (guint64)number);
    return frames;
}

const GPtrArray *symbols_inlined(Symbols *symbols, const Frame *frame)
{
    if (!g_hash_table_contains(symbols->inlined, &frame->address))
        g_hash_table_insert(symbols->inlined, g_memdup2(&frame->address, sizeof frame->address),
                            look_up_inlined(symbols, frame));
    return g_hash_table_lookup(symbols->inlined, &frame->address);
}

static bool is_header(const char *file)
{
    return file && g_regex_match_simple("^/usr/.*include/|(^|/)CL/", file, G_REGEX_RAW, 0);
}

/* A line in a library's header, such as opencl.hpp or <vector>, says less than the line that its
 * code was inlined into. */
static void add_line(Symbols *symbols, Frame *frame)
{
    Dwarf_Addr bias;
    Dwarf_Die *unit = unit_at(module_at(symbols, frame->address), frame->address, &bias);
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, frame->address - bias) : NULL;
    int number;
    if (!line || dwarf_lineno(line, &number) != 0)
        return;
    const char *file = dwarf_linesrc(line, NULL, NULL);
    frame->line = (guint64)number;
    for (guint i = 1; is_header(file) && i < symbols_inlined(symbols, frame)->len; i++) {
        const Frame *caller = symbols_inlined(symbols, frame)->pdata[i];
        file = caller->file;
        frame->line = caller->line;
    }
    frame->file = g_strdup(file);
}

static Frame *look_up_frame(Symbols *symbols, guint64 address)
{
    Frame *frame = frame_new();
    frame->offset = frame->address = address;
    Dwfl_Module *module = module_at(symbols, address);
    if (!module)
        return frame;
    Dwarf_Addr start;
    const char *path = dwfl_module_info(module, NULL, &start, NULL, NULL, NULL, NULL, NULL);
    Dwarf_Addr bias;
    frame->offset -= dwfl_module_getelf(module, &bias) ? bias : start;
    frame->module = g_path_get_basename(path);
    frame->build_id = module_build_id(module);
    frame->function = look_up_function(table_of(symbols, module), address);
    /* Unpacking the C library's lines takes 50 ms. A template of the C++ library's does get its
     * line, since the user's lambda may be inlined into it. */
    if (!frame_names_are((FrameNames){.module = frame->module}, FRAME_RUNTIME))
        add_line(symbols, frame);
    return frame;
}

Frame *symbols_frame(Symbols *symbols, guint64 address)
{
    if (!g_hash_table_contains(symbols->frames, &address))
        g_hash_table_insert(symbols->frames, g_memdup2(&address, sizeof address),
                            look_up_frame(symbols, address));
    return frame_copy(g_hash_table_lookup(symbols->frames, &address));
}

const char *symbols_module_path(Symbols *symbols, guint64 address)
{
    return dwfl_module_info(module_at(symbols, address), NULL, NULL, NULL, NULL, NULL, NULL, NULL);
}

guint64 symbols_function_start(Symbols *symbols, const Frame *frame)
{
    Dwarf_Addr bias;
    return elf_function_start(dwfl_module_getelf(module_at(symbols, frame->address), &bias),
                              frame->offset);
}

static bool exports(Elf *elf, const char *prefix)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNSYM)
            continue;
        const Elf_Data *names = elf_getdata(elf_getscn(elf, header.sh_link), NULL);
        if (!names || !names->d_buf || !memmem(names->d_buf, names->d_size, prefix, strlen(prefix)))
            continue;
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++) {
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (symbol.st_shndx != SHN_UNDEF && name && g_str_has_prefix(name, prefix))
                return true;
        }
    }
    return false;
}

static int add_if_layer(Dwfl_Module *module, G_GNUC_UNUSED void **data, const char *path,
                        G_GNUC_UNUSED Dwarf_Addr start, void *layers)
{
    g_autofree char *name = g_path_get_basename(path);
    Dwarf_Addr bias;
    if (!frame_names_are((FrameNames){.module = name}, FRAME_CLLEAK) &&
        exports(dwfl_module_getelf(module, &bias), "clInitLayer"))
        g_strv_builder_add(layers, name);
    return DWARF_CB_OK;
}

char **symbols_layers(Symbols *symbols)
{
    g_autoptr(GStrvBuilder) layers = g_strv_builder_new();
    dwfl_getmodules(symbols->dwfl, add_if_layer, layers, 0);
    return g_strv_builder_end(layers);
}

char *library_build_id(const char *path)
{
    Dwfl *dwfl = dwfl_begin(&callbacks);
    Dwfl_Module *module = dwfl_report_elf(dwfl, path, path, -1, 0, false);
    char *id = module ? module_build_id(module) : NULL;
    dwfl_end(dwfl);
    return id;
}
