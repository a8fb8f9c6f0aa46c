/* Reads recorded calls, and prints a sequence as C. */
#ifndef STORE_SEQUENCE_SEQUENCE_H
#define STORE_SEQUENCE_SEQUENCE_H

#include "model/sequence/sequence.h"
#include "util/util.h"

/* call_log.c: reads the file of protocol/call_log.h. */

/* A file that ends within a record is read up to there. */
Recording *call_log_read(const char *path, GError **error);

/* scenario_file.c: a sequence as the source of a scenario. */

/* `sequence` is valid. Its shared context and queue are clleak_open's. */
char *scenario_file_text(const Sequence *sequence, const char *summary);

/* The set-up and the iteration as plain OpenCL C, in `void setup(void)` and `void iterate(void)`.
 * What goes before it has to define CHECK(status), `platform` and `device`. */
char *scenario_file_listing(const Sequence *sequence);

typedef struct {
    const Sequence *sequence;
    bool plain; /* it uses CHECK, and nothing of clleak/scenario.h */
    bool opens; /* it calls clleak_open */

    ObjectType types[SEQUENCE_HANDLES];
    char *names[SEQUENCE_HANDLES]; /* as an expression: "buffer", "t->queue", "kernels[0]" */
    bool at_file_scope[SEQUENCE_HANDLES];
    bool may_be_null[SEQUENCE_HANDLES];
    GHashTable *name_counts; /* how often each noun has been used */

    GString *data;      /* definitions at file scope */
    GString *helpers;   /* functions, each at most once */
    GString *functions; /* those that make the calls */
    GString *body;      /* of the function that is being written */
    bool uses_error;    /* so that function has to declare it */
    const char *stop;   /* the statement that leaves it */
} SourceWriter;

/* expression.c: a step as a C expression, and the declarations that such expressions need. */

/* The noun, or the noun with a number from 2. */
char *source_new_name(SourceWriter *writer, const char *noun);

void source_need_helper(SourceWriter *writer, const char *definition);

/* The text of each argument. Names for the step's outputs must have been given. */
GPtrArray *source_arguments(SourceWriter *writer, const CallStep *step);

/* statement.c: a step as statements of C. */

/* A call that should succeed ends the run where it does not. */
void statement_add(SourceWriter *writer, const CallStep *step);

#endif
