#include "peer.h"

enum { WARP = 32, WARPS_PER_BLOCK = 8 };

static float *device_genomes, *device_scores;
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

bool peer_open(const float *genomes, size_t count, size_t genes)
{
    individuals = count;
    genes_each = genes;
    size_t bytes = count * genes * sizeof(float);
    return cudaMalloc(&device_genomes, bytes) == cudaSuccess &&
           cudaMalloc(&device_scores, count * sizeof(float)) == cudaSuccess &&
           cudaMemcpy(device_genomes, genomes, bytes, cudaMemcpyHostToDevice) == cudaSuccess;
}

void peer_run(void *)
{
    unsigned blocks = (unsigned)((individuals + WARPS_PER_BLOCK - 1) / WARPS_PER_BLOCK);
    rastrigin<<<blocks, WARP * WARPS_PER_BLOCK>>>(device_genomes, individuals, genes_each,
                                                  device_scores);
    cudaDeviceSynchronize();
}

void peer_close(float *scores)
{
    cudaMemcpy(scores, device_scores, individuals * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(device_genomes);
    cudaFree(device_scores);
}
