/* The reproducer: the scenario header, the kernels, the scenario and a fixed main, in one file. */
#ifndef PRESENT_TICKET_REPRO_H
#define PRESENT_TICKET_REPRO_H

#include "present/ticket/settings.h"
#include "store/source.h"

/* Its exit statuses, which suit `git bisect run`. */
enum { REPRO_GOOD = 0, REPRO_BAD = 1, REPRO_CANNOT_TELL = 125 };

typedef struct {
    const char *file_name; /* "repro.c" or "repro.cpp" */
    char *text;
    Settings settings;
} Repro;

Repro *repro_new(const Run *run, const Result *result, const Source *source, GError **error);
void repro_free(Repro *repro);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repro, repro_free)

/* The compiler's command line. For a user's scenario it holds the flags that the run recorded. */
char **repro_build_command(const Repro *repro, const Run *run, const Result *result);

#endif
