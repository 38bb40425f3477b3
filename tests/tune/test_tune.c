/* The tuner on a real device. The search itself is judged in test_search.c. */
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { COUNT = 37, FAST = 1, SLOW = 2, WRONG = 3, UNBUILDABLE = 4 };

/* The strategy is a scalar, so that all of them share one compiled program. */
static const char source[] =
    "kernel void triple(global const uint *genomes, uint count, int strategy, global uint *out) {\n"
    "    if (get_global_id(0) < count)\n"
    "        out[get_global_id(0)] = 3 * genomes[get_global_id(0)] + (strategy == 3);\n"
    "}\n";

typedef struct subject {
    int64_t strategy; /* of the last build that succeeded */
    fitcl_evaluator *evaluator;
    bool cancel_others; /* cancels any evaluation that is not SLOW */
    uint32_t genomes[COUNT];
    char trials[1024];
    size_t winners;
} subject;

/* Sleeping makes SLOW the loser by far, however busy the machine is. */
static fitcl_status load_strategy(const fitcl_slice *slice, void *destination, size_t bytes,
                                  void *user, fitcl_error *error)
{
    (void)slice, (void)bytes;
    subject *self = user;
    if (self->strategy == SLOW)
        nanosleep(&(struct timespec){.tv_nsec = 150000000}, NULL);
    else if (self->cancel_others)
        return fitcl_fail(error, FITCL_ERROR_CANCELLED, "cancelled");
    *(int32_t *)destination = (int32_t)self->strategy;
    return FITCL_OK;
}

static fitcl_status specialize(fitcl_target *target, void *user, fitcl_error *error)
{
    static const int64_t strategies[] = {FAST, SLOW, WRONG, UNBUILDABLE};
    subject *self = user;
    int64_t strategy = fitcl_target_choose(target, "strategy", SLOW, strategies, 4);
    if (strategy == UNBUILDABLE)
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED, "no such luck");
    self->strategy = strategy;
    fitcl_arguments arguments = FITCL_ARGUMENTS(
        FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("count", FITCL_COUNT),
        FITCL_ARG("strategy", FITCL_SCALAR, .type = FITCL_I32, .load = load_strategy, .user = self),
        FITCL_ARG("out", FITCL_RESULT, .type = FITCL_U32));
    return fitcl_target_build(target,
                              FITCL_STAGES({.kernel = "triple",
                                            .work = FITCL_WORK(.group = fitcl_grid_1d(4)),
                                            .arguments = arguments}),
                              error);
}

static void open_subject(subject *self)
{
    *self = (subject){0};
    for (uint32_t at = 0; at < COUNT; at++)
        self->genomes[at] = at * at;
    fitcl_error error;
    self->evaluator =
        fitcl_evaluator_create(NULL,
                               FITCL_DESCRIPTOR(.source = source, .gene_type = FITCL_U32,
                                                .genes = 1, .specialize = specialize, .user = self),
                               &error);
    assert_ok(self->evaluator, error);
}

static void record_trial(const fitcl_trial *trial, void *user)
{
    subject *self = user;
    size_t length = strlen(self->trials);
    snprintf(self->trials + length, sizeof self->trials - length, "%.10s%s%s%s%s\n",
             trial->settings, trial->untuned ? " untuned" : "",
             trial->remembered ? " remembered" : "", trial->rejected ? ": " : "",
             trial->rejected ? trial->rejected : "");
    self->winners += trial->winner;
}

static fitcl_status tune(subject *self, double seconds, fitcl_error *error)
{
    return fitcl_tune(self->evaluator, FITCL_BATCH(.genomes = self->genomes, .count = COUNT),
                      FITCL_TUNING(.seconds = seconds, .report = record_trial, .user = self),
                      error);
}

static void assert_scores_and_close(subject *self)
{
    uint32_t scores[COUNT] = {0};
    fitcl_error error;
    const fitcl_batch *batch =
        FITCL_BATCH(.genomes = self->genomes, .count = COUNT, .fitness = scores);
    assert_ok(!fitcl_evaluate(self->evaluator, batch, &error), error);
    for (uint32_t at = 0; at < COUNT; at++)
        ck_assert_uint_eq(scores[at], 3 * at * at);
    ck_assert_uint_eq(fitcl_evaluator_statistics(self->evaluator)->generation, 0);
    fitcl_evaluator_destroy(self->evaluator);
}

/* Winners must not outlive a test, but PoCL's compiled kernels may. */
static void use_an_empty_cache(void)
{
    const char *shared = getenv("XDG_CACHE_HOME");
    char folder[4096];
    if (shared && snprintf(folder, sizeof folder, "%s/pocl/kcache", shared) > 0)
        setenv("POCL_CACHE_DIR", folder, 0);
    setenv("XDG_CACHE_HOME", test_temporary("cache"), 1);
    unsetenv("FITCL_CACHE");
}

