/*
 * The duels that an evaluator holds by itself, on the caller's next batch: among a device's forms,
 * and among the places for a batch. The time that batches have taken is the credit that pays for
 * building and timing rivals, so a short job never waits for one.
 */
#include "base/checked.h"
#include "base/clock.h"
#include "base/versioned.h"
#include "evaluator/duel.h"

#include <math.h>
#include <stdio.h>

enum {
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
/* On a CPU, a batch that is shorter than this mostly times the start of its threads. */
static const double SMALL_BATCH = 4e-4, SAMPLE_SECONDS = 0.01;
/* A rival that has been built before is in the cache. */
static const double CACHED_BUILD = 0.02, SHORTEST_BUILD = 0.25;
/*
 * On a machine that stalls, who finishes first is chance, and a form is kept for good. So it must
 * not need more than so many times the processor time, which a stall does not change.
 */
static const double MOST_EFFORT = 1.5;

static fitcl_status pay_and_close(fitcl_duel *self, fitcl_error *error)
{
    self->evaluator->credit -= fitcl_now() - self->started;
    return fitcl_duel_close(self, error);
}

static void warn(const fitcl_duel *self, const char *rivals, const char *remedy)
{
    char how[sizeof self->failure.message + 40];
    if (self->failure.status)
        snprintf(how, sizeof how, "only one fails: %s", self->failure.message);
    else
        snprintf(how, sizeof how, "individual %zu gets different scores", self->odd);
    fitcl_log(&self->evaluator->logger, FITCL_LOG_WARNING,
              "with %s, %s. Either the fitness does something undefined, such as reading memory "
              "that it has not written, or fitcl or the driver has a fault. %s from now on",
              rivals, how, remedy);
}

static double price_of_build(const fitcl_evaluator *evaluator)
{
    return fmax(evaluator->choices.build_seconds, SHORTEST_BUILD);
}

/* ---- Forms ---- */

static void keep_plainest(const fitcl_duel *self, fitcl_worker *worker, const fitcl_setting *rival)
{
    const fitcl_setting *own = fitcl_settings_find(&worker->pipeline->settings, rival->name);
    char rivals[200];
    snprintf(rivals, sizeof rivals, "%s = %s and %s", own->name,
             fitcl_setting_format(own, own->value).text,
             fitcl_setting_format(own, rival->value).text);
    warn(self, rivals, "The device keeps to the plainest form");
    /* A plainer form offers settings of its own. */
    fitcl_settings plainest = {0};
    while (fitcl_settings_merge(&plainest, &worker->pipeline->plainest) &&
           !fitcl_worker_build(worker, &plainest, NULL, NULL))
        worker->keeps_plainest = true;
    fitcl_settings_remember(worker);
}

/* `wanted` gathers the winners. Returns whether to go on with the next rival. */
static bool try_form(fitcl_duel *self, fitcl_worker *worker, fitcl_settings *wanted,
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
    const fitcl_verdict verdict = fitcl_duel_hold(self, worker->pipeline, built, 0);
    if (verdict == FITCL_YIELDS && self->efforts[true] <= MOST_EFFORT * self->efforts[false] &&
        fitcl_worker_prefer(worker, built))
        *wanted = tried;
    else
        fitcl_pipeline_discard(built);
    if (verdict == FITCL_DIFFERS)
        keep_plainest(self, worker, setting);
    return (verdict == FITCL_HOLDS || verdict == FITCL_YIELDS) && !self->is_fatal;
}

static bool has_doubts(const fitcl_worker *worker)
{
    /* A limit on a GPU's memory leaves no room for a rival. */
    return fitcl_worker_in_use(worker) && !worker->sizes[worker->size_class].is_settled &&
           !worker->keeps_plainest && worker->pipeline->rivals.count &&
           !worker->pipeline->has_effects && !worker->evaluator->delegate &&
           !(worker->pipeline->size_classes && worker->port.memory_limit);
}

bool fitcl_worker_is_due_for_duel(const fitcl_worker *worker)
{
    return has_doubts(worker) &&
           worker->evaluator->credit >=
               (double)worker->pipeline->rivals.count * price_of_build(worker->evaluator);
}

fitcl_status fitcl_worker_try_forms(fitcl_worker *worker, const fitcl_batch *sample,
                                    fitcl_error *error)
{
    fitcl_duel self;
    bool goes_on = fitcl_duel_open(&self, worker->evaluator, sample);
    /* A winner may bring doubts of its own. */
    fitcl_settings rivals = worker->pipeline->rivals, wanted = {0};
    for (size_t i = 0; goes_on && i < rivals.count; i++) {
        goes_on = try_form(&self, worker, &wanted, &rivals.items[i]);
        for (size_t k = 0; k < worker->pipeline->rivals.count; k++)
            fitcl_settings_add(&rivals, &worker->pipeline->rivals.items[k]);
    }
    if (goes_on)
        fitcl_settings_remember(worker);
    worker->sizes[worker->size_class].is_settled = true;
    return pay_and_close(&self, error);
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
        if (wanted && fitcl_worker_is_due_for_duel(worker))
            status = fitcl_worker_try_forms(worker, &sample, error);
        is_settled &= !wanted || !has_doubts(worker);
    }
    record->forms_due = is_settled ? record->spent + TURNS_BETWEEN * record->seconds : 0;
    return status;
}

