/* Populations that stay on their devices. */
#include "base/checked.h"
#include "support.h"

#include <fitcl/opencl.h>

enum { GENES = 3, MOST_PARTS = 16 };

static const char SOURCE[] = "#define FIT_COLUMNS 2\n"
                             "void fitness(const int *x, int n, float *s) {\n"
                             "    static const int weights[] = {1, 10, 100, 1000};\n"
                             "    s[0] = x[0] * weights[x[1]] + x[2];\n"
                             "    s[1] = fit_uniform(x, 0);\n"
                             "}\n";

static fitcl_evaluator *create(const fitcl_options *options)
{
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        options, FITCL_FUNCTION(.source = SOURCE, .genes = GENES), &error);
    assert_ok(evaluator, error);
    return evaluator;
}

static int *make_genomes(size_t count)
{
    int *genomes = test_poisoned(count * GENES, sizeof *genomes);
    uint64_t state = count;
    for (size_t i = 0; i < count * GENES; i++)
        genomes[i] = (int)seeded_below(&state, 4);
    return genomes;
}

static fitcl_resident place(const fitcl_evaluator *evaluator, size_t device, int *genomes,
                            size_t first, size_t count)
{
    cl_context context;
    clGetCommandQueueInfo(fitcl_evaluator_queue(evaluator, device), CL_QUEUE_CONTEXT,
                          sizeof context, &context, NULL);
    float *poison = test_poisoned(2 * count, sizeof *poison);
    const fitcl_resident part = {
        device,
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * GENES * sizeof(int),
                       genomes + first * GENES, NULL),
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 2 * count * sizeof(float), poison, NULL),
        count, first};
    free(poison);
    return part;
}

static void release(const fitcl_resident *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        clReleaseMemObject(parts[i].genomes);
        clReleaseMemObject(parts[i].fitness);
    }
}

/* Two parts of unequal size on each device, the larger one second. */
static void assert_scores_like_the_host(const fitcl_options *options, size_t unit)
{
    fitcl_evaluator *evaluator = create(options);
    const size_t count =
                     2 * fitcl_min(fitcl_evaluator_statistics(evaluator)->devices, MOST_PARTS / 2),
                 total = count / 2 * (3 * unit + 1);
    int *genomes = make_genomes(total);
    float *scores = test_poisoned(2 * total, sizeof *scores),
          *expected = test_poisoned(2 * total, sizeof *scores);
    fitcl_resident parts[MOST_PARTS];
    for (size_t i = 0, first = 0; i < count; first += parts[i++].count)
        parts[i] = place(evaluator, i / 2, genomes, first, i % 2 ? 2 * unit + 1 : unit);

    fitcl_error error;
    fitcl_evaluator_set_generation(evaluator, 40);
    for (int generation = 40; generation <= 42; generation++)
        assert_ok(!fitcl_enqueue(evaluator, (fitcl_residents)FITCL_LIST(parts, count), &error),
                  error);
    for (size_t i = 0; i < count; i++)
        clEnqueueReadBuffer(fitcl_evaluator_queue(evaluator, i / 2), parts[i].fitness, CL_FALSE, 0,
                            2 * parts[i].count * sizeof *scores, scores + 2 * parts[i].first, 0,
                            NULL, NULL);
    while (!fitcl_poll(evaluator))
        continue;
    assert_ok(!fitcl_wait(evaluator, &error), error);
    const fitcl_statistics *statistics = fitcl_evaluator_statistics(evaluator);
    ck_assert(statistics->generation == 42 && statistics->evaluated == 3 * total);

    fitcl_evaluator_set_generation(evaluator, 42);
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = genomes, .count = total, .fitness = expected),
                              &error),
              error);
    static const int weights[] = {1, 10, 100, 1000};
    for (size_t i = 0; i < total; i++) {
        const int *x = genomes + i * GENES;
        if (scores[2 * i] != (float)(x[0] * weights[x[1]] + x[2]) ||
            scores[2 * i + 1] != expected[2 * i + 1])
            ck_abort_msg("individual %zu scores %g and %g", i, scores[2 * i], scores[2 * i + 1]);
    }
    release(parts, count);
    free(expected);
    free(scores);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}

START_TEST(parts_score_as_the_whole_population_does)
{
    assert_scores_like_the_host(
        FITCL_OPTIONS(.seed = 3, .force_staging = _i == 1, .memory_limit = _i ? 20000 : 0), 2003);
}
END_TEST

START_TEST(tiny_parts_do_too)
{
    assert_scores_like_the_host(NULL, 5);
}
END_TEST

