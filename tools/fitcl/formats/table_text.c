/* Reading the cells of a text table whose layout is known. */
#include "formats/table_text.h"

#include "formats/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* "NAME, row R, column C: "TEXT" CAUSE". */
static fitcl_status fail_at(const text_reader *self, cell_place place, const char *cause,
                            const char *more)
{
    bool shown = place.text.length > 0;
    return fitcl_fail(self->error, FITCL_ERROR_FILE, "%s, row %zu, column %zu: %s%s%s %s%s",
                      self->table->name, place.row, place.column, shown ? "\"" : "the cell",
                      span_show(place.text).text, shown ? "\"" : "", cause, more);
}

static fitcl_status refuse_cell(const text_reader *self, cell_place place)
{
    switch (cell_classify(place.text)) {
    case CELL_EMPTY:
        return fail_at(self, place, "is empty: a number is missing", "");
    case CELL_MISSING:
        return fail_at(self, place, "stands for a missing number", "");
    case CELL_GROUPED:
        return fail_at(self, place, "seems to group its digits: write numbers ",
                       "without thousands separators");
    case CELL_DECORATED:
        return fail_at(self, place, "is not a plain number: remove the signs around it", "");
    case CELL_SEVERAL:
        return fail_at(self, place, "holds several numbers: use one separator throughout", "");
    default:
        return fail_at(self, place, "is not a number", "");
    }
}

static void record_mark(mark_use *use, cell_place place, char mark)
{
    if (!memchr(place.text.start, mark, place.text.length))
        return;
    if (!use->first.row)
        use->first = place;
    use->is_decimal |= !number_may_be_grouped(place.text, mark);
}

static fitcl_status read_number(text_reader *self, cell_place place, void *row, size_t index)
{
    fitcl_type type = self->table->type;
    double value;
    if (number_parse(place.text, '.', type == FITCL_F32, &value))
        record_mark(&self->points, place, '.');
    else if (number_parse(place.text, ',', type == FITCL_F32, &value))
        record_mark(&self->commas, place, ',');
    else
        return refuse_cell(self, place);

    char last = place.text.start[place.text.length - 1];
    bool stored = type == FITCL_I64   ? number_parse_integer(place.text, (int64_t *)row + index)
                  : type == FITCL_U64 ? number_parse_unsigned(place.text, (uint64_t *)row + index)
                                      : fitcl_element_store(type, row, index, value);
    if (!stored || (isinf(value) && (is_digit(last) || last == '.')))
        return fail_at(self, place, "is not ", table_type_phrase(type));
    if (self->request->finite && !isfinite(value))
        return fail_at(self, place, "is not a finite number", "");
    return FITCL_OK;
}

/* A column that is left out for what it holds, and not for being empty. */
static bool is_labels(const text_reader *self, size_t column)
{
    return self->votes[column].texts || (column == 0 && self->layout.has_row_labels);
}

/* A number among text is a name like any other, unless the cells of its row may have shifted. */
static fitcl_status check_left_out(const text_reader *self, cell_place place, size_t row_cells)
{
    size_t column = place.column - 1;
    bool known = column < self->table->file_columns;
    if (known && is_labels(self, column) &&
        (row_cells == self->layout.usual_cells || (column == 0 && self->layout.has_row_labels)))
        return FITCL_OK;
    cell_kind kind = cell_classify(place.text);
    if (kind == CELL_EMPTY || (known && kind < CELL_NUMBER))
        return FITCL_OK;
    return fail_at(self, place, "stands where the rows above have no number: ",
                   "all rows need the same columns");
}

static fitcl_status read_row(text_reader *self, cell_cursor *cursor, void *row)
{
    const number_table *table = self->table;
    cell_cursor ahead = *cursor;
    size_t row_cells = table->columns < table->file_columns ? cells_count(&ahead) : 0;
    cell_place place = {.row = cursor->line};
    fitcl_status status = FITCL_OK;
    for (size_t index = 0; !status && (cursor->in_row || index < table->columns);) {
        table_cell cell = {{"", 0}, false};
        bool present = cells_next(cursor, &cell);
        bool numeric = place.column < table->file_columns && !table->is_text[place.column];
        place.column++;
        place.text = cell.text;
        if (!numeric)
            status = check_left_out(self, place, row_cells);
        else if (present)
            status = read_number(self, place, row, index++);
        else
            status =
                fail_at(self, place, "is missing: this row has fewer numbers than another", "");
    }
    return status;
}

