#include "pagmo_peer.h"

#include <algorithm>
#include <chrono>
#include <pagmo/algorithms/nsga2.hpp>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/batch_evaluators/thread_bfe.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problems/dtlz.hpp>
#include <pagmo/problems/rastrigin.hpp>
#include <pagmo/problems/zdt.hpp>

struct pagmo_peer {
    pagmo::population population;
    pagmo::sga algorithm;
    pagmo::vector_double genomes, scores;
};

pagmo_peer *pagmo_peer_create(unsigned genes, size_t members, unsigned generations,
                              const double *genomes, size_t count)
{
    return new pagmo_peer{pagmo::population{pagmo::rastrigin{genes}, members, 1},
                          pagmo::sga{generations},
                          {genomes, genomes + count * genes},
                          {}};
}

void pagmo_peer_destroy(pagmo_peer *peer)
{
    delete peer;
}

void pagmo_peer_evolve(void *peer)
{
    auto *self = static_cast<pagmo_peer *>(peer);
    self->population = self->algorithm.evolve(std::move(self->population));
}

void pagmo_peer_score(void *peer)
{
    auto *self = static_cast<pagmo_peer *>(peer);
    self->scores = pagmo::thread_bfe{}(self->population.get_problem(), self->genomes);
}

double pagmo_peer_best(const pagmo_peer *peer)
{
    return peer->population.champion_f()[0];
}

const double *pagmo_peer_scores(const pagmo_peer *peer)
{
    return peer->scores.data();
}

unsigned pagmo_peer_front(const pagmo_front_run *run, double *objectives)
{
    using clock = std::chrono::steady_clock;
    auto problem = run->objectives == 2
                       ? pagmo::problem{pagmo::zdt{run->number, run->genes}}
                       : pagmo::problem{pagmo::dtlz{run->number, run->genes, run->objectives}};
    pagmo::population population{problem, run->members, run->seed};
    pagmo::nsga2 algorithm;
    algorithm.set_seed(run->seed);
    unsigned generations = 0;
    for (auto end = clock::now() + std::chrono::duration<double>(run->seconds); clock::now() < end;
         generations++)
        population = algorithm.evolve(std::move(population));
    for (const auto &member : population.get_f())
        objectives = std::copy(member.begin(), member.end(), objectives);
    return generations;
}
