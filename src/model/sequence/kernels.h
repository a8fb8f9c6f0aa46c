/* The kernels that generated sequences launch. Each is free of races for any range and any
 * arguments: it writes at most one word, from one work-item, through its first argument. */
#ifndef MODEL_SEQUENCE_KERNELS_H
#define MODEL_SEQUENCE_KERNELS_H

#include <stddef.h>

typedef enum {
    ARGUMENT_NONE,
    ARGUMENT_OUT, /* a buffer, shared virtual memory or NULL */
    ARGUMENT_IN,  /* the same */
    ARGUMENT_LOCAL,
    ARGUMENT_WORD,
    ARGUMENT_PAIR, /* a struct of two words */
    ARGUMENT_IMAGE,
    ARGUMENT_SAMPLER,
} ArgumentKind;

enum { MOST_KERNEL_ARGUMENTS = 3, KERNEL_SHAPES = 5 };

typedef struct {
    const char *name;
    ArgumentKind arguments[MOST_KERNEL_ARGUMENTS + 1];
    const char *head; /* up to a declaration of `uint x` */
} KernelShape;

extern const KernelShape kernel_shapes[KERNEL_SHAPES];

/* What follows a head and any statements that change x. */
extern const char kernel_tail[];

/* The one that this source defines, or NULL. */
const KernelShape *kernel_shape_in(const char *source);

size_t kernel_argument_count(const KernelShape *shape);

/* What keeps a source from building. */
typedef enum {
    FLAW_WARNING = 1,
    FLAW_ERROR = 2,
    FLAW_MISSING_HEADER = 4,
    FLAW_MISSING_FUNCTION = 8,
} Flaw;

enum { FLAWED_LINES = 4 };

typedef struct {
    Flaw flaw;
    const char *text;
} FlawedLine;

extern const FlawedLine flawed_lines[FLAWED_LINES];

/* What makes up for the last two, and an option that no compiler has. */
extern const char missing_header[], missing_function[], unknown_option[];

/* The sum of its Flaw. */
unsigned kernel_flaws_in(const char *source);

#endif
