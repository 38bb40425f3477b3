"""Places twelve queens with DEAP. Gene j is the row of the queen in column j."""

import random

from deap import algorithms, base, creator, tools

import fitcl

SOURCE = """
#include <stdlib.h>
int fitness(const int *x, int n)
{
    int attacks = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            attacks += abs(x[i] - x[j]) == i - j;
    return attacks;
}"""
score = fitcl.Function(SOURCE, genes=12)

creator.create("Attacks", base.Fitness, weights=(-1.0,))
creator.create("Board", list, fitness=creator.Attacks)
toolbox = base.Toolbox()
toolbox.register("mate", tools.cxPartialyMatched)
toolbox.register("mutate", tools.mutShuffleIndexes, indpb=0.15)
toolbox.register("select", tools.selTournament, tournsize=3)
# DEAP scores a generation as map(evaluate, individuals), so one call can take the place of map.
toolbox.register("evaluate", score)
toolbox.register("map", lambda evaluate, boards: evaluate(boards).reshape(-1, 1).tolist())

random.seed(1)
boards = [creator.Board(random.sample(range(12), 12)) for _ in range(300)]
best = tools.HallOfFame(1)
algorithms.eaSimple(boards, toolbox, cxpb=0.5, mutpb=0.3, ngen=40, halloffame=best, verbose=False)
print(best[0])
