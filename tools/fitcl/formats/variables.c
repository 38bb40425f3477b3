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
    struct {
        bool seen;
        text_span doubtful; /* the first bound in which it may group thousands */
        size_t row;
    } marks[2]; /* the point and the comma */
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

static void note_left_out(const reader *self, const char *what, text_span text)
{
    char *message;
    if (!self->request->note || asprintf(&message, "%s: left out the %s \"%s\"", self->list->file,
                                         what, span_show(text).text) < 0)
        return;
    self->request->note(message, self->request->user);
    free(message);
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
                note_left_out(self, "rows above the header, from", cells_line(title));
            return FITCL_OK;
        }
        title = title.at ? title : self->cursor;
    }
    return input_fail(self->error, "%s must start with the header name,low,high,kind",
                      self->list->file);
}

/* A misspelt `kind` would otherwise make every gene a real in silence. */
static void pass_header(reader *self)
{
    table_cell cell;
    for (size_t column = 1; cells_next(&self->cursor, &cell); column++) {
        field named = field_named(cell.text);
        if (cell.text.length && (named == FIELDS || self->places[named] != column))
            note_left_out(self, "column", cell.text);
    }
}

/* "25.000" beside "0,5" is hardly 25. */
static fitcl_status check_marks(reader *self, text_span bound)
{
    for (size_t i = 0; i < 2; i++) {
        self->marks[i].seen |= memchr(bound.start, ".,"[i], bound.length) != NULL;
        if (!self->marks[i].row && number_may_be_grouped(bound, ".,"[i])) {
            self->marks[i].doubtful = bound;
            self->marks[i].row = self->row;
        }
    }
    for (size_t i = 0; i < 2; i++) {
        if (!self->marks[i].row || !self->marks[!i].seen)
            continue;
        self->row = self->marks[i].row;
        return refuse(self, "\"%s\" is ambiguous, as the file has both points and commas",
                      span_show(self->marks[i].doubtful).text);
    }
    return FITCL_OK;
}

static fitcl_status read_bound(reader *self, field which, text_span text, double *value)
{
    if (!text.length)
        return refuse(self, "%s is missing", FIELD_NAMES[which]);
    if (number_may_be_grouped(text, ',') && self->cursor.delimiter != ';')
        return refuse(self, "the comma in \"%s\" can be read in two ways: use a point or nothing",
                      span_show(text).text);
    if ((number_parse_real(text, '.', value) || number_parse_real(text, ',', value)) &&
        isfinite(*value))
        return check_marks(self, text);
    return refuse(self, "%s must be a finite number, not \"%s\"", FIELD_NAMES[which],
                  span_show(text).text);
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

static fitcl_status read_row(reader *self, variable *made)
{
    table_cell cells[FIELDS] = {0}, cell;
    self->row = self->cursor.line;
    for (size_t column = 1; cells_next(&self->cursor, &cell); column++) {
        if (column > self->columns && cell.text.length)
            return refuse(
                self,
                "it has more cells than the header's %zu; a column of row labels needs a name too",
                self->columns);
        for (field each = NAME; each < FIELDS; each++)
            if (self->places[each] == column)
                cells[each] = cell;
    }
    return read_variable(self, cells, made);
}

/* A comment with numbers may be a variable such as "# of workers", whose loss shifts all others. */
static bool next_row(reader *self)
{
    text_span passed = {self->cursor.at, 0};
    bool found = cells_next_row(&self->cursor);
    for (passed.length = (size_t)(self->cursor.at - passed.start); passed.length;) {
        text_span line = span_field(&passed, '\n');
        if (line.length && strcspn(line.start, "0123456789\n") < line.length)
            note_left_out(self, "comment", line);
    }
    return found;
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
    for (size_t room = 0; next_row(&state); self->count++) {
        if (self->count == room) {
            variable *items = reallocarray(self->items, room = 2 * room + 16, sizeof *items);
            if (!items)
                return input_fail_memory(self->file, error);
            self->items = items;
        }
        if ((status = read_row(&state, &self->items[self->count])))
            return status;
    }
    return self->count ? check_names_differ(&state)
                       : input_fail(error, "%s has a header but no variables", self->file);
}
