/* The inside of a Document, for the files that show one. */
#ifndef PRESENT_DOCUMENT_BLOCKS_H
#define PRESENT_DOCUMENT_BLOCKS_H

#include "present/document/document.h"

/* Text in one tone. A line of text is a GPtrArray of at least one Span. */
typedef struct {
    char *text;
    Tone tone;
    bool spaced; /* a space separates it from the span before */
    char *link;
    char *hint;
} Span;

typedef struct {
    GPtrArray *cells; /* lines of text */
    bool wide;        /* the last cell runs across the remaining columns */
    Document *notes;
} TableRow;

typedef enum {
    BLOCK_HEADING,
    BLOCK_TEXT,
    BLOCK_ITEM,
    BLOCK_FACT,
    BLOCK_CODE,
    BLOCK_IMAGE,
    BLOCK_CHART,
    BLOCK_CARD,
    BLOCK_FOLDED,
    BLOCK_TABLE,
} BlockKind;

typedef struct {
    BlockKind kind;
    GPtrArray *line; /* its text or title */
    char *name;      /* a fact's name, the language of code, or an image's file */
    char *id;
    Chart *chart;
    Document *content; /* a section's */
    bool open;
    char *alignment;
    GPtrArray *rows; /* TableRow, the titles first */
} Block;

struct Document {
    char *title;
    GPtrArray *blocks;      /* Block */
    GPtrArray *latest_line; /* the one that document_more continues */
};

static inline const Span *first_span(const GPtrArray *line)
{
    return line->pdata[0];
}

/* Whether the block at this index, which may lie outside the document, is of this kind. */
static inline bool block_is(const Document *document, guint index, BlockKind kind)
{
    return index < document->blocks->len && ((Block *)document->blocks->pdata[index])->kind == kind;
}

#endif
