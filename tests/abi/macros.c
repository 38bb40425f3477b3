/* Uses each public macro. scripts/check-headers compiles this as C and as C++; nothing runs it. */
#include <assert.h>

#ifdef __cplusplus
extern "C" { /* as callers often do with a C library */
#endif
#include <fitcl/fitcl.h>
#include <fitcl/opencl.h>
#ifdef __cplusplus
}
#endif

extern const struct person {
    float genes[4];
    double cost;
    int64_t length;
    uint8_t flags;
} * people;

static_assert(FITCL_TYPE_OF(people[0].genes[0]) == FITCL_F32, "a const element");
static_assert(FITCL_TYPE_OF(people->cost) == FITCL_F64, "a member");
static_assert(FITCL_TYPE_OF(people->length) == FITCL_I64, "a typedef");
static_assert(FITCL_TYPE_OF(people->flags) == FITCL_U8, "no promotion to int");
static_assert(FITCL_VERSION_NUMBER >= 100, "the first release");

void take(const void *value);

void use_arrays(fitcl_evaluator *evaluator, const float (*rows)[2][3], double **pointers,
                int *scores)
{
    FITCL_SCORE(evaluator, rows, 2, scores, NULL);
    FITCL_SCORE(evaluator, pointers, 2, scores, NULL);
    FITCL_SET_DATA(evaluator, "a", people, 2, NULL);
    take(FITCL_BATCH(.count = 2, .population = FITCL_MEMBER(people, genes),
                     .scores = FITCL_MEMBER(people, cost)));
    take(FITCL_DATA_SETS(FITCL_DATA_SET("a", rows, 1), FITCL_DATA_TABLE("b", scores, 2, 3)).items);
    take(FITCL_ARGUMENTS(FITCL_ARG("a", FITCL_DATA, FITCL_VALUES(rows), .rows = 2)).items);
}

void use_macros(const float *values, size_t count)
{
    take(FITCL_OPTIONS());
    take(FITCL_OPTIONS(.seed = 1, .log = fitcl_log_to_stderr));
    take(FITCL_DEVICE_FILTER(.fp64 = true));
    take(FITCL_DEVICE_INFO(.max_group_extent = {1, 2, 3}));
    take(FITCL_KERNEL_INFO(.registers = 8));
    take(FITCL_TUNING(.seconds = 1));
    take(FITCL_RLE_ENCODING(.key_bits = 32, .keys = {.host = values}, .count = count));
    take(FITCL_RLE_DECODING(.key_bits = 32, .values = {.host = values}));
    take(FITCL_BATCH(.genomes = values, .count = count, .outputs = FITCL_OUTPUTS({.name = "a"})));
    take(FITCL_FUNCTION(.data = FITCL_DATA_SETS({.name = "a", .values = values, .rows = count}),
                        .defines = FITCL_DEFINES({.name = "A", .value = 1}, {.name = "B"})));
    take(FITCL_DESCRIPTOR(
            .stages = FITCL_STAGES(
                FITCL_RLE_RUNS(), FITCL_RLE_RUNS(.segments = FITCL_RLE_ROWS, .columns = count),
                FITCL_PRODUCT(FITCL_ARGUMENTS(FITCL_ARG("left", FITCL_GENOMES),
                                              FITCL_ARG("right", FITCL_DATA, .values = values)),
                              .rows = 2, .inner = 3),
                {.kernel = "score",
                 .work = FITCL_WORK(.extent = fitcl_grid_2d(2, count)),
                 .arguments =
                     FITCL_ARGUMENTS(FITCL_ARG("a", FITCL_LOCAL, .size = {.fixed = count}))})));

    const fitcl_stage stages[] = {{.kernel = "score"}};
    take(FITCL_DESCRIPTOR(.stages = FITCL_LIST(stages, count)));
    const fitcl_advice advice = FITCL_INIT(advice);
    take(&advice);
    take(FITCL_RESIDENTS({.count = count}, {.device = 1, .first = count}).items);
}
