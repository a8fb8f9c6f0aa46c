/* A document of headings, paragraphs and tables, written once and shown on a terminal, as Markdown
 * or as a page. All text is copied, and may be a stranger's. */
#ifndef PRESENT_DOCUMENT_DOCUMENT_H
#define PRESENT_DOCUMENT_DOCUMENT_H

#include "base/error.h"
#include "present/chart/chart.h"
#include "present/document/grid.h"

typedef struct {
    char *text;
    Tone tone;
} Span;

typedef struct {
    GArray *cells;    /* Span */
    GPtrArray *notes; /* sentences about the row */
} DocumentRow;

typedef enum { BLOCK_HEADING, BLOCK_TEXT, BLOCK_TABLE, BLOCK_CHART } BlockKind;

typedef struct {
    BlockKind kind;
    Span span;                 /* a heading's or a paragraph's */
    const char *alignment;     /* a table's, as grid_new takes it */
    const char *const *titles; /* a table's, one for each column */
    GPtrArray *rows;           /* a table's DocumentRow; one without rows is not shown */
    Chart *chart;
} Block;

typedef struct {
    char *title;
    GPtrArray *blocks; /* Block */
} Document;

Document *document_new(const char *title);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

void document_heading(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
void document_text(Document *document, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* `alignment` and `titles` are not copied. */
void document_table(Document *document, const char *alignment, const char *const *titles);
/* The next cell of the latest table. */
void document_cell(Document *document, Tone tone, const char *text);
/* The same for a new string, which this frees. */
void document_cell_take(Document *document, Tone tone, char *text);
/* A sentence about the latest row. */
void document_note(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Takes the chart. Only a page shows it. */
void document_chart(Document *document, Chart *chart);

void document_print(const Document *document, FILE *out);

/* GitHub's flavour. It is cut short, and says so, rather than exceed a job summary's size. */
char *document_markdown(const Document *document);

/* Draws the charts, and writes the page. */
bool document_write_page(const Document *document, const char *path, GError **error);

#endif
