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

typedef enum {
    BLOCK_WHOLE,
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
    BLOCK_ROW,
} BlockKind;

/* A document is a block that holds blocks, and any block that holds others can be written to as a
 * document. */
typedef Document Block;

struct Document {
    BlockKind kind;
    GPtrArray *line; /* its text or title */
    char *name; /* a fact's name, the language of code, an image's file, or a table's alignment */
    char *id;
    Chart *chart;
    bool open;
    GPtrArray *cells;       /* a row's lines of text */
    bool wide;              /* the last cell runs across the remaining columns */
    GPtrArray *blocks;      /* a section's content, a table's rows, or a row's notes */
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
