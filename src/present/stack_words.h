/* Frames and stacks as text. Each string is newly allocated, and still needs escaping. */
#ifndef PRESENT_STACK_WORDS_H
#define PRESENT_STACK_WORDS_H

#include "model/stack.h"

/* "parse(char const*) at parse.c:12 (libfoo.so+0x1a2b)", or as much of that as is known. */
char *words_frame(const Frame *frame);

/* The stack's short name: "llvm::sys::RemoveFileOnSignal in libLLVM.so.19.1, via clBuildProgram".
 * NULL for an empty stack. */
char *words_culprit(const Stack *stack);

/* "16 B in 1 block per build". */
char *words_stack_rate(const Stack *stack, const char *per);

/* A numbered line for each of the innermost `most` frames, then "... 12 more". Each line ends in a
 * newline and holds no other control character. */
char *words_stack(const Stack *stack, guint most);

#endif
