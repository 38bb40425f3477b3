/* The tuner's search, on a made-up device with a made-up clock. */
#include "support.h"
#include "tune/search.h"

#include <math.h>

enum { LANES, GROUP, STEPS = 7 }; /* both settings are powers of two below 2^STEPS */

typedef struct model {
    int64_t best[2];
    double slope, noise;      /* the cost of each doubling away from the best, and of chance */
    int64_t failing_lanes;    /* cannot be built */
    int64_t cancelling_lanes; /* are cancelled while they run */
    fitcl_settings applied;
    uint64_t random;
    double clock;
    size_t turns;
} model;

static const double TURN_COST = 0.25;

static fitcl_setting offer(const fitcl_settings *wanted, const char *name, int64_t preferred,
                           int64_t largest)
{
    fitcl_setting setting = {.value = preferred, .preferred = preferred};
    memcpy(setting.name, name, strlen(name) + 1);
    for (int64_t value = 1; value <= largest; value *= 2) {
        setting.candidates[setting.candidate_count++] = value;
        for (size_t at = 0; at < wanted->count; at++)
            if (!strcmp(wanted->items[at].name, name) && wanted->items[at].value == value)
                setting.value = value;
    }
    return setting;
}

/* As on a CPU, more lanes mean a smaller preferred group and fewer candidates for it. */
static fitcl_status apply(void *user, const fitcl_settings *wanted, fitcl_settings *offered,
                          fitcl_error *error)
{
    model *self = user;
    fitcl_setting lanes = offer(wanted, "lanes", 8, 64);
    if (lanes.value == self->failing_lanes)
        return fitcl_fail(error, FITCL_ERROR_BUILD, "too wide");
    fitcl_setting group = offer(wanted, "group.0", 64 / lanes.value, lanes.value == 64 ? 8 : 64);
    *offered = self->applied = (fitcl_settings){{lanes, group}, 2};
    return FITCL_OK;
}

static double true_seconds(const model *self)
{
    double seconds = 1;
    for (int at = LANES; at <= GROUP; at++)
        seconds += self->slope *
                   fabs(log2((double)self->applied.items[at].value / (double)self->best[at]));
    return seconds;
}

static fitcl_status measure(void *user, double *seconds, fitcl_error *error)
{
    model *self = user;
    self->clock += TURN_COST;
    self->turns++;
    if (self->applied.items[LANES].value == self->cancelling_lanes)
        return fitcl_fail(error, FITCL_ERROR_CANCELLED, "cancelled");
    *seconds = true_seconds(self) * seeded_uniform(&self->random, 1, 1 + self->noise);
    return FITCL_OK;
}

static double read_clock(void *user)
{
    return ((model *)user)->clock;
}

static fitcl_search search;
static const fitcl_settings nothing;

static fitcl_status run(model *self, const fitcl_settings *earlier, double seconds)
{
    return fitcl_search_run(&search, &(fitcl_tunable){apply, measure, read_clock, self}, earlier,
                            seconds, NULL);
}

START_TEST(finds_the_best_wherever_it_lies)
{
    for (int64_t lanes = 1; lanes <= 64; lanes *= 2)
        for (int64_t group = 1; group <= (lanes == 64 ? 8 : 64); group *= 2) {
            model device = {.best = {lanes, group}, .slope = 0.2};
            ck_assert(!run(&device, &nothing, INFINITY));
            ck_assert_int_eq(device.applied.items[LANES].value, lanes);
            ck_assert_int_eq(device.applied.items[GROUP].value, group);
            ck_assert_uint_lt(search.count, STEPS * STEPS * 2 / 3);
        }
}
END_TEST

START_TEST(the_race_sees_through_noise)
{
    size_t near_best = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        model device = {.best = {32, 16}, .slope = 0.08, .noise = 0.15, .random = seed};
        ck_assert(!run(&device, &nothing, INFINITY));
        near_best += true_seconds(&device) < 1.05;
    }
    ck_assert_uint_ge(near_best, 95);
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
        ck_assert_double_le(device.clock, seconds + TURN_COST);
        ck_assert_uint_ne(search.winner, 0);
    }
    model hurried = {.best = {32, 16}, .slope = 0.05};
    ck_assert(!run(&hurried, &nothing, 1e-9));
    ck_assert_uint_eq(hurried.turns, 1);
}
END_TEST

START_TEST(a_short_search_does_not_lose_an_earlier_winner)
{
    model device = {.best = {1, 1}, .slope = 0.1};
    ck_assert(!run(&device, &nothing, INFINITY));
    fitcl_settings earlier = device.applied;
    ck_assert(!run(&device, &earlier, 1e-9));
    ck_assert_double_eq(true_seconds(&device), 1);
}
END_TEST

START_TEST(failing_settings_are_rejected_once)
{
    model device = {.best = {16, 2}, .slope = 0.2, .failing_lanes = 16};
    ck_assert(!run(&device, &nothing, INFINITY));
    ck_assert_double_eq_tol(true_seconds(&device), 1.2, 1e-9);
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
    tcase_add_test(tests, finds_the_best_wherever_it_lies);
    tcase_add_test(tests, the_race_sees_through_noise);
    tcase_add_test(tests, a_gain_within_the_noise_keeps_the_untuned_settings);
    tcase_add_test(tests, the_budget_holds);
    tcase_add_test(tests, a_short_search_does_not_lose_an_earlier_winner);
    tcase_add_test(tests, failing_settings_are_rejected_once);
    tcase_add_test(tests, cancelling_and_failing_untuned_settings_end_the_search);
}
