/* Weighted partial MaxSAT. cl/problems/maxsat.cl describes how individuals share each operation. */
#include "base/checked.h"
#include "problems/instances.h"
#include "problems/stage.h"

#include "maxsat.cl.h"

#include <stdlib.h>
#include <string.h>

enum {
    CPU_LANES = 16,
    /* Beyond this many variables a pack is kept narrow: even one individual takes a whole pack. */
    MOST_WIDE_VARIABLES = 1 << 17,
    SLICES_ON_STACK = 256, /* a sliced sum and the squares being transposed */
};

/* The order that the kernel needs. */
typedef enum clause_class { CLAUSE_UNIT_WEIGHT, CLAUSE_WEIGHTED, CLAUSE_HARD } clause_class;

/* Clauses of one length are kept together, so that a CPU predicts where each ends. */
enum { SORTED_LENGTHS = 16, BUCKETS = (CLAUSE_HARD + 1) * SORTED_LENGTHS };

static fitcl_status open_maxsat(problem *self, fitcl_error *error)
{
    input_file file;
    fitcl_status status = problem_read_instance(self, sizeof(cnf_formula), &file, error);
    cnf_formula *formula = self->state;
    if (!status)
        status = cnf_parse(&file, formula, error);
    input_free(&file);
    if (status)
        return status;
    if (formula->unterminated)
        problem_note(self, "%s: the last clause has no closing 0; check that the file is whole",
                     self->request.instance);

    self->genome = GENOME_BITS;
    self->gene_type = FITCL_BIT;
    self->genes = formula->variables;
    self->constrained = true;
    self->has_perfect_score = true;
    size_t clauses = formula->clauses;
    problem_fingerprint(self, formula->starts, (clauses + 1) * sizeof *formula->starts);
    problem_fingerprint(self, formula->literals, formula->starts[clauses] * sizeof(uint32_t));
    problem_fingerprint(self, formula->weights, clauses * sizeof *formula->weights);
    return FITCL_OK;
}

static uint32_t length_of(const cnf_formula *formula, size_t clause)
{
    return formula->starts[clause + 1] - formula->starts[clause];
}

static size_t bucket_of(const cnf_formula *formula, size_t clause)
{
    uint64_t weight = formula->weights[clause];
    clause_class class = weight == CNF_HARD ? CLAUSE_HARD
                         : weight == 1      ? CLAUSE_UNIT_WEIGHT
                                            : CLAUSE_WEIGHTED;
    return class * SORTED_LENGTHS + fitcl_min(length_of(formula, clause), SORTED_LENGTHS - 1);
}

/* A counting sort into `sorted`, where hard clauses weigh 1. Its arrays are never empty. */
static bool sort_clauses(const cnf_formula *formula, cnf_formula *sorted)
{
    size_t clauses = formula->clauses, literals = formula->starts[clauses];
    *sorted = *formula;
    sorted->starts = calloc(clauses + 1, sizeof *sorted->starts);
    sorted->literals = calloc(literals + 1, sizeof *sorted->literals);
    sorted->weights = calloc(clauses + 1, sizeof *sorted->weights);
    if (!sorted->starts || !sorted->literals || !sorted->weights)
        return false;

    uint32_t next_clause[BUCKETS + 1] = {0}, next_literal[BUCKETS + 1] = {0};
    for (size_t clause = 0; clause < clauses; clause++) {
        next_clause[bucket_of(formula, clause) + 1]++;
        next_literal[bucket_of(formula, clause) + 1] += length_of(formula, clause);
    }
    for (size_t bucket = 1; bucket < BUCKETS; bucket++) {
        next_clause[bucket] += next_clause[bucket - 1];
        next_literal[bucket] += next_literal[bucket - 1];
    }
    for (size_t clause = 0; clause < clauses; clause++) {
        size_t bucket = bucket_of(formula, clause), place = next_clause[bucket]++;
        sorted->weights[place] =
            formula->weights[clause] == CNF_HARD ? 1 : formula->weights[clause];
        memcpy(sorted->literals + next_literal[bucket], formula->literals + formula->starts[clause],
               length_of(formula, clause) * sizeof *sorted->literals);
        next_literal[bucket] += length_of(formula, clause);
        sorted->starts[place + 1] = next_literal[bucket];
    }
    return true;
}

static fitcl_status build(fitcl_target *target, const cnf_formula *sorted, fitcl_error *error)
{
    size_t clauses = sorted->clauses, words = fitcl_divide_up(sorted->variables, 32);
    size_t group = problem_group_size(target, clauses);
    size_t lanes = group || sorted->variables > MOST_WIDE_VARIABLES ? 1 : CPU_LANES;
    size_t pack = 32 * lanes;
    fitcl_work work = problem_work(group, pack, SLICES_ON_STACK * lanes * sizeof(uint32_t));
    fitcl_target_explain(target, pack, "one bit of each individual shares a word or a vector");

    fitcl_stage stage = {
        .kernel = "maxsat",
        .source = maxsat_cl,
        .path = "maxsat.cl",
        .defines = FITCL_DEFINES({.name = "LANES", .value = (int64_t)lanes},
                                 {.name = "GROUP", .value = (int64_t)group}),
        .work = &work,
        .arguments = FITCL_ARGUMENTS(
            FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("stride", FITCL_GENOME_STRIDE),
            FITCL_ARG("count", FITCL_COUNT),
            FITCL_ARG("words", FITCL_SCALAR, .number = (double)words),
            FITCL_ARG("starts", FITCL_DATA, .type = FITCL_U32, .values = sorted->starts,
                      .size.fixed = clauses + 1),
            FITCL_ARG("literals", FITCL_DATA, .type = FITCL_U32, .values = sorted->literals,
                      .size.fixed = sorted->starts[clauses] + 1),
            FITCL_ARG("weights", FITCL_DATA, .type = FITCL_U64, .values = sorted->weights,
                      .size.fixed = clauses + 1),
            FITCL_ARG("soft", FITCL_SCALAR, .number = (double)(clauses - sorted->hard_clauses)),
            FITCL_ARG("clauses", FITCL_SCALAR, .number = (double)clauses),
            FITCL_ARG("slices", FITCL_SCRATCH, .size.per_group = 2 * pack * words),
            FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_U64, .columns = 2)),
    };
    return fitcl_target_build(target, FITCL_STAGES(stage), error);
}

static fitcl_status specialize_maxsat(fitcl_target *target, void *user, fitcl_error *error)
{
    cnf_formula sorted;
    fitcl_status status =
        sort_clauses(problem_maxsat(user), &sorted)
            ? build(target, &sorted, error)
            : fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the clauses");
    cnf_free(&sorted);
    return status;
}

static void close_maxsat(problem *self)
{
    if (self->state)
        cnf_free(self->state);
    free(self->state);
}

const problem_kind maxsat_problem = {
    .name = "maxsat",
    .instance = "DIMACS CNF or WCNF",
    .genome = "bits",
    .columns = "unsatisfied soft weight, broken hard clauses",
    .open = open_maxsat,
    .specialize = specialize_maxsat,
    .close = close_maxsat,
};

const cnf_formula *problem_maxsat(const problem *self)
{
    return self->kind == &maxsat_problem ? self->state : NULL;
}
