/* Joining: the ranks greet rank 0, which checks that they agree and tells all of them so. */
#include "base/checked.h"
#include "mpi/ranks.h"
#include "mpi/serve.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static const double USUAL_ROUND_TRIP = 200e-6;

/* One rank's side of it. */
typedef struct joining {
    MPI_Comm wire;
    int rank, ranks;
    fitcl_evaluator *evaluator;
    fitcl_mpi_feeds feeds;
    fitcl_mpi_greeting greeting;
    fitcl_error verdict;
    int dissenters[FITCL_MOST_DIGESTS]; /* for each piece of data, a rank with other values, or 0 */
} joining;

static uint64_t hash_text(const char *text, uint64_t hash)
{
    return text ? XXH64(text, strlen(text), hash) : hash;
}

static void describe_problem(const joining *self, char *text, size_t capacity)
{
    const fitcl_evaluator *evaluator = self->evaluator;
    const fitcl_descriptor *descriptor = &evaluator->descriptor;
    uint64_t hash = hash_text(descriptor->source, hash_text(descriptor->name, 0));
    for (size_t i = 0; i < descriptor->stages.count; i++)
        hash = hash_text(descriptor->stages.items[i].kernel,
                         hash_text(descriptor->stages.items[i].source, hash));
    for (size_t i = 0; i < self->feeds.count; i++)
        hash = XXH64(&self->feeds.items[i].bytes, sizeof(size_t),
                     hash + self->feeds.items[i].per_individual);
    char genes[32] = "ragged";
    if (!descriptor->ragged)
        snprintf(genes, sizeof genes, "%zu", descriptor->genes);
    snprintf(text, capacity, "%s %s genes, %zu %s results, source %08x, fitcl %s", genes,
             fitcl_type_name(descriptor->gene_type), evaluator->result_columns,
             fitcl_type_name(evaluator->result_type), (unsigned)hash, FITCL_VERSION);
}

static fitcl_status check_evaluator(const fitcl_evaluator *evaluator, const fitcl_error *why_none,
                                    fitcl_error *error)
{
    if (strcmp(fitcl_version(), FITCL_VERSION) != 0)
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                          "libfitcl-mpi %s needs libfitcl of the same version, not %s",
                          FITCL_VERSION, fitcl_version());
    if (!evaluator && why_none && why_none->status)
        return (*error = *why_none).status;
    if (!evaluator)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the evaluator is NULL");
    if (evaluator->delegate)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "the evaluator has joined already");
    if (evaluator->schedule.in_flight || evaluator->enqueued.is_in_flight)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "a batch is in flight; call fitcl_wait first");
    return FITCL_OK;
}

static void write_greeting(joining *self, const fitcl_error *why_none)
{
    fitcl_mpi_greeting *greeting = &self->greeting;
    if (check_evaluator(self->evaluator, why_none, &greeting->error) ||
        fitcl_mpi_feeds_find(self->evaluator, &self->feeds, &greeting->error) ||
        fitcl_digest_data(self->evaluator, greeting->data, &greeting->data_count,
                          &greeting->error)) {
        if (self->rank > 0)
            fitcl_wire_sign(self->wire, &greeting->error);
        return;
    }
    describe_problem(self, greeting->problem, sizeof greeting->problem);
    greeting->device_count = self->evaluator->device_count;
    for (size_t i = 0; i < greeting->device_count; i++) {
        const fitcl_scorer *device = &self->evaluator->workers[i].scorer;
        greeting->wave += device->in_use ? device->wave : 0;
        greeting->weight += device->in_use ? device->weight : 0;
    }
}

#define COPY_TEXT(array, text) snprintf(array, sizeof(array), "%s", (text) ? (text) : "")

