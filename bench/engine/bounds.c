/* Time and memory as populations grow and as generations pass. */
#include "engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { GENES = 128, SMALL_COUNT = 200000, MEMORY_LIMIT = 32 << 20, GENERATIONS = 100000 };

static double resident_mebibytes(void)
{
    char line[256] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file)
        return 0;
    char *second = fgets(line, sizeof line, file);
    fclose(file);
    if (!second || strtod(line, &second) == 0)
        return 0;
    return strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
}

static void grow_tenfold(const char *title, const fitcl_options *options)
{
    printf("bounds: %s\n", title);
    workload made[2] = {workload_make(SMALL_COUNT, GENES), workload_make(10 * SMALL_COUNT, GENES)};
    bench_contender contenders[2];
    for (int i = 0; i < 2; i++) {
        made[i].evaluator = squares_evaluator(options, GENES, NULL);
        contenders[i] =
            (bench_contender){.name = i ? "10x: 977 MiB of genomes" : "1x: 98 MiB of genomes",
                              .run = workload_run,
                              .user = &made[i]};
    }
    bench_race(contenders, 2, 3);
    bench_report_ratio("time, 10x over 1x", contenders[1].seconds / contenders[0].seconds, 0);
    for (int i = 0; i < 2; i++) {
        printf("  %s: %.1f MiB of device memory, %zu chunks\n", i ? "10x" : "1x",
               (double)fitcl_evaluator_device_statistics(made[i].evaluator, 0)->allocated_bytes /
                   (1 << 20),
               fitcl_evaluator_statistics(made[i].evaluator)->chunks);
        workload_check(&made[i]);
        workload_free(&made[i]);
    }
}

static void run_many_generations(void)
{
    printf("bounds: %d generations of 256 genomes\n", GENERATIONS);
    workload made = workload_make(256, 4);
    made.evaluator = squares_evaluator(NULL, 4, NULL);
    for (int generation = 1; generation <= GENERATIONS; generation++) {
        workload_run(&made);
        if (generation == 1000 || generation == GENERATIONS)
            printf("  resident after %6d: %.2f MiB\n", generation, resident_mebibytes());
    }
    workload_check(&made);
    workload_free(&made);
}

void bench_bounds(void)
{
    grow_tenfold("default settings", NULL);
    grow_tenfold("staged copies under a limit of 32 MiB",
                 FITCL_OPTIONS(.memory_limit = MEMORY_LIMIT, .force_staging = true));
    run_many_generations();
}
