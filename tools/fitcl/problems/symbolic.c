/* The symbolic problem: its table, and the stages that score programs on it. */
#include "problems/symbolic.h"

#include "problems/row_blocks.h"
#include "symbolic.cl.h"

#include <stdlib.h>

enum {
    CPU_VECTORS = 8,         /* half of AVX2's registers hold the top of the stack */
    MOST_FEATURES = 1 << 24, /* a float32 gene counts exactly up to here */
};

static fitcl_status open_regression(problem *self, fitcl_error *error)
{
    fitcl_status status = problem_samples_open(self, true, error);
    if (status)
        return status;
    problem_samples *samples = self->state;
    if (samples->features > MOST_FEATURES)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "%s has %zu features; the most is %d",
                          self->request.instance, samples->features, MOST_FEATURES);
    samples->names_are_words = symbolic_mend_names(self, samples->names, samples->features);
    self->genome = GENOME_PROGRAM;
    return FITCL_OK;
}

symbolic_variables symbolic_variables_of(const problem *self)
{
    const problem_samples *samples = self->state;
    return (symbolic_variables){
        samples->features, samples->names_are_words ? (const char *const *)samples->names : NULL};
}

static fitcl_status build_stages(fitcl_target *target, const row_blocks *blocks, size_t features,
                                 fitcl_error *error)
{
    const fitcl_stage decode = {
        .kernel = "decode",
        .arguments =
            FITCL_ARGUMENTS(FITCL_ARG("genomes", FITCL_GENOMES),
                            FITCL_ARG("offsets", FITCL_OFFSETS), FITCL_ARG("count", FITCL_COUNT),
                            FITCL_ARG("features", FITCL_SCALAR, .number = (double)features),
                            FITCL_ARG("steps", FITCL_SCRATCH, .type = FITCL_U32,
                                      .size = {.per_individual = 2, .per_gene = 1}))};
    return row_blocks_build(
        blocks, target, &decode, "interpret",
        FITCL_ARGUMENTS(FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("offsets", FITCL_OFFSETS),
                        FITCL_ARG("steps", FITCL_INPUT), blocks->table, blocks->rows,
                        FITCL_ARG("features", FITCL_SCALAR, .number = (double)features),
                        blocks->segment_blocks, blocks->sums),
        error);
}

#define KERNEL_CONSTANT(name)                                                                      \
    {                                                                                              \
#name, .value = SYMBOLIC_##name                                                            \
    }

static const fitcl_define DEFINES[] = {
    KERNEL_CONSTANT(CONSTANT),     KERNEL_CONSTANT(VARIABLE),
    KERNEL_CONSTANT(NEGATE),       KERNEL_CONSTANT(ABS),
    KERNEL_CONSTANT(SQUARE),       KERNEL_CONSTANT(SQRT),
    KERNEL_CONSTANT(SIN),          KERNEL_CONSTANT(COS),
    KERNEL_CONSTANT(EXP),          KERNEL_CONSTANT(LOG),
    KERNEL_CONSTANT(TANH),         KERNEL_CONSTANT(ADD),
    KERNEL_CONSTANT(SUBTRACT),     KERNEL_CONSTANT(MULTIPLY),
    KERNEL_CONSTANT(DIVIDE),       KERNEL_CONSTANT(FIRST_UNARY),
    KERNEL_CONSTANT(FIRST_BINARY), KERNEL_CONSTANT(LAST),
    KERNEL_CONSTANT(MAX_DEPTH),    KERNEL_CONSTANT(MAX_INSTRUCTIONS),
};

static fitcl_status specialize(fitcl_target *target, void *user, fitcl_error *error)
{
    const problem *self = user;
    const problem_samples *samples = self->state;
    const row_blocks_request request = {.samples = samples,
                                        .precision = self->gene_type,
                                        .cpu_vectors = CPU_VECTORS,
                                        .source = symbolic_cl,
                                        .defines =
                                            FITCL_LIST(DEFINES, sizeof DEFINES / sizeof *DEFINES)};
    row_blocks blocks;
    fitcl_status status = row_blocks_open(&blocks, target, &request, error);
    blocks.work.private_bytes =
        fitcl_type_bytes(self->gene_type, (SYMBOLIC_MAX_DEPTH + 1) * blocks.lanes);
    if (!status)
        status = build_stages(target, &blocks, samples->features, error);
    row_blocks_close(&blocks);
    return status;
}

const problem_kind symbolic_problem = {
    .name = "symbolic",
    .instance = "table, --column",
    .genome = "ragged postfix program",
    .columns = "squared error",
    .open = open_regression,
    .close = problem_samples_close,
    .specialize = specialize,
};
