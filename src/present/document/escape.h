/* Other people's text stays text. Each function takes any bytes, or NULL for none, and returns a
 * new string of valid UTF-8. For a terminal, use text_one_line. */
#ifndef PRESENT_DOCUMENT_ESCAPE_H
#define PRESENT_DOCUMENT_ESCAPE_H

#include <glib.h>

/* Appends HTML or XML: the format is markup, and each argument is escaped, for content or a quoted
 * attribute. Newlines and tabs are kept, and other control characters become spaces. */
void markup_append(GString *markup, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Only keeps GitHub from linking "@name" and "#12", which it does inside HTML too. Not for NULL. */
char *escape_mentions(const char *text);

/* One line of Markdown text, also for a table's cell: no markup, mention or issue link. */
char *escape_markdown(const char *text);

/* One line as a code span, with its backticks. Not for a table's cell, where "|" would end it. */
char *escape_markdown_code(const char *text);

/* A fenced code block, with its fences and a final newline. `language` may be "". */
char *escape_markdown_block(const char *text, const char *language);

/* One line as a gnuplot string, with its quotes, for a terminal that is set to noenhanced. */
char *escape_gnuplot(const char *text);

#endif
