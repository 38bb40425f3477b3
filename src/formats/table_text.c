/* Reading the cells of a text table whose layout is known. */
#include "formats/layout.h"

#include "base/checked.h"
#include "formats/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A column is text if fewer than one in so many of its sampled cells are numbers. */
enum { TEXT_PER_STRAY_NUMBER = 10 };

typedef struct column_votes {
    uint16_t numbers, texts;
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

static fitcl_status fail_memory(const text_reader *self)
{
    return fitcl_fail(self->error, FITCL_ERROR_MEMORY, "out of memory while reading %s",
                      self->table->name);
}

/* "NAME, row R, column C: "TEXT" CAUSE". */
static fitcl_status fail_at(const text_reader *self, cell_place place, const char *cause,
                            const char *more)
{
    bool shown = place.text.length > 0;
    return fitcl_fail(self->error, FITCL_ERROR_FILE, "%s, row %zu, column %zu: %s%s%s %s%s",
                      self->table->name, place.row, place.column, shown ? "\"" : "the cell",
                      span_show(place.text).text, shown ? "\"" : "", cause, more);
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

/* Up to the last cell that is not empty. */
static size_t count_cells(cell_cursor *row)
{
    size_t cells = 0;
    table_cell cell;
    for (size_t column = 1; cells_next(row, &cell); column++)
        cells = cell.text.length ? column : cells;
    return cells;
}

static bool next_sampled_row(const text_reader *self, cell_cursor *cursor, size_t rows)
{
    return rows < SAMPLE_ROWS &&
           (rows < SAMPLE_LEAST_ROWS || cursor->at - self->layout.data.at < SAMPLE_BYTES) &&
           cells_next_row(cursor);
}

/* Sets file_columns and the votes, and tells how many rows voted. */
static fitcl_status sample_columns(text_reader *self, size_t *rows)
{
    cell_cursor cursor = self->layout.header;
    size_t width = count_cells(&cursor) + self->layout.header_is_short;
    cursor = self->layout.data;
    *rows = 0;
    do
        width = fitcl_max(width, count_cells(&cursor));
    while (next_sampled_row(self, &cursor, ++*rows));
    if (width > TABLE_COLUMN_LIMIT)
        return fitcl_fail(self->error, FITCL_ERROR_LIMIT, "%s has %zu columns; the limit is %d",
                          self->table->name, width, TABLE_COLUMN_LIMIT);
    self->table->file_columns = width;
    self->votes = calloc(width + 1, sizeof *self->votes);
    if (!self->votes)
        return fail_memory(self);

    cursor = self->layout.data;
    for (size_t row = 0; row < *rows; row++, cells_next_row(&cursor)) {
        table_cell cell;
        for (size_t column = 0; column < width && cells_next(&cursor, &cell); column++) {
            cell_kind kind = cell_classify(cell.text);
            if (kind >= CELL_NUMBER)
                self->votes[column].numbers++;
            else if (kind == CELL_TEXT)
                self->votes[column].texts++;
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
    count_cells(&cursor);
    size_t bytes = (size_t)(cursor.at - self->layout.header.at) + table->file_columns;
    table->names = malloc(table->file_columns * sizeof *table->names + bytes + 1);
    if (!table->names)
        return fail_memory(self);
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
    return votes.texts ? rows > 1 || leading || last : rows > 1 && leading;
}

static fitcl_status choose_columns(text_reader *self)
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
        return fail_memory(self);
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

static bool parse_real(fitcl_type type, text_span text, char point, double *value)
{
    if (type != FITCL_F32)
        return number_parse_real(text, point, value);
    float narrow;
    bool parsed = number_parse_float(text, point, &narrow);
    *value = narrow;
    return parsed;
}

static fitcl_status read_number(text_reader *self, cell_place place, void *row, size_t index)
{
    fitcl_type type = self->table->type;
    double value;
    if (parse_real(type, place.text, '.', &value))
        record_mark(&self->points, place, '.');
    else if (parse_real(type, place.text, ',', &value))
        record_mark(&self->commas, place, ',');
    else
        return refuse_cell(self, place);

    char last = place.text.start[place.text.length - 1];
    bool stored = type == FITCL_I64   ? number_parse_integer(place.text, (int64_t *)row + index)
                  : type == FITCL_U64 ? number_parse_unsigned(place.text, (uint64_t *)row + index)
                                      : number_store(type, row, index, value);
    if (!stored || (isinf(value) && (is_digit(last) || last == '.')))
        return fail_at(self, place, "is not ", table_type_phrase(type));
    if (self->request->finite && !isfinite(value))
        return fail_at(self, place, "is not a finite number", "");
    return FITCL_OK;
}

/* A number among text is a name like any other, unless the cells of its row may have shifted. */
static fitcl_status check_left_out(const text_reader *self, cell_place place, size_t row_cells)
{
    size_t column = place.column - 1;
    bool known = column < self->table->file_columns;
    if ((column == 0 && self->layout.has_row_labels) ||
        (known && self->votes[column].texts && row_cells == self->layout.usual_cells))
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
    size_t row_cells = table->columns < table->file_columns ? count_cells(&ahead) : 0;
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

/*
 * The fast path, for a row of bare numbers. Anything else is left to read_row, including the first
 * use of a decimal mark, which that has to record.
 */
static bool read_plain_row(const text_reader *self, cell_cursor *cursor, void *row)
{
    const size_t columns = self->table->columns;
    const fitcl_type type = self->table->type;
    const char delimiter = cursor->delimiter;
    const char point = self->commas.is_decimal && delimiter != ',' ? ',' : '.';
    const char *at = cursor->at;
    for (size_t index = 0; index < columns; index++) {
        double value;
        at = number_scan(skip_spaces(at), cursor->end, point, type == FITCL_F32, &value);
        if (!at || !number_store(type, row, index, value))
            return false;
        if (*at == delimiter)
            at++;
        else if (index + 1 < columns)
            return false;
    }
    at = skip_spaces(at);
    size_t length = (size_t)(at - cursor->at);
    bool recorded = point == ',' || (delimiter == ';' ? self->points.is_decimal : self->points.first.row > 0);
    if (*at != '\n' || (!recorded && memchr(cursor->at, '.', length)))
        return false;
    *cursor = (cell_cursor){at + 1, cursor->end, cursor->line + 1, delimiter, false};
    return true;
}

static fitcl_status read_rows(text_reader *self)
{
    number_table *table = self->table;
    bool may_be_plain = table->columns == table->file_columns && table->type != FITCL_I64 &&
                        table->type != FITCL_U64;
    cell_cursor cursor = self->layout.data;
    fitcl_status status = FITCL_OK;
    do {
        if (table->rows == self->row_capacity) {
            self->row_capacity += self->row_capacity / 2 + 1;
            void *values = reallocarray(table->values, self->row_capacity, self->row_bytes);
            if (!values)
                return fail_memory(self);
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
        double below = number_at(table->type, table->values, table->columns + column);
        has_fraction |= below != floor(below);
        if (number_at(table->type, table->values, column) != (double)column)
            return false;
    }
    return has_fraction;
}

static void note_guesses(const text_reader *self)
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
    if (layout->data.delimiter == ';' && self->points.first.row && !self->points.is_decimal)
        note(self, "read the point in \"%s\" as a decimal point",
             span_show(self->points.first.text).text);
    if (first_row_counts_columns(self->table))
        note(self, "read row %zu (0, 1...) as numbers; remove it if it is a header",
             layout->data.line);
}

fitcl_status table_parse_text(number_table *self, const input_file *file,
                              const table_request *request, fitcl_error *error)
{
    text_reader reader = {.table = self, .request = request, .error = error};
    self->type = request->text_type ? request->text_type : FITCL_F64;
    fitcl_status status = layout_find(&reader.layout, file, request->columns, error);
    if (!status)
        status = choose_columns(&reader);
    if (!status)
        status = read_rows(&reader);
    if (!status)
        status = check_marks(&reader);
    if (!status)
        note_guesses(&reader);
    free(reader.votes);
    if (self->columns == self->file_columns) {
        free(self->is_text);
        self->is_text = NULL;
    }
    return status;
}
