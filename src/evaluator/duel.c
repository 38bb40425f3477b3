#include "evaluator/duel.h"

#include "base/clock.h"
#include "base/element.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TURNS = 7, MOST_THOROUGH_TURNS = 15, DECISIVE_LEAD = 4 };
/* A smaller gain is noise, and not worth a change. */
static const double SMALLEST_GAIN = 1.03, SMALLEST_THOROUGH_GAIN = 1.015, CLEAR_GAIN = 2;
/* A thorough turn repeats the batch for so long. */
static const double THOROUGH_TURN = 0.01;
/* A run may take the first longer by chance, and one that takes the second is hardly affected. */
static const double JITTER = 1e-3, LONG_RUN = 0.1;

bool fitcl_duel_open(fitcl_duel *self, fitcl_evaluator *evaluator, const fitcl_batch *batch)
{
    const fitcl_statistics *shape = &evaluator->statistics;
    const size_t bytes = fitcl_type_bytes(shape->fitness_type, shape->fitness_columns);
    *self = (fitcl_duel){.evaluator = evaluator,
                         .batch = *batch,
                         .scores = {calloc(batch->count, bytes), calloc(batch->count, bytes)},
                         .started = fitcl_now(),
                         .cancellations = evaluator->schedule.cancellations,
                         .hopeless = CLEAR_GAIN,
                         .deadline = INFINITY,
                         .seconds = {INFINITY, INFINITY}};
    self->batch.scores = (fitcl_array){0};
    self->batch.fitness_stride = 0;
    self->batch.fitness_type = FITCL_TYPE_DEFAULT;
    self->batch.fitness_buffer = NULL;
    self->batch.outputs = (fitcl_outputs){0};
    return self->scores[0] && self->scores[1];
}

bool fitcl_duel_is_over(fitcl_duel *self)
{
    /* During a build or between two runs, no job is in flight to take a cancellation. */
    if (!self->is_fatal && self->cancellations != self->evaluator->schedule.cancellations) {
        self->is_fatal = true;
        fitcl_fail(&self->failure, FITCL_ERROR_CANCELLED, "the batch was cancelled");
    }
    return self->is_fatal || fitcl_now() >= self->deadline;
}

fitcl_status fitcl_duel_close(fitcl_duel *self, fitcl_error *error)
{
    free(self->scores[0]);
    free(self->scores[1]);
    return fitcl_duel_is_over(self) && self->is_fatal ? fitcl_error_pass(error, &self->failure)
                                                      : FITCL_OK;
}

/* Scores the first `count` individuals, and returns the seconds. */
static double time_run(fitcl_duel *self, bool is_rival, size_t count)
{
    fitcl_batch batch = self->batch;
    batch.fitness = self->scores[is_rival];
    *(batch.indices ? &batch.index_count : &batch.count) = count;
    const fitcl_job_options options = {.batch = &batch,
                                       .pipeline = self->pipelines[is_rival],
                                       .is_quiet = true,
                                       .is_raw = !self->is_thorough};
    const clock_t spent = clock();
    const double start = fitcl_now();
    self->failure.status = fitcl_job_run(self->evaluator, options, &self->failure);
    const double seconds = fitcl_now() - start;
    self->efforts[is_rival] = fmin(self->efforts[is_rival], (double)(clock() - spent));
    return seconds;
}

/* The first run of a new pipeline allocates, and may compile for its group size. */
static void build_for_turn(fitcl_duel *self, bool is_rival, size_t count)
{
    self->failure.status =
        fitcl_worker_build(self->builder, self->settings[is_rival], NULL, &self->failure);
    if (self->failure.status)
        return;
    self->pipelines[is_rival] = self->builder->pipeline;
    self->pipelines[!is_rival] = NULL;
    time_run(self, is_rival, count);
}

/* Its fastest run, since a disturbance only ever slows one. Infinite if it fails or is too late. */
static double take_turn(fitcl_duel *self, bool is_rival, size_t count)
{
    if (fitcl_duel_is_over(self) || self->failure.status)
        return INFINITY;
    const size_t devices = fitcl_workers_in_use(self->evaluator);
    if (self->builder && !self->pipelines[is_rival])
        build_for_turn(self, is_rival, count);
    double least = INFINITY;
    const double end = fitcl_now() + THOROUGH_TURN;
    while (!self->failure.status && (isinf(least) || (self->is_thorough && fitcl_now() < end)))
        least = fmin(least, time_run(self, is_rival, count));
    self->seconds[is_rival] = fmin(self->seconds[is_rival], least);
    self->is_fatal = self->failure.status == FITCL_ERROR_CANCELLED ||
                     (self->failure.status && fitcl_workers_in_use(self->evaluator) < devices);
    return self->failure.status ? INFINITY : least;
}

