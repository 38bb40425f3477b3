/*
 * Run-length encoding. Workloads: mean1, mean4, mean32, mean1024 and segments.
 *
 * meanN encodes 2^25 uint32 keys whose runs have geometric lengths of mean N. fitcl (with its
 * default policy), Boost.Compute and CUB go from device buffers to device buffers, the serial loops
 * from host arrays to host arrays; all end with the number of runs on the host. fitcl and CUB
 * also go from host to host. The share of copy
 * bandwidth counts the input once plus the output, against a copy's reads plus writes.
 *
 * segments encodes 65,536 genomes of 256 bytes from host memory to host memory, with offsets.
 *
 * Each contender's output is checked before the race. bench_rle_cub is this program with CUB.
 */
#include "buffers.h"
#include "peers.h"
#include "seeded.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEYS = 1 << 25, GENOMES = 65536, GENES = 256, TURNS = 5 };

/*
 * Arrays of 2^27 bytes come 2^27 + 2^12 bytes apart, and AMD's first-level caches cannot tell such
 * addresses apart. That would slow the serial loops and Boost.Compute several times over.
 */
enum { PADDED_KEYS = KEYS + 37 * 1024 };

typedef struct coder_job {
    fitcl_rle *rle;
    fitcl_rle_encoding encoding;
    size_t runs;
} coder_job;

static void encode_with_fitcl(void *user)
{
    coder_job *job = user;
    fitcl_error error;
    bench_require(!fitcl_rle_encode(job->rle, &job->encoding, &job->runs, &error), &error);
}

static void require_agreement(bool agrees, const char *name)
{
    fitcl_error error;
    bench_require(agrees || !fitcl_fail(&error, FITCL_ERROR_INVALID, "%s disagrees", name), &error);
}

/* Each key starts a new run with a chance of 1 in `mean`. */
static uint32_t next_key(uint64_t *seed, uint32_t key, unsigned mean)
{
    const uint64_t bits = seeded_bits(seed);
    return (uint32_t)bits % mean ? key : key + 1 + (uint32_t)(bits >> 32) % 255;
}

typedef struct arrays {
    uint32_t *keys;
    host_runs expected, host;
    device_runs device;
} arrays;

static void open_arrays(arrays *self, cl_command_queue queue)
{
    self->keys = bench_allocate(PADDED_KEYS, sizeof(uint32_t));
    host_runs *both[] = {&self->expected, &self->host};
    for (size_t i = 0; i < 2; i++)
        *both[i] = (host_runs){self->keys, KEYS, bench_allocate(PADDED_KEYS, sizeof(uint32_t)),
                               bench_allocate(PADDED_KEYS, sizeof(uint32_t)), 0};
    const size_t bytes = PADDED_KEYS * sizeof(cl_uint);
    self->device = (device_runs){queue,
                                 create_buffer(queue, CL_MEM_READ_WRITE, bytes, NULL),
                                 create_buffer(queue, CL_MEM_READ_WRITE, bytes, NULL),
                                 create_buffer(queue, CL_MEM_READ_WRITE, bytes, NULL),
                                 KEYS,
                                 0};
}

static void close_arrays(arrays *self)
{
    void *host[] = {self->keys, self->expected.values, self->expected.lengths, self->host.values,
                    self->host.lengths};
    for (size_t i = 0; i < sizeof host / sizeof *host; i++)
        free(host[i]);
    clReleaseMemObject(self->device.keys);
    clReleaseMemObject(self->device.values);
    clReleaseMemObject(self->device.lengths);
}

static void make_keys(arrays *self, unsigned mean)
{
    uint64_t seed = mean;
    for (uint32_t i = 0, key = 0; i < KEYS; i++)
        self->keys[i] = key = next_key(&seed, key, mean);
    require(clEnqueueWriteBuffer(self->device.queue, self->device.keys, CL_TRUE, 0,
                                 KEYS * sizeof(cl_uint), self->keys, 0, NULL, NULL),
            "clEnqueueWriteBuffer");
    encode_branching(&self->expected);
}

/* Also wipes the outputs, so that the next contender cannot pass on this one's work. */
static void check_host(arrays *self, size_t runs, const char *name)
{
    const size_t bytes = runs * sizeof(uint32_t);
    require_agreement(runs == self->expected.runs &&
                          !memcmp(self->host.values, self->expected.values, bytes) &&
                          !memcmp(self->host.lengths, self->expected.lengths, bytes),
                      name);
    memset(self->host.lengths, 0, bytes);
}

