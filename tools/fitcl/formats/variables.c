#include "formats/variables.h"

#include "base/checked.h"
#include "formats/cells.h"
#include "formats/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum field { NAME, LOW, HIGH, KIND, FIELDS } field;
static const char *const FIELD_NAMES[FIELDS] = {"name", "low", "high", "kind"};
static const char *const KIND_NAMES[] = {"real", "log", "integer", ""};

typedef struct reader {
    variable_list *list;
    const table_request *request;
    cell_cursor cursor;
    size_t places[FIELDS]; /* the column of each from 1, or 0 */
    size_t columns;
    size_t row;
    decimal_marks marks;
    fitcl_error *error;
} reader;

__attribute__((format(printf, 2, 3))) static fitcl_status refuse(const reader *self,
                                                                 const char *format, ...)
{
    char cause[256];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    return input_fail(self->error, "%s, row %zu: %s", self->list->file, self->row, cause);
}

__attribute__((format(printf, 2, 3))) static void note(const reader *self, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    table_note(self->request, self->list->file, format, values);
    va_end(values);
}

static field field_named(text_span text)
{
    field found = NAME;
    while (found < FIELDS && !span_is(text, FIELD_NAMES[found]))
        found++;
    return found;
}

/* Whether the row at the cursor is the header, when it is cut at `delimiter`. */
static bool is_header(reader *self, char delimiter)
{
    self->cursor.delimiter = delimiter;
    cell_cursor row = self->cursor;
    memset(self->places, 0, sizeof self->places);
    self->columns = 0;
    for (table_cell cell; cells_next(&row, &cell);) {
        field named = field_named(cell.text);
        self->columns++;
        if (named < FIELDS && !self->places[named])
            self->places[named] = self->columns;
    }
    return self->places[NAME] && self->places[LOW] && self->places[HIGH];
}

static fitcl_status find_header(reader *self)
{
    cell_cursor title = {0};
    for (size_t rows = 0; rows < TABLE_TITLE_LIMIT && cells_next_row(&self->cursor); rows++) {
        for (const char *delimiter = ",;\t| "; *delimiter; delimiter++) {
            if (!is_header(self, *delimiter))
                continue;
            if (title.at && !span_starts_with(cells_line(title), "sep="))
                note(self, "left out the rows above the header, from \"%s\"",
                     span_show(cells_line(title)).text);
            return FITCL_OK;
        }
        title = title.at ? title : self->cursor;
    }
    return input_fail(self->error, "%s must start with the header name,low,high,kind",
                      self->list->file);
}

static void pass_header(reader *self)
{
    table_cell cell;
    for (size_t column = 1; cells_next(&self->cursor, &cell); column++) {
        field named = field_named(cell.text);
        if (cell.text.length && (named == FIELDS || self->places[named] != column))
            note(self, "left out the column \"%s\"", span_show(cell.text).text);
    }
}

static fitcl_status read_bound(reader *self, field which, text_span text, double *value)
{
    if (!text.length)
        return refuse(self, "%s is missing", FIELD_NAMES[which]);
    cell_place place = {self->row, self->places[which], text};
    if (marks_parse(&self->marks, place, false, value) && isfinite(*value))
        return FITCL_OK;
    return refuse(self, "%s must be a finite number, not \"%s\"", FIELD_NAMES[which],
                  span_show(text).text);
}

static fitcl_status check_marks(reader *self)
{
    cell_place place;
    const char *doubt = marks_find_doubt(&self->marks, self->cursor.delimiter, &place);
    if (doubt) {
        self->row = place.row;
        return refuse(self, "\"%s\" %s", span_show(place.text).text, doubt);
    }
    const cell_place *guess = marks_find_guess(&self->marks, self->cursor.delimiter);
    if (guess)
        note(self, MARKS_GUESS_NOTE, span_show(guess->text).text);
    return FITCL_OK;
}

static fitcl_status read_name(const reader *self, table_cell cell, char *name)
{
    if (!cell.text.length)
        return refuse(self, "the name is missing");
    if (cell.text.length >= VARIABLE_NAME_BYTES)
        return refuse(self, "a name has at most %d bytes", VARIABLE_NAME_BYTES - 1);
    for (size_t i = 0; i < cell.text.length; i += cell.quoted && cell.text.start[i] == '"' ? 2 : 1)
        *name++ = cell.text.start[i];
    return FITCL_OK;
}

static fitcl_status read_variable(reader *self, const table_cell *cells, variable *made)
{
    *made = (variable){.row = (uint32_t)self->row};
    if (read_name(self, cells[NAME], made->name) ||
        read_bound(self, LOW, cells[LOW].text, &made->low) ||
        read_bound(self, HIGH, cells[HIGH].text, &made->high))
        return FITCL_ERROR_FILE;
    while (made->kind < VARIABLE_UNSTATED && !span_is(cells[KIND].text, KIND_NAMES[made->kind]))
        made->kind++;
    if (made->kind == VARIABLE_UNSTATED && cell_classify(cells[KIND].text) > CELL_MISSING)
        return refuse(self, "the kind must be real, log or integer, not \"%s\"",
                      span_show(cells[KIND].text).text);
    if (made->low > made->high)
        return refuse(self, "low, %.15g, is above high, %.15g", made->low, made->high);
    if (made->kind == VARIABLE_LOG && made->low <= 0)
        return refuse(self, "a log variable needs bounds above 0, not %.15g", made->low);
    return FITCL_OK;
}

