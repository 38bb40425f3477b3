/* All that a run consists of between two generations, as the host knows it. */
#ifndef EVOLVE_STATE_H
#define EVOLVE_STATE_H

#include "evolve/standing.h"

enum {
    EVOLVE_LEAST_SIZE = 2,
    EVOLVE_MOST_SIZE = 1 << 26, /* of all islands together */
    EVOLVE_MOST_ISLANDS = 1 << 12,
    EVOLVE_MOST_GENES = 1 << 26,
    EVOLVE_MOST_VARIABLES = 1 << 24, /* a float holds the number of each */
    EVOLVE_MOST_COLUMNS = 1 << 16,
    EVOLVE_MOST_OBJECTIVES = 16,
    EVOLVE_PROGRAM_INSTRUCTIONS = 48, /* shorter programs are padded with zeros */
    EVOLVE_HISTORY_CAPACITY = 512,
    EVOLVE_MEDIAN_MEMBERS = 63,  /* an estimate from so few costs little beside a generation */
    EVOLVE_EXCHANGE_PERIOD = 32, /* migrants travel after each multiple of so many generations */
};

typedef enum evolve_method {
    EVOLVE_DEFAULT = 0,
    EVOLVE_GENETIC,
    EVOLVE_DIFFERENTIAL,
} evolve_method;

/* With the problem, these decide the course of a run. */
typedef struct evolve_settings {
    evolve_method method;
    size_t size; /* of an island */
    uint64_t seed;
    double low, high; /* of numeric genes */
    size_t islands;
    size_t objectives, constraints; /* the first and the last columns of a score */
    const variable *variables;      /* for each gene, in place of `low` and `high`; or NULL */
} evolve_settings;

/* A run ends at the first of these. */
typedef struct evolve_goal {
    uint64_t generations; /* UINT64_MAX for none */
    double seconds;       /* INFINITY for none */
    double target;        /* NAN for none */
    uint64_t stall;       /* generations without a better best; 0 for none */
} evolve_goal;

/* Objectives in one generation; NaN stands for infeasible. */
typedef struct evolve_sample {
    uint64_t generation;
    double best, median;
} evolve_sample;

#define ISLAND_NO_ARRIVAL UINT32_MAX

/* What the host learns of an island when it looks. cl/evolve/breeding.cl has the same struct. */
typedef struct island {
    uint64_t generation; /* the last that was scored here */
    uint64_t started;    /* the generation in which the population was last drawn afresh */
    uint64_t progressed; /* the last generation that brought it real progress */
    standing leader;     /* the best since `started` */
    standing best;       /* the best child; in a resumed run at first the best of all islands */
    standing migrant;    /* of the one that is about to arrive */
    uint32_t champion;   /* a member that stands where `leader` does */
    uint32_t arrival;    /* the member that the migrant replaces, or ISLAND_NO_ARRIVAL */
    uint32_t non_finite; /* children of the last generation */
    uint32_t front;     /* with several objectives: so many members, the first, are not dominated */
    int32_t setback;    /* of their mean since `progressed`, as front_admit.cl measures it */
    uint32_t tolerance; /* of violations, as selection.cl keeps it */
    uint64_t lost;      /* children of the whole run whose score was not finite */
    uint64_t too_good;  /* those of them with an infinite objective of the sign that is sought */
    struct {
        standing best, median;         /* only the first island has a median */
    } samples[EVOLVE_EXCHANGE_PERIOD]; /* by the remainder of the generation */
} island;

typedef struct evolve_state {
    char problem[32];
    uint64_t fingerprint;
    uint64_t faults; /* the children that have got the score of --faults; not in a checkpoint */
    genome_kind genome;
    fitcl_type gene_type;
    size_t genes;
    fitcl_type score_type;
    size_t columns;
    evolve_settings settings;
    evolve_goal goal;

    uint64_t generation; /* the last that was scored; the first population is generation 0 */
    standing best;       /* the best of the whole run */
    standing median;     /* in `generation`, as by evolve_state_median */
    void *best_genome, *best_score;
    void *failed_genome; /* the child that has ended the run */
    standing *standings; /* the members, island after island */
    void *genomes;
    void *scores; /* of the members, with several objectives */

    /* One for each island. */
    island *islands;
    void *island_genomes, *island_scores; /* of its best child */
    void *lost_genomes;                   /* one that is `too_good`, or else `lost` */
    void *migrants;                       /* with room for one more */

    /* For the first population, dealt to the islands in blocks. Not in checkpoints. */
    void *starters;
    size_t starter_count;

    /* What came with a checkpoint or from another rank. */
    variable *own_variables;
    uint64_t *own_includes;
    const uint64_t *includes; /* as in included_files */
    size_t include_count;
    bool includes_are_rough; /* as in checkpoints before version 3, which may list more or fewer */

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

static inline size_t evolve_members(const evolve_state *state)
{
    return state->settings.islands * state->settings.size;
}

static inline bool evolve_has_front(const evolve_state *state)
{
    return state->settings.objectives > 1;
}

/* With several objectives, a migrant's score travels behind its genome. */
static inline size_t evolve_migrant_bytes(const evolve_state *state)
{
    return evolve_genome_bytes(state) + (evolve_has_front(state) ? evolve_score_bytes(state) : 0);
}

/* Island `number` begins with the starters from this one to before that of the next island. */
static inline size_t evolve_first_starter(const evolve_state *state, size_t number)
{
    return (number * state->starter_count + state->settings.islands - 1) / state->settings.islands;
}

/* Row `index` of an array of genomes. */
static inline void *evolve_genome_in(const evolve_state *state, void *genomes, size_t index)
{
    return (char *)genomes + index * evolve_genome_bytes(state);
}

static inline void *evolve_island_score(const evolve_state *state, size_t number)
{
    return (char *)state->island_scores + number * evolve_score_bytes(state);
}

/* For islands without a score yet. evolve_state_free follows, also after a failure. */
fitcl_status evolve_state_allocate(evolve_state *state, fitcl_error *error);
void evolve_state_free(evolve_state *state);

/* The last generation that brought a better best, or a better front. */
uint64_t evolve_state_improved(const evolve_state *state);
/* Of the first members of the first island. */
standing evolve_state_median(const evolve_state *state);
/* The history thins out as the run grows longer: it will only take multiples of this. */
uint64_t evolve_state_spacing(const evolve_state *state);
/* Offers the history the sample of each generation in turn. */
void evolve_state_record(evolve_state *state, evolve_sample sample);

#endif
