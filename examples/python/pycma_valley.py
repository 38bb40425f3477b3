"""Descends Rosenbrock's valley with pycma."""

import cma

import fitcl

SOURCE = """
#include <math.h>
double fitness(const double *x, int n)
{
    double total = 0;
    for (int j = 1; j < n; j++)
        total += 100 * pow(x[j] - x[j - 1] * x[j - 1], 2) + pow(1 - x[j - 1], 2);
    return total;
}"""
score = fitcl.Function(SOURCE, genes=8)

options = {"popsize": 50, "seed": 1, "verbose": -9}
# pycma wants a list of scores, and does not take an array for one.
best, strategy = cma.fmin2(None, [0] * 8, 0.3, options, parallel_objective=lambda x: list(score(x)))
print(best)
