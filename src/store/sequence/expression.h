/* A step as a C expression, and the declarations that such expressions need. */
#ifndef STORE_SEQUENCE_EXPRESSION_H
#define STORE_SEQUENCE_EXPRESSION_H

#include "model/sequence/sequence.h"

typedef struct {
    const Sequence *sequence;
    ObjectType types[SEQUENCE_HANDLES];
    char *names[SEQUENCE_HANDLES]; /* as an expression: "buffer", "t->queue", "kernels[0]" */
    GHashTable *name_counts;       /* how often each noun has been used */
    GString *data;                 /* definitions at file scope */
    GString *helpers;              /* functions, each at most once */
} SourceNames;

SourceNames *source_names_new(const Sequence *sequence, bool plain);
void source_names_free(SourceNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceNames, source_names_free)

/* The noun, or the noun with a number from 2. */
char *source_new_name(SourceNames *names, const char *noun);

void source_need_helper(SourceNames *names, const char *definition);

/* The text of each argument. Names for the step's outputs must have been given. */
GPtrArray *source_arguments(SourceNames *names, const CallStep *step);

#endif
