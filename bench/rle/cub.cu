#include "peers.h"

#include <cstdio>
#include <cstdlib>
#include <cub/device/device_run_length_encode.cuh>

struct cub_peer {
    uint32_t *keys, *values, *lengths, *device_runs;
    void *scratch;
    size_t scratch_bytes;
    int count;
    uint32_t runs;
};

static void require(cudaError_t code)
{
    if (code == cudaSuccess)
        return;
    std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(code));
    std::exit(1);
}

/* Without scratch memory, this only says how much it needs. */
static void call_cub(cub_peer *peer)
{
    require(cub::DeviceRunLengthEncode::Encode(peer->scratch, peer->scratch_bytes, peer->keys,
                                               peer->values, peer->lengths, peer->device_runs,
                                               peer->count));
}

cub_peer *cub_peer_open(const uint32_t *keys, size_t count)
{
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
        return nullptr;
    auto *peer = new cub_peer{};
    peer->count = static_cast<int>(count);
    for (uint32_t **array : {&peer->keys, &peer->values, &peer->lengths})
        require(cudaMalloc(array, count * sizeof *keys));
    require(cudaMalloc(&peer->device_runs, sizeof peer->runs));
    require(cudaMemcpy(peer->keys, keys, count * sizeof *keys, cudaMemcpyHostToDevice));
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

size_t cub_peer_read(cub_peer *peer, uint32_t *values, uint32_t *lengths)
{
    require(cudaMemcpy(values, peer->values, peer->runs * sizeof *values, cudaMemcpyDeviceToHost));
    require(
        cudaMemcpy(lengths, peer->lengths, peer->runs * sizeof *lengths, cudaMemcpyDeviceToHost));
    return peer->runs;
}

void cub_peer_close(cub_peer *peer)
{
    for (uint32_t *array : {peer->keys, peer->values, peer->lengths, peer->device_runs})
        require(cudaFree(array));
    require(cudaFree(peer->scratch));
    delete peer;
}
