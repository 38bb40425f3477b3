/* Puts a state in place, and scores each individual in a child of its own. */
#include "guest.h"

#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALL_BYTES = 64, MOST_PRESUMED = 1000 };

/* The rows of a term share a process, so what they write is put back after each. */
typedef struct kept_block {
    char *start, *copy;
    size_t bytes;
} kept_block;

static const guest_question *question;
static char **starts;
static kept_block *kept; /* the written ones first */
static size_t kept_count, written_count;
static const uint64_t *individual; /* its index, and then its genome */
static double *scores;

static void *require(void *memory)
{
    if (!memory || memory == MAP_FAILED) {
        perror("fitcl's check");
        exit(1);
    }
    return memory;
}

static void *map_file(int file, int protection)
{
    struct stat found;
    return require(fstat(file, &found)
                       ? NULL
                       : mmap(NULL, (size_t)found.st_size, protection, MAP_SHARED, file, 0));
}

static const guest_pointer *pointers_of(const guest_block *block)
{
    return (const void *)((const char *)(block + 1) + guest_padded(block->content_bytes));
}

static const guest_block *next_block(const guest_block *block)
{
    return (const void *)(pointers_of(block) + block->pointer_count);
}

static char *start_of(const guest_block *block)
{
    // NOLINTBEGIN(performance-no-int-to-ptr)
    switch (block->home) {
    case GUEST_LIBRARY:
        return (char *)(report->library + block->place);
    case GUEST_THREAD:
        return (char *)(report->thread_locals + block->place);
    case GUEST_HEAP:
        return require(aligned_alloc(SMALL_BYTES, block->bytes));
    case GUEST_IMPORT:
        return dlsym(library, (const char *)(block + 1));
    default:
        /* It is not null, and any use of it crashes. */
        return (char *)SMALL_BYTES;
    }
    // NOLINTEND(performance-no-int-to-ptr)
}

/* Returns what follows the blocks. */
static const void *place_blocks(void)
{
    const guest_block *const first = (const void *)(question + 1), *block = first;
    starts = require(calloc(question->blocks, sizeof *starts));
    kept = require(calloc(question->blocks, sizeof *kept));
    for (size_t i = 0; i < question->blocks; i++, block = next_block(block))
        starts[i] = start_of(block);
    block = first;
    for (size_t i = 0; i < question->blocks; i++, block = next_block(block)) {
        if (block->home <= GUEST_HEAP)
            memcpy(starts[i], block + 1, block->content_bytes);
        for (const guest_pointer *each = pointers_of(block);
             each < pointers_of(block) + block->pointer_count; each++)
            memcpy(starts[i] + each->offset, &(char *){starts[each->target] + each->target_offset},
                   sizeof(char *));
        if (block->may_change && question->rows)
            kept[kept_count++] = (kept_block){starts[i], NULL, block->bytes};
    }
    return block;
}

/* Returns whether it has found one. Small blocks, such as flags, could change and change back. */
static bool find_written(size_t presumed_bytes)
{
    const size_t known = written_count;
    for (size_t i = known; i < kept_count; i++) {
        const kept_block each = kept[i];
        if (each.bytes <= presumed_bytes || memcmp(each.start, each.copy, each.bytes) != 0) {
            kept[i] = kept[written_count];
            kept[written_count++] = each;
        }
    }
    return written_count > known;
}

static long double combine(size_t column, long double total, long double value)
{
    const int reduction = guest_reduction(column);
    if (reduction <= FIT_MEAN)
        return total + value;
    return isnan(value) || (reduction == FIT_MIN ? value < total : value > total) ? value : total;
}

/* False if the rows have written to a block that was not put back. */
static bool reduce_rows(long double *totals, long double *values)
{
    for (size_t row = 0; row < question->rows; row++) {
        for (size_t i = 0; i < written_count; i++)
            memcpy(kept[i].start, kept[i].copy, kept[i].bytes);
        guest_call(report->library + question->entry, individual + 1, row, values, starts);
        for (size_t column = 0; column < question->columns; column++)
            totals[column] = row ? combine(column, totals[column], values[column]) : values[column];
        if (!row)
            find_written(0);
    }
    return !find_written(0);
}

static void score_individual(void *unused)
{
    (void)unused;
    long double *totals = require(calloc(2 * question->columns, sizeof *totals));
    if (!question->rows)
        guest_call(report->library + question->entry, individual + 1, 0, totals, starts);
    while (question->rows && !reduce_rows(totals, totals + question->columns))
        ;
    for (size_t column = 0; column < question->columns; column++)
        scores[column] = (double)(question->rows && guest_reduction(column) == FIT_MEAN
                                      ? totals[column] / question->rows
                                      : totals[column]);
    report->scored++;
    free(totals);
}

void guest_task(void *arguments)
{
    (void)arguments;
    guest_load();
    question = map_file(QUESTION_FILE, PROT_READ);
    individual = place_blocks();
    for (kept_block *each = kept; each < kept + kept_count; each++)
        each->copy = memcpy(require(malloc(each->bytes + 1)), require(each->start), each->bytes);
    find_written(kept_count < MOST_PRESUMED ? SMALL_BYTES : 0);
    const size_t bytes =
        sizeof *report + question->individuals * question->columns * sizeof *scores;
    scores = require(ftruncate(ANSWER_FILE, (off_t)bytes)
                         ? NULL
                         : (guest_report *)map_file(ANSWER_FILE, PROT_READ | PROT_WRITE) + 1);
    fflush(NULL);
    for (size_t i = 0; i < question->individuals; i++) {
        report->individual = *individual;
        own_draws = fitcl_random_start(question->seed, 0, (uint32_t)*individual, 0);
        const int status = guest_in_child(score_individual, NULL);
        if (report->scored == i) {
            report->status = status;
            return;
        }
        individual += 1 + guest_padded(question->genome_bytes) / sizeof *individual;
        scores += question->columns;
    }
    report->stage = STAGE_DONE;
}
