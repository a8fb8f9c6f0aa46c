/* Runs sequences on the strict driver, or on another. */
#ifndef SUPPORT_STRICT_H
#define SUPPORT_STRICT_H

#include "collect/explore/explore.h"
#include "collect/run/run.h"

typedef struct {
    Plan *plan;
    Sandbox *sandbox;
    Screener *screener;
    Capabilities device;
} Screened;

/* `setting` is a value for --env, or NULL. Ends the program where the driver cannot be used. */
Screened screened_open(const char *driver, const char *setting);
void screened_close(Screened *screened);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Screened, screened_close)

#endif