static inline const char *skip_spaces(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

/* Reads `count` bare numbers, each with its delimiter unless it ends the row. NULL if it cannot. */
static inline const char *read_plain_numbers(const cell_cursor *cursor, char point, fitcl_type type,
                                             void *row, size_t index, size_t count)
{
    const char *at = cursor->at, delimiter = cursor->delimiter;
    for (; count; count--, index++) {
        double value;
        if (at[1] == delimiter && is_digit(at[0]))
            value = *at++ - '0';
        else
            at = number_scan(skip_spaces(at), cursor->end, point, type == FITCL_F32, &value);
        if (!at || isinf(value) || !fitcl_element_store(type, row, index, value))
            return NULL;
        if (*at == delimiter)
            at++;
        else if (count > 1 || *at != '\n')
            return NULL;
    }
    return at;
}

/*
 * The fast path, for a full row of bare numbers and text. Anything else is left to read_row,
 * including the first use of a decimal mark, which that has to record.
 */
static bool read_plain_row(const text_reader *self, cell_cursor *cursor, void *row)
{
    const number_table *table = self->table;
    char point = self->commas.is_decimal && cursor->delimiter != ',' ? ',' : '.';
    bool recorded = point == ',' || (cursor->delimiter == ';' ? self->points.is_decimal
                                                              : self->points.first.row > 0);
    cell_cursor ahead = *cursor;
    for (size_t column = 0, index = 0; column < table->file_columns;) {
        table_cell cell;
        if (!ahead.in_row)
            return false;
        if (table->is_text[column]) {
            cells_next(&ahead, &cell);
            if (!cell.text.length || !is_labels(self, column++))
                return false;
            continue;
        }
        const bool *text = memchr(table->is_text + column, true, table->file_columns - column);
        size_t count = (text ? (size_t)(text - table->is_text) : table->file_columns) - column;
        const char *end = read_plain_numbers(&ahead, point, table->type, row, index, count);
        if (!end || (!recorded && memchr(ahead.at, '.', (size_t)(end - ahead.at))))
            return false;
        ahead.at = end;
        index += count;
        column += count;
    }
    if (ahead.in_row && *skip_spaces(ahead.at) != '\n')
        return false;
    *cursor = ahead;
    return true;
}

static fitcl_status read_rows(text_reader *self)
{
    number_table *table = self->table;
    bool may_be_plain = table->type != FITCL_I64 && table->type != FITCL_U64 &&
                        self->layout.usual_cells == table->file_columns;
    cell_cursor cursor = self->layout.data;
    fitcl_status status = FITCL_OK;
    do {
        if (table->rows == self->row_capacity) {
            self->row_capacity += self->row_capacity / 2 + 1;
            void *values = reallocarray(table->values, self->row_capacity, self->row_bytes);
            if (!values)
                return table_fail_memory(self->table, self->error);
            table->values = values;
        }
        void *row = (char *)table->values + table->rows++ * self->row_bytes;
        if (table->type == FITCL_BIT)
            memset(row, 0, self->row_bytes);
        if (!may_be_plain || !read_plain_row(self, &cursor, row))
            status = read_row(self, &cursor, row);
    } while (!status && cells_next_row(&cursor));
    return status;
}

/* Between semicolons, a comma is the decimal mark by convention. */
static fitcl_status check_marks(const text_reader *self)
{
    const mark_use *points = &self->points, *commas = &self->commas;
    if (!commas->first.row)
        return FITCL_OK;
    if (!commas->is_decimal && (points->is_decimal || self->layout.data.delimiter != ';'))
        return fail_at(self, commas->first, "is ambiguous, as its comma could mark decimals or ",
                       "thousands: use a decimal point and no grouping");
    if (!points->first.row)
        return FITCL_OK;
    bool comma_is_odd = points->is_decimal && commas->first.row >= points->first.row;
    return fail_at(self, comma_is_odd ? commas->first : points->first,
                   "is ambiguous, as the file has both points and commas in its numbers: ",
                   "use one decimal mark and no grouping");
}

fitcl_status table_parse_text(number_table *self, const input_file *file,
                              const table_request *request, fitcl_error *error)
{
    text_reader reader = {.table = self, .request = request, .error = error};
    self->type = request->text_type ? request->text_type : FITCL_F64;
    fitcl_status status = layout_find(&reader.layout, file, request->columns, error);
    if (!status)
        status = text_choose_columns(&reader);
    if (!status)
        status = read_rows(&reader);
    if (!status)
        status = check_marks(&reader);
    if (!status)
        text_note_guesses(&reader);
    free(reader.votes);
    if (self->columns == self->file_columns) {
        free(self->is_text);
        self->is_text = NULL;
    }
    return status;
}