/* The two take turns, so that a change in the machine's load meets both. */
static fitcl_verdict take_turns(fitcl_duel *self, size_t count)
{
    const double smallest = self->is_thorough ? SMALLEST_THOROUGH_GAIN : SMALLEST_GAIN;
    const int turns = self->is_thorough                 ? MOST_THOROUGH_TURNS
                      : self->seconds[false] > LONG_RUN ? 1
                                                        : MOST_TURNS;
    int lead = 0;
    for (int turn = 0; turn < turns && abs(lead) < DECISIVE_LEAD; turn++) {
        const double own = take_turn(self, false, count), rival = take_turn(self, true, count);
        if (isinf(rival))
            break;
        const double gain = own / rival;
        lead += (gain > smallest ? 1 : -1) + (gain > CLEAR_GAIN) - (gain < 1 / CLEAR_GAIN);
    }
    return lead > 0 && !self->failure.status ? FITCL_YIELDS : FITCL_HOLDS;
}

/* The first of these individuals whose two scores differ, NaNs aside; SIZE_MAX if none do. */
static size_t find_difference(const fitcl_duel *self, size_t count)
{
    const fitcl_type type = self->evaluator->statistics.fitness_type;
    const size_t columns = self->evaluator->statistics.fitness_columns,
                 width = fitcl_type_bytes(type, 1);
    char *const *scores = self->scores;
    for (size_t position = 0; position < count; position++) {
        const size_t individual = self->batch.indices ? self->batch.indices[position] : position;
        for (size_t i = individual * columns; i < (individual + 1) * columns; i++)
            if (memcmp(scores[0] + i * width, scores[1] + i * width, width) != 0 &&
                !(isnan(fitcl_element_value(type, scores[0], i)) &&
                  isnan(fitcl_element_value(type, scores[1], i))))
                return individual;
    }
    return SIZE_MAX;
}

/* Gives the one in use its first turn. False if that fails or is too late. */
static bool begin(fitcl_duel *self, fitcl_pipeline *own, fitcl_pipeline *rival)
{
    self->pipelines[false] = own, self->pipelines[true] = rival;
    self->efforts[false] = self->efforts[true] = INFINITY;
    self->seconds[false] = self->seconds[true] = INFINITY;
    if (!self->is_fatal)
        self->failure.status = FITCL_OK;
    return isfinite(take_turn(self, false, fitcl_batch_length(&self->batch)));
}

double fitcl_duel_time(fitcl_duel *self, fitcl_pipeline *own)
{
    if (begin(self, own, NULL))
        take_turn(self, false, fitcl_batch_length(&self->batch));
    return self->failure.status ? INFINITY : self->seconds[false];
}

fitcl_verdict fitcl_duel_hold(fitcl_duel *self, fitcl_pipeline *own, fitcl_pipeline *rival,
                              int shift)
{
    const size_t count = fitcl_batch_length(&self->batch);
    if (!begin(self, own, rival))
        return FITCL_UNDECIDED;
    for (double before = INFINITY, seconds = INFINITY; shift >= 0; shift -= 3, before = seconds) {
        const size_t part = count >> shift;
        bool is_slow = part;
        /* The first try may compile. */
        for (int tries = 0; tries < 2 && is_slow; tries++) {
            seconds = take_turn(self, true, part);
            /* Each further individual costs at least as much as the last that were added. */
            const double rest = fmax(seconds - before - JITTER, 0) * (double)((1 << shift) - 1);
            is_slow = seconds + rest > self->hopeless * self->seconds[false];
        }
        if (self->failure.status)
            return self->is_fatal                              ? FITCL_UNDECIDED
                   : self->failure.status == FITCL_ERROR_FAULT ? FITCL_DIFFERS
                                                               : FITCL_HOLDS;
        if (part && isinf(self->seconds[true]))
            return FITCL_UNDECIDED;
        if ((self->odd = find_difference(self, part)) != SIZE_MAX)
            return FITCL_DIFFERS;
        if (is_slow)
            return FITCL_HOLDS;
    }
    return take_turns(self, count);
}
