/* Finishing a job on the caller's thread: duplicates, ragged results, conversion, non-finites. */
#include "base/element.h"
#include "base/type.h"
#include "evaluator/evaluator.h"

#include <math.h>
#include <string.h>

static void copy_to_twins(const fitcl_job *job, const fitcl_sink *sink)
{
    for (size_t i = 0; i < job->twin_count; i++) {
        size_t duplicate = job->twins[2 * i], scored = job->twins[2 * i + 1];
        if (sink->ragged)
            sink->ragged[duplicate] = sink->ragged[scored];
        else
            memcpy(sink->values + duplicate * sink->stride, sink->values + scored * sink->stride,
                   sink->bytes);
    }
}

/* Individuals that an index list leaves out get no elements. */
static fitcl_status join_ragged(const fitcl_job *job, const fitcl_sink *sink, fitcl_error *error)
{
    size_t count = job->batch.count;
    sink->offsets[0] = 0;
    for (size_t i = 0; i < count; i++)
        sink->offsets[i + 1] = sink->offsets[i] + sink->ragged[i].count;
    if (sink->offsets[count] > sink->capacity) {
        fitcl_fail(error, FITCL_ERROR_CAPACITY,
                   "the output \"%s\" needs a capacity of %zu elements, and has %zu", sink->name,
                   sink->offsets[count], sink->capacity);
        if (error)
            error->needed = sink->offsets[count];
        return FITCL_ERROR_CAPACITY;
    }
    for (size_t i = 0; i < count; i++)
        if (sink->ragged[i].count)
            memcpy(sink->values + sink->offsets[i] * sink->bytes, sink->ragged[i].values,
                   sink->ragged[i].count * sink->bytes);
    return FITCL_OK;
}

static size_t asked_individual(const fitcl_job *job, size_t i)
{
    return job->batch.indices ? job->batch.indices[i] : i;
}

static char *fitness_of(const fitcl_job *job, size_t individual)
{
    return (char *)job->batch.fitness + individual * job->batch.fitness_stride;
}

static void convert(const fitcl_job *job)
{
    const fitcl_sink *results = &job->sinks[0];
    for (size_t i = 0; i < job->asked; i++) {
        size_t individual = asked_individual(job, i);
        job->descriptor->convert(results->values + individual * results->stride,
                                 fitness_of(job, individual), individual, job->descriptor->user);
    }
}

/* In place, from the last column down, since no score is wider than a double. */
static void widen(const fitcl_job *job, const fitcl_statistics *shape)
{
    for (size_t i = 0; i < job->asked; i++) {
        char *row = fitness_of(job, asked_individual(job, i));
        for (size_t column = shape->fitness_columns; column--;)
            fitcl_element_store(FITCL_F64, row, column,
                                fitcl_element_value(shape->fitness_type, row, column));
    }
}

/* A double would round the largest 64-bit integers. */
static bool store_score(fitcl_type type, char *to, fitcl_type from_type, const char *from)
{
    if ((type != FITCL_I64 && type != FITCL_U64) ||
        (from_type != FITCL_I64 && from_type != FITCL_U64))
        return fitcl_element_store(type, to, 0, fitcl_element_value(from_type, from, 0));
    return FITCL_LOAD_AT(int64_t, from, 0) >= 0 && memcpy(to, from, sizeof(int64_t));
}

static fitcl_status deliver_converted(const fitcl_job *job, size_t columns, fitcl_error *error)
{
    const fitcl_type type = job->converted.type, from_type = job->batch.fitness_type;
    for (size_t i = 0; i < job->asked; i++) {
        const size_t individual = asked_individual(job, i);
        for (size_t column = 0; column < columns; column++) {
            const char *score = fitness_of(job, individual) + fitcl_type_bytes(from_type, column);
            char *place = job->converted.values + individual * job->converted.stride +
                          fitcl_type_bytes(type, column);
            if (!store_score(type, place, from_type, score))
                return fitcl_fail(error, FITCL_ERROR_INVALID,
                                  "individual %zu (counted from 0) scores %.17g, which an array of "
                                  "%s cannot hold",
                                  individual, fitcl_element_value(from_type, score, 0),
                                  fitcl_type_name(type));
        }
    }
    return FITCL_OK;
}

