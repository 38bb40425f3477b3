/* The delegate of rank 0's evaluator: keeps the other ranks supplied, and books their answers. */
#include "mpi/team.h"

#include "base/checked.h"
#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

/* A thread that sleeps on a core which runs kernels may not get it back for milliseconds. */
static const double SENDING_SPIN_SECONDS = 1e-3;

static fitcl_mpi_team *team_of(fitcl_delegate *delegate)
{
    return (fitcl_mpi_team *)delegate;
}

/* Data that some rank failed to replace. The mark is kept on rank 0's own copies. */
static const char *find_torn(const fitcl_evaluator *evaluator)
{
    for (size_t i = 0; i < evaluator->worker_count; i++)
        for (fitcl_binding *data = fitcl_mpi_bindings(evaluator, i); data; data = data->next)
            if (data->torn)
                return data->argument.buffer;
    return NULL;
}

static void start(fitcl_delegate *delegate, fitcl_job *job)
{
    fitcl_mpi_team *team = team_of(delegate);
    const char *torn = find_torn(team->evaluator);
    if (torn)
        job->status = fitcl_fail(&job->error, FITCL_ERROR_INVALID,
                                 "the ranks disagree on \"%s\", whose replacement failed; call "
                                 "fitcl_evaluator_set_data again",
                                 torn);
    else if (team->wire != MPI_COMM_NULL)
        fitcl_mpi_claim_first(team, job);
}

/* A range has come back, or could not leave. `why` is NULL if it was scored. */
static void settle(fitcl_evaluator *evaluator, fitcl_job *job, const fitcl_error *why)
{
    pthread_mutex_lock(&evaluator->lock);
    if (why && !job->status) {
        job->error = *why;
        job->status = why->status;
    }
    job->workers_inside--;
    job->finished = fitcl_now();
    pthread_mutex_unlock(&evaluator->lock);
}

static void supply(fitcl_mpi_team *team, fitcl_mpi_member *member, fitcl_job *job)
{
    fitcl_evaluator *evaluator = team->evaluator;
    while (member->away < FITCL_MPI_ORDERS_AWAY) {
        pthread_mutex_lock(&evaluator->lock);
        const fitcl_range range = fitcl_mpi_claim_next(team, member, job);
        job->workers_inside += range.begin < range.end;
        pthread_mutex_unlock(&evaluator->lock);
        if (range.begin == range.end)
            return;

        fitcl_mpi_parcel *parcel =
            &member->parcels[(member->oldest + member->away) % FITCL_MPI_ORDERS_AWAY];
        team->last_event = fitcl_now();
        parcel->job = job;
        parcel->range = range;
        parcel->sent = member->away ? 0 : team->last_event;
        fitcl_error error;
        if (fitcl_mpi_order_post(team, member->rank, parcel, &error)) {
            settle(evaluator, job, &error);
            return;
        }
        member->away++;
        team->away++;
    }
}

static void add_tallies(fitcl_mpi_member *member, size_t job_index)
{
    for (size_t i = 0; i < member->device_count; i++) {
        fitcl_mpi_tally *sum = &member->tallies[job_index][i];
        sum->individuals += member->latest[i].individuals;
        sum->chunks += member->latest[i].chunks;
        sum->seconds += member->latest[i].seconds;
        sum->transfer_seconds += member->latest[i].transfer_seconds;
    }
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
    if (!status) {
        size_t job_index = fitcl_mpi_job_index(team, parcel->job);
        fitcl_mpi_stake *stake = &member->stakes[job_index];
        stake->devices_lost = fitcl_max(stake->devices_lost, team->reply.devices_lost);
        add_tallies(member, job_index);
        fitcl_mpi_measure(team, member, parcel);
        fitcl_job_credit(team->evaluator, parcel->job, parcel->order.count);
    }
    settle(team->evaluator, parcel->job, status ? &error : NULL);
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
    fitcl_evaluator *evaluator = team->evaluator;
    for (size_t age = 0; age < evaluator->in_flight; age++)
        supply(team, member, &evaluator->jobs[(evaluator->oldest + age) % FITCL_JOBS]);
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

static void record(fitcl_delegate *delegate, const fitcl_job *job)
{
    fitcl_mpi_team *team = team_of(delegate);
    fitcl_statistics *overall = &team->evaluator->statistics;
    fitcl_device_statistics *device = delegate->devices;
    const size_t job_index = fitcl_mpi_job_index(team, job);
    fitcl_mpi_review(team, job);
    for (size_t i = 0; i < team->member_count; i++) {
        fitcl_mpi_member *member = &team->members[i];
        overall->devices_lost += member->stakes[job_index].devices_lost;
        member->stakes[job_index] = (fitcl_mpi_stake){0};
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
    if (team->wire == MPI_COMM_NULL)
        return FITCL_OK;
    fitcl_status status = fitcl_mpi_order_replacement(team, name, values, bytes, error);
    for (size_t i = 0; i < team->evaluator->worker_count; i++)
        for (fitcl_binding *data = fitcl_mpi_bindings(team->evaluator, i); data; data = data->next)
            if (data->argument.buffer && strcmp(data->argument.buffer, name) == 0)
                data->torn = status != FITCL_OK;
    return status;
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
    for (size_t i = 0; i < team->member_count; i++)
        fitcl_wire_send(team->wire, team->members[i].rank, FITCL_WIRE_HEAD, &leave, sizeof leave);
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
    team->delegate =
        (fitcl_delegate){start, advance, record, replace, release, team->delegate.devices};
    team->evaluator->delegate = &team->delegate;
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
