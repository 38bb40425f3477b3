/* Finding the equal genomes of a batch. The hash only says where to look; content decides. */
#include "base/checked.h"
#include "base/error.h"
#include "evaluator/evaluator.h"

#include <string.h>
#include <xxhash.h>

typedef struct table_entry {
    uint32_t tag;       /* the hash's upper half */
    uint32_t successor; /* the individual plus one; 0 for an empty entry */
} table_entry;

/* A genome as far as it counts: the bits beyond the last gene may hold anything. */
typedef struct content {
    const char *bytes;
    size_t size;
    uint32_t last_bits;
} content;

static content content_of(const fitcl_job *job, size_t individual)
{
    content genome = {fitcl_job_genome(job, individual), fitcl_job_genome_bytes(job, individual),
                      0};
    size_t odd_bits = job->descriptor->gene_type == FITCL_BIT ? job->descriptor->genes % 32 : 0;
    if (odd_bits) {
        genome.size -= sizeof genome.last_bits;
        memcpy(&genome.last_bits, genome.bytes + genome.size, sizeof genome.last_bits);
        genome.last_bits &= (1U << odd_bits) - 1;
    }
    return genome;
}

static bool is_equal(content a, content b)
{
    return a.size == b.size && a.last_bits == b.last_bits &&
           (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

/* The individual that came first with this genome. A new one is entered, and gives SIZE_MAX. */
static size_t find_first(const fitcl_job *job, table_entry *table, size_t mask, size_t individual)
{
    content genome = content_of(job, individual);
    uint64_t hash =
        XXH3_64bits_withSeed(genome.size ? genome.bytes : "", genome.size, genome.last_bits);
    uint32_t tag = (uint32_t)(hash >> 32);
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        if (!table[at].successor) {
            table[at] = (table_entry){tag, (uint32_t)individual + 1};
            return SIZE_MAX;
        }
        if (table[at].tag == tag && is_equal(genome, content_of(job, table[at].successor - 1)))
            return table[at].successor - 1;
    }
}

fitcl_status fitcl_job_remove_duplicates(fitcl_job *job, fitcl_error *error)
{
    size_t entries = 16;
    while (entries < 2 * job->total)
        entries *= 2;
    table_entry *table = fitcl_spare_reserve(&job->spare_table, entries, sizeof *table);
    uint32_t *list = fitcl_spare_reserve(&job->spare_list, job->total, sizeof *list);
    uint32_t *twins = fitcl_spare_reserve(&job->spare_twins, job->total, 2 * sizeof *twins);
    if (!table || !list || !twins)
        return fitcl_fail_memory(error);
    memset(table, 0, entries * sizeof *table);

    size_t distinct = 0;
    for (size_t position = 0; position < job->total; position++) {
        size_t individual = fitcl_job_individual(job, position);
        size_t first = find_first(job, table, entries - 1, individual);
        if (first == SIZE_MAX) {
            list[distinct++] = (uint32_t)individual;
        } else if (first != individual) {
            twins[2 * job->twin_count] = (uint32_t)individual;
            twins[2 * job->twin_count++ + 1] = (uint32_t)first;
        }
    }
    job->twins = twins;
    /* Without a list the caller's genomes need no gathering. */
    if (distinct < job->total) {
        job->list = list;
        job->total = distinct;
    }
    return FITCL_OK;
}
