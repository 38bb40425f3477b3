#include "cli/mpi/islands.h"

#include "cli/mpi/collective.h"
#include "evolve/homes.h"

#include <stdlib.h>

typedef struct order {
    enum { ADVANCE, IMMIGRATE, FETCH, RELOAD, DISBAND } call;
    stretch ahead;
    bool population;
} order;

typedef struct team {
    breeder interface;
    breeder *own; /* NULL on a rank without islands */
    evolve_state *state;
    int rank, ranks;
    int *firsts, *counts;               /* the islands of each rank */
    int *first_members, *member_counts; /* the same in members */
} team;

typedef enum direction { TO_RANK_0, FROM_RANK_0 } direction;

/* Every rank has room for all rows, of which the others touch only their own. */
static void move_rows(const team *self, direction way, void *rows, size_t bytes, const int *firsts,
                      const int *counts)
{
    MPI_Datatype row;
    MPI_Type_contiguous((int)bytes, MPI_BYTE, &row);
    MPI_Type_commit(&row);
    void *own = self->rank == 0 ? MPI_IN_PLACE : (char *)rows + (size_t)firsts[self->rank] * bytes;
    if (way == TO_RANK_0)
        MPI_Gatherv(own, counts[self->rank], row, rows, counts, firsts, row, 0, MPI_COMM_WORLD);
    else
        MPI_Scatterv(rows, counts, firsts, row, own, counts[self->rank], row, 0, MPI_COMM_WORLD);
    MPI_Type_free(&row);
}

static void move_for_islands(const team *self, direction way, void *rows, size_t bytes)
{
    move_rows(self, way, rows, bytes, self->firsts, self->counts);
}

static void move_members(const team *self, direction way)
{
    const evolve_state *state = self->state;
    move_rows(self, way, state->standings, sizeof(standing), self->first_members,
              self->member_counts);
    move_rows(self, way, state->genomes, evolve_genome_bytes(state), self->first_members,
              self->member_counts);
    if (evolve_has_front(state))
        move_rows(self, way, state->scores, evolve_score_bytes(state), self->first_members,
                  self->member_counts);
}

static fitcl_status call_breeder(breeder *own, const order *given, fitcl_error *error)
{
    if (!own)
        return FITCL_OK;
    return given->call == ADVANCE     ? own->advance(own, &given->ahead, error)
           : given->call == IMMIGRATE ? own->immigrate(own, error)
           : given->call == RELOAD    ? own->reload(own, error)
                                      : own->fetch(own, given->population, error);
}

/* All ranks have the same error, and the one with that child has its genome. */
static void share_failed_genome(const team *self, const fitcl_error *error)
{
    int owner = self->ranks - 1;
    while (self->first_members[owner] > error->individual)
        owner--;
    collective_broadcast(self->state->failed_genome, evolve_genome_bytes(self->state), owner);
}

