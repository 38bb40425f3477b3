/* The tuner's search and its duels, on a made-up device with a made-up clock. */
#include "support.h"
#include "tune/search.h"

#include <math.h>
#include <time.h>

enum { LANES, GROUP, STEPS = 7 }; /* both settings are powers of two below 2^STEPS */

typedef struct model {
    int64_t best[2];
    double slope, noise;      /* the cost of each doubling away from the best, and of chance */
    double drift;             /* by which each run is slower than the one before */
    int64_t failing_lanes;    /* cannot be built */
    int64_t cancelling_lanes; /* are cancelled while they run */
    fitcl_settings applied;
    uint64_t random;
    double clock;
    size_t runs;
} model;

/* At the best settings. A turn is then a single run. */
static const double RUN_SECONDS = 0.02, BUILD_SECONDS = 0.2;
static model *current;
static bool is_searching; /* the test library reads the clock too */

static fitcl_setting offer(const fitcl_settings *wanted, const char *name, int64_t preferred,
                           int64_t largest)
{
    fitcl_setting setting = {.value = preferred, .preferred = preferred};
    memcpy(setting.name, name, strlen(name) + 1);
    for (int64_t value = 1; value <= largest; value *= 2) {
        setting.candidates[setting.candidate_count++] = value;
        for (size_t at = 0; wanted && at < wanted->count; at++)
            if (!strcmp(wanted->items[at].name, name) && wanted->items[at].value == value)
                setting.value = value;
    }
    return setting;
}

/* As on a CPU, more lanes mean a smaller preferred group and fewer candidates for it. */
__typeof__(fitcl_pipeline_create) __wrap_fitcl_pipeline_create;
fitcl_status __wrap_fitcl_pipeline_create(fitcl_port *port, const fitcl_descriptor *descriptor,
                                          const fitcl_settings *wanted, unsigned size_class,
                                          fitcl_pipeline *previous, fitcl_peers *peers,
                                          fitcl_pipeline **pipeline, fitcl_error *error)
{
    (void)descriptor, (void)size_class, (void)previous, (void)peers;
    static fitcl_binding fitness;
    current->clock += BUILD_SECONDS;
    fitcl_setting lanes = offer(wanted, "lanes", 8, 64);
    if (lanes.value == current->failing_lanes)
        return fitcl_fail(error, FITCL_ERROR_BUILD, "too wide");
    fitcl_setting group = offer(wanted, "group.0", 64 / lanes.value, lanes.value == 64 ? 8 : 64);
    ck_assert(*pipeline = malloc(sizeof **pipeline));
    **pipeline =
        (fitcl_pipeline){.port = port, .fitness = &fitness, .settings = {{lanes, group}, 2}};
    return FITCL_OK;
}

__typeof__(fitcl_slots_create) __wrap_fitcl_slots_create;
fitcl_status __wrap_fitcl_slots_create(fitcl_pipeline *pipeline, fitcl_error *error)
{
    (void)pipeline, (void)error;
    return FITCL_OK;
}

/* In runs at the best settings. */
static double cost_of(const fitcl_settings *settings)
{
    double cost = 1;
    for (int at = LANES; at <= GROUP; at++)
        cost += current->slope *
                fabs(log2((double)settings->items[at].value / (double)current->best[at]));
    return cost;
}

__typeof__(fitcl_job_run) __wrap_fitcl_job_run;
fitcl_status __wrap_fitcl_job_run(fitcl_evaluator *evaluator, fitcl_job_options options,
                                  fitcl_error *error)
{
    (void)evaluator;
    const fitcl_settings *settings = &options.pipeline->settings;
    current->clock += RUN_SECONDS * cost_of(settings) *
                      pow(1 + current->drift, (double)current->runs++) *
                      seeded_uniform(&current->random, 1, 1 + current->noise);
    return settings->items[LANES].value == current->cancelling_lanes
               ? fitcl_fail(error, FITCL_ERROR_CANCELLED, "cancelled")
               : FITCL_OK;
}

__typeof__(clock_gettime) __real_clock_gettime, __wrap_clock_gettime;
int __wrap_clock_gettime(clockid_t which, struct timespec *now)
{
    if (!is_searching)
        return __real_clock_gettime(which, now);
    *now = (struct timespec){(time_t)current->clock, (long)(1e9 * fmod(current->clock, 1))};
    return 0;
}

static fitcl_search search;
static const fitcl_settings nothing;
static uint64_t memory_limit;

static fitcl_status run(model *self, const fitcl_settings *earlier, double seconds)
{
    static const fitcl_device_info info = {.name = "made up"};
    static fitcl_evaluator evaluator;
    static fitcl_worker worker;
    current = self;
    evaluator = (fitcl_evaluator){.workers = &worker,
                                  .statistics = {.fitness_type = FITCL_F32, .fitness_columns = 1}};
    worker = (fitcl_worker){
        .evaluator = &evaluator, .statistics.device = &info, .port.memory_limit = memory_limit};
    fitcl_pipeline present = {.settings = *earlier};
    worker.pipeline = memcpy(test_poisoned(1, sizeof present), &present, sizeof present);
    ck_assert(fitcl_duel_open(&search.duel, &evaluator, FITCL_BATCH(.count = 1)));
    is_searching = true;
    fitcl_search_run(&search, &worker, seconds);
    is_searching = false;
    self->applied = worker.pipeline->settings;
    fitcl_pipeline_discard(worker.pipeline);
    return fitcl_duel_close(&search.duel, NULL);
}