/* The usual case, in a loop that vectorises: one more in an exponent of all ones reaches the sign.
 */
static bool all_finite(const char *bytes, size_t size, fitcl_type type)
{
    enum { BLOCK_WORDS = 16 };
    const uint64_t exponents = type == FITCL_F32 ? 0x7f8000007f800000U : 0x7ff0000000000000U;
    const uint64_t ones = type == FITCL_F32 ? 0x0080000000800000U : 0x0010000000000000U;
    uint64_t sums = 0;
    size_t done = 0;
    for (; size - done >= BLOCK_WORDS * sizeof sums; done += BLOCK_WORDS * sizeof sums)
        for (size_t i = 0; i < BLOCK_WORDS; i++)
            sums |= (FITCL_LOAD_AT(uint64_t, bytes + done, i) & exponents) + ones;
    for (; size - done >= sizeof sums; done += sizeof sums)
        sums |= (FITCL_LOAD_AT(uint64_t, bytes + done, 0) & exponents) + ones;
    if (done < size)
        sums |= (FITCL_LOAD_AT(uint32_t, bytes + done, 0) & exponents) + ones;
    return !(sums & (exponents + ones));
}

static fitcl_status apply_policy(fitcl_evaluator *evaluator, const fitcl_job *job,
                                 fitcl_error *error)
{
    fitcl_statistics *statistics = &evaluator->statistics;
    const fitcl_type type = job->batch.fitness_type;
    const size_t score_bytes = fitcl_type_bytes(type, 1),
                 row_bytes = score_bytes * statistics->fitness_columns;
    if (!job->batch.indices && job->batch.fitness_stride == row_bytes &&
        all_finite(job->batch.fitness, job->asked * row_bytes, type))
        return FITCL_OK;
    size_t first = SIZE_MAX;
    for (size_t i = 0; i < job->asked; i++) {
        char *row = fitness_of(job, asked_individual(job, i));
        bool found = false;
        for (char *score = row; score < row + row_bytes; score += score_bytes) {
            if (isfinite(fitcl_element_value(type, score, 0)))
                continue;
            found = true;
            if (evaluator->options.non_finite == FITCL_NON_FINITE_REPLACE)
                fitcl_element_store(type, score, 0, evaluator->options.replacement);
        }
        if (found && !statistics->non_finite++)
            first = asked_individual(job, i);
    }
    if (statistics->non_finite && evaluator->options.non_finite == FITCL_NON_FINITE_FAIL)
        return fitcl_fail(
            error, FITCL_ERROR_NON_FINITE,
            "individual %zu (counted from 0) has a non-finite score; %zu of %zu have one", first,
            statistics->non_finite, job->asked);
    return FITCL_OK;
}

fitcl_status fitcl_job_gather(fitcl_evaluator *evaluator, fitcl_job *job, fitcl_error *error)
{
    for (size_t i = 0; i < job->sink_count; i++)
        copy_to_twins(job, &job->sinks[i]);
    if (job->faulted)
        evaluator->statistics.faults = fitcl_job_count_faulted(job);
    if (job->descriptor->convert)
        convert(job);
    if (job->batch.fitness_type != evaluator->statistics.fitness_type)
        widen(job, &evaluator->statistics);
    fitcl_status status = FITCL_OK;
    if (job->asked && job->batch.fitness && fitcl_type_is_real(job->batch.fitness_type))
        status = apply_policy(evaluator, job, error);
    if (!status && job->converted.values)
        status = deliver_converted(job, evaluator->statistics.fitness_columns, error);
    for (size_t i = 0; i < job->sink_count && !status; i++)
        if (job->sinks[i].ragged)
            status = join_ragged(job, &job->sinks[i], error);
    return status;
}
