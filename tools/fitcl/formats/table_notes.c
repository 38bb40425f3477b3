/* The notes on what was left out or assumed. Each names the flag that says otherwise. */
#include "formats/table_text.h"

#include "formats/number.h"

#include <stdarg.h>
#include <stdio.h>

void table_note(const table_request *request, const char *name, const char *format, va_list values)
{
    char remark[1024], message[2048];
    vsnprintf(remark, sizeof remark, format, values);
    snprintf(message, sizeof message, "%s: %s", name, remark);
    if (request->note)
        request->note(message, request->user);
}

void text_note(const text_reader *self, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    table_note(self->request, self->table->name, format, values);
    va_end(values);
}

static void note_titles(const text_reader *self)
{
    const table_layout *layout = &self->layout;
    for (cell_cursor row = layout->title; row.in_row && row.at < layout->data.at;
         cells_next_row(&row)) {
        if (row.at == layout->title.at)
            text_note(self,
                      "skipped %zu row%s above the numbers, from row %zu: \"%s\"; --header %s:no "
                      "reads every row as data",
                      layout->title_rows, layout->title_rows > 1 ? "s" : "", row.line,
                      span_show(cells_line(row)).text, self->path);
        else if (row.at != layout->header.at && text_holds_number(cells_line(row)))
            text_note(self, "skipped row %zu: \"%s\"", row.line, span_show(cells_line(row)).text);
    }
    if (layout->short_title)
        text_note(self, "if row %zu names the columns beside row labels, give --header %s:yes",
                  layout->short_title, self->path);
    /* Between blanks, a title looks like a header. */
    if (layout->header.in_row && !self->request->flags.header &&
        (layout->header_counts || layout->header.delimiter == ' ') &&
        text_holds_number(cells_line(layout->header)))
        text_note(self, "took row %zu as the header: \"%s\"; --header %s:no reads it as data",
                  layout->header.line, span_show(cells_line(layout->header)).text, self->path);
}

static void note_columns(const text_reader *self, bool labels)
{
    enum { LISTED = 6 };
    const number_table *table = self->table;
    char list[LISTED * (sizeof(shown_span) + 32)] = "";
    size_t count = 0, length = 0;
    for (size_t column = 0; column < table->file_columns; column++) {
        bool is_label = column < self->layout.label_columns;
        if (table->slots[column] || self->facts[column].unwanted || is_label != labels ||
            count++ >= LISTED)
            continue;
        const char *name = table->names ? table->names[column] : "";
        length +=
            (size_t)sprintf(list + length, "%s%zu%s%s%s", length ? ", " : "", column + 1,
                            *name ? " (" : "", span_show(span_of(name)).text, *name ? ")" : "");
    }
    if (count && labels)
        text_note(self, "left out column%s %s: row labels; --skip-columns %s:none keeps them",
                  count > 1 ? "s" : "", list, self->path);
    else if (count)
        text_note(self, "left out column%s %s%s: text or empty", count > 1 ? "s" : "", list,
                  count > LISTED ? " and more" : "");
}

static double value_at(const number_table *table, size_t row, size_t column)
{
    size_t offset = row * fitcl_type_bytes(table->type, table->columns);
    return fitcl_element_value(table->type, (char *)table->values + offset, column);
}

/* Whether the first row, or the first column, goes up in steps of one. */
static bool counts_up(const number_table *table, bool down)
{
    bool counts = table->rows > 1 && table->columns > 1;
    for (size_t step = 1; counts && step < (down ? table->rows : table->columns); step++)
        counts = value_at(table, down * step, !down * step) == value_at(table, 0, 0) + (double)step;
    return counts;
}

static void note_counting(const text_reader *self)
{
    const number_table *table = self->table;
    const table_request *request = self->request;
    double start = value_at(table, 0, 0);
    bool years = start >= 1900 && start <= 2100;
    if (!table->names && !request->flags.header && (start == 0 || years) && counts_up(table, false))
        text_note(self, "read row %zu (%g, %g...) as numbers; --header %s:yes makes it the header",
                  table->first_line, start, start + 1, self->path);
    size_t column = table_file_column(table, 0);
    if (!request->flags.skip_columns && !request->take_columns &&
        request->columns != table->columns && table->type != FITCL_BIT &&
        (start == 0 || start == 1) && counts_up(table, true))
        text_note(
            self,
            "read column %zu, which only counts the rows; --skip-columns %s:%zu leaves it out",
            column, self->path, column);
}

/* Among a few small numbers, one may be the sum of the others by chance. */
static bool is_sum_of_others(const number_table *table, size_t row)
{
    bool alike = table->rows > 2 && table->type != FITCL_BIT &&
                 (table->columns < table->file_columns || table->rows * table->columns > 8);
    bool all_zero = true;
    for (size_t column = 0; alike && column < table->columns; column++) {
        double own = value_at(table, row, column), sum = 0;
        for (size_t other = 0; other < table->rows; other++)
            sum += value_at(table, other, column);
        alike = fabs(sum - 2 * own) <= 1e-6 * fabs(own);
        all_zero &= own == 0;
    }
    return alike && !all_zero;
}

static void note_total(const text_reader *self, cell_cursor row, size_t index)
{
    if ((index && text_names_total(cells_line(row))) || is_sum_of_others(self->table, index))
        text_note(self, TOTAL_NOTE "; --skip-rows %s:%zu leaves it out", row.line,
                  span_show(cells_line(row)).text, self->path, row.line);
}

void text_note_guesses(const text_reader *self)
{
    note_titles(self);
    note_columns(self, true);
    note_columns(self, false);
    if (self->layout.assumed_pairs)
        text_note(self, "read each row as two numbers; for one with a decimal comma, give %s",
                  self->request->population ? "--genes 1" : "the file a first line \"sep=;\"");
    const cell_place *guess = marks_find_guess(&self->marks, self->layout.data.delimiter);
    if (guess)
        text_note(self, MARKS_GUESS_NOTE, span_show(guess->text).text);
    note_counting(self);
    note_total(self, self->layout.data, 0);
    note_total(self, self->last_row, self->table->rows - 1);
}