/* ---- Places ---- */

static void try_place(fitcl_duel *self, fitcl_place place, unsigned size_class,
                      fitcl_pipeline *here)
{
    fitcl_evaluator *evaluator = self->evaluator;
    const fitcl_batch *batch = &self->batch;
    fitcl_pipeline *elsewhere = fitcl_choose_place(evaluator, batch, size_class, place);
    if (!elsewhere) {
        fitcl_suit_workers(evaluator, fitcl_batch_length(batch), false);
        /* Other ranks take no part. */
        elsewhere = evaluator->device_count == 1 ? evaluator->workers->pipeline : NULL;
    }
    fitcl_log(&evaluator->logger, FITCL_LOG_DEBUG, "timing %s", fitcl_place_name(place));
    const fitcl_verdict verdict = fitcl_place_is_chosen(evaluator, place, size_class)
                                      ? fitcl_duel_hold(self, here, elsewhere, 9)
                                      : fitcl_duel_hold(self, elsewhere, here, 9);
    uint64_t *classes = evaluator->choices.classes;
    classes[place] ^= (uint64_t)(verdict == FITCL_YIELDS) << size_class;
    for (fitcl_place each = 0; each < FITCL_PLACES && verdict == FITCL_DIFFERS; each++) {
        classes[each] = 0;
        evaluator->is_barred[each] = true;
    }
    if (verdict == FITCL_DIFFERS)
        warn(self, fitcl_place_name(place), "Batches keep to the evaluator's own devices");
    /* Where two are about as fast, later duels would keep writing the cache. */
    if (verdict == FITCL_DIFFERS ||
        (verdict == FITCL_YIELDS && evaluator->classes[size_class].changes++ < 4))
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
    const double price = is_recalled || fitcl_place_is_cached(evaluator, place, count)
                             ? CACHED_BUILD
                             : price_of_build(evaluator);
    if (evaluator->credit < builds * price + (is_recalled ? 0 : USUAL_RUNS * record->seconds))
        return FITCL_OK;
    fitcl_duel self;
    const bool is_open = fitcl_duel_open(&self, evaluator, batch);
    fitcl_pipeline *here = fitcl_place_open(evaluator, place, count);
    if (is_open && here && !is_recalled && fitcl_place_is_offered(evaluator, place, batch))
        try_place(&self, place, size_class, here);
    /* Both of them may be far slower than a later place, which has the batches. */
    const double turn = self.seconds[false] + self.seconds[true];
    record->place_due[place] =
        record->spent + (is_recalled ? TURNS_TRUSTING_CACHE * record->seconds
                                     : TURNS_BETWEEN * fmin(turn, LONGEST_TURN * record->seconds));
    return pay_and_close(&self, error);
}

fitcl_status fitcl_hold_duels(fitcl_evaluator *evaluator, const fitcl_batch *given, fitcl_place end,
                              fitcl_error *error)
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
