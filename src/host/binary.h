/* A library on this machine, read to check a log's addresses against. It is never loaded. */
#ifndef HOST_BINARY_H
#define HOST_BINARY_H

#include <glib.h>
#include <stdbool.h>

typedef struct Binary Binary;

/* NULL where the file is not a library with code. */
Binary *binary_open(const char *path);
void binary_free(Binary *binary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Binary, binary_free)

/* Offsets are as addr2line takes them. */
typedef struct {
    guint64 start;
    guint64 end;
} OffsetRange;

static inline bool range_holds(OffsetRange range, guint64 offset)
{
    return offset >= range.start && offset < range.end;
}

OffsetRange binary_code(const Binary *binary);

/* Where the symbol tables put the function of this name, or NULL. */
const OffsetRange *binary_function(const Binary *binary, const char *name);

/* By the unwind table. 0 where that does not cover the offset. */
guint64 binary_function_start(Binary *binary, guint64 offset);

typedef enum { SITE_NO_CALL, SITE_CALL, SITE_UNDECODED } CallSite;

/* Whether a call instruction has its last byte at this offset: SITE_UNDECODED on processors other
 * than x86 and AArch64. `target` is where a direct call leads, and otherwise 0. */
CallSite binary_call_site(const Binary *binary, guint64 offset, guint64 *target);

#endif
