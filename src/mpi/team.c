/* The delegate of rank 0's evaluator: keeps the other ranks supplied, and books their answers. */
#include "mpi/team.h"

#include "base/checked.h"
#include "base/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A thread that sleeps on a core which runs kernels may not get it back for milliseconds. */
static const double SENDING_SPIN_SECONDS = 1e-3;

static fitcl_mpi_team *team_of(fitcl_delegate *delegate)
{
    return (fitcl_mpi_team *)delegate;
}

static void supply(fitcl_mpi_team *team, fitcl_mpi_member *member, fitcl_ledger *ledger)
{
    fitcl_schedule *schedule = &team->evaluator->schedule;
    fitcl_scorer *scorer = &member->scorer;
    while (member->away < FITCL_MPI_ORDERS_AWAY) {
        const fitcl_range claim = fitcl_schedule_claim(schedule, ledger, scorer, member->away > 0);
        if (claim.begin == claim.end)
            return;
        size_t end = claim.begin + fitcl_mpi_order_length(team, scorer, &ledger->job, claim);
        fitcl_schedule_return(schedule, ledger, scorer, (fitcl_range){end, claim.end});
        fitcl_schedule_enter(schedule, ledger, scorer);

        fitcl_mpi_parcel *parcel =
            &member->parcels[(member->oldest + member->away) % FITCL_MPI_ORDERS_AWAY];
        team->last_event = fitcl_now();
        parcel->ledger = ledger;
        parcel->range = (fitcl_range){claim.begin, end};
        parcel->sent = member->away ? 0 : team->last_event;
        fitcl_error error;
        if (fitcl_mpi_order_post(team, member->rank, parcel, &error)) {
            fitcl_schedule_leave(schedule, ledger, scorer, FITCL_PARTING_FAILS_JOB, &error);
            return;
        }
        member->away++;
        team->away++;
    }
}

/* Books `team->reply`. */
static void settle(const fitcl_mpi_team *team, fitcl_mpi_member *member,
                   const fitcl_mpi_parcel *parcel)
{
    const size_t index = parcel->ledger->index;
    fitcl_outcome outcome = {.range = parcel->range, .wall_seconds = team->reply.seconds};
    member->devices_lost[index] = fitcl_max(member->devices_lost[index], team->reply.devices_lost);
    for (size_t i = 0; i < member->device_count; i++) {
        fitcl_mpi_tally *sum = &member->tallies[index][i];
        sum->individuals += member->latest[i].individuals;
        sum->chunks += member->latest[i].chunks;
        sum->seconds += member->latest[i].seconds;
        sum->transfer_seconds += member->latest[i].transfer_seconds;
        outcome.kernel_seconds = fmax(outcome.kernel_seconds, member->latest[i].seconds);
    }
    /* Follows the least seen: rank 0 is late to look whenever its caller has other things to do. */
    fitcl_scorer *scorer = &member->scorer;
    if (parcel->sent > 0)
        scorer->round_trip = fmin(fmax(team->last_event - parcel->sent - team->reply.seconds, 0),
                                  1.1 * scorer->round_trip + 1e-6);
    fitcl_schedule_settle(&team->evaluator->schedule, parcel->ledger, scorer, &outcome);
}

static void book_reply(fitcl_mpi_team *team, fitcl_mpi_member *member)
{
    fitcl_mpi_parcel *parcel = &member->parcels[member->oldest];
    fitcl_error error;
    fitcl_status status = fitcl_mpi_reply_receive(team, member, parcel, &error);
    for (int i = 0; i < parcel->request_count; i++)
        fitcl_wire_await((MPI_Request *)parcel->requests.data + i);
    member->oldest = (member->oldest + 1) % FITCL_MPI_ORDERS_AWAY;
    member->away--;
    team->away--;
    team->last_event = fitcl_now();
    if (!status)
        settle(team, member, parcel);
    fitcl_schedule_leave(&team->evaluator->schedule, parcel->ledger, &member->scorer,
                         status ? FITCL_PARTING_FAILS_JOB : FITCL_PARTING_DONE, &error);
}

/* The rank whose reply has begun to arrive; 0 if there is none. */
static int next_to_answer(fitcl_mpi_team *team)
{
    if (team->listening == MPI_REQUEST_NULL)
        MPI_Irecv(&team->reply, sizeof team->reply, MPI_BYTE, MPI_ANY_SOURCE, FITCL_WIRE_HEAD,
                  team->wire, &team->listening);
    int arrived;
    MPI_Status status;
    MPI_Test(&team->listening, &arrived, &status);
    return arrived ? status.MPI_SOURCE : 0;
}

