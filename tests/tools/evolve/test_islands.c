/* A run depends neither on where its islands lie nor on when the host looks. */
#include "trial.h"

#include "evolve/checkpoint.h"
#include "evolve/colony.h"
#include "evolve/homes.h"
#include "evolve/migration.h"

#include <cjson/cJSON.h>
#include <math.h>

/* Runs to the goal, saves the run under `name`, and returns the number of looks. */
static size_t finish(trial *self, double look_seconds, const char *name)
{
    evolution *run = &self->run;
    fitcl_error error;
    size_t looks = 0;
    do {
        assert_ok(!evolution_advance(run, look_seconds, &error), error);
        looks++;
    } while (!evolution_is_at_target(run) && run->state.generation < run->state.goal.generations);
    assert_ok(!evolution_fetch(run, true, &error) &&
                  !checkpoint_write(&run->state, test_temporary(name), &error),
              error);
    standing median = evolve_state_median(&run->state);
    if (!migration_is_due(&run->state, run->state.generation))
        ck_assert_mem_eq(&run->state.median, &median, sizeof median);
    return looks;
}

START_TEST(looking_seldom_changes_nothing)
{
    static const struct {
        size_t islands;
        double target;
    } RUNS[] = {{1, NAN}, {3, NAN}, {1, 1e-3}, {3, 1e-3}};
    size_t looks[2];
    for (int seldom = 0; seldom < 2; seldom++) {
        trial *self = trial_start(SCENARIOS[0], 37, RUNS[_i].islands, *FITCL_OPTIONS(.seed = 0));
        const evolve_state *state = &self->run.state;
        self->run.state.goal =
            (evolve_goal){isnan(RUNS[_i].target) ? 1101 : 5000, 1, RUNS[_i].target, 0};
        looks[seldom] = finish(self, seldom ? INFINITY : 0, seldom ? "seldom" : "always");
        if (isnan(RUNS[_i].target))
            ck_assert_uint_eq(state->generation, 1101);
        else if (RUNS[_i].islands == 1)
            ck_assert(state->generation == state->best.born && state->generation < 5000);
        else
            ck_assert(state->generation % EVOLVE_EXCHANGE_PERIOD == 0 && state->generation < 5000);
        trial_end(self);
    }
    ck_assert_uint_le(looks[1], looks[0] / EVOLVE_EXCHANGE_PERIOD + 5);
    assert_same_file(test_temporary("always"), test_temporary("seldom"));
}
END_TEST

START_TEST(islands_evolve_apart_until_each_sends_its_champion_to_the_next)
{
    enum { SIZE = 9, ISLANDS = 3 };
    const scenario programs = {"symbolic", make_table, 20, EVOLVE_GENETIC};
    const fitcl_options options = *FITCL_OPTIONS(.seed = 0);
    trial *lone = trial_start(_i ? programs : SCENARIOS[0], SIZE, 1, options);
    trial *ring = trial_start(_i ? programs : SCENARIOS[0], SIZE, ISLANDS, options);
    const evolve_state *one = &lone->run.state, *all = &ring->run.state;
    size_t bytes = evolve_genome_bytes(all);
    for (int generation = 0; generation <= EVOLVE_EXCHANGE_PERIOD; generation++) {
        ck_assert_mem_eq(all->genomes, one->genomes, SIZE * bytes);
        trial_step(lone);
        trial_step(ring);
    }
    ck_assert_mem_ne(all->genomes, evolve_genome_in(all, all->genomes, SIZE), SIZE * bytes);
    size_t member = SIZE + all->islands[1].arrival;
    ck_assert_uint_eq(all->standings[member].cost, one->best.cost);
    ck_assert_mem_eq(evolve_genome_in(all, all->genomes, member),
                     evolve_genome_in(one, one->genomes, one->islands->champion), bytes);
    trial_end(lone);
    trial_end(ring);
}
END_TEST

START_TEST(a_young_island_takes_no_migrant_from_a_far_older_one)
{
    trial *self = trial_plan(SCENARIOS[0], 4, 3);
    evolve_state *state = &self->run.state;
    state->score_type = FITCL_F32;
    state->columns = 1;
    ck_assert(!evolve_state_allocate(state, NULL));
    state->generation = 320;
    state->islands[1].started = 300;
    state->islands[2].started = 305;
    migration_route(state);
    ck_assert(state->islands[0].arrival < 4 && state->islands[1].arrival == ISLAND_NO_ARRIVAL &&
              state->islands[2].arrival < 4);
    trial_end(self);
}
END_TEST

START_TEST(islands_go_to_the_best_kind_of_device)
{
    const fitcl_device_info
        cpu = {.type = FITCL_DEVICE_CPU, .compute_units = 128, .clock_mhz = 4000},
        integrated = {.type = FITCL_DEVICE_GPU,
                      .shares_host_memory = true,
                      .compute_units = 96,
                      .clock_mhz = 1300},
        small = {.type = FITCL_DEVICE_GPU, .compute_units = 20, .clock_mhz = 1500},
        large = {.type = FITCL_DEVICE_GPU, .compute_units = 80, .clock_mhz = 1400};
    const fitcl_device_info *devices[] = {NULL, &cpu, &integrated, &small, &large, &small};
    size_t homes[FITCL_COUNT_OF(devices)];
    ck_assert(homes_choose(devices, 2, homes) == 1 && homes[0] == 1);
    ck_assert(homes_choose(devices, 3, homes) == 1 && homes[0] == 2);
    ck_assert(homes_choose(devices, 4, homes) == 1 && homes[0] == 3);
    ck_assert(homes_choose(devices, 6, homes) == 3 && homes[0] == 4 && homes[1] == 3 &&
              homes[2] == 5);
}
END_TEST

