/* QAPLIB instances (.dat) and solutions (.sln). */
#ifndef FORMATS_QAPLIB_H
#define FORMATS_QAPLIB_H

#include "formats/input.h"

enum { QAP_LARGEST_SIZE = 5000 };

/* The reader refuses matrices on which a cost could exceed 63 bits. */
typedef struct qap_instance {
    size_t size;
    int32_t *a, *b; /* size x size each, in the order of the file */
} qap_instance;

typedef struct qap_solution {
    size_t size;
    bool has_cost;
    int64_t cost;          /* as the file states it */
    uint32_t *permutation; /* as listed, but numbered from 0 */
} qap_solution;

/* `file` is decoded text. A failure leaves nothing to free. */
fitcl_status qap_parse(const input_file *file, qap_instance *instance, fitcl_error *error);
void qap_free(qap_instance *instance);

/* The sum of a[i][j] b[p[i]][p[j]]. */
int64_t qap_cost(const qap_instance *instance, const uint32_t *permutation);

fitcl_status qap_solution_parse(const input_file *file, qap_solution *solution, fitcl_error *error);
void qap_solution_free(qap_solution *solution);

#endif
