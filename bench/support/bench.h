/* Timing contenders against each other. Times drift, so only ratios from one run count. */
#ifndef BENCH_SUPPORT_BENCH_H
#define BENCH_SUPPORT_BENCH_H

#include <fitcl/fitcl.h>

FITCL_BEGIN_DECLARATIONS

typedef struct bench_contender {
    const char *name;
    void (*run)(void *user);
    void *user;
    bool openmp;    /* its threads get a core each, as PoCL's do under fitcl */
    double seconds; /* the median of one run, set by bench_time */
} bench_contender;

/*
 * Lets the contenders take `turns` turns each. A turn starts once the last one's threads have
 * stopped spinning, warms up, and then repeats the run for about 20 ms.
 */
void bench_time(bench_contender *contenders, size_t count, int turns);
/* The same, and prints each one's time. */
void bench_race(bench_contender *contenders, size_t count, int turns);

/* Prints "  what: 1.42x (floor 1.30x)", marking a miss. A `floor` of 0 is none. */
void bench_report_ratio(const char *what, double ratio, double floor);

/* Prints the devices that the evaluators will use. */
void bench_print_devices(void);

/* Whether the command line asks for `name`: it does when it names nothing. */
bool bench_selected(int argc, char **argv, const char *name);

/* The path of a public instance under $FITCL_DATA or ../shared/data, in static memory; or NULL. */
const char *bench_data(const char *name);

/* Each ends the program on failure. */
void bench_require(bool succeeded, const fitcl_error *error);
void *bench_allocate(size_t count, size_t size);

FITCL_END_DECLARATIONS
/* The batches that are timed stand for those of a long run, which has paid for its trials. */
#define BENCH_OPTIONS(...) FITCL_OPTIONS(.expected_seconds = 3600, __VA_ARGS__)

#endif
