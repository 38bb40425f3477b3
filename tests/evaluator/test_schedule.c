/* Who scores what, and in how many slices. */
#include "checksum.h"

#include "evaluator/evaluator.h"

#include <math.h>
#include <sys/mman.h>

START_TEST(devices_that_share_by_pace_finish_together)
{
    const fitcl_pace paces[] = {{.rate = 4000, .latency = 0.01},
                                {.rate = 1000, .latency = 0.1},
                                {.rate = 0},
                                {.rate = 1e6, .latency = 5}};
    double shares[4];
    /* 4000 (t - 0.01) + 1000 (t - 0.1) = 4860 gives t = 1. */
    ck_assert_double_eq_tol(fitcl_split_by_pace(paces, 4, 4860, shares), 1, 1e-9);
    ck_assert(fabs(shares[0] - 3960) < 1e-6 && fabs(shares[1] - 900) < 1e-6 && shares[2] == 0 &&
              shares[3] == 0);
    fitcl_split_by_pace(paces, 4, 100, shares);
    ck_assert(fabs(shares[0] - 100) < 1e-6 && shares[1] == 0);
}
END_TEST

START_TEST(a_pace_follows_the_device_and_forgets_a_disturbance)
{
    fitcl_pace pace = {0};
    fitcl_pace_record(&pace, 1000, 3.0, 0.01); /* three seconds of compiling */
    ck_assert_double_eq_tol(pace.rate, 1e5, 1);
    for (int i = 0; i < 30; i++)
        fitcl_pace_record(&pace, 1000, 0.0401, 0.04);
    ck_assert_double_eq_tol(pace.rate, 2.5e4, 100);
    fitcl_pace_record(&pace, 1000, 9, 0.04);
    fitcl_pace_record(&pace, 1000, 0.0401, 0.04);
    ck_assert_double_eq_tol(pace.rate, 2.5e4, 100);
}
END_TEST

static fitcl_evaluator *on_two_devices(fitcl_options options)
{
    setenv("POCL_DEVICES", "pthread pthread", 1);
    fitcl_devices *pair = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "0,1"), NULL);
    ck_assert_ptr_nonnull(pair);
    options.devices = pair;
    fitcl_evaluator *evaluator = checksum_evaluator(&options, FITCL_I32, 8);
    fitcl_devices_destroy(pair);
    return evaluator;
}

static size_t share_of(const fitcl_evaluator *evaluator, size_t device)
{
    return fitcl_evaluator_device_statistics(evaluator, device)->individuals;
}

