/* What GLib calls and glibc 2.28 lacks. */

/* The linter reads a newer glibc, which declares it too.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
#include <unistd.h>

enum { CLOSE_RANGE_CALL = 436 }; /* on every architecture; the headers of that time lack it */

int close_range(unsigned first, unsigned last, int flags);

/* On a kernel without it this fails, and GLib closes the descriptors one by one. */
int close_range(unsigned first, unsigned last, int flags)
{
    return (int)syscall(CLOSE_RANGE_CALL, first, last, flags);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
