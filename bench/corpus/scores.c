#include "scores.h"

#include "base/element.h"

#include <math.h>
#include <stdio.h>

static const double AGREEMENT = 0.99;

fitcl_evaluator *scores_create_evaluator(const inputs *given, const fitcl_options *options,
                                         size_t lanes, fitcl_error *error)
{
    const baseline *function = given->task->plain;
    fitcl_data_set data[MOST_TABLES];
    for (size_t i = 0; i < given->table_count; i++) {
        const table *shape = &given->task->tables[i];
        data[i] = (fitcl_data_set){shape->name, function->table_types[i], given->tables[i],
                                   shape->rows, shape->columns};
    }
    return fitcl_evaluator_from_function(
        options,
        FITCL_FUNCTION(.source = function->source, .path = function->file, .genes = function->genes,
                       .data = FITCL_LIST(data, given->table_count), .lanes = lanes),
        error);
}

void scores_run_loop(const inputs *given, baseline_loop *loop, size_t count, void *scores)
{
    loop(given->genomes, scores, (int)count, (int)given->task->plain->genes, given->tables[0],
         given->tables[1], given->tables[2]);
}

bool scores_agree(const problem *task, const char *whose, const void *scores, const void *expected,
                  size_t count)
{
    fitcl_type type = task->plain->score_type;
    size_t wrong = 0, example = 0;
    for (size_t i = 0; i < count; i++) {
        double right = fitcl_element_value(type, expected, i);
        double allowed = task->absolute_tolerance + task->relative_tolerance * fabs(right);
        if (!(fabs(fitcl_element_value(type, scores, i) - right) <= allowed) && wrong++ == 0)
            example = i;
    }
    if ((double)(count - wrong) >= AGREEMENT * (double)count)
        return true;
    printf("  %s does not count: %zu scores are wrong, first individual %zu with %.17g for %.17g\n",
           whose, wrong, example, fitcl_element_value(type, scores, example),
           fitcl_element_value(type, expected, example));
    return false;
}
