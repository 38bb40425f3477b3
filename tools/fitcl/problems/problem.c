#include "problems/problem.h"

#include "base/checked.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

extern const problem_kind tsp_problem, qap_problem, maxsat_problem, knapsack_problem,
    sphere_problem, rastrigin_problem, rosenbrock_problem, ackley_problem, griewank_problem,
    zdt1_problem, dtlz2_problem, linear_problem, kmeans_problem, mlp_problem, symbolic_problem,
    nonogram_problem, fitness_file_problem;

static const problem_kind *const KINDS[] = {
    &tsp_problem,      &qap_problem,       &maxsat_problem,     &knapsack_problem,
    &sphere_problem,   &rastrigin_problem, &rosenbrock_problem, &ackley_problem,
    &griewank_problem, &zdt1_problem,      &dtlz2_problem,      &linear_problem,
    &kmeans_problem,   &mlp_problem,       &symbolic_problem,   &nonogram_problem,
};

const problem_kind *problem_kind_at(size_t index)
{
    return index < FITCL_COUNT_OF(KINDS) ? KINDS[index] : NULL;
}

static fitcl_status find_kind(const char *name, const problem_kind **kind, fitcl_error *error)
{
    char names[256] = "";
    for (size_t i = 0; (*kind = problem_kind_at(i)); i++) {
        if (strcmp((*kind)->name, name) == 0)
            return FITCL_OK;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", (*kind)->name);
    }
    return fitcl_fail(error, FITCL_ERROR_INVALID, "there is no problem \"%s\": choose one of %s",
                      name, names);
}

static fitcl_status check_instance(const problem_kind *kind, const char *instance,
                                   fitcl_error *error)
{
    bool needed = strcmp(kind->instance, "none") != 0;
    if (needed && !instance)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "problem %s needs --instance FILE (%s)",
                          kind->name, kind->instance);
    if (!needed && instance)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "problem %s takes no --instance", kind->name);
    return FITCL_OK;
}

fitcl_status problem_open(problem *self, const problem_request *request, fitcl_error *error)
{
    *self = (problem){.request = *request, .gene_type = FITCL_F32, .objectives = 1};
    if (!request->name == !request->fitness)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "give either --problem NAME or --fitness FILE");
    const problem_kind *kind = &fitness_file_problem;
    if (request->name) {
        fitcl_status status = find_kind(request->name, &kind, error);
        if (!status)
            status = check_instance(kind, request->instance, error);
        if (status)
            return status;
        problem_fingerprint(self, kind->name, strlen(kind->name));
    }
    self->kind = kind;
    return kind->open(self, error);
}

fitcl_status problem_shape(problem *self, size_t genes, fitcl_type precision, fitcl_error *error)
{
    if (self->genome != GENOME_PROGRAM) {
        if (genes && self->genes && genes != self->genes)
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "a genome of this problem has %zu genes, not %zu", self->genes,
                              genes);
        if (!genes && !self->genes)
            return fitcl_fail(error, FITCL_ERROR_INVALID,
                              "the number of genes is not known: give --genes N");
        if (genes)
            self->genes = genes;
    }
    bool real = self->gene_type == FITCL_F32 || self->gene_type == FITCL_F64;
    if (precision && (real || self->genome == GENOME_PROGRAM))
        self->gene_type = precision;
    return self->kind->shape ? self->kind->shape(self, error) : FITCL_OK;
}

fitcl_descriptor problem_descriptor(const problem *self)
{
    return *FITCL_DESCRIPTOR(.name = self->kind->name, .gene_type = self->gene_type,
                             .genes = self->genes, .ragged = self->genome == GENOME_PROGRAM,
                             .specialize = self->kind->specialize, .user = (void *)self);
}

fitcl_evaluator *problem_evaluator(const problem *self, const fitcl_options *options,
                                   fitcl_error *error)
{
    if (self->kind->evaluator)
        return self->kind->evaluator(self, options, error);
    fitcl_descriptor descriptor = problem_descriptor(self);
    return fitcl_evaluator_create(options, &descriptor, error);
}

void problem_close(problem *self)
{
    if (self->kind && self->kind->close)
        self->kind->close(self);
    *self = (problem){0};
}

void problem_note(const problem *self, const char *format, ...)
{
    if (!self->request.note)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    self->request.note(message, self->request.user);
}

void problem_fingerprint(problem *self, const void *bytes, size_t size)
{
    if (size > 0)
        self->fingerprint = XXH64(bytes, size, self->fingerprint);
}
