/* Builds a Markdown document. Whatever goes through a format is escaped whole, so it stays text. */
#ifndef PRESENT_TICKET_MARKDOWN_H
#define PRESENT_TICKET_MARKDOWN_H

#include <glib.h>

typedef struct {
    GString *text;
    GPtrArray *kept;
} Markdown;

Markdown *md_new(void);
/* Frees the builder, and returns the document. */
char *md_finish(Markdown *md);

/* Frees the string with the builder, and returns it. */
const char *md_keep(Markdown *md, char *text);

/* Each starts a block. `markup` is clleak's own, and is not escaped. */
void md_block(Markdown *md, const char *markup);
void md_code_block(Markdown *md, const char *language, const char *code);
void md_paragraph(Markdown *md, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A paragraph that starts with a bold label. */
void md_labelled(Markdown *md, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Each continues the block, after a space. */
void md_more(Markdown *md, const char *format, ...) G_GNUC_PRINTF(2, 3);
void md_more_markup(Markdown *md, const char *markup);

/* `titles` are separated by " | ". A row's cells end with NULL. */
void md_table(Markdown *md, const char *titles);
void md_row(Markdown *md, const char *cell, ...) G_GNUC_NULL_TERMINATED;

#endif
