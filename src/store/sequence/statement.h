/* A step as statements of C. */
#ifndef STORE_SEQUENCE_STATEMENT_H
#define STORE_SEQUENCE_STATEMENT_H

#include "store/sequence/expression.h"

typedef struct {
    SourceNames *names;
    GString *body;    /* of the function that is being written */
    bool uses_error;  /* so that function has to declare it */
    const char *stop; /* the statement that leaves it */
    bool plain;       /* it uses CHECK, and nothing of clleak/scenario.h */
    bool at_file_scope[SEQUENCE_HANDLES];
    bool may_be_null[SEQUENCE_HANDLES];
} StatementWriter;

/* A call that should succeed ends the run where it does not. */
void statement_add(StatementWriter *writer, const CallStep *step);

#endif
