#include "slice/job.h"

#include "base/checked.h"

#include <stdlib.h>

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
