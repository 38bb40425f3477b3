/* The breeders, watched generation by generation through plain C. */
#include "trial.h"

#include "evolve/checkpoint.h"
#include "evolve/guides.h"
#include "evolve/migration.h"
#include "formats/number.h"
#include "problems/instances.h"

#include <math.h>

static trial *start_trial(scenario chosen, size_t size, size_t islands, bool gpu_variant)
{
    return trial_start(chosen, size, islands, *FITCL_OPTIONS(.force_gpu_variant = gpu_variant));
}

static const void *member_of(const evolve_state *state, size_t index)
{
    return (const char *)state->genomes + index * evolve_genome_bytes(state);
}

/* Also requires that it is within the capacity, and that no further item would be. */
static double knapsack_value(const knapsack_instance *instance, const void *genome)
{
    double value = 0, room = instance->capacity, lightest = INFINITY;
    for (size_t item = 0; item < instance->items; item++)
        if (fitcl_element_value(FITCL_BIT, genome, item) != 0) {
            value += (double)instance->values[item];
            room -= (double)instance->weights[item];
        } else {
            lightest = fmin(lightest, (double)instance->weights[item]);
        }
    ck_assert(room >= 0 && room < lightest);
    return value;
}

/* NaN for the problems that have no reference here. */
static double plain_score(const problem *subject, const void *genome)
{
    if (problem_knapsack(subject))
        return knapsack_value(problem_knapsack(subject), genome);
    double sum = 0;
    for (size_t j = 0; j < subject->genes; j++) {
        double gene = fitcl_element_value(subject->gene_type, genome, j);
        double next = fitcl_element_value(subject->gene_type, genome, (j + 1) % subject->genes);
        sum += problem_tsp(subject)
                   ? (double)tsp_distance(problem_tsp(subject), (size_t)gene, (size_t)next)
               : subject->genome == GENOME_REALS ? 10 + gene * gene - 10 * cos(2 * M_PI * gene)
                                                 : NAN;
    }
    return sum;
}

static void assert_scores(const trial *self, const void *genome, standing held)
{
    double expected = plain_score(&self->subject, genome);
    if (!isnan(expected))
        ck_assert_double_eq_tol(ranking_objective(&self->run.order, held), expected, 1e-3);
}

static bool has_just_arrived(const evolve_state *state, size_t member)
{
    size_t size = state->settings.size;
    return migration_is_due(state, state->generation) &&
           state->islands[member / size].arrival == member % size;
}

/* Genomes are valid and have their scores, and a member changes only for a child no worse. */
static void watch_generations(trial *self, int generations)
{
    const evolve_state *state = &self->run.state;
    size_t size = evolve_members(state), bytes = evolve_genome_bytes(state), replaced = 0;
    char *genomes = test_poisoned(size, bytes);
    standing *standings = test_poisoned(size, sizeof *standings);
    for (int generation = 0; generation < generations; generation++) {
        trial_step(self);
        fitcl_error error;
        assert_ok(!checkpoint_check_content(state, &self->subject, "run", &error), error);
        assert_scores(self, state->best_genome, state->best);
        for (size_t i = 0; i < size; i++) {
            standing now = state->standings[i];
            assert_scores(self, member_of(state, i), now);
            ck_assert(!standing_beats(now, state->best));
            if (state->generation == state->islands[i / state->settings.size].started)
                continue;
            bool same = memcmp(member_of(state, i), genomes + i * bytes, bytes) == 0;
            ck_assert(same || now.born == state->generation);
            ck_assert(!standing_beats(standings[i], now) || has_just_arrived(state, i));
            replaced += !same;
        }
        memcpy(genomes, state->genomes, size * bytes);
        memcpy(standings, state->standings, size * sizeof *standings);
    }
    ck_assert_uint_gt(replaced, 0);
    free(genomes);
    free(standings);
}

START_TEST(a_few_generations_keep_every_genome_valid)
{
    trial *self = start_trial(SCENARIOS[_i], 5, 2, false);
    watch_generations(self, 4);
    trial_end(self);
}
END_TEST

START_TEST(the_defaults_find_the_known_optimum)
{
    trial *self = start_trial(SCENARIOS[_i], 0, 1, false);
    const evolve_state *state = &self->run.state;
    watch_generations(self, 5);
    while (!ranking_reaches(&self->run.order, state->best, self->optimum) &&
           state->generation < 2000)
        trial_step(self);
    ck_assert_double_eq_tol(ranking_objective(&self->run.order, state->best), self->optimum,
                            1.1e-3);
    assert_scores(self, state->best_genome, state->best);
    trial_end(self);
}
END_TEST

