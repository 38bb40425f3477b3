/* Working out from its first rows how a text table is laid out. */
#ifndef FORMATS_LAYOUT_H
#define FORMATS_LAYOUT_H

#include "formats/cells.h"
#include "formats/table.h"

/* The sample ends after so many rows, or after a few rows with numbers and so many bytes. */
enum { SAMPLE_ROWS = TABLE_TITLE_LIMIT + 100, SAMPLE_BYTES = 256 << 10, SAMPLE_LEAST_ROWS = 3 };

typedef struct table_layout {
    cell_cursor data;     /* at the first row of numbers, with the delimiter */
    cell_cursor header;   /* at the names; `in_row` is false where there are none */
    bool header_is_short; /* it has no cell above the first column, as R writes it */
    bool has_row_labels;  /* the first column numbers the rows */
    size_t title_rows;    /* the other rows above the data */
    cell_cursor title;    /* the first of them */
    size_t usual_cells;   /* of a row, without empty ones at its end */
    bool assumed_pairs;   /* nothing said whether "0,1" is one number or two */
} table_layout;

/* `file` is decoded text, and `columns` the expected number of numeric ones or 0. */
fitcl_status layout_find(table_layout *self, const input_file *file, size_t columns,
                         fitcl_error *error);

#endif
