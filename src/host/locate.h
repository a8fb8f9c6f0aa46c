/* From what --driver is given to driver libraries. Nothing is loaded. */
#ifndef HOST_LOCATE_H
#define HOST_LOCATE_H

#include "base/error.h"

typedef struct {
    char *name;    /* the NAME of NAME=PATH, or NULL */
    char *given;   /* the .icd file or library that chooses this driver alone */
    char *library; /* what to dlopen: a path, or a name for the dynamic linker to find */
    char *prefix;  /* the install prefix that it belongs to, or NULL */
    bool optional; /* one of several in a directory, so it may lack a device */
    bool direct;   /* a vendor's own libOpenCL.so, used without a loader; known once surveyed */
} Location;

void location_free(Location *location);

/* Adds a Location for each driver that "[NAME=]PATH" stands for. */
bool locate_given(const char *argument, GPtrArray *locations, GError **error);

/* Adds a Location for each driver that a loader would find in this environment. */
void locate_installed(char **env, GPtrArray *locations);

#endif
