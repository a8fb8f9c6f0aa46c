/* The includes of src/ follow cmake/layers.cmake. */
#include "support/program.h"

static Outcome *check_layers(const char *sources)
{
    return RUN(CMAKE_PROGRAM, test_keep(g_strconcat("-DSOURCES=", sources, NULL)), "-P",
               (SOURCE_DIR "/cmake/check_layers.cmake"));
}

TEST(every_include_of_clleak_goes_the_right_way)
{
    g_autoptr(Outcome) outcome = check_layers(SOURCE_DIR "/src");
    CHECK_STATUS(outcome, 0);
}

TEST(an_include_that_goes_the_wrong_way_is_named)
{
    static const struct {
        const char *file, *line, *complaint; /* NULL where it is allowed */
    } cases[] = {
        {"present/a.c", "#include \"analysis/b.h\"", NULL},
        {"cli/a.c", "#include \"protocol/b.h\"", NULL},
        {"store/a.c", "#include <jansson.h>", NULL},
        {"store/json.h", "#include <jansson.h>", NULL},
        {"present/run/a.c", "#include \"store/b.h\"", "present may not include store/b.h"},
        {"store/a.h", "#include \"analysis/b.h\"", "store may not include analysis/b.h"},
        {"collect/a.c", " #  include <present/b.h> /* a; b */",
         "collect may not include present/b.h"},
        {"target/a.c", "#include \"util/b.h\"", "target may not include util/b.h"},
        {"model/a.c", "#include \"../store/b.h\"", "must be named from src/"},
        {"cli/a.c", "#include <jansson.h>", "jansson.h is private to store"},
        {"collect/a.c", "#include \"store/json.h\"", "store/json.h is private to store"},
        {"store/a.h", "#include \"store/json.h\"", "store/json.h is private to store"},
        {"other/a.c", "", "is in no layer"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *root = test_keep(g_strdup_printf("src%zu", i));
        test_file(test_keep(g_build_filename(root, cases[i].file, NULL)), cases[i].line);
        g_autoptr(Outcome) outcome = check_layers(root);
        CHECK_STATUS(outcome, cases[i].complaint ? 1 : 0);
        if (cases[i].complaint) {
            CHECK_CONTAINS(outcome->err, cases[i].file);
            CHECK_CONTAINS(outcome->err, cases[i].complaint);
        }
    }
}

TEST(a_folder_without_sources_does_not_pass)
{
    g_autoptr(Outcome) outcome = check_layers("missing");
    CHECK_STATUS(outcome, 1);
}
