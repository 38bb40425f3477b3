#include "base/clock.h"
#include "base/error.h"
#include "base/versioned.h"
#include "tune/search.h"

#include <fitcl/tune.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_SECONDS = 20 };

static void report_trials(const fitcl_search *search, const fitcl_tuning *tuning, bool remembered)
{
    for (size_t at = 0; at < search->count; at++) {
        const fitcl_search_trial *tried = &search->trials[at];
        char text[FITCL_MAX_SETTINGS * (sizeof tried->settings.items[0].name + 24)] = "";
        size_t length = 0;
        for (size_t index = 0; index < tried->settings.count; index++) {
            const fitcl_setting *setting = &tried->settings.items[index];
            length +=
                (size_t)snprintf(text + length, sizeof text - length, "%s%s=%s", index ? " " : "",
                                 setting->name, fitcl_setting_format(setting, setting->value).text);
        }
        bool winner = at == search->winner;
        fitcl_trial trial = {.struct_size = sizeof trial,
                             .device = search->worker->statistics.device,
                             .settings = text,
                             .rejected = tried->rejected[0] ? tried->rejected : NULL,
                             .seconds = tried->seconds,
                             .untuned = at == 0,
                             .winner = winner,
                             .remembered = winner && remembered};
        tuning->report(&trial, tuning->user);
    }
}

/* A device that needs less than its share of the time leaves the rest to those after it. */
static void tune_workers(fitcl_search *search, const fitcl_tuning *tuning)
{
    fitcl_duel *duel = &search->duel;
    const double deadline = fitcl_now() + tuning->seconds;
    size_t left = fitcl_workers_in_use(duel->evaluator);
    for (fitcl_worker *worker = duel->evaluator->workers; left && !duel->is_fatal; worker++) {
        if (!fitcl_worker_in_use(worker))
            continue;
        fitcl_worker_suit(worker, fitcl_batch_length(&duel->batch), duel->batch.genome_buffer);
        fitcl_search_run(search, worker, (deadline - fitcl_now()) / (double)left--);
        const bool remembered = !duel->is_fatal && fitcl_settings_remember(worker);
        if (!duel->is_fatal && tuning->report)
            report_trials(search, tuning, remembered);
    }
}

static fitcl_status check_request(const fitcl_batch *batch, fitcl_tuning *tuning,
                                  fitcl_error *error)
{
    if (isnan(tuning->seconds) || tuning->seconds < 0)
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "tuning.seconds is %g; it must be positive, or 0 for the default",
                          tuning->seconds);
    if (tuning->seconds == 0)
        tuning->seconds = DEFAULT_SECONDS;
    if (!batch->count || !fitcl_batch_length(batch))
        return fitcl_fail(error, FITCL_ERROR_INVALID,
                          "tuning needs a batch with individuals, like those of a real run");
    if (batch->count > UINT32_MAX)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "the batch has %zu individuals; the most is 2^32 - 1", batch->count);
    return FITCL_OK;
}

fitcl_status fitcl_tune(fitcl_evaluator *evaluator, const fitcl_batch *batch,
                        const fitcl_tuning *tuning, fitcl_error *error)
{
    if (!evaluator)
        return fitcl_fail(error, FITCL_ERROR_INVALID, "there is no evaluator to tune");
    fitcl_batch sample;
    fitcl_tuning wishes;
    fitcl_status status = FITCL_STRUCT_READ(&sample, batch, "fitcl_batch", error);
    if (status || (status = FITCL_STRUCT_READ(&wishes, tuning, "fitcl_tuning", error)) ||
        (status = check_request(&sample, &wishes, error)) ||
        (status = fitcl_require_idle(evaluator, error)))
        return status;
    if (!fitcl_workers_in_use(evaluator))
        return fitcl_fail(error, FITCL_ERROR_NO_DEVICE, "no device is left to tune");
    fitcl_search *search = calloc(1, sizeof *search);
    if (!search)
        return fitcl_fail_memory(error);
    const bool is_open = fitcl_duel_open(&search->duel, evaluator, &sample);
    if (is_open)
        tune_workers(search, &wishes);
    status = fitcl_duel_close(&search->duel, error);
    free(search);
    return is_open ? status : fitcl_fail_memory(error);
}
