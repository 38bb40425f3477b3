#include "evolve_tests.h"

#include "evolve/state.h"

#include <float.h>
#include <math.h>

/* `scores` go from the best to the worst. */
static void assert_order(ranking order, const void *scores, size_t count)
{
    standing standings[8];
    ranking_apply(&order, scores, count, standings);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < count; k++)
            ck_assert_msg(standing_beats(standings[i], standings[k]) == (i < k), "%zu against %zu",
                          i, k);
}

START_TEST(scores_of_every_type_keep_their_order)
{
    assert_order((ranking){.type = FITCL_F64, .columns = 1},
                 (double[]){-DBL_MAX, -1, -5e-324, 0, 5e-324, DBL_MAX}, 6);
    assert_order((ranking){.type = FITCL_F32, .columns = 1, .maximize = true},
                 (float[]){FLT_MAX, 0, -2}, 3);
    assert_order((ranking){.type = FITCL_I8, .columns = 1}, (int8_t[]){-128, 0, 127}, 3);
    assert_order((ranking){.type = FITCL_U32, .columns = 1}, (uint32_t[]){0, 1, UINT32_MAX}, 3);
    assert_order((ranking){.type = FITCL_I64, .columns = 1},
                 (int64_t[]){INT64_MIN, -1, INT64_MAX - 1, INT64_MAX}, 4);
    assert_order((ranking){.type = FITCL_U64, .columns = 1},
                 (uint64_t[]){0, UINT64_MAX - 1, UINT64_MAX}, 3);
}
END_TEST

START_TEST(a_non_finite_column_loses_even_to_an_infeasible_score)
{
    const double bad[] = {NAN, -NAN, INFINITY, -INFINITY};
    for (int maximize = 0; maximize < 2; maximize++) {
        ranking order = {FITCL_F64, 2, maximize, true, 0};
        assert_order(order, (double[]){7, DBL_MAX, bad[_i], 0}, 2);
        assert_order(order, (double[]){7, DBL_MAX, 7, bad[_i]}, 2);
    }
}
END_TEST

START_TEST(feasible_comes_first_and_then_the_smaller_violation)
{
    assert_order((ranking){FITCL_I64, 2, true, true, 10},
                 (int64_t[]){5, 10, 4, 1, 9, 11, 8, 11, 99, 12}, 5);
}
END_TEST

START_TEST(a_target_is_reached_exactly_and_only_when_feasible)
{
    ranking order = {FITCL_U64, 2, false, true, 0}, single = {.type = FITCL_F32, .columns = 1};
    standing standings[3], tenth;
    ranking_apply(&order, (uint64_t[]){1ULL << 53, 0, (1ULL << 53) + 1, 0, 0, 1}, 3, standings);
    ck_assert(ranking_reaches(&order, standings[0], 0x1p53));
    ck_assert(!ranking_reaches(&order, standings[1], 0x1p53));
    ck_assert(!ranking_reaches(&order, standings[2], 0x1p53));
    ck_assert(!ranking_reaches(&order, standings[0], NAN));
    ranking_apply(&single, &(float){0.1f}, 1, &tenth);
    ck_assert(ranking_reaches(&single, tenth, 0.1));
}
END_TEST

START_TEST(the_history_stays_evenly_spaced_over_a_long_run)
{
    static evolve_state state;
    for (uint64_t generation = 0; generation < 5000; generation++)
        evolve_state_record(&state, (evolve_sample){generation, 2, 5});
    ck_assert_uint_eq(state.samples, 313);
    ck_assert_uint_eq(evolve_state_spacing(&state), 16);
    for (size_t i = 0; i < state.samples; i++)
        ck_assert(state.history[i].generation == 16 * i && state.history[i].best == 2 &&
                  state.history[i].median == 5);
}
END_TEST

START_TEST(the_kernels_bound_on_costs_means_the_same_as_the_target)
{
    static const fitcl_type TYPES[] = {FITCL_F32, FITCL_F64, FITCL_I32, FITCL_I64, FITCL_U64};
    static const double TARGETS[] = {-0x1p60, -2.5, 0, 0.1, 7, 0x1p53};
    for (size_t i = 0; i < 2 * FITCL_COUNT_OF(TYPES); i++) {
        ranking order = {.type = TYPES[i / 2], .columns = 1, .maximize = i % 2};
        ck_assert_uint_eq(ranking_least_miss(&order, NAN), 0);
        /* Every unsigned score is at least 0. */
        for (size_t k = order.type == FITCL_U64 ? 3 : 0; k < FITCL_COUNT_OF(TARGETS); k++) {
            uint64_t miss = ranking_least_miss(&order, TARGETS[k]);
            ck_assert(ranking_reaches(&order, (standing){.cost = miss - 1}, TARGETS[k]));
            ck_assert(!ranking_reaches(&order, (standing){.cost = miss}, TARGETS[k]));
        }
    }
}
END_TEST

void add_ranking_tests(Suite *suite)
{
    TCase *ranks = test_case(suite, "ranking", "");
    tcase_add_test(ranks, scores_of_every_type_keep_their_order);
    tcase_add_loop_test(ranks, a_non_finite_column_loses_even_to_an_infeasible_score, 0, 4);
    tcase_add_test(ranks, feasible_comes_first_and_then_the_smaller_violation);
    tcase_add_test(ranks, a_target_is_reached_exactly_and_only_when_feasible);
    tcase_add_test(ranks, the_kernels_bound_on_costs_means_the_same_as_the_target);
    tcase_add_test(ranks, the_history_stays_evenly_spaced_over_a_long_run);
}
