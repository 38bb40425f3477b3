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

/* Whether a number stands in the text, other than as part of a name like x1. */
bool text_holds_number(text_span text);
/* Whether a word of the line is total, sum, mean or average. */
bool text_names_total(text_span line);

typedef struct cell_place {
    size_t row, column; /* from 1; row 0 is nowhere */
    text_span text;
} cell_place;

/* Where a point or a comma was seen inside a number. */
typedef struct mark_use {
    cell_place first;
    bool is_decimal; /* in some cell it cannot separate thousands */
} mark_use;

/* Of one file. It starts as zeros. */
typedef struct decimal_marks {
    mark_use points, commas;
} decimal_marks;

/* Like number_parse with either mark, which it records. */
bool marks_parse(decimal_marks *self, cell_place place, bool single, double *value);
/* After all numbers: NULL, or what follows the text of `*place` in the message that refuses it. */
const char *marks_find_doubt(const decimal_marks *self, char delimiter, cell_place *place);
/* A number like 1.234 that was read with decimals though nothing else says so, or NULL. */
const cell_place *marks_find_guess(const decimal_marks *self, char delimiter);

/* What all kinds of table say of such a number, of a comment with a number, and of a total. */
#define COMMENT_NOTE "skipped row %zu, a comment: \"%s\""
#define TOTAL_NOTE "read row %zu, which looks like a total: \"%s\""
#define MARKS_GUESS_NOTE "read \"%s\" as a number with decimals, not thousands"

#endif