/* Under a limit on memory, each pipeline is built anew for its turn. */
START_TEST(finds_the_best_wherever_it_lies)
{
    memory_limit = (uint64_t)_i;
    for (int64_t lanes = 1; lanes <= 64; lanes *= 2)
        for (int64_t group = 1; group <= (lanes == 64 ? 8 : 64); group *= 2) {
            model device = {.best = {lanes, group}, .slope = 0.2};
            ck_assert(!run(&device, &nothing, INFINITY));
            ck_assert_int_eq(device.applied.items[LANES].value, lanes);
            ck_assert_int_eq(device.applied.items[GROUP].value, group);
            ck_assert_uint_lt(search.count, STEPS * STEPS * 2 / 3);
        }
    memory_limit = 0;
}
END_TEST

START_TEST(the_duels_see_through_noise)
{
    size_t near_best = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        model device = {.best = {32, 16}, .slope = 0.08, .noise = 0.15, .random = seed};
        ck_assert(!run(&device, &nothing, INFINITY));
        near_best += cost_of(&device.applied) < 1.05;
    }
    ck_assert_uint_ge(near_best, 95);
}
END_TEST

START_TEST(a_machine_that_grows_slower_does_not_favour_the_first_trials)
{
    model device = {.best = {32, 16}, .slope = 0.05, .drift = 0.005};
    ck_assert(!run(&device, &nothing, INFINITY));
    ck_assert_double_eq(cost_of(&device.applied), 1);
}
END_TEST

START_TEST(a_gain_within_the_noise_keeps_the_untuned_settings)
{
    model device = {.best = {16, 8}, .slope = 0.005};
    ck_assert(!run(&device, &nothing, INFINITY));
    ck_assert_uint_eq(search.winner, 0);
    ck_assert_int_eq(device.applied.items[LANES].value, 8);
}
END_TEST

START_TEST(the_budget_holds)
{
    for (int seconds = 2; seconds < 12; seconds++) {
        model device = {.best = {32, 16}, .slope = 0.05};
        ck_assert(!run(&device, &nothing, seconds));
        /* A build that has begun, and the winner's. */
        ck_assert_double_le(device.clock, seconds + 2 * BUILD_SECONDS);
        ck_assert_uint_ne(search.winner, 0);
    }
    model hurried = {.best = {32, 16}, .slope = 0.05};
    ck_assert(!run(&hurried, &nothing, 1e-9));
    ck_assert(hurried.runs == 2 && search.count == 1);
}
END_TEST

START_TEST(a_short_search_does_not_lose_an_earlier_winner)
{
    model device = {.best = {1, 1}, .slope = 0.1};
    ck_assert(!run(&device, &nothing, INFINITY));
    fitcl_settings earlier = device.applied;
    ck_assert(!run(&device, &earlier, 1e-9));
    ck_assert_double_eq(cost_of(&device.applied), 1);
}
END_TEST

START_TEST(failing_settings_are_rejected_once)
{
    model device = {.best = {16, 2}, .slope = 0.2, .failing_lanes = 16};
    ck_assert(!run(&device, &nothing, INFINITY));
    ck_assert_double_eq_tol(cost_of(&device.applied), 1.2, 1e-9);
    ck_assert_str_eq(search.trials[1].rejected, "too wide");
    ck_assert_uint_lt(search.count, STEPS * STEPS);
}
END_TEST

START_TEST(cancelling_and_failing_untuned_settings_end_the_search)
{
    model cancelled = {.best = {8, 8}, .cancelling_lanes = 16};
    ck_assert_int_eq(run(&cancelled, &nothing, INFINITY), FITCL_ERROR_CANCELLED);
    model broken = {.best = {8, 8}, .failing_lanes = 8};
    ck_assert_int_eq(run(&broken, &nothing, INFINITY), FITCL_ERROR_BUILD);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *tests = test_case(suite, "search", "");
    tcase_add_loop_test(tests, finds_the_best_wherever_it_lies, 0, 2);
    tcase_add_test(tests, the_duels_see_through_noise);
    tcase_add_test(tests, a_machine_that_grows_slower_does_not_favour_the_first_trials);
    tcase_add_test(tests, a_gain_within_the_noise_keeps_the_untuned_settings);
    tcase_add_test(tests, the_budget_holds);
    tcase_add_test(tests, a_short_search_does_not_lose_an_earlier_winner);
    tcase_add_test(tests, failing_settings_are_rejected_once);
    tcase_add_test(tests, cancelling_and_failing_untuned_settings_end_the_search);
}
