#include "support.h"

#include "base/checked.h"
#include "formats/number.h"
#include "formats/table.h"

#include <stdio.h>

typedef struct table_case {
    const char *text;
    const char *expected; /* the rows, as "1 2/3 4"; for a refusal a part of the error */
    const char *note;     /* a part of the notes; NULL if there must be none */
    size_t columns;
    fitcl_type type;
    table_flags flags;
    const char *take;
    bool nan;
} table_case;
#define CASE(input, ...)                                                                           \
    {                                                                                              \
        .text = (input), .expected = __VA_ARGS__                                                   \
    }

static const table_case readable[] = {
    CASE("1,2,3", "1 2 3"),
    CASE("1.5;-2\n3;4e1\n", "1.5 -2/3 40"),
    CASE("1\t2\r\n3\t4\r\n", "1 2/3 4"),
    CASE("  1   2 \n 3\t 4\n", "1 2/3 4"),
    CASE("1 2\t3\n4 5\t6\n", "1 2 3/4 5 6"),
    CASE("1, 2\n3 ,\t4\n", "1 2/3 4"),
    CASE("1,5;2\n-3;4,25\n", "1.5 2/-3 4.25"),
    CASE("1,250;2,500\n", "1.25 2.5", .note = "not thousands"),
    CASE("\xef\xbc\x91\xef\xbc\x8e\xef\xbc\x95 2\n", "1.5 2"),
    CASE("1,5\t2,250\n", "1.5 2.25"),
    CASE("1,5 200,5\n7 1,5\n", "1.5 200.5/7 1.5"),
    CASE("\"1,5\",\"2\"\n\"3\", \"4,25\"\n", "1.5 2/3 4.25"),
    CASE("\"1,5\"\n2\n", "1.5/2"),
    CASE("1,2,3,\n,,,\n\n  \n\"\",\"\"\n4,5,6,\n", "1 2 3/4 5 6"),
    CASE("sep=;\nx;y\n1;2\n", "1 2"),
    CASE("# made by hand\n1 2\n# more\n3 4\n", "1 2/3 4"),
    CASE("```csv\n1,2,3\n```\n", "1 2 3"),
    CASE("x,y\n1,2\n", "1 2"),
    CASE("\"a, b\";\"c;\"\"d\"\"\"\n1;2\n", "1 2"),
    CASE("\xef\xbb\xbfnan,-inf,\xe2\x88\x92"
         "1\n",
         "nan -inf -1"),
    CASE("1.0,0,1e0\n0,1,0\n", "1 0 1/0 1 0", .type = FITCL_BIT),
    CASE("9007199254740993 1\n", "9007199254740993 1", .type = FITCL_I64),
    CASE("1.00000005960464478\n1.00000005960464478\n", "1.0000001/1.0000001", .type = FITCL_F32),

    /* One number or two. */
    CASE("0,1\n2,5\n", "0.1/2.5", .columns = 1),
    CASE("0,3\n2,5\n", "0 3/2 5", .columns = 2),
    CASE("0,1\n2,5\n", "0 1/2 5", .note = "two numbers"),
    CASE("0,3\n2,-5\n", "0 3/2 -5", .columns = 1),
    CASE("x\n0,5\n2\n", "0.5/2"),
    CASE("0,5;\n1,5;\n", "0.5/1.5"),

    /* Rows above the numbers. */
    CASE("Results of run 3\n\n1,2,3\n", "1 2 3", .note = "skipped 1 row"),
    CASE("Results of run 3\n1 2 3 4\n5 6 7 8\n", "1 2 3 4/5 6 7 8", .note = "\"Results of run 3\""),
    CASE("Title,,\n,,\nx,y,z\n1,2,3\n", "1 2 3", .note = "from row 1"),
    CASE("Rows,150\nDate,2024-01-02\nx,y\n1,2\n", "1 2", .note = "skipped 2 rows"),
    CASE("Run;5\n1 2 3\n4 5 6\n7 8 9\n", "1 2 3/4 5 6/7 8 9", .note = "skipped 1 row"),
    CASE("x,y\ncm,cm\n1,2\n", "1 2", .note = "cm,cm"),
    CASE("| x | y |\n|---|---|\n| 1 | 2 |\n", "1 2", .note = "left out column 1"),
    CASE("x,y\nkg,-\n1,2\n", "1 2", .note = "kg,-"),
    CASE("Title\nseed 42\nx,y\n1,2\n", "1 2", .note = "skipped row 2: \"seed 42\""),
    CASE("Saved on 2024-01-02\n1 2 3\n", "1 2 3", .note = "took row 1 as the header"),

    /* A header of numbers. */
    CASE("0,1,2\n5,1,1\n", "0 1 2/5 1 1", .note = "--header t.csv:yes"),
    CASE("0,1,2\n5,1,1\n", "5 1 1", .flags.header = "yes"),
    CASE("0,1,2\n5,1,1\n", "0 1 2/5 1 1", .flags.header = "no"),
    CASE("Two words\n0 1 2\n5 1 1\n", "5 1 1", .flags.header = "yes", .note = "Two words"),
    CASE("land,2020,2021\nA,5,1\n", "2020 2021/5 1", .note = "--header t.csv:yes"),
    CASE("a b 2020\n4 5 6\n", "4 5 6", .flags.header = "yes"),
    CASE("x,y\n4,5\n", "4 5", .flags.header = "yes"),

    /* As R and pandas write and print them. */
    CASE("V1 V2 V3\n1 1.5 2 3\n2 4 5 6.5\n", "1.5 2 3/4 5 6.5", .note = "t.csv:none keeps"),
    CASE("V1\tV2\n1\t1.5\t2\n2\t4\t5\n", "1.5 2/4 5", .note = "row labels"),
    CASE("V1,V2\n1,1.5,2\n2,4,5\n", "1.5 2/4 5", .note = "row labels"),
    CASE("     a\n0  1.5\n1  4.0\n", "1.5/4", .note = "row labels"),
    CASE("     0  1\n0  1.5  2\n1  4.0  5\n", "1.5 2/4 5", .note = "took row 1 as the header"),
    CASE("\"x\" \"y\"\n\"7\" 5 6\n\"3\" 7 8\n", "5 6/7 8", .note = "row labels"),
    CASE("x\ty\nFiat\t5\t6\n", "6", .take = "y"),
    CASE("a b\n7 5 6\n3 7 8\n", "7 5 6/3 7 8", .note = "--header t.csv:yes"),
    CASE("a b\n7 5 6\n3 7 8\n", "5 6/7 8", .flags.header = "yes", .note = "row labels"),
    CASE("Best genome\n1 5 6\n", "1 5 6", .note = "--header t.csv:yes"),
    CASE("Best two\n1 5 6\n2 7 8\n", "1 5 6/2 7 8", .columns = 3, .note = "Best two"),
    CASE("Best two\n1 5 6\n2 7 8\n", "1 5 6/2 7 8", .flags.skip_columns = "none"),
    CASE(",Unnamed: 0,a\n0,0,1.5\n1,1,4\n", "1.5/4", .note = "columns 1, 2 (Unnamed: 0): row"),
    CASE("id,a\n0,1.5\n1,4\n", "0 1.5/1 4", .note = "--skip-columns t.csv:1"),
    CASE("id,a\n0,1.5\n1,4\n", "0 1.5/1 4", .columns = 2),
    CASE("id,a\n0,1.5\n1,4\n", "1.5/4", .flags.skip_columns = "id"),

    /* Comments, lists and truths. */
    CASE("#generation 1\n1.5 2\n#generation 2\n4 5\n#end\n", "1.5 2/4 5",
         .note = "row 3, a comment: \"#generation 2\""),
    CASE("#x,y\n4,5\n", "5", .take = "y"),
    CASE("#red,4,5\n#blue,6,7\n", "4 5/6 7", .note = "column 1"),
    CASE("4,\"a\n#b\",5\n6,c,7\n", "4 5/6 7", .note = "column 2"),
    CASE("[1.5, 2.0]\n[4.0, 5.0]\n", "1.5 2/4 5"),
    CASE("[[ 1.5 -2. ]\n [ 4.   5. ]]\n", "1.5 -2/4 5"),
    CASE("[[1.5, 2],\n [4, 5]]\n", "1.5 2/4 5"),
    CASE("False,True,False\nTRUE,TRUE,true\n", "0 1 0/1 1 1", .type = FITCL_BIT),
    CASE("[ True False]\n", "1 0"),
    CASE(",a,b\n0,True,False\n1,False,False\n", "1 0/0 0", .type = FITCL_BIT, .note = "labels"),
    CASE("1,0,True\n1,1,False\n", "1 0/1 1", .type = FITCL_BIT, .note = "column 3"),
    CASE("x,ok\n5,True\n6,False\n", "1 5/0 6", .take = "ok,x"),

    /* Totals. */
    CASE("k,x\nA,5\nB,8\nSumme,13\n", "5/8/13", .note = "--skip-rows t.csv:4"),
    CASE("k,x\nAll,13\nA,5\nB,8\n", "13/5/8", .note = "--skip-rows t.csv:2"),
    CASE("k,x\nA,5\nB,8\nMean,6.5\n", "5/8/6.5", .note = "\"Mean,6.5\""),
    CASE("x,y\n5,2\n8,3\nTotal,5", "5 2/8 3", .flags.skip_rows = "4"),
    CASE("9\n8\n7\n6\n5\n", "8/5", .flags.skip_rows = "3-4, 1"),

    /* Chosen columns and missing cells. */
    CASE("day,a,b,c\n2024-01-02,4,$5,6\n2024-01-03,7,,9\n", "6 4/9 7", .take = "C,2"),
    CASE("4 5 6 7\n", "4 7", .flags.skip_columns = "2-3"),
    CASE("a,b,c\n4,,\nNA,5,\n", "4 nan nan/nan 5 nan", .nan = true),

    /* Columns that are left out. */
    CASE("x,kind,y\n1,\"a,\nb\",2\n3,c,4\n", "1 2/3 4", .note = "column 2 (kind)"),
    CASE("Sample 1\t2\t3\nSample 2\t4\t5\n", "2 3/4 5", .note = "column 1"),
    CASE("1,2,a;b\n3,4,x;5\n", "1 2/3 4", .note = "column 3"),
    CASE("2024-01-02,1,5\" nail\n2024-01-03,2,\n", "1/2", .note = "columns 1, 3"),
    CASE("x,y,remark\n1,2,\n3,4\n", "1 2/3 4", .note = "column 3 (remark)"),
    CASE(",x,y\n0,1,2\n5,3,4\n", "1 2/3 4", .note = "row labels"),
    CASE(",0,1\n0,0.5,2\n1,3,4\n", "0.5 2/3 4", .note = "row labels"),
    CASE("\"x\" \"y\"\n\"1\" 5 6\n\"2\" 7 8\n", "5 6/7 8", .note = "row labels"),
    CASE("1.250;2\n", "1.25 2", .note = "not thousands"),
    CASE("best,1,2\n", "1 2", .note = "column 1"),
};

