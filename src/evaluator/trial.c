/*
 * Choosing by timing, among a device's forms and among the places for a batch. Each choice is a
 * duel between the way in use and a rival, which score the caller's next batch in turns and must
 * give the same bits. The time that batches have taken is the credit that pays for building and
 * timing rivals, so a short job never waits for one.
 */
#include "base/checked.h"
#include "base/clock.h"
#include "base/versioned.h"
#include "evaluator/evaluator.h"
#include "evaluator/tuning.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_TURNS = 7,
    DECISIVE_LEAD = 4,
    USUAL_RUNS = 10, /* of a duel */
    /*
     * A place's outcome changes with the data, the genomes and the machine's load. Its next duel
     * comes after the time of so many turns, and so the sooner the slower the batches have become.
     */
    TURNS_BETWEEN = 1024,
    TURNS_TRUSTING_CACHE = 128,
    LONGEST_TURN = 64, /* in batches, as far as that delays the next duel */
    SMALLEST_SAMPLE = 512,
};
static const double SMALLEST_GAIN = 1.03, CLEAR_GAIN = 2;
/* On a CPU, a batch that is shorter than this mostly times the start of its threads. */
static const double SMALL_BATCH = 4e-4, SAMPLE_SECONDS = 0.01;
/* A run may take the first longer by chance, and one that takes the second is hardly affected. */
static const double JITTER = 1e-3, LONG_RUN = 0.1;
/* A rival that has won before is in the cache. */
static const double CACHED_BUILD = 0.02, SHORTEST_BUILD = 0.25;
/*
 * On a machine that stalls, who finishes first is chance, and a form is kept for good. So it must
 * not need more than so many times the processor time, which a stall does not change.
 */
static const double MOST_EFFORT = 1.5;

typedef enum verdict { UNDECIDED, HOLDS, YIELDS, DIFFERS } verdict;

typedef struct duel {
    fitcl_probe probe;
    double started;
    fitcl_pipeline *ways[2];       /* the one in use, and the rival */
    double efforts[2], seconds[2]; /* the least of each */
    fitcl_error failure;           /* of the last run */
    bool is_fatal;                 /* that failure is the caller's, since it would not come again */
    unsigned cancellations;        /* the schedule's, when the duels began */
    size_t odd;                    /* the individual whose scores differ */
} duel;

static duel begin_duels(const fitcl_evaluator *evaluator)
{
    return (duel){.probe.is_trial = true,
                  .seconds = {INFINITY, INFINITY},
                  .started = fitcl_now(),
                  .cancellations = evaluator->schedule.cancellations};
}

/* During a build or between two runs, no job is in flight to take a cancellation. */
static void heed_cancellation(duel *self)
{
    if (self->is_fatal || self->cancellations == self->probe.evaluator->schedule.cancellations)
        return;
    self->is_fatal = true;
    fitcl_fail(&self->failure, FITCL_ERROR_CANCELLED, "the batch was cancelled");
}

static fitcl_status end_duels(duel *self, fitcl_error *error)
{
    heed_cancellation(self);
    self->probe.evaluator->credit -= fitcl_now() - self->started;
    fitcl_probe_close(&self->probe);
    return self->is_fatal ? fitcl_error_pass(error, &self->failure) : FITCL_OK;
}

/* Infinite after a failure. */
static double time_run(duel *self, bool is_rival, size_t count)
{
    fitcl_evaluator *evaluator = self->probe.evaluator;
    heed_cancellation(self);
    if (self->failure.status)
        return INFINITY;
    const size_t devices = fitcl_workers_in_use(evaluator);
    const clock_t spent = clock();
    const double start = fitcl_now();
    self->failure.status =
        fitcl_probe_score(&self->probe, is_rival, self->ways[is_rival], count, &self->failure);
    const double seconds = fitcl_now() - start;
    self->efforts[is_rival] = fmin(self->efforts[is_rival], (double)(clock() - spent));
    self->seconds[is_rival] = fmin(self->seconds[is_rival], seconds);
    self->is_fatal = self->failure.status == FITCL_ERROR_CANCELLED ||
                     (self->failure.status && fitcl_workers_in_use(evaluator) < devices);
    return self->failure.status ? INFINITY : seconds;
}

