#include "peer.h"

#include "../support/require_cuda.h"

#include <cstring>

enum { MOST_KERNELS = 64 };

static struct {
    const char *name;
    const void *kernel;
} kernels[MOST_KERNELS];
static size_t kernel_count;

bool peer_add_kernel(const char *name, const void *kernel)
{
    if (kernel_count == MOST_KERNELS)
        return false;
    kernels[kernel_count++] = {name, kernel};
    return true;
}

const char *peer_obstacle(void)
{
    cudaError_t code = cudaSetDevice(0);
    return code == cudaSuccess ? nullptr : cudaGetErrorString(code);
}

static void upload(const peer_array *array)
{
    require(cudaMemcpy(array->device, array->host, array->bytes, cudaMemcpyHostToDevice));
}

static void open_array(peer_array *array)
{
    if (!array->bytes)
        return;
    require(cudaMalloc(&array->device, array->bytes));
    upload(array);
}

void peer_open(peer *self)
{
    for (size_t i = 0; i < kernel_count; i++)
        if (std::strcmp(kernels[i].name, self->name) == 0)
            self->kernel = kernels[i].kernel;
    require(self->kernel ? cudaSuccess : cudaErrorSymbolNotFound);
    open_array(&self->genomes);
    open_array(&self->scores);
    for (peer_array &table : self->tables)
        open_array(&table);
}

void peer_close(peer *self)
{
    require(cudaFree(self->genomes.device));
    require(cudaFree(self->scores.device));
    for (peer_array &table : self->tables)
        require(cudaFree(table.device));
}

static void launch(peer *self)
{
    /* A kernel reads only as many of these as it has parameters. */
    void *arguments[3 + MOST_TABLES] = {&self->genomes.device, &self->scores.device, &self->count};
    for (size_t i = 0; i < MOST_TABLES; i++)
        arguments[3 + i] = &self->tables[i].device;
    unsigned blocks = ((unsigned)self->count + self->block - 1) / self->block;
    require(cudaLaunchKernel(self->kernel, blocks, self->block, arguments, 0, nullptr));
}

void peer_run_on_device(void *user)
{
    for (int i = 0; i < BURST; i++)
        launch((peer *)user);
    require(cudaDeviceSynchronize());
}

void peer_run_from_host(void *user)
{
    peer *self = (peer *)user;
    upload(&self->genomes);
    launch(self);
    require(cudaMemcpy(self->scores.host, self->scores.device, self->scores.bytes,
                       cudaMemcpyDeviceToHost));
}
