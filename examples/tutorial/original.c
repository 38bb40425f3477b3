/* The program before fitcl. */
#include "ga.h"

static void score_population(struct individual *population)
{
#pragma omp parallel for schedule(dynamic, 16)
    for (int i = 0; i < SIZE; i++)
        population[i].score = misfit(population[i].genes);
}

int main(void)
{
    static struct individual population[SIZE];
    read_record();
    randomize(population);
    evolve(population, score_population);
}
