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

TEST(a_name_that_is_taken_gets_the_first_free_number)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(taken, g_strdup("app"));
    g_hash_table_add(taken, g_strdup("app-2"));
    CHECK_STR(test_keep(text_unique("other", "-", name_is_key, taken)), "other");
    CHECK_STR(test_keep(text_unique("app", "-", name_is_key, taken)), "app-3");
    CHECK_STR(test_keep(text_unique("app", " #", name_is_key, taken)), "app #2");
}
