#include "problems/problem.h"

#include "base/checked.h"
#include "base/type.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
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

static fitcl_status refuse_as_function(fitcl_target *target, void *user, fitcl_error *error)
{
    (void)target, (void)user;
    return fitcl_fail(error, FITCL_ERROR_INVALID,
                      "this problem is a fitness function; call problem_evaluator");
}

const fitcl_registry *problem_registry(fitcl_error *error)
{
    static fitcl_registry *built_in;
    if (built_in)
        return built_in;
    fitcl_registry *registry = fitcl_registry_create(error);
    for (size_t i = 0; registry && i < FITCL_COUNT_OF(KINDS); i++) {
        const problem_kind *kind = KINDS[i];
        const fitcl_descriptor *entry =
            FITCL_DESCRIPTOR(.name = kind->name, .ragged = true, .user = (void *)kind,
                             .specialize =
                                 kind->specialize ? kind->specialize : refuse_as_function);
        if (fitcl_registry_add(registry, entry, error)) {
            fitcl_registry_destroy(registry);
            return NULL;
        }
    }
    return built_in = registry;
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
        const fitcl_registry *registry = problem_registry(error);
        if (!registry)
            return FITCL_ERROR_MEMORY;
        if (!(self->entry = fitcl_registry_find(registry, request->name, error)))
            return FITCL_ERROR_INVALID;
        kind = self->entry->user;
        fitcl_status status = check_instance(kind, request->instance, error);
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
    bool real = fitcl_type_is_real(self->gene_type);
    if (!precision && self->lacks_fp64 && self->gene_type == FITCL_F64) {
        problem_note(self, "%s works in f32 here, as no device has fp64", self->kind->name);
        precision = FITCL_F32;
    }
    if (precision && (real || self->genome == GENOME_PROGRAM))
        self->gene_type = precision;
    return self->kind->shape ? self->kind->shape(self, error) : FITCL_OK;
}

void problem_maximize(problem *self)
{
    self->maximize = true;
    problem_fingerprint(self, "maximize", strlen("maximize"));
}

fitcl_descriptor problem_descriptor(const problem *self)
{
    fitcl_descriptor descriptor = *self->entry;
    descriptor.gene_type = self->gene_type;
    descriptor.genes = self->genes;
    descriptor.ragged = self->genome == GENOME_PROGRAM;
    descriptor.user = (void *)self;
    return descriptor;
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
    free(self->variables);
    for (size_t i = 0; i < self->includes.count; i++)
        free(self->includes.paths[i]);
    free(self->includes.paths);
    free(self->includes.hashes);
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