static size_t piece_for(trial *self, double launch_seconds)
{
    breeder_plan plan = {.subject = &self->subject,
                         .evaluator = self->run.evaluator,
                         .order = self->run.order,
                         .state = &self->run.state,
                         .launch_seconds = launch_seconds};
    colony probe = {.plan = &plan, .count = self->run.state.settings.islands};
    fitcl_error error;
    assert_ok(!colony_build(&probe, &error) && !colony_pace(&probe, &error), error);
    size_t piece = probe.piece;
    colony_release(&probe);
    return piece;
}

START_TEST(breeding_is_cut_to_launch_seconds_and_stays_the_same)
{
    enum { SIZE = 1001, ISLANDS = 3 };
    for (int cut = 0; cut < 2; cut++) {
        double seconds = cut ? 1e-9 : 1e9;
        trial *self =
            trial_start(SCENARIOS[_i], SIZE, ISLANDS,
                        *FITCL_OPTIONS(.force_gpu_variant = true, .launch_seconds = seconds));
        ck_assert(_i > 0 || (piece_for(self, seconds) < (size_t)SIZE * ISLANDS) == cut);
        self->run.state.goal.generations = 2;
        finish(self, INFINITY, cut ? "cut" : "whole");
        trial_end(self);
    }
    assert_same_file(test_temporary("whole"), test_temporary("cut"));
}
END_TEST

/* Noisy, so that a member's score depends on its index in the whole run. */
static const char *noisy_fitness(void)
{
    return test_write_text("noisy.cl", "fit_real fitness(fit_genome g)\n{\n"
                                       "    fit_real x = fit_gene(g, 0), y = fit_gene(g, 1);\n"
                                       "    return x * x + y * y + fit_uniform(g, 0);\n}\n");
}

START_TEST(one_device_and_several_give_the_same_run)
{
    const char *one = test_temporary("one"), *all = test_temporary("all");
    const char *const *words =
        WORDS("--fitness", noisy_fitness(), "--genes", "2", "--bounds", "-3,3", "--size", "301",
              "--generations", "70", "--islands", _i ? "5" : "1");
    test_process process = run_evolve(words, WORDS("--devices", "0", "--checkpoint", one));
    assert_succeeded(process);
    process = run_evolve(words, WORDS("--checkpoint", all));
    assert_succeeded(process);
    assert_same_file(one, all);
}
END_TEST

/* No device runs its 16 million steps, each of which needs the last, in 20 ms. */
START_TEST(a_lone_island_with_a_slow_fitness_is_scored_by_all_devices)
{
    const char *source = test_write_text("slow.c", "float fitness(const float *x)\n{\n"
                                                   "    float y = x[0];\n"
                                                   "    for (int i = 0; i < 16000000; i++)\n"
                                                   "        y = (0.5f * y + x[1]) * x[0];\n"
                                                   "    return y;\n}\n");
    const char *one = test_temporary("one"), *all = test_temporary("all");
    const char *stats = test_temporary("stats.json");
    const char *const *words = WORDS("--fitness", source, "--genes", "2", "--bounds", "0.5,1",
                                     "--size", "128", "--generations", "3");
    setenv("POCL_DEVICES", "pthread pthread", true);
    test_process process = run_evolve(words, WORDS("--devices", "0", "--checkpoint", one));
    assert_succeeded(process);
    process = run_evolve(words, WORDS("--devices", "0,1", "--checkpoint", all, "--stats", stats));
    assert_succeeded(process);
    assert_same_file(one, all);
    cJSON *document = cJSON_Parse(test_read(stats, NULL));
    const cJSON *helper = cJSON_GetArrayItem(cJSON_GetObjectItem(document, "devices"), 1);
    ck_assert_int_gt(cJSON_GetObjectItem(helper, "allocated_bytes")->valueint, 0);
    cJSON_Delete(document);
}
END_TEST

void add_island_tests(Suite *suite)
{
    TCase *islands = test_case(suite, "islands", "");
    tcase_add_loop_test(islands, looking_seldom_changes_nothing, 0, 4);
    tcase_add_loop_test(islands, islands_evolve_apart_until_each_sends_its_champion_to_the_next, 0,
                        2);
    tcase_add_test(islands, a_young_island_takes_no_migrant_from_a_far_older_one);
    tcase_add_test(islands, islands_go_to_the_best_kind_of_device);
    tcase_add_loop_test(test_case(suite, "pieces", "slow"),
                        breeding_is_cut_to_launch_seconds_and_stays_the_same, 0, KERNEL_SCENARIOS);
    tcase_add_loop_test(test_case(suite, "devices", "split"),
                        one_device_and_several_give_the_same_run, 0, 2);
    if (test_can_multiply_devices("sharing a slow fitness"))
        tcase_add_test(test_case(suite, "sharing", "slow"),
                       a_lone_island_with_a_slow_fitness_is_scored_by_all_devices);
}
