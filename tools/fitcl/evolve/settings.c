/* The defaults and the limits of a new run. */
#include "evolve/evolve.h"

#include "base/checked.h"
#include "base/type.h"
#include "problems/instances.h"
#include "problems/symbolic.h"

#include <float.h>
#include <math.h>
#include <unistd.h>

/* The default population shrinks for long genomes, down to this size, to keep to that many bytes.
 */
enum { SMALLEST_DEFAULT = 16, DEFAULT_BYTES = 16 << 20 };
enum { GUIDED_SIZE = 128, GUIDED_BYTES = 1 << 20 };

static size_t default_size(const problem *subject, size_t genome_bytes)
{
    static const size_t USUAL[] = {[GENOME_REALS] = 256,
                                   [GENOME_BITS] = 1024,
                                   [GENOME_PERMUTATION] = 512,
                                   [GENOME_PROGRAM] = 512};
    /* With a local search or a repair, a child costs more and is worth more. */
    bool guided = problem_tsp(subject) || problem_knapsack(subject);
    size_t size = guided ? GUIDED_SIZE : USUAL[subject->genome];
    while (size > SMALLEST_DEFAULT && size * genome_bytes > (guided ? GUIDED_BYTES : DEFAULT_BYTES))
        size /= 2;
    return size;
}

/* What a gene can hold while it is bred. Integers go through floats, and reals through sums. */
static void gene_range(fitcl_type type, double *least, double *most)
{
    bool real = fitcl_type_is_real(type);
    bool is_unsigned =
        type == FITCL_U8 || type == FITCL_U16 || type == FITCL_U32 || type == FITCL_U64;
    int bits = 8 * (int)fitcl_type_bytes(type, 1) - !is_unsigned;
    *most = real ? (type == FITCL_F32 ? 1e37 : 1e307) : fmin(ldexp(1, bits) - 1, 0x1p23);
    *least = is_unsigned ? 0 : real || bits > 23 ? -*most : -*most - 1;
}

/* Moves the bounds inwards to values that a gene can take. They may cross. */
static void round_inwards(fitcl_type type, double *low, double *high)
{
    if (type == FITCL_F32) {
        *low = (float)*low < *low ? nextafterf((float)*low, FLT_MAX) : (float)*low;
        *high = (float)*high > *high ? nextafterf((float)*high, -FLT_MAX) : (float)*high;
    } else if (type != FITCL_F64) {
        *low = ceil(*low);
        *high = floor(*high);
    }
}

static fitcl_status fit_bounds(evolve_settings *settings, fitcl_type type, fitcl_error *error)
{
    double low = settings->low, high = settings->high, least, most;
    if (!(low < high))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the range of the genes is not known: give --bounds LOW,HIGH or "
                          "--variables FILE");
    gene_range(type, &least, &most);
    if (low < least || high > most)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the bounds of %s genes must lie between %.9g and %.9g",
                          fitcl_type_name(type), least, most);
    round_inwards(type, &settings->low, &settings->high);
    if (settings->low < settings->high)
        return FITCL_OK;
    return fitcl_fail(error, FITCL_ERROR_INVALID, "no two %s values lie between %.17g and %.17g",
                      fitcl_type_name(type), low, high);
}

static fitcl_status fit_variable(variable *self, fitcl_type type, fitcl_error *cause)
{
    if (self->kind == VARIABLE_UNSTATED)
        self->kind = fitcl_type_is_real(type) ? VARIABLE_REAL : VARIABLE_INTEGER;
    bool integer = self->kind == VARIABLE_INTEGER;
    if (!integer && !fitcl_type_is_real(type))
        return input_fail(cause, "the genes are of type %s, so the kind must be integer",
                          fitcl_type_name(type));
    if (integer && (self->low != floor(self->low) || self->high != floor(self->high)))
        return input_fail(cause, "the bounds of an integer must be whole numbers");
    double least, most;
    gene_range(type, &least, &most);
    if (integer && fitcl_type_is_real(type)) {
        most = type == FITCL_F32 ? 0x1p23 : 0x1p52;
        least = -most;
    } else if (self->kind == VARIABLE_LOG) {
        least = 1 / most;
    }
    if (!(self->low >= least && self->low <= self->high && self->high <= most))
        return input_fail(cause, "with %s genes its bounds must lie between %.16g and %.16g",
                          fitcl_type_name(type), least, most);
    double low = self->low, high = self->high;
    round_inwards(type, &self->low, &self->high);
    if (self->low <= self->high)
        return FITCL_OK;
    if (low < high)
        return input_fail(cause, "no float32 value lies between %.17g and %.17g", low, high);
    self->low = self->high = (float)low; /* a fixed value that lies between two floats */
    return FITCL_OK;
}

