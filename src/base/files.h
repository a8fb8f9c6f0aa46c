/* File operations whose errors carry the right exit status. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/error.h"

/* A path below the prefix that the running clleak is installed or built in: "lib/clleak/...". */
char *installed_path(const char *relative);

/* Reads a regular file of at most `limit` bytes. `size` may be NULL. Fails as bad input. */
char *read_file(const char *path, size_t limit, size_t *size, GError **error);

/* The same without a copy. */
GBytes *map_file(const char *path, size_t limit, GError **error);

/* As map_file, for a log that a user names: it may also be a pipe, or "-" for standard input. */
GBytes *read_input(const char *path, size_t limit, GError **error);

/* Replaces the file atomically, creating its directory. A `size` of -1 means a C string. */
bool write_file(const char *path, const char *data, gssize size, GError **error);

/* Creates the directory and its parents. One that exists and is not empty is bad input. */
bool make_new_dir(const char *path, GError **error);

/* A new, private directory for temporary files, as an absolute path. */
char *make_temp_dir(GError **error);

/* The sorted names in a directory; empty where it cannot be read. */
GPtrArray *list_dir(const char *path);

/* Does not follow symbolic links. */
bool remove_tree(const char *path);

/* Removes what a failed command wrote. The directory stays where it `existed` before. */
void remove_output(const char *dir, bool existed);

#endif
