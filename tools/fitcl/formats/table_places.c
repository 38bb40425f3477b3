/* Rows and columns as users and messages name them. */
#include "formats/table_text.h"

#include "formats/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

shown_span table_show_row(const number_table *self, size_t row)
{
    shown_span shown;
    bool known = !self->has_gaps || (self->first_line && !row);
    sprintf(shown.text, known ? "row %zu" : "row %zu of those that were read",
            row + (known && self->first_line ? self->first_line : 1));
    return shown;
}

size_t table_file_column(const number_table *self, size_t column)
{
    size_t position = self->slots ? 0 : column;
    while (self->slots && self->slots[position] != column + 1)
        position++;
    return position + 1;
}

static fitcl_status refuse_name(const number_table *self, text_span wanted, fitcl_error *error)
{
    char list[512] = "";
    size_t length = 0, column = 0;
    for (; self->names && column < self->file_columns && length < 400; column++)
        length += (size_t)sprintf(list + length, "%s\"%s\"", column ? ", " : ", or one of ",
                                  span_show(span_of(self->names[column])).text);
    return input_fail(error, "%s has no column \"%s\": %sgive a number from 1 to %zu%s%s",
                      self->name, span_show(wanted).text,
                      self->names ? "" : "it has no header, so ", self->file_columns, list,
                      column && column < self->file_columns ? "..." : "");
}

/* By number or by name, whose case only counts where it has to. `position` is from 1. */
static fitcl_status find_position(const number_table *self, text_span wanted, uint64_t *position,
                                  fitcl_error *error)
{
    bool is_number = number_parse_unsigned(wanted, position);
    size_t matches = is_number && *position >= 1 && *position <= self->file_columns;
    for (int any_case = 0; self->names && !is_number && !matches && any_case < 2; any_case++) {
        for (size_t column = 0; column < self->file_columns; column++) {
            const char *name = self->names[column];
            if (span_is(wanted, name) &&
                (any_case || !strncmp(name, wanted.start, wanted.length))) {
                *position = column + 1;
                matches++;
            }
        }
    }
    if (matches > 1)
        return input_fail(error, "%s has %zu columns named \"%s\": give a number", self->name,
                          matches, span_show(wanted).text);
    return matches ? FITCL_OK : refuse_name(self, wanted, error);
}

fitcl_status table_find_column(const number_table *self, const char *wanted, size_t *column,
                               fitcl_error *error)
{
    uint64_t position;
    *column = self->columns - 1;
    if (!wanted)
        return FITCL_OK;
    if (find_position(self, span_trim(span_of(wanted)), &position, error))
        return FITCL_ERROR_FILE;
    if (self->slots && !self->slots[position - 1])
        return input_fail(error, "column %s of %s does not hold numbers, or was left out", wanted,
                          self->name);
    *column = (self->slots ? self->slots[position - 1] : position) - 1;
    return FITCL_OK;
}

/* "5" or "5-9", within 1 to `count`. */
static bool parse_range(text_span item, size_t count, uint64_t *first, uint64_t *last)
{
    bool has_dash = item.length && memchr(item.start, '-', item.length);
    text_span start = span_field(&item, '-');
    return number_parse_unsigned(start, first) &&
           number_parse_unsigned(has_dash ? item : start, last) && *first >= 1 && *first <= *last &&
           *last <= count;
}

fitcl_status table_read_list(const number_table *self, const char *list, bool of_rows, size_t count,
                             size_t **places, fitcl_error *error)
{
    if (!(*places = calloc(count + 1, sizeof **places)))
        return input_fail_memory(self->name, error);
    size_t listed = 0;
    for (text_span rest = span_of(list ? list : ""); rest.length;) {
        text_span item = span_field(&rest, ',');
        uint64_t first, last;
        if (!parse_range(item, count, &first, &last)) {
            if (of_rows)
                return input_fail(error,
                                  "%s has no row \"%s\": give numbers from 1 to %zu, as in 2,5-9",
                                  self->name, span_show(item).text, count);
            if (find_position(self, item, &first, error))
                return FITCL_ERROR_FILE;
            last = first;
        }
        for (size_t at = first; at <= last; (*places)[at++ - 1] = ++listed)
            if ((*places)[at - 1])
                return fitcl_fail(error, FITCL_ERROR_INVALID, "%s %zu of %s is listed twice",
                                  of_rows ? "row" : "column", at, self->name);
    }
    return FITCL_OK;
}

fitcl_status table_place_columns(number_table *self, const table_request *request,
                                 column_facts *facts, fitcl_error *error)
{
    const char *take = request->take_columns;
    const char *list = take                          ? take
                       : table_keeps_labels(request) ? NULL
                                                     : request->flags.skip_columns;
    fitcl_status status =
        table_read_list(self, list, false, self->file_columns, &self->slots, error);
    self->columns = 0;
    for (size_t column = 0; !status && column < self->file_columns; column++) {
        bool unwanted = take ? !self->slots[column] : self->slots[column];
        if (facts)
            facts[column].unwanted = unwanted;
        if (!take)
            self->slots[column] =
                unwanted || (facts && facts[column].is_text) ? 0 : self->columns + 1;
        self->columns += self->slots[column] > 0;
    }
    if (!status && !self->columns)
        return input_fail(error, "%s has no column of numbers%s", self->name, list ? " left" : "");
    return status;
}
