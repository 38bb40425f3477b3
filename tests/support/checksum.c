#include "checksum.h"

#include "base/element.h"
#include "checksum.cl.h"

static size_t elements_of(fitcl_type type, size_t genes)
{
    return type == FITCL_BIT ? (genes + 31) / 32 : genes;
}

static int64_t element_at(const char *genome, fitcl_type type, size_t j)
{
    union {
        float f32;
        double f64;
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        int64_t i64;
    } value = {0};
    size_t bytes = fitcl_type_bytes(type, 1);
    memcpy(&value, genome + j * bytes, bytes);
    switch (type) {
    case FITCL_F32:
        return (int64_t)value.f32;
    case FITCL_F64:
        return (int64_t)value.f64;
    case FITCL_I8:
        return value.i8;
    case FITCL_U8:
        return value.u8;
    case FITCL_I16:
        return value.i16;
    case FITCL_U16:
        return value.u16;
    case FITCL_I32:
        return value.i32;
    case FITCL_U32:
    case FITCL_BIT:
        return value.u32;
    default:
        return value.i64;
    }
}

population population_make(fitcl_type type, size_t genes, size_t count, size_t gap, uint64_t seed)
{
    population made = {.type = type,
                       .genes = genes,
                       .count = count,
                       .stride = fitcl_type_bytes(type, genes) + gap};
    made.genomes = test_poisoned(count ? count * made.stride - gap : 0, 1);
    made.scores = test_poisoned(count * CHECKSUM_COLUMNS, sizeof *made.scores);
    const fitcl_type stored = type == FITCL_BIT ? FITCL_U32 : type;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < elements_of(type, genes); j++) {
            char *element = made.genomes + i * made.stride + j * fitcl_type_bytes(type, 1);
            double value = (double)seeded_below(&seed, 256);
            /* Signed types also get negative genes. */
            if (!fitcl_element_store(stored, element, 0, value - 128))
                fitcl_element_store(stored, element, 0, value);
        }
    }
    return made;
}

void population_free(population *made)
{
    free(made->genomes);
    free(made->scores);
}

void population_poison(const population *made)
{
    memset(made->scores, 0xa5, made->count * CHECKSUM_COLUMNS * sizeof *made->scores);
}

bool population_is_scored(const population *made, size_t individual)
{
    const char *genome = made->genomes + individual * made->stride;
    size_t elements = elements_of(made->type, made->genes);
    int64_t sum = 0;
    for (size_t j = 0; j < elements; j++)
        sum += element_at(genome, made->type, j) * (int64_t)(j + 1);
    const int64_t *score = made->scores + individual * CHECKSUM_COLUMNS;
    return score[0] == sum && score[1] == element_at(genome, made->type, 0) &&
           score[2] == element_at(genome, made->type, elements - 1);
}

void population_check(const population *made)
{
    size_t right = 0;
    while (right < made->count && population_is_scored(made, right))
        right++;
    ck_assert_msg(right == made->count, "individual %zu of %zu has a wrong score", right,
                  made->count);
}

void population_score(fitcl_evaluator *evaluator, const population *made)
{
    fitcl_error error;
    population_poison(made);
    assert_ok(!fitcl_evaluate(evaluator, BATCH_OF(*made, .indices = NULL), &error), error);
    population_check(made);
}

fitcl_evaluator *checksum_try(const fitcl_options *options, fitcl_type type, size_t genes,
                              const fitcl_work *work, fitcl_error *error)
{
    const fitcl_stage stage = {
        .kernel = "checksum",
        .defines = FITCL_DEFINES({.name = "GENE", .text = fitcl_type_kernel_name(type)}),
        .work = work,
        .arguments = FITCL_ARGUMENTS(
            FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("stride", FITCL_GENOME_STRIDE),
            FITCL_ARG("elements", FITCL_SCALAR, .number = (double)elements_of(type, genes)),
            FITCL_ARG("count", FITCL_COUNT),
            FITCL_ARG("sums", FITCL_RESULT, .type = FITCL_I64, .columns = CHECKSUM_COLUMNS)),
    };
    return fitcl_evaluator_create(options,
                                  FITCL_DESCRIPTOR(.source = checksum_cl, .gene_type = type,
                                                   .genes = genes, .stages = FITCL_LIST(&stage, 1)),
                                  error);
}

fitcl_evaluator *checksum_evaluator(const fitcl_options *options, fitcl_type type, size_t genes)
{
    fitcl_error error;
    fitcl_evaluator *evaluator = checksum_try(options, type, genes, NULL, &error);
    assert_ok(evaluator, error);
    return evaluator;
}
