#include "peers.h"

#include "../support/require_cuda.h"

#include <cub/device/device_run_length_encode.cuh>

struct cub_peer {
    uint32_t *keys, *values, *lengths, *device_runs;
    void *scratch;
    size_t scratch_bytes;
    int count;
    uint32_t runs;
    host_runs *host;
};

/* Without scratch memory, this only says how much it needs. */
static void call_cub(cub_peer *peer)
{
    require(cub::DeviceRunLengthEncode::Encode(peer->scratch, peer->scratch_bytes, peer->keys,
                                               peer->values, peer->lengths, peer->device_runs,
                                               peer->count));
}

static void upload(cub_peer *peer)
{
    require(cudaMemcpy(peer->keys, peer->host->keys, peer->host->count * sizeof *peer->keys,
                       cudaMemcpyHostToDevice));
}

cub_peer *cub_peer_open(host_runs *host)
{
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
        return nullptr;
    auto *peer = new cub_peer{};
    peer->host = host;
    peer->count = static_cast<int>(host->count);
    for (uint32_t **array : {&peer->keys, &peer->values, &peer->lengths})
        require(cudaMalloc(array, host->count * sizeof **array));
    require(cudaMalloc(&peer->device_runs, sizeof peer->runs));
    upload(peer);
    call_cub(peer);
    require(cudaMalloc(&peer->scratch, peer->scratch_bytes));
    return peer;
}

/* Like the others, it ends with the number of runs on the host. */
void cub_peer_encode(void *user)
{
    auto *peer = static_cast<cub_peer *>(user);
    call_cub(peer);
    require(cudaMemcpy(&peer->runs, peer->device_runs, sizeof peer->runs, cudaMemcpyDeviceToHost));
}

void cub_peer_encode_from_host(void *user)
{
    auto *peer = static_cast<cub_peer *>(user);
    upload(peer);
    cub_peer_encode(peer);
    size_t bytes = peer->runs * sizeof *peer->values;
    require(cudaMemcpy(peer->host->values, peer->values, bytes, cudaMemcpyDeviceToHost));
    require(cudaMemcpy(peer->host->lengths, peer->lengths, bytes, cudaMemcpyDeviceToHost));
    peer->host->runs = peer->runs;
}

void cub_peer_close(cub_peer *peer)
{
    for (uint32_t *array : {peer->keys, peer->values, peer->lengths, peer->device_runs})
        require(cudaFree(array));
    require(cudaFree(peer->scratch));
    delete peer;
}
