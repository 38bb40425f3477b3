/* The calls around the kernels: buffers, limits, errors and the choice of form. */
#include "base/checked.h"
#include "reference.h"

#include <fitcl/opencl.h>

START_TEST(floats_are_compared_by_their_bits)
{
    /* Two NaNs of one pattern, one of another, then +0 and -0 twice. */
    const uint32_t keys[] = {0x7fc00000, 0x7fc00000, 0x7fc00001, 0, 0x80000000, 0x80000000};
    uint32_t values[6], lengths[6], starts[6];
    fitcl_rle *rle = open_coder();
    fitcl_error error;
    for (int variant = 0; variant < 4; variant++) {
        size_t runs;
        fitcl_rle_encoding encoding =
            *FITCL_RLE_ENCODING(.key_bits = 32, .keys.host = keys, .count = 6,
                                .values.host = values, .lengths.host = lengths, .capacity = 6,
                                .policy.group_size = variant % 2 ? 1 : TEST_GROUP,
                                .policy.form =
                                    variant / 2 ? FITCL_RLE_MULTI_PASS : FITCL_RLE_SINGLE_PASS);
        assert_ok(!fitcl_rle_encode(rle, &encoding, &runs, &error), error);
        ck_assert_uint_eq(runs, 4);
        ck_assert(memcmp(values, ((uint32_t[]){0x7fc00000, 0x7fc00001, 0, 0x80000000}), 16) == 0);
        ck_assert(memcmp(lengths, ((uint32_t[]){2, 1, 1, 2}), 16) == 0);
        encoding.non_trivial = true;
        encoding.starts.host = starts;
        assert_ok(!fitcl_rle_encode(rle, &encoding, &runs, &error), error);
        ck_assert_uint_eq(runs, 2);
        ck_assert(memcmp(starts, ((uint32_t[]){0, 4}), 8) == 0);
        ck_assert(memcmp(lengths, ((uint32_t[]){2, 2}), 8) == 0);
    }
    fitcl_rle_destroy(rle);
}
END_TEST

START_TEST(too_little_capacity_reports_the_size_and_writes_no_further)
{
    enum { KEYS = 6000, RUNS = 3000 };
    uint8_t *keys = make_keys(32, KEYS, -2, 1);
    fitcl_rle *rle = open_coder();
    fitcl_error error;
    size_t count = 0;
    const size_t capacities[] = {0, 1, 777, RUNS - 1};
    uint32_t *values = test_poisoned(KEYS, 4), *lengths = test_poisoned(KEYS, 4);
    fitcl_rle_encoding encoding =
        *FITCL_RLE_ENCODING(.key_bits = 32, .keys.host = keys, .count = KEYS);
    assert_ok(!fitcl_rle_encode(rle, &encoding, &count, &error), error);
    ck_assert_uint_eq(count, RUNS);
    encoding.values.host = values;
    encoding.lengths.host = lengths;
    for (size_t i = 0; i < 2 * FITCL_COUNT_OF(capacities); i++) {
        encoding.capacity = capacities[i / 2];
        encoding.policy.group_size = i % 2 ? 1 : TEST_GROUP;
        count = 0;
        ck_assert_int_eq(fitcl_rle_encode(rle, &encoding, &count, &error), FITCL_ERROR_CAPACITY);
        ck_assert(error.needed == RUNS && count == RUNS);
        for (size_t run = encoding.capacity; run < encoding.capacity + 64; run++)
            ck_assert(values[run] == 0xa5a5a5a5 && lengths[run] == 0xa5a5a5a5);
    }
    encoding.capacity = RUNS;
    assert_ok(!fitcl_rle_encode(rle, &encoding, NULL, &error), error);
    ck_assert_int_eq(fitcl_rle_decode(rle,
                                      FITCL_RLE_DECODING(.key_bits = 32, .values.host = values,
                                                         .lengths.host = lengths, .runs = RUNS,
                                                         .keys.host = keys, .capacity = KEYS - 1),
                                      &count, &error),
                     FITCL_ERROR_CAPACITY);
    ck_assert(error.needed == KEYS && count == KEYS);
    fitcl_rle_destroy(rle);
    free(keys);
    free(values);
    free(lengths);
}
END_TEST

START_TEST(decoding_skips_empty_runs_and_refuses_too_many_keys)
{
    enum { RUNS = 5000 };
    static uint32_t lengths[RUNS] = {[3] = 2, [RUNS - 2] = 1},
                    values[RUNS] = {[3] = 7, [RUNS - 2] = 9};
    uint32_t keys[3];
    size_t count;
    fitcl_rle *rle = open_coder();
    fitcl_error error;
    fitcl_rle_decoding decoding =
        *FITCL_RLE_DECODING(.key_bits = 32, .values.host = values, .lengths.host = lengths,
                            .runs = RUNS, .keys.host = keys, .capacity = 3);
    assert_ok(!fitcl_rle_decode(rle, &decoding, &count, &error), error);
    ck_assert(memcmp(keys, ((uint32_t[]){7, 7, 9}), sizeof keys) == 0);

    decoding.keys.host = NULL;
    lengths[0] = FITCL_RLE_MAX_COUNT - 3;
    assert_ok(!fitcl_rle_decode(rle, &decoding, &count, &error), error);
    ck_assert_uint_eq(count, FITCL_RLE_MAX_COUNT);
    /* Sums that would wrap, within a block of runs and between blocks. */
    const size_t places[] = {1, 4000};
    for (size_t i = 0; i < 2; i++) {
        lengths[0] = lengths[places[i]] = 0x80000000;
        ck_assert_int_eq(fitcl_rle_decode(rle, &decoding, &count, &error), FITCL_ERROR_LIMIT);
        lengths[places[i]] = 0;
    }
    fitcl_rle_destroy(rle);
}
END_TEST

