/* Where the genomes of a run live, and how children are made from them. */
#ifndef EVOLVE_BREEDER_H
#define EVOLVE_BREEDER_H

#include "evolve/state.h"
#include "problems/symbolic.h"

/* Away from the low stream numbers, which a noisy fitness kernel is likely to take. */
#define BREEDING_STREAM 0xb7eed000U

#define BREEDER_NO_RECORD SIZE_MAX

/* A breeder starts from the state's genomes, and borrows the state until it is destroyed. */
typedef struct breeder breeder;
struct breeder {
    /*
     * Makes the children of state->generation, one for each member and at random when that is
     * state->started, and points `batch` to their genomes.
     */
    fitcl_status (*breed)(breeder *self, fitcl_batch *batch, fitcl_error *error);
    /*
     * Lets the children whose standing was born in this generation replace their parents, and makes
     * child `record` the best genome.
     */
    fitcl_status (*admit)(breeder *self, size_t record, fitcl_error *error);
    /* Brings state->best_genome up to date, and state->genomes too if asked. */
    fitcl_status (*fetch)(breeder *self, bool population, fitcl_error *error);
    void (*destroy)(breeder *self);
};

/* For genomes of fixed length: kernels on the first of the evaluator's devices. */
breeder *device_breeder_create(const problem *subject, fitcl_evaluator *evaluator,
                               evolve_state *state, uint64_t memory_limit, fitcl_error *error);
/* For programs: subtree crossover and mutation on the host. */
breeder *program_breeder_create(const problem *subject, evolve_state *state, fitcl_error *error);

/* One of the state's programs, without its padding. */
symbolic_program evolve_program(const evolve_state *state, const void *genome);

#endif
