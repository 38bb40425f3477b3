#include "formats/table.h"

#include "base/checked.h"
#include "formats/npy.h"
#include "formats/number.h"
#include "formats/table_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static fitcl_status refuse_value(const number_table *self, size_t row, size_t column,
                                 const char *wanted, fitcl_error *error)
{
    const char *values = (char *)self->values + row * fitcl_type_bytes(self->type, self->columns);
    return input_fail(error, "%s, %s, column %zu: %s is not %s", self->name,
                      table_show_row(self, row).text, table_file_column(self, column),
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
        return input_fail(error, "%s holds %s: save real numbers or integers", self->name,
                          array->kind == 'c'   ? "complex numbers"
                          : array->kind == 'f' ? "floats of an unknown format"
                                               : "strings or raw bytes");
    self->type = half ? FITCL_F32 : FITCL_F64;
    self->values = malloc(fitcl_type_bytes(self->type, array->count) + 1);
    if (!self->values)
        return input_fail_memory(self->name, error);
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
        return input_fail(error, "%s is an array without columns", self->name);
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

/* Leaves the rows that are not `skipped`, with the columns that have a slot. */
static fitcl_status gather(number_table *self, const size_t *skipped, fitcl_error *error)
{
    size_t rows = self->rows, bytes = fitcl_type_bytes(self->type, 1);
    char *values = calloc(rows * self->columns + 1, bytes), *from = self->values;
    if (!values)
        return input_fail_memory(self->name, error);
    self->rows = 0;
    for (size_t row = 0; row < rows; self->rows += !skipped[row++])
        for (size_t column = 0; column < self->file_columns; column++, from += bytes)
            if (!skipped[row] && self->slots[column])
                memcpy(values + (self->rows * self->columns + self->slots[column] - 1) * bytes,
                       from, bytes);
    self->has_gaps = self->rows < rows;
    free(self->values);
    self->values = values;
    return FITCL_OK;
}

static fitcl_status apply_flags(number_table *self, const table_request *request,
                                fitcl_error *error)
{
    if (request->flags.header)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "%s is an array, which --header is not for",
                          self->name);
    if (!request->flags.skip_rows && !request->flags.skip_columns && !request->take_columns)
        return FITCL_OK;
    size_t *skipped;
    fitcl_status status =
        table_read_list(self, request->flags.skip_rows, true, self->rows, &skipped, error);
    if (!status)
        status = table_place_columns(self, request, NULL, error);
    if (!status)
        status = gather(self, skipped, error);
    free(skipped);
    return status;
}

static fitcl_status parse_npy(number_table *self, input_file *file, const table_request *request,
                              fitcl_error *error)
{
    npy_array array;
    fitcl_status status = npy_parse(&array, file, error);
    if (!status)
        status = take_array(self, &array, request->population, error);
    npy_free(&array);
    if (!status)
        status = apply_flags(self, request, error);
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
    free(self->slots);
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
        return input_fail_memory(self->name, error);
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
