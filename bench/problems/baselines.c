/* Each problem as one would write it for gcc's vectoriser, in every form that proved competitive.
 */
#include "baselines.h"

#include <math.h>

#define PARALLEL_FOR "omp parallel for firstprivate(work)"

SCORER qap(const workload *work, size_t individual)
{
    size_t size = work->genes;
    const uint16_t *p = (const uint16_t *)work->genomes + individual * size;
    int64_t cost = 0;
    for (size_t i = 0; i < size; i++) {
        const int32_t *a = work->a + i * size, *b = work->b + p[i] * size;
        for (size_t j = 0; j < size; j++)
            cost += (int64_t)a[j] * b[p[j]];
    }
    ((int64_t *)work->scores)[individual] = cost;
}
BASELINE_PAIR(qap, qap)

static inline size_t words_of(const workload *work)
{
    return (work->genes + 31) / 32;
}

static inline const uint32_t *bits_of(const workload *work, size_t individual)
{
    return (const uint32_t *)work->genomes + individual * words_of(work);
}

static inline void store_pair(const workload *work, size_t individual, int64_t first,
                              int64_t second)
{
    ((int64_t *)work->scores)[2 * individual] = first;
    ((int64_t *)work->scores)[2 * individual + 1] = second;
}

/* Both knapsack forms add in 32 bits, which this instance allows, over items padded with zeros. */
SCORER by_words(const workload *work, size_t individual)
{
    const uint32_t *genome = bits_of(work, individual);
    int32_t value = 0, weight = 0;
    for (size_t word = 0; word < words_of(work); word++) {
#pragma omp simd reduction(+ : value, weight)
        for (int bit = 0; bit < 32; bit++) {
            int32_t mask = -(int32_t)(genome[word] >> bit & 1);
            value += mask & work->a[32 * word + bit];
            weight += mask & work->b[32 * word + bit];
        }
    }
    store_pair(work, individual, value, weight);
}
BASELINE_LOOP(knapsack_by_words, by_words, PARALLEL_FOR)

SCORER by_lanes(const workload *work, size_t individual)
{
    const uint32_t *genome = bits_of(work, individual);
    int32_t values[32] = {0}, weights[32] = {0}, value = 0, weight = 0;
    for (size_t word = 0; word < words_of(work); word++) {
        uint32_t bits = genome[word];
        const int32_t *a = work->a + 32 * word, *b = work->b + 32 * word;
#pragma omp simd
        for (int bit = 0; bit < 32; bit++) {
            int32_t mask = -(int32_t)(bits >> bit & 1);
            values[bit] += mask & a[bit];
            weights[bit] += mask & b[bit];
        }
    }
    for (int bit = 0; bit < 32; bit++) {
        value += values[bit];
        weight += weights[bit];
    }
    store_pair(work, individual, value, weight);
}
BASELINE_LOOP(knapsack_by_lanes, by_lanes, PARALLEL_FOR)

SCORER packed(const workload *work, size_t individual)
{
    const uint32_t *genome = bits_of(work, individual), *literals = work->literals;
    int32_t unsatisfied = 0;
    for (size_t clause = 0; clause < work->clauses; clause++) {
        uint32_t satisfied = 0;
        for (uint32_t at = work->starts[clause]; at < work->starts[clause + 1]; at++)
            satisfied |= genome[literals[at] / 64] >> (literals[at] / 2 % 32) ^ literals[at];
        unsatisfied += !(satisfied & 1);
    }
    store_pair(work, individual, unsatisfied, 0);
}
BASELINE_LOOP(maxsat_packed, packed, PARALLEL_FOR)

enum { MOST_LITERALS = 512 };

SCORER unpack(const workload *work, size_t individual, uint8_t *truths)
{
    const uint32_t *genome = bits_of(work, individual);
    for (size_t variable = 0; variable < work->genes; variable++) {
        truths[2 * variable] = genome[variable / 32] >> variable % 32 & 1;
        truths[2 * variable + 1] = !truths[2 * variable];
    }
}

SCORER unpacked(const workload *work, size_t individual)
{
    uint8_t truths[MOST_LITERALS];
    unpack(work, individual, truths);
    int32_t unsatisfied = 0;
    for (size_t clause = 0; clause < work->clauses; clause++) {
        uint8_t satisfied = 0;
        for (uint32_t at = work->starts[clause]; at < work->starts[clause + 1]; at++)
            satisfied |= truths[work->literals[at]];
        unsatisfied += satisfied ^ 1;
    }
    store_pair(work, individual, unsatisfied, 0);
}
BASELINE_LOOP(maxsat_unpacked, unpacked, PARALLEL_FOR)

/* Only right for 3-SAT. */
SCORER three_literals(const workload *work, size_t individual)
{
    uint8_t truths[MOST_LITERALS];
    unpack(work, individual, truths);
    int32_t unsatisfied = 0;
    for (size_t clause = 0; clause < work->clauses; clause++) {
        const uint32_t *literal = work->literals + 3 * clause;
        unsatisfied += (truths[literal[0]] | truths[literal[1]] | truths[literal[2]]) ^ 1;
    }
    store_pair(work, individual, unsatisfied, 0);
}
BASELINE_LOOP(maxsat_three_literals, three_literals, PARALLEL_FOR)

static const float TWO_PI = 6.2831853F;

static inline const float *reals_of(const workload *work, size_t individual)
{
    return (const float *)work->genomes + individual * REAL_GENES;
}

SCORER sphere(const workload *work, size_t individual)
{
    const float *x = reals_of(work, individual);
    float sum = 0;
    for (int j = 0; j < REAL_GENES; j++)
        sum += x[j] * x[j];
    ((float *)work->scores)[individual] = sum;
}
BASELINE_PAIR(sphere, sphere)

SCORER rastrigin(const workload *work, size_t individual)
{
    const float *x = reals_of(work, individual);
    float sum = 10 * REAL_GENES;
    for (int j = 0; j < REAL_GENES; j++)
        sum += x[j] * x[j] - 10 * cosf(TWO_PI * x[j]);
    ((float *)work->scores)[individual] = sum;
}
BASELINE_PAIR(rastrigin, rastrigin)

SCORER rosenbrock(const workload *work, size_t individual)
{
    const float *x = reals_of(work, individual);
    float sum = 0;
    for (int j = 0; j < REAL_GENES - 1; j++) {
        float across = x[j + 1] - x[j] * x[j], along = x[j] - 1;
        sum += 100 * across * across + along * along;
    }
    ((float *)work->scores)[individual] = sum;
}
BASELINE_PAIR(rosenbrock, rosenbrock)

SCORER ackley(const workload *work, size_t individual)
{
    const float *x = reals_of(work, individual);
    float squares = 0, waves = 0;
    for (int j = 0; j < REAL_GENES; j++) {
        squares += x[j] * x[j];
        waves += cosf(TWO_PI * x[j]);
    }
    ((float *)work->scores)[individual] =
        20 + 2.7182818F - 20 * expf(-0.2F * sqrtf(squares / REAL_GENES)) - expf(waves / REAL_GENES);
}
BASELINE_PAIR(ackley, ackley)

SCORER griewank(const workload *work, size_t individual)
{
    const float *x = reals_of(work, individual), *frequency = work->frequency;
    float squares = 0, waves = 1;
    for (int j = 0; j < REAL_GENES; j++) {
        squares += x[j] * x[j];
        waves *= cosf(x[j] * frequency[j]);
    }
    ((float *)work->scores)[individual] = squares / 4000 - waves + 1;
}
BASELINE_PAIR(griewank, griewank)
