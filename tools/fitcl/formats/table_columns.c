/* Which columns of a text table hold numbers, and the notes on what was left out. */
#include "formats/table_text.h"

#include "base/checked.h"
#include "formats/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A column is text if fewer than one in so many of its sampled cells are numbers. */
enum { TEXT_PER_STRAY_NUMBER = 10 };

static bool next_sampled_row(const text_reader *self, cell_cursor *cursor, size_t rows)
{
    return rows < SAMPLE_ROWS &&
           (rows < SAMPLE_LEAST_ROWS || cursor->at - self->layout.data.at < SAMPLE_BYTES) &&
           cells_next_row(cursor);
}

static bool has_amount(text_span text)
{
    for (text_span word; span_token(&text, &word);)
        if (cell_classify(word) == CELL_NUMBER)
            return true;
    return false;
}

/* Sets file_columns and the votes, and tells how many rows voted. */
static fitcl_status sample_columns(text_reader *self, size_t *rows)
{
    cell_cursor cursor = self->layout.header;
    size_t width = cells_count(&cursor) + self->layout.header_is_short;
    cursor = self->layout.data;
    *rows = 0;
    do
        width = fitcl_max(width, cells_count(&cursor));
    while (next_sampled_row(self, &cursor, ++*rows));
    if (width > TABLE_COLUMN_LIMIT)
        return fitcl_fail(self->error, FITCL_ERROR_LIMIT, "%s has %zu columns; the limit is %d",
                          self->table->name, width, TABLE_COLUMN_LIMIT);
    self->table->file_columns = width;
    self->votes = calloc(width + 1, sizeof *self->votes);
    if (!self->votes)
        return table_fail_memory(self->table, self->error);

    cursor = self->layout.data;
    for (size_t row = 0; row < *rows; row++, cells_next_row(&cursor)) {
        table_cell cell;
        for (size_t column = 0; column < width && cells_next(&cursor, &cell); column++) {
            cell_kind kind = cell_classify(cell.text);
            if (kind >= CELL_NUMBER)
                self->votes[column].numbers++;
            else if (kind == CELL_TEXT)
                self->votes[column].texts++;
            self->votes[column].has_amount |= kind == CELL_TEXT && has_amount(cell.text);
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
        return table_fail_memory(self->table, self->error);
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
static bool is_left_out(const text_reader *self, size_t column, size_t rows)
{
    column_votes votes = self->votes[column];
    if (column == 0 && self->layout.has_row_labels)
        return true;
    if (votes.numbers)
        return votes.numbers * TEXT_PER_STRAY_NUMBER < votes.numbers + votes.texts;
    if (self->table->names)
        return true;
    bool leading = self->table->columns == 0, last = column + 1 == self->table->file_columns;
    if (rows == 1)
        return votes.texts && !votes.has_amount && (leading || last);
    return votes.texts || leading;
}

fitcl_status text_choose_columns(text_reader *self)
{
    number_table *table = self->table;
    size_t rows;
    fitcl_status status = sample_columns(self, &rows);
    if (!status)
        status = copy_names(self);
    if (status)
        return status;
    table->is_text = calloc(table->file_columns + 1, sizeof *table->is_text);
    if (!table->is_text)
        return table_fail_memory(self->table, self->error);
    for (size_t column = 0; column < table->file_columns; column++) {
        table->is_text[column] = is_left_out(self, column, rows);
        table->columns += !table->is_text[column];
    }
    if (!table->columns)
        return fitcl_fail(self->error, FITCL_ERROR_FILE, "%s has no column of numbers",
                          table->name);
    self->row_bytes = fitcl_type_bytes(table->type, table->columns);
    return FITCL_OK;
}

__attribute__((format(printf, 2, 3))) static void note(const text_reader *self, const char *format,
                                                       ...)
{
    char remark[512], message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(remark, sizeof remark, format, values);
    va_end(values);
    snprintf(message, sizeof message, "%s: %s", self->table->name, remark);
    if (self->request->note)
        self->request->note(message, self->request->user);
}

static void note_columns(const text_reader *self)
{
    enum { LISTED = 6 };
    const number_table *table = self->table;
    char list[LISTED * (sizeof(shown_span) + 32)] = "";
    size_t count = 0, length = 0;
    for (size_t column = 0; column < table->file_columns; column++) {
        if (!table->is_text[column] || count++ >= LISTED)
            continue;
        const char *name = table->names ? table->names[column] : "";
        length +=
            (size_t)sprintf(list + length, "%s%zu%s%s%s", length ? ", " : "", column + 1,
                            *name ? " (" : "", span_show(span_of(name)).text, *name ? ")" : "");
    }
    if (count)
        note(self, "left out column%s %s%s: %s", count > 1 ? "s" : "", list,
             count > LISTED ? " and more" : "",
             self->layout.has_row_labels ? "row labels or text" : "text or empty");
}

static bool first_row_counts_columns(const number_table *table)
{
    bool has_fraction = false;
    if (table->names || table->rows < 2 || table->columns < 2 || table->type == FITCL_BIT)
        return false;
    for (size_t column = 0; column < table->columns; column++) {
        double below = fitcl_element_value(table->type, table->values, table->columns + column);
        has_fraction |= below != floor(below);
        if (fitcl_element_value(table->type, table->values, column) != (double)column)
            return false;
    }
    return has_fraction;
}

void text_note_guesses(const text_reader *self)
{
    const table_layout *layout = &self->layout;
    if (layout->title_rows)
        note(self, "skipped %zu row%s above the numbers, from row %zu: \"%s\"", layout->title_rows,
             layout->title_rows > 1 ? "s" : "", layout->title.line,
             span_show((text_span){layout->title.at, strcspn(layout->title.at, "\n")}).text);
    note_columns(self);
    if (layout->assumed_pairs)
        note(self, "read each row as two numbers, not as one with a decimal comma%s",
             self->request->population ? "; --genes settles it" : "");
    const mark_use *mark = self->commas.first.row ? &self->commas : &self->points;
    if (layout->data.delimiter == ';' && mark->first.row && !mark->is_decimal)
        note(self, "read \"%s\" as a number with decimals, not thousands",
             span_show(mark->first.text).text);
    if (first_row_counts_columns(self->table))
        note(self, "read row %zu (0, 1...) as numbers; remove it if it is a header",
             layout->data.line);
}
