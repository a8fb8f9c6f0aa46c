/* What GLib calls and glibc 2.28 lacks. */
#include <unistd.h>

enum { CLOSE_RANGE_CALL = 436 }; /* on every architecture; the headers of that time lack it */

/* NOLINTNEXTLINE(readability-redundant-declaration,readability-inconsistent-declaration-parameter-name)
 */
int close_range(unsigned first, unsigned last, int flags);

/* On a kernel without it this fails, and GLib closes the descriptors one by one. */
int close_range(unsigned first, unsigned last, int flags)
{
    return (int)syscall(CLOSE_RANGE_CALL, first, last, flags);
}
