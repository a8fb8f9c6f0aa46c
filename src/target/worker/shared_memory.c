#include "target/worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_OBJECTS = 1 << 16, BLOCK_BYTES = 512 };

typedef char ObjectPath[sizeof "/dev/shm/" + NAME_MAX];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ObjectPath paths[MOST_OBJECTS];
static size_t count;

/* Also forgets the objects that are gone. */
int64_t shared_memory_bytes(void)
{
    int64_t bytes = 0;
    pthread_mutex_lock(&lock);
    for (size_t i = count; i-- > 0;) {
        struct stat info;
        if (stat(paths[i], &info) == 0)
            bytes += (int64_t)info.st_blocks * BLOCK_BYTES;
        else
            memmove(paths[i], paths[--count], sizeof *paths);
    }
    pthread_mutex_unlock(&lock);
    return bytes;
}

static void note_name(const ObjectPath path)
{
    pthread_mutex_lock(&lock);
    /* The latest is forgotten at once where it is gone, so that the table's pages stay untouched.
     */
    while (count > 0 && access(paths[count - 1], F_OK) != 0)
        count--;
    if (count < MOST_OBJECTS && (count == 0 || strcmp(paths[count - 1], path) != 0))
        memcpy(paths[count++], path, sizeof *paths);
    pthread_mutex_unlock(&lock);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED int shm_open(const char *name, int flags, mode_t mode)
{
    name += strspn(name, "/");
    if (!*name || strchr(name, '/') || strlen(name) > NAME_MAX) {
        errno = EINVAL;
        return -1;
    }
    ObjectPath path = "";
    snprintf(path, sizeof path, "/dev/shm/%s", name);
    const bool is_new = (flags & O_CREAT) && access(path, F_OK) != 0;
    const int descriptor = open(path, flags | O_NOFOLLOW | O_CLOEXEC, mode);
    if (descriptor >= 0 && is_new)
        note_name(path);
    return descriptor;
}

void shared_memory_remove(void)
{
    pthread_mutex_lock(&lock);
    while (count > 0)
        unlink(paths[--count]);
    pthread_mutex_unlock(&lock);
}
