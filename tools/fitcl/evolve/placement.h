/* Whether a run suits a GPU. It depends on no clock, so that a seed fixes the run. */
#ifndef EVOLVE_PLACEMENT_H
#define EVOLVE_PLACEMENT_H

#include "problems/problem.h"

/* Whether so many members, of all islands together, are too few. The problem must be shaped. */
bool placement_prefers_cpu(const problem *subject, size_t members);

#endif
