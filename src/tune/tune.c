#include "base/clock.h"
#include "base/error.h"
#include "base/versioned.h"
#include "evaluator/evaluator.h"
#include "evaluator/tuning.h"
#include "tune/search.h"

#include <fitcl/opencl.h>
#include <fitcl/tune.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SECONDS = 20, MOST_RUNS = 255, POISON = 0xa5 };

/* A turn repeats the batch for this long. */
static const double TURN_SECONDS = 0.03;

typedef struct tuner {
    fitcl_evaluator *evaluator;
    fitcl_tuning tuning;
    fitcl_probe probe; /* its first scores are the untuned ones */
    size_t device;
    bool has_untuned_fitness;
    fitcl_search search;
} tuner;

static fitcl_status apply(void *user, const fitcl_settings *wanted, fitcl_settings *offered,
                          fitcl_error *error)
{
    tuner *self = user;
    fitcl_status status = fitcl_settings_apply(self->evaluator, self->device, wanted, error);
    if (!status)
        *offered = *fitcl_settings_offered(self->evaluator, self->device);
    return status;
}

static fitcl_status score(tuner *self, bool is_second, fitcl_error *error)
{
    return fitcl_probe_score(&self->probe, is_second,
                             self->evaluator->workers[self->device].pipeline,
                             fitcl_batch_length(&self->probe.batch), error);
}

/* Also the warm-up, in which a runtime may compile for the group size and buffers are made. */
static fitcl_status check_scores(tuner *self, fitcl_error *error)
{
    fitcl_probe *probe = &self->probe;
    const bool compares = self->has_untuned_fitness;
    memset(probe->scores[compares], POISON, probe->score_bytes);
    fitcl_status status = score(self, compares, error);
    self->has_untuned_fitness = true;
    if (!status && compares &&
        fitcl_probe_difference(probe, fitcl_batch_length(&probe->batch)) != SIZE_MAX)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "the scores differ from the first untuned run's");
    return status;
}

static fitcl_status measure(void *user, double *seconds, fitcl_error *error)
{
    tuner *self = user;
    fitcl_status status = check_scores(self, error);
    if (status)
        return status;
    double runs[MOST_RUNS];
    size_t count = 0;
    double last = fitcl_now(), end = last + TURN_SECONDS;
    do {
        status = score(self, true, error);
        double finish = fitcl_now();
        runs[count++] = finish - last;
        last = finish;
    } while (!status && count < MOST_RUNS && last < end);
    *seconds = fitcl_typical_seconds(runs, count);
    return status;
}

static double read_clock(void *user)
{
    (void)user;
    return fitcl_now();
}

static void report_trials(const tuner *self, bool remembered)
{
    for (size_t at = 0; at < self->search.count; at++) {
        const fitcl_search_trial *tried = &self->search.trials[at];
        char text[FITCL_MAX_SETTINGS * (sizeof tried->settings.items[0].name + 24)] = "";
        size_t length = 0;
        for (size_t index = 0; index < tried->settings.count; index++) {
            const fitcl_setting *setting = &tried->settings.items[index];
            length +=
                (size_t)snprintf(text + length, sizeof text - length, "%s%s=%s", index ? " " : "",
                                 setting->name, fitcl_setting_format(setting, setting->value).text);
        }
        bool winner = at == self->search.winner;
        fitcl_trial trial = {
            .struct_size = sizeof trial,
            .device = fitcl_evaluator_device_statistics(self->evaluator, self->device)->device,
            .settings = text,
            .rejected = tried->rejected[0] ? tried->rejected : NULL,
            .seconds = tried->seconds,
            .untuned = at == 0,
            .winner = winner,
            .remembered = winner && remembered};
        self->tuning.report(&trial, self->tuning.user);
    }
}

static fitcl_status tune_device(tuner *self, double seconds, fitcl_error *error)
{
    fitcl_settings_suit(self->evaluator, self->device, &self->probe.batch);
    fitcl_settings earlier = *fitcl_settings_offered(self->evaluator, self->device);
    fitcl_tunable tunable = {apply, measure, read_clock, self};
    self->has_untuned_fitness = false;
    fitcl_status status = fitcl_search_run(&self->search, &tunable, &earlier, seconds, error);
    if (status) {
        fitcl_settings_apply(self->evaluator, self->device, &earlier, NULL);
        return status;
    }
    bool remembered = fitcl_settings_remember(self->evaluator, self->device);
    if (self->tuning.report)
        report_trials(self, remembered);
    return FITCL_OK;
}

/* A device that is left out, or that belongs to another rank, has no queue here. */
static size_t tunable_devices(fitcl_evaluator *evaluator, size_t first, size_t end)
{
    size_t count = 0;
    for (size_t device = first; device < end; device++)
        count += fitcl_evaluator_queue(evaluator, device) != NULL;
    return count;
}

/* A device that needs less than its share of the time leaves the rest to those after it. */
static fitcl_status tune_devices(tuner *self, fitcl_error *error)
{
    double deadline = fitcl_now() + self->tuning.seconds;
    size_t end = fitcl_evaluator_statistics(self->evaluator)->devices;
    if (!tunable_devices(self->evaluator, 0, end))
        return fitcl_fail(error, FITCL_ERROR_NO_DEVICE, "no device is left to tune");
    fitcl_status status = FITCL_OK;
    for (; self->device < end && !status; self->device++) {
        size_t remaining = tunable_devices(self->evaluator, self->device, end);
        if (fitcl_evaluator_queue(self->evaluator, self->device))
            status = tune_device(self, (deadline - fitcl_now()) / (double)remaining, error);
    }
    return status;
}

static fitcl_status read_request(tuner *self, const fitcl_batch *batch, const fitcl_tuning *tuning,
                                 fitcl_error *error)
{
    fitcl_batch given;
    fitcl_status status = FITCL_STRUCT_READ(&given, batch, "fitcl_batch", error);
    if (status || (status = FITCL_STRUCT_READ(&self->tuning, tuning, "fitcl_tuning", error)))
        return status;
    if (isnan(self->tuning.seconds) || self->tuning.seconds < 0)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "tuning.seconds is %g; it must be positive, or 0 for the default",
                          self->tuning.seconds);
    if (self->tuning.seconds == 0)
        self->tuning.seconds = DEFAULT_SECONDS;
    if (!given.count || !fitcl_batch_length(&given))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "tuning needs a batch with individuals, like those of a real run");
    if (given.count > UINT32_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "the batch has %zu individuals; the most is 2^32 - 1", given.count);
    return fitcl_probe_open(&self->probe, self->evaluator, &given) ? FITCL_OK
                                                                   : fitcl_fail_memory(error);
}

fitcl_status fitcl_tune(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                        const fitcl_tuning *tuning, fitcl_error *error)
{
    if (!evaluator)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "there is no evaluator to tune");
    tuner *self = calloc(1, sizeof *self);
    if (!self)
        return fitcl_fail_memory(error);
    self->evaluator = evaluator;
    fitcl_status status = read_request(self, batch, tuning, error);
    if (!status)
        status = tune_devices(self, error);
    fitcl_probe_close(&self->probe);
    free(self);
    return status;
}