/* The two take turns, so that a change in the machine's load meets both. */
static verdict take_turns(duel *self, size_t count)
{
    const int turns = self->seconds[false] > LONG_RUN ? 1 : MOST_TURNS;
    int lead = 0;
    for (int turn = 0; turn < turns && abs(lead) < DECISIVE_LEAD; turn++) {
        const double own = time_run(self, false, count), gain = own / time_run(self, true, count);
        lead += (gain > SMALLEST_GAIN ? 1 : -1) + (gain > CLEAR_GAIN) - (gain < 1 / CLEAR_GAIN);
    }
    return lead > 0 && !self->failure.status ? YIELDS : HOLDS;
}

/*
 * A rival that may be far slower starts on 1 / 2^`shift` of the batch, and has lost once its parts
 * show that the whole would take it far longer than the other. It gets two tries at each, since one
 * may compile.
 */
static verdict hold_duel(duel *self, fitcl_pipeline *own, fitcl_pipeline *rival, int shift)
{
    const size_t count = fitcl_batch_length(&self->probe.batch);
    self->ways[false] = own, self->ways[true] = rival;
    self->efforts[false] = self->efforts[true] = INFINITY;
    self->seconds[false] = self->seconds[true] = INFINITY;
    self->failure.status = FITCL_OK;
    time_run(self, false, count);
    if (self->failure.status)
        return UNDECIDED;
    for (double before = INFINITY, seconds = INFINITY; shift >= 0; shift -= 3, before = seconds) {
        const size_t part = count >> shift;
        bool is_slow = part;
        for (int tries = 0; tries < 2 && is_slow; tries++) {
            seconds = time_run(self, true, part);
            /* The rest of the batch costs at least as much for each individual as the last added.
             */
            const double rest = fmax(seconds - before - JITTER, 0) * (double)((1 << shift) - 1);
            is_slow = seconds + rest > CLEAR_GAIN * self->seconds[false];
        }
        if (self->failure.status)
            return self->is_fatal                              ? UNDECIDED
                   : self->failure.status == FITCL_ERROR_FAULT ? DIFFERS
                                                               : HOLDS;
        if ((self->odd = fitcl_probe_difference(&self->probe, part)) != SIZE_MAX)
            return DIFFERS;
        if (is_slow)
            return HOLDS;
    }
    return take_turns(self, count);
}

static void warn(const duel *self, const char *ways, const char *remedy)
{
    char how[sizeof self->failure.message + 40];
    if (self->failure.status)
        snprintf(how, sizeof how, "only one fails: %s", self->failure.message);
    else
        snprintf(how, sizeof how, "individual %zu gets different scores", self->odd);
    fitcl_log(&self->probe.evaluator->logger, FITCL_LOG_WARNING,
              "with %s, %s. Either the fitness does something undefined, such as reading memory "
              "that it has not written, or fitcl or the driver has a fault. %s from now on",
              ways, how, remedy);
}

static double price_of_build(const fitcl_evaluator *evaluator)
{
    return fmax(evaluator->choices.build_seconds, SHORTEST_BUILD);
}

/* ---- Forms ---- */

static void keep_plainest(const duel *self, fitcl_worker *worker, const fitcl_setting *rival)
{
    const fitcl_setting *own = fitcl_settings_find(&worker->pipeline->settings, rival->name);
    char ways[200];
    snprintf(ways, sizeof ways, "%s = %s and %s", own->name,
             fitcl_setting_format(own, own->value).text,
             fitcl_setting_format(own, rival->value).text);
    warn(self, ways, "The device keeps to the plainest form");
    /* A plainer form offers settings of its own. */
    fitcl_settings plainest = {0};
    while (fitcl_settings_merge(&plainest, &worker->pipeline->plainest) &&
           !fitcl_worker_build(worker, &plainest, NULL, NULL))
        worker->keeps_plainest = true;
    fitcl_settings_remember(worker->evaluator, worker->index);
}

