/* A network with one tanh layer, fitted to a table. Genes: W1 (a row per unit), b1, w2, b2. */
#ifndef PROBLEMS_MLP_H
#define PROBLEMS_MLP_H

#include "problems/problem.h"

extern const problem_kind mlp_problem;

/* What computes the first layer. */
typedef enum mlp_method {
    MLP_BY_DEVICE = 0,
    MLP_LANE_KERNEL,
    MLP_PRODUCT_STAGE,
} mlp_method;

/* For the evaluators that are made from an open problem afterwards. */
void mlp_set_method(problem *self, mlp_method method);

#endif
