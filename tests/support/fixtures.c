#include "fixtures.h"

#include <stdio.h>

void *random_reals(fitcl_type type, size_t count, uint64_t seed)
{
    void *values = test_poisoned(count, fitcl_type_bytes(type, 1));
    for (size_t i = 0; i < count; i++) {
        if (type == FITCL_F64)
            ((double *)values)[i] = seeded_uniform(&seed, -1, 1);
        else
            ((float *)values)[i] = (float)seeded_uniform(&seed, -1, 1);
    }
    return values;
}

void table_problem_open(table_problem *self, problem_request request, size_t rows, size_t features,
                        fitcl_type precision)
{
    size_t columns = features + 1;
    *self = (table_problem){
        .rows = rows, .features = features, .table = random_reals(FITCL_F32, rows * columns, rows)};
    request.instance = test_temporary("table.csv");
    FILE *file = fopen(request.instance, "w");
    ck_assert_ptr_nonnull(file);
    for (size_t i = 0; i < rows * columns; i++)
        fprintf(file, "%.17g%c", self->table[i], (i + 1) % columns ? ',' : '\n');
    ck_assert_int_eq(fclose(file), 0);
    fitcl_error error;
    assert_ok(!problem_open(&self->problem, &request, &error), error);
    assert_ok(!problem_shape(&self->problem, 0, precision, &error), error);
}

void table_problem_start(table_problem *self, const fitcl_options *options)
{
    fitcl_error error;
    fitcl_evaluator_destroy(self->evaluator);
    self->evaluator = problem_evaluator(&self->problem, options, &error);
    assert_ok(self->evaluator, error);
}

void table_problem_close(table_problem *self)
{
    fitcl_evaluator_destroy(self->evaluator);
    problem_close(&self->problem);
    free(self->table);
}

static size_t score_bytes(const fitcl_evaluator *evaluator)
{
    const fitcl_statistics *statistics = fitcl_evaluator_statistics(evaluator);
    return fitcl_type_bytes(statistics->fitness_type, statistics->fitness_columns);
}

void *evaluate_poisoned(fitcl_evaluator *evaluator, const fitcl_batch *batch)
{
    fitcl_batch whole = *batch;
    whole.fitness = test_poisoned(batch->count, score_bytes(evaluator));
    fitcl_error error;
    assert_ok(!fitcl_evaluate(evaluator, &whole, &error), error);
    return whole.fitness;
}

void assert_same_in_parts(fitcl_evaluator *evaluator, const fitcl_batch *batch, const void *scores)
{
    fitcl_batch part = *batch;
    uint32_t *backwards = test_poisoned(batch->count, sizeof *backwards);
    for (size_t i = 0; i < batch->count; i++)
        backwards[i] = (uint32_t)(batch->count - 1 - i);
    part.fitness = test_poisoned(batch->count, score_bytes(evaluator));
    for (size_t done = 0; done < batch->count; done += part.index_count) {
        size_t wanted = 2 * done + 1;
        part.indices = backwards + done;
        part.index_count = wanted < batch->count - done ? wanted : batch->count - done;
        fitcl_error error;
        assert_ok(!fitcl_evaluate(evaluator, &part, &error), error);
    }
    ck_assert_msg(memcmp(part.fitness, scores, batch->count * score_bytes(evaluator)) == 0,
                  "the scores depend on the split");
    free(part.fitness);
    free(backwards);
}
