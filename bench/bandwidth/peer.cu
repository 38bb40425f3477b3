#include "peer.h"

#include "../support/require_cuda.h"

#include <cstring>

enum { WARP = 32, WARPS_PER_BLOCK = 8 };

static float *device_genomes, *device_scores, *host_scores;
static size_t individuals, genes_each;

/* A warp per individual, so that loads coalesce without shared memory. */
static __global__ void rastrigin(const float *genomes, size_t count, size_t genes, float *scores)
{
    size_t individual = (size_t)blockIdx.x * WARPS_PER_BLOCK + threadIdx.x / WARP;
    if (individual >= count)
        return;
    float total = 0;
    for (size_t j = threadIdx.x % WARP; j < genes; j += WARP) {
        float gene = genomes[individual * genes + j];
        total += gene * gene + 10 * (1 - cosf(6.2831853f * gene));
    }
    for (int distance = WARP / 2; distance; distance /= 2)
        total += __shfl_down_sync(0xffffffff, total, distance);
    if (threadIdx.x % WARP == 0)
        scores[individual] = total;
}

static void upload(const void *genomes)
{
    require(cudaMemcpy(device_genomes, genomes, individuals * genes_each * sizeof(float),
                       cudaMemcpyHostToDevice));
}

float *peer_open(const float *genomes, size_t count, size_t genes, float *scores)
{
    individuals = count;
    genes_each = genes;
    host_scores = scores;
    size_t bytes = count * genes * sizeof(float);
    if (cudaError_t code = cudaMalloc(&device_genomes, bytes)) {
        std::printf("  CUDA is left out: %s\n", cudaGetErrorString(code));
        return nullptr;
    }
    float *pinned;
    require(cudaMalloc(&device_scores, count * sizeof(float)));
    require(cudaMallocHost(&pinned, bytes));
    upload(std::memcpy(pinned, genomes, bytes));
    return pinned;
}

void peer_run(void *genomes)
{
    if (genomes)
        upload(genomes);
    unsigned blocks = (unsigned)((individuals + WARPS_PER_BLOCK - 1) / WARPS_PER_BLOCK);
    rastrigin<<<blocks, WARP * WARPS_PER_BLOCK>>>(device_genomes, individuals, genes_each,
                                                  device_scores);
    require(cudaGetLastError());
    if (genomes)
        peer_read();
    else
        require(cudaDeviceSynchronize());
}

void peer_read(void)
{
    require(cudaMemcpy(host_scores, device_scores, individuals * sizeof(float),
                       cudaMemcpyDeviceToHost));
}
