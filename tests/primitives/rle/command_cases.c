/* fitcl rle. */
#include "formats/npy.h"
#include "reference.h"

#include <unistd.h>

static const char *write_array(const char *name, char kind, size_t item_bytes, const void *values,
                               size_t count)
{
    const char *path = test_temporary(name);
    fitcl_error error;
    assert_ok(
        !npy_write(path, &(npy_array){kind, item_bytes, 1, {count}, count, (void *)values}, &error),
        error);
    return path;
}

static void assert_array(const char *path, char kind, size_t item_bytes, const void *values,
                         size_t count)
{
    npy_array array;
    fitcl_error error;
    assert_ok(!npy_read(&array, path, &error), error);
    ck_assert(array.kind == kind && array.item_bytes == item_bytes && array.rank == 1);
    ck_assert_uint_eq(array.count, count);
    ck_assert(memcmp(array.values, values, count * item_bytes) == 0);
    npy_free(&array);
}

static void assert_exit(test_process run, int status, const char *message)
{
    ck_assert_msg(run.status == status, "exit status %d: %s", run.status, run.errors);
    assert_contains(run.errors, message);
}

START_TEST(files_make_a_round_trip_and_keep_their_type)
{
    const char kind = "fcb"[_i];
    const size_t size = (size_t[]){4, 16, 1}[_i], count = (size_t[]){5000, 300, 0}[_i];
    uint8_t *keys = make_keys(8 * (unsigned)size, count, 4, 1);
    reference_runs runs = reference_encode(
        FITCL_RLE_ENCODING(.key_bits = 8 * (unsigned)size, .keys.host = keys, .count = count));
    const char *values = test_temporary("v.npy"), *lengths = test_temporary("l.npy");
    const char *decoded = test_temporary("d.npy"), *stats = test_temporary("s.json");
    assert_exit(RUN_FITCL("rle", "encode", write_array("k.npy", kind, size, keys, count),
                          "--values", values, "--lengths", lengths, "--repeat", "3", "--stats",
                          stats),
                0, "");
    assert_array(values, kind, size, runs.values, runs.runs);
    assert_array(lengths, 'u', 4, runs.lengths, runs.runs);
    assert_contains(test_read(stats, NULL), "seconds_median");
    assert_exit(RUN_FITCL("rle", "decode", "--values", values, "--lengths", lengths, "--output",
                          decoded, "--repeat", "2"),
                0, "median of 2 runs");
    assert_array(decoded, kind, size, keys, count);
    reference_free(&runs);
    free(keys);
}
END_TEST

static test_process decode_with(const int64_t *lengths, size_t count, const char *output)
{
    return RUN_FITCL("rle", "decode", "--values",
                     write_array("v.npy", 'i', 4, (int32_t[]){-5, 6, 7}, 3), "--lengths",
                     write_array("l.npy", 'i', 8, lengths, count), "--output", output);
}

START_TEST(lengths_of_any_integer_type_are_checked)
{
    const char *output = test_temporary("k.npy");
    assert_exit(decode_with((int64_t[]){2, -1, 1}, 3, output), 1, "element 1 is -1");
    assert_exit(decode_with((int64_t[]){2, 1}, 2, output), 1, "has 2 lengths");
    assert_exit(decode_with((int64_t[]){INT32_MAX, INT32_MAX, 3}, 3, output), 1, "limit");
    ck_assert_int_ne(access(output, F_OK), 0);
    assert_exit(decode_with((int64_t[]){2, 0, 1}, 3, output), 0, "");
    assert_array(output, 'i', 4, (int32_t[]){-5, -5, 7}, 3);
}
END_TEST

START_TEST(wrong_usage_loses_no_file)
{
    const char *keys = write_array("k.npy", 'u', 4, (uint32_t[]){1, 1, 2}, 3);
    const char *values = test_temporary("v.npy"), *lengths = test_temporary("l.npy");
    assert_exit(RUN_FITCL("rle", "encode", "--values", values, "--lengths", lengths), 2,
                "KEYS.npy");
    assert_exit(RUN_FITCL("rle", "decode", "--values", values, "--lengths", lengths), 2,
                "--output");
    assert_exit(RUN_FITCL("rle", "encode", keys, "--values", values, "--lengths",
                          test_temporary("./v.npy")),
                2, "twice");
    assert_exit(RUN_FITCL("rle", "encode", keys, "--values", keys, "--lengths", lengths), 2,
                "twice");
    assert_exit(RUN_FITCL("rle", "encode", keys, "--values", values, "--lengths", lengths,
                          "--memory-limit", "20"),
                1, "--memory-limit");
    assert_exit(RUN_FITCL("rle", "encode", write_array("s.npy", 'S', 3, "abcabc", 2), "--values",
                          values, "--lengths", lengths),
                1, "3 bytes");
    assert_array(keys, 'u', 4, (uint32_t[]){1, 1, 2}, 3);
    ck_assert(access(values, F_OK) != 0 && access(lengths, F_OK) != 0);
}
END_TEST

void add_command_cases(Suite *suite)
{
    TCase *command = test_case(suite, "command", "");
    tcase_add_loop_test(command, files_make_a_round_trip_and_keep_their_type, 0, 3);
    tcase_add_test(command, lengths_of_any_integer_type_are_checked);
    tcase_add_test(command, wrong_usage_loses_no_file);
}
