/* Makes a scenario of the program that the worker is preloaded into. One iteration, a round, is one
 * run of its main. docs/programs.md says what is renewed between rounds. */
#ifndef TARGET_PROGRAM_PROGRAM_H
#define TARGET_PROGRAM_PROGRAM_H

#include "target/recorder/recorder.h"

#include <link.h>

typedef int Main(int argc, char **argv, char **environment);

/* process.c: the static data, constructors and exit handlers of the executable and its own
 * libraries. */

void process_open(Main *main, int argc, char **argv);
/* Once the driver is loaded, notes the environment and the signals that each round starts with. */
void process_save_settings(void);
/* Runs the program as a new process would, with this file as its input. Returns its exit status. */
int process_run(const char *input);
/* Puts back the static data, the arguments, those settings and the directory, and silences further
 * output. */
void process_renew(void);
/* The path of one of those libraries, "" for the executable, or NULL. */
const char *process_module_at(uintptr_t address);
bool module_holds(const struct dl_phdr_info *module, uintptr_t address);

/* leftovers.c: what the kernel would take back at the program's exit. Each function that ends a
 * round releases nothing unless it is told to. */

/* Whether the thread's blocks and descriptors are the program's, where it is not in the driver. */
extern atomic_bool leftovers_are_followed;
/* Returns the bytes of the blocks that no library points to. */
int64_t leftovers_end_round(bool releases);

/* objects.c: waits for the round's commands, and releases its objects. The account goes on counting
 * those as never released, but no longer as held. */
void objects_end_round(cl_platform_id platform, bool releases);
/* Before a clReleaseCommandQueue: takes a reference where the end of the round has to wait. */
void objects_keep_busy_queue(const Call *call);

#endif
