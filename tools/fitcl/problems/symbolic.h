/*
 * Symbolic regression: postfix programs as ragged genomes, and their text.
 *
 * An instruction is two genes of the problem's precision: the operation's number and an operand.
 * A program is well formed when it has whole instructions of known operations and variables, never
 * takes from an empty stack, keeps to the limits below, and leaves one value. Any other scores NaN.
 */
#ifndef PROBLEMS_SYMBOLIC_H
#define PROBLEMS_SYMBOLIC_H

#include "problems/problem.h"

#include <stdio.h>

enum {
    SYMBOLIC_GENES_PER_INSTRUCTION = 2,
    SYMBOLIC_MAX_DEPTH = 32, /* values on the stack: a tree of n levels needs at most n */
    SYMBOLIC_MAX_INSTRUCTIONS = 4096,
};

/* In order of arity. Nothing is protected: 1 / 0 is infinite and log(-1) is NaN. */
typedef enum symbolic_operation {
    SYMBOLIC_UNKNOWN = 0,
    SYMBOLIC_CONSTANT, /* pushes the operand */
    SYMBOLIC_VARIABLE, /* pushes the row's feature number `operand`, from 0 */
    SYMBOLIC_NEGATE,
    SYMBOLIC_ABS,
    SYMBOLIC_SQUARE,
    SYMBOLIC_SQRT,
    SYMBOLIC_SIN,
    SYMBOLIC_COS,
    SYMBOLIC_EXP,
    SYMBOLIC_LOG,
    SYMBOLIC_TANH,
    SYMBOLIC_ADD,
    SYMBOLIC_SUBTRACT, /* "a b -" is a - b */
    SYMBOLIC_MULTIPLY,
    SYMBOLIC_DIVIDE,

    SYMBOLIC_FIRST_UNARY = SYMBOLIC_NEGATE,
    SYMBOLIC_FIRST_BINARY = SYMBOLIC_ADD,
    SYMBOLIC_LAST = SYMBOLIC_DIVIDE,
} symbolic_operation;

/* The values that an operation takes from the stack. Each pushes one. */
static inline unsigned symbolic_arity(symbolic_operation operation)
{
    return operation >= SYMBOLIC_FIRST_BINARY ? 2 : operation >= SYMBOLIC_FIRST_UNARY ? 1 : 0;
}

typedef struct symbolic_instruction {
    symbolic_operation operation;
    double operand; /* ignored by all but constants and variables */
} symbolic_instruction;

/* `precision` is FITCL_F32 or FITCL_F64, and `position` counts instructions. */
static inline void symbolic_store(void *genes, fitcl_type precision, size_t position,
                                  symbolic_instruction instruction)
{
    size_t first = position * SYMBOLIC_GENES_PER_INSTRUCTION;
    if (precision == FITCL_F64) {
        ((double *)genes)[first] = instruction.operation;
        ((double *)genes)[first + 1] = instruction.operand;
    } else {
        ((float *)genes)[first] = (float)instruction.operation;
        ((float *)genes)[first + 1] = (float)instruction.operand;
    }
}

static inline symbolic_instruction symbolic_load(const void *genes, fitcl_type precision,
                                                 size_t position)
{
    size_t first = position * SYMBOLIC_GENES_PER_INSTRUCTION;
    const double *doubles = genes;
    const float *floats = genes;
    double code = precision == FITCL_F64 ? doubles[first] : floats[first];
    bool known = code >= SYMBOLIC_CONSTANT && code <= SYMBOLIC_LAST && code == (int)code;
    return (symbolic_instruction){known ? (symbolic_operation)code : SYMBOLIC_UNKNOWN,
                                  precision == FITCL_F64 ? doubles[first + 1] : floats[first + 1]};
}

/* The features of a table: its numeric columns without the target. */
typedef struct symbolic_variables {
    size_t count;
    const char *const *names; /* NULL for x0, x1... */
} symbolic_variables;

/*
 * Replaces, with a note, each allocated name that is no distinct word, or is a number or an
 * operation. Returns whether programs can then use the names.
 */
bool symbolic_mend_names(const problem *self, char **names, size_t count);

extern const problem_kind symbolic_problem;

/* Of an open problem of that kind, which owns the names. */
symbolic_variables symbolic_variables_of(const problem *self);

/* Goes into a batch as `.genomes = genes, .offsets = offsets, .count = count`. */
typedef struct symbolic_population {
    fitcl_type precision;
    size_t count;
    size_t *offsets; /* count + 1 positions in `genes` */
    void *genes;
} symbolic_population;

/*
 * Reads a program per line, such as "x0 2.5 * sin"; "-" is standard input. A word that means
 * nothing is an error, while a program that is merely malformed is read, and scores NaN.
 * symbolic_population_free follows, also after a failure.
 */
fitcl_status symbolic_population_read(symbolic_population *population, const char *path,
                                      symbolic_variables variables, fitcl_type precision,
                                      fitcl_error *error);
/* The same from `size` bytes in memory, which errors call `name`. */
fitcl_status symbolic_population_parse(symbolic_population *population, const void *bytes,
                                       size_t size, const char *name, symbolic_variables variables,
                                       fitcl_type precision, fitcl_error *error);
void symbolic_population_free(symbolic_population *population);

typedef struct symbolic_program {
    const void *genes;
    size_t gene_count;
    fitcl_type precision;
} symbolic_program;

bool symbolic_is_well_formed(symbolic_program program, size_t variable_count);

/* Writes one line that reads back exactly. Failures show in ferror(file). */
void symbolic_write(FILE *file, symbolic_program program, symbolic_variables variables);
/* Writes one line for people, such as "sin(x0 * 2.5)". */
void symbolic_write_formula(FILE *file, symbolic_program program, symbolic_variables variables);

#endif
