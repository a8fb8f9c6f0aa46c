/* The calling thread's Python frames, for CPython 3.9 to 3.14 with a GIL. It reads the
 * interpreter's structures, and so needs no GIL and allocates nothing. */
#ifndef TARGET_PRELOAD_PYTHON_H
#define TARGET_PRELOAD_PYTHON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Looks for an interpreter in the process, unless one has been found. */
void python_open(void);

/* A hash of the frames, or 0 where the thread has none. */
uint64_t python_stack_key(void);

/* As a SiteStack's script. */
void python_describe_stack(char *text, size_t room);

bool python_is_interpreter(uintptr_t address);

#endif