START_TEST(wrong_encodings_are_refused_by_their_cause)
{
    const uint32_t keys[64] = {0}, falling[] = {0, 40, 30, 64}, late[] = {1, 2, 3, 64};
    const uint32_t wild[] = {0, 0xfffffff0, 5, 0xffffffff};
#define WRONG(...) FITCL_RLE_ENCODING(.key_bits = 32, .keys.host = keys, __VA_ARGS__)
    const struct {
        const fitcl_rle_encoding *encoding;
        const char *message;
    } cases[] = {
        {FITCL_RLE_ENCODING(.key_bits = 4), "key_bits is 4"},
        {FITCL_RLE_ENCODING(.key_bits = 32, .count = 1), "`keys` has neither"},
        {WRONG(.count = (size_t)FITCL_RLE_MAX_COUNT + 1), "limit of 2147483647"},
        {WRONG(.count = 64, .genomes = 5), "5 genomes"},
        {WRONG(.count = 64, .segments = FITCL_RLE_ROWS, .columns = 8), "number of `genomes`"},
        {WRONG(.count = 64, .genomes = 2, .segments = FITCL_RLE_ROWS, .columns = 5), "rows of 5"},
        {WRONG(.count = 64, .genomes = 2, .segments = FITCL_RLE_COLUMNS), "rows of 0"},
        {WRONG(.count = 8, .genomes = 2, .stride = 12), "stride is 12"},
        {WRONG(.count = 8, .genomes = 2, .stride = 18), "multiple of 4"},
        {WRONG(.count = 64, .policy.window = 5000), "window is 5000"},
        {WRONG(.count = 64, .genomes = 3, .genome_offsets.host = falling), "must ascend"},
        {WRONG(.count = 64, .genomes = 3, .genome_offsets.host = late), "must ascend"},
        {WRONG(.count = 64, .genomes = 3, .genome_offsets.host = wild), "must ascend"},
        {WRONG(.count = 64, .genomes = 1, .genome_offsets.host = falling), "must ascend"},
    };
    fitcl_rle *rle = open_coder();
    fitcl_error error;
    for (unsigned group = 1; group <= TEST_GROUP; group += TEST_GROUP - 1) {
        for (size_t i = 0; i < FITCL_COUNT_OF(cases); i++) {
            fitcl_rle_encoding encoding = *cases[i].encoding;
            encoding.policy.group_size = group;
            ck_assert_int_ne(fitcl_rle_encode(rle, &encoding, NULL, &error), FITCL_OK);
            assert_contains(error.message, cases[i].message);
        }
        check_encoding(rle, WRONG(.count = 64, .policy.group_size = group));
    }
    fitcl_rle_destroy(rle);
}
END_TEST

static fitcl_buffer *upload(fitcl_rle *rle, const void *host, size_t bytes)
{
    cl_context context = NULL;
    clGetCommandQueueInfo(fitcl_rle_queue(rle), CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, (void *)host, NULL);
    ck_assert_ptr_nonnull(buffer);
    return fitcl_buffer_of(buffer);
}

START_TEST(buffers_on_the_callers_queue_make_a_round_trip)
{
    enum { KEYS = 9000, BYTES = 4 * (KEYS + 8) };
    uint8_t *keys = make_keys(32, KEYS + 8, 3, 1), *copy = test_poisoned(BYTES, 1);
    fitcl_error error;
    fitcl_rle *owner = open_coder();
    cl_command_queue queue = fitcl_rle_queue(owner);
    fitcl_devices *devices = fitcl_devices_from_queues(&queue, 1, &error);
    fitcl_rle *rle = devices ? fitcl_rle_create(FITCL_OPTIONS(.devices = devices), &error) : NULL;
    assert_ok(rle, error);
    fitcl_devices_destroy(devices);
    ck_assert_ptr_eq(fitcl_rle_queue(rle), queue);
    fitcl_buffer *buffers[] = {upload(rle, keys, BYTES), upload(rle, copy, BYTES),
                               upload(rle, copy, BYTES), upload(rle, copy, BYTES)};

    size_t runs, count;
    fitcl_rle_encoding encoding =
        *FITCL_RLE_ENCODING(.key_bits = 32, .keys = {NULL, buffers[0], 3}, .count = KEYS,
                            .values = {NULL, buffers[1], 5}, .lengths = {NULL, buffers[2], 6},
                            .capacity = KEYS);
    assert_ok(!fitcl_rle_encode(rle, &encoding, &runs, &error), error);
    const fitcl_rle_decoding *decoding =
        FITCL_RLE_DECODING(.key_bits = 32, .values = {NULL, buffers[1], 5},
                           .lengths = {NULL, buffers[2], 6}, .runs = runs,
                           .keys = {NULL, buffers[3], 7}, .capacity = KEYS);
    assert_ok(!fitcl_rle_decode(rle, decoding, &count, &error), error);
    clEnqueueReadBuffer(queue, (cl_mem)buffers[3], CL_TRUE, 0, BYTES, copy, 0, NULL, NULL);
    ck_assert_uint_eq(count, KEYS);
    ck_assert(memcmp(copy + 4 * 7, keys + 4 * 3, 4 * KEYS) == 0);

    encoding.keys.first = 9;
    ck_assert_int_eq(fitcl_rle_encode(rle, &encoding, &runs, &error), FITCL_ERROR_INVALID);
    assert_contains(error.message, "the buffer of `keys` has 36032 bytes");
    for (size_t i = 0; i < FITCL_COUNT_OF(buffers); i++)
        clReleaseMemObject((cl_mem)buffers[i]);
    fitcl_rle_destroy(rle);
    fitcl_rle_destroy(owner);
    free(keys);
    free(copy);
}
END_TEST