static void send_card(MPI_Comm wire, const fitcl_device_statistics *device)
{
    fitcl_mpi_card card = {.statistics = *device, .info = *device->device};
    COPY_TEXT(card.name, card.info.name);
    COPY_TEXT(card.vendor, card.info.vendor);
    COPY_TEXT(card.platform, card.info.platform);
    COPY_TEXT(card.version, card.info.version);
    COPY_TEXT(card.driver, card.info.driver);
    COPY_TEXT(card.extensions, card.info.extensions);
    COPY_TEXT(card.reason, device->reason);
    COPY_TEXT(card.left_out, device->left_out);
    fitcl_wire_send(wire, 0, FITCL_WIRE_BLOCK, &card, sizeof card);
}

static fitcl_device_statistics read_card(fitcl_mpi_card *card)
{
    card->info.name = card->name;
    card->info.vendor = card->vendor;
    card->info.platform = card->platform;
    card->info.version = card->version;
    card->info.driver = card->driver;
    card->info.extensions = card->extensions;
    card->statistics.device = &card->info;
    card->statistics.reason = card->reason;
    card->statistics.left_out = card->left_out[0] ? card->left_out : NULL;
    return card->statistics;
}

static void follow(joining *self)
{
    fitcl_wire_send(self->wire, 0, FITCL_WIRE_HEAD, &self->greeting, sizeof self->greeting);
    for (size_t i = 0; i < self->greeting.device_count; i++)
        send_card(self->wire, fitcl_evaluator_device_statistics(self->evaluator, i));
    fitcl_wire_receive(self->wire, 0, FITCL_WIRE_HEAD, &self->verdict, sizeof self->verdict);
    if (!self->verdict.status && self->evaluator)
        fitcl_mpi_serve(self->wire, self->evaluator, &self->feeds);
    MPI_Comm_free(&self->wire);
}

/* NULL when memory runs out. */
static fitcl_mpi_ranks *create_ranks(const joining *self)
{
    fitcl_mpi_ranks *ranks = calloc(1, sizeof *ranks);
    if (!ranks)
        return NULL;
    *ranks = (fitcl_mpi_ranks){.evaluator = self->evaluator,
                               .wire = self->wire,
                               .feeds = self->feeds,
                               .listening = MPI_REQUEST_NULL};
    ranks->items =
        fitcl_arena_allocate(&ranks->arena, (size_t)self->ranks - 1, sizeof *ranks->items);
    if (!ranks->arena.failed)
        return ranks;
    fitcl_mpi_ranks_free(ranks);
    return NULL;
}

/* Returns the room for the rank's cards. A lack of memory shows in their arena. */
static fitcl_mpi_card *admit(fitcl_mpi_ranks *ranks, int rank, const fitcl_mpi_greeting *greeting)
{
    const size_t count = greeting->device_count;
    fitcl_mpi_rank *other = &ranks->items[ranks->count++];
    *other = (fitcl_mpi_rank){.rank = rank,
                              .device_count = count,
                              .scorer = {.in_use = true,
                                         .is_remote = true,
                                         .weight = greeting->weight,
                                         .granule = greeting->wave,
                                         .wave = greeting->wave,
                                         .round_trip = USUAL_ROUND_TRIP}};
    for (size_t i = 0; i < FITCL_JOBS; i++)
        other->tallies[i] = fitcl_arena_allocate(&ranks->arena, count, sizeof(fitcl_mpi_tally));
    other->latest = fitcl_arena_allocate(&ranks->arena, count, sizeof *other->latest);
    return other->cards = fitcl_arena_allocate(&ranks->arena, count, sizeof *other->cards);
}

/* A name may stand for several arguments, which are then compared in their order. */
static void compare_data(joining *self, const fitcl_mpi_greeting *other, int rank)
{
    bool is_paired[FITCL_MOST_DIGESTS] = {0};
    for (size_t i = 0; i < self->greeting.data_count; i++) {
        const fitcl_digest *own = &self->greeting.data[i];
        size_t k = 0;
        while (k < other->data_count &&
               (is_paired[k] || strcmp(other->data[k].name, own->name) != 0))
            k++;
        if (k == other->data_count)
            continue;
        is_paired[k] = true;
        if (other->data[k].device == own->device && other->data[k].hash != own->hash)
            self->dissenters[i] = rank;
    }
}

