/* One call on 64 small genomes, beside a bare enqueue and blocking read in one group. */
#include "engine.h"

#include <stdio.h>

enum { COUNT = 64, GENES = 4 };

void bench_overhead(void)
{
    printf("overhead: %d genomes of %d genes\n", COUNT, GENES);
    workload ours = workload_make(COUNT, GENES), theirs = workload_make(COUNT, GENES);
    ours.evaluator = squares_evaluator(NULL, GENES, NULL);
    bare opened = bare_open(&theirs, COUNT, NULL);
    bench_contender contenders[] = {
        {.name = "fitcl_evaluate", .run = workload_run, .user = &ours},
        {.name = "bare enqueue and read", .run = bare_run, .user = &opened}};
    bench_race(contenders, 2, 41);
    workload_check(&ours);
    workload_check(&theirs);
    printf("  cost over the bare calls: %.2fx (at most 1.25x)\n",
           contenders[0].seconds / contenders[1].seconds);
    bare_close(&opened);
    workload_free(&ours);
    workload_free(&theirs);
}
