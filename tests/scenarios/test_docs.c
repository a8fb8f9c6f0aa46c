#include "support/catalogue.h"
#include "support/program.h"

#include <string.h>

static const char *between(const char *text, const char *before, const char *after)
{
    const char *start = strstr(text, before);
    const char *end = start ? strstr(start + strlen(before), after) : NULL;
    if (!end) {
        CHECK_THAT(false, "found nothing between \"%s\" and \"%s\"", before, after);
        return "";
    }
    start += strlen(before);
    return test_keep(g_strndup(start, (gsize)(end - start)));
}

TEST(the_list_has_each_scenario_with_its_summary_and_no_other)
{
    g_autoptr(Outcome) list = CLLEAK("list", "scenarios");
    g_autoptr(GPtrArray) names = catalogue_names();
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_strdup_printf("%s/bench/%s.c", SOURCE_DIR, name);
        const char *summary = between(strstr(test_read(path), ".summary"), "\"", "\"");
        g_autofree char *start = g_strdup_printf("\n  %s ", name);
        CHECK_CONTAINS(between(list->out, start, "\n"), summary);
    }
    g_autoptr(Outcome) listed = CLLEAK("list", "scenarios", "--json");
    CHECK_INT(json_array_size(json_at(listed->json, "scenarios")), names->len);
}

/* Watches scripts/examples/NAME.c, and checks that the page quotes the line that clleak names. */
static void check_example(const char *name, const char *page, const char *quoted)
{
    const char *icd = need_pocl();
    if (!icd)
        return;
    g_autofree char *source = g_strdup_printf("%s/scripts/examples/%s.c", SOURCE_DIR, name);
    g_autoptr(Outcome) built = RUN("cc", "-g", source, "-o", "example", "-lOpenCL");
    CHECK_STATUS(built, 0);
    g_autoptr(Outcome) run = CLLEAK("watch", "--driver", icd, "-o", "run", "--", "./example");
    CHECK_CONTAINS(run->out, quoted);
    CHECK_CONTAINS(test_read(page), quoted);
}

TEST(the_guide_names_the_line_that_forgets_an_event)
{
    check_example("frames", SOURCE_DIR "/docs/first-leak.md", "made at frames.c:17,");
}

TEST(the_readme_names_the_line_that_forgets_a_buffer)
{
    check_example("hello", SOURCE_DIR "/README.md", "made at hello.c:24.");
}

TEST(the_example_leaks_its_buffer_until_the_fix_is_made)
{
    const char *icd = need_pocl();
    if (!icd)
        return;
    const char *page = test_read(SOURCE_DIR "/docs/scenarios.md");
    g_autoptr(GString) source = g_string_new(between(page, "```c\n", "```"));
    test_file("mine.c", source->str);
    CHECK_INT(g_string_replace(source, "/* The fix: ", "", 0), 1);
    CHECK_INT(g_string_replace(source, "; */", ";", 0), 1);
    test_file("fixed.c", source->str);

    g_autoptr(Outcome) run = CLLEAK("run", "./mine.c", "./fixed.c", "--driver", icd, "-n", "300",
                                    "--no-stacks", "--json", "-o", "run");
    CHECK_STATUS(run, 0);
    CHECK_STR(text_at(run->json, "results/0/scenario"), "mine");
    CHECK_STR(text_at(run->json, "results/0/verdict"), "leak");
    CHECK_BETWEEN(number_at(run->json, "results/0/metrics/heap/rate"), 256 * 1024, 272 * 1024);
    CHECK_STR(text_at(run->json, "results/1/scenario"), "fixed");
    CHECK_BETWEEN(number_at(run->json, "results/1/metrics/heap/rate"), 0, 0);
}
