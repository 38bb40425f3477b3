/* Rastrigin in CUDA, on the first CUDA device. */
#ifndef BENCH_BANDWIDTH_PEER_H
#define BENCH_BANDWIDTH_PEER_H

#include <fitcl/base.h>

FITCL_BEGIN_DECLARATIONS

/* Uploads the genomes. False where there is no CUDA device. */
bool peer_open(const float *genomes, size_t count, size_t genes);
/* Scores them there, and waits. */
void peer_run(void *unused);
/* Reads the scores back and frees the device's memory. */
void peer_close(float *scores);

FITCL_END_DECLARATIONS
#endif
