#include "evolve/placement.h"

#include "base/checked.h"
#include "function/inspect.h"
#include "problems/fitness_file.h"
#include "problems/instances.h"

/*
 * Where one thread does a child's work, a GPU takes as long for a few children as for tens of
 * thousands, while a CPU's time grows with their number. These are about the numbers at which an
 * H200 catches up with 16 cores. Other problems give each child many threads.
 */
enum {
    LEAST_KNAPSACKS = 1024, /* the repair */
    LEAST_CALLS = 2048,     /* of a user's function, which may be one long chain of steps */
    LEAST_ORDERS = 4096,    /* the crossovers and moves of breed_orders.cl */
    LEAST_TOURS = 16384,    /* the local search */
};

static size_t calls_for_a_member(const problem *subject)
{
    fitcl_function function = fitness_file_function(subject);
    bool is_term = false;
    /* A mistake in the function shows when its evaluator is created. */
    (void)fitcl_function_inspect(&function, (fitcl_question){.is_term = &is_term}, NULL);
    return is_term && function.data.count ? function.data.items->rows : 1;
}

bool placement_prefers_cpu(const problem *subject, size_t members)
{
    if (problem_tsp(subject))
        return members < LEAST_TOURS;
    if (problem_knapsack(subject))
        return members < LEAST_KNAPSACKS;
    if (subject->kind != &fitness_file_problem)
        return false;
    if (subject->genome == GENOME_PERMUTATION)
        return members < LEAST_ORDERS;
    return members < LEAST_CALLS &&
           fitcl_saturating_multiply(members, calls_for_a_member(subject)) < LEAST_CALLS;
}
