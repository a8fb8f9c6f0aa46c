#include "support/check.h"

#include <CUnit/Basic.h>
#include <ftw.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77, MOST_TESTS = 256 };

static struct {
    const char *name;
    void (*run)(void);
} tests[MOST_TESTS];
static size_t test_count;
static bool skipped;
static char *dir;
static GPtrArray *kept;

void test_register(const char *name, void (*test)(void))
{
    g_assert(test_count < MOST_TESTS);
    tests[test_count].name = name;
    tests[test_count++].run = test;
}

bool check(bool holds, const char *file, int line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = holds ? NULL : g_strdup_vprintf(format, args);
    va_end(args);
    return CU_assertImplementation(holds, (unsigned)line, holds ? "" : message, file, "", CU_FALSE);
}

bool check_between(double got, double low, double high, const char *what, const char *file,
                   int line)
{
    return check(got >= low && got <= high, file, line, "%s is %.15g, not in [%.15g, %.15g]", what,
                 got, low, high);
}

bool check_text(const char *got, const char *want, TextRelation relation, const char *what,
                const char *file, int line)
{
    static const char *const verbs[] = {"equal", "contain", "lack"};
    const bool holds = relation == TEXT_EQUALS
                           ? g_strcmp0(got, want) == 0
                           : got && (strstr(got, want) != NULL) == (relation == TEXT_CONTAINS);
    return check(holds, file, line, "%s is \"%.4000s\", and should %s \"%s\"", what,
                 got ? got : "(null)", verbs[relation], want ? want : "(null)");
}

void test_skip(const char *why)
{
    printf("SKIPPED (%s) ", why);
    skipped = true;
}

const char *test_keep(char *text)
{
    g_ptr_array_add(kept, text);
    return text;
}

const char *test_path(const char *relative)
{
    return test_keep(g_build_filename(dir, relative, NULL));
}

const char *test_file(const char *relative, const char *text)
{
    const char *path = test_path(relative);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0777);
    CHECK_THAT(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL),
               "cannot write %s", path);
    return path;
}

const char *test_read(const char *path)
{
    char *text = NULL;
    return CHECK_THAT(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path)
               ? test_keep(text)
               : "";
}

static void begin_test(void)
{
    kept = g_ptr_array_new_with_free_func(g_free);
    dir = g_dir_make_tmp("clleak test-XXXXXX", NULL);
    if (!dir || chdir(dir) != 0)
        g_error("cannot make a directory for the test");
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

static void end_test(void)
{
    nftw(dir, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_free(dir);
    g_ptr_array_unref(kept);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        for (size_t i = 0; i < test_count; i++)
            puts(tests[i].name);
        return EXIT_SUCCESS;
    }
    CU_initialize_registry();
    CU_pSuite suite =
        CU_add_suite_with_setup_and_teardown(argv[0], NULL, NULL, begin_test, end_test);
    for (size_t i = 0; i < test_count; i++)
        if (argc == 1 || g_strv_contains((const char *const *)argv + 1, tests[i].name))
            CU_add_test(suite, tests[i].name, tests[i].run);
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_basic_run_tests();
    const unsigned failures = CU_get_number_of_failures();
    const unsigned ran = CU_get_number_of_tests_run();
    CU_cleanup_registry();
    if (failures > 0 || ran == 0)
        return EXIT_FAILURE;
    return skipped ? EXIT_SKIPPED : EXIT_SUCCESS;
}
