/*
 * How close Rastrigin comes to the first device's copy bandwidth: with the population on the device
 * beside a copy there, which moves each byte twice, and from host memory beside an upload from
 * pinned memory. bench_bandwidth_cuda adds a CUDA kernel.
 */
#include "bench.h"
#include "peer.h"
#include "rastrigin_function.cl.h"
#include "seeded.h"

#include <fitcl/opencl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1 << 19, GENES = 128, BYTES = COUNT * GENES * (int)sizeof(float) };
enum { FROM_HOST, UPLOAD, ON_DEVICE, COPY, CUDA, CONTENDERS };

static fitcl_error error;
static fitcl_evaluator *evaluator;
static cl_command_queue queue;
static cl_mem device_genomes, device_copy, device_scores;
static float *genomes, *scores, *pinned;

static void require(cl_int code, const char *call)
{
    bench_require(code == CL_SUCCESS || !fitcl_fail_opencl(&error, code, call), &error);
}

static cl_mem create_buffer(cl_mem_flags flags, size_t bytes, void *host)
{
    cl_context context;
    require(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL),
            "clGetCommandQueueInfo");
    cl_int code;
    cl_mem buffer = clCreateBuffer(context, flags, bytes, host, &code);
    require(code, "clCreateBuffer");
    return buffer;
}

static void score_from_host(void *unused)
{
    (void)unused;
    bench_require(
        !fitcl_evaluate(evaluator,
                        FITCL_BATCH(.genomes = genomes, .count = COUNT, .fitness = scores), &error),
        &error);
}

static void score_on_device(void *unused)
{
    (void)unused;
    bench_require(!fitcl_evaluate(evaluator,
                                  FITCL_BATCH(.count = COUNT,
                                              .genome_buffer = fitcl_buffer_of(device_genomes),
                                              .fitness_buffer = fitcl_buffer_of(device_scores)),
                                  &error),
                  &error);
}

static void upload(void *unused)
{
    (void)unused;
    require(clEnqueueWriteBuffer(queue, device_copy, CL_FALSE, 0, BYTES, pinned, 0, NULL, NULL),
            "clEnqueueWriteBuffer");
    require(clFinish(queue), "clFinish");
}

static void copy(void *unused)
{
    (void)unused;
    require(clEnqueueCopyBuffer(queue, device_genomes, device_copy, 0, 0, BYTES, 0, NULL, NULL),
            "clEnqueueCopyBuffer");
    require(clFinish(queue), "clFinish");
}

static void check_scores(const char *whose)
{
    for (size_t i = 0; i < COUNT; i += 101) {
        double total = 0;
        for (const float *gene = genomes + i * GENES; gene < genomes + (i + 1) * GENES; gene++)
            total += (double)*gene * *gene + 10 * (1 - cos(2 * M_PI * *gene));
        if (!(fabs(scores[i] - total) < 1e-4 * total)) {
            fprintf(stderr, "%s: individual %zu scores %g, and %g in plain C\n", whose, i,
                    scores[i], total);
            exit(1);
        }
        scores[i] = 0;
    }
}

static void set_up(void)
{
    fitcl_devices *all = fitcl_devices_find(NULL, &error);
    bench_require(all, &error);
    char index[16];
    snprintf(index, sizeof index, "%u", fitcl_devices_info(all, 0)->index);
    fitcl_devices *first = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = index), &error);
    bench_require(first, &error);
    evaluator = fitcl_evaluator_from_function(
        FITCL_OPTIONS(.devices = first),
        FITCL_FUNCTION(.source = rastrigin_function_cl, .genes = GENES), &error);
    bench_require(evaluator, &error);
    fitcl_devices_destroy(first);
    fitcl_devices_destroy(all);

    queue = fitcl_evaluator_queue(evaluator, 0);
    genomes = bench_allocate(BYTES, 1);
    scores = bench_allocate(COUNT, sizeof *scores);
    cl_int code;
    pinned = clEnqueueMapBuffer(queue, create_buffer(CL_MEM_ALLOC_HOST_PTR, BYTES, NULL), CL_TRUE,
                                CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, &code);
    require(code, "clEnqueueMapBuffer");
    uint64_t seed = 1;
    for (size_t i = 0; i < (size_t)COUNT * GENES; i++)
        pinned[i] = genomes[i] = (float)seeded_uniform(&seed, -5.12, 5.12);
    device_genomes = create_buffer(CL_MEM_COPY_HOST_PTR, BYTES, genomes);
    device_copy = create_buffer(CL_MEM_READ_WRITE, BYTES, NULL);
    device_scores = create_buffer(CL_MEM_READ_WRITE, COUNT * sizeof *scores, NULL);
}

int main(void)
{
    bench_print_devices();
    set_up();
    printf("rastrigin: %d x %d\n", COUNT, GENES);
    bench_contender contenders[CONTENDERS] = {
        [FROM_HOST] = {.name = "fitcl, host to host", .run = score_from_host},
        [UPLOAD] = {.name = "upload from pinned memory", .run = upload},
        [ON_DEVICE] = {.name = "fitcl, on the device", .run = score_on_device},
        [COPY] = {.name = "copy on the device", .run = copy},
    };
#ifdef WITH_CUDA
    if (peer_open(genomes, COUNT, GENES))
        contenders[CUDA] = (bench_contender){.name = "CUDA kernel", .run = peer_run};
    else
        printf("  no CUDA device\n");
#endif
    bench_race(contenders, contenders[CUDA].run ? CONTENDERS : CUDA, 5);
    check_scores("host to host");
    require(clEnqueueReadBuffer(queue, device_scores, CL_TRUE, 0, COUNT * sizeof *scores, scores, 0,
                                NULL, NULL),
            "clEnqueueReadBuffer");
    check_scores("on the device");

    printf("  copy bandwidth: %.1f GB/s\n", 2e-9 * BYTES / contenders[COPY].seconds);
    printf("  share of it, on the device: %.0f%%\n",
           50 * contenders[COPY].seconds / contenders[ON_DEVICE].seconds);
    printf("  share of the upload's, host to host: %.0f%%\n",
           100 * contenders[UPLOAD].seconds / contenders[FROM_HOST].seconds);
#ifdef WITH_CUDA
    if (contenders[CUDA].run) {
        peer_close(scores);
        check_scores("CUDA");
        bench_report_ratio("fitcl on the device over CUDA",
                           contenders[CUDA].seconds / contenders[ON_DEVICE].seconds, 0);
    }
#endif
    fitcl_evaluator_destroy(evaluator);
    return 0;
}
