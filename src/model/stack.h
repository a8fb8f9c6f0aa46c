/* Call stacks, as a run stores them. */
#ifndef MODEL_STACK_H
#define MODEL_STACK_H

#include "model/schema.h"

/* What a frame's names say about it, whether clleak took the stack or another tool's log
 * gives it. */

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
    /* An event loop, which hands what it makes to the user's callbacks. */
    FRAME_EVENT_LOOP,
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

typedef struct {
    char *module; /* the library's file name, without its directory */
    char *build_id;
    guint64 offset; /* as addr2line takes it; inside the call instruction for a caller's frame */
    char *function; /* demangled; NULL where no symbol covers the offset */
    char *file;     /* NULL without debug information */
    guint64 line;
    guint64 address; /* in the process; never stored */
    bool own;        /* it is the user's code, and no library's */
    bool script;     /* it is an interpreted one, whose module is the script's file name */
} Frame;
DECLARE_SCHEMA(Frame, frame)

/* Where a thread was as it allocated: in OpenCL means inside a call, or on a driver's thread. */
typedef enum { PLACE_UNKNOWN, PLACE_APPLICATION, PLACE_OPENCL } Place;

/* What becomes of leaked blocks. */
typedef enum {
    FATE_UNKNOWN,
    FATE_LOST,     /* nothing points to them */
    FATE_HELD,     /* they can be reached, and outlive teardown */
    FATE_RELEASED, /* teardown frees them */
} Fate;

/* The public words, ended by NULL. */
extern const char *const place_names[];
extern const char *const fate_names[];

typedef struct {
    double rate;   /* bytes per iteration; NAN in a backtrace */
    double blocks; /* per iteration; NAN in a backtrace */
    char *call;    /* the OpenCL call that led here, where it is known */
    Place place;
    Fate fate;
    GPtrArray *frames; /* Frame, innermost first */
} Stack;
DECLARE_SCHEMA(Stack, stack)

bool frame_is(const Frame *frame, FrameKind kind);

/* The innermost that is the user's own, or NULL. */
const Frame *frames_first_own(const GPtrArray *frames);

/* Whether a stack ends where its callers cannot be followed: in Go, or in code without a file. */
bool frames_end_unseen(const GPtrArray *frames);

/* The frame to name the stack by. It lies in the innermost module that is not the C or C++
 * library, and has a function where one of that module's frames does. NULL for an empty stack. */
const Frame *stack_culprit(const Stack *stack);

#endif
