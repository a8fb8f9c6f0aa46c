#include "store/store.h"
#include "support/check.h"
#include "support/runs.h"

TEST(it_drops_the_stacks_and_nothing_else)
{
    g_autoptr(Run) run = made_simple_run("1", 1, 64);
    Result *result = made_result(run, "stacks", 8);
    g_ptr_array_add(result->stacks, stack_new());
    made_failure(result, VERDICT_CRASH, PHASE_LOOP);
    g_ptr_array_add(result->failure->backtraces, stack_new());
    CHECK(store_save(run, NULL));

    g_autoptr(Run) loaded = store_load_without_stacks(run->dir, NULL);
    g_ptr_array_set_size(result->stacks, 0);
    if (CHECK(loaded))
        CHECK_STR(test_keep(store_run_json(loaded)), test_keep(store_run_json(run)));
}

TEST(a_file_that_is_cut_off_anywhere_is_refused)
{
    static const char text[] = "{\"format\": 1, \"results\": [{\"scenario\": \"a\", "
                               "\"verdict\": \"flat\", \"stacks\": [{}]}]}";
    for (size_t length = 0; length < sizeof text; length++) {
        test_file("run/run.json", test_keep(g_strndup(text, length)));
        g_autoptr(GError) error = NULL;
        g_autoptr(Run) run = store_load_without_stacks("run", &error);
        CHECK_THAT((run != NULL) == (length == sizeof text - 1), "at %zu bytes", length);
        CHECK((run != NULL) == (error == NULL));
    }
}
