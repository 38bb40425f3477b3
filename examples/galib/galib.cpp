// A GAlib population evaluator: one call scores every genome where it lies. Prints the best score
// and its genes.
#include "valley.c.h"

#include <cstdio>
#include <fitcl/fitcl.h>
#include <ga/GASimpleGA.h>
#include <memory>
#include <stdexcept>
#include <vector>
#define INSTANTIATE_REAL_GENOME
#include <ga/GARealGenome.h>

constexpr unsigned genes = 8, members = 256, generations = 200, seed = 1;

static void score_population(GAPopulation &population)
{
    // individual() does not sort, so the order holds from this loop to the next.
    std::vector<const float *> genomes(static_cast<size_t>(population.size()));
    for (unsigned i = 0; i < genomes.size(); i++)
        genomes[i] = &static_cast<GARealGenome &>(population.individual(i)).gene(0);

    std::vector<float> scores(genomes.size());
    fitcl_error error;
    if (FITCL_SCORE(static_cast<fitcl_evaluator *>(population.userData()), genomes, genomes.size(),
                    scores, &error))
        throw std::runtime_error(error.message);
    for (unsigned i = 0; i < scores.size(); i++)
        population.individual(i).score(scores[i]);
}

int main()
try {
    fitcl_error error;
    std::unique_ptr<fitcl_evaluator, decltype(&fitcl_evaluator_destroy)> evaluator{
        fitcl_evaluator_from_function(nullptr, FITCL_FUNCTION(.source = valley_c, .genes = genes),
                                      &error),
        fitcl_evaluator_destroy};
    if (!evaluator)
        throw std::runtime_error(error.message);

    GARealGenome genome(genes, GARealAlleleSet(-2, 2));
    genome.crossover(GARealBlendCrossover);
    GAPopulation population(genome, members);
    population.evaluator(score_population);
    population.userData(evaluator.get());

    GASimpleGA algorithm(population);
    algorithm.minimize();
    algorithm.selector(GATournamentSelector());
    algorithm.nGenerations(generations);
    algorithm.evolve(seed);

    const auto &best = static_cast<const GARealGenome &>(algorithm.statistics().bestIndividual());
    std::printf("%.9g", best.score());
    for (unsigned j = 0; j < genes; j++)
        std::printf("\t%.9g", best.gene(j));
    std::printf("\n");
    return 0;
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
