/* A memcheck log, as text that may have been through an e-mail, a CI page or an issue tracker. */
#ifndef COLLECT_LOGS_MEMCHECK_H
#define COLLECT_LOGS_MEMCHECK_H

#include "base/error.h"

/* What makes a log that can be explained in full. */
#define VALGRIND_FLAGS "--leak-check=full --show-leak-kinds=all --num-callers=100"

typedef enum { KIND_DEFINITE, KIND_INDIRECT, KIND_POSSIBLE, KIND_REACHABLE } LeakKind;
enum { LEAK_KINDS = KIND_REACHABLE + 1 };

/* Valgrind's words: "definitely lost". */
extern const char *const leak_kind_names[LEAK_KINDS];

/* The strings belong to the log. Valgrind gives a frame's module or its source, never both. */
typedef struct {
    guint64 address;      /* in a caller's frame, the last byte of the call instruction */
    const char *function; /* NULL for "???" */
    const char *module;   /* the file name, without its directory */
    const char *source;   /* "app.c:42" */
} LogFrame;

typedef struct {
    guint64 line;  /* in the log, from 1 */
    guint64 bytes; /* with the indirect ones */
    guint64 indirect_bytes;
    guint64 blocks;
    LeakKind kind;
    GArray *frames; /* LogFrame, innermost first; inlined ones repeat an address */
} LossRecord;

typedef struct {
    guint64 line;
    const char *what; /* "Invalid write" */
    GArray *frames;
} BadAccess;

/* What valgrind said about one process. */
typedef struct {
    const char *command; /* NULL where the log lacks it */
    bool has_banner;
    bool has_summary;                   /* a leak summary, or "no leaks are possible" */
    guint64 summary_blocks[LEAK_KINDS]; /* 0 without one */
    GPtrArray *records;                 /* LossRecord */
    GPtrArray *accesses;                /* BadAccess */
} LogRun;

typedef struct {
    GPtrArray *runs; /* LogRun; never empty */
    GStringChunk *strings;
} Log;

/* Takes any bytes. Fails, as bad input, only where none of them are memcheck's. */
Log *log_parse(const char *text, size_t size, GError **error);
Log *log_read(const char *path, GError **error);
void log_free(Log *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Log, log_free)

static inline const LogFrame *frame_at(const GArray *frames, guint index)
{
    return &g_array_index(frames, LogFrame, index);
}

/* Whether the run has a record of this kind. */
bool log_run_lists(const LogRun *run, LeakKind kind);

/* Whether the run is known to hold all of its definitely lost records: it is not an excerpt. */
bool log_run_is_whole(const LogRun *run);

#endif
