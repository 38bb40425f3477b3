/* The delegate of rank 0's evaluator: keeps the other ranks supplied, and books their answers. */
#include "mpi/ranks.h"

#include "base/checked.h"
#include "base/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A thread that sleeps on a core which runs kernels may not get it back for milliseconds. */
static const double SENDING_SPIN_SECONDS = 1e-3;

static fitcl_mpi_ranks *ranks_of(fitcl_delegate *delegate)
{
    return (fitcl_mpi_ranks *)delegate;
}

static void supply(fitcl_mpi_ranks *ranks, fitcl_mpi_rank *other, fitcl_job *job)
{
    fitcl_schedule *schedule = &ranks->evaluator->schedule;
    fitcl_scorer *scorer = &other->scorer;
    while (other->away < FITCL_MPI_ORDERS_AWAY) {
        const fitcl_range claim = fitcl_schedule_claim(schedule, job, scorer, other->away > 0);
        if (claim.begin == claim.end)
            return;
        size_t end = claim.begin + fitcl_mpi_order_length(ranks, scorer, job, claim);
        fitcl_schedule_return(schedule, job, scorer, (fitcl_range){end, claim.end});
        fitcl_schedule_enter(schedule, job, scorer);

        fitcl_mpi_parcel *parcel =
            &other->parcels[(other->oldest + other->away) % FITCL_MPI_ORDERS_AWAY];
        ranks->last_event = fitcl_now();
        parcel->job = job;
        parcel->range = (fitcl_range){claim.begin, end};
        parcel->sent = other->away ? 0 : ranks->last_event;
        fitcl_error error;
        if (fitcl_mpi_order_post(ranks, other->rank, parcel, &error)) {
            fitcl_schedule_leave(schedule, job, scorer, FITCL_PARTING_FAILS_JOB, &error);
            return;
        }
        other->away++;
        ranks->away++;
    }
}

/* Books `ranks->reply`. */
static void settle(const fitcl_mpi_ranks *ranks, fitcl_mpi_rank *other,
                   const fitcl_mpi_parcel *parcel)
{
    const size_t index = parcel->job->index;
    fitcl_outcome outcome = {.range = parcel->range, .wall_seconds = ranks->reply.seconds};
    other->devices_lost[index] = fitcl_max(other->devices_lost[index], ranks->reply.devices_lost);
    for (size_t i = 0; i < other->device_count; i++) {
        fitcl_mpi_tally *sum = &other->tallies[index][i];
        sum->individuals += other->latest[i].individuals;
        sum->slices += other->latest[i].slices;
        sum->seconds += other->latest[i].seconds;
        sum->transfer_seconds += other->latest[i].transfer_seconds;
        outcome.kernel_seconds = fmax(outcome.kernel_seconds, other->latest[i].seconds);
    }
    /* Follows the least seen: rank 0 is late to look whenever its caller has other things to do. */
    fitcl_scorer *scorer = &other->scorer;
    if (parcel->sent > 0)
        scorer->round_trip = fmin(fmax(ranks->last_event - parcel->sent - ranks->reply.seconds, 0),
                                  1.1 * scorer->round_trip + 1e-6);
    fitcl_schedule_settle(&ranks->evaluator->schedule, parcel->job, scorer, &outcome);
}

static void book_reply(fitcl_mpi_ranks *ranks, fitcl_mpi_rank *other)
{
    fitcl_mpi_parcel *parcel = &other->parcels[other->oldest];
    fitcl_error error;
    fitcl_status status = fitcl_mpi_reply_receive(ranks, other, parcel, &error);
    for (int i = 0; i < parcel->request_count; i++)
        fitcl_wire_await((MPI_Request *)parcel->requests.data + i);
    other->oldest = (other->oldest + 1) % FITCL_MPI_ORDERS_AWAY;
    other->away--;
    ranks->away--;
    ranks->last_event = fitcl_now();
    if (!status)
        settle(ranks, other, parcel);
    fitcl_schedule_leave(&ranks->evaluator->schedule, parcel->job, &other->scorer,
                         status ? FITCL_PARTING_FAILS_JOB : FITCL_PARTING_DONE, &error);
}

/* The rank whose reply has begun to arrive; 0 if there is none. */
static int next_to_answer(fitcl_mpi_ranks *ranks)
{
    if (ranks->listening == MPI_REQUEST_NULL)
        MPI_Irecv(&ranks->reply, sizeof ranks->reply, MPI_BYTE, MPI_ANY_SOURCE, FITCL_WIRE_HEAD,
                  ranks->wire, &ranks->listening);
    int arrived;
    MPI_Status status;
    MPI_Test(&ranks->listening, &arrived, &status);
    return arrived ? status.MPI_SOURCE : 0;
}

/* Whether a rank is waiting for the rest of an order, which moves only while MPI is called. */
static bool is_sending(const fitcl_mpi_ranks *ranks)
{
    int done = true;
    for (size_t i = 0; i < ranks->count && done; i++) {
        const fitcl_mpi_rank *other = &ranks->items[i];
        const fitcl_mpi_parcel *parcel = &other->parcels[other->oldest];
        if (other->away)
            MPI_Testall(parcel->request_count, parcel->requests.data, &done, MPI_STATUSES_IGNORE);
    }
    return !done;
}

