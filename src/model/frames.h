/* What a frame's names say about it, whether clleak took the stack or another tool's log gives it.
 */
#ifndef MODEL_FRAMES_H
#define MODEL_FRAMES_H

#include <stdbool.h>

/* Each may be NULL. */
typedef struct {
    const char *module; /* the file name, without its directory */
    const char *function;
    const char *source; /* "app.c:42", which valgrind gives in place of a module */
} FrameNames;

typedef enum {
    /* The C or C++ library, the dynamic linker or valgrind: nobody's own allocation. */
    FRAME_RUNTIME,
    FRAME_DYNAMIC_LINKER,
    /* A language's allocator, in whichever module it is linked. */
    FRAME_ALLOCATOR,
    /* Any function whose name suggests that it only allocates for its caller. */
    FRAME_NAMED_LIKE_ALLOCATOR,
    /* Any function whose name suggests that it makes something which its caller has to free. */
    FRAME_NAMED_LIKE_CONSTRUCTOR,
    /* The worker, and the libraries that clleak puts in a process. */
    FRAME_CLLEAK,
    FRAME_LOADER,
    /* The C++ classes around OpenCL's calls, Rust's containers, and a script's way to call C. */
    FRAME_BINDINGS,
    /* Go calls C on another stack, from which its own frames cannot be reached. */
    FRAME_CALL_FROM_GO,
    /* An interpreter or a virtual machine. */
    FRAME_LANGUAGE_RUNTIME,
    /* Where an interpreter runs a script's code. */
    FRAME_SCRIPT_RUNNER,
    /* Fills one of an interpreter's bounded caches. */
    FRAME_RUNTIME_CACHE,
    /* Runs what it calls only once: pthread_once and its relatives, and library constructors. */
    FRAME_INITIALISER,
    /* Where a process or a thread starts. */
    FRAME_BOTTOM,
} FrameKind;

bool frame_names_are(FrameNames names, FrameKind kind);

#endif
