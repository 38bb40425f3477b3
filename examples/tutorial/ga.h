/* An ordinary genetic algorithm, which knows nothing of fitcl. */
#ifndef GA_H
#define GA_H

#include "model.h"

enum { SIZE = 1000, GENERATIONS = 100 };

struct individual {
    double genes[GENES];
    double score;
};

void randomize(struct individual *population);
/* Prints the best individual, and the time that the scoring took. */
void evolve(struct individual *population, void (*score_population)(struct individual *));

#endif
