/* All that a run consists of between two generations, and so all that a checkpoint holds. */
#ifndef EVOLVE_STATE_H
#define EVOLVE_STATE_H

#include "evolve/standing.h"

enum {
    EVOLVE_LEAST_SIZE = 2,
    EVOLVE_MOST_SIZE = 1 << 26,
    EVOLVE_MOST_GENES = 1 << 26,
    EVOLVE_MOST_COLUMNS = 1 << 16,
    EVOLVE_PROGRAM_INSTRUCTIONS = 48, /* shorter programs are padded with zeros */
    EVOLVE_HISTORY_CAPACITY = 512,
};

typedef enum evolve_method {
    EVOLVE_DEFAULT = 0,
    EVOLVE_GENETIC,
    EVOLVE_DIFFERENTIAL,
} evolve_method;

/* With the problem, these decide the course of a run. */
typedef struct evolve_settings {
    evolve_method method;
    size_t size;
    uint64_t seed;
    double low, high; /* of numeric genes */
} evolve_settings;

/* A run ends at the first of these. */
typedef struct evolve_goal {
    uint64_t generations; /* UINT64_MAX for none */
    double seconds;       /* INFINITY for none */
    double target;        /* NAN for none */
} evolve_goal;

/* Objectives in one generation; NaN stands for infeasible. */
typedef struct evolve_sample {
    uint64_t generation;
    double best, median;
} evolve_sample;

typedef struct evolve_state {
    char problem[32];
    uint64_t fingerprint;
    genome_kind genome;
    fitcl_type gene_type;
    size_t genes;
    fitcl_type score_type;
    size_t columns;
    evolve_settings settings;
    evolve_goal goal;

    uint64_t generation; /* the last that was scored; the first population is generation 0 */
    uint64_t started;    /* the generation in which the population was last drawn afresh */
    uint64_t progressed; /* the last generation that brought it real progress */
    standing leader;     /* the best since `started` */
    standing best;       /* the best of the whole run */
    void *best_genome, *best_score;
    standing *standings;
    void *genomes;

    evolve_sample history[EVOLVE_HISTORY_CAPACITY];
    size_t samples;
} evolve_state;

static inline size_t evolve_genome_bytes(const evolve_state *state)
{
    return fitcl_type_bytes(state->gene_type, state->genes);
}

static inline size_t evolve_score_bytes(const evolve_state *state)
{
    return fitcl_type_bytes(state->score_type, state->columns);
}

/* Allocates the four arrays, zeroed. evolve_state_free follows, also after a failure. */
fitcl_status evolve_state_allocate(evolve_state *state, fitcl_error *error);
void evolve_state_free(evolve_state *state);

/* Adds the current generation to the history, which thins out as the run grows longer. */
void evolve_state_record(evolve_state *state, const ranking *order);
evolve_sample evolve_state_sample(const evolve_state *state, const ranking *order);

#endif
