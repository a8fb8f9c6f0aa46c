#include "support/driver.h"

#include "support/check.h"
#include "util/util.h"

const char *test_driver_copy(const char *name, const char *const *settings)
{
    const char *prefix = test_path(name);
    g_autofree char *library = g_build_filename(prefix, "lib/libtest-driver.so", NULL);
    g_autofree char *icd = g_build_filename(prefix, "etc/OpenCL/vendors/test.icd", NULL);
    size_t size = 0;
    g_autofree char *bytes = read_file(TEST_DRIVER_LIBRARY, G_MAXSIZE, &size, NULL);
    CHECK(bytes && write_file(library, bytes, (gssize)size, NULL));
    CHECK(write_file(icd, library, -1, NULL));
    for (; *settings; settings++) {
        g_auto(GStrv) parts = g_strsplit(*settings, "=", 2);
        g_autofree char *path = g_strjoin(".", library, parts[0], NULL);
        CHECK(parts[1] && write_file(path, parts[1], -1, NULL));
    }
    return prefix;
}