/* `wanted` gathers the winners. Returns whether to go on with the next rival. */
static bool try_form(duel *self, fitcl_worker *worker, fitcl_settings *wanted,
                     const fitcl_setting *setting)
{
    const fitcl_setting *offered = fitcl_settings_find(&worker->pipeline->settings, setting->name);
    if (!offered || !fitcl_setting_offers(offered, setting->value) ||
        offered->value == setting->value)
        return true;
    fitcl_log(&worker->evaluator->logger, FITCL_LOG_DEBUG, "timing another %s", setting->name);
    fitcl_settings tried = {{*setting}, 1};
    fitcl_settings_merge(&tried, wanted);
    fitcl_pipeline *built;
    if (fitcl_worker_propose(worker, &worker->port, &tried, NULL, &built, NULL))
        return true;
    const verdict outcome = hold_duel(self, worker->pipeline, built, 0);
    if (outcome == YIELDS && self->efforts[true] <= MOST_EFFORT * self->efforts[false] &&
        fitcl_worker_prefer(worker, built))
        *wanted = tried;
    else
        fitcl_pipeline_discard(built);
    if (outcome == DIFFERS)
        keep_plainest(self, worker, setting);
    return (outcome == HOLDS || outcome == YIELDS) && !self->is_fatal;
}

static bool has_doubts(const fitcl_worker *worker)
{
    /* A limit on a GPU's memory leaves no room for a rival. */
    return fitcl_worker_in_use(worker) && !worker->sizes[worker->size_class].is_settled &&
           !worker->keeps_plainest && worker->pipeline->rivals.count &&
           !worker->pipeline->has_effects && !worker->evaluator->delegate &&
           !(worker->pipeline->size_classes && worker->port.memory_limit);
}

bool fitcl_worker_is_due_for_trial(const fitcl_worker *worker)
{
    return has_doubts(worker) &&
           worker->evaluator->credit >=
               (double)worker->pipeline->rivals.count * price_of_build(worker->evaluator);
}

fitcl_status fitcl_worker_try_forms(fitcl_worker *worker, const fitcl_batch *sample,
                                    fitcl_error *error)
{
    duel self = begin_duels(worker->evaluator);
    bool goes_on = fitcl_probe_open(&self.probe, worker->evaluator, sample);
    /* A winner may bring doubts of its own. */
    fitcl_settings rivals = worker->pipeline->rivals, wanted = {0};
    for (size_t i = 0; goes_on && i < rivals.count; i++) {
        goes_on = try_form(&self, worker, &wanted, &rivals.items[i]);
        for (size_t k = 0; k < worker->pipeline->rivals.count; k++)
            fitcl_settings_add(&rivals, &worker->pipeline->rivals.items[k]);
    }
    if (goes_on)
        fitcl_settings_remember(worker->evaluator, worker->index);
    worker->sizes[worker->size_class].is_settled = true;
    return end_duels(&self, error);
}

static fitcl_status consider_forms(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                   fitcl_class_record *record, fitcl_error *error)
{
    if (evaluator->credit < price_of_build(evaluator) ||
        (batch->genome_buffer && evaluator->device_count > 1))
        return FITCL_OK;
    const size_t count = fitcl_batch_length(batch);
    fitcl_suit_workers(evaluator, count, batch->genome_buffer);
    bool is_settled = true;
    fitcl_status status = FITCL_OK;
    for (size_t i = 0; i < evaluator->worker_count && !status; i++) {
        fitcl_worker *worker = &evaluator->workers[i];
        if (!has_doubts(worker))
            continue;
        /* A GPU's choice holds for the size of its launches, and a CPU's for all sizes. */
        const size_t wanted =
            worker->pipeline->size_classes ? worker->launch_size
            : record->seconds < SMALL_BATCH || (batch->genome_buffer && worker->scorer.is_reserve)
                ? 0
                : fitcl_max(SMALLEST_SAMPLE,
                            (size_t)(SAMPLE_SECONDS / record->seconds * (double)count));
        fitcl_batch sample = *batch;
        *(sample.indices ? &sample.index_count : &sample.count) = fitcl_min(count, wanted);
        if (wanted && fitcl_worker_is_due_for_trial(worker))
            status = fitcl_worker_try_forms(worker, &sample, error);
        is_settled &= !wanted || !has_doubts(worker);
    }
    record->forms_due = is_settled ? record->spent + TURNS_BETWEEN * record->seconds : 0;
    return status;
}

/* ---- Places ---- */

