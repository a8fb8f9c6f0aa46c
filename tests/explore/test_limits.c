/* Suspects that cannot be measured are kept, and are not taken for cleared. */
#include "analysis/generate/generate.h"
#include "collect/explore/explore.h"
#include "collect/run/run.h"
#include "host/process.h"
#include "store/store.h"
#include "support/measured.h"
#include "support/strict.h"

#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool spares_next;
static pid_t spared;

/* This takes the place of libc's, so that a worker can outlive SIGKILL. */
int kill(pid_t pid, int sig)
{
    const bool spares = spares_next && sig == SIGKILL;
    spares_next &= !spares;
    spared = spares ? -pid : spared;
    return (int)syscall(SYS_kill, pid, spares ? SIGSTOP : sig);
}

static void check_suspect_is_kept(Screened *strict)
{
    g_autoptr(Sequence) sequence = generate_single_call(&strict->device, CALL_clCreateBuffer, 0);
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    g_ptr_array_add(suspects, sequence);
    g_autoptr(Explored) explored = explored_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *dir = store_create("found", &error);
    g_autoptr(Run) run = confirm_sequences(strict->plan, suspects, 0, dir, explored, &error);
    if (!CHECK_THAT(run, "%s", error ? error->message : ""))
        return;
    CHECK_INT(run->results->len, 0);
    CHECK_INT(explored->unconfirmed, 0);
    CHECK_STR(explored->suspects[0], "suspects/buffer.c");
    CHECK_CONTAINS(test_read("found/suspects/buffer.c"), "clCreateBuffer");
}

TEST(a_suspect_is_kept_when_the_time_is_up)
{
    g_auto(Screened) strict = screened_open(STRICT_DRIVER_ICD, NULL);
    g_clear_pointer(&strict.screener, screener_free);
    interrupt_at(1);
    check_suspect_is_kept(&strict);
    interrupt_at(0);
}

TEST(nothing_is_measured_beside_a_worker_that_cannot_be_killed)
{
    g_auto(Screened) strict = screened_open(STRICT_DRIVER_ICD, NULL);
    const FoundDriver *found = strict.plan->drivers->pdata[0];
    const Job job =
        device_job(JOB_SCREEN, found, found->driver->devices->pdata[0], &strict.plan->options);
    spares_next = true;
    g_clear_pointer(&strict.screener, screener_free);
    if (!CHECK(worker_is_stuck(&job)))
        return;
    strict.plan->spares_stuck = true;
    check_suspect_is_kept(&strict);
    kill(spared, SIGKILL);
    waitpid(spared, NULL, 0);
    CHECK(!worker_is_stuck(&job));
}
