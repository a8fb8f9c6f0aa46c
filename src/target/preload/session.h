/* The watch of one process, which begins at its first call through the layer. */
#ifndef TARGET_PRELOAD_SESSION_H
#define TARGET_PRELOAD_SESSION_H

#include "target/preload/ledger.h"

typedef struct {
    Record *record;
    CallId per; /* IN_APPLICATION where the user named none */
    Ledger references;
    Ledger blocks;
} Session;

void session_attach(cl_icd_dispatch *calls_beneath);

/* NULL until a loader has taken the layer into use. */
const cl_icd_dispatch *session_beneath(void);

/* Begins the watch where it has not begun. NULL in a process that cannot be watched. */
Session *session_get(void);

#endif
