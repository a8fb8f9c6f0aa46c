/* Small optimised programs on a real driver, which work on several threads. */
#include "support/watching.h"

TEST(a_ring_of_the_main_threads_that_another_thread_fills_is_no_leak)
{
    check_code("static void *job(void *data) { void *volatile *ring = data;\n"
               "  for (int i = 0; i < 1000; i++) {\n"
               "    free(ring[i % 32]); ring[i % 32] = malloc(4096); loop(1); } return 0; }\n"
               "static void work(void) { void *ring[32] = {0}; pthread_t thread; loop(1);\n"
               "  pthread_create(&thread, 0, job, ring); pthread_join(thread, 0); }",
               "one-time", "none", "paid once");
}

TEST(the_rings_of_workers_that_end_one_after_another_are_no_leak)
{
    check_code(
        "static pthread_barrier_t filled;\n"
        "static void *job(void *more) { void *volatile ring[8192];\n"
        "  for (int i = 0; i < 32; i++) { ring[i] = malloc(4096); upload(buffer); }\n"
        "  pthread_barrier_wait(&filled); loop(200);\n"
        "  pthread_barrier_wait(&filled); loop((int)(long)more); return 0; }\n"
        "static void work(void) { pthread_t threads[3];\n"
        "  pthread_barrier_init(&filled, 0, 3);\n"
        "  for (long i = 0; i < 3; i++) pthread_create(threads + i, 0, job, (void *)(9 * i));\n"
        "  for (int i = 0; i < 3; i++) pthread_join(threads[i], 0); }",
        "one-time", "none", "paid once");
}

TEST(a_workers_cache_whose_container_ends_with_the_thread_is_no_leak)
{
    check_file("app.cpp",
               "#include <map>\n#include <thread>\n"
               "thread_local std::map<int, char *> cache;\n"
               "static void work(void) { std::thread([] { for (int i = 0; i < 800; i++) {\n"
               "  if (!cache[i % 40]) cache[i % 40] = new char[4000];\n"
               "  loop(1); } }).join(); }",
               "one-time", "none", "paid once");
}

TEST(what_a_thread_leaves_when_it_ends_before_the_loop_is_a_leak)
{
    check_code("static void *job(void *data) { void *volatile *tiles = malloc(8 * 40);\n"
               "  for (int i = 0; i < 40; i++) { tiles[i] = malloc(4096); upload(buffer); }\n"
               "  free((void *)tiles); return data; }\n"
               "static void work(void) { pthread_t thread;\n"
               "  pthread_create(&thread, 0, job, 0); pthread_join(thread, 0); loop(500); }",
               "leak", "application", "allocated at app.c:2");
}

TEST(a_lambda_that_is_inlined_into_the_standard_library_has_its_line)
{
    check_file("app.cpp",
               "#include <thread>\n"
               "static void work(void) { std::thread([] { for (int i = 0; i < 300; i++) {\n"
               "  block = malloc(200);\n"
               "  loop(1); } }).join(); }",
               "leak", "application", "allocated at app.cpp:3");
}

TEST(threads_that_are_never_joined_get_that_advice)
{
    check_code("static _Atomic int done;\n"
               "static void *job(void *data) { loop(1); done = 1; return data; }\n"
               "static void work(void) { for (int i = 0; i < 100; i++) { pthread_t thread;\n"
               "  done = 0; pthread_create(&thread, 0, job, 0); while (!done) {} } }",
               "leak", "application", "join or detach each thread");
    if (need_pocl())
        CHECK_LACKS(answer_in("run"), "nothing shows whose");
}

TEST(stale_pointers_in_a_threads_arena_hide_no_lost_block)
{
    check_code(
        "static void *volatile *list;\n"
        "static void *job(void *data) { list = malloc(100000); block = malloc(64); return 0; }\n"
        "static void work(void) { pthread_t thread;\n"
        "  pthread_create(&thread, 0, job, 0); pthread_join(thread, 0);\n"
        "  for (int i = 0; i < 50; i++) { list[5000 + i] = calloc(1, 5000); upload(buffer); }\n"
        "  free((void *)list); loop(500); }",
        "leak", "application", "allocated at app.c:5");
}

TEST(a_routine_that_ends_in_a_tail_call_has_its_line)
{
    check_code("static void *job(void *data) { return calloc(64, 4); }\n"
               "static void work(void) { for (int i = 0; i < 200; i++) { pthread_t thread;\n"
               "  pthread_create(&thread, 0, job, 0); pthread_join(thread, 0); loop(1); } }",
               "leak", "application", "allocated at app.c:1");
}

TEST(a_thread_is_cancelled_only_where_it_would_be_unwatched)
{
    check_code("static volatile int finished;\n"
               "static void *job(void *data) { pthread_cancel(pthread_self());\n"
               "  for (int i = 0; i < 300; i++) {\n"
               "    free(block = malloc(8192)); clReleaseMemObject(new_buffer()); }\n"
               "  finished = 1; pthread_testcancel(); abort(); }\n"
               "static void work(void) { pthread_t thread; alarm(60);\n"
               "  pthread_create(&thread, 0, job, 0); pthread_join(thread, 0);\n"
               "  if (!finished) abort(); }",
               "one-time", "none", "nothing to fix");
}

TEST(a_thread_with_the_smallest_stack_has_room_for_the_samples)
{
    check_code(
        "#include <limits.h>\n"
        "static void *job(void *data) { volatile char line[6000];\n"
        "  for (int i = 0; i < 300; i++) { line[i] = 1; clReleaseMemObject(new_buffer()); }\n"
        "  return data; }\n"
        "static void work(void) { pthread_t thread; pthread_attr_t small;\n"
        "  clReleaseMemObject(new_buffer()); pthread_attr_init(&small);\n"
        "  pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);\n"
        "  if (pthread_create(&thread, &small, job, 0)) abort();\n"
        "  pthread_join(thread, 0); }",
        "one-time", "none", "nothing to fix");
}

TEST(a_program_whose_main_thread_has_ended_is_measured)
{
    check_code("static pthread_t first;\n"
               "static void *job(void *data) { pthread_join(first, 0);\n"
               "  for (int i = 0; i < 500; i++) { block = malloc(256); loop(1); }\n"
               "  exit(0); }\n"
               "static void work(void) { pthread_t thread; first = pthread_self();\n"
               "  pthread_create(&thread, 0, job, 0); pthread_exit(0); }",
               "leak", "application", "allocated at app.c:3. Nothing points to the blocks");
}
