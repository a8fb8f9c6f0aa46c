/* From the addresses of a stack to the Stack that a run keeps. */
#ifndef HOST_STACK_NAMING_H
#define HOST_STACK_NAMING_H

#include "common/account.h"
#include "host/symbols.h"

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
