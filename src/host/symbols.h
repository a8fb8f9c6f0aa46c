/* Gives names to addresses. */
#ifndef HOST_SYMBOLS_H
#define HOST_SYMBOLS_H

#include "model/stack.h"
#include "protocol/account.h"

/* symbols.c: from addresses to frames with names. */

typedef struct Symbols Symbols;

/* `maps` is the text of a process's /proc/PID/maps, or NULL. Its files must still exist. */
Symbols *symbols_new(const char *maps);
void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

/* For a return address, pass the address less one. Never NULL. */
Frame *symbols_frame(Symbols *symbols, guint64 address);

/* The calls that were inlined at a frame's address, innermost first, and then the function that
 * holds them, each as a Frame with the full path of its source. Never empty. `symbols` owns the
 * array. */
const GPtrArray *symbols_inlined(Symbols *symbols, const Frame *frame);

/* The path of the library that holds the address, or NULL. */
const char *symbols_module_path(Symbols *symbols, guint64 address);

/* As elf_function_start, in the library of a frame that has one. */
guint64 symbols_function_start(Symbols *symbols, const Frame *frame);

/* The file names of the OpenCL layers among the libraries, other than clleak's own. */
char **symbols_layers(Symbols *symbols);

/* In hexadecimal, or NULL. */
char *library_build_id(const char *path);

/* binary.c: a library on this machine, to check a log's addresses against. It is never loaded. */

/* Offsets are as addr2line takes them. */
typedef struct {
    guint64 start;
    guint64 end;
} OffsetRange;

static inline bool range_holds(OffsetRange range, guint64 offset)
{
    return offset >= range.start && offset < range.end;
}

typedef struct {
    int fd;
    struct Elf *elf;
    unsigned machine;
    OffsetRange code;
    const guint8 *bytes;   /* of the code */
    GHashTable *functions; /* name to OffsetRange */
} Binary;

/* NULL where the file is not a library with code. */
Binary *binary_open(const char *path);
void binary_free(Binary *binary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Binary, binary_free)

/* Where the symbol tables put the function of this name, or NULL. */
const OffsetRange *binary_function(const Binary *binary, const char *name);

/* The start of the function that holds the offset, by the unwind table, which stripping leaves in
 * place. 0 where that does not cover the offset. */
guint64 elf_function_start(struct Elf *elf, guint64 offset);

typedef enum { SITE_NO_CALL, SITE_CALL, SITE_UNDECODED } CallSite;

/* Whether a call instruction has its last byte at this offset: SITE_UNDECODED on processors other
 * than x86 and AArch64. `target` is where a direct call leads, and otherwise 0. */
CallSite binary_call_site(const Binary *binary, guint64 offset, guint64 *target);

/* stack_naming.c: from the addresses of a stack to the Stack that a run keeps. */

#define UNLOADED_CODE "[unloaded or generated code]"

/* Where a driver has put one of the OpenCL calls: the start of its function. */
typedef struct {
    char *call;
    char *module; /* the library's path */
    guint64 offset;
} EntryPoint;

/* The call whose function begins at this offset of the module, given by its path or the end of it.
 * NULL also where several calls share the function, as stubs do. */
const char *call_starting_at(const GPtrArray *entry_points, const char *module, guint64 start);

/* `addresses` lie inside their instructions, innermost first. The allocator's frames and clleak's
 * own are dropped. `entry_points`, which may be NULL, help to name the OpenCL call. */
Stack *stack_named(Symbols *symbols, const guint64 *addresses, size_t count,
                   const GPtrArray *entry_points);

/* The same for return addresses, with where the thread was. */
Stack *trace_named(Symbols *symbols, const Trace *trace, CallId place,
                   const GPtrArray *entry_points);

#endif
