#include "support.h"

#include "base/element.h"
#include "base/file.h"
#include "base/type.h"
#include "base/versioned.h"

#include <stdio.h>

START_TEST(type_bytes_round_bits_up_and_refuse_overflow)
{
    ck_assert_uint_eq(fitcl_type_bytes(FITCL_BIT, 33), 8);
    ck_assert_uint_eq(fitcl_type_bytes(FITCL_U16, 7), 14);
    ck_assert_uint_eq(fitcl_type_bytes(FITCL_F64, SIZE_MAX / 4), 0);
    ck_assert_uint_eq(fitcl_type_bytes((fitcl_type)99, 1), 0);
}
END_TEST

START_TEST(kernel_type_names_parse_with_their_width)
{
    unsigned width;
    ck_assert_int_eq(fitcl_type_parse("float16", &width), FITCL_F32);
    ck_assert_uint_eq(width, 16);
    ck_assert_int_eq(fitcl_type_parse("unsigned short", &width), FITCL_U16);
    ck_assert_int_eq(fitcl_type_parse("integer", &width), FITCL_TYPE_DEFAULT);
    ck_assert_int_eq(fitcl_type_parse("int32", &width), FITCL_TYPE_DEFAULT);
}
END_TEST

START_TEST(integers_are_stored_only_when_exact)
{
    int8_t small;
    ck_assert(fitcl_element_store(FITCL_I8, &small, 0, -128));
    ck_assert_int_eq(small, -128);
    ck_assert(!fitcl_element_store(FITCL_I8, &small, 0, 128));
    ck_assert(!fitcl_element_store(FITCL_I8, &small, 0, 0.5));
}
END_TEST

START_TEST(shorter_structs_get_defaults_and_unknown_fields_are_refused)
{
    size_t shorter[] = {2 * sizeof(size_t), 7}, longer[] = {4 * sizeof(size_t), 1, 2, 3}, full[3];
    fitcl_error error;
    assert_ok(!FITCL_STRUCT_READ(&full, shorter, "test", &error), error);
    ck_assert(full[1] == 7 && full[2] == 0);
    ck_assert_int_eq(FITCL_STRUCT_READ(&full, longer, "test", &error), FITCL_ERROR_UNSUPPORTED);
    longer[3] = 0;
    assert_ok(!FITCL_STRUCT_READ(&full, longer, "test", &error), error);
    shorter[0] = 0;
    ck_assert_int_eq(FITCL_STRUCT_READ(&full, shorter, "test", &error), FITCL_ERROR_INVALID);
}
END_TEST

START_TEST(source_reads_the_same_however_it_was_saved)
{
    static const struct {
        const char *bytes;
        size_t size;
    } forms[] = {{"\xef\xbb\xbfx\r\ny", 7},
                 {"x\ry", 3},
                 {"\xff\xfex\0\r\0\n\0y\0", 10},
                 {"\xfe\xff\0x\0\n\0y", 8},
                 {"\0\0\xfe\xff\0\0\0x\0\0\0\n\0\0\0y", 16}};
    fitcl_text text = {0};
    fitcl_error error;
    const char *path = test_write("source.cl", forms[_i].bytes, forms[_i].size);
    assert_ok(!fitcl_source_read(path, &text, &error), error);
    ck_assert_str_eq(text.data, "x\ny");
    fitcl_text_free(&text);
}
END_TEST

START_TEST(the_ready_made_log_leaves_out_only_debug_messages)
{
    const char *path = test_write_text("log.txt", "");
    FILE *usual = stderr;
    ck_assert((stderr = fopen(path, "w")));
    fitcl_log_to_stderr(FITCL_LOG_WARNING, "100%s", NULL);
    fitcl_log_to_stderr(FITCL_LOG_DEBUG, "hidden", NULL);
    fitcl_log_to_stderr(FITCL_LOG_NOTICE, "compiling", NULL);
    fclose(stderr);
    stderr = usual;
    ck_assert_str_eq(test_read(path, NULL), "fitcl: warning: 100%s\nfitcl: compiling\n");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *base = test_case(suite, "base", "");
    tcase_add_test(base, type_bytes_round_bits_up_and_refuse_overflow);
    tcase_add_test(base, kernel_type_names_parse_with_their_width);
    tcase_add_test(base, integers_are_stored_only_when_exact);
    tcase_add_test(base, shorter_structs_get_defaults_and_unknown_fields_are_refused);
    tcase_add_test(base, the_ready_made_log_leaves_out_only_debug_messages);
    tcase_add_loop_test(base, source_reads_the_same_however_it_was_saved, 0, 5);
}
