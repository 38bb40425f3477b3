/*
 * Three layouts are in use:
 *   plain       "n capacity", n lines "value weight", and perhaps a solution of n bits
 *   collection  for each instance a name, "n N", "c C", "z Z", "time T", lines "i,value,weight,bit"
 *   generator   "n", n lines "i value weight", and the capacity
 */
#include "formats/pisinger.h"

#include "formats/scanner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FIELDS = 4, MOST_DECIMALS = 15 };

static const char FIRST_LINE[] = "the first line must hold the count and the capacity";

typedef struct fields {
    size_t count; /* may exceed those that are kept */
    text_span at[MOST_FIELDS];
} fields;

/* The values or the weights, before they have a unit. */
typedef struct amounts {
    int64_t *whole;
    double *real;
    bool has_fractions;
} amounts;

typedef struct knapsack_reader {
    text_scanner scanner;
    knapsack_instance *instance;
    amounts values, weights;
} knapsack_reader;

/* Spreadsheets add quotes, and pad short rows with separators. */
static const char PADDING[] = ",;\"";

static text_span strip(text_span span)
{
    while (span.length > 0 && span_separates(span.start[span.length - 1], PADDING))
        span.length--;
    return span_strip(span, "\"");
}

/* Where blanks separate numbers, a comma between digits is a decimal comma. */
static char separator_of(text_span line)
{
    if (memchr(line.start, ';', line.length))
        return ';';
    const char *comma = memchr(line.start, ',', line.length);
    text_span rest = line, first;
    span_token(&rest, &first);
    return comma && (rest.length == 0 || is_blank(comma[1])) ? ',' : ' ';
}

static fields next_fields(text_scanner *scanner)
{
    fields found = {0};
    text_span line = {0}, field;
    while (line.length == 0 && scanner_line(scanner, &line))
        line = strip(line);
    if (line.length == 0)
        return found;
    for (char separator = separator_of(line); line.length > 0; found.count++) {
        if (separator == ' ')
            span_token(&line, &field);
        else
            field = span_field(&line, separator);
        if (found.count < MOST_FIELDS)
            found.at[found.count] = strip(field);
    }
    return found;
}

static fields peek_fields(text_scanner scanner)
{
    return next_fields(&scanner);
}

static bool has_key(fields line, const char *key)
{
    return line.count == 2 && span_is(line.at[0], key);
}

static fitcl_status read_amount(const text_scanner *scanner, text_span field, const char *what,
                                double *amount, fitcl_error *error)
{
    if (scanner_span_real(scanner, field, what, amount, error))
        return FITCL_ERROR_FILE;
    if (*amount < 0)
        return scanner_fail(scanner, error, "%s must not be negative, but is %s", what,
                            span_show(field).text);
    return FITCL_OK;
}

static fitcl_status read_capacity(knapsack_reader *self, text_span field, fitcl_error *error)
{
    return read_amount(&self->scanner, field, "the capacity", &self->instance->capacity, error);
}

static fitcl_status read_item_count(knapsack_reader *self, text_span field, fitcl_error *error)
{
    int64_t count;
    if (scanner_span_integer(&self->scanner, field, "the number of items", 1, KNAPSACK_MOST_ITEMS,
                             &count, error))
        return FITCL_ERROR_FILE;
    knapsack_instance *instance = self->instance;
    size_t items = instance->items = (size_t)count;
    self->values.whole = instance->values = calloc(items, sizeof *instance->values);
    self->weights.whole = instance->weights = calloc(items, sizeof *instance->weights);
    self->values.real = calloc(items, sizeof *self->values.real);
    self->weights.real = calloc(items, sizeof *self->weights.real);
    instance->solution = calloc(items, sizeof *instance->solution);
    if (!instance->values || !instance->weights || !self->values.real || !self->weights.real ||
        !instance->solution)
        return input_fail_memory(self->scanner.name, error);
    return FITCL_OK;
}

static void drop_solution(knapsack_instance *instance)
{
    free(instance->solution);
    instance->solution = NULL;
}

static fitcl_status store_amount(const text_scanner *scanner, text_span field, const char *what,
                                 amounts *column, size_t item, fitcl_error *error)
{
    if (!number_parse_integer(field, &column->whole[item]))
        column->has_fractions = true;
    return read_amount(scanner, field, what, &column->real[item], error);
}

