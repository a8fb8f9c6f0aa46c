/* Small optimised programs on a real driver, which lose memory in ways that no curve shows. */
#include "support/watching.h"

TEST(heap_that_is_lost_with_each_upload_before_the_loop_is_a_leak)
{
    check_code("static void work(void) {\n"
               "  for (int i = 0; i < 100; i++) { block = malloc(65536); upload(buffer); }\n"
               "  loop(300); }",
               "leak", "application", "allocated at app.c:2");
}

TEST(heap_that_is_lost_with_each_command_after_the_loop_is_a_leak)
{
    check_code("static void work(void) { loop(1000);\n"
               "  for (int i = 0; i < 600; i++) { block = calloc(1, 200); upload(buffer); } }",
               "leak", "application", "allocated at app.c:2");
}

TEST(chains_of_blocks_that_are_lost_one_by_one_are_a_leak)
{
    check_code("static void work(void) { loop(1000);\n"
               "  for (int i = 0; i < 900; i++) { void **node = calloc(1, 200);\n"
               "    *node = i % 30 ? block : 0; block = node; upload(buffer); } }",
               "leak", "application", "allocated at app.c:2");
}

TEST(lost_blocks_that_point_to_themselves_are_a_leak)
{
    check_code("static void work(void) { for (int i = 0; i < 100; i++) {\n"
               "    void **self = calloc(1, 65536); block = *self = self; upload(buffer); }\n"
               "  loop(300); }",
               "leak", "application", "allocated at app.c:2");
}

TEST(lost_objects_whose_parts_point_back_leak_where_the_objects_are_made)
{
    check_file("app.cpp",
               "#include <map>\n"
               "struct Tile { char data[60000] = {}; std::map<int, int> index{{1, 2}, {3, 4}}; };\n"
               "static void work(void) {\n"
               "  for (int i = 0; i < 100; i++) { block = new Tile; upload(buffer); }\n"
               "  loop(300); }",
               "leak", "application", "MiB of heap, allocated at app.cpp:4");
}

TEST(the_size_of_a_loss_includes_what_the_lost_objects_own)
{
    check_file("app.cpp",
               "#include <vector>\n"
               "static void work(void) { for (int i = 0; i < 100; i++) {\n"
               "    block = new std::vector<char>(100000); upload(buffer); }\n"
               "  loop(300); }",
               "leak", "application", " MiB of heap, allocated at app.cpp:3");
}

/* Each pair is a cycle. The list's nodes come later, and point to the younger half of a pair. */
TEST(cycles_that_one_lost_list_holds_are_lost_at_once)
{
    check_code("static void work(void) { static void **volatile list;\n"
               "  for (int i = 0; i < 100; i++) { void **one = calloc(1, 65536);\n"
               "    void **other = calloc(1, 64); *one = other; *other = one;\n"
               "    void **node = calloc(1, 32); node[0] = list; node[1] = other; list = node;\n"
               "    upload(buffer); }\n"
               "  list = 0; loop(300); }",
               "one-time", "none", "paid once");
}

TEST(blocks_that_are_lost_at_the_addresses_of_released_objects_are_lost)
{
    g_autoptr(Outcome) run = watch_code(
        "app.c", "#include <malloc.h>\n"
                 "static void work(void) { for (int i = 0; i < 500; i++) {\n"
                 "  cl_mem mem = new_buffer(); size_t size = malloc_usable_size(mem);\n"
                 "  clReleaseMemObject(mem); block = memset(malloc(size), 0, size); loop(1); } }");
    if (run)
        CHECK_STR(text_at(run->json, "results/0/fate"), "lost");
}

TEST(heap_that_is_lost_in_a_phase_is_a_leak_at_a_quick_exit_too)
{
    check_code("static void work(void) { loop(50);\n"
               "  for (int i = 0; i < 50; i++) { block = calloc(1, 5000); loop(1); }\n"
               "  loop(1000); quick_exit(0); }",
               "leak", "application", "allocated at app.c:2");
}

TEST(a_table_of_tagged_pointers_is_no_leak)
{
    check_code("static volatile unsigned long table[256];\n"
               "static void work(void) { for (unsigned long i = 0; i < 1500; i++) {\n"
               "  free((void *)(table[i % 256] << 16 >> 16));\n"
               "  table[i % 256] = (unsigned long)malloc(96) | (i + 1) << 48; loop(1); } }",
               "one-time", "none", "nothing to fix");
}

