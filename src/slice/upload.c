/*
 * Sending genomes to a device with its own memory. They go through a ring of pinned pieces, so that
 * the host fills one piece while the bus carries another, whatever the size of a slice.
 */
#include "base/checked.h"
#include "slice/pass.h"

enum { PIECE_BYTES = 4 << 20 };

typedef struct upload {
    const fitcl_pass *pass;
    size_t sent, filled; /* bytes: of the slice, and in the current piece */
} upload;

static fitcl_status await_piece(fitcl_ring *ring, size_t piece, fitcl_error *error)
{
    fitcl_status status = ring->sent[piece] ? fitcl_event_wait(ring->sent[piece], error) : FITCL_OK;
    fitcl_event_release(ring->sent[piece]);
    ring->sent[piece] = NULL;
    return status;
}

void fitcl_ring_release(fitcl_port *port, fitcl_ring *ring)
{
    for (size_t piece = 0; piece < FITCL_RING_PIECES; piece++)
        fitcl_event_release(ring->sent[piece]);
    fitcl_store_release(port, &ring->store);
    *ring = (fitcl_ring){0};
}

/* Room for all that both slots hold, if that is less than the whole ring. */
static fitcl_status reserve_ring(const fitcl_pass *pass)
{
    fitcl_ring *ring = &pass->runner->ring;
    size_t slice_bytes = fitcl_max(pass->slot->genome_store.bytes, 1);
    size_t piece_bytes = fitcl_min(slice_bytes, PIECE_BYTES);
    size_t pieces =
        fitcl_min(FITCL_SLOTS * fitcl_divide_up(slice_bytes, piece_bytes), FITCL_RING_PIECES);
    if (ring->pieces * ring->piece_bytes >= pieces * piece_bytes)
        return FITCL_OK;
    fitcl_status status = FITCL_OK;
    for (size_t piece = 0; piece < ring->pieces && !status; piece++)
        status = await_piece(ring, piece, pass->error);
    if (status)
        return status;
    fitcl_ring_release(pass->port, ring);
    if (!(status = fitcl_store_reserve_host(pass->port, &ring->store, pieces * piece_bytes,
                                            pass->error))) {
        ring->pieces = pieces;
        ring->piece_bytes = piece_bytes;
    }
    return status;
}

static char *current_piece(const fitcl_ring *ring)
{
    return (char *)ring->store.host + ring->next * ring->piece_bytes;
}

static fitcl_status write_genomes(const fitcl_pass *pass, size_t offset, const void *host,
                                  size_t bytes)
{
    return fitcl_memory_write(pass->queue, pass->slot->genome_store.memory, offset, host, bytes,
                              fitcl_slot_event(pass->slot, true), pass->error);
}

static fitcl_status send_piece(upload *self)
{
    const fitcl_pass *pass = self->pass;
    fitcl_ring *ring = &pass->runner->ring;
    fitcl_status status;
    if ((status = write_genomes(pass, self->sent, current_piece(ring), self->filled)) ||
        (status = fitcl_queue_mark(pass->queue, &ring->sent[ring->next], pass->error)))
        return status;
    self->sent += self->filled;
    self->filled = 0;
    ring->next = (ring->next + 1) % ring->pieces;
    return fitcl_queue_flush(pass->queue, pass->error);
}

static fitcl_status put(upload *self, const char *bytes, size_t count)
{
    fitcl_ring *ring = &self->pass->runner->ring;
    fitcl_status status = FITCL_OK;
    while (count && !status && !(status = await_piece(ring, ring->next, self->pass->error))) {
        size_t part = fitcl_min(count, ring->piece_bytes - self->filled);
        memcpy(current_piece(ring) + self->filled, bytes, part);
        bytes += part;
        count -= part;
        if ((self->filled += part) == ring->piece_bytes)
            status = send_piece(self);
    }
    return status;
}

fitcl_status fitcl_genomes_upload(const fitcl_pass *pass)
{
    const fitcl_job *job = pass->job;
    const fitcl_range range = pass->slot->range;
    const bool is_packed = fitcl_job_is_packed(job);
    if (is_packed && job->is_pinned)
        return write_genomes(pass, 0, fitcl_job_genome(job, range.begin),
                             fitcl_job_packed_bytes(job, range));
    upload self = {.pass = pass};
    fitcl_status status = reserve_ring(pass);
    if (!status && is_packed)
        status = put(&self, fitcl_job_genome(job, range.begin), fitcl_job_packed_bytes(job, range));
    for (size_t position = range.begin; !is_packed && position < range.end && !status; position++) {
        size_t individual = fitcl_job_individual(job, position);
        status =
            put(&self, fitcl_job_genome(job, individual), fitcl_job_genome_bytes(job, individual));
    }
    return status || !self.filled ? status : send_piece(&self);
}
