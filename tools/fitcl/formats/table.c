#include "formats/table.h"

#include "base/checked.h"
#include "formats/npy.h"
#include "formats/number.h"
#include "formats/table_text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t file_column(const number_table *self, size_t column)
{
    if (!self->is_text)
        return column;
    size_t position = 0;
    while (self->is_text[position] || column-- > 0)
        position++;
    return position;
}

static fitcl_status refuse_value(const number_table *self, size_t row, size_t column,
                                 const char *wanted, fitcl_error *error)
{
    const char *values = (char *)self->values + row * fitcl_type_bytes(self->type, self->columns);
    return fitcl_fail(error, FITCL_ERROR_FILE, "%s, row %zu, column %zu: %s is not %s", self->name,
                      row + 1, file_column(self, column) + 1,
                      number_format(self->type, values, column).text, wanted);
}

static float widen_half(uint16_t half)
{
    int exponent = half >> 10 & 31, fraction = half & 1023;
    float magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                      : exponent == 0 ? ldexpf((float)fraction, -24)
                                      : ldexpf((float)(fraction + 1024), exponent - 25);
    return half >> 15 ? -magnitude : magnitude;
}

/* float16 becomes float32, and this machine's long double becomes float64. */
static fitcl_status take_other_floats(number_table *self, const npy_array *array,
                                      fitcl_error *error)
{
    bool half = array->item_bytes == 2;
    if (array->kind != 'f' || (!half && array->item_bytes != sizeof(long double)))
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s holds %s: save real numbers or integers",
                          self->name,
                          array->kind == 'c'   ? "complex numbers"
                          : array->kind == 'f' ? "floats of an unknown format"
                                               : "strings or raw bytes");
    self->type = half ? FITCL_F32 : FITCL_F64;
    self->values = malloc(fitcl_type_bytes(self->type, array->count) + 1);
    if (!self->values)
        return table_fail_memory(self, error);
    for (size_t index = 0; index < array->count; index++)
        fitcl_element_store(self->type, self->values, index,
                            half ? widen_half(((const uint16_t *)array->values)[index])
                                 : (double)((const long double *)array->values)[index]);
    return FITCL_OK;
}

/* Later dimensions are joined, so that a population of grids is one of row-major genomes. */
static fitcl_status take_array(number_table *self, npy_array *array, bool population,
                               fitcl_error *error)
{
    self->from_npy = true;
    self->rows = array->rank == 0 || (array->rank == 1 && population) ? 1 : array->shape[0];
    self->columns = array->rank == 1 && population ? array->shape[0] : 1;
    for (size_t axis = 1; axis < array->rank; axis++)
        self->columns = fitcl_saturating_multiply(self->columns, array->shape[axis]);
    self->file_columns = self->columns;
    if (!self->columns)
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s is an array without columns", self->name);
    if (self->columns > TABLE_COLUMN_LIMIT)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "%s has %zu columns; the limit is %d",
                          self->name, self->columns, TABLE_COLUMN_LIMIT);
    self->type = npy_type(array);
    if (!self->type)
        return take_other_floats(self, array, error);
    self->values = array->values;
    array->values = NULL;
    return FITCL_OK;
}

static fitcl_status parse_npy(number_table *self, input_file *file, const table_request *request,
                              fitcl_error *error)
{
    npy_array array;
    fitcl_status status = npy_parse(&array, file, error);
    if (!status)
        status = take_array(self, &array, request->population, error);
    npy_free(&array);
    for (size_t index = 0; !status && request->finite && index < self->rows * self->columns;
         index++)
        if (!isfinite(fitcl_element_value(self->type, self->values, index)))
            status = refuse_value(self, index / self->columns, index % self->columns,
                                  "a finite number", error);
    return status;
}

fitcl_status table_parse(number_table *self, input_file *file, const table_request *request,
                         fitcl_error *error)
{
    static const table_request defaults;
    request = request ? request : &defaults;
    *self = (number_table){.name = file->name};
    if (npy_detect(file))
        return parse_npy(self, file, request, error);
    fitcl_status status = input_decode_text(file, error);
    return status ? status : table_parse_text(self, file, request, error);
}

fitcl_status table_read(number_table *self, const char *path, const table_request *request,
                        fitcl_error *error)
{
    *self = (number_table){0};
    input_file file;
    fitcl_status status = input_read(&file, path, error);
    if (!status)
        status = table_parse(self, &file, request, error);
    input_free(&file);
    return status;
}

void table_free(number_table *self)
{
    free(self->values);
    free(self->is_text);
    free(self->names);
    *self = (number_table){0};
}

