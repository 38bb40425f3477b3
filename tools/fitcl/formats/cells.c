#include "formats/cells.h"

#include "base/checked.h"
#include "formats/number.h"

#include <ctype.h>
#include <string.h>

static bool is_padding(const cell_cursor *self, char character)
{
    return character != '\n' && is_blank(character) &&
           (character != self->delimiter || character == ' ');
}

static const char *skip_padding(const cell_cursor *self, const char *at)
{
    while (is_padding(self, *at))
        at++;
    return at;
}

static bool ends_cell(const cell_cursor *self, char character)
{
    return character == self->delimiter || character == '\n' || character == '\0' ||
           (self->delimiter == ' ' && is_blank(character));
}

/* "#N/A" and "#12" are cells. The fence comes along when text is copied from a web page. */
static bool is_comment(const char *at)
{
    return (at[0] == '#' && (is_blank(at[1]) || !at[1])) || strncmp(at, "```", 3) == 0;
}

/* Bare separators and quotes are how spreadsheets save an empty row; a lone "" is an empty cell. */
static bool is_empty_row(const cell_cursor *self, const char *at)
{
    bool separated = false, quoted = false;
    for (; *at && *at != '\n'; at++) {
        if (at[0] == '"' && at[1] == '"') {
            quoted = true;
            at++;
        } else if (*at == self->delimiter) {
            separated = true;
        } else if (!is_blank(*at)) {
            return false;
        }
    }
    return separated || !quoted;
}

bool cells_next_row(cell_cursor *self)
{
    for (table_cell rest; cells_next(self, &rest);)
        continue;
    while (self->at < self->end) {
        const char *first = skip_padding(self, self->at);
        if (is_digit(*first) || (!is_comment(first) && !is_empty_row(self, first)))
            return self->in_row = true;
        self->at = strchrnul(first, '\n');
        if (*self->at) {
            self->at++;
            self->line++;
        }
    }
    return false;
}

