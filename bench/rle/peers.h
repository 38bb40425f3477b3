/* What fitcl's run-length encoding is measured against. */
#ifndef BENCH_RLE_PEERS_H
#define BENCH_RLE_PEERS_H

#include <fitcl/opencl.h>

FITCL_BEGIN_DECLARATIONS

typedef struct host_runs {
    const uint32_t *keys;
    size_t count;
    uint32_t *values, *lengths; /* `count` elements each */
    size_t runs;
} host_runs;

/* These take a host_runs. The copy goes to `values`, on all cores. */
void encode_branching(void *user);
void encode_branch_free(void *user);
void copy_keys(void *user);

typedef struct host_segments {
    const uint8_t *genes;
    size_t genomes, length;
    uint8_t *values;
    uint32_t *lengths, *offsets;
} host_segments;

/* These take a host_segments: count, sum and write, with OpenMP over the genomes. */
void encode_segments_branching(void *user);
void encode_segments_branch_free(void *user);

typedef struct device_runs {
    cl_command_queue queue;
    cl_mem keys, values, lengths;
    size_t count, runs;
} device_runs;

/* Takes a device_runs. */
void encode_with_boost(void *user);

/* CUB on CUDA's first device. Opening gives NULL when there is none. */
typedef struct cub_peer cub_peer;
cub_peer *cub_peer_open(host_runs *host);
void cub_peer_encode(void *peer);
/* From the keys of `host` to its values, lengths and runs. */
void cub_peer_encode_from_host(void *peer);
void cub_peer_close(cub_peer *peer);

FITCL_END_DECLARATIONS
#endif
