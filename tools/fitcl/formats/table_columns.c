/* Which columns of a text table hold numbers. */
#include "formats/table_text.h"

#include "base/checked.h"
#include "formats/number.h"

#include <stdlib.h>

static bool has_amount(text_span text)
{
    for (text_span word; span_token(&text, &word);)
        if (number_is_real(word))
            return true;
    return false;
}

/* Sets file_columns and the facts, and tells how many rows were sampled. */
static fitcl_status sample_columns(text_reader *self, size_t *rows)
{
    cell_cursor cursor = self->layout.header;
    size_t width = cells_count(&cursor) + self->layout.header_is_short;
    cursor = self->layout.data;
    *rows = 0;
    do
        width = fitcl_max(width, cells_count(&cursor));
    while (++*rows < SAMPLE_ROWS &&
           (*rows < SAMPLE_LEAST_ROWS || cursor.at - self->layout.data.at < SAMPLE_BYTES) &&
           cells_next_row(&cursor));
    if (width > TABLE_COLUMN_LIMIT)
        return fitcl_fail(self->error, FITCL_ERROR_LIMIT, "%s has %zu columns; the limit is %d",
                          self->table->name, width, TABLE_COLUMN_LIMIT);
    self->table->file_columns = width;
    self->facts = calloc(width + 1, sizeof *self->facts);
    if (!self->facts)
        return input_fail_memory(self->table->name, self->error);

    cursor = self->layout.data;
    for (size_t row = 0; row < *rows; row++, cells_next_row(&cursor)) {
        table_cell cell;
        for (size_t column = 0; column < width && cells_next(&cursor, &cell); column++) {
            if (cursor.delimiter == ' ' && column && cursor.in_row && span_is(cell.text, "..."))
                return input_fail(self->error,
                                  "%s, row %zu, column %zu: \"...\" stands for columns that were "
                                  "not displayed: save the whole table",
                                  self->table->name, cursor.line, column + 1);
            cell_kind kind = cell_classify(cell.text);
            self->facts[column].numbers += kind >= CELL_NUMBER;
            self->facts[column].texts += kind == CELL_TEXT;
            self->facts[column].has_amount |= kind == CELL_TEXT && has_amount(cell.text);
        }
    }
    return FITCL_OK;
}

/* One allocation: the pointers, then the names. */
static fitcl_status copy_names(const text_reader *self)
{
    number_table *table = self->table;
    cell_cursor cursor = self->layout.header;
    if (!cursor.in_row)
        return FITCL_OK;
    cells_count(&cursor);
    size_t bytes = (size_t)(cursor.at - self->layout.header.at) + table->file_columns;
    table->names = malloc(table->file_columns * sizeof *table->names + bytes + 1);
    if (!table->names)
        return input_fail_memory(self->table->name, self->error);
    char *to = (char *)(table->names + table->file_columns);
    cursor = self->layout.header;
    for (size_t column = 0; column < table->file_columns; column++) {
        table_cell cell = {0};
        if (column || !self->layout.header_is_short)
            cells_next(&cursor, &cell);
        table->names[column] = to;
        for (size_t at = 0; at < cell.text.length; at++) {
            *to++ = cell.text.start[at];
            at += cell.quoted && cell.text.start[at] == '"';
        }
        *to++ = '\0';
    }
    return FITCL_OK;
}

/* Without a header, a column that has nothing, or one odd cell, may as well be damage. */
static bool is_text(const text_reader *self, size_t column, size_t rows, bool leading)
{
    column_facts votes = self->facts[column];
    if (column < self->layout.label_columns)
        return true;
    if (votes.numbers)
        return votes.numbers * TEXT_PER_STRAY_NUMBER < votes.numbers + votes.texts;
    if (self->table->names)
        return votes.texts || self->request->missing != MISSING_IS_NAN ||
               !*self->table->names[column];
    bool last = column + 1 == self->table->file_columns;
    if (rows == 1)
        return votes.texts && !votes.has_amount && (leading || last);
    return votes.texts || leading;
}

fitcl_status text_choose_columns(text_reader *self)
{
    number_table *table = self->table;
    size_t rows = 0;
    fitcl_status status = sample_columns(self, &rows);
    if (!status)
        status = copy_names(self);
    bool leading = true;
    for (size_t column = 0; !status && column < table->file_columns; column++)
        leading &= self->facts[column].is_text = is_text(self, column, rows, leading);
    if (!status)
        status = table_place_columns(table, self->request, self->facts, self->error);
    /* A row that lacks an unwanted number may have shifted the others. */
    for (size_t column = 0; !status && column < table->file_columns; column++)
        if (table->slots[column] || !self->facts[column].is_text)
            self->least_cells = column + 1;
    return status;
}