/* `width` fields: "value weight", after a running number if 3 or 4, before a bit if 4. */
static fitcl_status read_item(knapsack_reader *self, size_t item, size_t width, fitcl_error *error)
{
    static const char *const FORMS[] = {"value weight", "number value weight",
                                        "number,value,weight,bit"};
    text_scanner *scanner = &self->scanner;
    fields line = next_fields(scanner);
    if (line.count != width)
        return scanner_fail(scanner, error, "expected item %zu of %zu as \"%s\", but %s%s%s",
                            item + 1, self->instance->items, FORMS[width - 2],
                            line.count == 0 ? "the file ends" : "the line has another form",
                            width == 2 ? "; " : "", width == 2 ? FIRST_LINE : "");
    int64_t number, bit = 0;
    size_t first = width > 2;
    if ((width > 2 && scanner_span_integer(scanner, line.at[0], "the item's number", (int64_t)item,
                                           (int64_t)item + 1, &number, error)) ||
        (width > 3 &&
         scanner_span_integer(scanner, line.at[3], "the solution's bit", 0, 1, &bit, error)) ||
        store_amount(scanner, line.at[first], "a value", &self->values, item, error) ||
        store_amount(scanner, line.at[first + 1], "a weight", &self->weights, item, error))
        return FITCL_ERROR_FILE;
    self->instance->solution[item] = (uint8_t)bit;
    return FITCL_OK;
}

static fitcl_status read_items(knapsack_reader *self, size_t width, fitcl_error *error)
{
    for (size_t item = 0; item < self->instance->items; item++)
        if (read_item(self, item, width, error))
            return FITCL_ERROR_FILE;
    return FITCL_OK;
}

static fitcl_status fail_surplus(const knapsack_reader *self, fitcl_error *error)
{
    return scanner_fail(&self->scanner, error, "the file goes on after the %zu items it declares",
                        self->instance->items);
}

static fitcl_status read_trailing_solution(knapsack_reader *self, fitcl_error *error)
{
    size_t bits = 0;
    self->scanner.separators = PADDING;
    for (text_span token; scanner_token(&self->scanner, &token); bits++) {
        if (bits == self->instance->items || !(span_is(token, "0") || span_is(token, "1")))
            return fail_surplus(self, error);
        self->instance->solution[bits] = token.start[0] == '1';
    }
    if (bits == 0)
        drop_solution(self->instance);
    return bits == 0 || bits == self->instance->items ? FITCL_OK : fail_surplus(self, error);
}

static fitcl_status read_generator_layout(knapsack_reader *self, fitcl_error *error)
{
    if (read_items(self, 3, error))
        return FITCL_ERROR_FILE;
    drop_solution(self->instance);
    fields last = next_fields(&self->scanner);
    if (last.count > 1 || next_fields(&self->scanner).count > 0)
        return fail_surplus(self, error);
    return read_capacity(self, last.at[0], error);
}

static fitcl_status read_single(knapsack_reader *self, fitcl_error *error)
{
    text_scanner *scanner = &self->scanner;
    fields header = next_fields(scanner);
    if (header.count > 2)
        return scanner_fail(scanner, error, "expected the number of items and the capacity");
    fitcl_status status = read_item_count(self, header.at[0], error);
    if (status)
        return status;
    if (header.count == 1) {
        size_t width = peek_fields(*scanner).count;
        if (width == 3)
            return read_generator_layout(self, error);
        if (width != 1)
            return scanner_fail(scanner, error, "expected the capacity after the number of items");
        header.at[1] = next_fields(scanner).at[0];
    }
    if (read_capacity(self, header.at[1], error) || read_items(self, 2, error))
        return FITCL_ERROR_FILE;
    return read_trailing_solution(self, error);
}

