/*
 * Each new combination costs a compile, so the search first varies one setting at a time around
 * the best so far. One timing is too noisy to pick a winner, so the close ones then take turns in
 * a race that drops the slower ones round by round.
 */
#include "tune/search.h"

#include "base/error.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of the time; the rest is for the race. */
static const double EXPLORING_SHARE = 0.7;
/* A gain below this is noise, and not worth leaving the planner's choice for. */
static const double SMALLEST_GAIN = 1.015;
/*
 * After n turns a trial races on while it trails the leader by at most LAST + FIRST / n^2. A busy
 * machine can double the time of a whole turn.
 */
static const double FIRST_MARGIN = 1.2, LAST_MARGIN = 0.05;

/* Even a leader without rivals takes this many, in case its first turn was luck. */
enum { FEWEST_TURNS = 3 };

typedef struct searcher {
    fitcl_search *search;
    const fitcl_tunable *tunable;
    double exploring_deadline, racing_deadline;
    size_t turns_taken; /* by the trials that are kept */
    fitcl_error error;
} searcher;

static int compare_doubles(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double fitcl_typical_seconds(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[(count - 1) / 3];
}

static double now(const searcher *self)
{
    return self->tunable->now(self->tunable->user);
}

static const fitcl_setting *find_setting(const fitcl_settings *settings, const char *name)
{
    for (size_t at = 0; at < settings->count; at++)
        if (strcmp(settings->items[at].name, name) == 0)
            return &settings->items[at];
    return NULL;
}

/* Whether asking for `wanted` gives `settings`: what it does not name takes its preferred value. */
static bool results_in(const fitcl_settings *wanted, const fitcl_settings *settings)
{
    for (size_t at = 0; at < settings->count; at++) {
        const fitcl_setting *setting = &settings->items[at];
        const fitcl_setting *asked = find_setting(wanted, setting->name);
        if (setting->value != (asked ? asked->value : setting->preferred))
            return false;
    }
    return true;
}

static bool was_tried(const fitcl_search *search, const fitcl_settings *wanted)
{
    for (size_t at = 0; at < search->count; at++)
        if (results_in(wanted, &search->trials[at].settings))
            return true;
    return false;
}

static void find_leader(fitcl_search *search, size_t least_turns)
{
    const fitcl_search_trial *leader = NULL;
    for (size_t at = 0; at < search->count; at++) {
        const fitcl_search_trial *trial = &search->trials[at];
        if (!trial->rejected[0] && trial->turn_count >= least_turns &&
            (!leader || trial->seconds < leader->seconds))
            leader = trial;
    }
    const fitcl_search_trial *untuned = &search->trials[0];
    bool gains = leader && leader->seconds * SMALLEST_GAIN < untuned->seconds;
    search->winner = gains ? (size_t)(leader - search->trials) : 0;
}

/* Fails only for a cancellation or when the untuned settings do; other failures reject the trial.
 */
static fitcl_status take_turn(searcher *self, fitcl_search_trial *trial)
{
    const fitcl_tunable *tunable = self->tunable;
    double seconds = 0;
    fitcl_settings offered;
    fitcl_status status = tunable->apply(tunable->user, &trial->settings, &offered, &self->error);
    if (!status) {
        trial->settings = offered;
        status = tunable->measure(tunable->user, &seconds, &self->error);
    }
    if (!status) {
        trial->turns[trial->turn_count++] = seconds;
        trial->seconds = fitcl_typical_seconds(trial->turns, trial->turn_count);
    } else if (status != FITCL_ERROR_CANCELLED && trial != self->search->trials) {
        fitcl_copy_string(trial->rejected, sizeof trial->rejected, self->error.message);
        trial->seconds = 0;
        return FITCL_OK;
    }
    return status;
}

static fitcl_status try_settings(searcher *self, const fitcl_settings *wanted)
{
    fitcl_search *search = self->search;
    bool late = now(self) >= self->exploring_deadline;
    if (late || search->count == FITCL_MAX_TRIALS || was_tried(search, wanted))
        return FITCL_OK;
    fitcl_search_trial *trial = &search->trials[search->count];
    *trial = (fitcl_search_trial){.settings = *wanted};
    fitcl_status status = take_turn(self, trial);
    /* A value that is no candidate beside the others falls back, perhaps onto a known trial. */
    if (status || was_tried(search, &trial->settings))
        return status;
    if (!trial->rejected[0] &&
        trial->seconds * SMALLEST_GAIN < search->trials[search->winner].seconds)
        search->winner = search->count;
    search->count++;
    self->turns_taken++;
    return FITCL_OK;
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

/* Tries the candidates up to `reach` places from the leader's value, the nearest first. */
static fitcl_status vary_setting(searcher *self, size_t index, size_t reach)
{
    fitcl_settings base = self->search->trials[self->search->winner].settings;
    const fitcl_setting *setting = &base.items[index];
    size_t place = 0;
    while (place < setting->candidate_count && setting->candidates[place] != setting->value)
        place++;
    fitcl_status status = FITCL_OK;
    for (size_t step = 2; step <= 2 * reach + 1 && !status; step++) {
        size_t other = step % 2 ? place - step / 2 : place + step / 2; /* wraps below 0 */
        if (other >= setting->candidate_count)
            continue;
        fitcl_settings wanted = with_value(&base, index, setting->candidates[other], false);
        status = try_settings(self, &wanted);
        wanted = with_value(&base, index, setting->candidates[other], true);
        if (!status && step / 2 == 1)
            status = try_settings(self, &wanted);
    }
    return status;
}

/* Near values of every setting come before far values of any, in case time runs out. */
static fitcl_status explore(searcher *self)
{
    fitcl_search *search = self->search;
    size_t reach = 1;
    while (reach <= FITCL_MAX_CANDIDATES) {
        size_t leader = search->winner;
        for (size_t at = 0; at < search->trials[search->winner].settings.count; at++) {
            fitcl_status status = vary_setting(self, at, reach);
            if (status)
                return status;
        }
        reach = search->winner == leader ? 2 * reach : 1;
    }
    return FITCL_OK;
}

/* The trials that are due their next turn after `turns`. Gains count from the untuned one. */
static size_t list_racers(fitcl_search *search, size_t turns, fitcl_search_trial **racers)
{
    double margin = LAST_MARGIN + FIRST_MARGIN / (double)(turns * turns);
    double bound = search->trials[search->winner].seconds * (1 + margin);
    size_t count = 0, contenders = 0;
    for (size_t at = 0; at < search->count; at++) {
        fitcl_search_trial *trial = &search->trials[at];
        bool close = !trial->rejected[0] && trial->turn_count >= turns && trial->seconds <= bound;
        contenders += close;
        if ((close || at == 0) && trial->turn_count == turns)
            racers[count++] = trial;
    }
    return contenders > 1 || turns < FEWEST_TURNS ? count : 0;
}

static fitcl_status race(searcher *self)
{
    fitcl_search_trial *racers[FITCL_MAX_TRIALS];
    for (size_t turns = 1; turns < FITCL_MAX_TURNS && self->search->count > 1; turns++) {
        size_t count = list_racers(self->search, turns, racers);
        for (size_t at = 0; at < count; at++) {
            if (now(self) >= self->racing_deadline) {
                if (self->search->trials[self->search->winner].rejected[0])
                    find_leader(self->search, turns);
                return FITCL_OK;
            }
            /* Back and forth, so that a drifting machine favours nobody. */
            fitcl_status status = take_turn(self, racers[turns % 2 ? count - 1 - at : at]);
            if (status)
                return status;
            self->turns_taken++;
        }
        if (count)
            find_leader(self->search, turns + 1);
    }
    return FITCL_OK;
}

/*
 * A race may crown a trial whose neighbours are untried, or show that the leader which others were
 * dropped for had been lucky. So both go on until neither has a turn to give.
 */
static fitcl_status explore_and_race(searcher *self)
{
    fitcl_status status = FITCL_OK;
    for (size_t before = 0; !status && before < self->turns_taken;) {
        before = self->turns_taken;
        status = explore(self);
        if (!status)
            status = race(self);
    }
    return status;
}

fitcl_status fitcl_search_run(fitcl_search *search, const fitcl_tunable *tunable,
                              const fitcl_settings *earlier, double seconds, fitcl_error *error)
{
    searcher self = {.search = search, .tunable = tunable, .exploring_deadline = INFINITY};
    double start = now(&self);
    search->count = search->winner = 0;
    fitcl_settings settings = {0};
    fitcl_status status = try_settings(&self, &settings);
    if (!status)
        status = try_settings(&self, earlier);
    self.exploring_deadline = start + EXPLORING_SHARE * seconds;
    self.racing_deadline = start + seconds;
    if (!status)
        status = explore_and_race(&self);
    if (!status)
        status = tunable->apply(tunable->user, &search->trials[search->winner].settings, &settings,
                                &self.error);
    return status ? fitcl_error_pass(error, &self.error) : FITCL_OK;
}
