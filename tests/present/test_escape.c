#include "present/document/escape.h"
#include "support/check.h"

TEST(markup_holds_only_what_xml_allows)
{
    g_autoptr(GString) markup = g_string_new(NULL);
    markup_append(markup, "%s", "<a b=\"c\">&\033\n\xff\xef\xbf\xbf");
    CHECK_STR(markup->str, "&lt;a b=&quot;c&quot;&gt;&amp; \n\xef\xbf\xbd ");
}

TEST(a_format_is_markup_and_its_arguments_are_text)
{
    g_autoptr(GString) markup = g_string_new(NULL);
    markup_append(markup, "<b>%s</b>%d%s", "<i>\033&#x41;", 7, "\xff");
    markup_append(markup, "%s", "");
    CHECK_STR(markup->str, "<b>&lt;i&gt; &amp;#x41;</b>7\xef\xbf\xbd");
}

TEST(markdown_text_is_no_markup)
{
    CHECK_STR(test_keep(escape_markdown("_a_ *b* `c` [d](e) <f> g|h\n# i")),
              "\\_a\\_ \\*b\\* \\`c\\` \\[d\\](e) \\<f\\> g\\|h \\# i");
    CHECK_STR(test_keep(escape_markdown("    - a")), "\\- a");
    CHECK_STR(test_keep(escape_markdown("1. a")), "1\\. a");
    CHECK_LACKS(test_keep(escape_markdown("@someone")), "@someone");
    CHECK_STR(test_keep(escape_markdown("7.1 pocl-7.1 CL_OUT_OF_RESOURCES (-5)")),
              "7.1 pocl-7.1 CL_OUT_OF_RESOURCES (-5)");
}

TEST(markdown_code_cannot_be_closed_from_inside)
{
    CHECK_STR(test_keep(escape_markdown_code("a\nb")), "`a b`");
    CHECK_STR(test_keep(escape_markdown_code("``a`")), "``` ``a` ```");
    CHECK_STR(test_keep(escape_markdown_block("a\n```\nb", "c")), "````c\na\n```\nb\n````\n");
}

TEST(a_gnuplot_string_stays_on_its_line_and_in_its_quotes)
{
    CHECK_STR(test_keep(escape_gnuplot("a'b\n`c` @12 3")),
              "\"a\\047b \\140c\\140 \\100\\061\\062 3\"");
}
