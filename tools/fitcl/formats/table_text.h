/* What the files of the table reader share. */
#ifndef FORMATS_TABLE_TEXT_H
#define FORMATS_TABLE_TEXT_H

#include "formats/cells.h"
#include "formats/table.h"

/* The sample ends after so many rows, or after a few rows with numbers and so many bytes. */
enum { SAMPLE_ROWS = TABLE_TITLE_LIMIT + 100, SAMPLE_BYTES = 256 << 10, SAMPLE_LEAST_ROWS = 3 };

typedef struct table_layout {
    cell_cursor data;     /* at the first row of numbers, with the delimiter */
    cell_cursor header;   /* at the names; `in_row` is false where there are none */
    bool header_is_short; /* it has no cell above the first column, as R writes it */
    bool header_counts;   /* it is 0, 1, 2... */
    size_t label_columns; /* the first ones, which number or name the rows */
    size_t short_title;   /* the line of a title that could be a short header, or 0 */
    size_t title_rows;    /* the other rows above the data */
    cell_cursor title;    /* the first of them */
    size_t usual_cells;   /* of a row, without empty ones at its end */
    bool assumed_pairs;   /* nothing said whether "0,1" is one number or two */
} table_layout;

/* A column is text if fewer than one in so many of its sampled cells are numbers. */
enum { TEXT_PER_STRAY_NUMBER = 10 };

typedef struct column_facts {
    unsigned numbers, texts; /* among the sampled cells */
    bool has_amount;         /* a text such as "about 5" */
    bool is_text;            /* or labels, or empty: left out unless it is asked for */
    bool unwanted;           /* by the user */
} column_facts;

typedef struct text_reader {
    number_table *table;
    const table_request *request;
    const char *path; /* as a flag names the file */
    table_layout layout;
    column_facts *facts;
    decimal_marks marks;
    size_t least_cells; /* that a row must have */
    cell_cursor last_row;
    fitcl_error *error;
} text_reader;

/* The steps of reading, in their order. */
fitcl_status text_tidy_lines(const text_reader *self, input_file *file);
fitcl_status text_find_layout(text_reader *self, const input_file *file);
fitcl_status text_choose_columns(text_reader *self);
void text_note_guesses(const text_reader *self);

__attribute__((format(printf, 2, 3))) void text_note(const text_reader *self, const char *format,
                                                     ...);
/* 1 for True, 0 for False, otherwise -1. */
int text_truth(text_span word);

/* Gives each of `count` rows or columns its place in a list like "2,5-9" from 1, or 0. Free it. */
fitcl_status table_read_list(const number_table *self, const char *list, bool of_rows, size_t count,
                             size_t **places, fitcl_error *error);
/* Fills `slots` and `columns` by the request and by `facts`, which may be NULL. */
fitcl_status table_place_columns(number_table *self, const table_request *request,
                                 column_facts *facts, fitcl_error *error);

/* Reads the file with a table_request's rules. */
fitcl_status table_parse_text(number_table *self, input_file *file, const table_request *request,
                              fitcl_error *error);
/* Completes "2.5 is not ...", for a value that fitcl_element_store refused. */
const char *table_type_phrase(fitcl_type type);

static inline bool table_keeps_labels(const table_request *request)
{
    return request->flags.skip_columns && span_is(span_of(request->flags.skip_columns), "none");
}

#endif