TEST(a_program_that_leaves_no_descriptor_for_the_record_is_not_clean)
{
    check_code("#include <sys/resource.h>\n"
               "static void work(void) { setrlimit(RLIMIT_NOFILE, &(struct rlimit){16, 16});\n"
               "  while (dup(1) >= 0) {}\n"
               "  for (int i = 0; i < 500; i++) { block = malloc(200); loop(1); } }",
               "inconclusive", "unknown", "no descriptor free");
}

/* Each lost block ends up before a free chunk, whose header is that block's last word. The last
 * malloc sorts those chunks into lists of their own. */
TEST(the_allocators_free_lists_hide_no_lost_block)
{
    check_code("static void *volatile gaps[4], *volatile kept[5];\n"
               "static void work(void) { loop(50); for (volatile int i = 0; i < 4; i++) {\n"
               "    block = calloc(1, 100008); gaps[i] = malloc(30000 * (i + 1));\n"
               "    kept[i] = malloc(125000); loop(1); }\n"
               "  loop(500); for (int i = 0; i < 4; i++) free(gaps[i]);\n"
               "  kept[4] = malloc(125000); }",
               "leak", "application", "allocated at app.c:3");
}

TEST(heap_that_is_lost_all_at_once_is_named_and_no_leak)
{
    check_code("static void work(void) {\n"
               "  for (int i = 0; i < 100; i++) block = malloc(65536);\n"
               "  loop(300); }",
               "one-time", "none", "MiB of heap, allocated at app.c:2");
}

TEST(a_small_block_that_each_of_a_few_iterations_loses_is_a_leak)
{
    check_code("static void work(void) {\n"
               "  for (volatile int i = 0; i < 5; i++) { block = malloc(200); loop(1); } }",
               "leak", "application", "allocated at app.c:2");
}

TEST(a_block_that_each_of_two_batches_loses_is_not_clean)
{
    check_code("static void work(void) {\n"
               "  for (volatile int i = 0; i < 2; i++) { block = malloc(1 << 20); loop(100); } }",
               "inconclusive", "unknown", "2 MiB of heap from app.c:2");
}

TEST(a_ring_that_only_a_local_variable_points_to_is_no_leak)
{
    check_code("static void work(void) { void *volatile ring[4] = {0};\n"
               "  for (int i = 0; i < 1000; i++) {\n"
               "    free(ring[i % 4]); ring[i % 4] = malloc(4096); loop(1); } }",
               "one-time", "none", "nothing to fix");
}

TEST(a_guard_page_in_the_main_threads_stack_is_not_touched)
{
    check_code("static void work(void) { _Alignas(4096) char page[4096];\n"
               "  mprotect(page, 4096, PROT_NONE);\n"
               "  for (int i = 0; i < 300; i++) { free(block = malloc(64)); loop(1); }\n"
               "  mprotect(page, 4096, PROT_READ | PROT_WRITE); }",
               "one-time", "none", "nothing to fix");
}

TEST(output_that_is_read_into_a_table_after_the_loop_is_no_leak)
{
    check_code("static void work(void) { void *volatile rows[200]; loop(500);\n"
               "  for (int i = 0; i < 200; i++) { rows[i] = malloc(4096); upload(buffer); } }",
               "one-time", "none", "paid once");
}

TEST(much_heap_that_is_lost_after_the_last_call_is_a_leak_however_late_the_exit_comes)
{
    check_code("static void work(void) { loop(500);\n"
               "  for (int i = 0; i < 200; i++) { block = malloc(100000); usleep(3000); }\n"
               "  sleep(1); }",
               "leak", "application", "allocated at app.c:2");
}

TEST(blocks_whose_container_is_freed_only_by_the_clean_up_are_no_leak)
{
    check_code("static void work(void) { void *volatile *table = malloc(8 * 40);\n"
               "  for (int i = 0; i < 40; i++) { table[i] = malloc(4096); upload(buffer); }\n"
               "  loop(1000); free((void *)table); }",
               "one-time", "none", "never freed");
}

TEST(a_cache_whose_large_table_is_freed_by_the_clean_up_is_no_leak)
{
    check_code("static void work(void) { void *volatile *table = malloc(8 * 50000);\n"
               "  for (int i = 0; i < 50000; i++) {\n"
               "    table[i] = calloc(1, 64); if (i % 1000 == 0) upload(buffer); }\n"
               "  loop(1000); free((void *)table); }",
               "one-time", "none", "never freed");
}