const char *table_type_phrase(fitcl_type type)
{
    static const char *const phrases[] = {
        [FITCL_TYPE_DEFAULT] = "of a known type",
        [FITCL_F32] = "within the range of float32",
        [FITCL_F64] = "within the range of float64",
        [FITCL_I8] = "a whole number from -128 to 127",
        [FITCL_U8] = "a whole number from 0 to 255",
        [FITCL_I16] = "a whole number from -32768 to 32767",
        [FITCL_U16] = "a whole number from 0 to 65535",
        [FITCL_I32] = "a whole number from -2^31 to 2^31 - 1",
        [FITCL_U32] = "a whole number from 0 to 2^32 - 1",
        [FITCL_I64] = "a whole number from -2^63 to 2^63 - 1",
        [FITCL_U64] = "a whole number from 0 to 2^64 - 1",
        [FITCL_BIT] = "a bit: 0 or 1",
    };
    return phrases[type];
}

static bool convert_value(fitcl_type from, const void *source, fitcl_type to, void *destination,
                          size_t index)
{
    /* A double cannot carry all of these. */
    if ((from == FITCL_I64 && to == FITCL_U64) || (from == FITCL_U64 && to == FITCL_I64))
        return (((int64_t *)destination)[index] = ((const int64_t *)source)[index]) >= 0;
    return fitcl_element_store(to, destination, index, fitcl_element_value(from, source, index));
}

fitcl_status table_convert(number_table *self, fitcl_type type, fitcl_error *error)
{
    if (type == self->type)
        return FITCL_OK;
    size_t old_bytes = fitcl_type_bytes(self->type, self->columns);
    size_t new_bytes = fitcl_type_bytes(type, self->columns);
    char *values = calloc(fitcl_max(self->rows, 1), new_bytes);
    if (!values)
        return table_fail_memory(self, error);
    for (size_t row = 0; row < self->rows; row++) {
        const char *source = (const char *)self->values + row * old_bytes;
        for (size_t column = 0; column < self->columns; column++) {
            if (convert_value(self->type, source, type, values + row * new_bytes, column))
                continue;
            free(values);
            return refuse_value(self, row, column, table_type_phrase(type), error);
        }
    }
    free(self->values);
    self->values = values;
    self->type = type;
    return FITCL_OK;
}

static fitcl_status refuse_name(const number_table *self, const char *wanted, fitcl_error *error)
{
    char list[512] = "";
    size_t length = 0, column = 0;
    for (; self->names && column < self->file_columns && length < 400; column++)
        length += (size_t)sprintf(list + length, "%s\"%s\"", column ? ", " : "",
                                  span_show(span_of(self->names[column])).text);
    if (!self->names)
        return fitcl_fail(
            error, FITCL_ERROR_FILE,
            "%s has no column \"%s\": it has no header, so give a number from 1 to %zu", self->name,
            wanted, self->file_columns);
    return fitcl_fail(error, FITCL_ERROR_FILE,
                      "%s has no column \"%s\": give a number from 1 to %zu, or one of %s%s",
                      self->name, wanted, self->file_columns, list,
                      column < self->file_columns ? "..." : "");
}

/* Returns the number of matches, and the position of the last. */
static size_t match_name(const number_table *self, const char *wanted, bool any_case,
                         size_t *position)
{
    size_t matches = 0;
    for (size_t column = 0; self->names && column < self->file_columns; column++) {
        const char *name = self->names[column];
        if (any_case ? span_is(span_trim(span_of(wanted)), name) : strcmp(name, wanted) == 0) {
            *position = column;
            matches++;
        }
    }
    return matches;
}

fitcl_status table_find_column(const number_table *self, const char *wanted, size_t *column,
                               fitcl_error *error)
{
    *column = self->columns - 1;
    if (!wanted)
        return FITCL_OK;
    size_t position = 0, matches;
    uint64_t number;
    if (number_parse_unsigned(span_of(wanted), &number)) {
        matches = number >= 1 && number <= self->file_columns;
        position = (size_t)number - 1;
    } else if (!(matches = match_name(self, wanted, false, &position))) {
        matches = match_name(self, wanted, true, &position);
    }
    if (!matches)
        return refuse_name(self, wanted, error);
    if (matches > 1)
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s has %zu columns named \"%s\": give a number",
                          self->name, matches, wanted);
    if (self->is_text && self->is_text[position])
        return fitcl_fail(error, FITCL_ERROR_FILE, "column %s of %s does not hold numbers", wanted,
                          self->name);
    *column = position;
    for (size_t before = 0; self->is_text && before < position; before++)
        *column -= self->is_text[before];
    return FITCL_OK;
}
