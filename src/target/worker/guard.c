#include "target/worker/guard.h"

#include "target/worker/channel.h"
#include "target/worker/quarantine.h"

#include <jemalloc/jemalloc.h>
#include <malloc.h>
#include <unistd.h>

static bool begun;

static void jemalloc_free(void *block)
{
    dallocx(block, 0);
}

/* The whole process's free. */
void free(void *ptr)
{
    if (ptr && !quarantine_hold(ptr))
        jemalloc_free(ptr);
}

/* jemalloc 5.3 lacks it, and a block of glibc's must never reach the free above. */
void *pvalloc(size_t size)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return size > SIZE_MAX - page ? NULL : aligned_alloc(page, (size + page - 1) / page * page);
}

void guard_begin(const char *name)
{
    guard_end();
    send_fact(FACT_CASE_BEGUN, name, 0);
    begun = true;
    quarantine_begin();
}

void guard_end(void)
{
    if (!begun)
        return;
    begun = false;
    const char *damage = quarantine_end(jemalloc_free);
    send_fact(FACT_CASE_ENDED, damage ? damage : "", 0);
}
