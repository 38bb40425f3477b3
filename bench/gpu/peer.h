/* The corpus in CUDA, on the first CUDA device. A failure ends the program. */
#ifndef BENCH_GPU_PEER_H
#define BENCH_GPU_PEER_H

#include "../corpus/baseline.h"

FITCL_BEGIN_DECLARATIONS

/* On the device, this many launches share one wait. */
enum { BURST = 8 };

typedef struct peer_array {
    void *host;
    size_t bytes;
    void *device; /* from peer_open to peer_close */
} peer_array;

typedef struct peer {
    const char *name;
    int count;
    unsigned block; /* its threads */
    peer_array genomes, scores, tables[MOST_TABLES];
    const void *kernel; /* set by peer_open */
} peer;

/* Why CUDA cannot run here, or NULL. */
const char *peer_obstacle(void);

/* Uploads the genomes and the tables. */
void peer_open(peer *self);
void peer_close(peer *self);

/* Each takes a peer, and waits. The first launches a burst, and the second copies in and out. */
void peer_run_on_device(void *user);
void peer_run_from_host(void *user);

/* Each function's kernel calls this before main. */
bool peer_add_kernel(const char *name, const void *kernel);

FITCL_END_DECLARATIONS
#endif
