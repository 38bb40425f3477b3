/* The host's part of an upload: copying genomes into pieces, by one thread and by the crew. */
#include "base/checked.h"
#include "base/crew.h"
#include "base/thread.h"
#include "bench.h"
#include "slice/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As in runtime/memory/transfer.c. */
enum { PIECES = 4, SMALLEST_PIECE = 1 << 20, LARGEST_PIECE = 4 << 20 };
enum { GENOME_BYTES = 512, TURNS = 9 };

typedef struct copy {
    fitcl_job job;
    char *pieces, *piece;
    size_t offset;
    bool has_crew;
} copy;

static void pack(const void *context, size_t begin, size_t end)
{
    const copy *self = context;
    fitcl_job_pack(&self->job, (fitcl_range){0, self->job.total}, self->offset + begin, end - begin,
                   self->piece + begin);
}

static void run(void *user)
{
    copy *self = user;
    const size_t bytes = self->job.total * GENOME_BYTES,
                 step = fitcl_min(fitcl_max(bytes / PIECES, SMALLEST_PIECE), LARGEST_PIECE);
    for (self->offset = 0; self->offset < bytes; self->offset += step) {
        const size_t part = fitcl_min(step, bytes - self->offset);
        self->piece = self->pieces + self->offset / step % PIECES * step;
        if (self->has_crew)
            fitcl_crew_run(pack, self, part, 1);
        else
            pack(self, 0, part);
    }
}

static void race(size_t bytes, bool has_list, char *pieces)
{
    const size_t count = bytes / GENOME_BYTES;
    char *genomes = memset(bench_allocate(bytes, 1), 1, bytes);
    uint32_t *list = bench_allocate(count, sizeof *list);
    for (size_t i = 0; i < count; i++)
        list[i] = (uint32_t)(i * 7919 % count);
    copy alone = {.job = {.descriptor = &(fitcl_descriptor){0},
                          .batch = {.genomes = genomes, .stride = GENOME_BYTES},
                          .total = count,
                          .list = has_list ? list : NULL,
                          .genome_bytes = GENOME_BYTES},
                  .pieces = pieces},
         helped = alone;
    helped.has_crew = true;
    printf("%zu KiB, %s\n", bytes >> 10, has_list ? "by a scattered index list" : "one array");
    bench_contender contenders[] = {{.name = "one thread", .run = run, .user = &alone},
                                    {.name = "the crew", .run = run, .user = &helped}};
    bench_race(contenders, 2, TURNS);
    bench_report_ratio("over one thread", contenders[0].seconds / contenders[1].seconds, 0);
    free(genomes);
    free(list);
}

int main(void)
{
    static const size_t sizes[] = {512 << 10, 4 << 20, 256 << 20};
    cpu_set_t cores;
    fitcl_program_cores(&cores);
    printf("%d cores, genomes of %d bytes\n", CPU_COUNT(&cores), GENOME_BYTES);
    char *pieces = bench_allocate(PIECES, LARGEST_PIECE);
    fitcl_crew_hold();
    for (size_t i = 0; i < 2 * FITCL_COUNT_OF(sizes); i++)
        race(sizes[i / 2], i % 2, pieces);
    fitcl_crew_release();
    free(pieces);
    return 0;
}
