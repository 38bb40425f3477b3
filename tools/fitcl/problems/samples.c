#include "problems/samples.h"

#include "formats/table.h"

#include <stdlib.h>
#include <string.h>

/* `target` is table->columns where there is none. */
static bool copy_names(const number_table *table, size_t target, problem_samples *samples)
{
    samples->names = calloc(table->file_columns, sizeof *samples->names);
    if (!samples->names)
        return false;
    char **next = samples->names;
    for (size_t i = 0; i < table->file_columns; i++) {
        if (!table->slots[i] || table->slots[i] - 1 == target)
            continue;
        *next = strdup(table->names[i] ? table->names[i] : "");
        if (!*next++)
            return false;
    }
    return true;
}

/* Takes the table's values, and closes the gap that the target leaves in each row. */
static bool split(number_table *table, size_t target, problem_samples *samples)
{
    bool with_target = target < table->columns;
    samples->rows = table->rows;
    samples->features = table->columns - with_target;
    samples->inputs = table->values;
    table->values = NULL;
    if (with_target) {
        samples->targets = malloc(table->rows * sizeof *samples->targets);
        if (!samples->targets)
            return false;
        const double *cell = samples->inputs;
        double *kept = samples->inputs;
        for (size_t row = 0; row < table->rows; row++)
            for (size_t column = 0; column < table->columns; column++)
                *(column == target ? &samples->targets[row] : kept++) = *cell++;
    }
    return !table->names || copy_names(table, target, samples);
}

table_request problem_table_request(const problem *self, const char *path)
{
    table_request request = {.note = self->request.note, .user = self->request.user};
    for (size_t index = 0; index < self->request.table_count; index++)
        if (strcmp(self->request.tables[index].path, path) == 0)
            request.flags = self->request.tables[index].flags;
    return request;
}

static fitcl_status read_table(const problem *self, number_table *table, fitcl_error *error)
{
    table_request request = problem_table_request(self, self->request.instance);
    request.finite = true;
    fitcl_status status = table_read(table, self->request.instance, &request, error);
    if (status)
        return status;
    if (table->rows == 0)
        return fitcl_fail(error, FITCL_ERROR_FILE, "%s: the table has no rows", table->name);
    return table_convert(table, FITCL_F64, error);
}

fitcl_status problem_samples_open(problem *self, bool with_target, fitcl_error *error)
{
    self->gene_type = FITCL_F64;
    self->has_perfect_score = true;
    problem_samples *samples = self->state = calloc(1, sizeof *samples);
    if (!samples)
        return input_fail_memory(self->request.instance, error);
    number_table table;
    fitcl_status status = read_table(self, &table, error);
    size_t target = status ? 0 : table.columns;
    if (!status && with_target)
        status = table_find_column(&table, self->request.column, &target, error);
    if (!status) {
        size_t shape[] = {table.columns, target};
        problem_fingerprint(self, shape, sizeof shape);
        problem_fingerprint(self, table.values, table.rows * table.columns * sizeof(double));
        if (!split(&table, target, samples))
            status = fitcl_fail(error, FITCL_ERROR_MEMORY, "%s: out of memory", table.name);
    }
    table_free(&table);
    return status;
}

void problem_samples_close(problem *self)
{
    problem_samples *samples = self->state;
    if (!samples)
        return;
    for (size_t i = 0; samples->names && i < samples->features; i++)
        free(samples->names[i]);
    free(samples->names);
    free(samples->inputs);
    free(samples->targets);
    free(samples);
}
