/* Seeded random programs in plain C, which always end and have no undefined behaviour. */
#ifndef TESTS_COMPILER_PROGRAMS_H
#define TESTS_COMPILER_PROGRAMS_H

#include "base/text.h"

enum { PROGRAM_MOST_GENES = 200, PROGRAM_COLUMNS = 24, PROGRAM_TABLE = 20, PROGRAM_WHOLES = 6 };
enum { PROGRAM_LEAST_GENE = -6, PROGRAM_GREATEST_GENE = 12 };

/*
 * Each defines
 *
 *     void fitness(G *x, int n, double *score, const int *whole, const float *real)
 *
 * and leaves AT(index, length) to be defined: it marks the indices that may be outside their array,
 * and must not return from one that is. It needs -fwrapv, and genes within the bounds above.
 */
typedef struct random_program {
    fitcl_text source;
    fitcl_type gene_type;
    size_t genes;
    bool is_exact;       /* it fuses nothing and calls only functions that are correctly rounded */
    bool has_lone_marks; /* a line has one AT at most, which counts from its array's start */
    bool has_setup;      /* which is called `setup` */
} random_program;

/* Uses the whole language. */
random_program make_random_program(uint64_t seed);
/* A few loops, which can or cannot be spread over a team of threads. */
random_program make_random_loops(uint64_t seed);
/* Several programs in one, a column each, on what C says of bytes, addresses and initialisers. */
enum { MEANINGS_TOGETHER = 8 };
random_program make_random_meanings(uint64_t seed);
/* Several too, on tables and lists that are made of pointers. */
random_program make_random_heaps(uint64_t seed);

#endif
