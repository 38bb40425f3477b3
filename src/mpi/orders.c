/* Rank 0's side of the messages: a range of a job goes out, and its results come back. */
#include "mpi/ranks.h"

#include "base/checked.h"

#include <string.h>

/* Bounds the memory of a rank, whatever the population. */
enum { LARGEST_ORDER_BYTES = 8 << 20 };

static size_t order_bytes(const fitcl_mpi_ranks *ranks, const fitcl_job *job, fitcl_range range)
{
    size_t count = range.end - range.begin, each = sizeof(size_t);
    for (size_t i = 0; i < job->sink_count; i++)
        each += job->sinks[i].bytes;
    for (size_t i = 0; i < ranks->feeds.count; i++)
        each += ranks->feeds.items[i].per_individual ? ranks->feeds.items[i].bytes : 0;
    return count * each + fitcl_job_packed_bytes(job, range);
}

/* An order cannot be called back, so its time bounds that of a cancellation. */
size_t fitcl_mpi_order_length(const fitcl_mpi_ranks *ranks, const fitcl_scorer *rank,
                              const fitcl_job *job, fitcl_range range)
{
    size_t count = range.end - range.begin;
    if (rank->pace.rate > 0) {
        double work = rank->pace.rate * ranks->evaluator->options.launch_seconds;
        size_t end = fitcl_job_cut(job, range, work);
        if (end < range.end)
            count = fitcl_min(count, fitcl_max((end - range.begin) / rank->wave, 1) * rank->wave);
    }
    /* A rank with many compute units gets enough to fill them, within reason. */
    for (;; count = fitcl_divide_up(count, 2)) {
        size_t bytes = order_bytes(ranks, job, (fitcl_range){range.begin, range.begin + count});
        if (count == 1 || bytes <= (count > rank->wave ? 1 : 32) * (size_t)LARGEST_ORDER_BYTES)
            return count;
    }
}

/* An order's blocks. Each lies in the caller's memory where it can, and else in the parcel's. */
typedef struct packing {
    fitcl_mpi_parcel *parcel;
    const void *blocks[FITCL_MPI_BLOCKS];
    bool failed;
} packing;

static void lend(packing *self, size_t block, const void *data, size_t bytes)
{
    self->blocks[block] = data;
    self->parcel->order.block_bytes[block] = bytes;
}

static char *reserve(packing *self, size_t block, size_t bytes)
{
    char *data = fitcl_spare_reserve(&self->parcel->blocks[block], bytes, 1);
    self->failed |= !data;
    lend(self, block, data, bytes);
    return data;
}

static void pack_names(packing *self)
{
    const fitcl_job *job = self->parcel->job;
    size_t bytes = 0;
    for (size_t i = 1; i < job->sink_count; i++)
        bytes += strlen(job->sinks[i].name) + 1;
    char *names = reserve(self, FITCL_MPI_NAMES, bytes);
    for (size_t i = 1; names && i < job->sink_count; i++)
        names = stpcpy(names, job->sinks[i].name) + 1;
}

static void pack_genomes(packing *self)
{
    const fitcl_job *job = self->parcel->job;
    const fitcl_range range = self->parcel->range;
    size_t bytes = fitcl_job_packed_bytes(job, range);
    if (job->descriptor->ragged)
        lend(self, FITCL_MPI_OFFSETS, job->genes_before + range.begin,
             (fitcl_range_length(range) + 1) * sizeof(size_t));
    if (fitcl_job_is_packed(job))
        lend(self, FITCL_MPI_VALUES, fitcl_job_genome(job, range.begin), bytes);
    else if (reserve(self, FITCL_MPI_VALUES, bytes))
        fitcl_job_pack(job, range, 0, bytes, self->parcel->blocks[FITCL_MPI_VALUES].data);
}

static void pack_feed(packing *self, size_t block, const fitcl_mpi_feed *feed)
{
    const fitcl_job *job = self->parcel->job;
    const fitcl_range range = self->parcel->range;
    size_t bytes = feed->bytes * (feed->per_individual ? range.end - range.begin : 1);
    if (!feed->per_individual || !job->list) {
        lend(self, block, feed->values + (feed->per_individual ? range.begin * feed->bytes : 0),
             bytes);
        return;
    }
    char *rows = reserve(self, block, bytes);
    for (size_t position = range.begin; rows && position < range.end; position++)
        rows = mempcpy(rows, feed->values + job->list[position] * feed->bytes, feed->bytes);
}

static void pack(packing *self, const fitcl_mpi_feeds *feeds)
{
    const fitcl_job *job = self->parcel->job;
    const fitcl_range range = self->parcel->range;
    fitcl_mpi_order *order = &self->parcel->order;
    *order = (fitcl_mpi_order){.task = FITCL_MPI_SCORE,
                               .generation = job->generation,
                               .seed = job->seed,
                               .population = job->batch.count,
                               .first = range.begin,
                               .count = range.end - range.begin,
                               .sink_count = job->sink_count};
    for (size_t i = 0; i < job->sink_count; i++) {
        order->sink_bytes[i] = job->sinks[i].bytes;
        order->ragged[i] = job->sinks[i].ragged != NULL;
    }
    pack_names(self);
    pack_genomes(self);
    if (job->list)
        lend(self, FITCL_MPI_INDICES, job->list + range.begin, order->count * sizeof *job->list);
    for (size_t i = 0; i < feeds->count; i++)
        pack_feed(self, FITCL_MPI_FEEDS + i, &feeds->items[i]);
}

