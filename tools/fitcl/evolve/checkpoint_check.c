/* Whether a checkpoint that has been read belongs to the problem at hand. */
#include "evolve/checkpoint.h"

#include "base/element.h"
#include "evolve/evolve.h"
#include "problems/symbolic.h"

#include <stdlib.h>
#include <string.h>

/* The index of the first of `hashes` that is not among `others`, or `count`. */
static size_t first_stranger(const uint64_t *hashes, size_t count, const uint64_t *others,
                             size_t other_count)
{
    for (size_t index = 0; index < count; index++) {
        size_t other = 0;
        while (other < other_count && others[other] != hashes[index])
            other++;
        if (other == other_count)
            return index;
    }
    return count;
}

static fitcl_status check_includes(const evolve_state *state, const included_files *now,
                                   const char *name, fitcl_error *error)
{
    size_t saved = state->include_count, changed = 0;
    if (state->includes_are_rough) {
        /* A file has changed only if one hash has gone and another has come. */
        changed = first_stranger(now->hashes, now->count, state->includes, saved);
        if (changed == now->count ||
            first_stranger(state->includes, saved, now->hashes, now->count) == saved)
            return FITCL_OK;
    } else {
        while (changed < now->count && changed < saved &&
               state->includes[changed] == now->hashes[changed])
            changed++;
    }
    if (changed < now->count)
        return input_fail(error, "checkpoint %s belongs to another problem: %s has changed", name,
                          now->paths[changed]);
    if (saved > now->count)
        return input_fail(error, "checkpoint %s was made with an included file that is gone", name);
    return FITCL_OK;
}

fitcl_status checkpoint_check_problem(evolve_state *state, const problem *subject, const char *name,
                                      fitcl_error *error)
{
    const problem_request *request = &subject->request;
    const char *source = request->fitness ? request->fitness : request->instance;
    if (strcmp(state->problem, subject->kind->name) != 0)
        return fitcl_fail(error, FITCL_ERROR_FILE,
                          "checkpoint %s belongs to another problem: %s, not %s", name,
                          state->problem, subject->kind->name);
    if (state->fingerprint != subject->fingerprint)
        return fitcl_fail(error, FITCL_ERROR_FILE,
                          "checkpoint %s belongs to another problem: its instance, data or options "
                          "differ from those of %s%s",
                          name, source ? source : subject->kind->name,
                          request->setup ? ", or the setup has left another state" : "");
    fitcl_status status = check_includes(state, &subject->includes, name, error);
    state->includes = subject->includes.hashes;
    state->include_count = subject->includes.count;
    return status;
}

/* `seen` has room for a flag per gene. */
static bool is_valid_genome(const evolve_state *state, const problem *subject, const void *genome,
                            bool *seen)
{
    fitcl_type type = state->gene_type;
    if (state->genome == GENOME_PROGRAM)
        return symbolic_is_well_formed(evolve_program(state, genome),
                                       symbolic_variables_of(subject).count);
    if (state->genome == GENOME_BITS)
        return state->genes % 32 == 0 ||
               ((const uint32_t *)genome)[state->genes / 32] >> state->genes % 32 == 0;
    memset(seen, 0, state->genes);
    for (size_t j = 0; j < state->genes; j++) {
        double value = fitcl_element_value(type, genome, j);
        if (state->genome == GENOME_REALS) {
            variable range = evolve_variable(state, j);
            if (!(value >= range.low && value <= range.high))
                return false;
        } else if (!(value >= 0 && value < (double)state->genes) || seen[(size_t)value]) {
            return false;
        } else {
            seen[(size_t)value] = true;
        }
    }
    return true;
}

static bool are_valid_variables(const evolve_state *state)
{
    for (size_t j = 0; state->settings.variables && j < state->genes; j++) {
        variable each = state->settings.variables[j];
        if (state->genome != GENOME_REALS || each.kind >= VARIABLE_UNSTATED ||
            each.name[VARIABLE_NAME_BYTES - 1] ||
            evolve_fit_variables(&(variable_list){"", &each, 1}, state->gene_type, NULL))
            return false;
    }
    return true;
}

fitcl_status checkpoint_check_content(const evolve_state *state, const problem *subject,
                                      const char *name, fitcl_error *error)
{
    if (subject->request.fitness && subject->genome != state->genome)
        return input_fail(error,
                          "checkpoint %s has another kind of genome: give --permutation and "
                          "--gene-type as when it was made",
                          name);
    evolve_state planned;
    fitcl_status status = evolve_state_plan(&planned, subject, state->settings, error);
    if (status == FITCL_ERROR_INVALID)
        return checkpoint_damaged(name, "its settings cannot be right", error);
    if (status)
        return status;
    if (!subject->request.fitness &&
        (state->settings.objectives != subject->objectives || state->settings.constraints))
        return input_fail(error,
                          "checkpoint %s belongs to another problem: it has --objectives %zu", name,
                          state->settings.objectives);
    if (planned.genome != state->genome || planned.gene_type != state->gene_type ||
        planned.genes != state->genes)
        return fitcl_fail(
            error, FITCL_ERROR_FILE,
            "checkpoint %s belongs to another problem: it has %zu %s genes, not %zu %s%s", name,
            state->genes, fitcl_type_name(state->gene_type), planned.genes,
            fitcl_type_name(planned.gene_type),
            subject->request.fitness && planned.gene_type != state->gene_type
                ? "; give --gene-type and --precision as when it was made"
                : "");

    if (!are_valid_variables(state))
        return checkpoint_damaged(name, "it holds a variable that cannot be right", error);

    /* The kernels index memory by a permutation's values, so a checksum is not enough. */
    bool *seen = malloc(state->genes);
    if (!seen)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory while checking %s", name);
    bool valid = is_valid_genome(state, subject, state->best_genome, seen);
    for (size_t i = 0; valid && i < evolve_members(state); i++)
        valid = is_valid_genome(state, subject, evolve_genome_in(state, state->genomes, i), seen);
    free(seen);
    return valid ? FITCL_OK
                 : checkpoint_damaged(name, "it holds a genome that cannot be right", error);
}
