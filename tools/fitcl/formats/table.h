/* Tables of numbers, from delimited text or .npy. docs/command.md has the rules. */
#ifndef FORMATS_TABLE_H
#define FORMATS_TABLE_H

#include "formats/input.h"
#include "formats/span.h"

#include <stdarg.h>

enum { TABLE_COLUMN_LIMIT = 1 << 24, TABLE_TITLE_LIMIT = 200 };

/* What --header, --skip-rows and --skip-columns say of one file, as typed; else NULL. */
typedef struct table_flags {
    const char *header; /* "yes" or "no" */
    const char *skip_rows, *skip_columns;
} table_flags;

/* Zero means default throughout. */
typedef struct table_request {
    fitcl_type text_type; /* as by table_convert; default FITCL_F64. An .npy keeps its own */
    size_t columns;       /* the expected number: only decides what could be read in two ways */
    bool population;      /* a one-dimensional .npy is then one row, not one column */
    bool finite;          /* refuses nan and inf by row and column */
    void (*note)(const char *message, void *user); /* told of what was left out */
    void *user;
    table_flags flags;
    const char *take_columns; /* a list like skip_columns: only these, and in this order */
    enum { MISSING_REFUSED, MISSING_NEEDS_FLAG, MISSING_IS_NAN } missing;
} table_request;

/* The numeric columns of a file. Only an .npy can have no rows, and then it has a column. */
typedef struct number_table {
    const char *name; /* of the file, for messages */
    fitcl_type type;
    size_t rows, columns;
    void *values; /* row-major */
    bool from_npy;
    size_t first_line; /* of the first row in a text file, from 1; otherwise 0 */
    bool has_gaps;     /* the rows do not follow each other in the file */

    size_t file_columns; /* text columns included */
    size_t *slots;       /* for each of those: its place in a row from 1, or 0. NULL if all stay */
    char **names;        /* for each of those; NULL without a header */
} number_table;

/* `request` may be NULL. table_free follows, also after a failure. */
fitcl_status table_read(number_table *self, const char *path, const table_request *request,
                        fitcl_error *error);
/* The same for a file in memory, which it decodes if it is text and takes if not. */
fitcl_status table_parse(number_table *self, input_file *file, const table_request *request,
                         fitcl_error *error);
void table_free(number_table *self);

/*
 * Changes the type of the values. A value that the type cannot hold (a fraction for an integer, 2
 * for a bit, 1e300 for a float) is refused by row and column. Each row of bits starts a new word.
 */
fitcl_status table_convert(number_table *self, fitcl_type type, fitcl_error *error);

/*
 * Finds, as an index among the numeric columns, the one that a user means: a name from the header,
 * or a position from 1 among all the file's columns. NULL means the last numeric one.
 */
fitcl_status table_find_column(const number_table *self, const char *wanted, size_t *column,
                               fitcl_error *error);

/* Tells the request's `note` something about the file `name`. */
__attribute__((format(printf, 3, 0))) void
table_note(const table_request *request, const char *name, const char *format, va_list values);

/* For messages: where the value is in the file, as in "row 3", and its column there from 1. */
shown_span table_show_row(const number_table *self, size_t row);
size_t table_file_column(const number_table *self, size_t column);

#endif