fitcl_status evolve_fit_variables(variable_list *list, fitcl_type type, fitcl_error *error)
{
    fitcl_error cause;
    for (variable *each = list->items; each < list->items + list->count; each++) {
        if (fit_variable(each, type, &cause))
            return input_fail(error, "%s, row %u: %s", list->file, each->row, cause.message);
        each->row = 0; /* a checkpoint does not depend on it */
    }
    return FITCL_OK;
}

variable evolve_variable(const evolve_state *state, size_t gene)
{
    const evolve_settings *settings = &state->settings;
    return settings->variables
               ? settings->variables[gene]
               : (variable){.low = settings->low,
                            .high = settings->high,
                            .kind = fitcl_type_is_real(state->gene_type) ? VARIABLE_REAL
                                                                         : VARIABLE_INTEGER};
}

static fitcl_status check_size(const evolve_state *state, fitcl_error *error)
{
    enum { COPIES = 4, BOOKKEEPING = 4 * sizeof(standing), FRONT_BYTES = 72 };
    size_t size = state->settings.size, islands = state->settings.islands;
    if (size < EVOLVE_LEAST_SIZE || size > EVOLVE_MOST_SIZE)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "a population has %d to %d members, not %zu",
                          EVOLVE_LEAST_SIZE, EVOLVE_MOST_SIZE, size);
    if (islands > EVOLVE_MOST_ISLANDS || islands > EVOLVE_MOST_SIZE / size)
        return fitcl_fail(
            error, FITCL_ERROR_INVALID,
            "a run has at most %d islands and %d members in all, not %zu islands of %zu",
            EVOLVE_MOST_ISLANDS, EVOLVE_MOST_SIZE, islands, size);
    size *= islands;
    /* The system would promise the memory, and end the process when it is used. */
    double needed = (double)size * (double)(COPIES * evolve_genome_bytes(state) + BOOKKEEPING);
    if (evolve_has_front(state))
        needed += (double)size * FRONT_BYTES * (double)(state->settings.objectives + 1);
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (memory > 0 && needed > memory)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "%zu members of %zu genes need %.1f GiB of memory, and there are %.1f",
                          size, state->genes, needed / 0x1p30, memory / 0x1p30);
    return FITCL_OK;
}

fitcl_status evolve_state_plan(evolve_state *state, const problem *subject,
                               evolve_settings settings, fitcl_error *error)
{
    bool reals = subject->genome == GENOME_REALS;
    if (!settings.objectives)
        settings.objectives = subject->objectives;
    if (settings.objectives > EVOLVE_MOST_OBJECTIVES)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "at most %d objectives can be evolved, not %zu", EVOLVE_MOST_OBJECTIVES,
                          settings.objectives);
    if (settings.method == EVOLVE_DIFFERENTIAL && !reals)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "differential evolution needs numeric genes, which %s does not have",
                          subject->request.fitness ? "a genome of bits or a permutation"
                                                   : subject->kind->name);
    if (settings.variables && subject->genes > EVOLVE_MOST_VARIABLES)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "there can be at most %d variables, not %zu",
                          EVOLVE_MOST_VARIABLES, subject->genes);
    if (subject->genes > EVOLVE_MOST_GENES)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "at most %d genes can be evolved, not %zu",
                          EVOLVE_MOST_GENES, subject->genes);

    *state = (evolve_state){.fingerprint = subject->fingerprint,
                            .genome = subject->genome,
                            .gene_type = subject->gene_type,
                            .genes = subject->genes,
                            .settings = settings,
                            .goal = {UINT64_MAX, INFINITY, NAN, 0},
                            .includes = subject->includes.hashes,
                            .include_count = subject->includes.count};
    snprintf(state->problem, sizeof state->problem, "%s", subject->kind->name);
    if (subject->genome == GENOME_PROGRAM)
        state->genes = (size_t)EVOLVE_PROGRAM_INSTRUCTIONS * SYMBOLIC_GENES_PER_INSTRUCTION;
    if (!settings.method)
        state->settings.method = reals ? EVOLVE_DIFFERENTIAL : EVOLVE_GENETIC;
    if (!settings.size)
        state->settings.size = default_size(subject, evolve_genome_bytes(state));
    if (!settings.islands)
        state->settings.islands = 1;
    bool bounded = reals && !settings.variables;
    if (!bounded)
        state->settings.low = state->settings.high = 0;
    fitcl_status status =
        bounded ? fit_bounds(&state->settings, state->gene_type, error) : FITCL_OK;
    return status ? status : check_size(state, error);
}