/* A quote that is not closed at the end of a cell is an ordinary character. */
static const char *find_closing_quote(const cell_cursor *self, const char *opening)
{
    const char *quote = strchr(opening + 1, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    if (!quote || ends_cell(self, quote[1]))
        return quote;
    return self->delimiter != ' ' && ends_cell(self, *skip_padding(self, quote + 1)) ? quote : NULL;
}

bool cells_leave(cell_cursor *self, const char *end)
{
    const char *at = skip_padding(self, end);
    if (!ends_cell(self, *end) && !ends_cell(self, *at))
        return false;
    self->in_row = *at != '\n' && *at != '\0';
    self->line += *at == '\n';
    self->at = at + (*at == '\n' || (self->in_row && self->delimiter != ' '));
    return true;
}

bool cells_next(cell_cursor *self, table_cell *cell)
{
    if (!self->in_row)
        return false;
    const char *start = skip_padding(self, self->at), *at = start;
    const char *closing = *start == '"' ? find_closing_quote(self, start) : NULL;
    if (closing) {
        for (start++; at <= closing; at++)
            self->line += *at == '\n';
    } else {
        while (!ends_cell(self, *at))
            at++;
    }
    cell->text = span_trim((text_span){start, (size_t)((closing ? closing : at) - start)});
    cell->quoted = closing != NULL;
    return cells_leave(self, at);
}

size_t cells_count(cell_cursor *row)
{
    size_t cells = 0;
    table_cell cell;
    for (size_t column = 1; cells_next(row, &cell); column++)
        cells = cell.text.length ? column : cells;
    return cells;
}

text_span cells_line(cell_cursor row)
{
    return span_trim((text_span){row.at, strcspn(row.at, "\n")});
}

static bool is_missing(text_span text)
{
    static const char *const words[] = {"na",   "n/a", "n.a.",    "<na>", "null",
                                        "none", "nil", "missing", "?",    "-",
                                        "--",   ".",   "#n/a",    "#nv",  "\\n"};
    for (size_t index = 0; index < FITCL_COUNT_OF(words); index++)
        if (span_is(text, words[index]))
            return true;
    /* A spreadsheet's errors in any language, and its column that was too narrow. */
    return text.start[0] == '#' && text.length > 2 && strchr("!?#", text.start[text.length - 1]);
}

static bool is_grouped(text_span text)
{
    const char *at = text.start + (text.length && strchr("+-", text.start[0]));
    const char *end = text.start + text.length, *first = at;
    while (at < end && is_digit(*at))
        at++;
    if (at == first || at - first > 3 || at == end || !strchr(",.' _", *at))
        return false;
    char mark = *at;
    for (first = at;
         end - at >= 4 && *at == mark && is_digit(at[1]) && is_digit(at[2]) && is_digit(at[3]);)
        at += 4;
    if (at > first && at < end && *at != mark && strchr(",.", *at))
        for (at++; at < end && is_digit(*at);)
            at++;
    return at > first && at == end;
}

static bool are_numbers(text_span text)
{
    text_span token;
    while (span_token(&text, &token))
        if (!number_is_real(token))
            return false;
    return true;
}

cell_kind cell_classify(text_span text)
{
    if (!text.length)
        return CELL_EMPTY;
    if (number_is_real(text))
        return CELL_NUMBER;
    bool has_digit = false;
    for (size_t at = 0; at < text.length && !has_digit; at++)
        has_digit = is_digit(text.start[at]);
    if (!has_digit || text.start[0] == '#')
        return is_missing(text) ? CELL_MISSING : CELL_TEXT;
    if (is_grouped(text))
        return CELL_GROUPED;
    if (are_numbers(text))
        return CELL_SEVERAL;
    text = span_strip(text, "[](){}<>$%='\",;-\u20ac\u00a3"); /* the last are euro and pound */
    return is_grouped(text) || are_numbers(text) ? CELL_DECORATED : CELL_TEXT;
}

bool text_holds_number(text_span text)
{
    for (size_t at = 0; at < text.length; at++)
        if (is_digit(text.start[at]) &&
            (!at || !(isalnum((unsigned char)text.start[at - 1]) || text.start[at - 1] == '_')))
            return true;
    return false;
}

bool text_names_total(text_span line)
{
    for (text_span word; span_word(&line, ",;|\":", &word);)
        if (span_starts_with(word, "total") || span_is(word, "sum") || span_is(word, "mean") ||
            span_is(word, "average"))
            return true;
    return false;
}

bool marks_parse(decimal_marks *self, cell_place place, bool single, double *value)
{
    char mark = memchr(place.text.start, ',', place.text.length) ? ',' : '.';
    if (!number_parse(place.text, mark, single, value))
        return false;
    if (memchr(place.text.start, mark, place.text.length)) {
        mark_use *use = mark == ',' ? &self->commas : &self->points;
        use->first = use->first.row ? use->first : place;
        use->is_decimal |= !number_may_be_grouped(place.text, mark);
    }
    return true;
}

/* Between semicolons, a comma is the decimal mark by convention. */
const char *marks_find_doubt(const decimal_marks *self, char delimiter, cell_place *place)
{
    const mark_use *points = &self->points, *commas = &self->commas;
    if (!commas->first.row)
        return NULL;
    *place = commas->first;
    if (!commas->is_decimal && (points->is_decimal || delimiter != ';'))
        return "is ambiguous, as its comma could mark decimals or thousands: use a decimal point "
               "and no grouping";
    if (!points->first.row)
        return NULL;
    if (!points->is_decimal || commas->first.row < points->first.row)
        *place = points->first;
    return "is ambiguous, as the file has both points and commas in its numbers: use one decimal "
           "mark and no grouping";
}

const cell_place *marks_find_guess(const decimal_marks *self, char delimiter)
{
    const mark_use *mark = self->commas.first.row ? &self->commas : &self->points;
    return delimiter == ';' && mark->first.row && !mark->is_decimal ? &mark->first : NULL;
}
