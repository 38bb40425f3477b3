/* pagmo's side of the races, on its own problems in float64. The peer's is Rastrigin. */
#ifndef BENCH_EVOLVE_PAGMO_PEER_H
#define BENCH_EVOLVE_PAGMO_PEER_H

#include <fitcl/base.h>

FITCL_BEGIN_DECLARATIONS

typedef struct pagmo_peer pagmo_peer;

/* With a population of `members` for sga, and a copy of `count` genomes for thread_bfe. */
pagmo_peer *pagmo_peer_create(unsigned genes, size_t members, unsigned generations,
                              const double *genomes, size_t count);
void pagmo_peer_destroy(pagmo_peer *peer);

/* Each is a bench_contender's `run`. */
void pagmo_peer_evolve(void *peer);
void pagmo_peer_score(void *peer);

double pagmo_peer_best(const pagmo_peer *peer);
const double *pagmo_peer_scores(const pagmo_peer *peer);

typedef struct pagmo_front_run {
    unsigned number, genes, objectives; /* of a ZDT problem with two objectives, or else a DTLZ */
    unsigned members, seed;
    double seconds;
} pagmo_front_run;

/* Runs NSGA-II at least that long. Fills in the members' objectives, and returns the generations.
 */
unsigned pagmo_peer_front(const pagmo_front_run *run, double *objectives);

FITCL_END_DECLARATIONS
#endif
