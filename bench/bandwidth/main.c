/*
 * How close Rastrigin comes to the first device's copy bandwidth: with the population on the device
 * beside a copy there, which moves each byte twice, and from host memory beside an upload from
 * pinned memory. bench_bandwidth_cuda adds a CUDA kernel for each case.
 */
#include "bench.h"
#include "buffers.h"
#include "peer.h"
#include "rastrigin_function.c.h"
#include "seeded.h"

#include <fitcl/opencl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1 << 19, GENES = 128, BYTES = COUNT * GENES * (int)sizeof(float) };
enum { ON_DEVICE, FROM_PINNED, FROM_HOST, CASES };
enum { COPY = CASES, UPLOAD, CUDA, CONTENDERS = CUDA + CASES };

static fitcl_error error;
static fitcl_evaluator *evaluator;
static cl_command_queue queue;
static cl_mem device_genomes, device_copy, device_scores;
static float *genomes, *scores, *pinned;

static void score_from_host(void *source)
{
    bench_require(!fitcl_evaluate(evaluator,
                                  FITCL_BATCH(.genomes = source, .count = COUNT, .fitness = scores),
                                  &error),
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
        FITCL_FUNCTION(.source = rastrigin_function_c, .genes = GENES), &error);
    bench_require(evaluator, &error);
    fitcl_devices_destroy(first);
    fitcl_devices_destroy(all);

    queue = fitcl_evaluator_queue(evaluator, 0);
    genomes = bench_allocate(BYTES, 1);
    scores = bench_allocate(COUNT, sizeof *scores);
    pinned = fitcl_evaluator_allocate(evaluator, BYTES, &error);
    bench_require(pinned, &error);
    uint64_t seed = 1;
    for (size_t i = 0; i < (size_t)COUNT * GENES; i++)
        pinned[i] = genomes[i] = (float)seeded_uniform(&seed, -5.12, 5.12);
    device_genomes = create_buffer(queue, CL_MEM_COPY_HOST_PTR, BYTES, genomes);
    device_copy = create_buffer(queue, CL_MEM_READ_WRITE, BYTES, NULL);
    device_scores = create_buffer(queue, CL_MEM_READ_WRITE, COUNT * sizeof *scores, NULL);
}

static void read_scores(void)
{
    require(clEnqueueReadBuffer(queue, device_scores, CL_TRUE, 0, COUNT * sizeof *scores, scores, 0,
                                NULL, NULL),
            "clEnqueueReadBuffer");
}

/* `read` fetches the scores of the first case, which stay on the device. */
static void check_cases(const bench_contender *cases, void (*read)(void))
{
    for (size_t i = 0; i < CASES; i++) {
        cases[i].run(cases[i].user);
        if (i == ON_DEVICE)
            read();
        check_scores(cases[i].name);
    }
}

static bool enter_cuda(bench_contender *cases)
{
#ifdef WITH_CUDA
    float *locked = peer_open(genomes, COUNT, GENES, scores);
    if (locked) {
        cases[ON_DEVICE] = (bench_contender){"CUDA, on the device", .run = peer_run};
        cases[FROM_PINNED] =
            (bench_contender){"CUDA, from pinned memory", peer_run, .user = locked};
        cases[FROM_HOST] =
            (bench_contender){"CUDA, from malloc's memory", peer_run, .user = genomes};
        check_cases(cases, peer_read);
    }
#endif
    return cases->run != NULL;
}

int main(void)
{
    bench_print_devices();
    set_up();
    printf("rastrigin: %d x %d\n", COUNT, GENES);
    bench_contender contenders[CONTENDERS] = {
        [ON_DEVICE] = {"fitcl, on the device", .run = score_on_device},
        [FROM_PINNED] = {"fitcl, from pinned memory", score_from_host, .user = pinned},
        [FROM_HOST] = {"fitcl, from malloc's memory", score_from_host, .user = genomes},
        [COPY] = {"copy on the device", .run = copy},
        [UPLOAD] = {"upload from pinned memory", .run = upload},
    };
    check_cases(contenders, read_scores);
    bool has_cuda = enter_cuda(contenders + CUDA);
    bench_race(contenders, has_cuda ? CONTENDERS : CUDA, 5);

    printf("  copy bandwidth: %.1f GB/s\n", 2e-9 * BYTES / contenders[COPY].seconds);
    printf("  share of it, on the device: %.0f%%\n",
           50 * contenders[COPY].seconds / contenders[ON_DEVICE].seconds);
    printf("  share of the upload's, from pinned memory: %.0f%%, from malloc's: %.0f%%\n",
           100 * contenders[UPLOAD].seconds / contenders[FROM_PINNED].seconds,
           100 * contenders[UPLOAD].seconds / contenders[FROM_HOST].seconds);
    for (size_t i = 0; has_cuda && i < CASES; i++)
        printf("  over %s: %.2fx\n", contenders[CUDA + i].name,
               contenders[CUDA + i].seconds / contenders[i].seconds);
    fitcl_evaluator_destroy(evaluator);
    return 0;
}
