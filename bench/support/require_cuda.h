/* For the CUDA peers. */
#ifndef BENCH_SUPPORT_REQUIRE_CUDA_H
#define BENCH_SUPPORT_REQUIRE_CUDA_H

#include <cstdio>
#include <cstdlib>

static void require(cudaError_t code)
{
    if (code == cudaSuccess)
        return;
    std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(code));
    std::exit(1);
}

#endif
