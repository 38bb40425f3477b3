#include "support.h"

#include "base/checked.h"
#include "formats/npy.h"
#include "formats/number.h"
#include "formats/table.h"

#include <math.h>

/* Written byte by byte from the format's description, not by npy_write. */
static const char *write_npy(int version, const char *type, const char *order, const char *shape,
                             const void *values, size_t size)
{
    char bytes[512] = "\x93NUMPY";
    size_t start = version == 1 ? 10 : 12;
    int length = sprintf(bytes + start, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n", type,
                         order, shape);
    bytes[6] = (char)version;
    bytes[8] = (char)length;
    memcpy(bytes + start + length, values, size);
    return test_write("array.npy", bytes, start + (size_t)length + size);
}

static const struct {
    const char *type, *bytes; /* two elements */
    size_t size;
    double first, second;
} types[] = {
    {"'|b1'", "\1\0", 2, 1, 0},
    {"'|i1'", "\xfe\3", 2, -2, 3},
    {"'|u1'", "\xfe\3", 2, 254, 3},
    {"'<i2'", "\xfe\xff\0\1", 4, -2, 256},
    {"'>u2'", "\xff\xfe\0\1", 4, 65534, 1},
    {"'>i4'", "\xff\xff\xff\xfe\0\0\1\0", 8, -2, 256},
    {"'<u4'", "\0\0\0\x80\1\0\0\0", 8, 0x1p31, 1},
    {"'<i8'", "\xfe\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\1\0\0\0", 16, -2, 0x1p32},
    {"'>u8'", "\x80\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1", 16, 0x1p63, 1},
    {"'<f2'", "\0\xbe\1\0", 4, -1.5, 0x1p-24},
    {"'>f2'", "\x7c\0\x7b\xff", 4, INFINITY, 65504},
    {"'<f4'", "\0\0\xc0\xbf\0\0\0\x40", 8, -1.5, 2},
    {"\">f8\"", "\xbf\xf8\0\0\0\0\0\0\x40\0\0\0\0\0\0\0", 16, -1.5, 2},
};

START_TEST(every_numeric_type_reads_in_either_byte_order)
{
    const char *path =
        write_npy(1 + _i % 3, types[_i].type, "False", "(2,)", types[_i].bytes, types[_i].size);
    number_table table;
    fitcl_error error;
    assert_ok(!table_read(&table, path, NULL, &error), error);
    ck_assert(table.rows == 2 && table.columns == 1);
    table_free(&table);
    assert_ok(!table_read(&table, path, &(table_request){.population = true}, &error), error);
    ck_assert(table.rows == 1 && table.columns == 2);
    assert_ok(!table_convert(&table, FITCL_F64, &error), error);
    const double *values = table.values;
    ck_assert(values[0] == types[_i].first && values[1] == types[_i].second);
    table_free(&table);
}
END_TEST

START_TEST(fortran_order_becomes_rows)
{
    uint8_t values[24];
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 4; k++)
                values[i + 2 * j + 6 * k] = (uint8_t)(12 * i + 4 * j + k);
    number_table table;
    fitcl_error error;
    const char *path = write_npy(1, "'|u1'", "True", "(2L, 3L, 1L, 4L)", values, sizeof values);
    assert_ok(!table_read(&table, path, NULL, &error), error);
    ck_assert(table.rows == 2 && table.columns == 12);
    for (size_t index = 0; index < sizeof values; index++)
        ck_assert_uint_eq(((const uint8_t *)table.values)[index], index);
    table_free(&table);
}
END_TEST