START_TEST(the_fastest_correct_setting_wins_and_is_remembered)
{
    subject tuned, later;
    open_subject(&tuned);
    ck_assert_int_eq(tuned.strategy, SLOW);
    fitcl_error error;
    assert_ok(!tune(&tuned, INFINITY, &error), error);
    assert_contains(tuned.trials, "strategy=2 untuned\n");
    assert_contains(tuned.trials, "strategy=1 remembered\n");
    assert_contains(tuned.trials, "scores differ");
    assert_contains(tuned.trials, "no such luck");
    ck_assert_int_eq(tuned.strategy, FAST);
    assert_scores_and_close(&tuned);

    open_subject(&later);
    ck_assert_int_eq(later.strategy, FAST);
    assert_scores_and_close(&later);
}
END_TEST

START_TEST(every_device_gets_a_winner_even_without_time)
{
    subject hurried;
    open_subject(&hurried);
    fitcl_error error;
    assert_ok(!tune(&hurried, 1e-9, &error), error);
    ck_assert_uint_eq(hurried.winners, fitcl_evaluator_statistics(hurried.evaluator)->devices);
    ck_assert_ptr_null(strstr(hurried.trials, "strategy=1"));
    assert_scores_and_close(&hurried);
}
END_TEST

START_TEST(a_failure_leaves_the_earlier_settings)
{
    subject self;
    open_subject(&self);
    fitcl_error error;
    ck_assert_int_eq(tune(&self, -1, &error), FITCL_ERROR_INVALID);
    assert_contains(error.message, "tuning.seconds");
    ck_assert_int_eq(tune(&self, NAN, &error), FITCL_ERROR_INVALID);
    ck_assert_int_eq(fitcl_tune(self.evaluator, NULL, NULL, &error), FITCL_ERROR_INVALID);
    ck_assert_int_eq(fitcl_tune(self.evaluator, FITCL_BATCH(.count = 5), NULL, &error),
                     FITCL_ERROR_INVALID);
    ck_assert_int_eq(fitcl_tune(NULL, NULL, NULL, &error), FITCL_ERROR_INVALID);

    uint32_t scores[COUNT];
    ck_assert(!fitcl_submit(self.evaluator,
                            FITCL_BATCH(.genomes = self.genomes, .count = COUNT, .fitness = scores),
                            NULL));
    ck_assert_int_eq(tune(&self, 1, &error), FITCL_ERROR_INVALID);
    ck_assert(!fitcl_wait(self.evaluator, NULL));
    fitcl_evaluator_set_generation(self.evaluator, 0);

    self.cancel_others = true;
    ck_assert_int_eq(tune(&self, INFINITY, &error), FITCL_ERROR_CANCELLED);
    ck_assert_int_eq(self.strategy, SLOW);
    assert_scores_and_close(&self);
}
END_TEST

START_TEST(no_setting_of_a_generated_kernel_changes_a_bit)
{
    enum { GENES = 3 };
    float genomes[COUNT * GENES], before[COUNT], after[COUNT];
    uint64_t state = 9;
    for (size_t at = 0; at < COUNT * GENES; at++)
        genomes[at] = (float)seeded_uniform(&state, -4, 4);
    const char *function = "fit_real fitness(fit_genome g) {\n"
                           "    return fit_gene(g, 0) * cos(fit_gene(g, 1)) + fit_gene(g, 2);\n"
                           "}\n";
    fitcl_error error;
    subject self = {.evaluator = fitcl_evaluator_from_function(
                        NULL, FITCL_FUNCTION(.source = function, .genes = GENES), &error)};
    assert_ok(self.evaluator, error);
    fitcl_batch batch = *FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = before);
    assert_ok(!fitcl_evaluate(self.evaluator, &batch, &error), error);
    batch.fitness = after;
    assert_ok(!fitcl_tune(self.evaluator, &batch,
                          FITCL_TUNING(.seconds = 8, .report = record_trial, .user = &self),
                          &error),
              error);
    ck_assert_msg(!strchr(self.trials, ':'), "%s", self.trials);
    assert_ok(!fitcl_evaluate(self.evaluator, &batch, &error), error);
    ck_assert_mem_eq(before, after, sizeof before);
    fitcl_evaluator_destroy(self.evaluator);
}
END_TEST

static TCase *case_with_empty_cache(Suite *suite, const char *name, const char *tags)
{
    TCase *tests = test_case(suite, name, tags);
    tcase_add_checked_fixture(tests, use_an_empty_cache, NULL);
    return tests;
}

void add_tests(Suite *suite)
{
    TCase *tests = case_with_empty_cache(suite, "tuner", "");
    tcase_add_test(tests, the_fastest_correct_setting_wins_and_is_remembered);
    tcase_add_test(tests, a_failure_leaves_the_earlier_settings);
    tcase_add_test(case_with_empty_cache(suite, "devices", "split"),
                   every_device_gets_a_winner_even_without_time);
    tcase_add_test(case_with_empty_cache(suite, "generated", "slow"),
                   no_setting_of_a_generated_kernel_changes_a_bit);
}
