/* The order of individuals: feasible before infeasible, then by their objective. */
#ifndef EVOLVE_STANDING_H
#define EVOLVE_STANDING_H

#include "problems/problem.h"

/*
 * Scores of any type as unsigned integers, where less is better. That keeps 64-bit integers and
 * doubles exact on devices without fp64. cl/evolve/breeding.cl has the same struct.
 */
typedef struct standing {
    uint64_t violation; /* 0 when feasible */
    uint64_t cost;
    uint64_t born; /* the generation */
} standing;

/* The violation and the cost of a score with a non-finite column: behind every other. */
#define STANDING_NON_FINITE UINT64_MAX

typedef struct ranking {
    fitcl_type type;
    size_t columns;
    bool maximize, constrained;
    double constraint_limit;
} ranking;

static inline bool standing_beats(standing a, standing b)
{
    return a.violation != b.violation ? a.violation < b.violation : a.cost < b.cost;
}

/* Fills the violation and the cost of `count` individuals. */
void ranking_apply(const ranking *self, const void *scores, size_t count, standing *standings);
/* The cost of one finite element of `scores`. */
uint64_t ranking_cost(const ranking *self, const void *scores, size_t index);
/* The objective again, rounded to a double; NaN unless the individual is feasible. */
double ranking_objective(const ranking *self, standing individual);
/* Whether an individual is feasible and as good as `target`. */
bool ranking_reaches(const ranking *self, standing individual, double target);

/* For kernels, which compare keys alone. Both stop at UINT64_MAX. */

/* The least cost that misses `target`; 0 for a NaN. */
uint64_t ranking_least_miss(const ranking *self, double target);
/* The least key of column 1 that is over the limit. */
uint64_t ranking_least_overload(const ranking *self);

#endif
