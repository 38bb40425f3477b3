#include "evolve/best.h"

#include "evolve/breeder.h"
#include "formats/npy.h"
#include "formats/number.h"

#include <stdlib.h>

static void print_row(FILE *stream, fitcl_type type, const void *values, size_t count,
                      char separator)
{
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%s%c", number_format(type, values, i).text,
                i + 1 < count ? separator : '\n');
}

/* Bits become bytes. */
static fitcl_status print_npy(FILE *stream, const evolve_state *state, void *genomes, size_t count,
                              best_form form, fitcl_error *error)
{
    size_t genes = state->genes;
    bool bits = state->gene_type == FITCL_BIT;
    npy_array array = npy_vector(bits ? FITCL_U8 : state->gene_type, genomes, count * genes);
    if (form == BEST_MATRIX) {
        array.rank = 2;
        array.shape[0] = count;
        array.shape[1] = genes;
    }
    uint8_t *bytes = NULL;
    if (bits && !(array.values = bytes = calloc(count + 1, genes)))
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the best genomes");
    for (size_t i = 0; bits && i < count * genes; i++)
        bytes[i] = (uint8_t)fitcl_element_value(
            FITCL_BIT, evolve_genome_in(state, genomes, i / genes), i % genes);
    npy_print(stream, &array);
    free(bytes);
    return FITCL_OK;
}

fitcl_status best_print_genomes(FILE *stream, const problem *subject, const evolve_state *state,
                                void *genomes, size_t count, best_form form, fitcl_error *error)
{
    if (form != BEST_TEXT && state->genome != GENOME_PROGRAM)
        return print_npy(stream, state, genomes, count, form, error);
    for (size_t i = 0; i < count; i++) {
        const void *genome = evolve_genome_in(state, genomes, i);
        if (state->genome == GENOME_PROGRAM)
            symbolic_write(stream, evolve_program(state, genome), symbolic_variables_of(subject));
        else
            print_row(stream, state->gene_type, genome, state->genes, ',');
    }
    return FITCL_OK;
}

void best_print_scores(FILE *stream, const evolve_state *state, const void *scores, size_t count)
{
    for (size_t i = 0; i < count; i++)
        print_row(stream, state->score_type, (const char *)scores + i * evolve_score_bytes(state),
                  state->columns, '\t');
}
