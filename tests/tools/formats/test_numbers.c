#include "support.h"

#include "base/checked.h"
#include "formats/scanner.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

static void assert_reads_like_libc(const char *text)
{
    double wide, expected_wide = strtod(text, NULL);
    double narrow, expected_narrow = strtof(text, NULL);
    if (!number_parse_real(span_of(text), '.', &wide) || wide != expected_wide ||
        !signbit(wide) != !signbit(expected_wide))
        ck_abort_msg("%s: %a, not %a", text, wide, expected_wide);
    if (!number_parse(span_of(text), '.', true, &narrow) || narrow != expected_narrow)
        ck_abort_msg("%s as float: %a, not %a", text, narrow, expected_narrow);
}

/* Rounding twice goes wrong only here. */
START_TEST(reals_next_to_a_halfway_point_round_like_libc)
{
    uint64_t state = 2;
    char text[128];
    for (int round = 0; round < 3000; round++) {
        double wide = seeded_uniform(&state, 0, 1000);
        float narrow = (float)wide;
        snprintf(text, sizeof text, "%.18Le", ((long double)wide + nextafter(wide, 2000)) / 2);
        assert_reads_like_libc(text);
        snprintf(text, sizeof text, "%.*e", 14 + round % 30,
                 ((double)narrow + nextafterf(narrow, 2000)) / 2);
        assert_reads_like_libc(text);
    }
}
END_TEST

START_TEST(extreme_reals_round_like_libc)
{
    static const char *const texts[] = {
        "-0",
        ".5",
        "5.",
        "+1E+2",
        "9007199254740993",
        "4.9e-324",
        "2.4703282292062327e-324",
        "1.7976931348623158e308",
        "1.7976931348623159e308",
        "3.4028235677973366e38",
        "7e-46",
        "1e99999999999999999999999",
        "1e-99999999999999999999999",
        "0e99999999999999",
        "0.00000000000000000000000000000000",
        "000000000000000000000000012.5",
        "-Infinity",
    };
    for (size_t index = 0; index < FITCL_COUNT_OF(texts); index++)
        assert_reads_like_libc(texts[index]);
    char decided_late[2048];
    snprintf(decided_late, sizeof decided_late, "9007199254740993.%01500d", 1);
    assert_reads_like_libc(decided_late);
}
END_TEST

START_TEST(what_is_no_number_is_refused)
{
    static const char *const texts[] = {"",      "-",     ".",  "e5",     "1e",   "1e+",
                                        "1.2.3", "1 ",    " 1", "--1",    "0x10", "nano",
                                        "1,5",   "1e5.0", "1f", "nan(1)", "1d"};
    double value;
    for (size_t index = 0; index < FITCL_COUNT_OF(texts); index++)
        ck_assert_msg(!number_parse_real(span_of(texts[index]), '.', &value), "%s", texts[index]);
    text_span none = {0}, token;
    ck_assert(!number_parse_real(none, '.', &value) && !number_may_be_grouped(none, ','));
    ck_assert(!span_token(&none, &token) && span_field(&none, ',').length == 0);
    ck_assert(!number_parse_real(span_of("1,"), ',', &value));
    ck_assert(number_parse_real(span_of("-1,5D2"), ',', &value) && value == -150);
    ck_assert(number_parse_real(span_of("NaN"), '.', &value) && isnan(value));
}
END_TEST

START_TEST(integers_are_exact_to_their_limits)
{
    int64_t value;
    uint64_t word;
    ck_assert(number_parse_integer(span_of("-9223372036854775808"), &value) && value == INT64_MIN);
    ck_assert(number_parse_integer(span_of("9007199254740993.000"), &value));
    ck_assert_int_eq(value, 9007199254740993);
    ck_assert(number_parse_integer(span_of("1.25e3"), &value) && value == 1250);
    ck_assert(number_parse_unsigned(span_of("18446744073709551615"), &word) && word == UINT64_MAX);
    ck_assert(!number_parse_integer(span_of("9223372036854775808"), &value));
    ck_assert(!number_parse_integer(span_of("1.0000000000000000000001"), &value));
    ck_assert(!number_parse_integer(span_of("5e-1"), &value));
    ck_assert(!number_parse_integer(span_of("1e-99999"), &value));
    ck_assert(!number_parse_integer(span_of("-9223372036854775809"), &value));
    ck_assert(!number_parse_unsigned(span_of("18446744073709551616"), &word));
    ck_assert(!number_parse_unsigned(span_of("1e999999999999"), &word));
    ck_assert(!number_parse_unsigned(span_of("-1"), &word));
}
END_TEST

