#include "evolve/best.h"

#include "evolve/breeder.h"
#include "formats/npy.h"
#include "formats/number.h"

#include <stdlib.h>

/* Bits become bytes. */
static fitcl_status print_npy(FILE *stream, const evolve_state *state, void *genomes, size_t count,
                              best_form form, fitcl_error *error)
{
    size_t genes = state->genes;
    bool bits = state->gene_type == FITCL_BIT;
    fitcl_type type = bits ? FITCL_U8 : state->gene_type;
    npy_array array = form == BEST_MATRIX ? npy_matrix(type, genomes, count, genes)
                                          : npy_vector(type, genomes, count * genes);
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
            number_print_rows(stream, state->gene_type, genome, 1, state->genes, ',');
    }
    return FITCL_OK;
}
