/* The 0/1 knapsack problem. cl/problems/knapsack.cl describes the layout of its items. */
#include "base/checked.h"
#include "problems/instances.h"
#include "problems/stage.h"

#include "knapsack.cl.h"

#include <stdlib.h>

enum { DIGIT_BITS = 12, CPU_TEAM = 4, GPU_LANES = 32 };

static fitcl_status open_knapsack(problem *self, fitcl_error *error)
{
    input_file file;
    fitcl_status status = problem_read_instance(self, sizeof(knapsack_instance), &file, error);
    knapsack_instance *instance = self->state;
    if (!status)
        status = knapsack_parse(&file, fitcl_max(self->request.index, 1), instance, error);
    input_free(&file);
    if (status)
        return status;
    if (!self->request.index && instance->instances > 1)
        problem_note(self, "%s holds %zu instances; using the first, as --index chooses no other",
                     self->request.instance, instance->instances);

    self->genome = GENOME_BITS;
    self->gene_type = FITCL_BIT;
    self->genes = instance->items;
    self->maximize = true;
    self->constrained = true;
    self->constraint_limit = instance->capacity;
    double numbers[] = {instance->capacity, instance->value_scale, instance->weight_scale};
    problem_fingerprint(self, numbers, sizeof numbers);
    problem_fingerprint(self, instance->values, instance->items * sizeof *instance->values);
    problem_fingerprint(self, instance->weights, instance->items * sizeof *instance->weights);
    return FITCL_OK;
}

static size_t count_digits(const knapsack_instance *instance)
{
    int64_t all = 0;
    for (size_t i = 0; i < instance->items; i++)
        all |= instance->values[i] | instance->weights[i];
    size_t digits = 1;
    while ((all >>= DIGIT_BITS) != 0)
        digits++;
    return digits;
}

/* A digit of the item's value in the low half, and that of its weight in the high half. */
static uint32_t digit_pair(const knapsack_instance *instance, size_t item, size_t digit)
{
    if (item >= instance->items)
        return 0;
    uint32_t mask = (1U << DIGIT_BITS) - 1;
    return ((uint32_t)(instance->values[item] >> digit * DIGIT_BITS) & mask) |
           ((uint32_t)(instance->weights[item] >> digit * DIGIT_BITS) & mask) << 16;
}

static void fill_factors(const knapsack_instance *instance, size_t digits, size_t lanes,
                         uint32_t *factors)
{
    for (size_t digit = 0; digit < digits; digit++)
        for (size_t first = 0; first < instance->items; first += 32 * lanes)
            for (size_t bit = 0; bit < 32; bit++)
                for (size_t lane = 0; lane < lanes; lane++) {
                    size_t item = first + 32 * lane + bit;
                    uint32_t below = bit % 16 == 0 ? 0 : digit_pair(instance, item - 1, digit);
                    *factors++ = digit_pair(instance, item, digit) - 2 * below;
                }
}

static fitcl_status specialize_knapsack(fitcl_target *target, void *user, fitcl_error *error)
{
    const knapsack_instance *instance = problem_knapsack(user);
    const fitcl_device_info *device = fitcl_target_device(target);
    bool real = instance->value_scale != 1 || instance->weight_scale != 1;
    if (real && !device->fp64)
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                          "the totals of real items need fp64, which the device lacks");
    fitcl_type score = real ? FITCL_F64 : FITCL_I64;
    const double real_scales[] = {instance->value_scale, instance->weight_scale};
    const int64_t whole_scales[] = {1, 1};

    size_t words = fitcl_divide_up(instance->items, 32), digits = count_digits(instance);
    size_t group = problem_group_size(target, words / 2);
    size_t lanes = group ? GPU_LANES : device->float_lanes >= 16 ? 16 : 8;
    size_t factor_count = digits * 32 * fitcl_round_up(words, lanes);
    uint32_t *factors = malloc(factor_count * sizeof *factors);
    if (!factors)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the items");
    fill_factors(instance, digits, lanes, factors);

    fitcl_work work = problem_work(group, group ? 1 : CPU_TEAM, 0);
    fitcl_stage stage = {
        .kernel = "knapsack",
        .source = knapsack_cl,
        .path = "knapsack.cl",
        .defines = FITCL_DEFINES(
            {.name = "DIGIT_BITS", .value = DIGIT_BITS}, {.name = "LANES", .value = (int64_t)lanes},
            {.name = "TEAM", .value = CPU_TEAM}, {.name = "GROUP", .value = (int64_t)group},
            {.name = "SCORE", .text = fitcl_type_kernel_name(score)}),
        .work = &work,
        .arguments = FITCL_ARGUMENTS(
            FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("stride", FITCL_GENOME_STRIDE),
            FITCL_ARG("count", FITCL_COUNT),
            FITCL_ARG("words", FITCL_SCALAR, .number = (double)words),
            FITCL_ARG("factors", FITCL_DATA, .type = FITCL_U32, .values = factors,
                      .size.fixed = factor_count),
            FITCL_ARG("digits", FITCL_SCALAR, .number = (double)digits),
            FITCL_ARG("scales", FITCL_DATA, .type = score,
                      .values = real ? (const void *)real_scales : whole_scales, .size.fixed = 2),
            FITCL_ARG("scores", FITCL_RESULT, .type = score, .columns = 2)),
    };
    fitcl_status status = fitcl_target_build(target, FITCL_STAGES(stage), error);
    free(factors);
    return status;
}

static void close_knapsack(problem *self)
{
    if (self->state)
        knapsack_free(self->state);
    free(self->state);
}

const problem_kind knapsack_problem = {
    .name = "knapsack",
    .instance = "Pisinger (--index K)",
    .genome = "bits",
    .columns = "value, weight",
    .open = open_knapsack,
    .specialize = specialize_knapsack,
    .close = close_knapsack,
};

const knapsack_instance *problem_knapsack(const problem *self)
{
    return self->kind == &knapsack_problem ? self->state : NULL;
}
