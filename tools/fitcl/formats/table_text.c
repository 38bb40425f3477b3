/* Reading the cells of a text table whose layout is known. */
#include "formats/table_text.h"

#include "formats/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* "NAME, row R, column C: "TEXT" CAUSE". */
__attribute__((format(printf, 3, 4))) static fitcl_status
fail_at(const text_reader *self, cell_place place, const char *format, ...)
{
    char cause[sizeof self->error->message];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    bool shown = place.text.length > 0;
    return input_fail(self->error, "%s, row %zu, column %zu: %s%s%s %s", self->table->name,
                      place.row, place.column, shown ? "\"" : "the cell",
                      span_show(place.text).text, shown ? "\"" : "", cause);
}

/* A cell that is not written as a number. */
static fitcl_status read_other(const text_reader *self, cell_place place, void *row, size_t index)
{
    static const char *const causes[] = {
        [CELL_EMPTY] = "is empty: a number is missing",
        [CELL_MISSING] = "stands for a missing number",
        [CELL_TEXT] = "is not a number",
        [CELL_GROUPED] = "seems to group its digits: write numbers without thousands separators",
        [CELL_DECORATED] = "is not a plain number: remove the signs around it",
        [CELL_SEVERAL] = "holds several numbers: use one separator throughout",
    };
    cell_kind kind = cell_classify(place.text);
    int truth = text_truth(place.text);
    if ((truth >= 0 || (kind <= CELL_MISSING && self->request->missing == MISSING_IS_NAN)) &&
        fitcl_element_store(self->table->type, row, index, truth >= 0 ? (double)truth : NAN))
        return FITCL_OK;
    if (kind <= CELL_MISSING && self->request->missing)
        return fail_at(self, place, "%s; --missing-as-nan reads it as NaN", causes[kind]);
    return fail_at(self, place, "%s; --skip-rows %s:%zu or --skip-columns %s:%zu leaves it out",
                   causes[kind], self->path, place.row, self->path, place.column);
}

static fitcl_status read_number(text_reader *self, cell_place place, void *row, size_t index)
{
    fitcl_type type = self->table->type;
    double value;
    if (!marks_parse(&self->marks, place, type == FITCL_F32, &value))
        return read_other(self, place, row, index);

    char last = place.text.start[place.text.length - 1];
    bool stored = type == FITCL_I64   ? number_parse_integer(place.text, (int64_t *)row + index)
                  : type == FITCL_U64 ? number_parse_unsigned(place.text, (uint64_t *)row + index)
                                      : fitcl_element_store(type, row, index, value);
    if (!stored || (isinf(value) && (is_digit(last) || last == '.')))
        return fail_at(self, place, "is not %s", table_type_phrase(type));
    if (self->request->finite && !isfinite(value))
        return fail_at(self, place, "is not a finite number");
    return FITCL_OK;
}

/* A number among text is a name like any other, unless the cells of its row may have shifted. */
static fitcl_status check_left_out(const text_reader *self, cell_place place, cell_cursor *row)
{
    size_t column = place.column - 1;
    bool known = column < self->table->file_columns;
    column_facts facts = self->facts[known ? column : self->table->file_columns];
    if (column < self->layout.label_columns || (facts.unwanted && !(facts.is_text && facts.texts)))
        return FITCL_OK;
    cell_kind kind = cell_classify(place.text);
    /* Counting uses up `row`, so it is done once. */
    if (kind == CELL_EMPTY || (known && kind < CELL_NUMBER) ||
        (facts.texts && (!row->in_row || cells_count(row) == self->layout.usual_cells)))
        return FITCL_OK;
    return fail_at(self, place,
                   "stands where the rows above have no number: all rows need the same columns");
}

/* The fast path. It leaves the first use of a decimal mark to read_number, which records it. */
static bool read_bare_number(const text_reader *self, cell_cursor *cursor, void *row, size_t index)
{
    fitcl_type type = self->table->type;
    char point = self->marks.commas.is_decimal && cursor->delimiter != ',' ? ',' : '.';
    bool recorded = point == ',' || (cursor->delimiter == ';' ? self->marks.points.is_decimal
                                                              : self->marks.points.first.row > 0);
    const char *start = cursor->at + (*cursor->at == ' ');
    double value;
    const char *end = number_scan(start, cursor->end, point, type == FITCL_F32, &value);
    return end && isfinite(value) && type != FITCL_I64 && type != FITCL_U64 &&
           (recorded || !memchr(start, '.', (size_t)(end - start))) &&
           fitcl_element_store(type, row, index, value) && cells_leave(cursor, end);
}

static fitcl_status read_row(text_reader *self, cell_cursor *cursor, void *row)
{
    const number_table *table = self->table;
    cell_cursor whole = self->last_row = *cursor;
    fitcl_status status = FITCL_OK;
    for (size_t column = 0; !status && (cursor->in_row || column < self->least_cells); column++) {
        size_t slot = column < table->file_columns ? table->slots[column] : 0;
        if (slot && cursor->in_row && read_bare_number(self, cursor, row, slot - 1))
            continue;
        table_cell cell = {{"", 0}, false};
        bool present = cells_next(cursor, &cell);
        cell_place place = {self->last_row.line, column + 1, cell.text};
        if (present)
            status = slot ? read_number(self, place, row, slot - 1)
                          : check_left_out(self, place, &whole);
        else if (slot || !self->facts[column].is_text)
            status = fail_at(self, place, "is missing: this row has fewer numbers than another");
    }
    return status;
}

static fitcl_status read_rows(text_reader *self)
{
    number_table *table = self->table;
    size_t row_bytes = fitcl_type_bytes(table->type, table->columns), capacity = 0;
    cell_cursor cursor = self->layout.data;
    fitcl_status status = FITCL_OK;
    do {
        if (table->rows == capacity) {
            capacity += capacity / 2 + 1;
            void *values = reallocarray(table->values, capacity, row_bytes);
            if (!values)
                return input_fail_memory(self->table->name, self->error);
            table->values = values;
        }
        void *row = (char *)table->values + table->rows++ * row_bytes;
        if (table->type == FITCL_BIT)
            memset(row, 0, row_bytes);
        status = read_row(self, &cursor, row);
    } while (!status && cells_next_row(&cursor));
    table->first_line = self->layout.data.line;
    table->has_gaps = table->first_line + table->rows != self->last_row.line + 1;
    return status;
}

static fitcl_status check_marks(const text_reader *self)
{
    cell_place place;
    const char *doubt = marks_find_doubt(&self->marks, self->layout.data.delimiter, &place);
    return doubt ? fail_at(self, place, "%s", doubt) : FITCL_OK;
}

fitcl_status table_parse_text(number_table *self, input_file *file, const table_request *request,
                              fitcl_error *error)
{
    text_reader reader = {.table = self, .request = request, .error = error};
    reader.path = strcmp(file->name, INPUT_STANDARD) ? file->name : "-";
    self->type = request->text_type ? request->text_type : FITCL_F64;
    fitcl_status status = text_tidy_lines(&reader, file);
    if (!status)
        status = text_find_layout(&reader, file);
    if (!status)
        status = text_choose_columns(&reader);
    if (!status)
        status = read_rows(&reader);
    if (!status)
        status = check_marks(&reader);
    if (!status)
        text_note_guesses(&reader);
    free(reader.facts);
    return status;
}
