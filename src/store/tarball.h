#ifndef STORE_TARBALL_H
#define STORE_TARBALL_H

#include "base/error.h"

/* The paths of the files below `dir`, relative to it and sorted. */
GPtrArray *tarball_members(const char *dir);

/* Packs them into a new .tar.gz, below the folder `top` and without their owners. */
bool tarball_write(const char *path, const char *dir, const char *top, GError **error);

#endif
