/* Rastrigin in CUDA, on the first CUDA device. */
#ifndef BENCH_BANDWIDTH_PEER_H
#define BENCH_BANDWIDTH_PEER_H

#include <fitcl/base.h>

FITCL_BEGIN_DECLARATIONS

/*
 * Uploads the genomes, and returns a copy of them in pinned memory. Where CUDA cannot run, it says
 * why and returns NULL. `scores` receives all later results.
 */
float *peer_open(const float *genomes, size_t count, size_t genes, float *scores);
/* Scores host genomes into `scores`, or with NULL those on the device, and waits. */
void peer_run(void *genomes);
void peer_read(void);

FITCL_END_DECLARATIONS
#endif