/* What other programs call a kind that is not the default. */
static bool looks_like_kind(text_span text)
{
    static const char *const WORDS[] = {"integer", "int",     "discrete",   "whole",
                                        "binary",  "boolean", "bool",       "logarithmic",
                                        "log",     "log10",   "loguniform", "log-uniform"};
    for (size_t i = 0; i < FITCL_COUNT_OF(WORDS); i++)
        if (span_is(text, WORDS[i]))
            return true;
    return false;
}

static fitcl_status read_row(reader *self, variable *made)
{
    table_cell cells[FIELDS] = {0}, cell;
    self->row = self->cursor.line;
    for (size_t column = 1; cells_next(&self->cursor, &cell); column++) {
        if (column > self->columns && cell.text.length)
            return refuse(self,
                          "it has more cells than the header's %zu; a column of kinds or row "
                          "labels needs a name too",
                          self->columns);
        field taker = NAME;
        while (taker < FIELDS && self->places[taker] != column)
            taker++;
        if (taker < FIELDS)
            cells[taker] = cell;
        else if (!self->places[KIND] && looks_like_kind(cell.text))
            return refuse(self,
                          "column %zu says \"%s\", which counts only under the header kind: call "
                          "the column so, and write real, log or integer",
                          column, span_show(cell.text).text);
    }
    if (span_starts_with(cells[NAME].text, "#"))
        note(self, "read row %zu, \"%s\", as a variable: a comment starts with # and a blank",
             self->row, span_show(cells[NAME].text).text);
    return read_variable(self, cells, made);
}

/* A comment with numbers may be a variable such as "# of workers", whose loss shifts all others. */
static bool next_row(reader *self)
{
    text_span passed = {self->cursor.at, 0};
    size_t row = self->cursor.line;
    bool found = cells_next_row(&self->cursor);
    for (passed.length = (size_t)(self->cursor.at - passed.start); passed.length; row++) {
        text_span line = span_field(&passed, '\n');
        if (text_holds_number(line))
            note(self, COMMENT_NOTE, row, span_show(line).text);
    }
    return found;
}

/* A variable may well be called so, which is why it stays. */
static void note_total(const reader *self, cell_cursor last_row)
{
    const variable *items = self->list->items, *last = items + self->list->count - 1;
    double low = 0, high = 0;
    for (const variable *each = items; each < last; each++)
        low += each->low, high += each->high;
    bool is_sum = last - items > 2 && last->kind == VARIABLE_UNSTATED &&
                  fabs(last->low - low) + fabs(last->high - high) < 1e-6 * (fabs(low) + fabs(high));
    if (last > items && (is_sum || text_names_total(span_of(last->name))))
        note(self, TOTAL_NOTE "; delete it unless it is a variable", last_row.line,
             span_show(cells_line(last_row)).text);
}

static int by_row(const void *first, const void *second)
{
    const variable *a = first, *b = second;
    return (a->row > b->row) - (a->row < b->row);
}

static int by_name(const void *first, const void *second)
{
    int order = strcmp(((const variable *)first)->name, ((const variable *)second)->name);
    return order ? order : by_row(first, second);
}

static fitcl_status check_names_differ(reader *self)
{
    variable *items = self->list->items;
    qsort(items, self->list->count, sizeof *items, by_name);
    for (size_t i = 1; i < self->list->count; i++) {
        self->row = items[i].row;
        if (strcmp(items[i - 1].name, items[i].name) == 0)
            return refuse(self, "the name \"%s\" is already in row %u",
                          span_show(span_of(items[i].name)).text, items[i - 1].row);
    }
    qsort(items, self->list->count, sizeof *items, by_row);
    return FITCL_OK;
}

fitcl_status variables_parse(variable_list *self, input_file *file, const table_request *request,
                             fitcl_error *error)
{
    *self = (variable_list){.file = file->name};
    fitcl_status status = input_decode_text(file, error);
    reader state = {.list = self,
                    .request = request,
                    .cursor = {file->bytes, file->bytes + file->size, 1, ',', false},
                    .error = error};
    if (status || (status = find_header(&state)))
        return status;
    pass_header(&state);
    cell_cursor last_row = state.cursor;
    for (size_t room = 0; next_row(&state); self->count++) {
        if (self->count == room) {
            variable *items = reallocarray(self->items, room = 2 * room + 16, sizeof *items);
            if (!items)
                return input_fail_memory(self->file, error);
            self->items = items;
        }
        last_row = state.cursor;
        if ((status = read_row(&state, &self->items[self->count])))
            return status;
    }
    if (!self->count)
        return input_fail(error, "%s has a header but no variables", self->file);
    note_total(&state, last_row);
    return check_marks(&state) ? FITCL_ERROR_FILE : check_names_differ(&state);
}
