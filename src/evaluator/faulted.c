/* Counting the individuals that have got the options' `fault_score`. */
#include "evaluator/evaluator.h"

/* As one more output, the marks come back from every device and rank, and reach the duplicates. */
fitcl_status fitcl_job_ask_for_faulted(const fitcl_evaluator *evaluator, fitcl_job *job,
                                       fitcl_error *error)
{
    const fitcl_binding *marks = NULL;
    for (size_t i = 0; i < evaluator->device_count && !marks; i++)
        if (fitcl_worker_in_use(&evaluator->workers[i]))
            marks = evaluator->workers[i].pipeline->faulted;
    if (!marks || !job->total)
        return FITCL_OK;
    if (job->sink_count > FITCL_MAX_OUTPUTS)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "batch: with a `fault_score`, outputs are limited to %d",
                          FITCL_MAX_OUTPUTS - 1);
    if (!(job->faulted = fitcl_spare_reserve(&job->spare_faulted, job->batch.count, 1)))
        return fitcl_fail_memory(error);
    job->sinks[job->sink_count++] =
        (fitcl_sink){.name = FITCL_FAULTED, .values = job->faulted, .bytes = 1, .stride = 1};
    return FITCL_OK;
}

size_t fitcl_job_count_faulted(const fitcl_job *job)
{
    enum { BLOCK = 128 };
    const char *marks = job->faulted;
    const uint32_t *indices = job->batch.indices;
    size_t count = 0, done = 0;
    /* Blocks of a known length vectorise. */
    for (; !indices && job->asked - done >= BLOCK; done += BLOCK) {
        uint8_t in_block = 0;
        for (size_t i = 0; i < BLOCK; i++)
            in_block += (uint8_t)marks[done + i];
        count += in_block;
    }
    for (; done < job->asked; done++)
        count += (size_t)marks[indices ? indices[done] : done];
    return count;
}
