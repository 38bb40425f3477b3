/* The quadratic assignment problem. cl/problems/qap.cl describes the layout of its matrices. */
#include "base/checked.h"
#include "problems/instances.h"
#include "problems/stage.h"

#include "qap.cl.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    CPU_BAND = 8,
    SPARE_ENTRIES = 3,
    USUAL_COLUMNS = 256, /* one program then serves all of QAPLIB */
};

typedef enum folding { FOLD_NONE, FOLD_A, FOLD_B } folding;

static fitcl_status open_qap(problem *self, fitcl_error *error)
{
    input_file file;
    fitcl_status status = problem_read_instance(self, sizeof(qap_instance), &file, error);
    qap_instance *instance = self->state;
    if (!status)
        status = qap_parse(&file, instance, error);
    input_free(&file);
    if (status)
        return status;

    self->genome = GENOME_PERMUTATION;
    self->gene_type = FITCL_U16;
    self->genes = instance->size;
    problem_fingerprint(self, instance->a, self->genes * self->genes * sizeof *instance->a);
    problem_fingerprint(self, instance->b, self->genes * self->genes * sizeof *instance->b);
    return FITCL_OK;
}

/* Whether `symmetric` is so, and `other` can be added to its transpose within 32 bits. */
static bool can_fold(const int32_t *symmetric, const int32_t *other, size_t size)
{
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < i; j++) {
            int32_t sum;
            if (symmetric[i * size + j] != symmetric[j * size + i] ||
                __builtin_add_overflow(other[i * size + j], other[j * size + i], &sum))
                return false;
        }
    return true;
}

static folding choose_folding(const qap_instance *instance)
{
    if (can_fold(instance->a, instance->b, instance->size))
        return FOLD_B;
    return can_fold(instance->b, instance->a, instance->size) ? FOLD_A : FOLD_NONE;
}

/* Under a permutation one diagonal meets only the other, so neither is doubled. */
static int32_t entry(const int32_t *matrix, size_t size, size_t i, size_t j, bool folded)
{
    return matrix[i * size + j] + (folded && i != j ? matrix[j * size + i] : 0);
}

static void lay_out(const qap_instance *instance, folding fold, size_t band, int32_t *a, int32_t *b)
{
    size_t size = instance->size;
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++) {
            b[i * size + j] = entry(instance->b, size, i, j, fold == FOLD_B);
            if (fold == FOLD_NONE || j >= i)
                a[(i / band * size + j) * band + i % band] =
                    entry(instance->a, size, i, j, fold == FOLD_A);
        }
}

static fitcl_status specialize_qap(fitcl_target *target, void *user, fitcl_error *error)
{
    const qap_instance *instance = problem_qap(user);
    size_t size = instance->size, group = problem_group_size(target, size * size / 16);
    size_t band = group ? 1 : CPU_BAND, a_count = fitcl_round_up(size, band) * size;
    size_t b_count = size * size + SPARE_ENTRIES, columns = fitcl_round_up(size, USUAL_COLUMNS);
    int32_t *a = calloc(a_count + b_count, sizeof *a);
    if (!a)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for the matrices");
    int32_t *b = a + a_count;
    folding fold = choose_folding(instance);
    lay_out(instance, fold, band, a, b);

    fitcl_work work = problem_work(group, 1, columns * band * sizeof *b);
    fitcl_stage stage = {
        .kernel = "qap",
        .source = qap_cl,
        .path = "qap.cl",
        .defines = FITCL_DEFINES({.name = "COLUMNS", .value = (int64_t)columns},
                                 {.name = "GROUP", .value = (int64_t)group}),
        .work = &work,
        .arguments = FITCL_ARGUMENTS(
            FITCL_ARG("genomes", FITCL_GENOMES), FITCL_ARG("stride", FITCL_GENOME_STRIDE),
            FITCL_ARG("count", FITCL_COUNT),
            FITCL_ARG("size", FITCL_SCALAR, .number = (double)size),
            FITCL_ARG("a", FITCL_DATA, .type = FITCL_I32, .values = a, .size.fixed = a_count),
            FITCL_ARG("b", FITCL_DATA, .type = FITCL_I32, .values = b, .size.fixed = b_count),
            FITCL_ARG("triangular", FITCL_SCALAR, .number = fold != FOLD_NONE),
            FITCL_ARG("costs", FITCL_RESULT, .type = FITCL_I64)),
    };
    fitcl_status status = fitcl_target_build(target, FITCL_STAGES(stage), error);
    free(a);
    return status;
}

static void close_qap(problem *self)
{
    if (self->state)
        qap_free(self->state);
    free(self->state);
}

const problem_kind qap_problem = {
    .name = "qap",
    .instance = "QAPLIB",
    .genome = "permutation",
    .columns = "sum of a[i][j] b[p[i]][p[j]]",
    .open = open_qap,
    .specialize = specialize_qap,
    .close = close_qap,
};

const qap_instance *problem_qap(const problem *self)
{
    return self->kind == &qap_problem ? self->state : NULL;
}

void problem_check_qap_solution(const problem *self, const qap_solution *solution, const char *name)
{
    const qap_instance *instance = problem_qap(self);
    if (!instance || !solution->has_cost || solution->size != instance->size)
        return;
    int64_t cost = qap_cost(instance, solution->permutation);
    if (cost == solution->cost)
        return;
    uint32_t inverse[QAP_LARGEST_SIZE];
    for (uint32_t i = 0; i < solution->size; i++)
        inverse[solution->permutation[i]] = i;
    problem_note(self, "%s states a cost of %" PRId64 ", %s; as listed it costs %" PRId64, name,
                 solution->cost,
                 qap_cost(instance, inverse) == solution->cost
                     ? "which belongs to the inverse of its permutation"
                     : "which its permutation does not have on this instance",
                 cost);
}
