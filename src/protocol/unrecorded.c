#include "protocol/unrecorded.h"

#include "protocol/record.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void unrecorded_report(int error)
{
    const char *dir = secure_getenv(WATCH_DIR_VARIABLE);
    char path[PATH_MAX];
    if (!dir || snprintf(path, sizeof path, "%s/" UNRECORDED_FILE, dir) >= (int)sizeof path)
        return;
    const int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return;
    Unrecorded *list = mmap(NULL, sizeof *list, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    if (list == MAP_FAILED)
        return;
    const uint32_t index = list->count++;
    if (index < MOST_UNRECORDED) {
        list->first[index].pid = getpid();
        list->first[index].error = error;
        snprintf(list->first[index].name, sizeof list->first[index].name, "%s",
                 program_invocation_short_name);
    }
    munmap(list, sizeof *list);
}
