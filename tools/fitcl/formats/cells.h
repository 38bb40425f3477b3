/* The rows and cells of delimited text, and what a cell looks like. */
#ifndef FORMATS_CELLS_H
#define FORMATS_CELLS_H

#include "formats/span.h"

/* A plain value: copy it to look ahead. The text ends with a zero byte. */
typedef struct cell_cursor {
    const char *at, *end;
    size_t line;    /* of `at`, from 1 */
    char delimiter; /* ' ' stands for any run of blanks */
    bool in_row;    /* another cell follows in this row */
} cell_cursor;

typedef struct table_cell {
    text_span text; /* trimmed, without its quotes; a quote inside is still doubled */
    bool quoted;
} table_cell;

/* Moves to the start of the next row that is neither empty nor a comment. False at the end. */
bool cells_next_row(cell_cursor *self);
/* False at the end of the row. */
bool cells_next(cell_cursor *self, table_cell *cell);
/* Moves past a cell that the caller has read up to `end`. False if the cell goes on. */
bool cells_leave(cell_cursor *self, const char *end);
/* Takes the rest of the row, and counts up to its last cell that is not empty. */
size_t cells_count(cell_cursor *row);
/* The text up to the end of the line. */
text_span cells_line(cell_cursor row);

typedef enum cell_kind {
    CELL_EMPTY,
    CELL_MISSING, /* NA, ?, #DIV/0! and the like */
    CELL_TEXT,
    /* The rest were meant as numbers, so their column is no text to be left out. */
    CELL_NUMBER,
    CELL_GROUPED,   /* 1,234.5 or 1 234 */
    CELL_DECORATED, /* $12, (12), 12% or [12 */
    CELL_SEVERAL,   /* 1 2 */
} cell_kind;

cell_kind cell_classify(text_span text);

#endif
