/* Instances whose optimum is known without searching. Each writes one and returns that optimum. */
#ifndef TESTS_TOOLS_EVOLVE_MADE_INSTANCES_H
#define TESTS_TOOLS_EVOLVE_MADE_INSTANCES_H

#include <stddef.h>
#include <stdio.h>

typedef double (*instance_maker)(FILE *file, size_t size);

/* Cities on a lattice of two rows or more, in random order. `size` must be even. */
double make_lattice_tour(FILE *file, size_t size);
/* One-way distances with a hidden ring of the shortest ones. */
double make_one_way_tour(FILE *file, size_t size);
/* The flows fall where the distances of a hidden assignment rise, which no other can beat. */
double make_assignment(FILE *file, size_t size);
/* Clauses of three literals that a hidden assignment satisfies. */
double make_formula(FILE *file, size_t size);
/* Random items, solved by dynamic programming. */
double make_knapsack(FILE *file, size_t size);

#endif