static void check_device(arrays *self, size_t runs, const char *name)
{
    const cl_mem buffers[] = {self->device.values, self->device.lengths};
    uint32_t *copies[] = {self->host.values, self->host.lengths};
    const cl_uint zero = 0;
    cl_command_queue queue = self->device.queue;
    for (size_t i = 0; i < 2; i++) {
        require(clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, runs * sizeof zero, copies[i], 0,
                                    NULL, NULL),
                "clEnqueueReadBuffer");
        require(clEnqueueFillBuffer(queue, buffers[i], &zero, sizeof zero, 0, runs * sizeof zero, 0,
                                    NULL, NULL),
                "clEnqueueFillBuffer");
    }
    check_host(self, runs, name);
}

static void copy_on_device(void *user)
{
    const device_runs *job = user;
    require(clEnqueueCopyBuffer(job->queue, job->keys, job->values, 0, 0,
                                job->count * sizeof(cl_uint), 0, NULL, NULL),
            "clEnqueueCopyBuffer");
    require(clFinish(job->queue), "clFinish");
}

static void print_choice(coder_job *job, size_t input_bytes)
{
    encode_with_fitcl(job);
    const fitcl_rle_call_statistics *call = fitcl_rle_statistics(job->rle);
    printf("  default: %s; scratch: %.3f%% of the input\n",
           call->policy.form == FITCL_RLE_SINGLE_PASS ? "single pass" : "multi-pass",
           100.0 * (double)call->scratch_bytes / (double)input_bytes);
}

enum {
    FITCL,
    SINGLE,
    MULTI,
    BRANCHING,
    BRANCH_FREE,
    BOOST,
    COPY,
    FROM_HOST,
    CUB,
    CUB_FROM_HOST,
    CONTENDERS
};

static void race_keys(fitcl_rle *rle, arrays *self, unsigned mean)
{
    make_keys(self, mean);
    printf("2^25 uint32 keys, mean run length %u: %zu runs\n", mean, self->expected.runs);
    coder_job jobs[MULTI + 1] = {0};
    for (fitcl_rle_form form = FITCL_RLE_MEASURED; form <= FITCL_RLE_MULTI_PASS; form++) {
        jobs[form].rle = rle;
        jobs[form].encoding =
            *FITCL_RLE_ENCODING(.key_bits = 32, .keys.buffer = fitcl_buffer_of(self->device.keys),
                                .count = KEYS,
                                .values.buffer = fitcl_buffer_of(self->device.values),
                                .lengths.buffer = fitcl_buffer_of(self->device.lengths),
                                .capacity = KEYS, .policy.form = form);
        encode_with_fitcl(&jobs[form]);
        check_device(self, jobs[form].runs, "fitcl");
    }
    coder_job from_host = {.rle = rle};
    from_host.encoding = *FITCL_RLE_ENCODING(.key_bits = 32, .keys.host = self->keys, .count = KEYS,
                                             .values.host = self->host.values,
                                             .lengths.host = self->host.lengths, .capacity = KEYS);
    encode_with_fitcl(&from_host);
    check_host(self, from_host.runs, "fitcl, host to host");
    encode_with_boost(&self->device);
    check_device(self, self->device.runs, "Boost.Compute");
    encode_branch_free(&self->host);
    check_host(self, self->host.runs, "the branch-free loop");

    const bool on_host = fitcl_rle_statistics(rle)->device->type == FITCL_DEVICE_CPU;
    bench_contender contenders[CONTENDERS] = {
        {"fitcl", encode_with_fitcl, &jobs[FITCL], .seconds = 0},
        {"fitcl, single pass", encode_with_fitcl, &jobs[SINGLE], .seconds = 0},
        {"fitcl, multi-pass", encode_with_fitcl, &jobs[MULTI], .seconds = 0},
        {"serial C, branching", encode_branching, &self->host, .seconds = 0},
        {"serial C, branch-free", encode_branch_free, &self->host, .seconds = 0},
        {"Boost.Compute reduce_by_key", encode_with_boost, &self->device, .seconds = 0},
        on_host
            ? (bench_contender){"memcpy of the keys, all cores", copy_keys, &self->host,
                                .openmp = true}
            : (bench_contender){"copy of the keys", copy_on_device, &self->device, .seconds = 0},
        {"fitcl, host to host", encode_with_fitcl, &from_host, .seconds = 0},
    };
    cub_peer *cub = NULL;
#ifdef WITH_CUB
    if ((cub = cub_peer_open(&self->host))) {
        cub_peer_encode_from_host(cub);
        check_host(self, self->host.runs, "CUB");
        contenders[CUB_FROM_HOST] =
            (bench_contender){"CUB, host to host", cub_peer_encode_from_host, cub, .seconds = 0};
        contenders[CUB] =
            (bench_contender){"CUB DeviceRunLengthEncode", cub_peer_encode, cub, .seconds = 0};
    } else {
        printf("  CUB is left out: CUDA finds no device\n");
    }
#endif
    bench_race(contenders, cub ? CONTENDERS : CUB, TURNS);

    const double seconds = contenders[FITCL].seconds;
    const double serial = fmin(contenders[BRANCHING].seconds, contenders[BRANCH_FREE].seconds);
    const double copies = (KEYS + 2.0 * (double)self->expected.runs) / (2.0 * KEYS);
    print_choice(&jobs[FITCL], KEYS * sizeof(uint32_t));
    printf("  share of copy bandwidth: %.0f%%\n",
           100 * copies * contenders[COPY].seconds / seconds);
    bench_report_ratio("over the fastest of serial C and Boost.Compute",
                       fmin(serial, contenders[BOOST].seconds) / seconds, 1.5);
#ifdef WITH_CUB
    if (cub) {
        const double least = mean == 1 ? 0.85 : mean < 1024 ? 1.1 : 1.6;
        bench_report_ratio("over CUB", contenders[CUB].seconds / seconds, least);
        bench_report_ratio("over CUB, host to host",
                           contenders[CUB_FROM_HOST].seconds / contenders[FROM_HOST].seconds, 0);
        cub_peer_close(cub);
    }
#endif
}

