/* A GPU's form follows the size of the batch, and timing corrects it without changing a score. */
#include "base/checked.h"
#include "evaluator/evaluator.h"
#include "pipeline/stage.h"
#include "support.h"

#include <stdio.h>

enum { GENES = 40, SMALL = 37, LARGE = 300001, TABLE = 64 };

static const char SOURCE[] = "float fitness(const unsigned char *x, int n, const float *table) {\n"
                             "    static const float steps[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};\n"
                             "    float total = 0;\n"
                             "    for (int j = 0; j < n; j++)\n"
                             "        total += table[x[j]] / steps[j % 9];\n"
                             "    return total;\n"
                             "}\n";

typedef struct scene {
    fitcl_evaluator *evaluator;
    float table[TABLE];
    unsigned char genomes[LARGE][GENES];
    float scores[LARGE];
    int duels;
    double credit; /* in place of what the clock would say */
    char warning[1000];
} scene;

static void listen(fitcl_log_level level, const char *message, void *user)
{
    scene *self = user;
    self->duels += strstr(message, "timing another") != NULL;
    if (level == FITCL_LOG_WARNING)
        snprintf(self->warning, sizeof self->warning, "%s", message);
}

static void create(scene *self)
{
    fitcl_error error;
    self->evaluator = fitcl_evaluator_from_function(
        FITCL_OPTIONS(.force_gpu_variant = true, .log = listen, .user = self),
        FITCL_FUNCTION(.source = SOURCE, .genes = GENES,
                       .data = FITCL_DATA_SETS({"table", .values = self->table, .rows = TABLE})),
        &error);
    assert_ok(self->evaluator, error);
}

static scene *open_scene(void)
{
    static scene self;
    uint64_t state = 3;
    for (size_t i = 0; i < TABLE; i++)
        self.table[i] = (float)seeded_uniform(&state, -5, 5);
    for (size_t i = 0; i < (size_t)LARGE * GENES; i++)
        self.genomes[i / GENES][i % GENES] = (unsigned char)seeded_below(&state, TABLE);
    create(&self);
    return &self;
}

static void assert_scores(scene *self, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float total = 0;
        for (int j = 0; j < GENES; j++)
            total += self->table[self->genomes[i][j]] / (float)(j % 9 + 1);
        if (self->scores[i] != total)
            ck_abort_msg("individual %zu of %zu: %g, not %g", i, count, self->scores[i], total);
    }
    memset(self->scores, 0xa5, sizeof self->scores);
}

static void evaluate(scene *self, size_t count)
{
    fitcl_error error;
    self->evaluator->credit = self->credit;
    assert_ok(!fitcl_evaluate(
                  self->evaluator,
                  FITCL_BATCH(.genomes = self->genomes, .count = count, .fitness = self->scores),
                  &error),
              error);
    assert_scores(self, count);
}

static const char *reason(const scene *self)
{
    return fitcl_evaluator_device_statistics(self->evaluator, 0)->reason;
}

START_TEST(each_size_gets_its_form_and_all_forms_see_new_data)
{
    scene *self = open_scene();
    for (int round = 0; round < 3; round++) {
        evaluate(self, SMALL);
        assert_contains(reason(self), "a team of");
        self->table[round] += 1;
        fitcl_error error;
        assert_ok(!fitcl_evaluator_set_data(self->evaluator, "table", self->table,
                                            sizeof self->table, &error),
                  error);
        evaluate(self, LARGE);
        assert_contains(reason(self), "one thread for each individual");
    }
    ck_assert_int_eq(self->duels, 0);
    ck_assert_uint_eq(self->evaluator->workers->parked_count, 1);
    fitcl_evaluator_destroy(self->evaluator);
}
END_TEST

static fitcl_resident place(scene *self, size_t count)
{
    cl_context context;
    clGetCommandQueueInfo(fitcl_evaluator_queue(self->evaluator, 0), CL_QUEUE_CONTEXT,
                          sizeof context, &context, NULL);
    return (fitcl_resident){
        .genomes =
            clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * GENES, self->genomes, NULL),
        .fitness = clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(float), NULL, NULL),
        .count = count};
}

static void enqueue(scene *self, fitcl_resident part)
{
    fitcl_error error;
    self->evaluator->credit = self->credit;
    assert_ok(!fitcl_enqueue(self->evaluator, FITCL_RESIDENTS(part), &error), error);
}

static void collect(scene *self, fitcl_resident part)
{
    clEnqueueReadBuffer(fitcl_evaluator_queue(self->evaluator, 0), part.fitness, CL_TRUE, 0,
                        part.count * sizeof(float), self->scores, 0, NULL, NULL);
    assert_scores(self, part.count);
    clReleaseMemObject(part.genomes);
    clReleaseMemObject(part.fitness);
}

