#include "problems/mlp.h"

#include "base/checked.h"
#include "mlp.cl.h"
#include "problems/row_blocks.h"

#include <stdlib.h>

enum {
    MOST_GENES = 1 << 28,
    /* With fewer inputs, storing the hidden layer costs more than a tuned product can save. */
    LEAST_PRODUCT_INPUTS = 128,
    MOST_PRODUCT_SUMS = 1 << 24, /* per individual */
    CPU_VECTORS = 2,
};

typedef struct network {
    problem_samples samples;
    mlp_method method;
} network;

static fitcl_status open_network(problem *self, fitcl_error *error)
{
    size_t hidden = self->request.hidden;
    if (hidden == 0)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "problem mlp needs --hidden H, the number of hidden units");
    network *state = self->state = calloc(1, sizeof *state);
    if (!state)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of host memory");
    fitcl_status status = problem_samples_load(self, true, &state->samples, error);
    if (status)
        return status;
    size_t inputs = state->samples.features;
    if (inputs == 0)
        return fitcl_fail(error, FITCL_ERROR_FILE,
                          "%s: problem mlp needs a numeric column besides the target",
                          self->request.instance);
    self->genes = fitcl_saturating_add(fitcl_saturating_multiply(hidden, inputs + 2), 1);
    if (self->genes > MOST_GENES)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "%zu hidden units with %zu inputs need more than %d genes", hidden,
                          inputs, MOST_GENES);
    problem_fingerprint(self, &hidden, sizeof hidden);
    self->genome = GENOME_REALS;
    self->gene_type = FITCL_F64;
    self->low = -2;
    self->high = 2;
    self->has_perfect_score = true;
    return FITCL_OK;
}

static void close_network(problem *self)
{
    network *state = self->state;
    if (state)
        problem_samples_free(&state->samples);
    free(state);
}

void mlp_set_method(problem *self, mlp_method method)
{
    ((network *)self->state)->method = method;
}

/* As many sums as leave registers for the inputs and a weight. */
static int64_t tile_units(const fitcl_device_info *device)
{
    return device->gpu_variant ? 8 : device->float_lanes >= 16 ? 12 : 6;
}

static fitcl_status build_stages(fitcl_target *target, const problem *self,
                                 const row_blocks *blocks, bool from_product, fitcl_error *error)
{
    const network *state = self->state;
    fitcl_argument inputs = blocks->table;
    inputs.name = "right";
    inputs.buffer = "table";
    const fitcl_stage product =
        FITCL_PRODUCT(FITCL_ARGUMENTS(FITCL_ARG("left", FITCL_GENOMES), inputs,
                                      FITCL_ARG("product", FITCL_SCRATCH, .buffer = "hidden_sums")),
                      .rows = self->request.hidden, .inner = state->samples.features,
                      .columns = blocks->padded_rows);
    const fitcl_argument arguments[] = {
        FITCL_ARG("genomes", FITCL_GENOMES),
        FITCL_ARG("stride", FITCL_GENOME_STRIDE),
        from_product ? (fitcl_argument)FITCL_ARG("table", FITCL_INPUT) : blocks->table,
        blocks->rows,
        blocks->segment_blocks,
        blocks->sums,
        FITCL_ARG("hidden_sums", FITCL_INPUT),
    };
    size_t count = FITCL_COUNT_OF(arguments) - (from_product ? 0 : 1);
    return row_blocks_build(blocks, target, from_product ? &product : NULL, "mlp",
                            (fitcl_arguments)FITCL_LIST(arguments, count), error);
}

static fitcl_status build(fitcl_target *target, const problem *self, bool from_product,
                          fitcl_error *error)
{
    const network *state = self->state;
    const row_blocks_request request = {
        .samples = &state->samples,
        .precision = self->gene_type,
        .cpu_vectors = CPU_VECTORS,
        .column_major = from_product,
        .source = mlp_cl,
        .defines = FITCL_DEFINES({"INPUTS", .value = (int64_t)state->samples.features},
                                 {"HIDDEN", .value = (int64_t)self->request.hidden},
                                 {"TILE_UNITS", .value = tile_units(fitcl_target_device(target))},
                                 {"FROM_PRODUCT", .value = from_product})};
    row_blocks blocks;
    fitcl_status status = row_blocks_open(&blocks, target, &request, error);
    if (!status)
        status = build_stages(target, self, &blocks, from_product, error);
    row_blocks_close(&blocks);
    return status;
}

/* On a CPU the lane kernel beats CLBlast, as it never stores the hidden layer. */
static bool product_pays(const problem *self, const fitcl_device_info *device)
{
    const problem_samples *samples = &((const network *)self->state)->samples;
    return fitcl_product_available() && device->type != FITCL_DEVICE_CPU &&
           samples->features >= LEAST_PRODUCT_INPUTS &&
           fitcl_saturating_multiply(self->request.hidden, samples->rows) <= MOST_PRODUCT_SUMS;
}

static fitcl_status specialize(fitcl_target *target, void *user, fitcl_error *error)
{
    const problem *self = user;
    mlp_method method = ((const network *)self->state)->method;
    if (method != MLP_BY_DEVICE)
        return build(target, self, method == MLP_PRODUCT_STAGE, error);
    /* The product may fail where the lane kernel does not, as under a small memory limit. */
    if (product_pays(self, fitcl_target_device(target)) && !build(target, self, true, NULL))
        return FITCL_OK;
    return build(target, self, false, error);
}

const problem_kind mlp_problem = {
    .name = "mlp",
    .instance = "table, --column, --hidden H",
    .genome = "W1 (H rows), b1, w2, b2; tanh",
    .columns = "squared error",
    .open = open_network,
    .close = close_network,
    .specialize = specialize,
};
