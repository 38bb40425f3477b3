/* The functions to be timed, with the recipes for their inputs. */
#ifndef BENCH_CORPUS_PROBLEMS_H
#define BENCH_CORPUS_PROBLEMS_H

#include "baseline.h"

typedef enum recipe_kind {
    RECIPE_UNIFORM,     /* from low to high */
    RECIPE_BOUNDED,     /* from lows[j] to highs[j] at position j */
    RECIPE_INTEGERS,    /* from low to high, both included */
    RECIPE_PERMUTATION, /* of 0 to width - 1, as often as fills the length */
    RECIPE_WALK,        /* from start, in normal steps with the deviation step */
    RECIPE_ROTATION,    /* an orthogonal matrix of width columns */
} recipe_kind;

typedef struct recipe {
    recipe_kind kind;
    double low, high;
    const double *lows, *highs;
    size_t width;
    double start, step;
} recipe;

typedef struct table {
    const char *name; /* NULL past the last table */
    size_t rows, columns;
    recipe values;
} table;

typedef struct problem {
    const char *name;
    const baseline *plain, *best;
    size_t count;
    recipe genes;
    table tables[MOST_TABLES];
    double relative_tolerance, absolute_tolerance;
} problem;

enum { SETS = 2, SHAPES = 10, LONG_PROBLEMS = 2 };

typedef struct problem_set {
    const char *name;
    const problem *problems; /* one for each shape */
} problem_set;

extern const problem_set problem_sets[SETS];
/* A long table and a long genome, which only bench_gpu runs. */
extern const problem long_problems[LONG_PROBLEMS];

#endif
