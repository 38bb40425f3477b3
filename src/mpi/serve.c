#include "mpi/serve.h"

#include "base/checked.h"
#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

typedef struct server {
    MPI_Comm wire;
    fitcl_evaluator *evaluator;
    const fitcl_mpi_feeds *feeds;
    fitcl_mpi_order order;
    fitcl_mpi_reply reply;
    fitcl_error error;
    fitcl_spare blocks[FITCL_MPI_BLOCKS], results[FITCL_MPI_MAX_SINKS], tallies;
    fitcl_spare populations[FITCL_MPI_MAX_FEEDS]; /* of which only this rank's rows are touched */
} server;

static fitcl_status receive_blocks(server *self)
{
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < FITCL_MPI_BLOCKS; i++) {
        size_t bytes = self->order.block_bytes[i];
        void *block = fitcl_spare_reserve(&self->blocks[i], bytes, 1);
        fitcl_wire_receive(self->wire, 0, FITCL_WIRE_BLOCK, block, bytes);
        status = block ? status : fitcl_fail_memory(&self->error);
    }
    return status;
}

/* NULL for an empty one. */
static void *block_of(const server *self, size_t block)
{
    return self->order.block_bytes[block] ? self->blocks[block].data : NULL;
}

/* The engine finds an individual's row by its index in the population. */
static fitcl_status place_feeds(server *self, const fitcl_part *part, const void **values)
{
    for (size_t i = 0; i < self->feeds->count; i++) {
        const fitcl_mpi_feed *feed = &self->feeds->items[i];
        const char *rows = values[i] = self->blocks[FITCL_MPI_FEEDS + i].data;
        if (!feed->per_individual)
            continue;
        char *all = fitcl_spare_reserve(&self->populations[i], self->order.population, feed->bytes);
        if (!all)
            return fitcl_fail_memory(&self->error);
        for (size_t row = 0; row < self->order.count; row++)
            memcpy(all + (part->indices ? part->indices[row] : part->first + row) * feed->bytes,
                   rows + row * feed->bytes, feed->bytes);
        values[i] = all;
    }
    return FITCL_OK;
}

/* The first is the fitness. */
static fitcl_status reserve_sinks(server *self, fitcl_output *sinks)
{
    static size_t unused_offsets; /* they mark an output as ragged; a part's are not joined */
    const fitcl_mpi_order *order = &self->order;
    const char *name = block_of(self, FITCL_MPI_NAMES);
    for (size_t i = 0; i < order->sink_count; i++) {
        size_t bytes = order->ragged[i] ? 0 : order->count * order->sink_bytes[i];
        self->reply.block_bytes[i] = bytes;
        sinks[i] = (fitcl_output){.name = name,
                                  .values = fitcl_spare_reserve(&self->results[i], bytes, 1),
                                  .offsets = order->ragged[i] ? &unused_offsets : NULL};
        if (!sinks[i].values)
            return fitcl_fail_memory(&self->error);
        if (i > 0)
            name += strlen(name) + 1;
    }
    return FITCL_OK;
}

static fitcl_status pack_ragged(server *self, const fitcl_sink *sink, size_t index)
{
    size_t count = self->order.count, bytes = count * sizeof(uint32_t);
    for (size_t i = 0; i < count; i++)
        bytes += sink->ragged[i].count * sink->bytes;
    uint32_t *lengths = fitcl_spare_reserve(&self->results[index], bytes, 1);
    if (!lengths)
        return fitcl_fail_memory(&self->error);
    char *values = (char *)(lengths + count);
    for (size_t i = 0; i < count; i++) {
        lengths[i] = (uint32_t)sink->ragged[i].count;
        if (lengths[i])
            values = mempcpy(values, sink->ragged[i].values, lengths[i] * sink->bytes);
    }
    self->reply.block_bytes[index] = bytes;
    return FITCL_OK;
}