START_TEST(fixed_weights_decide_the_shares)
{
    const double weights[][2] = {{3, 1}, {0, 2}};
    fitcl_evaluator *evaluator = on_two_devices(*FITCL_OPTIONS(.weights = weights[_i]));
    population made = population_make(FITCL_I32, 8, 1000, 0, 1);
    for (int generation = 0; generation < 3; generation++) {
        population_score(evaluator, &made);
        ck_assert_uint_eq(share_of(evaluator, 0), _i ? 0 : 750);
    }
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_device_that_would_slow_a_small_batch_gets_none_until_it_is_tried_again)
{
    fitcl_evaluator *evaluator = on_two_devices(*FITCL_OPTIONS(.seed = 0));
    population made = population_make(FITCL_I32, 8, 64, 0, 1);
    size_t tries = 0;
    for (int generation = 0; generation < 200; generation++) {
        /* Made-up measurements keep the clock out of this test. */
        evaluator->workers[0].scorer.pace = (fitcl_pace){.rate = 1e6, .latency = 2e-4};
        evaluator->workers[1].scorer.pace = (fitcl_pace){.rate = 1e6, .latency = 2e-5};
        population_score(evaluator, &made);
        ck_assert(generation > 100 || share_of(evaluator, 0) == 0);
        tries += share_of(evaluator, 0) > 0;
    }
    ck_assert_uint_eq(tries, 1);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(batches_of_one_measure_every_device)
{
    fitcl_evaluator *evaluator = on_two_devices(*FITCL_OPTIONS(.seed = 0));
    population made = population_make(FITCL_I32, 8, 1, 0, 1);
    for (int generation = 0; generation < 2; generation++)
        population_score(evaluator, &made);
    ck_assert(evaluator->workers[0].scorer.pace.rate > 0 &&
              evaluator->workers[1].scorer.pace.rate > 0);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(ragged_genomes_are_shared_by_length)
{
    const size_t before[] = {0, 99, 99, 99, 100, 102, 194};
    const fitcl_job job = {.total = 6, .genes_before = before};
    const fitcl_range all = {0, 6};
    ck_assert_uint_eq(fitcl_job_cut(&job, all, fitcl_job_work(&job, all) / 2), 1);
}
END_TEST

START_TEST(a_population_streams_through_a_memory_limit)
{
    enum { LIMIT = 64 << 10 };
    fitcl_evaluator *evaluator = checksum_evaluator(
        FITCL_OPTIONS(.memory_limit = LIMIT, .force_staging = _i), FITCL_I32, 100);
    population made = population_make(FITCL_I32, 100, 5003, 0, 1);
    population_score(evaluator, &made);
    ck_assert_uint_ge(fitcl_evaluator_statistics(evaluator)->chunks, 5003 * 400 / LIMIT);
    for (size_t i = 0; fitcl_evaluator_device_statistics(evaluator, i); i++)
        ck_assert_uint_le(fitcl_evaluator_device_statistics(evaluator, i)->allocated_bytes, LIMIT);
    fitcl_evaluator_destroy(evaluator);

    fitcl_error error;
    evaluator = checksum_evaluator(FITCL_OPTIONS(.memory_limit = 300), FITCL_I32, 100);
    ck_assert_int_eq(fitcl_evaluate(evaluator, BATCH_OF(made, .indices = NULL), &error),
                     FITCL_ERROR_LIMIT);
    assert_contains(error.message, "above the memory limit of 300");
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_gpus_launch_has_at_most_two_to_the_31_work_items_in_a_row)
{
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        FITCL_OPTIONS(.force_gpu_variant = true),
        FITCL_DESCRIPTOR(.source = "kernel void wide(global float *scores) {}", .genes = 1,
                         .stages = FITCL_STAGES({
                             .kernel = "wide",
                             .work = FITCL_WORK(.extent = {1, {1 << 21}}),
                             .arguments = FITCL_ARGUMENTS(
                                 FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_F32)),
                         })),
        &error);
    assert_ok(evaluator, error);
    char plan[4096];
    fitcl_evaluator_describe(evaluator, 100000, plan, sizeof plan);
    assert_contains(plan, "of up to 1024;");
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(launches_are_cut_to_the_time_limit)
{
    fitcl_evaluator *evaluator =
        checksum_evaluator(FITCL_OPTIONS(.launch_seconds = 1e-9), FITCL_I32, 4);
    size_t wave = evaluator->workers[0].pipeline->least_wave;
    population made = population_make(FITCL_I32, 4, 10 * wave * evaluator->device_count, 0, 1);
    population_score(evaluator, &made);
    population_score(evaluator, &made);
    ck_assert_uint_ge(fitcl_evaluator_statistics(evaluator)->chunks, 10);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_population_above_four_gibibytes_is_scored)
{
    /* Pages that are never written take no memory. */
    enum { GENES = 1 << 16, COUNT = 17000 };
    population made = {
        FITCL_I32, GENES, COUNT, GENES * sizeof(int32_t), NULL, test_poisoned(COUNT, 24)};
    made.genomes = mmap(NULL, COUNT * made.stride, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ck_assert(made.genomes != MAP_FAILED);
    for (int32_t i = 0; i < COUNT; i++)
        ((int32_t *)(made.genomes + (size_t)i * made.stride))[1] = i;
    fitcl_evaluator *evaluator =
        checksum_evaluator(FITCL_OPTIONS(.force_staging = _i), FITCL_I32, GENES);
    fitcl_error error;
    assert_ok(!fitcl_evaluate(evaluator, BATCH_OF(made, .indices = NULL), &error), error);
    for (int64_t i = 0; i < COUNT; i++)
        ck_assert_int_eq(made.scores[CHECKSUM_COLUMNS * i], 2 * i);
    fitcl_evaluator_destroy(evaluator);
    munmap(made.genomes, COUNT * made.stride);
    free(made.scores);
}
END_TEST

START_TEST(duplicates_are_scored_once)
{
    const fitcl_type type = _i ? FITCL_BIT : FITCL_I32;
    fitcl_evaluator *evaluator =
        checksum_evaluator(FITCL_OPTIONS(.remove_duplicates = true), type, 64);
    population made = population_make(type, 64, 999, 4, 1);
    for (size_t i = 0; i < made.count; i++) {
        /* 111 genomes that differ only in their last element. */
        char *genome = memmove(made.genomes + i * made.stride, made.genomes, made.stride - 4);
        memcpy(genome + made.stride - 8, &(uint32_t){(uint32_t)(i % 111)}, 4);
    }
    population_score(evaluator, &made);
    const fitcl_statistics *statistics = fitcl_evaluator_statistics(evaluator);
    ck_assert(statistics->individuals == 999 && statistics->evaluated == 111);
    population_free(&made);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(genomes_whose_hashes_collide_are_told_apart)
{
    /* Among this many, some pairs share the 32 bits of hash that the table keeps. */
    enum { COUNT = 1 << 20 };
    uint32_t *genomes = test_poisoned(COUNT, sizeof *genomes);
    for (uint32_t i = 0; i < COUNT; i++)
        genomes[i] = i;
    fitcl_job job = {.descriptor = FITCL_DESCRIPTOR(.gene_type = FITCL_BIT, .genes = 32),
                     .batch = {.genomes = genomes, .stride = 4},
                     .total = COUNT,
                     .genome_bytes = 4};
    ck_assert(!fitcl_job_remove_duplicates(&job, NULL) && job.total == COUNT);
    /* Bits beyond the last gene do not count. */
    job.descriptor = FITCL_DESCRIPTOR(.gene_type = FITCL_BIT, .genes = 5);
    ck_assert(!fitcl_job_remove_duplicates(&job, NULL) && job.total == 32);
    fitcl_job_free(&job);
    free(genomes);
}
END_TEST

START_TEST(four_devices_survive_two_hundred_batches_of_varying_size)
{
    setenv("POCL_DEVICES", "pthread pthread pthread pthread", 1);
    fitcl_devices *devices = fitcl_devices_find(NULL, NULL);
    double weights[256];
    for (size_t i = 0; i < 256; i++)
        weights[i] = (double)(i + 1);
    fitcl_evaluator *evaluator = checksum_evaluator(
        FITCL_OPTIONS(.devices = devices, .weights = _i ? weights : NULL), FITCL_I32, 3);
    uint64_t seed = 9;
    for (size_t round = 0; round < 200; round++) {
        population made =
            population_make(FITCL_I32, 3, 1 + seeded_below(&seed, 100 * (round + 1)), 0, round);
        population_score(evaluator, &made);
        population_free(&made);
    }
    fitcl_evaluator_destroy(evaluator);
    fitcl_devices_destroy(devices);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *shares = test_case(suite, "shares", "");
    tcase_add_test(shares, devices_that_share_by_pace_finish_together);
    tcase_add_test(shares, a_pace_follows_the_device_and_forgets_a_disturbance);
    if (test_can_multiply_devices("shares of two devices")) {
        tcase_add_loop_test(shares, fixed_weights_decide_the_shares, 0, 2);
        tcase_add_test(shares,
                       a_device_that_would_slow_a_small_batch_gets_none_until_it_is_tried_again);
        tcase_add_test(shares, batches_of_one_measure_every_device);
    }
    tcase_add_test(shares, a_gpus_launch_has_at_most_two_to_the_31_work_items_in_a_row);
    tcase_add_test(shares, ragged_genomes_are_shared_by_length);
    tcase_add_test(shares, genomes_whose_hashes_collide_are_told_apart);
    tcase_add_loop_test(shares, four_devices_survive_two_hundred_batches_of_varying_size, 0, 2);

    TCase *slices = test_case(suite, "slices", "split threads");
    tcase_add_loop_test(slices, a_population_streams_through_a_memory_limit, 0, 2);
    tcase_add_test(slices, launches_are_cut_to_the_time_limit);
    tcase_add_loop_test(slices, duplicates_are_scored_once, 0, 2);

    tcase_add_loop_test(test_case(suite, "huge", "slow"),
                        a_population_above_four_gibibytes_is_scored, 0, 2);
}
