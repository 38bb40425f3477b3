/* DIMACS CNF, and weighted CNF in its old form and that of 2022. */
#ifndef FORMATS_DIMACS_H
#define FORMATS_DIMACS_H

#include "formats/input.h"

enum {
    CNF_MOST_VARIABLES = 50000000,
    CNF_MOST_CLAUSES = 200000000,
    CNF_MOST_LITERALS = 1000000000,
};
#define CNF_HARD UINT64_MAX

typedef struct cnf_formula {
    size_t variables, clauses;
    uint32_t *starts;   /* clause c has literals starts[c] to starts[c + 1] - 1; it may be empty */
    uint32_t *literals; /* 2 x the variable, numbered from 0, plus 1 when negated */
    uint64_t *weights;  /* per clause: CNF_HARD, or soft weights whose sum fits in 64 bits */
    size_t hard_clauses;
    bool unterminated; /* the last clause has no closing 0, which DIMACS allows */
} cnf_formula;

/* `file` is decoded text. A failure leaves nothing to free. */
fitcl_status cnf_parse(const input_file *file, cnf_formula *formula, fitcl_error *error);
void cnf_free(cnf_formula *formula);

#endif