static host_segments open_segments(const uint8_t *genes)
{
    return (host_segments){genes,
                           GENOMES,
                           GENES,
                           bench_allocate(GENOMES, GENES),
                           bench_allocate(GENOMES, GENES * sizeof(uint32_t)),
                           bench_allocate(GENOMES + 1, sizeof(uint32_t))};
}

static void race_segments(fitcl_rle *rle, unsigned mean)
{
    uint8_t *genes = bench_allocate(GENOMES, GENES);
    uint64_t seed = mean;
    for (uint32_t i = 0, key = 0; i < GENOMES * GENES; i++)
        genes[i] = (uint8_t)(key = next_key(&seed, key, mean));
    host_segments all[] = {open_segments(genes), open_segments(genes), open_segments(genes)};
    coder_job job = {.rle = rle};
    job.encoding = *FITCL_RLE_ENCODING(.key_bits = 8, .keys.host = genes, .count = GENOMES * GENES,
                                       .values.host = all[0].values, .lengths.host = all[0].lengths,
                                       .capacity = GENOMES * GENES, .genomes = GENOMES,
                                       .offsets.host = all[0].offsets);
    bench_contender contenders[] = {
        {"fitcl", encode_with_fitcl, &job, .seconds = 0},
        {"OpenMP C, branching", encode_segments_branching, &all[1], .openmp = true},
        {"OpenMP C, branch-free", encode_segments_branch_free, &all[2], .openmp = true},
    };
    for (size_t i = 0; i < 3; i++) {
        contenders[i].run(contenders[i].user);
        require_agreement(
            !memcmp(all[i].offsets, all[0].offsets, (GENOMES + 1) * sizeof(uint32_t)) &&
                !memcmp(all[i].values, all[0].values, job.runs) &&
                !memcmp(all[i].lengths, all[0].lengths, job.runs * sizeof(uint32_t)),
            contenders[i].name);
    }
    printf("65,536 genomes of 256 bytes, mean run length %u: %zu runs\n", mean, job.runs);
    bench_race(contenders, 3, TURNS);
    print_choice(&job, GENOMES * GENES);
    bench_report_ratio("over the faster OpenMP C",
                       fmin(contenders[1].seconds, contenders[2].seconds) / contenders[0].seconds,
                       1.0);
    for (size_t i = 0; i < 3; i++) {
        free(all[i].values);
        free(all[i].lengths);
        free(all[i].offsets);
    }
    free(genes);
}

int main(int argc, char **argv)
{
    fitcl_error error;
    fitcl_rle *rle = fitcl_rle_create(NULL, &error);
    bench_require(rle != NULL, &error);
    bench_print_devices();

    const unsigned means[] = {1, 4, 32, 1024};
    arrays keys;
    open_arrays(&keys, fitcl_rle_queue(rle));
    for (size_t i = 0; i < 4; i++) {
        char name[16];
        snprintf(name, sizeof name, "mean%u", means[i]);
        if (bench_selected(argc, argv, name))
            race_keys(rle, &keys, means[i]);
    }
    close_arrays(&keys);
    for (size_t i = 0; i < 3 && bench_selected(argc, argv, "segments"); i++)
        race_segments(rle, means[i]);
    fitcl_rle_destroy(rle);
    return 0;
}
