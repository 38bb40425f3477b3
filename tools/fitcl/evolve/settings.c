/* The defaults and the limits of a new run. */
#include "evolve/evolve.h"

#include "base/checked.h"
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
    bool real = type == FITCL_F32 || type == FITCL_F64;
    bool is_unsigned =
        type == FITCL_U8 || type == FITCL_U16 || type == FITCL_U32 || type == FITCL_U64;
    int bits = 8 * (int)fitcl_type_bytes(type, 1) - !is_unsigned;
    *most = real ? (type == FITCL_F32 ? 1e37 : 1e307) : fmin(ldexp(1, bits) - 1, 0x1p23);
    *least = is_unsigned ? 0 : real || bits > 23 ? -*most : -*most - 1;
}

/* Moves the bounds inwards to values that a gene can take. */
static fitcl_status fit_bounds(evolve_settings *settings, fitcl_type type, fitcl_error *error)
{
    double low = settings->low, high = settings->high, least, most;
    if (!(low < high))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the range of the genes is not known: give --bounds LOW,HIGH");
    gene_range(type, &least, &most);
    if (low < least || high > most)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the bounds of %s genes must lie between %.9g and %.9g",
                          fitcl_type_name(type), least, most);
    if (type == FITCL_F32) {
        settings->low = (float)low < low ? nextafterf((float)low, FLT_MAX) : (float)low;
        settings->high = (float)high > high ? nextafterf((float)high, -FLT_MAX) : (float)high;
    } else if (type != FITCL_F64) {
        settings->low = ceil(low);
        settings->high = floor(high);
    }
    if (settings->low < settings->high)
        return FITCL_OK;
    return fitcl_fail(error, FITCL_ERROR_INVALID, "no two %s values lie between %.17g and %.17g",
                      fitcl_type_name(type), low, high);
}

static fitcl_status check_size(const evolve_state *state, fitcl_error *error)
{
    enum { COPIES = 4, BOOKKEEPING = 4 * sizeof(standing) };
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
    if (subject->objectives > 1)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "%s has %zu objectives, and only problems with one can be evolved",
                          subject->kind->name, subject->objectives);
    if (settings.method == EVOLVE_DIFFERENTIAL && !reals)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "differential evolution needs numeric genes, which %s does not have",
                          subject->kind->name);
    if (subject->genes > EVOLVE_MOST_GENES)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "at most %d genes can be evolved, not %zu",
                          EVOLVE_MOST_GENES, subject->genes);

    *state = (evolve_state){.fingerprint = subject->fingerprint,
                            .genome = subject->genome,
                            .gene_type = subject->gene_type,
                            .genes = subject->genes,
                            .settings = settings,
                            .goal = {UINT64_MAX, INFINITY, NAN}};
    snprintf(state->problem, sizeof state->problem, "%s", subject->kind->name);
    if (subject->genome == GENOME_PROGRAM)
        state->genes = (size_t)EVOLVE_PROGRAM_INSTRUCTIONS * SYMBOLIC_GENES_PER_INSTRUCTION;
    if (!settings.method)
        state->settings.method = reals ? EVOLVE_DIFFERENTIAL : EVOLVE_GENETIC;
    if (!settings.size)
        state->settings.size = default_size(subject, evolve_genome_bytes(state));
    if (!settings.islands)
        state->settings.islands = 1;
    if (!reals)
        state->settings.low = state->settings.high = 0;
    fitcl_status status = reals ? fit_bounds(&state->settings, state->gene_type, error) : FITCL_OK;
    return status ? status : check_size(state, error);
}
