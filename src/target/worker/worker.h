/* What the files of the worker share. */
#ifndef TARGET_WORKER_WORKER_H
#define TARGET_WORKER_WORKER_H

#include "clleak/scenario.h"
#include "protocol/messages.h"
#include "protocol/screening.h"
#include "protocol/sequence.h"
#include "target/recorder/recorder.h"

#include <stdbool.h>
#include <stdint.h>

/* account.c: the account that a second worker keeps, in the files of protocol/record.h. Each
 * function does nothing where the job asks for none. */

extern EXPORTED Observer clleak_observer;

/* Before the driver is loaded, puts the job's layer in front of it. */
void account_open(const Job *job);

void account_before_iteration(void);
/* Finds the blocks that are lost. */
void account_before_teardown(void);
void account_close(void);

/* driver.c: loads exactly one driver. */

#define LOADER_LIBRARY "libOpenCL.so.1"

enum { MOST_DEVICES = 256 };

/* The worker is not linked with a loader, so its own few calls go through pointers. */
typedef struct {
    __typeof__(clGetPlatformIDs) *get_platforms;
    __typeof__(clGetPlatformInfo) *platform_info;
    __typeof__(clGetDeviceIDs) *get_devices;
    __typeof__(clGetDeviceInfo) *device_info;

    void *library;           /* dlopen's handle */
    void *loader;            /* NULL for a vendor's own libOpenCL.so */
    cl_platform_id platform; /* the first with a device, else the first */
    size_t device_count;
    cl_device_id devices[MOST_DEVICES];
    cl_platform_id platform_of[MOST_DEVICES];
} LoadedDriver;

/* Opens the library by itself, which shows the errors that a loader hides. Returns whether it is a
 * vendor's own libOpenCL.so rather than an ICD. Refuses what is neither. */
bool driver_is_direct(const char *library);

/* Makes the cl* symbols global, for the scenario. Refuses unless every platform is `library`'s. */
void driver_load(LoadedDriver *driver, const char *library, bool direct);

/* The same for a job, whose device must be there. */
void driver_load_device(LoadedDriver *driver, const Job *job);

/* Returns NULL, or why the memory of the job's device cannot be read. */
const char *driver_open_device_memory(const LoadedDriver *driver, const Job *job);

/* "OpenCL 1.2 ..." is 120. */
unsigned long version_number(const char *version);

/* Makes the system loader's symbols global, which loads no driver yet. NULL where there is none. */
void *loader_open(void);

/* Empty where the query fails. Valid until the next call. */
const char *device_text(const LoadedDriver *driver, cl_device_id device, cl_device_info name);
/* 0 where the query fails. Also for a cl_bool. */
cl_uint device_uint(const LoadedDriver *driver, cl_device_id device, cl_device_info name);
cl_device_type device_type(const LoadedDriver *driver, cl_device_id device);
bool device_has_extension(const LoadedDriver *driver, cl_device_id device, const char *extension);

/* What a device offers. A query that fails means that it lacks the feature. */
Capabilities capabilities_of(const LoadedDriver *driver, size_t index);

/* channel.c: the worker's end of the pipes. Sending never allocates, and is safe in a signal
 * handler. */

void channel_open(Job *job);
void receive_bytes(void *to, size_t size);

/* `content` has the type of the member of Message that goes with `type`. */
void send_message(MessageType type, const void *content, size_t size);
void send_phase(Phase phase, int64_t heap);
void send_fact(Fact fact, const char *text, int64_t number);
void send_backtrace(int signal, int status, const uint64_t *addresses, size_t depth);

/* Says why nothing can be measured, and exits. */
_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* crash.c: last words: where a crash or a hang happened, and whether the process had run out of
 * something. */

/* While it is set, a call of exit gets a backtrace too. */
extern bool exit_is_crash;

/* Call it before loading the driver. LLVM and other runtimes then add their own handlers, and pass
 * on to these the signals that are not theirs. */
void crash_handlers_install(void);

/* Sends FACT_EXHAUSTED for each of descriptors, threads and mappings that is used up. */
void send_exhausted(void);

/* loop.c */

/* Takes one scenario through load, setup, loop and teardown, sampling as it goes. */
void measure_scenario(const Job *job);

/* marshal.c: from a step's values to the machine words that its call takes. */

typedef uintptr_t Word;

enum { SCRATCH_WORDS = 2048 };

typedef struct {
    const Sequence *sequence;
    const Word *objects; /* by Handle */
    char *host;          /* step_host_size bytes that belong to this step */

    Word words[MOST_PARAMETERS];
    cl_int error;
    size_t used;
    Word scratch[SCRATCH_WORDS]; /* what the words point to */
} Marshalled;

/* A multiple of HOST_ALIGNMENT. */
size_t step_host_size(const CallStep *step);

/* False where the lists do not fit. */
bool marshal(Marshalled *call, const CallStep *step);

/* Finds the functions. One that the driver lacks fails with CL_INVALID_OPERATION. */
void marshal_open(cl_platform_id platform, cl_device_id device);

/* Moves the varying values on. */
void marshal_next_iteration(void);

Word marshal_invoke(CallId call, const Word words[MOST_PARAMETERS]);

#define INVOKE(name, ...)                                                                          \
    ((cl_int)marshal_invoke(CALL_##name, (Word[MOST_PARAMETERS]){__VA_ARGS__}))

/* module.c: a scenario from its module, or from a file that ends in SEQUENCE_MODULE. */

/* Defined where the worker is preloaded into a program, which then takes the module's place. */
__attribute__((weak, visibility("hidden"))) const struct clleak_scenario *
program_scenario(const Job *job, const LoadedDriver *driver);

/* Sends what the scenario says of itself. Refuses a module that is no scenario. */
const struct clleak_scenario *module_load(const char *path, bool bind_now);

/* Stops `t` as unsupported where its device lacks the version or the extension asked for. */
void module_check_needs(const struct clleak_scenario *scenario, const LoadedDriver *driver,
                        struct clleak *t);

/* Makes the scenario unsupported where it failed for want of a compiler or a linker that the device
 * does not claim to have. */
void module_excuse_failure(const LoadedDriver *driver, struct clleak *t);

/* own_mappings.c: the private memory that the worker and jemalloc have mapped for themselves. The
 * linker sends the worker's own calls of mmap and munmap here, and no library's. */

/* False once there have been more calls than it can remember. */
bool own_mappings_are_known(void);

bool own_mappings_hold(uintptr_t address);

/* replay.c: takes the steps of a sequence, as its scenario file would. */

void replay_open(cl_platform_id platform, cl_device_id device);

/* Notes the calls in `outcome`. At a failure that the sequence does not allow for, it notes that,
 * finishes and releases all that is not shared, and returns false. */
bool replay_stage(const Sequence *sequence, Stage stage, Screening *outcome);

/* screen.c: JOB_SCREEN: runs one sequence after another, each only for as long as something grows.
 */

_Noreturn void screen_sequences(const Job *job);

/* shared_memory.c: the POSIX shared memory objects that the worker creates. One that is closed and
 * never unlinked belongs to no process, so the worker's own shm_open notes their names. */

/* In those that still have a name. Does not allocate. */
int64_t shared_memory_bytes(void);

/* They would hold their memory until the machine restarts. */
void shared_memory_remove(void);

/* survey.c */

/* Loads the driver, and sends what it and its devices are. */
void survey(const char *library);

#endif
