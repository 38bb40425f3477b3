#include "slice/job.h"

#include "base/checked.h"

#include <stdlib.h>
#include <string.h>

void *fitcl_spare_reserve(fitcl_spare *spare, size_t count, size_t size)
{
    size_t bytes = fitcl_max(fitcl_saturating_multiply(count, size), 1);
    if (bytes > spare->bytes) {
        free(spare->data);
        spare->data = bytes <= PTRDIFF_MAX ? malloc(bytes) : NULL;
        spare->bytes = spare->data ? bytes : 0;
    }
    return spare->data;
}

void fitcl_job_free(fitcl_job *job)
{
    fitcl_arena_free(&job->arena);
    free(job->spare_list.data);
    free(job->spare_twins.data);
    free(job->spare_table.data);
    free(job->spare_genes.data);
    free(job->spare_results.data);
    free(job->spare_scores.data);
    free(job->spare_faulted.data);
    free(job->spare_pointers.data);
}

void *fitcl_job_allocate(fitcl_job *job, size_t count, size_t size)
{
    pthread_mutex_lock(&job->arena_lock);
    void *memory = fitcl_arena_allocate(&job->arena, count, size);
    pthread_mutex_unlock(&job->arena_lock);
    return memory;
}

/* The position in `range` whose genome holds the byte at that offset. */
static size_t position_at(const fitcl_job *job, fitcl_range range, size_t offset)
{
    if (!job->genes_before)
        return range.begin + offset / job->genome_bytes;
    size_t low = range.begin, high = range.end;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(fitcl_job_packed_bytes(job, (fitcl_range){range.begin, middle}) <= offset ? &low
                                                                                    : &high) =
            middle;
    }
    return low;
}

void fitcl_job_pack(const fitcl_job *job, fitcl_range range, size_t offset, size_t bytes, char *to)
{
    if (!bytes)
        return;
    if (fitcl_job_is_packed(job)) {
        memcpy(to, fitcl_job_genome(job, range.begin) + offset, bytes);
        return;
    }
    size_t position = position_at(job, range, offset);
    size_t skipped = offset - fitcl_job_packed_bytes(job, (fitcl_range){range.begin, position});
    for (const char *end = to + bytes; to < end; position++, skipped = 0) {
        const size_t individual = fitcl_job_individual(job, position);
        const size_t part =
            fitcl_min(fitcl_job_genome_bytes(job, individual) - skipped, (size_t)(end - to));
        if (part)
            memcpy(to, fitcl_job_genome(job, individual) + skipped, part);
        to += part;
    }
}

static inline void scatter_rows(const fitcl_job *job, fitcl_range range, const fitcl_sink *sink,
                                const char *rows, size_t bytes)
{
    for (size_t position = range.begin; position < range.end; position++, rows += bytes)
        memcpy(sink->values + fitcl_job_individual(job, position) * sink->stride, rows, bytes);
}

void fitcl_job_scatter(const fitcl_job *job, fitcl_range range, const fitcl_sink *sink,
                       const char *rows)
{
    if (!job->list && sink->stride == sink->bytes) {
        memcpy(sink->values + range.begin * sink->stride, rows,
               fitcl_range_length(range) * sink->bytes);
        return;
    }
    /* With a known size, a copy is one instruction and not a call. */
    if (sink->bytes == sizeof(float))
        scatter_rows(job, range, sink, rows, sizeof(float));
    else if (sink->bytes == sizeof(double))
        scatter_rows(job, range, sink, rows, sizeof(double));
    else
        scatter_rows(job, range, sink, rows, sink->bytes);
}

size_t fitcl_job_cut(const fitcl_job *job, fitcl_range range, double work)
{
    if (fitcl_job_work(job, range) <= work)
        return range.end;
    size_t low = range.begin, high = range.end;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (fitcl_job_work(job, (fitcl_range){range.begin, middle}) <= work)
            low = middle;
        else
            high = middle;
    }
    double below = work - fitcl_job_work(job, (fitcl_range){range.begin, low});
    double above = fitcl_job_work(job, (fitcl_range){range.begin, high}) - work;
    return below <= above ? low : high;
}