START_TEST(enqueued_parts_get_their_forms_and_the_earliest_fault_is_named)
{
    scene *self = open_scene();
    const fitcl_resident small = place(self, SMALL), large = place(self, LARGE);
    self->genomes[5][7] = TABLE;
    const fitcl_resident faulty[] = {place(self, SMALL), place(self, LARGE)};
    self->genomes[5][7] = 0;
    fitcl_error error;
    enqueue(self, small);
    assert_contains(reason(self), "a team of");
    enqueue(self, large);
    assert_contains(reason(self), "one thread for each individual");
    enqueue(self, faulty[_i]);
    enqueue(self, faulty[!_i]);
    ck_assert_int_eq(fitcl_wait(self->evaluator, &error), FITCL_ERROR_FAULT);
    assert_contains(error.message, "generation 2: ");
    assert_contains(error.message, "index 64 is outside the data set `table`");
    const fitcl_resident parts[] = {small, large, faulty[0], faulty[1]};
    for (size_t i = 0; i < FITCL_COUNT_OF(parts); i++)
        clReleaseMemObject(parts[i].genomes), clReleaseMemObject(parts[i].fitness);

    const fitcl_resident sound[] = {place(self, LARGE), place(self, SMALL)};
    enqueue(self, sound[0]);
    enqueue(self, sound[1]);
    assert_ok(!fitcl_wait(self->evaluator, &error), error);
    collect(self, sound[0]);
    collect(self, sound[1]);
    fitcl_evaluator_destroy(self->evaluator);
}
END_TEST

static void score_small_batch(scene *self, bool enqueues)
{
    if (!enqueues) {
        evaluate(self, SMALL);
        return;
    }
    const fitcl_resident part = place(self, SMALL);
    fitcl_error error;
    enqueue(self, part);
    assert_ok(!fitcl_wait(self->evaluator, &error), error);
    collect(self, part);
}

START_TEST(rivals_are_timed_once_they_are_paid_for_and_the_outcome_is_cached)
{
    setenv("FITCL_CACHE", "on", 1);
    setenv("XDG_CACHE_HOME", test_temporary("cache"), 1);
    scene *self = open_scene();
    score_small_batch(self, _i);
    ck_assert_int_eq(self->duels, 0);
    self->credit = 3600;
    score_small_batch(self, _i);
    const int duels = self->duels;
    ck_assert_int_gt(duels, 0);
    ck_assert_str_eq(self->warning, "");
    ck_assert_uint_eq(fitcl_evaluator_statistics(self->evaluator)->generation, 1);
    ck_assert_uint_eq(fitcl_evaluator_statistics(self->evaluator)->evaluated, SMALL);
    score_small_batch(self, _i);
    char chosen[200];
    snprintf(chosen, sizeof chosen, "%s", reason(self));
    fitcl_evaluator_destroy(self->evaluator);

    create(self);
    for (int round = 0; round < 2; round++) {
        score_small_batch(self, _i);
        self->credit = 3600;
    }
    ck_assert_int_eq(self->duels, duels);
    ck_assert_str_eq(reason(self), chosen);
    fitcl_evaluator_destroy(self->evaluator);
}
END_TEST

/* Three ways that ought to agree. The one that is preferred is wrong for individual 9. */
static fitcl_status specialize_wrongly(fitcl_target *target, void *user, fitcl_error *error)
{
    (void)user;
    static const int64_t ways[] = {0, 1, 2};
    int64_t way = fitcl_target_choose(target, "way", 2, ways, FITCL_COUNT_OF(ways));
    fitcl_target_note_plainest(target, "way", 0);
    fitcl_target_doubt(target, "way", 1);
    fitcl_target_follow_size(target, UINT64_MAX);
    return fitcl_target_build(
        target,
        FITCL_STAGES(
            {.kernel = "score",
             .source = "kernel void score(uint count, global float *out) {\n"
                       "    size_t i = get_global_id(0);\n"
                       "    if (i < count) out[i] = i == 9 ? WAY == 2 : i == 3 ? NAN : 0;\n"
                       "}\n",
             .defines = FITCL_DEFINES({"WAY", .value = way}),
             .arguments = FITCL_ARGUMENTS(FITCL_ARG("count", FITCL_COUNT),
                                          FITCL_ARG("out", FITCL_RESULT, .type = FITCL_F32))}),
        error);
}

START_TEST(rivals_that_disagree_are_reported_and_the_plainest_stays)
{
    setenv("FITCL_CACHE", "on", 1);
    setenv("XDG_CACHE_HOME", test_temporary("cache"), 1);
    static scene seen;
    static const float expected[][3] = {{1, 0, 0}, {0, 0, 0}};
    for (size_t life = 0; life < 2; life++) {
        fitcl_error error;
        fitcl_evaluator *evaluator = fitcl_evaluator_create(
            FITCL_OPTIONS(.log = listen, .user = &seen, .expected_seconds = 3600),
            FITCL_DESCRIPTOR(.genes = 1, .specialize = specialize_wrongly), &error);
        assert_ok(evaluator, error);
        for (size_t batch = 0; batch < 3; batch++) {
            assert_ok(!fitcl_evaluate(evaluator,
                                      FITCL_BATCH(.genomes = seen.genomes,
                                                  .count = batch < 2 ? SMALL : 5000,
                                                  .fitness = seen.scores),
                                      &error),
                      error);
            ck_assert(seen.scores[9] == expected[life][batch]);
        }
        fitcl_evaluator_destroy(evaluator);
    }
    ck_assert_int_eq(seen.duels, 1);
    assert_contains(seen.warning, "with way = 2 and 1, individual 9 gets different scores");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *sizes = test_case(suite, "sizes", "");
    tcase_add_test(sizes, each_size_gets_its_form_and_all_forms_see_new_data);
    tcase_add_loop_test(sizes, enqueued_parts_get_their_forms_and_the_earliest_fault_is_named, 0,
                        2);
    tcase_add_loop_test(sizes, rivals_are_timed_once_they_are_paid_for_and_the_outcome_is_cached, 0,
                        2);
    tcase_add_test(sizes, rivals_that_disagree_are_reported_and_the_plainest_stays);
}