static const table_case refused[] = {
    CASE("", "is empty"),
    CASE("x,y\n", "has no numbers"),
    CASE("1,,3\n", "row 1, column 2: the cell is empty"),
    CASE("1,abc,3\n", "row 1, column 2: \"abc\" is not a number"),
    CASE("about 1,2,3\n", "row 1, column 1"),
    CASE("x\nabout 1\n2\n3\n", "row 2, column 1"),
    CASE("1,2,3\n4,5\n", "row 2, column 3: the cell is missing"),
    CASE("1,2\n3,4,5\n6,7,8\n", "row 1, column 3"),
    CASE("1,2,3\n\n4,5,\n", "row 3, column 3"),
    CASE(",2,3\n4,5,6\n", "row 1, column 1"),
    CASE("abc,2,3\n4,5,6\n", "row 1, column 1: \"abc\""),
    CASE("abc 2 3\n4 5 6\n", "row 1, column 1: \"abc\""),
    CASE("n/a\n1\n2\n", "row 1, column 1: \"n/a\" stands for a missing"),
    CASE("x\n1\n\"\"\n2\n", "row 3, column 1"),
    CASE("1,2,3\n#N/A,5,6\n", "row 2, column 1"),
    CASE("#DIV/0!,2,3\n4,5,6\n", "row 1, column 1"),
    CASE("name,x\nfoo,\nbar,2\n", "row 2, column 2"),
    CASE("a,1,\nb,1,2\n", "row 1, column 3"),
    CASE("x,y\n1,2\nx,y\n3,4\n", "row 3, column 1"),
    CASE("x,y\n1,2\n\"a\nb\",3\n", "row 3, column 1"),
    CASE("k,x\n\"a\nb\",1\nc,?\n", "row 4, column 2"),
    CASE("x,y\n1,234.5,2\n", "column 3: this column has no name"),
    CASE("\"1,234.5\",2\n", "thousands separators"),
    CASE("1 234,5\t2\n", "thousands separators"),
    CASE("1,234\t5\n", "row 1, column 1: \"1,234\" is ambiguous"),
    CASE("1.5;2\n3;1,234\n", "row 2, column 2: \"1,234\" is ambiguous"),
    CASE("1,5;2\n3;4\n1.234;5\n", "row 3, column 1: \"1.234\" is ambiguous"),
    CASE("1;2\n3;4.5\n1,5;5\n", "row 3, column 1: \"1,5\" is ambiguous"),
    CASE("x\n0,5\n1,5\n", "row 2, column 1: \"0,5\" could be one number or two"),
    CASE("0,1\n2\n", "row 2, column 2", .columns = 2),
    CASE("[1 2 3\n 4 5 6]\n", "row 1, column 1: \"[1\" is not a plain number"),
    CASE("[[1, 2], [3, 4]]\n", "is not a plain number"),
    CASE("[1. 2. ... 8. 9.]\n[1. 2. ... 8. 9.]\n", "row 1, column 3: \"...\""),
    CASE("pop =\n\n   1.0e+03 *\n\n 1.5 2\n", "row 3: \"1.0e+03 *\""),
    CASE("1.0e-04  *\n1.5\n2\n", "row 1: \"1.0e-04  *\""),
    CASE("k,x\nA,6,84\nB,0,1\n", "this column has no name"),
    CASE("t,x\n1,6,84\n2,0,1\n", "give --header yes"),
    CASE("1\n#N/D\n2\n", "row 2, column 1"),
    CASE("x,y\n1,2\n", "\"x\" is not a number", .flags.header = "no"),
    CASE("1,2\n", "no rows below its header", .flags.header = "yes"),
    CASE("1,2\n", "no row \"2\"", .flags.skip_rows = "2"),
    CASE("1,2\n", "no column of numbers left", .flags.skip_columns = "1-2"),
    CASE("x,y\n1,2\n", "no column \"z\"", .take = "x,z"),
    CASE("x,y\n1,a\n", "row 2, column 2: \"a\" is not a number", .take = "y"),
    CASE("4 5 6\n4 6\n", "row 2, column 3: the cell is missing", .take = "1,2"),
    CASE("4 5 6\n4 6\n", "row 2, column 3: the cell is missing", .nan = true),
    CASE("4,5\n4,x\n", "\"x\" is not a number", .nan = true),
    CASE("1,(2)\n3,(4)\n", "row 1, column 2"),
    CASE("1 1e999\n", "not within the range of float64"),
    CASE("1 2\n1 1e39\n", "row 2, column 2", .type = FITCL_F32),
    CASE("0 1\n1 2\n", "row 2, column 2: \"2\" is not a bit", .type = FITCL_BIT),
    CASE("0 1.5\n", "not a whole number from 0 to 65535", .type = FITCL_U16),
};

