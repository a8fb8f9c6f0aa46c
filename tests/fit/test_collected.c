/* Recordings of programs under a garbage collector. */
#include "analysis/judge.h"
#include "store/store.h"
#include "support/check.h"
#include "util/util.h"

#include <string.h>

#define RECORDINGS SOURCE_DIR "/tests/fit/recordings/collected"

static Growth growth_up_to(const char *name, guint percent)
{
    g_autofree char *path = g_build_filename(RECORDINGS, name, NULL);
    g_autoptr(Samples) samples = csv_read_samples(path, NULL);
    g_array_set_size(samples->iterations, samples->iterations->len * percent / 100);
    g_autoptr(Result) result = result_new();
    result->kind = RESULT_LOG;
    judge(result, samples);
    return result->growth;
}

TEST(no_leaking_one_is_clean_and_no_healthy_one_is_a_leak)
{
    g_autoptr(GPtrArray) names = list_dir(RECORDINGS);
    CHECK_INT(names->len, 11);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        /* Cut short, the leaking Python program has not yet grown twice since its warm-up. */
        const guint shortest = g_str_equal(name, "python-leak.csv") ? 100 : 50;
        for (guint percent = shortest; percent <= 100; percent += 10) {
            const Growth growth = growth_up_to(name, percent);
            CHECK_THAT(strstr(name, "leak") ? growth >= GROWTH_INCONCLUSIVE : growth != GROWTH_LEAK,
                       "%u%% of %s is %s", percent, name, verdict_names[growth]);
        }
    }
}