/* The first failure stays. With `ranks` NULL the greeting is only judged. */
static void hear(joining *self, fitcl_mpi_ranks *ranks, int rank)
{
    fitcl_mpi_greeting greeting;
    fitcl_wire_receive(self->wire, rank, FITCL_WIRE_HEAD, &greeting, sizeof greeting);
    fitcl_mpi_card *cards = ranks ? admit(ranks, rank, &greeting) : NULL;
    for (size_t i = 0; i < greeting.device_count; i++)
        fitcl_wire_receive(self->wire, rank, FITCL_WIRE_BLOCK, cards ? &cards[i] : NULL,
                           sizeof *cards);
    fitcl_error *error = &self->verdict;
    if (!error->status)
        *error = greeting.error;
    if (!error->status && strcmp(greeting.problem, self->greeting.problem) != 0)
        fitcl_fail(error, FITCL_ERROR_INVALID,
                   "the ranks have different problems: rank 0 has %s; rank %d has %s",
                   self->greeting.problem, rank, greeting.problem);
    compare_data(self, &greeting, rank);
}

/* Adds the other ranks' devices to the statistics of rank 0's evaluator. */
static fitcl_status list_devices(fitcl_mpi_ranks *ranks, fitcl_error *error)
{
    size_t count = 0;
    for (size_t i = 0; ranks && i < ranks->count; i++)
        count += ranks->items[i].device_count;
    fitcl_device_statistics *next =
        ranks ? fitcl_arena_allocate(&ranks->arena, count, sizeof *next) : NULL;
    if (!next || ranks->arena.failed)
        return fitcl_fail_memory(error);
    ranks->delegate.devices = next;
    fitcl_statistics *overall = &ranks->evaluator->statistics;
    overall->devices += count;
    overall->ranks += ranks->count;
    for (size_t i = 0; i < ranks->count; i++) {
        fitcl_mpi_rank *other = &ranks->items[i];
        for (size_t own = 0; own < other->device_count; own++, next++) {
            *next = read_card(&other->cards[own]);
            next->rank = (size_t)other->rank;
            other->latest[own].allocations = next->allocations;
            other->latest[own].allocated_bytes = next->allocated_bytes;
            overall->lanes = fitcl_max(overall->lanes, next->lanes);
        }
    }
    return FITCL_OK;
}

static void lead(joining *self)
{
    fitcl_error *verdict = &self->verdict;
    *verdict = self->greeting.error;
    fitcl_mpi_ranks *ranks = self->ranks > 1 && self->evaluator ? create_ranks(self) : NULL;
    for (int rank = 1; rank < self->ranks; rank++)
        hear(self, ranks, rank);
    bool installs = self->ranks > 1 && !verdict->status && !list_devices(ranks, verdict);
    for (int rank = 1; rank < self->ranks; rank++)
        fitcl_wire_send(self->wire, rank, FITCL_WIRE_HEAD, verdict, sizeof *verdict);
    if (installs) {
        fitcl_mpi_ranks_install(ranks);
        /* Joining succeeds, since rank 0 may be about to send its data to the others. */
        for (size_t i = 0; i < self->greeting.data_count; i++)
            if (self->dissenters[i])
                fitcl_digest_dispute(self->evaluator, i, self->dissenters[i]);
    } else {
        fitcl_mpi_ranks_free(ranks);
        MPI_Comm_free(&self->wire);
    }
}

fitcl_status fitcl_mpi_join(MPI_Comm communicator, fitcl_evaluator *evaluator, fitcl_error *error)
{
    joining self = {.evaluator = evaluator};
    fitcl_status status = fitcl_wire_open(communicator, &self.wire, error);
    if (status)
        return status;
    MPI_Comm_rank(self.wire, &self.rank);
    MPI_Comm_size(self.wire, &self.ranks);
    write_greeting(&self, error);
    if (self.rank == 0)
        lead(&self);
    else
        follow(&self);
    if (self.verdict.status && error)
        *error = self.verdict;
    return self.verdict.status;
}
