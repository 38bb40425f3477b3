/* A network with one tanh layer, fitted to a table. Genes: W1 (a row per unit), b1, w2, b2. */
#include "base/checked.h"
#include "mlp.cl.h"
#include "problems/row_blocks.h"

enum {
    MOST_GENES = 1 << 28,
    /* With fewer inputs, storing the hidden layer costs more than a tuned product can save. */
    LEAST_PRODUCT_INPUTS = 128,
    MOST_PRODUCT_SUMS = 1 << 24, /* per individual */
    CPU_VECTORS = 2,
};

static fitcl_status open_network(problem *self, fitcl_error *error)
{
    size_t hidden = self->request.hidden;
    if (hidden == 0)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "problem mlp needs --hidden H, the number of hidden units");
    fitcl_status status = problem_samples_open(self, true, error);
    if (status)
        return status;
    size_t inputs = ((const problem_samples *)self->state)->features;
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
    self->low = -2;
    self->high = 2;
    return FITCL_OK;
}

/* As many sums as leave registers for the inputs and a weight. */
static int64_t tile_units(const fitcl_device_info *device)
{
    return device->gpu_variant ? 8 : device->float_lanes >= 16 ? 12 : 6;
}

static fitcl_status build_stages(fitcl_target *target, const problem *self,
                                 const row_blocks *blocks, bool from_product, fitcl_error *error)
{
    const problem_samples *samples = self->state;
    fitcl_argument inputs = blocks->table;
    inputs.name = "right";
    inputs.buffer = "table";
    const fitcl_stage product = FITCL_PRODUCT(
        FITCL_ARGUMENTS(FITCL_ARG("left", FITCL_GENOMES), inputs,
                        FITCL_ARG("product", FITCL_SCRATCH, .buffer = "hidden_sums")),
        .rows = self->request.hidden, .inner = samples->features, .columns = blocks->padded_rows);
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
    const problem_samples *samples = self->state;
    const row_blocks_request request = {
        .samples = samples,
        .precision = self->gene_type,
        .cpu_vectors = CPU_VECTORS,
        .column_major = from_product,
        .source = mlp_cl,
        .defines = FITCL_DEFINES({"INPUTS", .value = (int64_t)samples->features},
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
    const problem_samples *samples = self->state;
    return fitcl_product_available() && device->type != FITCL_DEVICE_CPU &&
           samples->features >= LEAST_PRODUCT_INPUTS &&
           fitcl_saturating_multiply(self->request.hidden, samples->rows) <= MOST_PRODUCT_SUMS;
}

static fitcl_status specialize(fitcl_target *target, void *user, fitcl_error *error)
{
    const problem *self = user;
    if (self->request.forces_product)
        return build(target, self, true, error);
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
    .close = problem_samples_close,
    .specialize = specialize,
};
