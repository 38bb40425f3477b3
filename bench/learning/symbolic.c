/*
 * symbolic against interpreter.c under Best C's flags, at the fastest of three block sizes. The
 * programs are random trees of up to six levels. Divisors and the arguments of log, sqrt and exp
 * are kept in range, since special values would send the baseline's vector maths down its slow
 * path.
 */
#include "formats/number.h"
#include "interpreter.h"
#include "learning.h"
#include "seeded.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PROGRAMS = 1000, ROWS = 10000, FEATURES = 5, LEVELS = 6, MOST_INSTRUCTIONS = 256 };

typedef struct grower {
    symbolic_population *programs;
    size_t instructions;
    uint64_t seed;
    bool with_functions;
} grower;

static void emit(grower *self, symbolic_operation operation, double operand)
{
    symbolic_store(self->programs->genes, self->programs->precision, self->instructions++,
                   (symbolic_instruction){operation, operand});
}

static void grow(grower *self, int levels)
{
    if (levels == 1 || (levels < LEVELS - 1 && seeded_below(&self->seed, 4) == 0)) {
        if (seeded_below(&self->seed, 3) == 0)
            emit(self, SYMBOLIC_CONSTANT, seeded_uniform(&self->seed, -1.5, 1.5));
        else
            emit(self, SYMBOLIC_VARIABLE, (double)seeded_below(&self->seed, FEATURES));
        return;
    }
    symbolic_operation operation = SYMBOLIC_FIRST_BINARY + seeded_below(&self->seed, 4);
    if (self->with_functions && seeded_below(&self->seed, 3) == 0)
        operation = SYMBOLIC_SQRT + seeded_below(&self->seed, SYMBOLIC_TANH - SYMBOLIC_SQRT + 1);
    for (unsigned i = 0; i < symbolic_arity(operation); i++)
        grow(self, levels - 1);
    if (operation == SYMBOLIC_DIVIDE || operation == SYMBOLIC_LOG || operation == SYMBOLIC_SQRT) {
        emit(self, SYMBOLIC_ABS, 0);
        emit(self, SYMBOLIC_CONSTANT, 0.5);
        emit(self, SYMBOLIC_ADD, 0);
    } else if (operation == SYMBOLIC_EXP) {
        emit(self, SYMBOLIC_SIN, 0);
    }
    emit(self, operation, 0);
}

static symbolic_population grow_programs(fitcl_type precision, bool with_functions)
{
    symbolic_population programs = {
        precision, PROGRAMS, bench_allocate(PROGRAMS + 1, sizeof(size_t)),
        bench_allocate(PROGRAMS * MOST_INSTRUCTIONS, 2 * sizeof(double))};
    grower state = {&programs, 0, 5, with_functions};
    for (size_t i = 0; i < PROGRAMS; i++) {
        grow(&state, LEVELS);
        programs.offsets[i + 1] = state.instructions * SYMBOLIC_GENES_PER_INSTRUCTION;
    }
    return programs;
}

static const void *columns_of(const float *table, fitcl_type precision)
{
    static _Alignas(64) float floats[(FEATURES + 1) * ROWS];
    static _Alignas(64) double doubles[(FEATURES + 1) * ROWS];
    for (size_t i = 0; i < (FEATURES + 1) * ROWS; i++)
        doubles[i] = floats[i] = table[i % ROWS * (FEATURES + 1) + i / ROWS];
    return precision == FITCL_F64 ? (const void *)doubles : floats;
}

void bench_symbolic(fitcl_type precision, bool with_functions)
{
    symbolic_population programs = grow_programs(precision, with_functions);
    printf("symbolic: %d programs of %zu instructions on average, %s, %d rows, %s\n", PROGRAMS,
           programs.offsets[PROGRAMS] / SYMBOLIC_GENES_PER_INSTRUCTION / PROGRAMS,
           with_functions ? "with functions" : "arithmetic only", ROWS, fitcl_type_name(precision));
    float *table = random_floats(ROWS * (FEATURES + 1), 1.5, 6);
    problem symbolic;
    open_on_table(&symbolic, (problem_request){.name = "symbolic"}, table, ROWS, FEATURES + 1,
                  precision);
    fitcl_error error;
    void *errors = bench_allocate(PROGRAMS, sizeof(double));
    void *expected = bench_allocate(PROGRAMS, sizeof(double));
    evaluation run = {problem_evaluator(&symbolic, NULL, &error),
                      *FITCL_BATCH(.genomes = programs.genes, .count = PROGRAMS, .fitness = errors,
                                   .offsets = programs.offsets)};
    bench_require(run.evaluator != NULL, &error);

    void (*interpret)(void *) = precision == FITCL_F64 ? interpret_double : interpret_float;
    interpreter baselines[3];
    for (size_t i = 0; i < 3; i++)
        baselines[i] = (interpreter){&programs, columns_of(table, precision), ROWS,
                                     FEATURES,  LARGEST_BLOCK >> (2 - i),     expected};
    bench_contender contenders[] = {
        {.name = "fitcl", run_evaluation, &run},
        {.name = "Best C, blocks of 256", interpret, &baselines[0], .openmp = true},
        {.name = "Best C, blocks of 512", interpret, &baselines[1], .openmp = true},
        {.name = "Best C, blocks of 1024", interpret, &baselines[2], .openmp = true}};
    bench_race(contenders, 4, 7);
    for (size_t i = 0; i < PROGRAMS; i++)
        require_agreement(fabs(fitcl_element_value(precision, errors, i) /
                                   fitcl_element_value(precision, expected, i) -
                               1) < (precision == FITCL_F64 ? 1e-10 : 1e-3),
                          "symbolic");
    double best = fmin(contenders[1].seconds, fmin(contenders[2].seconds, contenders[3].seconds));
    bench_report_ratio("over Best C", best / contenders[0].seconds, 1);

    fitcl_evaluator_destroy(run.evaluator);
    problem_close(&symbolic);
    symbolic_population_free(&programs);
    free(table);
    free(errors);
    free(expected);
}
