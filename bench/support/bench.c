#include "bench.h"

#include "base/clock.h"
#include "base/cores.h"

#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RUNS_PER_TURN = 255, SPIN_MICROSECONDS = 25000 };
static const double TURN_SECONDS = 0.02;

static int compare_doubles(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double time_run(const bench_contender *contender)
{
    double start = fitcl_now();
    contender->run(contender->user);
    return fitcl_now() - start;
}

/*
 * Linux may leave two of OpenMP's threads on one core, at half the speed or less. OMP_PROC_BIND
 * would cure that, but also confine the OpenCL runtime's threads to the first core.
 */
static void spread_openmp_threads(const cpu_set_t *allowed)
{
#pragma omp parallel
    fitcl_take_core(allowed, omp_get_thread_num() % CPU_COUNT(allowed));
}

static double time_runs(const bench_contender *contender, bool first)
{
    double warm_up = time_run(contender);
    if (!first && warm_up > 2 * TURN_SECONDS)
        return warm_up;
    double times[MOST_RUNS_PER_TURN], total = 0;
    size_t runs = 0;
    while (runs < MOST_RUNS_PER_TURN && total < TURN_SECONDS) {
        times[runs] = time_run(contender);
        total += times[runs++];
    }
    return median(times, runs);
}

static double take_turn(const bench_contender *contender, bool first)
{
    /* OpenMP's idle threads spin for a while, and would take a core from the next contender. */
    usleep(SPIN_MICROSECONDS);
    cpu_set_t allowed;
    if (!contender->openmp || sched_getaffinity(0, sizeof allowed, &allowed))
        return time_runs(contender, first);
    spread_openmp_threads(&allowed);
    double seconds = time_runs(contender, first);
    sched_setaffinity(0, sizeof allowed, &allowed);
    return seconds;
}

void bench_time(bench_contender *contenders, size_t count, int turns)
{
    double *times = bench_allocate(count * (size_t)turns, sizeof *times);
    for (int turn = 0; turn < turns; turn++)
        for (size_t i = 0; i < count; i++)
            times[i * (size_t)turns + (size_t)turn] = take_turn(&contenders[i], turn == 0);
    for (size_t i = 0; i < count; i++)
        contenders[i].seconds = median(times + i * (size_t)turns, (size_t)turns);
    free(times);
}

void bench_race(bench_contender *contenders, size_t count, int turns)
{
    bench_time(contenders, count, turns);
    for (size_t i = 0; i < count; i++)
        printf("  %-34s %11.4f ms\n", contenders[i].name, 1e3 * contenders[i].seconds);
}

void bench_report_ratio(const char *what, double ratio, double floor)
{
    printf("  %s: %.2fx", what, ratio);
    if (floor > 0)
        printf(" (floor %.2fx%s)", floor, ratio < floor ? ", MISSED" : "");
    printf("\n");
    fflush(stdout);
}

void bench_print_devices(void)
{
    fitcl_error error;
    fitcl_devices *devices = fitcl_devices_find(NULL, &error);
    bench_require(devices != NULL, &error);
    for (size_t i = 0; i < fitcl_devices_count(devices); i++) {
        const fitcl_device_info *device = fitcl_devices_info(devices, i);
        printf("device: %s, %u compute units, driver %s\n", device->name, device->compute_units,
               device->driver);
    }
    fitcl_devices_destroy(devices);
}

bool bench_selected(int argc, char **argv, const char *name)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], name) == 0)
            return true;
    return argc < 2;
}

const char *bench_data(const char *name)
{
    static char path[4096];
    const char *folder = getenv("FITCL_DATA");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "../shared/data", name);
    return access(path, R_OK) == 0 ? path : NULL;
}

void bench_require(bool succeeded, const fitcl_error *error)
{
    if (succeeded)
        return;
    fprintf(stderr, "%s\n%s", error->message, error->log);
    exit(1);
}

void *bench_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memory;
}