static char notes[4096];

static void keep_note(const char *message, void *user)
{
    (void)user;
    strncat(notes, message, sizeof notes - strlen(notes) - 1);
}

static fitcl_status parse(number_table *table, table_case given, fitcl_error *error)
{
    input_file file;
    notes[0] = '\0';
    ck_assert(!input_from_memory(&file, "t.csv", given.text, strlen(given.text), error));
    table_request request = {.text_type = given.type,
                             .columns = given.columns,
                             .note = keep_note,
                             .flags = given.flags,
                             .take_columns = given.take,
                             .missing = given.nan ? MISSING_IS_NAN : MISSING_REFUSED};
    fitcl_status status = table_parse(table, &file, &request, error);
    input_free(&file);
    return status;
}

START_TEST(tables_read_as_people_save_them)
{
    number_table table;
    fitcl_error error;
    assert_ok(!parse(&table, readable[_i], &error), error);
    char rows[256] = "", *end = rows;
    for (size_t row = 0; row < table.rows; row++) {
        char *values = (char *)table.values + row * fitcl_type_bytes(table.type, table.columns);
        for (size_t column = 0; column < table.columns; column++)
            end += sprintf(end, "%s%s",
                           column ? " "
                           : row  ? "/"
                                  : "",
                           number_format(table.type, values, column).text);
    }
    ck_assert_str_eq(rows, readable[_i].expected);
    if (readable[_i].note)
        assert_contains(notes, readable[_i].note);
    else
        ck_assert_str_eq(notes, "");
    table_free(&table);
}
END_TEST

