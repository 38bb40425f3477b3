/* fitcl evolve --start */
#include "cli/evolve_job.h"

#include "formats/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* A bound that was written as the start's value may have been rounded to a float. */
static fitcl_status take_gene(const evolve_state *state, void *genome, size_t gene,
                              fitcl_error *cause)
{
    fitcl_type type = state->gene_type;
    variable range = evolve_variable(state, gene);
    bool integer = range.kind == VARIABLE_INTEGER;
    double value = fitcl_element_value(type, genome, gene);
    double slack = integer ? 0 : FLT_EPSILON * fabs(value);
    bool within = value + slack >= range.low && value - slack <= range.high;
    if (within && (!integer || value == floor(value))) {
        fitcl_element_store(type, genome, gene, fmin(fmax(value, range.low), range.high));
        return FITCL_OK;
    }
    char number[32];
    snprintf(number, sizeof number, "gene %zu", gene + 1);
    return input_fail(cause, "%s is %s, but must be a%s number from %.7g to %.7g",
                      range.name[0] ? span_show(span_of(range.name)).text : number,
                      number_format(type, genome, gene).text, integer ? " whole" : "", range.low,
                      range.high);
}

static fitcl_status take_program(const evolve_job *job, const population_file *start, size_t index,
                                 void *genome, fitcl_error *cause)
{
    const evolve_state *state = &job->run.state;
    size_t gene = fitcl_type_bytes(state->gene_type, 1);
    symbolic_program program = {(const char *)start->genomes + start->offsets[index] * gene,
                                start->offsets[index + 1] - start->offsets[index],
                                state->gene_type};
    if (program.gene_count > state->genes ||
        !symbolic_is_well_formed(program, symbolic_variables_of(&job->call->problem).count))
        return input_fail(cause, "it must be a whole program of at most %d instructions",
                          EVOLVE_PROGRAM_INSTRUCTIONS);
    memcpy(genome, program.genes, program.gene_count * gene);
    return FITCL_OK;
}

static fitcl_status take_genome(evolve_job *job, const population_file *start, size_t index,
                                fitcl_error *cause)
{
    const evolve_state *state = &job->run.state;
    void *genome = evolve_genome_in(state, state->starters, index);
    if (state->genome == GENOME_PROGRAM)
        return take_program(job, start, index, genome, cause);
    memcpy(genome, evolve_genome_in(state, start->genomes, index), evolve_genome_bytes(state));
    fitcl_status status = FITCL_OK;
    for (size_t j = 0; !status && state->genome == GENOME_REALS && j < state->genes; j++)
        status = take_gene(state, genome, j, cause);
    return status;
}

fitcl_status evolve_job_take_start(evolve_job *job, const population_file *start,
                                   fitcl_error *error)
{
    evolve_state *state = &job->run.state;
    if (start->count > evolve_members(state))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "%s has %zu genomes, but --size leaves room for %zu", job->start,
                          start->count, evolve_members(state));
    if (!(state->starters = calloc(start->count + 1, evolve_genome_bytes(state))))
        return input_fail_memory(job->start, error);
    fitcl_error cause;
    for (; state->starter_count < start->count; state->starter_count++)
        if (take_genome(job, start, state->starter_count, &cause))
            return input_fail(error, "%s, row %zu of the genomes: %s", job->start,
                              state->starter_count + 1, cause.message);
    return FITCL_OK;
}
