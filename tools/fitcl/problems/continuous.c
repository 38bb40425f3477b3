/* The test functions of real genes. Each is a fitness function in cl/problems. */
#include "base/checked.h"
#include "problems/stage.h"

#include "ackley.c.h"
#include "along_genes.cl.h"
#include "dtlz2.c.h"
#include "griewank.c.h"
#include "rastrigin.c.h"
#include "rosenbrock.c.h"
#include "sphere.c.h"
#include "zdt1.c.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_OBJECTIVES = 64,
    LONG_GENOME = 17,       /* genes: from here on along_genes.cl can take over */
    GENES_PER_ITEM = 65536, /* there, on a CPU: streams long enough to be prefetched */
    MOST_STREAMS = 4,
    LANES = 16,
};

typedef struct test_function {
    const problem_kind *kind;
    const char *source;
    double low, high;
    size_t objectives;
    size_t fewest_genes;
} test_function;

static fitcl_status check_genes(problem *self, fitcl_error *error)
{
    const test_function *function = self->state;
    size_t fewest = fitcl_max(function->fewest_genes, self->objectives);
    if (self->genes < fewest)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "%s needs at least %zu genes, not %zu",
                          self->kind->name, fewest, self->genes);
    return FITCL_OK;
}

static fitcl_evaluator *create_plain(const problem *self, const fitcl_options *options,
                                     fitcl_error *error)
{
    const test_function *function = self->state;
    return problem_compile(self, options, function->source, (fitcl_data_sets){0}, error);
}

static fitcl_status specialize_along_genes(fitcl_target *target, void *user, fitcl_error *error)
{
    const problem *self = user;
    const fitcl_device_info *device = fitcl_target_device(target);
    if (self->gene_type == FITCL_F64 && !device->fp64)
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                          "the device has no fp64: give --precision f32");
    size_t group = problem_group_size(target, SIZE_MAX);
    size_t team = group
                      ? group / LANES
                      : fitcl_round_up(fitcl_divide_up(GENES_PER_ITEM, self->genes), MOST_STREAMS);
    fitcl_work work = problem_work(group, team, 0);
    fitcl_target_explain(target, group ? 1 : LANES,
                         "the lanes hold neighbouring genes of one individual");
    fitcl_stage stage = {
        .kernel = "along_genes",
        .source = along_genes_cl,
        .path = "along_genes.cl",
        .defines = FITCL_DEFINES(
            {.name = "ROSENBROCK", .value = strcmp(self->kind->name, "rosenbrock") == 0},
            {.name = "REAL", .text = fitcl_type_kernel_name(self->gene_type)},
            {.name = "FUSED", .value = device->fma}, {.name = "GROUP", .value = (int64_t)group},
            {.name = "TEAM", .value = (int64_t)team}),
        .work = &work,
        .arguments = FITCL_ARGUMENTS(FITCL_ARG("genomes", FITCL_GENOMES),
                                     FITCL_ARG("stride", FITCL_GENOME_STRIDE),
                                     FITCL_ARG("count", FITCL_COUNT),
                                     FITCL_ARG("scores", FITCL_RESULT, .type = self->gene_type)),
    };
    return fitcl_target_build(target, FITCL_STAGES(stage), error);
}

static fitcl_evaluator *create_polynomial(const problem *self, const fitcl_options *options,
                                          fitcl_error *error)
{
    if (self->genes < LONG_GENOME)
        return create_plain(self, options, error);
    fitcl_descriptor descriptor = problem_descriptor(self);
    descriptor.specialize = specialize_along_genes;
    return fitcl_evaluator_create(options, &descriptor, error);
}

static fitcl_evaluator *create_griewank(const problem *self, const fitcl_options *options,
                                        fitcl_error *error)
{
    double *frequency = calloc(self->genes, sizeof *frequency);
    if (!frequency) {
        fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for %zu genes", self->genes);
        return NULL;
    }
    for (size_t j = 0; j < self->genes; j++)
        frequency[j] = 1 / sqrt((double)j + 1);
    fitcl_data_sets data = FITCL_DATA_SETS(FITCL_DATA_SET("frequency", frequency, self->genes));
    fitcl_evaluator *evaluator = problem_compile(self, options, griewank_c, data, error);
    free(frequency);
    return evaluator;
}

static fitcl_status open_continuous(problem *self, fitcl_error *error);

#define CONTINUOUS_KIND(title, score, create)                                                      \
    {                                                                                              \
        .name = (title), .instance = "none", .genome = "reals", .columns = (score),                \
        .open = open_continuous, .shape = check_genes, .evaluator = (create)                       \
    }

const problem_kind sphere_problem = CONTINUOUS_KIND("sphere", "value", create_polynomial);
const problem_kind rastrigin_problem = CONTINUOUS_KIND("rastrigin", "value", create_plain);
const problem_kind rosenbrock_problem = CONTINUOUS_KIND("rosenbrock", "value", create_polynomial);
const problem_kind ackley_problem = CONTINUOUS_KIND("ackley", "value", create_plain);
const problem_kind griewank_problem = CONTINUOUS_KIND("griewank", "value", create_griewank);
const problem_kind zdt1_problem = CONTINUOUS_KIND("zdt1", "2 objectives", create_plain);
const problem_kind dtlz2_problem =
    CONTINUOUS_KIND("dtlz2", "3 objectives (--objectives M)", create_plain);

static const test_function FUNCTIONS[] = {
    {&sphere_problem, sphere_c, -5.12, 5.12, 1, 1},
    {&rastrigin_problem, rastrigin_c, -5.12, 5.12, 1, 1},
    {&rosenbrock_problem, rosenbrock_c, -5, 10, 1, 2},
    {&ackley_problem, ackley_c, -15, 30, 1, 1},
    {&griewank_problem, griewank_c, -600, 600, 1, 1},
    {&zdt1_problem, zdt1_c, 0, 1, 2, 2},
    {&dtlz2_problem, dtlz2_c, 0, 1, 3, 2},
};

static fitcl_status open_continuous(problem *self, fitcl_error *error)
{
    const test_function *function = FUNCTIONS;
    while (function->kind != self->kind)
        function++;
    self->state = (void *)function;
    self->genome = GENOME_REALS;
    self->low = function->low;
    self->high = function->high;
    self->bounds_are_sure = true;
    self->objectives = function->objectives;
    self->has_perfect_score = function->objectives == 1;
    if (self->kind != &dtlz2_problem || !self->request.objectives)
        return FITCL_OK;
    self->objectives = self->request.objectives;
    if (self->objectives < 2 || self->objectives > MOST_OBJECTIVES)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "dtlz2 takes 2 to %d objectives, not %zu",
                          MOST_OBJECTIVES, self->objectives);
    return FITCL_OK;
}
