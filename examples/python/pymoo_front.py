"""Finds the front of Binh and Korn's problem, with two objectives and two constraints, by pymoo."""

from typing import Any

from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import Problem
from pymoo.optimize import minimize

import fitcl

SOURCE = """
#include <math.h>
#define FIT_COLUMNS 4
void fitness(const double *x, int n, double *scores)
{
    scores[0] = 4 * x[0] * x[0] + 4 * x[1] * x[1];
    scores[1] = pow(x[0] - 5, 2) + pow(x[1] - 5, 2);
    scores[2] = pow(x[0] - 5, 2) + x[1] * x[1] - 25; /* met at 0 or below */
    scores[3] = 7.7 - pow(x[0] - 8, 2) - pow(x[1] + 3, 2);
}"""
score = fitcl.Function(SOURCE, genes=2)


class BinhKorn(Problem):
    def _evaluate(self, x: Any, out: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        columns = score(x)
        out["F"], out["G"] = columns[:, :2], columns[:, 2:]


problem = BinhKorn(n_var=2, n_obj=2, n_ieq_constr=2, xl=-15, xu=30)
result = minimize(problem, NSGA2(pop_size=100), ("n_gen", 60), seed=1)
print(result.F)