START_TEST(the_defaults_encode_millions_of_keys)
{
    /* Large enough for streaming stores on a CPU with up to 32 MiB of cache. */
    enum { KEYS = 4300000 };
    fitcl_error error;
    fitcl_rle *rle =
        fitcl_rle_create(FITCL_OPTIONS(.force_gpu_variant = _i, .force_staging = _i), &error);
    assert_ok(rle, error);
    const size_t count = _i ? 1 << 20 : KEYS;
    uint8_t *keys = make_keys(32, count, 2, 1);
    check_encoding(rle, FITCL_RLE_ENCODING(.key_bits = 32, .keys.host = keys, .count = count));
    const fitcl_rle_call_statistics *last = fitcl_rle_statistics(rle);
    ck_assert_int_eq(last->policy.form == FITCL_RLE_MULTI_PASS, last->device->gpu_variant);
    ck_assert_int_eq(last->policy.group_size > 1, last->device->gpu_variant);
    ck_assert_uint_lt(20 * last->scratch_bytes, 4 * count);
    fitcl_rle_destroy(rle);
    free(keys);
}
END_TEST

START_TEST(a_device_with_its_own_memory_gets_copies)
{
    fitcl_error error;
    fitcl_rle *rle = fitcl_rle_create(FITCL_OPTIONS(.force_staging = true), &error);
    assert_ok(rle, error);
    uint8_t *bits = make_keys(1, 5000, 4, 1);
    check_encoding(rle, FITCL_RLE_ENCODING(.key_bits = 1, .keys = {bits, NULL, 45}, .count = 4000,
                                           .lengths.first = 3, .genomes = 10));
    check_decoding(rle, 1, bits, 5000);
    fitcl_rle_destroy(rle);
    free(bits);
}
END_TEST

START_TEST(the_most_keys_that_are_allowed_are_encoded)
{
    uint32_t *bits = calloc(FITCL_RLE_MAX_COUNT / 32 + 1, sizeof *bits), lengths[3];
    ck_assert_ptr_nonnull(bits);
    bits[FITCL_RLE_MAX_COUNT / 32] = 1U << 29;
    fitcl_rle *rle = open_coder();
    fitcl_error error;
    size_t runs;
    const fitcl_rle_policy policy = {.form = _i ? FITCL_RLE_MULTI_PASS : FITCL_RLE_SINGLE_PASS,
                                     .group_size = _i == 2 ? TEST_GROUP : 1};
    assert_ok(!fitcl_rle_encode(
                  rle,
                  FITCL_RLE_ENCODING(.key_bits = 1, .keys.host = bits, .count = FITCL_RLE_MAX_COUNT,
                                     .lengths.host = lengths, .capacity = 3, .policy = policy),
                  &runs, &error),
              error);
    ck_assert(runs == 3 && lengths[0] == FITCL_RLE_MAX_COUNT - 2 && lengths[1] == 1 &&
              lengths[2] == 1);
    fitcl_rle_destroy(rle);
    free(bits);
}
END_TEST

void add_call_cases(Suite *suite)
{
    TCase *calls = test_case(suite, "calls", "");
    tcase_add_test(calls, floats_are_compared_by_their_bits);
    tcase_add_test(calls, too_little_capacity_reports_the_size_and_writes_no_further);
    tcase_add_test(calls, decoding_skips_empty_runs_and_refuses_too_many_keys);
    tcase_add_test(calls, wrong_encodings_are_refused_by_their_cause);
    tcase_add_test(calls, buffers_on_the_callers_queue_make_a_round_trip);
    tcase_add_test(calls, a_device_with_its_own_memory_gets_copies);
    TCase *large = test_case(suite, "large", "slow");
    tcase_add_loop_test(large, the_most_keys_that_are_allowed_are_encoded, 0, 3);
    tcase_add_loop_test(large, the_defaults_encode_millions_of_keys, 0, 2);
}