/* Whether a rank is waiting for the rest of an order, which moves only while MPI is called. */
static bool is_sending(const fitcl_mpi_team *team)
{
    int done = true;
    for (size_t i = 0; i < team->member_count && done; i++) {
        const fitcl_mpi_member *member = &team->members[i];
        const fitcl_mpi_parcel *parcel = &member->parcels[member->oldest];
        if (member->away)
            MPI_Testall(parcel->request_count, parcel->requests.data, &done, MPI_STATUSES_IGNORE);
    }
    return !done;
}

static void supply_all_jobs(fitcl_mpi_team *team, fitcl_mpi_member *member)
{
    fitcl_schedule *schedule = &team->evaluator->schedule;
    for (size_t age = 0; age < schedule->in_flight; age++)
        supply(team, member, fitcl_schedule_ledger(schedule, age));
}

static double advance(fitcl_delegate *delegate)
{
    fitcl_mpi_team *team = team_of(delegate);
    for (size_t i = 0; i < team->member_count; i++)
        supply_all_jobs(team, &team->members[i]);
    while (team->away) {
        int rank = next_to_answer(team);
        double quiet = fitcl_now() - team->last_event;
        if (rank) {
            book_reply(team, &team->members[rank - 1]);
            supply_all_jobs(team, &team->members[rank - 1]);
        } else if (!is_sending(team)) {
            return fitcl_wire_pause(quiet);
        } else if (quiet > SENDING_SPIN_SECONDS) {
            return fitcl_wire_pause(quiet / 8);
        }
    }
    return 0;
}

static void record(fitcl_delegate *delegate, size_t job_index)
{
    fitcl_mpi_team *team = team_of(delegate);
    fitcl_statistics *overall = &team->evaluator->statistics;
    fitcl_device_statistics *device = delegate->devices;
    for (size_t i = 0; i < team->member_count; i++) {
        fitcl_mpi_member *member = &team->members[i];
        overall->devices_lost += member->devices_lost[job_index];
        member->devices_lost[job_index] = 0;
        for (size_t own = 0; own < member->device_count; own++, device++) {
            fitcl_mpi_tally *sum = &member->tallies[job_index][own];
            const fitcl_mpi_tally *latest = &member->latest[own];
            overall->chunks += device->chunks = sum->chunks;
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
    fitcl_mpi_team *team = team_of(delegate);
    return team->wire == MPI_COMM_NULL
               ? FITCL_OK
               : fitcl_mpi_order_replacement(team, name, values, bytes, error);
}

/* MPI_Finalize calls this too, so that a forgotten evaluator does not keep the others waiting. */
static int dismiss(MPI_Comm self, int key, void *value, void *user)
{
    (void)self, (void)key, (void)user;
    fitcl_mpi_team *team = value;
    fitcl_cancel(team->evaluator);
    for (double pause; (pause = advance(&team->delegate)) > 0;)
        fitcl_wire_sleep(pause);
    const fitcl_mpi_order leave = {.task = FITCL_MPI_LEAVE};
    for (size_t i = 0; i < team->member_count; i++) {
        fitcl_wire_send(team->wire, team->members[i].rank, FITCL_WIRE_HEAD, &leave, sizeof leave);
        team->members[i].scorer.in_use = false;
    }
    MPI_Comm_free(&team->wire);
    return MPI_SUCCESS;
}

static void release(fitcl_delegate *delegate)
{
    fitcl_mpi_team *team = team_of(delegate);
    if (team->wire != MPI_COMM_NULL) {
        MPI_Comm_delete_attr(MPI_COMM_SELF, team->finalize_key);
        MPI_Comm_free_keyval(&team->finalize_key);
    }
    team->evaluator->statistics.devices = team->evaluator->worker_count;
    team->evaluator->delegate = NULL;
    fitcl_mpi_team_free(team);
}

void fitcl_mpi_team_install(fitcl_mpi_team *team)
{
    team->delegate = (fitcl_delegate){advance, record, replace, release, team->delegate.devices};
    team->evaluator->delegate = &team->delegate;
    for (size_t i = 0; i < team->member_count; i++)
        fitcl_schedule_enlist(&team->evaluator->schedule, &team->members[i].scorer);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, dismiss, &team->finalize_key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, team->finalize_key, team);
}

void fitcl_mpi_team_free(fitcl_mpi_team *team)
{
    if (!team)
        return;
    for (size_t i = 0; i < team->member_count; i++) {
        for (size_t slot = 0; slot < FITCL_MPI_ORDERS_AWAY; slot++) {
            fitcl_mpi_parcel *parcel = &team->members[i].parcels[slot];
            for (size_t block = 0; block < FITCL_MPI_BLOCKS; block++)
                free(parcel->blocks[block].data);
            free(parcel->requests.data);
        }
    }
    free(team->rows.data);
    fitcl_arena_free(&team->arena);
    free(team);
}
