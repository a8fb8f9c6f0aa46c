/* Runs a fuzz target without libFuzzer: on each file in a directory, whole and cut short. */
#include "fuzz/fuzz.h"
#include "util/util.h"

#include <stdio.h>
#include <stdlib.h>

enum { CUTS = 64 };

static void replay(const char *path)
{
    g_autofree char *data = NULL;
    size_t size;
    if (!g_file_get_contents(path, &data, &size, NULL))
        g_error("cannot read %s", path);
    fprintf(stderr, "%s\n", path);
    for (size_t cut = 0; cut <= CUTS; cut++)
        LLVMFuzzerTestOneInput((const uint8_t *)data, size * cut / CUTS);
}

int main(int argc, char **argv)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_autoptr(GPtrArray) names = list_dir(argc == 2 ? argv[1] : "");
    if (names->len == 0) {
        fprintf(stderr, "usage: %s DIRECTORY-WITH-SEEDS\n", argv[0]);
        return EXIT_FAILURE;
    }
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(argv[1], names->pdata[i], NULL);
        replay(path);
    }
    return EXIT_SUCCESS;
}