static fitcl_status count_tallies(server *self)
{
    const fitcl_evaluator *evaluator = self->evaluator;
    fitcl_mpi_tally *tallies =
        fitcl_spare_reserve(&self->tallies, evaluator->device_count, sizeof *tallies);
    if (!tallies)
        return fitcl_fail_memory(&self->error);
    for (size_t i = 0; i < evaluator->device_count; i++) {
        const fitcl_device_statistics *device = &evaluator->workers[i].statistics;
        tallies[i] = (fitcl_mpi_tally){.individuals = device->individuals,
                                       .slices = device->chunks,
                                       .seconds = device->seconds,
                                       .transfer_seconds = device->transfer_seconds,
                                       .allocations = device->allocations,
                                       .allocated_bytes = device->allocated_bytes,
                                       .left_out = device->left_out != NULL};
    }
    self->reply.devices_lost = evaluator->statistics.devices_lost;
    return FITCL_OK;
}

static fitcl_status score(server *self)
{
    const fitcl_mpi_order *order = &self->order;
    const void *feeds[FITCL_MPI_MAX_FEEDS];
    const fitcl_part part = {order->first, block_of(self, FITCL_MPI_INDICES), order->sink_bytes,
                             feeds, order->seed};
    fitcl_output sinks[FITCL_MPI_MAX_SINKS] = {0};
    fitcl_status status;
    if ((status = place_feeds(self, &part, feeds)) || (status = reserve_sinks(self, sinks)))
        return status;
    size_t *offsets = block_of(self, FITCL_MPI_OFFSETS);
    for (size_t i = order->count + 1; offsets && i-- > 0;)
        offsets[i] -= offsets[0];

    const fitcl_batch *batch =
        FITCL_BATCH(.genomes = self->blocks[FITCL_MPI_VALUES].data, .count = order->count,
                    .fitness = sinks[0].values, .offsets = offsets,
                    .outputs = FITCL_LIST(sinks + 1, order->sink_count - 1));
    const fitcl_job *job;
    fitcl_evaluator_set_generation(self->evaluator, order->generation);
    status = fitcl_evaluate_part(self->evaluator, batch, &part, &job, &self->error);
    for (size_t i = 0; i < order->sink_count && !status; i++)
        if (order->ragged[i])
            status = pack_ragged(self, &job->sinks[i], i);
    return status ? status : count_tallies(self);
}

static fitcl_status carry_out(server *self)
{
    fitcl_status status = receive_blocks(self);
    if (status || self->order.task == FITCL_MPI_SCORE)
        return status ? status : score(self);
    return fitcl_evaluator_set_data(self->evaluator, self->blocks[FITCL_MPI_NAMES].data,
                                    self->blocks[FITCL_MPI_VALUES].data,
                                    self->order.block_bytes[FITCL_MPI_VALUES], &self->error);
}

static void answer(server *self)
{
    fitcl_wire_send(self->wire, 0, FITCL_WIRE_HEAD, &self->reply, sizeof self->reply);
    if (self->reply.status) {
        fitcl_wire_sign(self->wire, &self->error);
        fitcl_wire_send(self->wire, 0, FITCL_WIRE_BLOCK, &self->error, sizeof self->error);
    } else if (self->order.task == FITCL_MPI_SCORE) {
        fitcl_wire_send(self->wire, 0, FITCL_WIRE_BLOCK, self->tallies.data,
                        self->evaluator->device_count * sizeof(fitcl_mpi_tally));
        for (size_t i = 0; i < self->order.sink_count; i++)
            fitcl_wire_send(self->wire, 0, FITCL_WIRE_BLOCK, self->results[i].data,
                            self->reply.block_bytes[i]);
    }
}

static void free_spares(fitcl_spare *spares, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(spares[i].data);
}

void fitcl_mpi_serve(MPI_Comm wire, fitcl_evaluator *evaluator, const fitcl_mpi_feeds *feeds)
{
    server self = {.wire = wire, .evaluator = evaluator, .feeds = feeds};
    for (;;) {
        fitcl_wire_receive(wire, 0, FITCL_WIRE_HEAD, &self.order, sizeof self.order);
        if (self.order.task == FITCL_MPI_LEAVE)
            break;
        double start = fitcl_now();
        self.reply.status = carry_out(&self);
        self.reply.seconds = fitcl_now() - start;
        answer(&self);
    }
    free_spares(self.blocks, FITCL_COUNT_OF(self.blocks));
    free_spares(self.results, FITCL_COUNT_OF(self.results));
    free_spares(self.populations, FITCL_COUNT_OF(self.populations));
    free(self.tallies.data);
}
