/* Tour lengths by matrix lookup. Compiled twice: BUILD is plain or best. */
#include "baselines.h"

#define TOUR_SCORER(name, matrix)                                                                  \
    SCORER name(const workload *work, size_t i)                                                    \
    {                                                                                              \
        int cities = (int)work->genes;                                                             \
        const uint16_t *tour = (const uint16_t *)work->genomes + i * work->genes;                  \
        int64_t length = work->matrix[tour[cities - 1] * cities + tour[0]];                        \
        for (int j = 1; j < cities; j++)                                                           \
            length += work->matrix[tour[j - 1] * cities + tour[j]];                                \
        ((int64_t *)work->scores)[i] = length;                                                     \
    }
TOUR_SCORER(tour, a)
TOUR_SCORER(short_tour, short_a)

#define PASTED_PAIR(build, name, score) BASELINE_PAIR(build##_##name, score)
#define BUILD_PAIR(build, name, score) PASTED_PAIR(build, name, score)
BUILD_PAIR(BUILD, tsp, tour)
BUILD_PAIR(BUILD, short_tsp, short_tour)
