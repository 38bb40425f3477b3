/*
 * Each new combination costs a compile, so the search varies one setting at a time around the best
 * so far. A candidate that does not look faster at once is dropped. When none are left, those that
 * were close get a second chance.
 */
#include "tune/search.h"

#include "base/clock.h"

#include <math.h>

/* Times as long as the winner took. A busy machine can double the time of a whole turn. */
static const double CLOSE = 1.5, HOPELESS_AT_FIRST = 1, HOPELESS_AT_LAST = 2;

static bool was_tried(const fitcl_search *self, const fitcl_settings *wanted)
{
    for (size_t at = 0; at < self->count; at++)
        if (fitcl_settings_result_in(wanted, &self->trials[at].settings))
            return true;
    return false;
}

static void reject(fitcl_search_trial *trial, const char *why)
{
    fitcl_copy_string(trial->rejected, sizeof trial->rejected, why);
    trial->seconds = 0;
}

/* NULL if the trial cannot be built. Otherwise its settings become those that it has got. */
static fitcl_pipeline *build(fitcl_search *self, fitcl_search_trial *trial)
{
    fitcl_error *failure = &self->duel.failure;
    fitcl_pipeline *built = NULL;
    failure->status = fitcl_worker_propose(self->worker, &self->worker->port, &trial->settings,
                                           NULL, &built, failure);
    self->duel.is_fatal = failure->status == FITCL_ERROR_CANCELLED;
    if (built)
        trial->settings = built->settings;
    else
        reject(trial, failure->message);
    return built;
}

/* Sets the trial against the winner, and takes over `built`. */
static void challenge(fitcl_search *self, fitcl_search_trial *trial, fitcl_pipeline *built)
{
    fitcl_duel *duel = &self->duel;
    fitcl_search_trial *winner = &self->trials[self->winner];
    duel->settings[false] = &winner->settings, duel->settings[true] = &trial->settings;
    if (duel->builder) {
        fitcl_pipeline_discard(built);
        built = NULL;
    }
    const fitcl_verdict verdict =
        fitcl_duel_hold(duel, built ? self->worker->pipeline : NULL, built, 0);
    winner->seconds = fmin(winner->seconds, duel->seconds[false]);
    trial->seconds = fmin(trial->seconds, duel->seconds[true]);
    duel->is_fatal |= duel->failure.status && verdict == FITCL_UNDECIDED;
    if (duel->failure.status)
        reject(trial, duel->failure.message);
    else if (verdict == FITCL_DIFFERS)
        reject(trial, "the scores differ from the untuned ones");
    else if (verdict == FITCL_YIELDS)
        self->winner = (size_t)(trial - self->trials);
    else
        trial->is_close =
            duel->hopeless < CLOSE && duel->seconds[true] < CLOSE * duel->seconds[false];
    if (built && verdict == FITCL_YIELDS)
        fitcl_worker_adopt(self->worker, built);
    else
        fitcl_pipeline_discard(built);
}

static void try_settings(fitcl_search *self, const fitcl_settings *wanted)
{
    if (fitcl_duel_is_over(&self->duel) || self->count == FITCL_MAX_TRIALS ||
        was_tried(self, wanted))
        return;
    fitcl_search_trial *trial = &self->trials[self->count];
    *trial = (fitcl_search_trial){.settings = *wanted, .seconds = INFINITY};
    fitcl_pipeline *built = build(self, trial);
    /* A value that is no candidate beside the others falls back, perhaps onto a known trial. */
    if (built && !was_tried(self, &trial->settings))
        challenge(self, trial, built);
    else
        fitcl_pipeline_discard(built);
    if (isfinite(trial->seconds))
        self->count++;
}

/* `base` with one change. Unless held, other settings at their preferred value follow it. */
static fitcl_settings with_value(const fitcl_settings *base, size_t index, int64_t value, bool hold)
{
    fitcl_settings wanted = {0};
    for (size_t at = 0; at < base->count; at++) {
        fitcl_setting setting = base->items[at];
        if (at == index)
            setting.value = value;
        if (at == index || hold || setting.value != setting.preferred)
            wanted.items[wanted.count++] = setting;
    }
    return wanted;
}

/* Tries the candidates up to `reach` places from the winner's value, the nearest first. */
static void vary_setting(fitcl_search *self, size_t index, size_t reach)
{
    const fitcl_settings *base = &self->trials[self->winner].settings;
    const fitcl_setting *setting = &base->items[index];
    size_t place = 0;
    while (place < setting->candidate_count && setting->candidates[place] != setting->value)
        place++;
    for (size_t step = 2; step <= 2 * reach + 1; step++) {
        size_t other = step % 2 ? place - step / 2 : place + step / 2; /* wraps below 0 */
        for (int holds = 0; other < setting->candidate_count && holds <= (step / 2 == 1); holds++) {
            const fitcl_settings wanted =
                with_value(base, index, setting->candidates[other], holds);
            try_settings(self, &wanted);
        }
    }
}

/* Near values of every setting come before far values of any, in case time runs out. */
static void explore(fitcl_search *self)
{
    self->duel.hopeless = HOPELESS_AT_FIRST;
    for (size_t reach = 1; reach <= FITCL_MAX_CANDIDATES;) {
        const size_t before = self->winner;
        for (size_t at = 0; at < self->trials[self->winner].settings.count; at++)
            vary_setting(self, at, reach);
        reach = self->winner == before ? 2 * reach : 1;
    }
}

/* True if one of them has won, whose neighbours may be untried. */
static bool retry_close_ones(fitcl_search *self)
{
    const size_t before = self->winner;
    self->duel.hopeless = HOPELESS_AT_LAST;
    for (fitcl_search_trial *trial = self->trials;
         trial < self->trials + self->count && !fitcl_duel_is_over(&self->duel); trial++) {
        fitcl_pipeline *built = trial->is_close ? build(self, trial) : NULL;
        trial->is_close = false;
        if (built)
            challenge(self, trial, built);
    }
    return self->winner != before;
}

/* A limit leaves no room for two, and a user's callbacks may read what `specialize` left last. */
static bool has_room_for_rival(const fitcl_worker *worker)
{
    return !worker->port.memory_limit &&
           (!worker->evaluator->descriptor.specialize || worker->pipeline->has_pure_loaders);
}

static void settle_on(fitcl_search *self, const fitcl_settings *wanted)
{
    self->duel.failure.status = fitcl_worker_settle(self->worker, wanted, &self->duel.failure);
    self->duel.is_fatal = self->duel.failure.status;
}

void fitcl_search_run(fitcl_search *self, fitcl_worker *worker, double seconds)
{
    fitcl_duel *duel = &self->duel;
    const fitcl_settings present = worker->pipeline->settings;
    const double deadline = fitcl_now() + seconds;
    self->worker = worker;
    self->count = 1, self->winner = 0;
    duel->is_thorough = true;
    duel->hopeless = HOPELESS_AT_LAST;
    duel->deadline = INFINITY;
    duel->builder = has_room_for_rival(worker) ? NULL : worker;
    settle_on(self, NULL);
    if (!duel->is_fatal)
        self->trials[0] = (fitcl_search_trial){.settings = worker->pipeline->settings,
                                               .seconds = fitcl_duel_time(duel, worker->pipeline)};
    duel->is_fatal = duel->failure.status;
    try_settings(self, &present);
    duel->deadline = deadline;
    do
        explore(self);
    while (retry_close_ones(self));
    if (!duel->is_fatal)
        settle_on(self, &self->trials[self->winner].settings);
    if (duel->is_fatal)
        fitcl_worker_settle(worker, &present, NULL);
}
