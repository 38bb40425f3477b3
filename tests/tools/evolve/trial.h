/* A run inside the test's own process. */
#ifndef TESTS_TOOLS_EVOLVE_TRIAL_H
#define TESTS_TOOLS_EVOLVE_TRIAL_H

#include "evolve_tests.h"

#include "evolve/evolve.h"

typedef struct scenario {
    const char *problem;
    instance_maker make;
    size_t genes;
    evolve_method method;
} scenario;

/* Rastrigin, a knapsack, an assignment and a tour come first, and have all the kernels. */
enum { KERNEL_SCENARIOS = 4, SCENARIO_COUNT = 7 };
extern const scenario SCENARIOS[SCENARIO_COUNT];

typedef struct trial {
    problem subject;
    evolution run;
    double optimum;
} trial;

/* Opens the problem and plans the state. */
trial *trial_plan(scenario chosen, size_t size, size_t islands);
/* Also starts the run. */
trial *trial_start(scenario chosen, size_t size, size_t islands, fitcl_options options);
/* One generation, after which all members are on the host. */
void trial_step(trial *self);
void trial_end(trial *self);

#endif
