/* What the files of the table reader share. */
#ifndef FORMATS_TABLE_TEXT_H
#define FORMATS_TABLE_TEXT_H

#include "formats/layout.h"

typedef struct column_votes {
    uint16_t numbers, texts;
    bool has_amount; /* a text such as "about 5" */
} column_votes;

typedef struct cell_place {
    size_t row, column; /* from 1; row 0 is nowhere */
    text_span text;
} cell_place;

/* Where a point or a comma was seen inside a number. */
typedef struct mark_use {
    cell_place first;
    bool is_decimal; /* in some cell it cannot separate thousands */
} mark_use;

typedef struct text_reader {
    number_table *table;
    const table_request *request;
    table_layout layout;
    column_votes *votes;
    mark_use points, commas;
    size_t row_bytes, row_capacity;
    fitcl_error *error;
} text_reader;

/* Once the layout is known: fills the table's columns and names, the votes and row_bytes. */
fitcl_status text_choose_columns(text_reader *self);
/* Once all rows are read: tells the user of what was left out or assumed. */
void text_note_guesses(const text_reader *self);

/* Reads the file with a table_request's rules. */
fitcl_status table_parse_text(number_table *self, const input_file *file,
                              const table_request *request, fitcl_error *error);
/* Completes "2.5 is not ...", for a value that fitcl_element_store refused. */
const char *table_type_phrase(fitcl_type type);

static inline fitcl_status table_fail_memory(const number_table *self, fitcl_error *error)
{
    return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory while reading %s", self->name);
}

#endif
