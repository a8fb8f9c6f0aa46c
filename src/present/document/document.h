/* What clleak says, written once and shown on a terminal, as Markdown or as a page. All text is
 * copied, and escaped when it is shown, so it may come from a user or a driver. */
#ifndef PRESENT_DOCUMENT_DOCUMENT_H
#define PRESENT_DOCUMENT_DOCUMENT_H

#include "model/result.h"
#include "present/chart/chart.h"
#include "util/util.h"

#include <stdio.h>

/* A terminal shows none with NO_COLOR or TERM=dumb. Those from TONE_GOOD on are colours. */
typedef enum {
    TONE_PLAIN,
    TONE_BOLD,
    TONE_DIM,
    TONE_CODE,
    TONE_GOOD,
    TONE_WARN,
    TONE_BAD,
    TONE_FAILED,
} Tone;

Tone verdict_tone(Verdict verdict);

typedef struct Document Document;

Document *document_new(const char *title);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

void document_heading(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A paragraph. One that starts in TONE_WARN is set off as a warning. */
void document_text(Document *document, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* An item of a list. Consecutive items form one list. */
void document_item(Document *document, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* An entry of a list of names and values. Adds nothing where the value is NULL or empty. */
void document_fact(Document *document, const char *name, const char *value);
/* Lines to show as they are. `language` may be "". */
void document_code(Document *document, const char *language, const char *code);
/* An image file beside the document. Only Markdown shows it. */
void document_image(Document *document, const char *file, const char *description);
/* Takes the chart. Only a page shows it. */
void document_chart(Document *document, Chart *chart);

/* Each returns the section's content, which belongs to `document`. A page shows a card as a box,
 * and a folded section as its title, which opens it. */
Document *document_card(Document *document, Tone tone, const char *title);
Document *document_folded(Document *document, bool open, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* `alignment` has an 'l' or an 'r' for each column, and `titles` a title. Where `titles` is NULL,
 * the first cells are the titles. A table with nothing but titles is not shown. */
void document_table(Document *document, const char *alignment, const char *const *titles);
/* The next cell of the table. */
void document_cell(Document *document, Tone tone, const char *text);
/* The same for a new string, which this frees. */
void document_cell_take(Document *document, Tone tone, char *text);
/* A cell that runs across the rest of the row. */
void document_wide_cell(Document *document, Tone tone, const char *text);
/* What is shown under the latest row. It takes paragraphs and items. */
Document *document_row_notes(Document *document);
/* Adds a dim line to those notes. */
void document_note(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Continues the latest heading, paragraph, item, fact, section title or cell. A space comes first,
 * unless the text starts with closing punctuation. */
void document_more(Document *document, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Makes the latest text a link. A page shows `hint`, which may be NULL, under the pointer. */
void document_link(Document *document, const char *target, const char *hint);
/* Lets the link "#ID" lead to the latest heading or card. */
void document_anchor(Document *document, const char *id);

/* Leaves out the title, and a table's titles where all are empty. Wraps text at 100 columns. */
void document_print(const Document *document, FILE *out);

/* A line for each paragraph and item, and the lines of code. It leaves out everything else. */
char *document_plain_text(const Document *document);

/* GitHub's flavour. */
char *document_markdown(const Document *document);
/* The same with smaller headings. It is cut short, and says so, rather than exceed the size of a
 * CI job's summary. */
char *document_job_summary(const Document *document);

/* Draws the charts, and writes a page that runs no script and fetches nothing. */
bool document_write_page(const Document *document, const char *path, GError **error);

#endif
