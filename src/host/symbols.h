/* From addresses to frames with names. */
#ifndef HOST_SYMBOLS_H
#define HOST_SYMBOLS_H

#include "model/stack.h"

#include <stdbool.h>

typedef struct Symbols Symbols;

/* `maps` is the text of a process's /proc/PID/maps. The files that it names must still exist. */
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

/* The file names of the OpenCL layers among the libraries, other than clleak's own. */
char **symbols_layers(Symbols *symbols);

/* The start of the function that holds this offset of a library, from its unwind table, which
 * stripping leaves in place. */
bool library_function_start(const char *path, guint64 offset, guint64 *start);

/* In hexadecimal, or NULL. */
char *library_build_id(const char *path);

#endif
