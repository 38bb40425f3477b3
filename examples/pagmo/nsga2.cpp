// pagmo's NSGA-II on ZDT1, with fitcl doing all the scoring. Prints the front that it finds.
#include "batch_evaluator.hpp"
#include "zdt1.c.h"

#include <cstdio>
#include <pagmo/algorithms/nsga2.hpp>
#include <pagmo/bfe.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problems/zdt.hpp>

constexpr unsigned genes = 30, members = 100, generations = 250, seed = 1;

int main()
try {
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        nullptr, FITCL_FUNCTION(.source = zdt1_c, .genes = genes), &error);
    pagmo::bfe scorer{batch_evaluator{evaluator, error}};

    pagmo::nsga2 algorithm{generations};
    algorithm.set_seed(seed);
    algorithm.set_bfe(scorer);
    // The problem gives the bounds and the number of objectives. Its own fitness is never called.
    pagmo::population start{pagmo::zdt{1, genes}, scorer, members, seed};
    pagmo::population front = algorithm.evolve(start);

    for (const pagmo::vector_double &score : front.get_f())
        std::printf("%.6f\t%.6f\n", score[0], score[1]);
    return 0;
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