fitcl_status fitcl_mpi_order_post(const fitcl_mpi_ranks *ranks, int rank, fitcl_mpi_parcel *parcel,
                                  fitcl_error *error)
{
    packing packed = {.parcel = parcel};
    pack(&packed, &ranks->feeds);
    const fitcl_mpi_order *order = &parcel->order;
    size_t count = fitcl_wire_requests(sizeof *order);
    for (size_t i = 0; i < FITCL_MPI_BLOCKS; i++)
        count += fitcl_wire_requests(order->block_bytes[i]);
    MPI_Request *next = fitcl_spare_reserve(&parcel->requests, count, sizeof(MPI_Request));
    if (packed.failed || !next)
        return fitcl_fail_memory(error);
    parcel->request_count = (int)count;
    next = fitcl_wire_post(ranks->wire, rank, FITCL_WIRE_HEAD, order, sizeof *order, next);
    for (size_t i = 0; i < FITCL_MPI_BLOCKS; i++)
        next = fitcl_wire_post(ranks->wire, rank, FITCL_WIRE_BLOCK, packed.blocks[i],
                               order->block_bytes[i], next);
    return FITCL_OK;
}

/* False when memory ran out, here and below. */
static bool receive_rows(fitcl_mpi_ranks *ranks, int rank, const fitcl_mpi_parcel *parcel,
                         const fitcl_sink *sink, size_t bytes)
{
    const fitcl_range range = parcel->range;
    const fitcl_job *job = parcel->job;
    const bool direct = !job->list && sink->stride == sink->bytes;
    char *rows = direct ? sink->values + range.begin * sink->stride
                        : fitcl_spare_reserve(&ranks->rows, bytes, 1);
    fitcl_wire_receive(ranks->wire, rank, FITCL_WIRE_BLOCK, rows, bytes);
    if (rows && !direct)
        fitcl_job_scatter(job, range, sink, rows);
    return rows != NULL;
}

static bool receive_ragged(const fitcl_mpi_ranks *ranks, int rank, const fitcl_mpi_parcel *parcel,
                           const fitcl_sink *sink, size_t bytes)
{
    fitcl_job *job = parcel->job;
    uint32_t *lengths = fitcl_job_allocate(job, bytes, 1);
    fitcl_wire_receive(ranks->wire, rank, FITCL_WIRE_BLOCK, lengths, bytes);
    if (!lengths)
        return false;
    const char *values = (const char *)(lengths + parcel->order.count);
    for (size_t i = 0; i < parcel->order.count; i++) {
        sink->ragged[fitcl_job_individual(job, parcel->range.begin + i)] =
            (fitcl_ragged_row){values, lengths[i]};
        values += lengths[i] * sink->bytes;
    }
    return true;
}

fitcl_status fitcl_mpi_reply_receive(fitcl_mpi_ranks *ranks, fitcl_mpi_rank *other,
                                     const fitcl_mpi_parcel *parcel, fitcl_error *error)
{
    if (ranks->reply.status) {
        fitcl_wire_receive(ranks->wire, other->rank, FITCL_WIRE_BLOCK, error, sizeof *error);
        return ranks->reply.status;
    }
    fitcl_wire_receive(ranks->wire, other->rank, FITCL_WIRE_BLOCK, other->latest,
                       other->device_count * sizeof *other->latest);
    bool complete = true;
    for (size_t i = 0; i < parcel->job->sink_count; i++) {
        const fitcl_sink *sink = &parcel->job->sinks[i];
        size_t bytes = ranks->reply.block_bytes[i];
        complete &= sink->ragged ? receive_ragged(ranks, other->rank, parcel, sink, bytes)
                                 : receive_rows(ranks, other->rank, parcel, sink, bytes);
    }
    return complete ? FITCL_OK : fitcl_fail_memory(error);
}

fitcl_status fitcl_mpi_order_replacement(const fitcl_mpi_ranks *ranks, const char *name,
                                         const void *values, size_t bytes, fitcl_error *error)
{
    const fitcl_mpi_order order = {
        .task = FITCL_MPI_REPLACE,
        .block_bytes = {[FITCL_MPI_NAMES] = strlen(name) + 1, [FITCL_MPI_VALUES] = bytes}};
    for (size_t i = 0; i < ranks->count; i++) {
        int rank = ranks->items[i].rank;
        fitcl_wire_send(ranks->wire, rank, FITCL_WIRE_HEAD, &order, sizeof order);
        fitcl_wire_send(ranks->wire, rank, FITCL_WIRE_BLOCK, name, strlen(name) + 1);
        fitcl_wire_send(ranks->wire, rank, FITCL_WIRE_BLOCK, values, bytes);
    }
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < ranks->count; i++) {
        int rank = ranks->items[i].rank;
        fitcl_mpi_reply reply;
        fitcl_wire_receive(ranks->wire, rank, FITCL_WIRE_HEAD, &reply, sizeof reply);
        if (reply.status)
            fitcl_wire_receive(ranks->wire, rank, FITCL_WIRE_BLOCK, status ? NULL : error,
                               sizeof *error);
        status = status ? status : reply.status;
    }
    return status;
}
