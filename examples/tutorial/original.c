/* The program before fitcl. */
#include "ga.h"

static struct day record[DAYS];

static void score_population(struct individual *population)
{
#pragma omp parallel for schedule(dynamic, 16)
    for (int i = 0; i < SIZE; i++)
        population[i].score = misfit(population[i].genes, record);
}

int main(void)
{
    static struct individual population[SIZE];
    make_record(record);
    randomize(population);
    evolve(population, score_population);
}
