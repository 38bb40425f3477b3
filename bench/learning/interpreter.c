/*
 * An interpreter as fast regression libraries have it: each instruction is a vectorised loop over a
 * block of rows. Variables are used where they lie, and a constant on the right stays a scalar.
 */
#include "interpreter.h"

#include <tgmath.h>

// NOLINTBEGIN(bugprone-branch-clone): the check does not look into OpenMP's loops
#define FOR_ROWS(value)                                                                            \
    _Pragma("omp simd") for (size_t i = 0; i < count; i++) out[i] = (value);                       \
    return

static void apply_unary(int operation, REAL *out, const REAL *a, size_t count)
{
    switch (operation) {
    case SYMBOLIC_NEGATE:
        FOR_ROWS(-a[i]);
    case SYMBOLIC_ABS:
        FOR_ROWS(fabs(a[i]));
    case SYMBOLIC_SQUARE:
        FOR_ROWS(a[i] * a[i]);
    case SYMBOLIC_SQRT:
        FOR_ROWS(sqrt(a[i]));
    case SYMBOLIC_SIN:
        FOR_ROWS(sin(a[i]));
    case SYMBOLIC_COS:
        FOR_ROWS(cos(a[i]));
    case SYMBOLIC_EXP:
        FOR_ROWS(exp(a[i]));
    case SYMBOLIC_LOG:
        FOR_ROWS(log(a[i]));
    default:
        FOR_ROWS(tanh(a[i]));
    }
}

#define APPLY_BINARY(right)                                                                        \
    switch (operation) {                                                                           \
    case SYMBOLIC_ADD:                                                                             \
        FOR_ROWS(a[i] + (right));                                                                  \
    case SYMBOLIC_SUBTRACT:                                                                        \
        FOR_ROWS(a[i] - (right));                                                                  \
    case SYMBOLIC_MULTIPLY:                                                                        \
        FOR_ROWS(a[i] * (right));                                                                  \
    default:                                                                                       \
        FOR_ROWS(a[i] / (right));                                                                  \
    }

static void apply_binary(int operation, REAL *out, const REAL *a, const REAL *b, size_t count)
{
    APPLY_BINARY(b[i])
}

static void apply_with_constant(int operation, REAL *out, const REAL *a, REAL b, size_t count)
{
    APPLY_BINARY(b)
}

// NOLINTEND(bugprone-branch-clone)

static void fill(REAL *out, REAL value, size_t count)
{
    FOR_ROWS(value);
}

/* Returns the program's values for `count` rows, the first of which is at `inputs`. */
static const REAL *run(const REAL *gene, const REAL *end, const REAL *inputs, size_t rows,
                       size_t count, REAL *storage)
{
    const REAL *stack[SYMBOLIC_MAX_DEPTH + 1], **top = stack;
    *top = inputs;
    // NOLINTBEGIN(clang-analyzer-core.*): the programs are well formed
    for (; gene < end; gene += SYMBOLIC_GENES_PER_INSTRUCTION) {
        int operation = (int)gene[0];
        if (operation == SYMBOLIC_VARIABLE) {
            *++top = inputs + (size_t)gene[1] * rows;
            continue;
        }
        bool fused =
            operation == SYMBOLIC_CONSTANT && gene + 2 < end && gene[2] >= SYMBOLIC_FIRST_BINARY;
        top += fused ? 0 : 1 - (int)symbolic_arity(operation);
        REAL *out = storage + (size_t)(top - stack) * count;
        if (fused) {
            apply_with_constant((int)gene[2], out, *top, gene[1], count);
            gene += SYMBOLIC_GENES_PER_INSTRUCTION;
        } else if (operation == SYMBOLIC_CONSTANT) {
            fill(out, gene[1], count);
        } else if (operation < SYMBOLIC_FIRST_BINARY) {
            apply_unary(operation, out, *top, count);
        } else {
            apply_binary(operation, out, top[0], top[1], count);
        }
        *top = out;
    }
    return *top;
    // NOLINTEND(clang-analyzer-core.*)
}

void INTERPRET(void *user)
{
    const interpreter *self = user;
    const REAL *genes = self->programs->genes, *columns = self->columns;
    const size_t *offsets = self->programs->offsets;
#pragma omp parallel for schedule(dynamic, 4)
    for (size_t program = 0; program < self->programs->count; program++) {
        _Alignas(64) REAL storage[(SYMBOLIC_MAX_DEPTH + 1) * LARGEST_BLOCK];
        REAL error = 0;
        for (size_t first = 0; first < self->rows; first += self->block) {
            size_t count = self->rows - first < self->block ? self->rows - first : self->block;
            const REAL *values = run(genes + offsets[program], genes + offsets[program + 1],
                                     columns + first, self->rows, count, storage);
            const REAL *targets = columns + self->features * self->rows + first;
#pragma omp simd reduction(+ : error)
            for (size_t i = 0; i < count; i++)
                error += (values[i] - targets[i]) * (values[i] - targets[i]);
        }
        ((REAL *)self->errors)[program] = error;
    }
}
