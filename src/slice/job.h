/* A batch in flight. Its individuals to score are numbered by position, from 0 to `total`. */
#ifndef FITCL_SLICE_JOB_H
#define FITCL_SLICE_JOB_H

#include "base/arena.h"

#include <fitcl/evaluator.h>

enum { FITCL_MAX_OUTPUTS = 16, FITCL_MAX_RANGES = 16 };

/* Positions `begin` to `end` - 1. */
typedef struct fitcl_range {
    size_t begin, end;
} fitcl_range;

/* One individual's part of a ragged result. */
typedef struct fitcl_piece {
    const void *values;
    size_t count;
} fitcl_piece;

/* Where one result goes on the host, by individual. */
typedef struct fitcl_sink {
    const char *name; /* NULL for the fitness */
    char *values;
    size_t bytes;  /* per individual; per element when ragged */
    size_t stride; /* between individuals */

    fitcl_piece *pieces; /* ragged: by individual, until they are joined */
    size_t capacity;
    size_t *offsets;
} fitcl_sink;

/* One device's part in a job. */
typedef struct fitcl_share {
    fitcl_range ranges[FITCL_MAX_RANGES]; /* a stack; up for the taking once `failed` */
    size_t range_count;
    bool takes_part;   /* may claim more */
    bool can_stand_in; /* takes part once another device has failed */
    bool failed;
    size_t individuals, chunks;
    double seconds, transfer_seconds;
    fitcl_error failure; /* last, because a new job does not clear it */
} fitcl_share;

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
} fitcl_part;

typedef struct fitcl_job {
    /* Settled at submission. */
    const fitcl_descriptor *descriptor;
    fitcl_batch batch; /* with its strides and `fitness_type` filled in */
    uint64_t id;       /* from 1 */
    uint64_t generation;
    size_t asked;               /* individuals, duplicates included */
    size_t total;               /* positions */
    const uint32_t *list;       /* the individual at each position; NULL when they are the same */
    const size_t *genes_before; /* ragged: by position, give or take a constant */
    const uint32_t *twins;      /* pairs of a duplicate and the individual that is scored for it */
    size_t twin_count;
    size_t genome_bytes; /* of one; of a gene when ragged */
    fitcl_sink sinks[FITCL_MAX_OUTPUTS + 1];
    size_t sink_count;
    const fitcl_part *part; /* NULL for a caller's own batch */
    double elsewhere;       /* the fraction of the unclaimed work that a delegate will take */
    bool quiet;             /* the tuner's: no hooks, no progress */
    double submitted, expected_seconds;

    /* Under the evaluator's lock. */
    fitcl_share *shares; /* by device */
    size_t cursor;       /* the first position that no device has claimed */
    size_t done;
    size_t workers_inside;
    fitcl_status status; /* anything else than FITCL_OK stops the job */
    fitcl_error error;
    double finished;
    fitcl_arena arena; /* the names of outputs and the pieces of ragged results */

    size_t reported; /* under the evaluator's progress lock */
    fitcl_spare spare_list, spare_twins, spare_table, spare_genes, spare_results;
} fitcl_job;

/* At least `count` items, with any content. NULL when memory runs out. */
void *fitcl_spare_reserve(fitcl_spare *spare, size_t count, size_t size);
void fitcl_job_free(fitcl_job *job);

/* Narrows `list` and `total` to one individual per distinct genome, and fills `twins`. */
fitcl_status fitcl_job_remove_duplicates(fitcl_job *job, fitcl_error *error);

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

/* The measure by which devices share the job: individuals, and their lengths when ragged. */
static inline double fitcl_job_work(const fitcl_job *job, fitcl_range range)
{
    return (double)(range.end - range.begin +
                    (job->genes_before ? fitcl_job_genes(job, range) : 0));
}

/* The end of the start of `range` whose work comes closest to `work`. */
size_t fitcl_job_cut(const fitcl_job *job, fitcl_range range, double work);

#endif
