/* What the engine's benchmarks share. */
#ifndef BENCH_ENGINE_ENGINE_H
#define BENCH_ENGINE_ENGINE_H

#include "bench.h"

#include <fitcl/opencl.h>

typedef struct workload {
    fitcl_evaluator *evaluator;
    size_t count, genes;
    float *genomes, *scores;
} workload;

/* Seeded genomes, without an evaluator. */
workload workload_make(size_t count, size_t genes);
void workload_free(workload *made);
/* `rounds` has an entry for each device; NULL means one round on all. */
fitcl_evaluator *squares_evaluator(const fitcl_options *options, size_t genes, const int *rounds);
void workload_run(void *user);
/* Ends the program unless the scores are those of plain C. */
void workload_check(const workload *made);

/* The same kernel through nothing but OpenCL, on genomes that are already on the device. */
typedef struct bare {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem genomes, scores;
    size_t group;
    workload *made;
} bare;

/* The first GPU, or else the first device. */
cl_device_id bare_device(void);
/* Loads the program from `binary_path` if there is such a file; a path without one gets it. */
bare bare_open(workload *made, size_t group, const char *binary_path);
void bare_run(void *user);
void bare_close(bare *opened);
void bare_require(cl_int code, const char *call);

void bench_overhead(void);
void bench_balance(void);
void bench_bounds(void);
void bench_start(void);
/* The processes that bench_start times. */
int first_score(const char *how, const char *binary_path);

#endif
