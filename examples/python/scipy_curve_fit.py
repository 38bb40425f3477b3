"""Fits a damped wave to measurements with SciPy's differential evolution."""

import numpy as np
from scipy.optimize import differential_evolution

import fitcl

SOURCE = """
#include <math.h>
double fitness(const double *x, int n, const double *t, const double *y)
{
    double total = 0;
    for (int row = 0; row < t_rows; row++)
        total += pow(x[0] * exp(-x[1] * t[row]) * sin(x[2] * t[row]) - y[row], 2);
    return total;
}"""
t = np.linspace(0, 5, 500)
y = 2 * np.exp(-0.5 * t) * np.sin(3 * t)

score = fitcl.Function(SOURCE, genes=3, data={"t": t, "y": y})
result = differential_evolution(
    lambda x: score(x.T), [(0, 5)] * 3, vectorized=True, updating="deferred", seed=1
)
print(result.x)
