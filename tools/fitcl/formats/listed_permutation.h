/* Permutations as solution files list them: numbered from 1, or by some programs from 0. */
#ifndef FORMATS_LISTED_PERMUTATION_H
#define FORMATS_LISTED_PERMUTATION_H

#include "formats/scanner.h"

/* Numbers the entries from 0, or says why they are no permutation. `what` is "the tour" or such. */
fitcl_status listed_permutation_accept(const text_scanner *scanner, const char *what,
                                       uint32_t *entries, size_t count, fitcl_error *error);

#endif