START_TEST(printed_numbers_read_back_exactly)
{
    uint64_t state = 3;
    for (int round = 0; round < 20000; round++) {
        uint64_t bits = seeded_bits(&state);
        double wide;
        float narrow;
        memcpy(&wide, &bits, sizeof wide);
        memcpy(&narrow, &bits, sizeof narrow);
        if (!isnan(wide) && strtod(number_format(FITCL_F64, &wide, 0).text, NULL) != wide)
            ck_abort_msg("%a", wide);
        if (!isnan(narrow) && strtof(number_format(FITCL_F32, &narrow, 0).text, NULL) != narrow)
            ck_abort_msg("%a", narrow);
    }
    const float values[] = {0.1f, 1e6f, -0.0f, -NAN, -INFINITY};
    const char *expected[] = {"0.1", "1000000", "-0", "nan", "-inf"};
    for (size_t index = 0; index < FITCL_COUNT_OF(values); index++) {
        number_text printed = number_format(FITCL_F32, values, index);
        ck_assert_str_eq(printed.text, expected[index]);
    }
    number_text largest = number_format(FITCL_U64, &(uint64_t){UINT64_MAX}, 0);
    ck_assert_str_eq(largest.text, "18446744073709551615");
}
END_TEST

START_TEST(a_comma_locale_changes_nothing)
{
    const char *source = test_write_text(
        "source",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    RUN("localedef", "-c", "-i", source, test_temporary("comma"));
    setenv("LOCPATH", test_temporary("."), 1);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "comma"));
    ck_assert_str_eq(localeconv()->decimal_point, ",");

    double value;
    ck_assert(number_parse_real(span_of("1.5e-300"), '.', &value) && value == 1.5e-300);
    number_text printed = number_format(FITCL_F64, &value, 0);
    ck_assert_str_eq(printed.text, "1.5e-300");
    setlocale(LC_NUMERIC, "C");
}
END_TEST

static fitcl_status next_real(text_scanner *scanner, const char *what, double *value,
                              fitcl_error *error)
{
    text_span token;
    scanner_token(scanner, &token);
    return scanner_span_real(scanner, token, what, value, error);
}

START_TEST(the_scanner_names_the_line_of_a_mistake)
{
    static const char text[] = "NAME: a b\r\n\r\n 12\t2,5\r1,250 x\n\n";
    input_file file;
    fitcl_error error;
    assert_ok(!input_from_memory(&file, "f", text, strlen(text), &error), error);
    assert_ok(!input_decode_text(&file, &error), error);
    text_scanner scanner = scanner_start(&file);
    text_span line;
    int64_t whole;
    double real;
    ck_assert(scanner_line(&scanner, &line) && span_is(span_field(&line, ':'), "name"));
    ck_assert(span_is(span_trim(line), "a b"));
    ck_assert(scanner_integer(&scanner, "the size", 1, 10, &whole, &error));
    ck_assert_str_eq(error.message, "f, line 3: the size must be from 1 to 10, but is 12");
    ck_assert(!next_real(&scanner, "x", &real, &error) && real == 2.5);
    ck_assert(next_real(&scanner, "y", &real, &error));
    assert_contains(error.message, "line 4: the comma in \"1,250\" could mark");
    ck_assert(next_real(&scanner, "z", &real, &error));
    assert_contains(error.message, "expected z, but \"x\" is not a number");
    ck_assert(next_real(&scanner, "more", &real, &error));
    ck_assert_str_eq(error.message, "f, line 4: expected more, but the file ends");
    input_free(&file);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *numbers = test_case(suite, "numbers", "");
    tcase_add_test(numbers, reals_next_to_a_halfway_point_round_like_libc);
    tcase_add_test(numbers, extreme_reals_round_like_libc);
    tcase_add_test(numbers, what_is_no_number_is_refused);
    tcase_add_test(numbers, integers_are_exact_to_their_limits);
    tcase_add_test(numbers, printed_numbers_read_back_exactly);
    tcase_add_test(numbers, the_scanner_names_the_line_of_a_mistake);
    /* Slow only to keep it from the leak check: glibc never frees its list of locale folders. */
    if (access("/usr/share/i18n/charmaps", R_OK) == 0)
        tcase_add_test(test_case(suite, "locale", "slow"), a_comma_locale_changes_nothing);
    else
        test_skip("a_comma_locale_changes_nothing", "the locales package is not installed");
}
