/* From a step's values to the machine words that its call takes. */
#ifndef TARGET_WORKER_MARSHAL_H
#define TARGET_WORKER_MARSHAL_H

#include "common/sequence.h"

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

/* Finds the loader's functions. One that it lacks fails with CL_INVALID_OPERATION. */
void marshal_open(void);

Word marshal_invoke(CallId call, const Word words[MOST_PARAMETERS]);

#define INVOKE(name, ...)                                                                          \
    ((cl_int)marshal_invoke(CALL_##name, (Word[MOST_PARAMETERS]){__VA_ARGS__}))

#endif