START_TEST(missing_and_ambiguous_cells_are_refused_by_row_and_column)
{
    number_table table;
    fitcl_error error;
    ck_assert_msg(parse(&table, refused[_i], &error) == FITCL_ERROR_FILE, "read %s",
                  refused[_i].text);
    assert_contains(error.message, refused[_i].expected);
    table_free(&table);
}
END_TEST

/* The layout comes from the first rows; the others are held to it. */
START_TEST(damage_far_down_is_found)
{
    static const struct {
        const char *row, *last, *expected;
    } cases[] = {
        {"1.5,2\n", "1,2,3\n", "row 1001, column 3"},
        {"1.5,2\n", "1\n", "row 1001, column 2"},
        {"1.5,2\n", "1,\"2,5\"\n", "row 1001, column 2"},
        {"1.5,2,a\n", "1,234.5,2,a\n", "row 1001, column 3"},
        {"1,5;2\n", "1234567.5;2\n1,5;2\n1,5;2\n1,5;2\n1,5;2\n1,5;2\n", "row 1001, column 1"},
        {"1,5;2\n", "1.5;2\n", "row 1001, column 1"},
    };
    for (size_t index = 0; index < FITCL_COUNT_OF(cases); index++) {
        char text[10000], *end = text;
        for (int row = 0; row < 1000; row++)
            end = stpcpy(end, cases[index].row);
        stpcpy(end, cases[index].last);
        number_table table;
        fitcl_error error;
        ck_assert(parse(&table, (table_case){.text = text}, &error));
        assert_contains(error.message, cases[index].expected);
        table_free(&table);
    }
}
END_TEST