TEST(a_cache_whose_many_nodes_are_freed_by_the_clean_up_is_no_leak)
{
    check_code(
        "static void work(void) { struct node { void *value; struct node *next; } *list = 0;\n"
        "  for (int i = 0; i < 50000; i++) { struct node *node = malloc(sizeof *node);\n"
        "    *node = (struct node){calloc(1, 64), list}; list = node;\n"
        "    if (i % 1000 == 0) upload(buffer); }\n"
        "  loop(1000);\n"
        "  for (struct node *next; list; list = next) { next = list->next; free(list); } }",
        "one-time", "none", "never freed");
}

TEST(a_cache_whose_freed_nodes_are_used_again_is_no_leak)
{
    check_file("app.cpp",
               "#include <map>\n"
               "static void work(void) { { std::map<int, void *> cache;\n"
               "  for (int i = 0; i < 800; i++) {\n"
               "    if (!cache[i % 40]) cache[i % 40] = calloc(1, 4000);\n"
               "    loop(1); } }\n"
               "  static void *volatile lines[40];\n"
               "  for (int i = 0; i < 40; i++) lines[i] = memset(malloc(48), 1, 48); }",
               "one-time", "none", "never freed");
}

TEST(a_guard_page_in_a_freed_block_is_not_touched)
{
    check_code("static void work(void) { for (int i = 0; i < 300; i++) {\n"
               "  char *stack = valloc(64 << 20); mprotect(stack, 4096, PROT_NONE);\n"
               "  free(stack); loop(1); } }",
               "one-time", "none", "nothing to fix");
}

TEST(blocks_whose_container_is_freed_before_the_loop_are_a_leak)
{
    check_code("static void work(void) { void *volatile *table = malloc(8 * 40);\n"
               "  for (int i = 0; i < 40; i++) { table[i] = malloc(4096); upload(buffer); }\n"
               "  free((void *)table); loop(1000); }",
               "leak", "application", "allocated at app.c:2");
}

TEST(the_part_that_a_clean_up_misses_leaks_at_its_own_rate)
{
    g_autoptr(Outcome) run = watch_code(
        "app.c", "static void work(void) { static cl_mem all[400];\n"
                 "  for (int i = 0; i < 400; i++) iterate(all[i] = new_buffer());\n"
                 "  for (int i = 0; i < 400; i++) if (i % 4) clReleaseMemObject(all[i]); }");
    if (!run)
        return;
    CHECK_RESULT(run, "leak", "application");
    CHECK_CONTAINS(answer_in("run"), "leaks 100 cl_mem (4");
    CHECK_CONTAINS(findings_of(run), "keeps 100 cl_mem");
}

TEST(what_a_cache_forgets_is_a_leak_though_its_clean_up_releases_most)
{
    check_code("static void work(void) { static cl_mem slots[256];\n"
               "  for (int i = 0; i < 2000; i++) { cl_mem *slot = slots + rand() % 256;\n"
               "    if (*slot && rand() % 60) clReleaseMemObject(*slot);\n"
               "    iterate(*slot = new_buffer()); }\n"
               "  for (int i = 0; i < 256; i++) if (slots[i]) clReleaseMemObject(slots[i]); }",
               "leak", "application", "Add clReleaseMemObject.");
}

TEST(the_last_few_of_a_ring_that_its_clean_up_misses_are_no_leak)
{
    check_code("static void work(void) { static cl_mem ring[16];\n"
               "  for (int i = 0; i < 800; i++) {\n"
               "    if (ring[i % 16]) clReleaseMemObject(ring[i % 16]);\n"
               "    iterate(ring[i % 16] = new_buffer()); }\n"
               "  for (int i = 5; i < 16; i++) clReleaseMemObject(ring[i]); }",
               "one-time", "none", "never released 5 cl_mem");
}

TEST(a_heap_that_madvise_cuts_into_pieces_leaks_no_mappings)
{
    check_code("static void work(void) { char *pages = block = valloc(4096 * 2000);\n"
               "  for (int i = 0; i < 1000; i++) {\n"
               "    madvise(pages + 8192 * i, 4096, MADV_DONTDUMP); loop(1); }\n"
               "  free(pages); }",
               "one-time", "none", "nothing to fix");
}

TEST(a_new_that_is_seldom_lost_has_its_line)
{
    check_file("app.cpp",
               "static void work(void) { for (int i = 0; i < 1500; i++) {\n"
               "  char *scratch = new char[2000];\n"
               "  loop(1); block = scratch; if (i % 97 != 50) delete[] scratch; } }",
               "leak", "application", "allocated at app.cpp:2");
}

