#include "probe.cl.h"
#include "scenario.h"

#include <stdlib.h>

const double EQUAL_WEIGHTS[] = {1, 1, 1, 1};

static fitcl_status pass_gate(const fitcl_slice *slice, void *destination, size_t bytes, void *user,
                              fitcl_error *why)
{
    const probe *self = user;
    memset(destination, 0, bytes);
    return self->gate ? self->gate(slice, why) : FITCL_OK;
}

static void add_index(const void *result, void *fitness, size_t index, void *user)
{
    (void)user;
    *(double *)fitness = (double)*(const float *)result + (double)index;
}

void probe_create(probe *self)
{
    const float table[2] = {0, 0};
    self->scale = 1;
    self->offset = 0;
    self->options.struct_size = sizeof self->options;
    self->evaluator = fitcl_evaluator_create(
        &self->options,
        FITCL_DESCRIPTOR(.source = self->source ? self->source : probe_cl, .genes = self->genes,
                         .convert = self->converts ? add_index : NULL,
                         .fitness_type = self->converts ? FITCL_F64 : FITCL_TYPE_DEFAULT,
                         .stages = FITCL_STAGES(
                             {.kernel = "probe",
                              .arguments = FITCL_ARGUMENTS(
                                  FITCL_ARG("genomes", FITCL_GENOMES),
                                  FITCL_ARG("genes", FITCL_SCALAR, .number = (double)self->genes),
                                  FITCL_ARG("table", FITCL_DATA, .type = FITCL_F32, .values = table,
                                            .size.fixed = 2),
                                  FITCL_ARG("scale", FITCL_SCALAR, .number = 1),
                                  FITCL_ARG("gate", FITCL_SCALAR, .type = FITCL_U32,
                                            .load = pass_gate, .user = self),
                                  FITCL_ARG("seed", FITCL_SEED),
                                  FITCL_ARG("generation", FITCL_GENERATION),
                                  FITCL_ARG("count", FITCL_COUNT),
                                  FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_F32))})),
        &error);
    self->genomes = calloc(self->count * self->genes + 1, sizeof(float));
    self->scores = calloc(2 * self->count + 1, sizeof(float)); /* two batches, or doubles */
    REQUIRE(self->genomes && self->scores);
    for (size_t i = 0; rank == 0 && i < self->count; i++) {
        self->genomes[i * self->genes] = (float)(i % 4099);
        self->genomes[(i + 1) * self->genes - 1] = (float)(i % 7);
    }
}

bool probe_lead(probe *self)
{
    probe_create(self);
    REQUIRE(!fitcl_mpi_join(MPI_COMM_WORLD, self->evaluator, &error));
    if (rank > 0)
        probe_close(self);
    return rank == 0;
}

void probe_close(probe *self)
{
    fitcl_evaluator_destroy(self->evaluator);
    free(self->genomes);
    free(self->scores);
}

fitcl_status probe_evaluate(probe *self)
{
    memset(self->scores, 0xa5, self->count * sizeof(double));
    return fitcl_evaluate(
        self->evaluator,
        FITCL_BATCH(.genomes = self->genomes, .count = self->count, .fitness = self->scores),
        &error);
}

float probe_expected(const probe *self, size_t individual, uint64_t generation)
{
    const float *genome = self->genomes + individual * self->genes;
    return (genome[0] + genome[self->genes - 1]) * self->scale + self->offset +
           (float)(1000 * self->options.seed + 100 * generation);
}

bool probe_is_right(const probe *self, const float *scores)
{
    uint64_t generation = fitcl_evaluator_statistics(self->evaluator)->generation;
    for (size_t i = 0; i < self->count; i++)
        if (scores[i] != probe_expected(self, i, generation))
            return false;
    return true;
}
