/* Frames and stacks as text. Each string is newly allocated, and still needs escaping. */
#ifndef PRESENT_STACK_WORDS_H
#define PRESENT_STACK_WORDS_H

#include "model/evidence.h"

/* A demangled C++ name without its template arguments, parameters, return type and anonymous
 * namespaces: "std::vector::push_back", "main::{lambda#1}". Other names stay as they are. */
char *words_function(const char *function);

/* "parse at parse.c:12 (libfoo.so+0x1a2b)", or as much of that as is known. */
char *words_frame(const Frame *frame);

/* "app.c:42", or as much as is known of the frame. */
char *words_line(const Frame *frame);

/* What stands for the user's line where a stack ends before it, in Go or Java. Otherwise NULL. */
const char *words_unseen_line(const GPtrArray *frames);

/* "from clCreateBuffer at app.c:42". */
char *words_holder(const Holder *holder);

/* The stack's short name: "llvm::sys::RemoveFileOnSignal in libLLVM.so.19.1, via clBuildProgram".
 * NULL for an empty stack. */
char *words_culprit(const Stack *stack);

/* "16 B in 1 block per build", "219 B per build, in 1 block every 28 builds". */
char *words_stack_rate(const Stack *stack, const char *per);

/* A numbered line for each of the innermost `most` frames, then "... 12 more". Each line ends in a
 * newline and holds no other control character. */
char *words_stack(const Stack *stack, guint most);

#endif
