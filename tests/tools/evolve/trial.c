#include "trial.h"

const scenario SCENARIOS[SCENARIO_COUNT] = {
    {"rastrigin", NULL, GENES, EVOLVE_DIFFERENTIAL},
    {"knapsack", make_knapsack, ITEMS, EVOLVE_GENETIC},
    {"qap", make_assignment, 11, EVOLVE_GENETIC},
    {"tsp", make_lattice_tour, CITIES, EVOLVE_GENETIC},
    /* The rest add no kernel to those above. */
    {"rastrigin", NULL, GENES, EVOLVE_GENETIC},
    {"maxsat", make_formula, 45, EVOLVE_GENETIC},
    {"tsp", make_one_way_tour, CITIES, EVOLVE_GENETIC},
};

trial *trial_plan(scenario chosen, size_t size, size_t islands)
{
    trial *self = calloc(1, sizeof *self);
    ck_assert_ptr_nonnull(self);
    self->optimum = 1e-3;
    problem_request request = {.name = chosen.problem};
    if (chosen.make)
        request.instance = made_instance("instance", chosen.make, chosen.genes, &self->optimum);
    fitcl_error error;
    problem *subject = &self->subject;
    assert_ok(!problem_open(subject, &request, &error), error);
    assert_ok(!problem_shape(subject, chosen.genes, FITCL_TYPE_DEFAULT, &error), error);
    evolve_settings settings = {.method = chosen.method,
                                .size = size,
                                .seed = 7,
                                .low = subject->low,
                                .high = subject->high,
                                .islands = islands};
    assert_ok(!evolve_state_plan(&self->run.state, subject, settings, &error), error);
    return self;
}

trial *trial_start(scenario chosen, size_t size, size_t islands, fitcl_options options)
{
    trial *self = trial_plan(chosen, size, islands);
    fitcl_error error;
    assert_ok(!evolution_start(&self->run, &self->subject, options, &error), error);
    return self;
}

void trial_step(trial *self)
{
    fitcl_error error;
    assert_ok(!evolution_advance(&self->run, 0, &error) &&
                  !evolution_fetch(&self->run, true, &error),
              error);
}

void trial_end(trial *self)
{
    evolution_free(&self->run);
    problem_close(&self->subject);
    free(self);
}
