/* Call stacks, as a run stores them. */
#ifndef MODEL_STACK_H
#define MODEL_STACK_H

#include "model/frames.h"

#include <glib.h>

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

Frame *frame_new(void);
Frame *frame_copy(const Frame *frame);
void frame_free(Frame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Frame, frame_free)

bool frame_is(const Frame *frame, FrameKind kind);

/* The innermost that is the user's own, or NULL. */
const Frame *frames_first_own(const GPtrArray *frames);

/* Whether a stack ends where its callers cannot be followed: in Go, or in code without a file. */
bool frames_end_unseen(const GPtrArray *frames);

Stack *stack_new(void);
Stack *stack_copy(const Stack *stack);
void stack_free(Stack *stack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stack, stack_free)

/* The frame to name the stack by. It lies in the innermost module that is not the C or C++
 * library, and has a function where one of that module's frames does. NULL for an empty stack. */
const Frame *stack_culprit(const Stack *stack);

#endif
