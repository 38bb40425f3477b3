/* The host's side of row_blocks.cl: a table as vectors of rows, and the sum over them. */
#ifndef PROBLEMS_ROW_BLOCKS_H
#define PROBLEMS_ROW_BLOCKS_H

#include "problems/samples.h"

enum { ROW_BLOCKS_MAX_DEFINES = 32 };

typedef struct row_blocks_request {
    const problem_samples *samples;
    fitcl_type precision;
    size_t cpu_vectors; /* native vectors in a block on a CPU: a power of two, from 2 to 8 */
    bool column_major; /* also on a CPU, where the blocks of the same rows otherwise lie together */
    const char *source; /* follows row_blocks.cl */
    fitcl_defines defines;
} row_blocks_request;

/* The parts of a descriptor for one device. They point into it, so it must stay where it is. */
typedef struct row_blocks {
    size_t lanes;
    size_t padded_rows;
    size_t segments;
    /* For the kernel that goes over the rows. Its `sums` are the fitness if there is one segment.
     */
    fitcl_argument table, rows, segment_blocks, sums;
    fitcl_work work;

    char *source;
    void *values;
    fitcl_define defines[ROW_BLOCKS_MAX_DEFINES];
    size_t define_count;
} row_blocks;

/* row_blocks_close follows, also after a failure. */
fitcl_status row_blocks_open(row_blocks *self, const fitcl_target *target,
                             const row_blocks_request *request, fitcl_error *error);
/* Builds an optional first stage, then the kernel that goes over the rows, then their sum. */
fitcl_status row_blocks_build(const row_blocks *self, fitcl_target *target,
                              const fitcl_stage *first, const char *kernel,
                              fitcl_arguments arguments, fitcl_error *error);
void row_blocks_close(row_blocks *self);

#endif
