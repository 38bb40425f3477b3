/* One function at one size: fitcl's GPU form beside the CUDA port. */
#ifndef BENCH_GPU_RACE_H
#define BENCH_GPU_RACE_H

#include "scores.h"

/* Where the genomes and the scores lie. */
enum { ON_DEVICE, FROM_HOST, WAYS };

typedef struct race {
    const inputs *given;
    fitcl_evaluator *evaluator;
    bool has_peer;
    double warm_up_seconds; /* for each way */
    /* What the first `checked` individuals score in Plain C, and under fitcl on a CPU or NULL. */
    size_t checked;
    const void *plain_scores, *cpu_scores;
} race;

typedef struct outcome {
    double seconds[WAYS];
    double peer_seconds[WAYS]; /* NaN without the peer, or if its scores are wrong */
    unsigned peer_block;
    bool agrees_with_c, has_cpu_bits;
    char form[400]; /* on the device */
} outcome;

/* Why the CUDA port cannot run, or NULL. */
const char *race_peer_obstacle(void);

/* Scores the first `count` individuals. A failure ends the program. */
outcome race_run(const race *self, size_t count);

#endif
