/* How host arrays reach a GPU and come back, by the stand-in's counts. */
#include "checksum.h"
#include "stand_in.h"

#include <fitcl/rle.h>

enum { PIECE_BYTES = 4 << 20 };
static stand_in_gpu *const gpu = stand_in.gpus;

/* Each GPU gets more than its pieces hold at once, and many genomes lie across two pieces. */
START_TEST(index_lists_and_pointers_reach_several_gpus_through_pinned_pieces)
{
    enum { GENES = 1001, COUNT = 24001, GPUS = 2 };
    setenv("STAND_IN_GPUS", "2", 1);
    fitcl_evaluator *evaluator =
        checksum_evaluator(FITCL_OPTIONS(.weights = (double[GPUS]){1, 1}), FITCL_I16, GENES);
    population made = population_make(FITCL_I16, GENES, COUNT, 2, 1);
    static uint32_t indices[COUNT];
    static const void *pointers[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        indices[i] = (uint32_t)(i * 7919 % COUNT);
        pointers[i] = made.genomes + i * made.stride;
    }
    fitcl_error error;
    assert_ok(!fitcl_evaluate(evaluator, BATCH_OF(made, .indices = indices, .index_count = COUNT),
                              &error),
              error);
    population_check(&made);
    population_poison(&made);
    assert_ok(
        !fitcl_evaluate(evaluator,
                        FITCL_BATCH(.pointers = pointers, .count = COUNT, .fitness = made.scores),
                        &error),
        error);
    population_check(&made);
    ck_assert_uint_eq(gpu[0].bytes + gpu[1].bytes,
                      2 * COUNT * (GENES * sizeof(int16_t) + CHECKSUM_COLUMNS * sizeof(int64_t)));
    for (size_t i = 0; i < GPUS; i++)
        ck_assert(!gpu[i].pageable_bytes && gpu[i].largest_transfer == PIECE_BYTES);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

/* 16 MiB of these are 8,192 genomes. The stand-in has 20 compute units. */
START_TEST(a_slice_of_long_genomes_fills_the_gpu_and_no_more)
{
    enum { GENES = 2048, COUNT = 50000, FULL = 20 * 1024 };
    fitcl_error error;
    fitcl_evaluator *evaluator =
        _i ? checksum_try(NULL, FITCL_U8, GENES, NULL, &error)
           : fitcl_evaluator_from_function(
                 NULL,
                 FITCL_FUNCTION(.source = "int fitness(const char *x) { return x[0] + x[2047]; }",
                                .genes = GENES),
                 &error);
    assert_ok(evaluator, error);
    char *genomes = calloc(COUNT, GENES);
    int64_t *scores = test_poisoned(COUNT, CHECKSUM_COLUMNS * sizeof *scores);
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = scores),
                              &error),
              error);
    ck_assert_uint_eq(gpu->largest_launch, FULL);
    ck_assert_uint_gt(gpu->early_bytes, gpu->bytes / 2);
    free(genomes);
    free(scores);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(run_lengths_of_host_arrays_go_through_pinned_pieces)
{
    enum { COUNT = 2400001 };
    uint64_t seed = 3, *keys = test_poisoned(COUNT, sizeof *keys),
             *values = test_poisoned(COUNT, sizeof *values),
             *decoded = test_poisoned(COUNT, sizeof *decoded);
    uint32_t *lengths = test_poisoned(COUNT, sizeof *lengths);
    for (size_t i = 0; i < COUNT; i++)
        keys[i] = seeded_below(&seed, 20);
    fitcl_error error;
    fitcl_rle *coder = fitcl_rle_create(NULL, &error);
    assert_ok(coder, error);
    size_t runs, buffers = 0;
    for (int round = 0; round < 2; round++) {
        buffers = gpu->buffers;
        assert_ok(!fitcl_rle_encode(coder,
                                    FITCL_RLE_ENCODING(.key_bits = 64, .keys.host = keys,
                                                       .count = COUNT, .values.host = values,
                                                       .lengths.host = lengths, .capacity = COUNT),
                                    &runs, &error),
                  error);
    }
    ck_assert_uint_eq(gpu->buffers, buffers);
    size_t right = 0;
    for (size_t begin = 0, end = 0; begin < COUNT; begin = end, right++) {
        while (end < COUNT && keys[end] == keys[begin])
            end++;
        if (values[right] != keys[begin] || lengths[right] != end - begin)
            break;
    }
    ck_assert(right == runs && runs * sizeof *values > (size_t)4 * PIECE_BYTES);
    assert_ok(!fitcl_rle_decode(coder,
                                FITCL_RLE_DECODING(.key_bits = 64, .values.host = values,
                                                   .lengths.host = lengths, .runs = runs,
                                                   .keys.host = decoded, .capacity = COUNT),
                                NULL, &error),
              error);
    ck_assert(memcmp(decoded, keys, COUNT * sizeof *keys) == 0);
    ck_assert_uint_lt(gpu->pageable_bytes, 1000);
    ck_assert(gpu->largest_transfer == PIECE_BYTES && !gpu->profiled_commands);
    fitcl_rle_destroy(coder);
    free(keys);
    free(values);
    free(decoded);
    free(lengths);
}
END_TEST

void add_tests(Suite *suite)
{
    if (!test_is_on_pocl("the stand-in for GPUs"))
        return;
    TCase *uploads = test_case(suite, "uploads", "");
    tcase_add_test(uploads, index_lists_and_pointers_reach_several_gpus_through_pinned_pieces);
    tcase_add_loop_test(uploads, a_slice_of_long_genomes_fills_the_gpu_and_no_more, 0, 2);
    tcase_add_test(uploads, run_lengths_of_host_arrays_go_through_pinned_pieces);
}
