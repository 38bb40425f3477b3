/* The baseline for symbolic programs, compiled once for each precision. */
#ifndef BENCH_LEARNING_INTERPRETER_H
#define BENCH_LEARNING_INTERPRETER_H

#include "problems/symbolic.h"

enum { LARGEST_BLOCK = 1024 };

typedef struct interpreter {
    const symbolic_population *programs; /* all well formed */
    const void *columns;                 /* one after the other, the target last; aligned */
    size_t rows, features;
    size_t block; /* rows at a time */
    void *errors;
} interpreter;

void interpret_float(void *user);
void interpret_double(void *user);

#endif
