/*
 * Matrix products, networks and symbolic programs. fitcl is timed from genomes in host memory to
 * scores in host memory, with its default settings. Each workload's file describes its peers.
 *
 * Usage: bench_learning [product] [batched] [mlp] [mlp-small] [symbolic] [symbolic-f64]
 */
#include "learning.h"
#include "seeded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

float *random_floats(size_t count, double limit, uint64_t seed)
{
    float *values = bench_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)seeded_uniform(&seed, -limit, limit);
    return values;
}

void open_on_table(problem *self, problem_request request, const float *table, size_t rows,
                   size_t columns, fitcl_type precision)
{
    static char path[64];
    FILE *file = tmpfile();
    if (!file) {
        perror("tmpfile");
        exit(1);
    }
    for (size_t i = 0; i < rows * columns; i++)
        fprintf(file, "%.17g%c", table[i], (i + 1) % columns ? ',' : '\n');
    fflush(file);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    request.instance = path;
    fitcl_error error;
    bench_require(!problem_open(self, &request, &error) &&
                      !problem_shape(self, 0, precision, &error),
                  &error);
    fclose(file);
}

void run_evaluation(void *user)
{
    evaluation *self = user;
    fitcl_error error;
    bench_require(!fitcl_evaluate(self->evaluator, &self->batch, &error), &error);
}

void require_agreement(bool agrees, const char *what)
{
    if (agrees)
        return;
    fprintf(stderr, "wrong result from %s\n", what);
    exit(1);
}

#if HAVE_OPENBLAS
#include <cblas.h>

/* OpenBLAS falls back on old kernels for a processor that it does not know. */
static void restart_on_best_kernels(char **argv)
{
#ifdef __x86_64__
    const char *core = openblas_get_corename();
    const char *best = __builtin_cpu_supports("avx512vl") ? "SkylakeX Cooperlake SapphireRapids"
                       : __builtin_cpu_supports("avx2")   ? "Haswell Zen"
                                                          : core;
    if (!strstr(best, core) && !getenv("OPENBLAS_CORETYPE")) {
        setenv("OPENBLAS_CORETYPE", best[0] == 'S' ? "SkylakeX" : "Haswell", 1);
        execv("/proc/self/exe", argv);
    }
#endif
    (void)argv;
    printf("OpenBLAS: %s kernels, %d threads\n", openblas_get_corename(),
           openblas_get_num_threads());
}
#endif

int main(int argc, char **argv)
{
#if HAVE_OPENBLAS
    restart_on_best_kernels(argv);
#else
    puts("skipped product, batched and mlp: built without OpenBLAS");
#endif
#if HAVE_OPENBLAS && HAVE_CLBLAST
    start_stock_clblast();
#endif
    bench_print_devices();
#if HAVE_OPENBLAS && HAVE_CLBLAST
    if (bench_selected(argc, argv, "product"))
        bench_product(false);
    if (bench_selected(argc, argv, "batched"))
        bench_product(true);
#endif
#if HAVE_OPENBLAS
    if (bench_selected(argc, argv, "mlp"))
        bench_mlp(256, 64, 0.4);
    if (bench_selected(argc, argv, "mlp-small"))
        bench_mlp(11, 16, 0);
#endif
    for (int is_double = 0; is_double < 2; is_double++) {
        if (!bench_selected(argc, argv, is_double ? "symbolic-f64" : "symbolic"))
            continue;
        bench_symbolic(is_double ? FITCL_F64 : FITCL_F32, false);
        bench_symbolic(is_double ? FITCL_F64 : FITCL_F32, true);
    }
    return 0;
}
