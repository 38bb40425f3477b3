/*
 * A batch that has been checked, and how far it has come. Its individuals to score are numbered by
 * position, from 0 to `total`.
 */
#ifndef FITCL_SLICE_JOB_H
#define FITCL_SLICE_JOB_H

#include "base/arena.h"

#include <fitcl/evaluator.h>
#include <pthread.h>

enum { FITCL_MAX_OUTPUTS = 16 };

/* Positions `begin` to `end` - 1. */
typedef struct fitcl_range {
    size_t begin, end;
} fitcl_range;

static inline size_t fitcl_range_length(fitcl_range range)
{
    return range.end - range.begin;
}

/* A range that has been scored. */
typedef struct fitcl_outcome {
    fitcl_range range;
    double wall_seconds;
    double kernel_seconds, transfer_seconds; /* by the device's own clock */
} fitcl_outcome;

/* One individual's part of a ragged result. */
typedef struct fitcl_ragged_row {
    const void *values;
    size_t count;
} fitcl_ragged_row;

/* Where one result goes on the host, by individual. */
typedef struct fitcl_sink {
    const char *name; /* NULL for the fitness */
    char *values;
    size_t bytes;  /* per individual; per element when ragged */
    size_t stride; /* between individuals */

    fitcl_ragged_row *ragged; /* by individual, until they are joined */
    size_t capacity;
    size_t *offsets;
} fitcl_sink;

/* Host memory that a job keeps for the next one. */
typedef struct fitcl_spare {
    void *data;
    size_t bytes;
} fitcl_spare;

/* Where a batch stands in the job of another evaluator. */
typedef struct fitcl_part {
    size_t first; /* individual i is indices[i] of that population, or first + i without indices */
    const uint32_t *indices;
    const size_t *sink_bytes; /* what that evaluator expects of the fitness and of each output */
    const void *const *feeds; /* in place of the `values` of each binding that is a feed */
    uint64_t seed;
} fitcl_part;

typedef struct fitcl_score_array {
    char *values;
    size_t stride;
    fitcl_type type;
} fitcl_score_array;

typedef struct fitcl_job {
    const fitcl_descriptor *descriptor;
    fitcl_batch batch; /* with its strides and `fitness_type` filled in */
    uint64_t id;       /* from 1 */
    uint64_t generation, seed;
    size_t asked;               /* individuals, duplicates included */
    size_t total;               /* positions */
    const uint32_t *list;       /* the individual at each position; NULL when they are the same */
    const size_t *genes_before; /* ragged: by position, give or take a constant */
    const uint32_t *twins;      /* pairs of a duplicate and the individual that is scored for it */
    size_t twin_count;
    size_t genome_bytes; /* of one; of a gene when ragged */
    fitcl_sink sinks[FITCL_MAX_OUTPUTS + 1];
    size_t sink_count;
    fitcl_score_array converted; /* the caller's, where the batch's scores are converted for it */
    char *faulted;               /* by individual, 1 if it got the fault score; may be NULL */
    size_t first;                /* the population's index of individual 0 */
    bool is_pinned;              /* the genomes' memory */
    bool is_enqueued;            /* nobody waits for its slices one by one */
    const fitcl_part *part;      /* NULL for a caller's own batch */
    struct fitcl_pipeline *pipeline; /* that is to score all of it; NULL if the scorers share it */
    bool is_quiet;                   /* a duel's: no hooks, progress or statistics */
    bool is_raw;                     /* nor `convert` or the options' policies */
    bool is_submitted;               /* the caller may open another job while this one runs */
    unsigned size_class;

    /* The schedule's, under its lock. */
    size_t index;  /* of its shares */
    size_t cursor; /* the first position that nobody has claimed */
    size_t done, reported;
    size_t inside;  /* entries that have not left */
    bool is_spread; /* over ranks, by their paces */
    double submitted, finished, expected_seconds;
    fitcl_status status; /* anything else than FITCL_OK stops the job */
    fitcl_error error;

    fitcl_arena arena; /* the names of outputs and the rows of ragged results */
    pthread_mutex_t arena_lock;
    fitcl_spare spare_list, spare_twins, spare_table, spare_genes, spare_results, spare_scores,
        spare_pointers, spare_faulted;
} fitcl_job;

/* At least `count` items, with any content. NULL when memory runs out. */
void *fitcl_spare_reserve(fitcl_spare *spare, size_t count, size_t size);
void fitcl_job_free(fitcl_job *job);

/* From the job's arena, on any thread. */
void *fitcl_job_allocate(fitcl_job *job, size_t count, size_t size);

static inline size_t fitcl_job_individual(const fitcl_job *job, size_t position)
{
    return job->list ? job->list[position] : position;
}

static inline const char *fitcl_job_genome(const fitcl_job *job, size_t individual)
{
    const fitcl_batch *batch = &job->batch;
    if (batch->pointers)
        return batch->pointers[individual];
    size_t offset = batch->offsets ? batch->offsets[individual] * job->genome_bytes
                                   : individual * batch->stride;
    return offset ? (const char *)batch->genomes + offset : batch->genomes;
}

static inline size_t fitcl_job_genome_bytes(const fitcl_job *job, size_t individual)
{
    const size_t *offsets = job->batch.offsets;
    return job->genome_bytes * (offsets ? offsets[individual + 1] - offsets[individual] : 1);
}

static inline size_t fitcl_job_genes(const fitcl_job *job, fitcl_range range)
{
    return job->genes_before ? job->genes_before[range.end] - job->genes_before[range.begin]
                             : (range.end - range.begin) * job->descriptor->genes;
}

/* The bytes of `range`'s genomes without gaps. */
static inline size_t fitcl_job_packed_bytes(const fitcl_job *job, fitcl_range range)
{
    return job->genome_bytes *
           (job->descriptor->ragged ? fitcl_job_genes(job, range) : fitcl_range_length(range));
}

static inline bool fitcl_job_has_gaps(const fitcl_job *job)
{
    return !job->descriptor->ragged && job->batch.stride != job->genome_bytes;
}

/* Whether the genomes lie in the order of their positions, without gaps. */
static inline bool fitcl_job_is_packed(const fitcl_job *job)
{
    return !job->list && !job->batch.pointers && !fitcl_job_has_gaps(job);
}

/* Copies `bytes` from `offset` on, of `range`'s genomes as they would lie without gaps. */
void fitcl_job_pack(const fitcl_job *job, fitcl_range range, size_t offset, size_t bytes, char *to);
/* Puts a range's rows of one result at their individuals' places. */
void fitcl_job_scatter(const fitcl_job *job, fitcl_range range, const fitcl_sink *sink,
                       const char *rows);

/* The measure by which devices share the job: individuals, and their lengths when ragged. */
static inline double fitcl_job_work(const fitcl_job *job, fitcl_range range)
{
    return (double)(range.end - range.begin +
                    (job->genes_before ? fitcl_job_genes(job, range) : 0));
}

/* The end of the start of `range` whose work comes closest to `work`. */
size_t fitcl_job_cut(const fitcl_job *job, fitcl_range range, double work);

#endif
