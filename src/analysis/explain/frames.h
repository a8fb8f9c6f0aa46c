/* What a frame's names say about it, whichever machine the log comes from. */
#ifndef ANALYSIS_EXPLAIN_FRAMES_H
#define ANALYSIS_EXPLAIN_FRAMES_H

#include "collect/logs/memcheck.h"

/* In valgrind's allocator, the C or C++ library, or the dynamic linker: nobody's own allocation. */
bool frame_is_runtime(const LogFrame *frame);
bool frame_is_dynamic_linker(const LogFrame *frame);
bool module_is_runtime(const char *module);
/* The first frame from `index` on that is not the runtime's, or the stack's length. */
guint frames_skip_runtime(const GArray *frames, guint index);

/* Has the name of an allocator, in whichever library. */
bool frame_is_allocator(const LogFrame *frame);

bool frame_is_loader(const LogFrame *frame);

/* Runs what it calls only once: pthread_once and its relatives, and library constructors. */
bool frame_is_initialiser(const LogFrame *frame);

/* Where a process or a thread starts. */
bool frame_is_bottom(const LogFrame *frame);

typedef struct {
    const char *module; /* a pattern */
    const char *name;
} KnownDriver;

/* Only to say whose a log is; the measured driver need not be among them. Ended by NULLs. */
extern const KnownDriver known_drivers[];

/* "PoCL" for "libpocl.so.2". NULL where the module is not known as a driver's. */
const char *module_driver(const char *module);

/* "app.c:42", "main in app", or the module. */
char *frame_words(const LogFrame *frame);

#endif
