/* What becomes of leaked blocks, and the search for the end of a cache. */
#include "support/measured.h"

static const char *scenario(const char *iterate, const char *teardown)
{
    return test_file(
        "own.c",
        test_keep(g_strconcat("#include <clleak/scenario.h>\n#include <sys/mman.h>\n"
                              "static void **volatile list, *volatile ring[20000];\n"
                              "static void push(void **volatile *head, size_t size) {\n"
                              "  void **node = malloc(size); *node = *head; *head = node; }\n"
                              "static void iterate(struct clleak *t) {\n",
                              iterate, "\n}\nstatic void teardown(struct clleak *t) {\n", teardown,
                              "\n}\nconst struct clleak_scenario clleak_scenario = "
                              "{1, .iterate = iterate, .teardown = teardown};\n",
                              NULL)));
}

static void check_fate(const char *iterate, const char *teardown, const char *fate)
{
    g_autoptr(Outcome) run = MEASURE(scenario(iterate, teardown), "-n", "100");
    CHECK_THAT(g_strcmp0(FIRST_TEXT(run, "fate"), fate) == 0, "%s: %s", iterate,
               FIRST_TEXT(run, "fate"));
}

TEST(blocks_that_nothing_points_to_are_lost)
{
    check_fate("ring[0] = malloc(48);", "", "lost");
    check_fate("ring[0] = malloc(1 << 20);", "", "lost");
    check_fate("list = NULL; push(&list, 32); push(&list, 32); *list = list;", "", "lost");
    check_fate("list = malloc(800); list[50] = malloc(16); free(list);", "", "lost");
}

TEST(blocks_that_can_be_reached_are_held)
{
    check_fate("push(&list, 48);", "", "held");
    check_fate("ring[t->iteration % 20000] = (char *)malloc(64) + 40;", "", "held");
    check_fate("if (!list) list = calloc(1 << 20, 8); list[t->iteration] = malloc(64);", "",
               "held");
    check_fate("if (!list) list = mmap(0, 1 << 30, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);"
               "list[t->iteration] = malloc(64);",
               "", "held");
    check_fate("static _Thread_local void **volatile own; push(&own, 48);", "", "held");
}

TEST(blocks_that_teardown_frees_are_released)
{
    check_fate("push(&list, 48);", "while (list) { void **next = *list; free(list); list = next; }",
               "released");
}

TEST(each_stack_has_its_own_fate_and_the_result_that_of_most_bytes)
{
    g_autoptr(Outcome) run =
        MEASURE(scenario("ring[0] = malloc(256); push(&list, 32);", ""), "-n", "100");
    CHECK_STR(FIRST_TEXT(run, "fate"), "lost");
    CHECK_STR(FIRST_TEXT(run, "stacks/0/fate"), "lost");
    CHECK_STR(FIRST_TEXT(run, "stacks/1/fate"), "held");
}

TEST(a_cache_is_followed_to_its_end)
{
    const char *cache =
        "free(ring[t->iteration % 20000]); ring[t->iteration % 20000] = malloc(256);";
    g_autoptr(Outcome) run = MEASURE(scenario(cache, ""), "--time", "60");
    CHECK_STR(FIRST_TEXT(run, "verdict"), "one-time");
    CHECK(FIRST_TEXT(run, "fate") == NULL);
}
