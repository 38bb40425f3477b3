/* Where the genomes of a run live, and how one generation follows another. */
#ifndef EVOLVE_BREEDER_H
#define EVOLVE_BREEDER_H

#include "evolve/state.h"
#include "problems/symbolic.h"

/* Away from the low stream numbers, which a noisy fitness kernel is likely to take. */
#define BREEDING_STREAM 0xb7eed000U

/* The generations between two looks of the host. They never run past a time for migrants. */
typedef struct stretch {
    uint64_t first, count;
    uint64_t spacing; /* multiples of this need a median in their sample, and so does the last */
    uint64_t target;  /* an island stands still once its best is feasible and costs less */
    bool emigrate;    /* after the last */
} stretch;

/* What it points to outlives the breeder. */
typedef struct breeder_plan {
    const problem *subject;
    fitcl_evaluator *evaluator;
    ranking order;
    evolve_state *state;
    bool resumed;        /* whether the state has members to start from */
    size_t first, count; /* the islands; the breeder touches only their rows of the state */
    uint64_t memory_limit;
    double launch_seconds;
} breeder_plan;

typedef struct breeder breeder;
struct breeder {
    /*
     * Breeds, scores and selects. Then it brings the state's `islands` and `island_scores` up to
     * date, and for `emigrate` puts each island's champion into `migrants`. If a child
     * fails a guard in a stretch of one generation, it puts that child into `failed_genome`.
     */
    fitcl_status (*advance)(breeder *self, const stretch *ahead, fitcl_error *error);
    /* Takes over the state's `islands`, and lets each one's row of `migrants` arrive. */
    fitcl_status (*immigrate)(breeder *self, fitcl_error *error);
    /* Brings `island_genomes` and `lost_genomes` up to date, and the members too if asked. */
    fitcl_status (*fetch)(breeder *self, bool population, fitcl_error *error);
    /* After a failure: goes back to the islands and members of the state. NULL for programs. */
    fitcl_status (*reload)(breeder *self, fitcl_error *error);
    void (*destroy)(breeder *self);
};

/* For genomes of fixed length: kernels on the evaluator's devices. */
breeder *device_breeder_create(const breeder_plan *plan, fitcl_error *error);
/* For programs: subtree crossover and mutation on the host. */
breeder *program_breeder_create(const breeder_plan *plan, fitcl_error *error);

/* One of the state's programs, without its padding. */
symbolic_program evolve_program(const evolve_state *state, const void *genome);

#endif
