#include "target/worker/worker.h"

#include "target/worker/quarantine.h"

#include <jemalloc/jemalloc.h>

static bool begun;

static void jemalloc_free(void *block)
{
    dallocx(block, 0);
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
