/* Watches tests/watch/app.c, or another program, on the test driver. */
#ifndef SUPPORT_WATCHING_H
#define SUPPORT_WATCHING_H

#include "support/driver.h"
#include "support/program.h"

#define APP (BUILD_DIR "/tests/watch/app")

/* `clleak watch --json` with these arguments, into a new directory, and without plots. */
Outcome *watch_json(const char *vendors, const char *const *arguments);
#define WATCH_ON(vendors, ...) watch_json(vendors, (const char *const[]){__VA_ARGS__, NULL})
#define WATCH(...) WATCH_ON(TEST_DRIVER_VENDORS, __VA_ARGS__)

/* The first result's findings, a line each. */
const char *findings_of(const Outcome *outcome);

/* What the terminal shows of a stored run before the table, on one line. */
const char *answer_in(const char *dir);

/* "app.c:42" for the line of app.c whose comment names this habit. */
const char *app_line(const char *habit);

/* The first result's verdict and findings, and its sites without their curves and frames. */
const char *sites_of(const Outcome *outcome);

/* watched_code.c: compiles `code`, which defines work(), into a small optimised program, and
 * watches it on PoCL. The file's first line is that of `code`, and the run is the directory "run".
 * NULL where the test has to skip. */
Outcome *watch_code(const char *file, const char *code);

/* These also check the result, and that the answer says that. The second takes app.c. */
void check_file(const char *file, const char *code, const char *verdict, const char *blame,
                const char *said);
void check_code(const char *code, const char *verdict, const char *blame, const char *said);

#define CHECK_RESULT(outcome, verdict, blame)                                                      \
    CHECK_THAT(g_strcmp0(text_at((outcome)->json, "results/0/verdict"), verdict) == 0 &&           \
                   g_strcmp0(text_at((outcome)->json, "results/0/blame"), blame) == 0,             \
               "not %s and %s: %s%s", verdict, blame, (outcome)->err, sites_of(outcome))

#endif
