/* Linear regression and k-means: fitness functions that score one row of a table at a time. */
#include "base/checked.h"
#include "problems/samples.h"
#include "problems/stage.h"

#include "kmeans.c.h"
#include "linear.c.h"

#include <math.h>
#include <stdlib.h>

typedef struct value_range {
    double low, high;
} value_range;

static value_range range_of(const double *values, size_t count, size_t stride)
{
    value_range range = {values[0], values[0]};
    for (size_t i = 1; i < count; i++)
        range = (value_range){fmin(range.low, values[i * stride]),
                              fmax(range.high, values[i * stride])};
    return range;
}

static fitcl_status open_table(problem *self, bool with_target, fitcl_error *error)
{
    self->genome = GENOME_REALS;
    fitcl_status status = problem_samples_open(self, with_target, error);
    const problem_samples *samples = self->state;
    if (!status && samples->rows * fitcl_max(samples->features, 1) > INT32_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "%s: the limit is 2^31 - 1 numbers",
                          self->request.instance);
    return status;
}

/* Wide enough for any one input to explain the target's whole range twice over. */
static double coefficient_bound(const problem_samples *samples)
{
    value_range target = range_of(samples->targets, samples->rows, 1);
    double bound = fmax(1, fmax(fabs(target.low), fabs(target.high)));
    for (size_t j = 0; j < samples->features; j++) {
        value_range input = range_of(samples->inputs + j, samples->rows, samples->features);
        if (input.high > input.low)
            bound = fmax(bound, (target.high - target.low) / (input.high - input.low));
    }
    return 2 * fmin(bound, 1e30);
}

/* The intercept makes up for inputs that lie far from 0, such as years. */
static double intercept_bound(const problem_samples *samples, double coefficient)
{
    double bound = coefficient;
    for (size_t j = 0; j < samples->features; j++) {
        value_range input = range_of(samples->inputs + j, samples->rows, samples->features);
        bound += coefficient * fmax(fabs(input.low), fabs(input.high));
    }
    return fmin(bound, 1e36);
}

static fitcl_status open_linear(problem *self, fitcl_error *error)
{
    fitcl_status status = open_table(self, true, error);
    if (status)
        return status;
    const problem_samples *samples = self->state;
    self->genes = samples->features + 1;
    self->high = coefficient_bound(samples);
    self->low = -self->high;
    if (!(self->variables = calloc(self->genes, sizeof *self->variables)))
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory");
    for (size_t j = 0; j < self->genes; j++) {
        double bound = j ? self->high : intercept_bound(samples, self->high);
        self->variables[j] = (variable){.low = -bound, .high = bound};
    }
    return FITCL_OK;
}

static fitcl_evaluator *create_linear(const problem *self, const fitcl_options *options,
                                      fitcl_error *error)
{
    const problem_samples *samples = self->state;
    /* A data set cannot be empty. Without features the kernel does not read this one. */
    const double *inputs = samples->features ? samples->inputs : samples->targets;
    fitcl_data_sets data = FITCL_DATA_SETS(
        {.name = "targets", .type = FITCL_F64, .values = samples->targets, .rows = samples->rows},
        {.name = "inputs",
         .type = FITCL_F64,
         .values = inputs,
         .rows = samples->rows,
         .columns = samples->features});
    return problem_compile(self, options, linear_c, data, error);
}

static fitcl_status open_kmeans(problem *self, fitcl_error *error)
{
    fitcl_status status = open_table(self, false, error);
    if (status)
        return status;
    const problem_samples *samples = self->state;
    value_range range = range_of(samples->inputs, samples->rows * samples->features, 1);
    self->low = range.low;
    self->high = range.high;
    self->bounds_are_sure = true;
    return FITCL_OK;
}

static fitcl_status check_centroids(problem *self, fitcl_error *error)
{
    const problem_samples *samples = self->state;
    if (self->genes % samples->features == 0)
        return FITCL_OK;
    return fitcl_fail(error, FITCL_ERROR_INVALID,
                      "%s has %zu numeric columns, so each centroid takes %zu genes; %zu genes are "
                      "not a whole number of centroids",
                      self->request.instance, samples->features, samples->features, self->genes);
}

static fitcl_evaluator *create_kmeans(const problem *self, const fitcl_options *options,
                                      fitcl_error *error)
{
    const problem_samples *samples = self->state;
    fitcl_data_sets data = FITCL_DATA_SETS({.name = "points",
                                            .type = FITCL_F64,
                                            .values = samples->inputs,
                                            .rows = samples->rows,
                                            .columns = samples->features});
    return problem_compile(self, options, kmeans_c, data, error);
}

const problem_kind linear_problem = {
    .name = "linear",
    .instance = "table (--column K)",
    .genome = "intercept, coefficients",
    .columns = "squared error",
    .open = open_linear,
    .evaluator = create_linear,
    .close = problem_samples_close,
};

const problem_kind kmeans_problem = {
    .name = "kmeans",
    .instance = "table",
    .genome = "centroids in turn",
    .columns = "squared distance to the nearest",
    .open = open_kmeans,
    .shape = check_centroids,
    .evaluator = create_kmeans,
    .close = problem_samples_close,
};
