/* Tests register themselves, and a failed check prints both operands. A test program runs all of
 * its tests, or those named on its command line; --list prints their names. It exits with 1 if any
 * failed, and otherwise with 77 if any was skipped. */
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include <glib.h>
#include <stdbool.h>

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(#name, name);                                                                \
    }                                                                                              \
    static void name(void)

/* Each returns whether it held. */
#define CHECK(condition) check(condition, __FILE__, __LINE__, "%s", #condition)
#define CHECK_THAT(condition, ...) check(condition, __FILE__, __LINE__, __VA_ARGS__)
#define CHECK_INT(got, want) check_between(got, want, want, #got, __FILE__, __LINE__)
#define CHECK_BETWEEN(got, low, high) check_between(got, low, high, #got, __FILE__, __LINE__)
#define CHECK_STR(got, want) check_text(got, want, TEXT_EQUALS, #got, __FILE__, __LINE__)
#define CHECK_CONTAINS(got, part) check_text(got, part, TEXT_CONTAINS, #got, __FILE__, __LINE__)
#define CHECK_LACKS(got, part) check_text(got, part, TEXT_LACKS, #got, __FILE__, __LINE__)

/* Says that the running test cannot run, and why. The test then returns. */
void test_skip(const char *why);

/* A path in a directory that belongs to the running test, and is its working directory. The
 * directory's name holds a space. The string lives until the test ends. */
const char *test_path(const char *relative);
/* Writes a file there, and returns its path. */
const char *test_file(const char *relative, const char *text);
/* A file's text, or "" after a failed check. It lives until the test ends. */
const char *test_read(const char *path);
/* Frees the string when the test ends. */
const char *test_keep(char *text);

typedef enum { TEXT_EQUALS, TEXT_CONTAINS, TEXT_LACKS } TextRelation;

void test_register(const char *name, void (*test)(void));
bool check(bool holds, const char *file, int line, const char *format, ...) G_GNUC_PRINTF(4, 5);
bool check_between(double got, double low, double high, const char *what, const char *file,
                   int line);
bool check_text(const char *got, const char *want, TextRelation relation, const char *what,
                const char *file, int line);

#endif
