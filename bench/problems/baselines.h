/* The C contenders. Each scores the whole population of a `workload`. */
#ifndef BENCH_PROBLEMS_BASELINES_H
#define BENCH_PROBLEMS_BASELINES_H

#include <stddef.h>
#include <stdint.h>

enum { REAL_GENES = 128 };

typedef struct workload {
    size_t count, genes;
    const void *genomes;
    void *scores;

    const int32_t *a, *b;    /* TSP: the matrix. QAP: both. Knapsack: values and weights */
    const uint16_t *short_a; /* TSP: the matrix in 16 bits */
    const uint32_t *starts, *literals;
    size_t clauses;
    const float *frequency; /* Griewank: 1 / sqrt(j + 1) */
} workload;

typedef void baseline(void *work);

/* Defines name_for and name_simd, which call score(work, individual) under those two pragmas. */
#define BASELINE_LOOP(name, score, pragma)                                                         \
    void name(void *user)                                                                          \
    {                                                                                              \
        const workload work = *(const workload *)user;                                             \
        _Pragma(pragma) for (size_t i = 0; i < work.count; i++) score(&work, i);                   \
    }
#define BASELINE_PAIR(name, score)                                                                 \
    BASELINE_LOOP(name##_for, score, "omp parallel for firstprivate(work)")                        \
    BASELINE_LOOP(name##_simd, score, "omp parallel for simd")
#define SCORER static inline __attribute__((always_inline)) void

baseline plain_tsp_for, plain_tsp_simd, plain_short_tsp_for, plain_short_tsp_simd;
baseline best_tsp_for, best_tsp_simd, best_short_tsp_for, best_short_tsp_simd;
baseline qap_for, qap_simd;
baseline knapsack_by_words, knapsack_by_lanes;
baseline maxsat_packed, maxsat_unpacked, maxsat_three_literals;
baseline sphere_for, sphere_simd, rastrigin_for, rastrigin_simd, rosenbrock_for, rosenbrock_simd;
baseline ackley_for, ackley_simd, griewank_for, griewank_simd;

#endif
