/* The measured process: one driver and one scenario, beside libc, libm and a static jemalloc. */
#include "target/probe/probe.h"
#include "target/worker/worker.h"

#include <jemalloc/jemalloc.h>
#include <unistd.h>

const char *malloc_conf = PROBE_MALLOC_CONF;

int main(void)
{
    static Job job;
    libc_redirect_allocators();
    thread_places_are_known = true;
    channel_open(&job);
    /* Unbuffered, a driver's output survives its crash and costs no heap. */
    setvbuf(stdout, NULL, _IONBF, 0);
    crash_handlers_install();
    const char *problem = probe_open(job.disk_dir);
    if (problem)
        refuse("the self-check failed: %s", problem);

    exit_is_crash = job.kind == JOB_MEASURE || job.kind == JOB_SCREEN;
    switch (job.kind) {
    case JOB_MEASURE:
        measure_scenario(&job);
        exit_is_crash = false;
        return EXIT_SUCCESS; /* the driver's exit handlers are part of what is tested */
    case JOB_SCREEN:
        screen_sequences(&job);
    case JOB_SURVEY:
        survey(job.library);
        break;
    case JOB_DESCRIBE:
        module_load(job.module, loader_open() && job.bind_now);
        break;
    }
    _exit(EXIT_SUCCESS);
}
