#include "peers.h"

#include <omp.h>
#include <string.h>

/* The two usual loops, for a key type. Each returns the number of runs; `count` is not 0. */
#define DEFINE_LOOPS(Key)                                                                          \
    static size_t branching_##Key(const Key keys[restrict], size_t count, Key values[restrict],    \
                                  uint32_t lengths[restrict])                                      \
    {                                                                                              \
        size_t runs = 0, start = 0;                                                                \
        for (size_t i = 1; i < count; i++)                                                         \
            if (keys[i] != keys[i - 1]) {                                                          \
                values[runs] = keys[i - 1];                                                        \
                lengths[runs++] = (uint32_t)(i - start);                                           \
                start = i;                                                                         \
            }                                                                                      \
        values[runs] = keys[count - 1];                                                            \
        lengths[runs] = (uint32_t)(count - start);                                                 \
        return runs + 1;                                                                           \
    }                                                                                              \
                                                                                                   \
    static size_t branch_free_##Key(const Key keys[restrict], size_t count, Key values[restrict],  \
                                    uint32_t lengths[restrict])                                    \
    {                                                                                              \
        size_t run = 0;                                                                            \
        uint32_t length = 1;                                                                       \
        for (size_t i = 1; i < count; i++) {                                                       \
            const uint32_t head = keys[i] != keys[i - 1];                                          \
            values[run] = keys[i - 1];                                                             \
            lengths[run] = length;                                                                 \
            run += head;                                                                           \
            length = (length & (head - 1)) + 1;                                                    \
        }                                                                                          \
        values[run] = keys[count - 1];                                                             \
        lengths[run] = length;                                                                     \
        return run + 1;                                                                            \
    }

DEFINE_LOOPS(uint32_t)
DEFINE_LOOPS(uint8_t)

void encode_branching(void *user)
{
    host_runs *job = user;
    job->runs = branching_uint32_t(job->keys, job->count, job->values, job->lengths);
}

void encode_branch_free(void *user)
{
    host_runs *job = user;
    job->runs = branch_free_uint32_t(job->keys, job->count, job->values, job->lengths);
}

void copy_keys(void *user)
{
    const host_runs *job = user;
#pragma omp parallel
    {
        const size_t threads = (size_t)omp_get_num_threads(), thread = (size_t)omp_get_thread_num();
        const size_t first = job->count * thread / threads;
        const size_t end = job->count * (thread + 1) / threads;
        memcpy(job->values + first, job->keys + first, (end - first) * sizeof *job->keys);
    }
}

static void find_offsets(const host_segments *job)
{
    const size_t length = job->length;
#pragma omp parallel for
    for (size_t genome = 0; genome < job->genomes; genome++) {
        const uint8_t *genes = job->genes + genome * length;
        uint32_t runs = 1;
        for (size_t i = 1; i < length; i++)
            runs += genes[i] != genes[i - 1];
        job->offsets[genome + 1] = runs;
    }
    job->offsets[0] = 0;
    for (size_t genome = 0; genome < job->genomes; genome++)
        job->offsets[genome + 1] += job->offsets[genome];
}

void encode_segments_branching(void *user)
{
    const host_segments *job = user;
    find_offsets(job);
#pragma omp parallel for
    for (size_t i = 0; i < job->genomes; i++)
        branching_uint8_t(job->genes + i * job->length, job->length, job->values + job->offsets[i],
                          job->lengths + job->offsets[i]);
}

void encode_segments_branch_free(void *user)
{
    const host_segments *job = user;
    find_offsets(job);
#pragma omp parallel for
    for (size_t i = 0; i < job->genomes; i++)
        branch_free_uint8_t(job->genes + i * job->length, job->length,
                            job->values + job->offsets[i], job->lengths + job->offsets[i]);
}
