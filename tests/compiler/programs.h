/* Seeded random programs in plain C, which use the whole language and have no undefined behaviour.
 */
#ifndef TESTS_COMPILER_PROGRAMS_H
#define TESTS_COMPILER_PROGRAMS_H

#include "base/text.h"

enum { PROGRAM_GENES = 12, PROGRAM_COLUMNS = 24, PROGRAM_TABLE = 20, PROGRAM_WHOLES = 6 };

/*
 * Each defines
 *
 *     void fitness(G *x, int n, double *score, const int *whole, const float *real)
 *
 * and leaves AT(index, length) to be defined: it marks the indices that may be outside their array.
 * It needs -fwrapv.
 */
typedef struct random_program {
    fitcl_text source;
    fitcl_type gene_type;
    bool is_exact; /* it fuses nothing and calls only functions that are correctly rounded */
} random_program;

random_program make_random_program(uint64_t seed);

#endif
