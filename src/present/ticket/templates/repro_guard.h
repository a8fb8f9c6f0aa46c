#include "repro.h"
#include "target/worker/quarantine.h"

#include <dlfcn.h>
#include <signal.h>

static void (*repro_real_free)(void *);
static bool repro_guarding;

__attribute__((constructor)) static void repro_find_free(void)
{
    *(void **)&repro_real_free = dlsym(RTLD_NEXT, "free");
}

/* The whole process's free. */
void free(void *ptr)
{
    if (repro_real_free && !quarantine_hold(ptr))
        repro_real_free(ptr);
}

static void repro_guard_end(void)
{
    const char *damage = repro_guarding ? quarantine_end(repro_real_free) : NULL;
    repro_guarding = false;
    if (!damage)
        return;
    printf("%s\n", damage);
    signal(SIGABRT, SIG_DFL);
    abort();
}

static void repro_guard_begin(const char *name)
{
    repro_guard_end();
    printf("case: %s\n", name);
    repro_guarding = true;
    quarantine_begin();
}
