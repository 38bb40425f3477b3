#include "scoring.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

fitcl_evaluator *evaluator_for(const fitcl_function *function, bool gpu)
{
    fitcl_error error;
    fitcl_evaluator *evaluator =
        fitcl_evaluator_from_function(FITCL_OPTIONS(.force_gpu_variant = gpu), function, &error);
    assert_ok(evaluator, error);
    return evaluator;
}

static void *room_for_scores(const fitcl_evaluator *evaluator, size_t count)
{
    const fitcl_statistics *shape = fitcl_evaluator_statistics(evaluator);
    return test_poisoned(count * shape->fitness_columns, fitcl_type_bytes(shape->fitness_type, 1));
}

void *scores_of(fitcl_evaluator *evaluator, const void *genomes, size_t count)
{
    void *scores = room_for_scores(evaluator, count);
    fitcl_error error;
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genomes = genomes, .count = count, .fitness = scores),
                              &error),
              error);
    return scores;
}

const char *assert_faults(fitcl_evaluator *evaluator, const void *genomes, size_t count,
                          const char *cause)
{
    static fitcl_error error;
    void *scores = room_for_scores(evaluator, count);
    fitcl_status status = fitcl_evaluate(
        evaluator, FITCL_BATCH(.genomes = genomes, .count = count, .fitness = scores), &error);
    free(scores);
    ck_assert_msg(status == FITCL_ERROR_FAULT, "no fault for \"%s\": %s", cause,
                  status ? error.message : "it scores");
    assert_contains(error.message, cause);
    return error.message;
}

bool runs_cpu_form(const fitcl_evaluator *evaluator)
{
    return !fitcl_evaluator_device_statistics(evaluator, 0)->device->gpu_variant;
}

void *score_once(const fitcl_function *function, bool gpu, const void *genomes, size_t count)
{
    fitcl_evaluator *evaluator = evaluator_for(function, gpu);
    void *scores = scores_of(evaluator, genomes, count);
    const fitcl_device_statistics *device = fitcl_evaluator_device_statistics(evaluator, 0);
    ck_assert_msg(!runs_cpu_form(evaluator) || function->lanes == 1 || device->lanes > 1, "%s",
                  device->reason);
    fitcl_evaluator_destroy(evaluator);
    return scores;
}

void *fenced_memory(size_t bytes)
{
    size_t page = (size_t)getpagesize(), open = (bytes / page + 1) * page;
    char *memory =
        mmap(NULL, open + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(memory != MAP_FAILED && mprotect(memory + open, page, PROT_NONE) == 0);
    return memory + open - bytes;
}

void *random_reals(fitcl_type type, size_t count, double low, double high)
{
    void *values = test_poisoned(count, fitcl_type_bytes(type, 1));
    uint64_t state = count;
    for (size_t i = 0; i < count; i++)
        set_real(values, type, i, seeded_uniform(&state, low, high));
    return values;
}

double real_at(const void *values, fitcl_type type, size_t index)
{
    return type == FITCL_F32 ? ((const float *)values)[index] : ((const double *)values)[index];
}

void set_real(void *values, fitcl_type type, size_t index, double value)
{
    if (type == FITCL_F32)
        ((float *)values)[index] = (float)value;
    else
        ((double *)values)[index] = value;
}

void assert_same_reals(const void *values, const void *expected, fitcl_type type, size_t count,
                       size_t columns)
{
    for (size_t i = 0; i < count * columns; i++) {
        double a = real_at(values, type, i), b = real_at(expected, type, i);
        if (!(a == b && !signbit(a) == !signbit(b)) && !(isnan(a) && isnan(b)))
            ck_abort_msg("individual %zu, column %zu: %a and %a", i / columns, i % columns, a, b);
    }
}