static const struct {
    int version;
    const char *type, *shape;
    size_t size;
    const char *cause;
} refused[] = {
    {1, "'<f8'", "(1000000000, 1000000000)", 8, "cut short"},
    {1, "'<f8'", "(4294967296, 4294967296)", 0, "cut short"},
    {1, "'<f4'", "(1,)", 8, "more than one array"},
    {1, "'<f4'", "(-2,)", 8, "damaged"},
    {1, "'<f4'", "(3, 0)", 0, "without columns"},
    {1, "'<f4'", "(0, 1000000000000)", 0, "the limit is"},
    {1, "'|O'", "(1,)", 8, "pickled"},
    {1, "'<c8'", "(1,)", 8, "complex"},
    {1, "'<U2'", "(1,)", 8, "strings"},
    {1, "'<M8[s]'", "(1,)", 8, "'<M8[s]'"},
    {1, "[('a', '<f8')]", "(1,)", 8, "named fields"},
    {1, "'<f4'", "(1, 2)", 8, "row 1, column 2: nan is not a finite number"},
    {9, "'<f8'", "(1,)", 8, "version 9"},
};

START_TEST(other_arrays_are_refused_by_cause)
{
    const char *path = write_npy(refused[_i].version, refused[_i].type, "False", refused[_i].shape,
                                 "\0\0\0\0\0\0\xc0\x7f", refused[_i].size);
    number_table table;
    fitcl_error error;
    ck_assert(table_read(&table, path, &(table_request){.finite = true}, &error));
    assert_contains(error.message, refused[_i].cause);
    table_free(&table);
}
END_TEST

START_TEST(written_files_have_numpys_layout)
{
    const char *path = test_temporary("out.npy");
    npy_array array = npy_vector(FITCL_U8, "abc", 3);
    fitcl_error error;
    assert_ok(!npy_write(path, &array, &error), error);
    size_t size;
    const char *bytes = test_read(path, &size);
    static const char start[] = "\x93NUMPY\1\0\x76\0"
                                "{'descr': '|u1', 'fortran_order': False, 'shape': (3,), }  ";
    ck_assert_uint_eq(size, 128 + 3);
    ck_assert_mem_eq(bytes, start, sizeof start - 1);
    ck_assert_str_eq(bytes + 126, " \nabc");

    char keys[] = "0123456789abcdefFEDCBA9876543210";
    array = (npy_array){'V', 16, 2, {2, 1}, 2, keys};
    assert_ok(!npy_write(path, &array, &error), error);
    assert_ok(!npy_read(&array, path, &error), error);
    ck_assert(array.kind == 'V' && array.item_bytes == 16 && array.rank == 2 && array.count == 2);
    ck_assert_mem_eq(array.values, keys, 32);
    npy_free(&array);
}
END_TEST

START_TEST(rows_and_columns_of_an_array_are_chosen_by_number)
{
    const int16_t values[] = {11, 12, 13, 21, 22, 23, 31, 32, 33};
    const char *path = test_temporary("grid.npy");
    fitcl_error error;
    npy_array array = {'i', 2, 2, {3, 3}, 9, (void *)values};
    assert_ok(!npy_write(path, &array, &error), error);
    number_table table;
    table_request request = {.flags.skip_rows = "2", .take_columns = "3,1"};
    assert_ok(!table_read(&table, path, &request, &error), error);
    ck_assert(table.rows == 2 && table.columns == 2);
    ck_assert(!memcmp(table.values, ((int16_t[]){13, 11, 33, 31}), 4 * sizeof(int16_t)));
    table_free(&table);
    request = (table_request){.flags.skip_columns = "1-2"};
    assert_ok(!table_read(&table, path, &request, &error), error);
    ck_assert(table.rows == 3 && table.columns == 1);
    ck_assert(!memcmp(table.values, ((int16_t[]){13, 23, 33}), 3 * sizeof(int16_t)));
    table_free(&table);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *npy = test_case(suite, "npy", "");
    tcase_add_loop_test(npy, every_numeric_type_reads_in_either_byte_order, 0,
                        FITCL_COUNT_OF(types));
    tcase_add_test(npy, fortran_order_becomes_rows);
    tcase_add_loop_test(npy, other_arrays_are_refused_by_cause, 0, FITCL_COUNT_OF(refused));
    tcase_add_test(npy, rows_and_columns_of_an_array_are_chosen_by_number);
    tcase_add_test(npy, written_files_have_numpys_layout);
}
