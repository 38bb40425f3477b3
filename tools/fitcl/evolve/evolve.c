#include "evolve/evolve.h"

#include "base/checked.h"
#include "base/clock.h"
#include "evolve/migration.h"

#include <math.h>
#include <string.h>

static const double DEFAULT_LAUNCH_SECONDS = 0.25; /* as in fitcl_options */
/* What is enqueued cannot be taken back, so a stretch is at most so many times the last. */
enum { STRIDE_GROWTH = 4 };

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static fitcl_status adopt_scores(evolution *self, fitcl_error *error)
{
    evolve_state *state = &self->state;
    const fitcl_statistics *scores = fitcl_evaluator_statistics(self->evaluator);
    const problem *subject = self->subject;
    self->order = (ranking){scores->fitness_type, scores->fitness_columns, subject->maximize,
                            subject->constrained, subject->constraint_limit};
    if (scores->fitness_columns > EVOLVE_MOST_COLUMNS ||
        scores->fitness_columns < 1U + subject->constrained)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "a score of %zu columns cannot be evolved",
                          scores->fitness_columns);
    const evolve_settings *settings = &state->settings;
    if (settings->objectives + settings->constraints > scores->fitness_columns)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the score has %zu column%s, too few for %zu objective%s and %zu "
                          "constraint%s: FIT_COLUMNS sets their number",
                          scores->fitness_columns, plural(scores->fitness_columns),
                          settings->objectives, plural(settings->objectives), settings->constraints,
                          plural(settings->constraints));
    if (!self->scored) {
        state->score_type = scores->fitness_type;
        state->columns = scores->fitness_columns;
        return evolve_state_allocate(state, error);
    }
    if (state->score_type == scores->fitness_type && state->columns == scores->fitness_columns)
        return FITCL_OK;
    return fitcl_fail(error, FITCL_ERROR_FILE,
                      "the checkpoint has scores of %zu %s, but the problem gives %zu %s",
                      state->columns, fitcl_type_name(state->score_type), scores->fitness_columns,
                      fitcl_type_name(scores->fitness_type));
}

static void set_waypoint(evolution *self)
{
    if (!self->waypoint)
        return;
    waypoint_set(self->waypoint, &self->state);
    self->waypoint->scored = self->scored;
    self->waypoint->holder = self->holder;
}

static void return_to_waypoint(evolution *self)
{
    waypoint_return(self->waypoint, &self->state);
    self->scored = self->waypoint->scored;
    self->holder = self->waypoint->holder;
}

fitcl_status evolution_open(evolution *self, const problem *subject, fitcl_options options,
                            fitcl_error *error)
{
    self->subject = subject;
    self->scored = self->state.genomes != NULL;
    self->ranks = 1;
    self->options = options;
    self->options.seed = self->state.settings.seed;
    self->evaluator = problem_evaluator(subject, &self->options, error);
    fitcl_status status = self->evaluator ? adopt_scores(self, error) : error->status;
    if (status || !subject->request.fitness)
        return status;
    if (!(self->waypoint = waypoint_create(&self->state)))
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the islands");
    set_waypoint(self);
    return FITCL_OK;
}

fitcl_status evolution_settle(evolution *self, size_t first, size_t count, fitcl_error *error)
{
    double launch_seconds = self->options.launch_seconds;
    const breeder_plan plan = {
        .subject = self->subject,
        .evaluator = self->evaluator,
        .order = self->order,
        .state = &self->state,
        .resumed = self->scored,
        .first = first,
        .count = count,
        .memory_limit = self->options.memory_limit,
        .launch_seconds = launch_seconds > 0 ? launch_seconds : DEFAULT_LAUNCH_SECONDS,
    };
    self->settled = count;
    self->breeder = self->state.genome == GENOME_PROGRAM ? program_breeder_create(&plan, error)
                                                         : device_breeder_create(&plan, error);
    return self->breeder ? FITCL_OK : error->status;
}

fitcl_status evolution_start(evolution *self, const problem *subject, fitcl_options options,
                             fitcl_error *error)
{
    fitcl_status status = evolution_open(self, subject, options, error);
    return status ? status : evolution_settle(self, 0, self->state.settings.islands, error);
}

static uint64_t generations_stalled(const evolve_state *state)
{
    return state->generation - evolve_state_improved(state);
}

static uint64_t next_generation(const evolution *self)
{
    return self->scored ? self->state.generation + 1 : 0;
}

static stretch plan_stretch(const evolution *self, double seconds, uint64_t longest)
{
    const evolve_state *state = &self->state;
    stretch ahead = {
        .first = next_generation(self), .count = 1, .spacing = evolve_state_spacing(state)};
    if (self->scored && self->stride > 0 && state->generation < state->goal.generations) {
        uint64_t most = EVOLVE_EXCHANGE_PERIOD - state->generation % EVOLVE_EXCHANGE_PERIOD;
        most = fitcl_min(most, state->goal.generations - state->generation);
        if (state->goal.stall)
            most = fitcl_min(most, state->goal.stall - generations_stalled(state));
        most = fitcl_min(fitcl_min(most, longest), STRIDE_GROWTH * self->stride);
        ahead.count = (uint64_t)fmax(fmin(seconds / self->pace, (double)most), 1);
    }
    if (state->settings.islands == 1)
        ahead.target = ranking_least_miss(&self->order, state->goal.target);
    ahead.emigrate = migration_is_due(state, ahead.first + ahead.count - 1);
    return ahead;
}

