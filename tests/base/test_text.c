#include "support/check.h"
#include "util/util.h"

TEST(control_characters_become_spaces)
{
    CHECK_STR(test_keep(text_one_line("a\nb\033[31m\tc")), "a b [31m c");
    CHECK_STR(test_keep(text_one_line("Intel® \xff")), "Intel® \xef\xbf\xbd");
}

TEST(file_names_stay_in_their_directory)
{
    CHECK_STR(test_keep(text_file_name("pocl-7.1")), "pocl-7.1");
    CHECK_STR(test_keep(text_file_name("../a b\n`c`")), "_._a_b__c_");
    CHECK_STR(test_keep(text_file_name("-rf")), "_rf");
    CHECK_STR(test_keep(text_file_name("")), "_");
}
