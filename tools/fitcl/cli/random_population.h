/* Valid random genomes, to time a problem with. */
#ifndef CLI_RANDOM_POPULATION_H
#define CLI_RANDOM_POPULATION_H

#include "cli/population.h"

/*
 * The problem has been shaped. FITCL_ERROR_INVALID means that its bounds are missing or do not suit
 * its genes. population_free follows, also after a failure.
 */
fitcl_status population_draw(population_file *self, const problem *subject, size_t count,
                             uint64_t seed, fitcl_error *error);

#endif