START_TEST(random_tables_survive_every_dialect)
{
    enum { ROWS = 400, COLUMNS = 7 };
    static const char *const delimiters[] = {",", ";", "\t", "  ", ", ", "|"};
    const char *delimiter = delimiters[_i % 6], *quote = _i / 6 % 2 ? "\"" : "";
    bool comma = _i >= 12 && (*quote || *delimiter != ',');
    static char text[ROWS * COLUMNS * 32];
    static double values[ROWS * COLUMNS];
    uint64_t state = (uint64_t)_i;
    char *end = text;
    for (int index = 0; index < ROWS * COLUMNS; index++) {
        values[index] = seeded_below(&state, 4) ? seeded_uniform(&state, -1e3, 1e3) : index;
        char *cell = end;
        end += snprintf(end, 32, "%s%.17g%s%s", quote, values[index], quote,
                        (index + 1) % COLUMNS ? delimiter : "\r\n");
        if (comma && strchr(cell, '.'))
            *strchr(cell, '.') = ',';
    }
    number_table table;
    fitcl_error error;
    assert_ok(!parse(&table, (table_case){.text = text}, &error), error);
    ck_assert(table.rows == ROWS && table.columns == COLUMNS);
    for (int index = 0; index < ROWS * COLUMNS; index++)
        if (((const double *)table.values)[index] != values[index])
            ck_abort_msg("value %d differs", index);
    table_free(&table);
}
END_TEST

START_TEST(columns_are_found_by_name_or_by_their_place_in_the_file)
{
    number_table table;
    fitcl_error error;
    size_t column;
    const char *text = "Title\nid,Age ,\"a \"\"b\"\"\",z,z,tag\n-,yr,yr,yr,yr,-\nx,1,2,3,4,t\n";
    assert_ok(!parse(&table, (table_case){.text = text}, &error), error);
    ck_assert(!table_find_column(&table, NULL, &column, &error) && column == 3);
    ck_assert(!table_find_column(&table, "age", &column, &error) && column == 0);
    ck_assert(!table_find_column(&table, "a \"b\"", &column, &error) && column == 1);
    ck_assert(!table_find_column(&table, "4", &column, &error) && column == 2);
    const char *wrong[][2] = {{"tag", "does not hold numbers"},
                              {"z", "2 columns named"},
                              {"0", "from 1 to 6"},
                              {"weight", "\"id\", \"Age\""}};
    for (size_t index = 0; index < FITCL_COUNT_OF(wrong); index++) {
        ck_assert(table_find_column(&table, wrong[index][0], &column, &error));
        assert_contains(error.message, wrong[index][1]);
    }
    ck_assert(table_convert(&table, FITCL_BIT, &error));
    assert_contains(error.message, "row 4, column 3: 2 is not a bit");
    table_free(&table);

    assert_ok(!parse(&table, (table_case){.text = "# x y\n1 2\n"}, &error), error);
    ck_assert(!table_find_column(&table, "x", &column, &error) && column == 0);
    table_free(&table);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *text = test_case(suite, "text", "");
    tcase_add_loop_test(text, tables_read_as_people_save_them, 0, FITCL_COUNT_OF(readable));
    tcase_add_loop_test(text, missing_and_ambiguous_cells_are_refused_by_row_and_column, 0,
                        FITCL_COUNT_OF(refused));
    tcase_add_test(text, damage_far_down_is_found);
    tcase_add_loop_test(text, random_tables_survive_every_dialect, 0, 24);
    tcase_add_test(text, columns_are_found_by_name_or_by_their_place_in_the_file);
}
