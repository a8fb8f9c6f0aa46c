/* One Document, in each of its forms. */
#include "present/document/document.h"
#include "support/check.h"

#include <string.h>

/* Every kind of block, with `text` wherever a caller's text can go. */
static Document *every_block(const char *text)
{
    Document *document = document_new(text);
    document_text(document, TONE_WARN, "%s", text);
    document_heading(document, "%s", text);
    document_text(document, TONE_BOLD, "%s", text);
    document_more(document, TONE_CODE, "%s", text);
    document_more(document, TONE_PLAIN, ", see");
    document_more(document, TONE_PLAIN, "%s", text);
    document_link(document, "#there", text);
    document_item(document, TONE_PLAIN, "%s", text);
    document_item(document, TONE_PLAIN, "two");
    document_table(document, "lr", (const char *const[]){text, "count"});
    document_cell(document, TONE_BAD, text);
    document_cell(document, TONE_PLAIN, "1");
    document_note(document, "%s", text);
    document_wide_cell(document, TONE_PLAIN, "across both columns");
    document_table(document, "l", (const char *const[]){"no rows"});
    document_image(document, "a plot.png", text);
    Document *card = document_card(document, TONE_PLAIN, text);
    document_anchor(document, "there");
    document_fact(card, text, text);
    document_fact(card, "unknown", NULL);
    document_code(document_folded(card, false, "%s", text), "c", text);
    return document;
}

static const char *printed(const Document *document)
{
    FILE *out = fopen(test_path("out"), "w");
    document_print(document, out);
    fclose(out);
    return test_read("out");
}

TEST(a_terminal_gets_indents_and_columns)
{
    g_autoptr(Document) document = every_block("x");
    CHECK_STR(printed(document), "x\n\n"
                                 "x\n"
                                 "  x x, see x\n"
                                 "  - x\n"
                                 "  - two\n"
                                 "  x  count\n"
                                 "  x      1\n"
                                 "      x\n"
                                 "  across both columns\n\n"
                                 "  x\n"
                                 "    x: x\n"
                                 "    x\n"
                                 "        x\n");
}

TEST(columns_are_measured_on_screen_and_long_lines_wrap)
{
    g_autoptr(Document) document = document_new(NULL);
    document_table(document, "lr", (const char *const[]){"名前", "1"});
    document_cell(document, TONE_PLAIN, "e\xcc\x81");
    document_cell(document, TONE_PLAIN, "22");
    const char *word = test_keep(g_strnfill(60, 'x'));
    document_text(document, TONE_PLAIN, "%s %s", word, word);
    CHECK_STR(printed(document),
              test_keep(g_strdup_printf("  名前   1\n  e\xcc\x81     22\n%s\n  %s\n", word, word)));
}

TEST(markdown_has_every_block)
{
    g_autoptr(Document) document = every_block("x");
    CHECK_STR(test_keep(document_markdown(document)),
              "# x\n\n> x\n\n## x\n\n"
              "**x** `x`, see [x](#there)\n\n"
              "- x\n- two\n\n"
              "| x | count | notes |\n| --- | ---: | --- |\n"
              "| **x** | 1 | x |\n| across both columns |  |  |\n\n"
              "![x](a%20plot.png)\n\n"
              "## x\n\n- **x:** x\n\n"
              "<details><summary>x</summary>\n\n```c\nx\n```\n\n</details>\n");
    CHECK(g_str_has_prefix(test_keep(document_job_summary(document)), "## x\n\n> x\n\n### x\n"));
}

TEST(text_stays_text_in_every_form)
{
    g_autoptr(Document) document = every_block("<i>\"\033|");
    CHECK(document_write_page(document, test_path("page.html"), NULL));
    CHECK_CONTAINS(test_read("page.html"), "<dt>&lt;i&gt;&quot; |</dt>");
    CHECK_LACKS(test_read("page.html"), "<i>");
    CHECK_LACKS(printed(document), "\033");
    const char *markdown = test_keep(document_markdown(document));
    CHECK_CONTAINS(markdown, "| **\\<i\\>\" \\|** | 1 |");
    CHECK_CONTAINS(markdown, "<summary>&lt;i&gt;&quot; |</summary>");
}