START_TEST(a_failed_guard_shows_at_the_wait_with_its_generation)
{
    enum { COUNT = 700, FIRST = 50 };
    fitcl_evaluator *evaluator = create(FITCL_OPTIONS(.force_staging = _i));
    int *genomes = make_genomes(FIRST + COUNT);
    fitcl_resident parts[3] = {place(evaluator, 0, genomes, FIRST, COUNT)};
    genomes[654 * GENES + 1] = 4;
    parts[1] = place(evaluator, 0, genomes, FIRST, COUNT);
    genomes[60 * GENES + 1] = 9;
    parts[2] = place(evaluator, 0, genomes, FIRST, COUNT);
    fitcl_error error;
    for (int generation = 0; generation < 600; generation++)
        assert_ok(!fitcl_enqueue(evaluator,
                                 FITCL_RESIDENTS(parts[(generation >= 555) + (generation > 555)]),
                                 &error),
                  error);
    ck_assert_int_eq(fitcl_wait(evaluator, &error), FITCL_ERROR_FAULT);
    assert_contains(error.message, "generation 555: ");
    assert_contains(error.message,
                    ":4: index 4 is outside `weights`, which has length 4, for individual 654 ");
    assert_ok(!fitcl_enqueue(evaluator, FITCL_RESIDENTS(parts[0]), &error) &&
                  !fitcl_wait(evaluator, &error),
              error);
    /* Destroying waits too. */
    assert_ok(!fitcl_enqueue(evaluator, FITCL_RESIDENTS(parts[1]), &error), error);
    release(parts, 3);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(each_generation_reads_its_own_data)
{
    enum { COUNT = 100, GENERATIONS = 20 };
    float bonus = 0, scores[GENERATIONS];
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        NULL,
        FITCL_DESCRIPTOR(.source = "kernel void add(global const float *bonus, uint count, uint "
                                   "generation, global float *scores)"
                                   "{ if (get_global_id(0) < count) scores[get_global_id(0)] = "
                                   "*bonus + generation; }",
                         .genes = GENES,
                         .stages = FITCL_STAGES(
                             {.kernel = "add",
                              .arguments = FITCL_ARGUMENTS(
                                  FITCL_ARG("bonus", FITCL_GENERATION_DATA, .type = FITCL_F32,
                                            .values = &bonus, .size.fixed = 1),
                                  FITCL_ARG("count", FITCL_COUNT),
                                  FITCL_ARG("generation", FITCL_GENERATION),
                                  FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_F32))})),
        &error);
    assert_ok(evaluator, error);
    int *genomes = make_genomes(COUNT);
    const fitcl_resident part = place(evaluator, 0, genomes, 0, COUNT);
    for (int generation = 0; generation < GENERATIONS; generation++) {
        bonus = 100.0f * (float)generation;
        assert_ok(!fitcl_enqueue(evaluator, FITCL_RESIDENTS(part), &error), error);
        clEnqueueReadBuffer(fitcl_evaluator_queue(evaluator, 0), part.fitness, CL_FALSE,
                            (COUNT - 1) * sizeof(float), sizeof(float), &scores[generation], 0,
                            NULL, NULL);
    }
    assert_ok(!fitcl_wait(evaluator, &error), error);
    for (int generation = 0; generation < GENERATIONS; generation++)
        ck_assert_float_eq(scores[generation], 101.0f * (float)generation);
    release(&part, 1);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_wrong_part_is_refused_and_enqueues_nothing)
{
    fitcl_evaluator *evaluator = create(NULL);
    int *genomes = make_genomes(10);
    const fitcl_resident good = place(evaluator, 0, genomes, 0, 10);
    const struct {
        fitcl_resident part;
        const char *cause;
    } wrong[] = {
        {{99, good.genomes, good.fitness, 10, 0}, "part 1: device 99 is not in use"},
        {{0, good.genomes, NULL, 10, 0}, "needs `genomes` and `fitness`"},
        {{0, good.genomes, good.fitness, 11, 0}, "has 120 bytes, and needs 132"},
        {{0, good.genomes, good.fitness, 10, UINT32_MAX}, "beyond the limit"},
    };
    fitcl_error error;
    for (size_t i = 0; i < FITCL_COUNT_OF(wrong); i++) {
        ck_assert_int_ne(fitcl_enqueue(evaluator, FITCL_RESIDENTS(good, wrong[i].part), &error),
                         FITCL_OK);
        assert_contains(error.message, wrong[i].cause);
        ck_assert_int_eq(fitcl_wait(evaluator, &error), FITCL_ERROR_INVALID);
    }
    assert_ok(!fitcl_enqueue(evaluator, FITCL_RESIDENTS(good, {.count = 0}), &error), error);
    float scores[20];
    ck_assert_int_eq(fitcl_submit(evaluator,
                                  FITCL_BATCH(.genomes = genomes, .count = 10, .fitness = scores),
                                  &error),
                     FITCL_ERROR_INVALID);
    assert_contains(error.message, "call fitcl_wait first");
    fitcl_evaluator_destroy(evaluator);

    evaluator = create(FITCL_OPTIONS(.non_finite = FITCL_NON_FINITE_FAIL));
    ck_assert_int_eq(fitcl_enqueue(evaluator, FITCL_RESIDENTS(good), &error), FITCL_ERROR_INVALID);
    assert_contains(error.message, "run on the host");
    ck_assert_ptr_null(fitcl_evaluator_allocate(evaluator, SIZE_MAX, &error));
    ck_assert_int_eq(fitcl_enqueue(NULL, FITCL_RESIDENTS(good), &error), FITCL_ERROR_INVALID);
    release(&good, 1);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "parts", "split"),
                        parts_score_as_the_whole_population_does, 0, 3);
    tcase_add_test(test_case(suite, "tiny", "grind"), tiny_parts_do_too);
    TCase *calls = test_case(suite, "calls", "");
    tcase_add_loop_test(calls, a_failed_guard_shows_at_the_wait_with_its_generation, 0, 2);
    tcase_add_test(calls, each_generation_reads_its_own_data);
    tcase_add_test(calls, a_wrong_part_is_refused_and_enqueues_nothing);
}
