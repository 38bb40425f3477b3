#ifndef BENCH_PROBLEMS_INSTANCES_H
#define BENCH_PROBLEMS_INSTANCES_H

#include "problems/instances.h"

/* Opens the problem on its public instance, or on a generated one of that size and kind. */
void open_bench_problem(problem *subject, const char *name);

#endif
