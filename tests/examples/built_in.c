#include "built_in.h"

#include "problems/problem.h"

static problem subject;

fitcl_evaluator *open_built_in(const char *name, size_t genes, fitcl_error *error)
{
    if (problem_open(&subject, &(problem_request){.name = name}, error) ||
        problem_shape(&subject, genes, FITCL_F64, error))
        return NULL;
    return problem_evaluator(&subject, NULL, error);
}

void close_built_in(void)
{
    problem_close(&subject);
}
