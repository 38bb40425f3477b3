#include "cli/random_population.h"

#include "base/checked.h"
#include "base/element.h"
#include "base/type.h"
#include "problems/symbolic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD_BITS = 32,
    PROGRAM_TERMS = 6, /* each is "leaf unary binary", after a first leaf */
    PROGRAM_GENES = (1 + 3 * PROGRAM_TERMS) * SYMBOLIC_GENES_PER_INSTRUCTION,
};

static void draw_numbers(const problem *subject, fitcl_random *random, void *genome)
{
    bool real = fitcl_type_is_real(subject->gene_type);
    double low = real ? subject->low : ceil(subject->low);
    double high = real ? subject->high : floor(subject->high) + 1;
    for (size_t gene = 0; gene < subject->genes; gene++) {
        double share = fitcl_random_uniform(random);
        double value = low * (1 - share) + high * share;
        fitcl_element_store(subject->gene_type, genome, gene, real ? value : floor(value));
    }
}

static void draw_bits(const problem *subject, fitcl_random *random, uint32_t *genome)
{
    for (size_t gene = 0; gene < subject->genes; gene += WORD_BITS) {
        uint32_t words[4];
        fitcl_random_bits(random, words);
        genome[gene / WORD_BITS] =
            words[0] >> (WORD_BITS - fitcl_min(subject->genes - gene, WORD_BITS));
    }
}

static void draw_permutation(const problem *subject, fitcl_random *random, char *genome)
{
    size_t bytes = fitcl_type_bytes(subject->gene_type, 1);
    for (size_t gene = 0; gene < subject->genes; gene++) {
        size_t other = fitcl_random_below(random, (uint32_t)gene + 1);
        memmove(genome + gene * bytes, genome + other * bytes, bytes);
        fitcl_element_store(subject->gene_type, genome, other, (double)gene);
    }
}

static void draw_program(const problem *subject, fitcl_random *random, void *genome)
{
    uint32_t variables = (uint32_t)symbolic_variables_of(subject).count;
    for (size_t position = 0; position <= 3 * PROGRAM_TERMS; position++) {
        symbolic_instruction instruction = {SYMBOLIC_CONSTANT, fitcl_random_uniform(random)};
        if (position % 3 == 2)
            instruction.operation =
                SYMBOLIC_FIRST_UNARY +
                fitcl_random_below(random, SYMBOLIC_FIRST_BINARY - SYMBOLIC_FIRST_UNARY);
        else if (position % 3 == 0 && position > 0)
            instruction.operation =
                SYMBOLIC_FIRST_BINARY +
                fitcl_random_below(random, SYMBOLIC_LAST + 1 - SYMBOLIC_FIRST_BINARY);
        else if (variables && fitcl_random_below(random, 3))
            instruction =
                (symbolic_instruction){SYMBOLIC_VARIABLE, fitcl_random_below(random, variables)};
        symbolic_store(genome, subject->gene_type, position, instruction);
    }
}

static void draw_genome(const problem *subject, fitcl_random *random, void *genome)
{
    if (subject->genome == GENOME_PROGRAM)
        draw_program(subject, random, genome);
    else if (subject->genome == GENOME_PERMUTATION)
        draw_permutation(subject, random, genome);
    else if (subject->gene_type == FITCL_BIT)
        draw_bits(subject, random, genome);
    else
        draw_numbers(subject, random, genome);
}

static fitcl_status check_bounds(const problem *subject, fitcl_error *error)
{
    if (subject->genome != GENOME_REALS || subject->gene_type == FITCL_BIT)
        return FITCL_OK;
    if (subject->low == subject->high)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the range of the genes is not known: give --bounds LOW,HIGH");
    uint64_t gene;
    if (!fitcl_element_store(subject->gene_type, &gene, 0, ceil(subject->low)) ||
        !fitcl_element_store(subject->gene_type, &gene, 0, floor(subject->high)))
        return fitcl_fail(error, FITCL_ERROR_INVALID, "--bounds go beyond what %s genes hold",
                          fitcl_type_name(subject->gene_type));
    return FITCL_OK;
}

fitcl_status population_draw(population_file *self, const problem *subject, size_t count,
                             uint64_t seed, fitcl_error *error)
{
    *self = (population_file){.count = count};
    if (check_bounds(subject, error))
        return FITCL_ERROR_INVALID;
    bool ragged = subject->genome == GENOME_PROGRAM;
    size_t bytes = fitcl_type_bytes(subject->gene_type, ragged ? PROGRAM_GENES : subject->genes);
    self->genomes = bytes ? calloc(count, bytes) : NULL;
    self->offsets = ragged ? calloc(count + 1, sizeof *self->offsets) : NULL;
    if (!self->genomes || (ragged && !self->offsets))
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of host memory for %zu genomes", count);
    for (size_t individual = 0; individual < count; individual++) {
        fitcl_random random = fitcl_random_start(seed, 0, (uint32_t)individual, 0);
        draw_genome(subject, &random, (char *)self->genomes + individual * bytes);
        if (ragged)
            self->offsets[individual + 1] = (individual + 1) * PROGRAM_GENES;
    }
    return FITCL_OK;
}