static void try_place(duel *self, fitcl_place place, unsigned size_class, fitcl_pipeline *here)
{
    fitcl_evaluator *evaluator = self->probe.evaluator;
    const fitcl_batch *batch = &self->probe.batch;
    fitcl_pipeline *elsewhere = fitcl_choose_place(evaluator, batch, size_class, place);
    if (!elsewhere) {
        fitcl_suit_workers(evaluator, fitcl_batch_length(batch), false);
        /* Other ranks take no part. */
        elsewhere = evaluator->device_count == 1 ? evaluator->workers->pipeline : NULL;
    }
    fitcl_log(&evaluator->logger, FITCL_LOG_DEBUG, "timing %s", fitcl_place_name(place));
    const verdict outcome = fitcl_place_is_chosen(evaluator, place, size_class)
                                ? hold_duel(self, here, elsewhere, 9)
                                : hold_duel(self, elsewhere, here, 9);
    uint64_t *classes = evaluator->choices.classes;
    classes[place] ^= (uint64_t)(outcome == YIELDS) << size_class;
    for (fitcl_place each = 0; each < FITCL_PLACES && outcome == DIFFERS; each++) {
        classes[each] = 0;
        evaluator->is_barred[each] = true;
    }
    if (outcome == DIFFERS)
        warn(self, fitcl_place_name(place), "Batches keep to the evaluator's own devices");
    /* Where two are about as fast, later duels would keep writing the cache. */
    if (outcome == DIFFERS || (outcome == YIELDS && evaluator->classes[size_class].changes++ < 4))
        fitcl_choices_remember(evaluator);
}

static fitcl_status consider_place(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                                   fitcl_place place, unsigned size_class, fitcl_error *error)
{
    fitcl_class_record *record = &evaluator->classes[size_class];
    const bool is_chosen = fitcl_place_is_chosen(evaluator, place, size_class);
    const size_t count = fitcl_batch_length(batch);
    if (!fitcl_place_is_offered(evaluator, place, batch) ||
        (place == FITCL_IN_CALLER && !is_chosen && record->seconds > SMALL_BATCH))
        return FITCL_OK;
    const bool is_recalled = is_chosen && record->place_due[place] == 0;
    const int builds = !fitcl_place_pipeline(evaluator, FITCL_ON_CPU, count) +
                       (place != FITCL_ON_CPU && !fitcl_place_pipeline(evaluator, place, count));
    if (evaluator->credit <
        (is_recalled ? builds * CACHED_BUILD
                     : builds * price_of_build(evaluator) + USUAL_RUNS * record->seconds))
        return FITCL_OK;
    duel self = begin_duels(evaluator);
    fitcl_pipeline *way = fitcl_place_open(evaluator, place, count);
    if (fitcl_probe_open(&self.probe, evaluator, batch) && way && !is_recalled &&
        fitcl_place_is_offered(evaluator, place, batch))
        try_place(&self, place, size_class, way);
    /* Both of them may be far slower than a later place, which has the batches. */
    const double turn = self.seconds[false] + self.seconds[true];
    record->place_due[place] =
        record->spent + (is_recalled ? TURNS_TRUSTING_CACHE * record->seconds
                                     : TURNS_BETWEEN * fmin(turn, LONGEST_TURN * record->seconds));
    return end_duels(&self, error);
}

fitcl_status fitcl_hold_trials(fitcl_evaluator *evaluator, const fitcl_batch *given,
                               fitcl_place end, fitcl_error *error)
{
    fitcl_batch batch;
    if (fitcl_require_idle(evaluator, NULL) || FITCL_STRUCT_READ(&batch, given, "batch", NULL) ||
        !fitcl_batch_length(&batch) || evaluator->torn.status || !fitcl_workers_in_use(evaluator))
        return FITCL_OK;
    const unsigned size_class = fitcl_batch_class(evaluator, &batch);
    fitcl_class_record *record = &evaluator->classes[size_class];
    fitcl_status status = FITCL_OK;
    /* The first batch of a class tells what it takes. */
    for (fitcl_place place = 0; place < end && !status; place++)
        if (!evaluator->is_barred[place] && record->spent > record->place_due[place])
            status = consider_place(evaluator, &batch, place, size_class, error);
    return status || record->spent <= record->forms_due
               ? status
               : consider_forms(evaluator, &batch, record, error);
}
