#include "trial.h"

#include "seeded.h"

#include <stdlib.h>
#include <string.h>

enum { GENERATIONS = 3, MOST_DEVICES = 4, LEAST_MEMORY = 16 << 10 };

static subject drawn;
static results expected[GENERATIONS], found;

static fitcl_evaluator *create_on(size_t devices, fitcl_options options, fitcl_error *error)
{
    char selection[] = "0,1,2,3";
    selection[2 * devices - 1] = '\0';
    fitcl_devices *chosen = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = selection), error);
    options.devices = chosen;
    fitcl_evaluator *evaluator = chosen ? subject_evaluator(&drawn, options, error) : NULL;
    fitcl_devices_destroy(chosen);
    return evaluator;
}

static void advance_to(size_t turn)
{
    subject_advance(&drawn, drawn.seed % 1000 + turn);
}

static fitcl_status expect(fitcl_error *error)
{
    fitcl_evaluator *plain =
        drawn.is_function ? create_on(1, *FITCL_OPTIONS(.seed = 0), error) : NULL;
    fitcl_status status = drawn.is_function && !plain ? error->status : FITCL_OK;
    for (size_t turn = 0; turn < GENERATIONS && !status; turn++) {
        advance_to(turn);
        if (plain)
            status = subject_evaluate(&drawn, plain, &expected[turn], error);
        else
            subject_compute(&drawn, &expected[turn]);
    }
    fitcl_evaluator_destroy(plain);
    return status;
}

static fitcl_options draw_options(uint64_t state, double *weights)
{
    fitcl_options options = *FITCL_OPTIONS(.seed = 0);
    for (size_t i = 0; i < MOST_DEVICES; i++)
        weights[i] = seeded_uniform(&state, 0.2, 1);
    options.weights = seeded_below(&state, 2) ? weights : NULL;
    options.memory_limit = seeded_below(&state, 2) * (LEAST_MEMORY + seeded_below(&state, 40000));
    options.launch_seconds = seeded_below(&state, 3) ? 0 : 1e-7;
    options.force_staging = seeded_below(&state, 2);
    options.remove_duplicates = seeded_below(&state, 2) && !drawn.placed;
    return options;
}

static void note_coverage(const fitcl_evaluator *evaluator, trial_coverage *coverage)
{
    const fitcl_statistics *overall = fitcl_evaluator_statistics(evaluator);
    size_t busy = 0;
    for (size_t i = 0; i < overall->devices; i++)
        busy += fitcl_evaluator_device_statistics(evaluator, i)->individuals > 0;
    coverage->batches++;
    coverage->chunked += overall->chunks > 2 * busy;
    coverage->deduplicated += overall->evaluated < overall->individuals;
    coverage->on_several_devices += busy > 1;
    coverage->on_last_device +=
        fitcl_evaluator_device_statistics(evaluator, overall->devices - 1)->individuals > 0;
}

static fitcl_status compare(const trial *self, fitcl_evaluator *evaluator, fitcl_error *error)
{
    for (size_t turn = 0; turn < GENERATIONS; turn++) {
        advance_to(turn);
        fitcl_status status = subject_evaluate(&drawn, evaluator, &found, error);
        if (status)
            return status;
        const char *want = (const char *)&expected[turn], *got = (const char *)&found;
        for (size_t at = 0; at < sizeof found; at++)
            if (want[at] != got[at])
                return fitcl_fail(error, FITCL_ERROR_INVALID,
                                  "byte %zu of the results differs in batch %zu", at, turn);
        note_coverage(evaluator, self->coverage);
    }
    return FITCL_OK;
}

fitcl_status trial_run(const trial *self, fitcl_error *error)
{
    subject_draw(&drawn, self->seed);
    double weights[MOST_DEVICES];
    fitcl_evaluator *evaluator = NULL;
    if (!self->leads || !expect(error))
        evaluator = create_on(self->devices, draw_options(self->variant, weights), error);
    fitcl_status status = self->join  ? self->join(evaluator, error)
                          : evaluator ? FITCL_OK
                                      : error->status;
    if (!status && self->leads)
        status = compare(self, evaluator, error);
    fitcl_evaluator_destroy(evaluator);
    if (status)
        fitcl_fail(error, status, "seed %llu, variant %llu, %zu devices: %.900s",
                   (unsigned long long)self->seed, (unsigned long long)self->variant, self->devices,
                   error->message);
    return status;
}