/* The scanner is at the instance's "n" line. */
static fitcl_status read_member(knapsack_reader *self, fitcl_error *error)
{
    text_scanner *scanner = &self->scanner;
    fitcl_status status = read_item_count(self, next_fields(scanner).at[1], error);
    bool has_capacity = false;
    for (fields line;
         !status && (line = peek_fields(*scanner)).count == 2 && !number_is_real(line.at[0]);) {
        next_fields(scanner);
        if (has_key(line, "c")) {
            has_capacity = true;
            status = read_capacity(self, line.at[1], error);
        }
    }
    if (status)
        return status;
    if (!has_capacity)
        return scanner_fail(scanner, error, "expected the capacity, as \"c 995\"");
    size_t width = peek_fields(*scanner).count == 3 ? 3 : 4;
    if (read_items(self, width, error))
        return FITCL_ERROR_FILE;
    if (width == 3)
        drop_solution(self->instance);
    return number_is_real(next_fields(scanner).at[0]) ? fail_surplus(self, error) : FITCL_OK;
}

static fitcl_status read_instance(knapsack_reader *self, size_t index, fitcl_error *error)
{
    fields line, title = {0};
    while ((line = peek_fields(self->scanner)).count > 0 && !number_is_real(line.at[0]) &&
           !has_key(line, "n"))
        title = next_fields(&self->scanner); /* or a name */
    text_scanner header = self->scanner;
    if (line.count == 0)
        return input_fail(error, "%s: holds no knapsack instance", self->scanner.name);

    bool collection = !number_is_real(line.at[0]);
    size_t instances = !collection;
    for (text_scanner ahead = self->scanner; collection && line.count > 0;) {
        text_scanner before = ahead;
        line = next_fields(&ahead);
        if (has_key(line, "n") && ++instances == index)
            self->scanner = before;
    }
    self->instance->instances = instances;
    if (index < 1 || index > instances)
        return input_fail(error, "%s: has no instance %zu; it holds %zu", self->scanner.name, index,
                          instances);
    fitcl_status status = collection ? read_member(self, error) : read_single(self, error);
    for (size_t field = 0; status == FITCL_ERROR_FILE && field < MOST_FIELDS; field++)
        if (span_starts_with(title.at[field], "weight"))
            return scanner_fail(&header, error, "this heads a table of items, but %s", FIRST_LINE);
    return status;
}

static bool is_exact_unit(const double *real, size_t items, double scale)
{
    for (size_t i = 0; i < items; i++)
        if (round(real[i] * scale) / scale != real[i])
            return false;
    return true;
}

/* A power of ten that loses nothing of what was written, or else the finest power of two. */
static double choose_scale(const double *real, size_t items, double total)
{
    double scale = 1;
    for (int decimals = 1; decimals <= MOST_DECIMALS && total * scale * 10 < 0x1p53; decimals++) {
        scale *= 10;
        if (is_exact_unit(real, items, scale))
            return scale;
    }
    int exponent;
    frexp(total, &exponent);
    return ldexp(1, exponent < -900 ? 962 : 62 - exponent);
}

/* Returns false when the total is too large. */
static bool settle_unit(amounts *column, size_t items, double *scale)
{
    *scale = 1;
    if (!column->has_fractions) {
        int64_t total = 0;
        for (size_t i = 0; i < items; i++)
            if (__builtin_add_overflow(total, column->whole[i], &total))
                return false;
        return true;
    }
    double total = 0;
    for (size_t i = 0; i < items; i++)
        total += column->real[i];
    if (total >= 0x1p63)
        return false;
    *scale = choose_scale(column->real, items, total);
    for (size_t i = 0; i < items; i++)
        column->whole[i] = llround(column->real[i] * *scale);
    return true;
}

fitcl_status knapsack_parse(const input_file *file, size_t index, knapsack_instance *instance,
                            fitcl_error *error)
{
    *instance = (knapsack_instance){0};
    knapsack_reader reader = {.scanner = scanner_start(file), .instance = instance};
    fitcl_status status = read_instance(&reader, index, error);
    if (!status && !(settle_unit(&reader.values, instance->items, &instance->value_scale) &&
                     settle_unit(&reader.weights, instance->items, &instance->weight_scale)))
        status =
            input_fail(error, "%s: the values or the weights add up to 2^63 or more", file->name);
    free(reader.values.real);
    free(reader.weights.real);
    if (status)
        knapsack_free(instance);
    return status;
}

void knapsack_free(knapsack_instance *instance)
{
    free(instance->values);
    free(instance->weights);
    free(instance->solution);
    *instance = (knapsack_instance){0};
}
