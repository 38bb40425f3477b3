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
static fitcl_status print_npy(FILE *stream, const evolve_state *state, fitcl_error *error)
{
    npy_array array = npy_vector(state->gene_type == FITCL_BIT ? FITCL_U8 : state->gene_type,
                                 state->best_genome, state->genes);
    uint8_t *bytes = NULL;
    if (state->gene_type == FITCL_BIT) {
        if (!(array.values = bytes = malloc(state->genes)))
            return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the best genome");
        for (size_t j = 0; j < state->genes; j++)
            bytes[j] = (uint8_t)fitcl_element_value(FITCL_BIT, state->best_genome, j);
    }
    npy_print(stream, &array);
    free(bytes);
    return FITCL_OK;
}

fitcl_status best_print_genome(FILE *stream, const problem *subject, const evolve_state *state,
                               bool npy, fitcl_error *error)
{
    if (state->genome == GENOME_PROGRAM)
        symbolic_write(stream, evolve_program(state, state->best_genome),
                       symbolic_variables_of(subject));
    else if (npy)
        return print_npy(stream, state, error);
    else
        print_row(stream, state->gene_type, state->best_genome, state->genes, ',');
    return FITCL_OK;
}

void best_print_score(FILE *stream, const evolve_state *state)
{
    print_row(stream, state->score_type, state->best_score, state->columns, '\t');
}