/* The other ranks count on from 0. */
static void gather_faults(const team *self)
{
    uint64_t sum = 0;
    MPI_Reduce(&self->state->faults, &sum, 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
    self->state->faults = self->rank == 0 ? sum : 0;
}

static fitcl_status carry_out(const team *self, const order *given, fitcl_error *error)
{
    const evolve_state *state = self->state;
    size_t bytes = evolve_genome_bytes(state);
    if (given->call == IMMIGRATE || given->call == RELOAD)
        move_for_islands(self, FROM_RANK_0, state->islands, sizeof(island));
    if (given->call == IMMIGRATE)
        move_for_islands(self, FROM_RANK_0, state->migrants, evolve_migrant_bytes(state));
    if (given->call == RELOAD) /* each rank still has its members from the last FETCH */
        move_for_islands(self, FROM_RANK_0, state->island_scores, evolve_score_bytes(state));
    fitcl_status status = collective_agree(call_breeder(self->own, given, error), error);
    if (status && error->individual >= 0)
        share_failed_genome(self, error);
    if (status)
        return status;
    if (given->call == ADVANCE) {
        gather_faults(self);
        move_for_islands(self, TO_RANK_0, state->islands, sizeof(island));
        move_for_islands(self, TO_RANK_0, state->island_scores, evolve_score_bytes(state));
        if (given->ahead.emigrate)
            move_for_islands(self, TO_RANK_0, state->migrants, evolve_migrant_bytes(state));
    } else if (given->call == FETCH) {
        move_for_islands(self, TO_RANK_0, state->island_genomes, bytes);
        move_for_islands(self, TO_RANK_0, state->lost_genomes, bytes);
        if (given->population)
            move_members(self, TO_RANK_0);
    }
    return FITCL_OK;
}

static fitcl_status command(breeder *interface, order given, fitcl_error *error)
{
    collective_broadcast(&given, sizeof given, 0);
    return carry_out((team *)interface, &given, error);
}

static fitcl_status advance(breeder *interface, const stretch *ahead, fitcl_error *error)
{
    return command(interface, (order){.call = ADVANCE, .ahead = *ahead}, error);
}

static fitcl_status immigrate(breeder *interface, fitcl_error *error)
{
    return command(interface, (order){.call = IMMIGRATE}, error);
}

static fitcl_status fetch(breeder *interface, bool population, fitcl_error *error)
{
    return command(interface, (order){.call = FETCH, .population = population}, error);
}

static fitcl_status reload(breeder *interface, fitcl_error *error)
{
    return command(interface, (order){.call = RELOAD}, error);
}

static void destroy(breeder *interface)
{
    team *self = (team *)interface;
    if (self->rank == 0)
        collective_broadcast(&(order){.call = DISBAND}, sizeof(order), 0);
    if (self->own)
        self->own->destroy(self->own);
    free(self->firsts);
}

/* Gives the other ranks rank 0's state, with arrays of their own if it is that of a checkpoint. */
static fitcl_status share_plan(const team *self, fitcl_error *error)
{
    evolve_state *state = self->state;
    evolve_state sent = *state;
    collective_broadcast(&sent, sizeof sent, 0);
    if (self->rank == 0)
        return FITCL_OK;
    *state = sent;
    state->own_includes = NULL;
    state->own_variables = calloc(sent.settings.variables ? sent.genes : 1, sizeof(variable));
    state->settings.variables = sent.settings.variables ? state->own_variables : NULL;
    state->starters = calloc(sent.starter_count + 1, evolve_genome_bytes(state));
    fitcl_status status = sent.genomes ? evolve_state_allocate(state, error) : FITCL_OK;
    return state->own_variables && state->starters
               ? status
               : fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the first population");
}

/* Once every rank has room for them. */
static void share_lists(const evolve_state *state)
{
    if (state->settings.variables)
        collective_broadcast((void *)state->settings.variables, state->genes * sizeof(variable), 0);
    collective_broadcast(state->starters, state->starter_count * evolve_genome_bytes(state), 0);
}

/* Builds this rank's evaluator, and leaves the number of its homes in its place in `counts`. */
static bool get_ready(team *self, evolution *run, const problem *subject, fitcl_options options,
                      fitcl_error *error)
{
    size_t ranks = (size_t)self->ranks, homes = 0;
    self->firsts = calloc(4 * ranks, sizeof *self->firsts);
    if (!self->firsts) {
        (void)fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for %zu ranks", ranks);
        return false;
    }
    self->counts = self->firsts + ranks;
    self->first_members = self->counts + ranks;
    self->member_counts = self->first_members + ranks;
    if (!evolution_open(run, subject, options, error))
        free(homes_find(run->evaluator, &homes, error));
    self->counts[self->rank] = (int)homes;
    return homes > 0;
}

/* By the number of devices that each rank has for them. */
static void deal_islands(team *self)
{
    const evolve_settings *settings = &self->state->settings;
    MPI_Allgather(MPI_IN_PLACE, 1, MPI_INT, self->counts, 1, MPI_INT, MPI_COMM_WORLD);
    size_t homes = 0, passed = 0;
    for (int rank = 0; rank < self->ranks; rank++)
        homes += (size_t)self->counts[rank];
    for (int rank = 0; rank < self->ranks; rank++) {
        size_t first = homes_first_island(passed, homes, settings->islands);
        passed += (size_t)self->counts[rank];
        size_t count = homes_first_island(passed, homes, settings->islands) - first;
        self->firsts[rank] = (int)first;
        self->counts[rank] = (int)count;
        self->first_members[rank] = (int)(first * settings->size);
        self->member_counts[rank] = (int)(count * settings->size);
    }
}

/* On all ranks alike, false with the same error. */
static bool join(team *self, evolution *run, const problem *subject, fitcl_options options,
                 fitcl_error *error)
{
    *self = (team){.interface = {advance, immigrate, fetch, reload, destroy},
                   .state = &run->state,
                   .rank = collective_rank(),
                   .ranks = collective_ranks()};
    fitcl_status status = share_plan(self, error);
    bool ready = !status && subject && get_ready(self, run, subject, options, error);
    if (collective_agree(ready ? FITCL_OK : error->status, error) || !ready)
        return false;
    share_lists(&run->state);
    deal_islands(self);
    if (run->scored) {
        move_for_islands(self, FROM_RANK_0, run->state.lost_genomes,
                         evolve_genome_bytes(&run->state));
        move_for_islands(self, FROM_RANK_0, run->state.islands, sizeof(island));
        move_members(self, FROM_RANK_0);
    }
    size_t count = (size_t)self->counts[self->rank];
    if (count > 0)
        status = evolution_settle(run, (size_t)self->firsts[self->rank], count, error);
    if (collective_agree(status, error))
        return false;
    self->own = run->breeder;
    run->breeder = &self->interface;
    run->ranks = (size_t)self->ranks;
    return true;
}

fitcl_status islands_lead(evolution *run, const problem *subject, fitcl_options options,
                          fitcl_error *error)
{
    static team self; /* a process has one MPI_COMM_WORLD */
    if (!join(&self, run, subject, options, error)) {
        free(self.firsts);
        return error->status;
    }
    if (run->state.settings.islands < run->ranks)
        problem_note(subject, "%zu of the %zu ranks have no island: give --islands %zu or more",
                     run->ranks - run->state.settings.islands, run->ranks, run->ranks);
    return FITCL_OK;
}

void islands_follow(const problem *subject, fitcl_options options, fitcl_error *error)
{
    team self;
    evolution run = {0};
    if (!join(&self, &run, subject, options, error)) {
        free(self.firsts);
    } else {
        /* Rank 0 hears of a failure, and ends the run. */
        for (order given; collective_broadcast(&given, sizeof given, 0), given.call != DISBAND;)
            (void)carry_out(&self, &given, error);
    }
    evolution_free(&run);
}
