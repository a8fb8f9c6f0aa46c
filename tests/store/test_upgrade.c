#include "store/store.h"
#include "support/check.h"

static int error_code_of(const char *failure)
{
    static const char format[] =
        "{\"format\": 1, \"results\": "
        "[{\"scenario\": \"s\", \"verdict\": \"error\", \"failure\": {%s}}]}";
    g_autoptr(Run) run =
        store_load(test_file("run.json", test_keep(g_strdup_printf(format, failure))), NULL);
    return CHECK(run) ? ((const Result *)run->results->pdata[0])->failure->error_code : 0;
}

TEST(an_older_run_has_its_error_code_in_the_cause)
{
    CHECK_INT(error_code_of("\"call\": \"f\", \"cause\": \"f returned an error (-9999)\""), -9999);
    CHECK_INT(error_code_of("\"call\": \"f\", \"cause\": \"(-5)\", \"error_code\": -6"), -6);
    CHECK_INT(error_code_of("\"cause\": \"the sum is wrong (3)\""), 0);
}
