/*
 * Moving ordinary host memory to and from a device with its own. It passes through the queue's
 * pinned pieces, so that the host's threads copy one piece while the bus carries another.
 */
#include "base/checked.h"
#include "base/crew.h"
#include "runtime/runtime.h"

enum {
    PIECES = 4,
    SMALLEST_PIECE = 1 << 20, /* a smaller one would not repay its command */
    LARGEST_PIECE = 4 << 20,
    PAGE_BYTES = 4096,
};

/* A transfer's way through the pieces, which are used in turn. */
typedef struct passage {
    fitcl_queue *queue;
    size_t bytes, piece_bytes;
    cl_event moved[PIECES]; /* only where the host has to wait for that */
} passage;

typedef struct piece {
    size_t offset, bytes; /* in the transfer */
    char *host;
    cl_event *moved;
} piece;

/* Growing by doubling keeps a population that grows from pinning memory for each batch. */
static fitcl_status open_passage(passage *self, fitcl_queue *queue, size_t bytes,
                                 fitcl_error *error)
{
    const size_t even = fitcl_round_up(fitcl_divide_up(bytes, PIECES), PAGE_BYTES);
    *self = (passage){queue, bytes, fitcl_min(fitcl_max(even, SMALLEST_PIECE), LARGEST_PIECE), {0}};
    size_t needed = 1;
    while (needed < fitcl_min(bytes, PIECES * self->piece_bytes))
        needed *= 2;
    fitcl_status status = queue->uses_pieces ? fitcl_queue_finish(queue, error) : FITCL_OK;
    if (status || queue->piece_room >= needed)
        return status;
    fitcl_pinned_release(queue, &queue->pieces);
    status = fitcl_pinned_create(queue, needed, &queue->pieces, error);
    queue->piece_room = status ? 0 : needed;
    return status;
}

static void close_passage(passage *self)
{
    for (size_t i = 0; i < PIECES; i++)
        fitcl_event_release(self->moved[i]);
}

static piece piece_at(passage *self, size_t offset)
{
    const size_t place = offset / self->piece_bytes % PIECES;
    return (piece){offset, fitcl_min(self->piece_bytes, self->bytes - offset),
                   (char *)self->queue->pieces.host + place * self->piece_bytes,
                   &self->moved[place]};
}

static fitcl_status await_piece(const piece *part, fitcl_error *error)
{
    fitcl_status status = *part->moved ? fitcl_event_wait(*part->moved, error) : FITCL_OK;
    fitcl_event_release(*part->moved);
    *part->moved = NULL;
    return status;
}

typedef struct filling {
    const fitcl_origin *origin;
    const piece *part;
} filling;

static void fill(const void *context, size_t begin, size_t end)
{
    const filling *self = context;
    if (self->origin->pack)
        self->origin->pack(self->origin->content, self->part->offset + begin, end - begin,
                           self->part->host + begin);
    else
        memcpy(self->part->host + begin,
               (const char *)self->origin->content + self->part->offset + begin, end - begin);
}

static fitcl_status send_piece(passage *self, cl_mem memory, const fitcl_origin *origin,
                               const piece *part, fitcl_error *error)
{
    fitcl_status status = await_piece(part, error);
    if (status)
        return status;
    fitcl_crew_run(fill, &(filling){origin, part}, part->bytes, 1);
    const size_t left = self->bytes - part->offset;
    const bool is_used_again = left > PIECES * self->piece_bytes;
    cl_event *timed = origin->next_event ? origin->next_event(origin->content) : NULL;
    self->queue->uses_pieces = true;
    status = fitcl_memory_write(self->queue, memory, part->offset, part->host, part->bytes,
                                is_used_again ? part->moved : timed, error);
    if (!status && is_used_again && timed)
        clRetainEvent(*timed = *part->moved);
    return status || left == part->bytes ? status : fitcl_queue_flush(self->queue, error);
}

fitcl_status fitcl_memory_send(fitcl_queue *queue, cl_mem memory, const fitcl_origin *origin,
                               size_t bytes, fitcl_error *error)
{
    passage self;
    fitcl_status status = open_passage(&self, queue, bytes, error);
    for (size_t offset = 0; offset < bytes && !status; offset += self.piece_bytes) {
        const piece part = piece_at(&self, offset);
        status = send_piece(&self, memory, origin, &part, error);
    }
    close_passage(&self);
    return status;
}

typedef struct emptying {
    char *to;
    const char *from;
} emptying;

static void empty(const void *context, size_t begin, size_t end)
{
    const emptying *self = context;
    memcpy(self->to + begin, self->from + begin, end - begin);
}

fitcl_status fitcl_memory_receive(fitcl_queue *queue, cl_mem memory, void *host, size_t bytes,
                                  fitcl_error *error)
{
    passage self;
    fitcl_status status = open_passage(&self, queue, bytes, error);
    for (size_t asked = 0, offset = 0; offset < bytes && !status; offset += self.piece_bytes) {
        for (; asked < fitcl_min(bytes, offset + PIECES * self.piece_bytes) && !status;
             asked += self.piece_bytes) {
            const piece ahead = piece_at(&self, asked);
            status = fitcl_memory_read(queue, memory, asked, ahead.host, ahead.bytes, ahead.moved,
                                       error);
        }
        const piece part = piece_at(&self, offset);
        if (!status && !(status = fitcl_queue_flush(queue, error)) &&
            !(status = await_piece(&part, error)))
            fitcl_crew_run(empty, &(emptying){(char *)host + offset, part.host}, part.bytes, 1);
    }
    queue->uses_pieces = status != FITCL_OK;
    close_passage(&self);
    return status;
}
