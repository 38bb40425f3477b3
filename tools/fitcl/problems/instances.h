/* Read access to the instance of an open problem. Each gives NULL for a problem of another kind. */
#ifndef PROBLEMS_INSTANCES_H
#define PROBLEMS_INSTANCES_H

#include "formats/dimacs.h"
#include "formats/pisinger.h"
#include "formats/qaplib.h"
#include "formats/tsplib.h"
#include "problems/problem.h"

/* Genes are uint16, or uint32 beyond 65,536 cities. One int64 column. */
const tsp_instance *problem_tsp(const problem *self);
/* Genes are uint16. One int64 column. */
const qap_instance *problem_qap(const problem *self);
/* Two uint64 columns. */
const cnf_formula *problem_maxsat(const problem *self);
/* Two int64 columns, or float64 ones for real items. */
const knapsack_instance *problem_knapsack(const problem *self);

/* Notes it when the cost that a solution of the problem's size states is not its cost. */
void problem_check_qap_solution(const problem *self, const qap_solution *solution,
                                const char *name);

#endif