static void supply_all_jobs(fitcl_mpi_ranks *ranks, fitcl_mpi_rank *other)
{
    fitcl_schedule *schedule = &ranks->evaluator->schedule;
    for (size_t age = 0; age < schedule->in_flight; age++)
        supply(ranks, other, fitcl_schedule_job(schedule, age));
}

static double advance(fitcl_delegate *delegate)
{
    fitcl_mpi_ranks *ranks = ranks_of(delegate);
    for (size_t i = 0; i < ranks->count; i++)
        supply_all_jobs(ranks, &ranks->items[i]);
    while (ranks->away) {
        int rank = next_to_answer(ranks);
        double quiet = fitcl_now() - ranks->last_event;
        if (rank) {
            book_reply(ranks, &ranks->items[rank - 1]);
            supply_all_jobs(ranks, &ranks->items[rank - 1]);
        } else if (!is_sending(ranks)) {
            return fitcl_wire_pause(quiet);
        } else if (quiet > SENDING_SPIN_SECONDS) {
            return fitcl_wire_pause(quiet / 8);
        }
    }
    return 0;
}

static void record(fitcl_delegate *delegate, size_t job_index)
{
    fitcl_mpi_ranks *ranks = ranks_of(delegate);
    fitcl_statistics *overall = &ranks->evaluator->statistics;
    fitcl_device_statistics *device = delegate->devices;
    for (size_t i = 0; i < ranks->count; i++) {
        fitcl_mpi_rank *other = &ranks->items[i];
        overall->devices_lost += other->devices_lost[job_index];
        other->devices_lost[job_index] = 0;
        for (size_t own = 0; own < other->device_count; own++, device++) {
            fitcl_mpi_tally *sum = &other->tallies[job_index][own];
            const fitcl_mpi_tally *latest = &other->latest[own];
            overall->chunks += device->chunks = sum->slices;
            device->individuals = sum->individuals;
            device->seconds = sum->seconds;
            device->transfer_seconds = sum->transfer_seconds;
            device->allocations = latest->allocations;
            device->allocated_bytes = latest->allocated_bytes;
            if (latest->left_out && !device->left_out)
                device->left_out = "it kept failing; the log of its rank says how";
            *sum = (fitcl_mpi_tally){0};
        }
    }
}

static fitcl_status replace(fitcl_delegate *delegate, const char *name, const void *values,
                            size_t bytes, fitcl_error *error)
{
    fitcl_mpi_ranks *ranks = ranks_of(delegate);
    return ranks->wire == MPI_COMM_NULL
               ? FITCL_OK
               : fitcl_mpi_order_replacement(ranks, name, values, bytes, error);
}

/* MPI_Finalize calls this too, so that a forgotten evaluator does not keep the others waiting. */
static int dismiss(MPI_Comm self, int key, void *value, void *user)
{
    (void)self, (void)key, (void)user;
    fitcl_mpi_ranks *ranks = value;
    fitcl_cancel(ranks->evaluator);
    for (double pause; (pause = advance(&ranks->delegate)) > 0;)
        fitcl_wire_sleep(pause);
    const fitcl_mpi_order leave = {.task = FITCL_MPI_LEAVE};
    for (size_t i = 0; i < ranks->count; i++) {
        fitcl_wire_send(ranks->wire, ranks->items[i].rank, FITCL_WIRE_HEAD, &leave, sizeof leave);
        ranks->items[i].scorer.in_use = false;
    }
    MPI_Comm_free(&ranks->wire);
    return MPI_SUCCESS;
}

static void release(fitcl_delegate *delegate)
{
    fitcl_mpi_ranks *ranks = ranks_of(delegate);
    if (ranks->wire != MPI_COMM_NULL) {
        MPI_Comm_delete_attr(MPI_COMM_SELF, ranks->finalize_key);
        MPI_Comm_free_keyval(&ranks->finalize_key);
    }
    ranks->evaluator->statistics.devices = ranks->evaluator->device_count;
    ranks->evaluator->delegate = NULL;
    fitcl_mpi_ranks_free(ranks);
}

void fitcl_mpi_ranks_install(fitcl_mpi_ranks *ranks)
{
    ranks->delegate = (fitcl_delegate){advance, record, replace, release, ranks->delegate.devices};
    ranks->evaluator->delegate = &ranks->delegate;
    for (size_t i = 0; i < ranks->count; i++)
        fitcl_schedule_enlist(&ranks->evaluator->schedule, &ranks->items[i].scorer);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, dismiss, &ranks->finalize_key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, ranks->finalize_key, ranks);
}

void fitcl_mpi_ranks_free(fitcl_mpi_ranks *ranks)
{
    if (!ranks)
        return;
    for (size_t i = 0; i < ranks->count; i++) {
        for (size_t slot = 0; slot < FITCL_MPI_ORDERS_AWAY; slot++) {
            fitcl_mpi_parcel *parcel = &ranks->items[i].parcels[slot];
            for (size_t block = 0; block < FITCL_MPI_BLOCKS; block++)
                free(parcel->blocks[block].data);
            free(parcel->requests.data);
        }
    }
    free(ranks->rows.data);
    fitcl_arena_free(&ranks->arena);
    free(ranks);
}
