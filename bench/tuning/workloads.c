#include "workloads.h"

#include "many_genes.c.h"
#include "oscillator.c.h"
#include "planned_kernels.cl.h"
#include "seeded.h"

#include <string.h>

enum { SIDE = 96, TABLE_ROWS = 1 << 14 };

static const workload workloads[] = {
    {"many-genes", many_genes_c, FITCL_F32, 16384, 96, 1, {0}},
    {"oscillator", oscillator_c, FITCL_F32, 16384, 4, 1, {0}},
    {"cheap", NULL, FITCL_F32, 1 << 21, 1, 1, {0}},
    {"lookups", NULL, FITCL_U32, 4096, 200, 1, {0}},
    {"reduction", NULL, FITCL_U32, 1024, 4096, 1, {.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL}},
    {"picture", NULL, FITCL_F32, 256, 4, SIDE *SIDE, {.extent = {2, {SIDE, SIDE, 1}}, .axis = 2}},
};

const workload *workload_at(size_t index)
{
    return index < sizeof workloads / sizeof *workloads ? &workloads[index] : NULL;
}

static fitcl_evaluator *kernel_evaluator(const workload *self, fitcl_grid group, fitcl_error *error)
{
    static uint32_t table[TABLE_ROWS];
    uint64_t state = 2;
    for (size_t row = 0; row < TABLE_ROWS; row++)
        table[row] = (uint32_t)seeded_bits(&state);
    fitcl_argument arguments[4] = {
        FITCL_ARG("genomes", FITCL_GENOMES),
        FITCL_ARG("scores", FITCL_RESULT, .type = self->type, .columns = self->columns),
        FITCL_ARG("count", FITCL_COUNT),
        FITCL_ARG("table", FITCL_DATA, .type = FITCL_U32, .values = table,
                  .size.fixed = TABLE_ROWS),
    };
    if (self->work.kind == FITCL_WORK_GROUP_PER_INDIVIDUAL)
        arguments[2] = (fitcl_argument)FITCL_ARG("sums", FITCL_LOCAL, .size.per_item = 1);
    size_t argument_count = strcmp(self->name, "lookups") == 0 ? 4 : 3;
    fitcl_work work = self->work;
    work.struct_size = sizeof work;
    work.group = group;
    fitcl_stages stages =
        FITCL_STAGES({.kernel = self->name,
                      .defines = FITCL_DEFINES({.name = "SIDE", .value = SIDE},
                                               {.name = "TABLE_ROWS", .value = TABLE_ROWS}),
                      .work = &work,
                      .arguments = FITCL_LIST(arguments, argument_count)});
    return fitcl_evaluator_create(NULL,
                                  FITCL_DESCRIPTOR(.source = planned_kernels_cl,
                                                   .gene_type = self->type, .genes = self->genes,
                                                   .stages = stages),
                                  error);
}

fitcl_evaluator *workload_evaluator(const workload *self, fitcl_grid group)
{
    fitcl_error error;
    fitcl_evaluator *evaluator =
        self->function
            ? fitcl_evaluator_from_function(
                  NULL, FITCL_FUNCTION(.source = self->function, .genes = self->genes), &error)
            : kernel_evaluator(self, group, &error);
    bench_require(evaluator || (group.rank && error.status == FITCL_ERROR_LIMIT), &error);
    return evaluator;
}

void *workload_genomes(const workload *self)
{
    void *genomes = bench_allocate(self->count * self->genes, sizeof(uint32_t));
    uint64_t state = 1;
    for (size_t at = 0; at < self->count * self->genes; at++) {
        if (self->type == FITCL_F32)
            ((float *)genomes)[at] = (float)seeded_uniform(&state, 0.1, 2);
        else
            ((uint32_t *)genomes)[at] = (uint32_t)seeded_bits(&state);
    }
    return genomes;
}