/* Real scores may round differently in the two forms, so those runs are compared early. */
START_TEST(the_gpu_form_breeds_the_same_children)
{
    trial *cpu = start_trial(SCENARIOS[_i], 77, 2, false),
          *gpu = start_trial(SCENARIOS[_i], 77, 2, true);
    for (int generation = 0; generation < (SCENARIOS[_i].make ? 20 : 3); generation++) {
        trial_step(cpu);
        trial_step(gpu);
    }
    ck_assert_mem_eq(cpu->run.state.genomes, gpu->run.state.genomes,
                     evolve_members(&cpu->run.state) * evolve_genome_bytes(&cpu->run.state));
    trial_end(cpu);
    trial_end(gpu);
}
END_TEST

START_TEST(migrants_keep_their_genomes_and_scores_together)
{
    trial *self = start_trial(SCENARIOS[_i], 5, 3, false);
    watch_generations(self, 2 * EVOLVE_EXCHANGE_PERIOD + 3);
    trial_end(self);
}
END_TEST

START_TEST(a_stuck_population_is_drawn_afresh_and_the_best_is_kept)
{
    trial *self = start_trial(SCENARIOS[1], 9, 1, false);
    const evolve_state *state = &self->run.state;
    standing best = {0};
    do {
        best = state->best;
        trial_step(self);
    } while (state->islands->started == 0 && state->generation < 5000);
    ck_assert_uint_eq(state->islands->started, state->generation);
    ck_assert(standing_beats(best, state->islands->leader) && !standing_beats(best, state->best));
    assert_scores(self, state->best_genome, state->best);
    trial_end(self);
}
END_TEST

static double make_scattered_cities(FILE *file, size_t size)
{
    uint64_t seed = 9;
    fprintf(file, "TYPE: TSP\nDIMENSION: %zu\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n",
            size);
    for (size_t i = 1; i <= size; i++)
        fprintf(file, "%zu %.0f %.0f\n", i, seeded_uniform(&seed, -5e5, 5e5),
                seeded_uniform(&seed, 0, 1e6));
    return 0.7124 * sqrt((double)size * 1e12); /* the known limit for uniform cities */
}

START_TEST(tours_without_a_matrix_get_true_neighbours_and_come_near_the_optimum)
{
    trial *self =
        start_trial((scenario){"tsp", make_scattered_cities, 2100, EVOLVE_GENETIC}, 4, 1, false);
    const tsp_instance *instance = problem_tsp(&self->subject);
    tour_guide guide;
    fitcl_error error;
    assert_ok(!tour_guide_make(&guide, instance, &error), error);
    ck_assert(guide.coordinates);
    for (size_t city = 0; city < instance->cities; city += 7) {
        int64_t last =
            tsp_distance(instance, city, guide.neighbours[(city + 1) * TOUR_NEIGHBOURS - 1]);
        size_t nearer = 0;
        for (size_t other = 0; other < instance->cities; other++)
            nearer += other != city && tsp_distance(instance, city, other) < last - 1;
        ck_assert_uint_lt(nearer, TOUR_NEIGHBOURS);
    }
    tour_guide_free(&guide);
    watch_generations(self, 30);
    ck_assert_double_lt(ranking_objective(&self->run.order, self->run.state.best),
                        1.1 * self->optimum);
    trial_end(self);
}
END_TEST

void add_breeding_tests(Suite *suite)
{
    TCase *tiny = test_case(suite, "breeding_tiny", "grind");
    tcase_add_loop_test(tiny, a_few_generations_keep_every_genome_valid, 0, KERNEL_SCENARIOS);
    TCase *breeding = test_case(suite, "breeding", "");
    tcase_add_loop_test(breeding, the_defaults_find_the_known_optimum, 0,
                        FITCL_COUNT_OF(SCENARIOS));
    tcase_add_loop_test(breeding, migrants_keep_their_genomes_and_scores_together, 0,
                        KERNEL_SCENARIOS);
    tcase_add_test(breeding, a_stuck_population_is_drawn_afresh_and_the_best_is_kept);
    TCase *forms = test_case(suite, "breeding_forms", "slow");
    tcase_add_loop_test(forms, the_gpu_form_breeds_the_same_children, 0, KERNEL_SCENARIOS);
    TCase *large = test_case(suite, "breeding_large", "");
    tcase_add_test(large, tours_without_a_matrix_get_true_neighbours_and_come_near_the_optimum);
}
