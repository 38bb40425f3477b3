"""Finds a front of two objectives with DEAP's NSGA-II."""

import random

from deap import algorithms, base, creator, tools

import fitcl

SOURCE = """
#define FIT_COLUMNS 2
void fitness(const double *x, int n, double *scores)
{
    scores[0] = x[0] * x[0] + x[1] * x[1];
    scores[1] = (x[0] - 2) * (x[0] - 2) + x[1] * x[1];
}"""
score = fitcl.Function(SOURCE, genes=2)

creator.create("Distances", base.Fitness, weights=(-1.0, -1.0))
creator.create("Point", list, fitness=creator.Distances)
toolbox = base.Toolbox()
toolbox.register("mate", tools.cxBlend, alpha=0.3)
toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.1, indpb=0.5)
toolbox.register("select", tools.selNSGA2)
toolbox.register("evaluate", score)
# Each row of scores becomes the values of one fitness.
toolbox.register("map", lambda evaluate, points: evaluate(points).tolist())

random.seed(1)
points = [creator.Point(random.uniform(-5, 5) for _ in range(2)) for _ in range(40)]
algorithms.eaMuPlusLambda(points, toolbox, 40, 40, cxpb=0.6, mutpb=0.4, ngen=40, verbose=False)
print(sorted(point.fitness.values for point in points))