TEST(a_callback_that_ends_in_a_tail_call_is_one_place_of_the_programs)
{
    g_autoptr(Outcome) run = watch_code(
        "app.c", "static void lose(cl_event event, cl_int status, void *text) { strdup(text); }\n"
                 "static void work(void) { for (int i = 0; i < 500; i++) { cl_event event;\n"
                 "  clEnqueueMarkerWithWaitList(queue, 0, 0, &event);\n"
                 "  clSetEventCallback(event, CL_COMPLETE, lose, \"a line for the log\");\n"
                 "  loop(1); clReleaseEvent(event); } }");
    if (!run)
        return;
    CHECK_RESULT(run, "leak", "application");
    CHECK_STR(text_at(run->json, "results/0/culprit"), "app");
    CHECK_CONTAINS(answer_in("run"), "allocated at app.c:1");
    CHECK_LACKS(answer_in("run"), "more place");
}

TEST(a_wrapper_that_is_never_destroyed_needs_no_further_release)
{
    g_autoptr(Outcome) run =
        watch_code("app.cpp", "namespace cl { struct Buffer { cl_mem mem;\n"
                              "  Buffer() : mem(clCreateBuffer(context, 0, 64, 0, 0)) {}\n"
                              "  ~Buffer() { clReleaseMemObject(mem); } }; }\n"
                              "static void work(void) {\n"
                              "  for (int i = 0; i < 200; i++) iterate((new cl::Buffer)->mem); }");
    if (!run)
        return;
    CHECK_CONTAINS(answer_in("run"), "A wrapper that holds it is never destroyed");
    CHECK_LACKS(answer_in("run"), "Add clRelease");
}

TEST(two_unreleased_objects_of_one_type_get_their_cure_once)
{
    g_autoptr(Outcome) run =
        watch_code("app.c", "static void work(void) {\n"
                            "  block = clCreateBuffer(context, 0, 128, 0, 0);\n"
                            "  block = clCreateBuffer(context, 0, 64, 0, 0);\n"
                            "  loop(200); }");
    if (!run)
        return;
    const char *second =
        strstr(answer_in("run"), "Add clReleaseMemObject.\nIt also never released");
    CHECK(second && !strstr(second + 1, "Add clReleaseMemObject"));
}

TEST(the_programs_released_buffers_are_not_the_drivers_one_time_cost)
{
    g_autoptr(Outcome) run =
        watch_code("app.c", "static void work(void) {\n"
                            "  cl_mem large = clCreateBuffer(context, 0, 128 << 20, 0, 0);\n"
                            "  for (int i = 0; i < 200; i++) iterate(large);\n"
                            "  clReleaseMemObject(large); }");
    const char *cost = run ? strstr(answer_in("run"), "The driver takes ") : NULL;
    if (run)
        CHECK(cost && strtod(cost + strlen("The driver takes "), NULL) < 128);
}

/* PoCL returns a context along with CL_DEVICE_NOT_FOUND, and clinfo releases it. */
TEST(releasing_an_object_that_came_with_an_error_is_no_misuse)
{
    g_autoptr(Outcome) run = watch_code(
        "app.c", "static void work(void) { for (int i = 0; i < 100; i++) {\n"
                 "  const cl_context_properties on[] = {CL_CONTEXT_PLATFORM, (long)platform, 0};\n"
                 "  cl_context made = clCreateContextFromType(\n"
                 "      on, i % 2 ? CL_DEVICE_TYPE_CUSTOM : CL_DEVICE_TYPE_CPU, 0, 0, 0);\n"
                 "  if (made) clReleaseContext(made); } }");
    if (run)
        CHECK_INT(json_array_size(json_at(run->json, "results/0/misuses")), 0);
}

TEST(a_crash_does_not_share_the_blame_of_a_leak_beside_it)
{
    g_autoptr(Outcome) run =
        watch_code("app.c", "static void work(void) {\n"
                            "  for (int i = 0; i < 200; i++) iterate(new_buffer());\n  abort(); }");
    if (!run)
        return;
    CHECK_STR(text_at(run->json, "causes/0/verdict"), "crash");
    CHECK_STR(text_at(run->json, "causes/0/blame"), "unknown");
    CHECK_STR(text_at(run->json, "causes/1/blame"), "application");
}