/* Among equals the earliest wins, and then the first island, whenever the host happens to look. */
static void adopt_best(evolution *self)
{
    evolve_state *state = &self->state;
    const island *winner = state->islands;
    for (const island *each = winner; each < state->islands + state->settings.islands; each++)
        if (standing_beats(each->best, winner->best) ||
            (!standing_beats(winner->best, each->best) && each->best.born < winner->best.born))
            winner = each;
    if (self->scored && !standing_beats(winner->best, state->best))
        return;
    self->holder = winner;
    state->best = winner->best;
    memcpy(state->best_score, evolve_island_score(state, (size_t)(winner - state->islands)),
           evolve_score_bytes(state));
}

static void adopt_sample(evolution *self, uint64_t generation)
{
    evolve_state *state = &self->state;
    size_t slot = generation % EVOLVE_EXCHANGE_PERIOD;
    standing best = state->islands->samples[slot].best;
    for (size_t number = 1; number < state->settings.islands; number++)
        if (standing_beats(state->islands[number].samples[slot].best, best))
            best = state->islands[number].samples[slot].best;
    state->median = state->islands->samples[slot].median;
    evolve_state_record(state, (evolve_sample){generation, ranking_objective(&self->order, best),
                                               ranking_objective(&self->order, state->median)});
}

static fitcl_status run_stretch(evolution *self, stretch ahead, fitcl_error *error)
{
    evolve_state *state = &self->state;
    double start = fitcl_now();
    fitcl_status status = self->breeder->advance(self->breeder, &ahead, error);
    if (status)
        return status;
    self->stride = ahead.count;
    self->pace = (fitcl_now() - start) / (double)ahead.count;

    state->generation = state->islands->generation;
    adopt_best(self);
    for (uint64_t generation = ahead.first; generation <= state->generation; generation++)
        adopt_sample(self, generation);
    self->scored = true;
    if (!ahead.emigrate)
        return FITCL_OK;
    migration_route(state);
    return self->breeder->immigrate(self->breeder, error);
}

/*
 * Runs from the waypoint up to the stretch that has failed, and through that one generation at a
 * time, with a waypoint before each. A seed fixes the run, so the first fault comes again.
 */
static fitcl_status retrace(evolution *self, stretch failed, fitcl_error *error)
{
    fitcl_status status = self->breeder->reload(self->breeder, error);
    for (uint64_t next; !status && (next = next_generation(self)) < failed.first + failed.count &&
                        !(self->scored && evolution_is_at_target(self));) {
        uint64_t longest = next < failed.first ? failed.first - next : 1;
        status = run_stretch(self, plan_stretch(self, INFINITY, longest), error);
        self->has_failed_genome = status && longest == 1 && error->individual >= 0;
        if (!status && next_generation(self) >= failed.first)
            status = evolution_fetch(self, true, error);
    }
    return status;
}

fitcl_status evolution_advance(evolution *self, double seconds, fitcl_error *error)
{
    stretch ahead = plan_stretch(self, seconds, UINT64_MAX);
    if (!run_stretch(self, ahead, error))
        return FITCL_OK;
    if (self->waypoint && error->individual >= 0) {
        return_to_waypoint(self);
        self->has_failed_genome = ahead.count == 1 && next_generation(self) == ahead.first;
        /* An island that stands at its target scores old children again, which counts for nothing.
         */
        if (!self->has_failed_genome && !retrace(self, ahead, error) &&
            evolution_is_at_target(self))
            return FITCL_OK;
    }
    if (self->waypoint && !self->failed)
        return_to_waypoint(self);
    else
        self->scored = false;
    self->failed = true;
    return error->status;
}

bool evolution_is_at_target(const evolution *self)
{
    const evolve_state *state = &self->state;
    return ranking_reaches(&self->order, state->best, state->goal.target) &&
           (state->settings.islands == 1 || state->generation % EVOLVE_EXCHANGE_PERIOD == 0);
}

bool evolution_has_stalled(const evolution *self)
{
    return self->state.goal.stall && generations_stalled(&self->state) >= self->state.goal.stall;
}

fitcl_status evolution_fetch(evolution *self, bool population, fitcl_error *error)
{
    evolve_state *state = &self->state;
    if (self->failed)
        return FITCL_OK;
    fitcl_status status = self->breeder->fetch(self->breeder, population, error);
    if (status) { /* it may have left a part of the members */
        self->failed = true;
        self->scored = false;
        return status;
    }
    if (self->holder)
        memcpy(
            state->best_genome,
            evolve_genome_in(state, state->island_genomes, (size_t)(self->holder - state->islands)),
            evolve_genome_bytes(state));
    if (population)
        set_waypoint(self);
    return FITCL_OK;
}

void evolution_free(evolution *self)
{
    if (self->breeder)
        self->breeder->destroy(self->breeder);
    fitcl_evaluator_destroy(self->evaluator);
    waypoint_destroy(self->waypoint);
    evolve_state_free(&self->state);
    *self = (evolution){0};
}
