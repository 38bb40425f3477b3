#include "subject.h"

#include "base/element.h"
#include "base/type.h"
#include "drawn.cl.h"
#include "seeded.h"
#include "trial.cl.h"

#include <stdio.h>
#include <string.h>

enum { FUNCTION_GENES = 19, POISON = 0xa5 };

static size_t elements_of(const subject *self, size_t individual)
{
    if (self->ragged)
        return self->offsets[individual + 1] - self->offsets[individual];
    return self->type == FITCL_BIT ? (self->genes + 31) / 32 : self->genes;
}

static char *element_of(const subject *self, size_t individual, size_t j)
{
    size_t bytes = fitcl_type_bytes(self->type, 1);
    return (char *)self->genomes + j * bytes +
           (self->ragged ? self->offsets[individual] * bytes : individual * self->stride);
}

static void draw_genome(subject *self, size_t individual, uint64_t state)
{
    if (self->ragged)
        self->offsets[individual + 1] =
            self->offsets[individual] + seeded_below(&state, MOST_GENES);
    size_t elements = elements_of(self, individual);
    for (size_t j = 0; j < elements; j++) {
        uint64_t bits = seeded_bits(&state);
        if (self->type == FITCL_BIT && j + 1 == elements && self->genes % 32)
            bits &= (1U << self->genes % 32) - 1;
        if (fitcl_type_is_real(self->type))
            fitcl_element_store(self->type, element_of(self, individual, j), 0,
                                seeded_uniform(&state, -900, 900));
        else
            memcpy(element_of(self, individual, j), &bits, fitcl_type_bytes(self->type, 1));
    }
    self->pointers[individual] = element_of(self, individual, 0);
}

static void draw_indices(subject *self, uint64_t *state)
{
    for (uint32_t i = 0; i < self->count; i++) {
        size_t place = seeded_below(state, i + 1);
        self->indices[i] = self->indices[place];
        self->indices[place] = i;
    }
    self->index_count = 1 + seeded_below(state, self->count);
}

void subject_draw(subject *self, uint64_t seed)
{
    static const fitcl_type types[SUBJECT_KINDS] = {FITCL_F32, FITCL_F64, FITCL_I8,
                                                    FITCL_U16, FITCL_I32, FITCL_BIT,
                                                    FITCL_F32, FITCL_I8,  FITCL_F32};
    const size_t kind = seed % SUBJECT_KINDS;
    uint64_t state = seed;
    memset(self, 0, sizeof *self);
    self->type = types[kind];
    self->ragged = kind == 6 || kind == 7;
    self->is_function = kind == 8;
    self->placed = self->is_function || seed / SUBJECT_KINDS % 2;
    self->genes = self->is_function ? FUNCTION_GENES : 1 + seeded_below(&state, MOST_GENES);
    self->columns = self->is_function ? 2 : 1 + seeded_below(&state, MOST_COLUMNS);
    self->seed = seeded_bits(&state);
    self->count = 1 + seeded_below(&state, seeded_below(&state, 4) ? MOST_INDIVIDUALS : 9);
    self->stride = fitcl_type_bytes(self->type, self->genes) + 8 * seeded_below(&state, 2);
    self->by_pointers = seeded_below(&state, 4) == 0;
    /* Drawn from as many genomes as there are individuals, about a third are duplicates. */
    for (size_t i = 0; i < self->count; i++)
        draw_genome(self, i, self->seed + seeded_below(&state, self->count));
    if (self->count > 1 && seeded_below(&state, 3) == 0)
        draw_indices(self, &state);
}

void subject_advance(subject *self, uint64_t generation)
{
    self->generation = generation;
    for (size_t i = 0; i < self->count; i++)
        self->bonus[i] = (float)seeded_uniform(&generation, -5000, 5000);
    for (size_t i = 0; i < 2; i++)
        self->season[i] = (float)seeded_uniform(&generation, 1, 2);
}

fitcl_evaluator *subject_evaluator(const subject *self, fitcl_options options, fitcl_error *error)
{
    options.seed = self->seed;
    if (self->is_function)
        return fitcl_evaluator_from_function(
            &options, FITCL_FUNCTION(.source = drawn_cl, .genes = self->genes), error);
    char digest[32];
    snprintf(digest, sizeof digest, "%s_%s", self->ragged ? "ragged" : "digest",
             fitcl_type_kernel_name(self->type));
    const fitcl_argument count = FITCL_ARG("count", FITCL_COUNT);
    const fitcl_argument digesting[] = {
        FITCL_ARG("genomes", FITCL_GENOMES),
        count,
        FITCL_ARG("hashes", FITCL_RESULT, .type = FITCL_U64),
        FITCL_ARG("sums", FITCL_SCRATCH, .size.per_individual = 1),
        FITCL_ARG(self->ragged ? "offsets" : "stride",
                  self->ragged ? FITCL_OFFSETS : FITCL_GENOME_STRIDE),
        FITCL_ARG("elements", FITCL_SCALAR, .number = (double)elements_of(self, 0)),
    };
    const fitcl_argument scoring[] = {
        FITCL_ARG("reduced", FITCL_INPUT),
        FITCL_ARG("columns", FITCL_SCALAR, .number = (double)self->columns),
        count,
        FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_F32, .columns = self->columns),
        FITCL_ARG("seed", FITCL_SEED),
        FITCL_ARG("generation", FITCL_GENERATION),
        FITCL_ARG("indices", FITCL_INDICES),
        FITCL_ARG("bonus", FITCL_GENERATION_DATA, .type = FITCL_F32, .values = self->bonus,
                  .size.per_individual = 1),
        FITCL_ARG("season", FITCL_GENERATION_DATA, .type = FITCL_F32, .values = self->season,
                  .size.fixed = 2),
    };
    /* PoCL compiles again for each size of group. */
    const fitcl_work *pinned = FITCL_WORK(.group = {1, {16, 1, 1}});
    const fitcl_stage stages[] = {
        {.kernel = digest,
         .work = pinned,
         .arguments = FITCL_LIST(digesting, self->ragged ? 5 : 6)},
        {.kernel = "reduce",
         .work = FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL, .group = {1, {4, 1, 1}}),
         .arguments = FITCL_ARGUMENTS(
             FITCL_ARG("sums", FITCL_INPUT), FITCL_ARG("terms", FITCL_LOCAL, .size.per_item = 1),
             FITCL_ARG("reduced", FITCL_SCRATCH, .size.per_individual = 1))},
        {.kernel = "trail",
         .work = FITCL_WORK(.kind = FITCL_WORK_FIXED),
         .arguments = FITCL_ARGUMENTS(
             FITCL_ARG("hashes", FITCL_INPUT), count,
             FITCL_ARG("trails", FITCL_RESULT, .type = FITCL_U16, .size.per_individual = 3,
                       .offsets = "starts"),
             FITCL_ARG("starts", FITCL_SCRATCH, .size = {.fixed = 1, .per_individual = 1}))},
        {.kernel = self->placed ? "score_placed" : "score",
         .work = pinned,
         .arguments = FITCL_LIST(scoring, self->placed ? 9 : 4)},
    };
    return fitcl_evaluator_create(
        &options,
        FITCL_DESCRIPTOR(.source = trial_cl, .gene_type = self->type, .ragged = self->ragged,
                         .genes = self->ragged ? 0 : self->genes, .stages = FITCL_LIST(stages, 4)),
        error);
}

fitcl_status subject_evaluate(const subject *self, fitcl_evaluator *evaluator, results *found,
                              fitcl_error *error)
{
    memset(found, POISON, sizeof *found);
    const fitcl_output outputs[] = {
        {.name = "hashes", .values = found->hashes},
        {"trails", found->trails, 3 * self->count, found->trail_offsets},
    };
    fitcl_evaluator_set_generation(evaluator, self->generation);
    return fitcl_evaluate(
        evaluator,
        FITCL_BATCH(.genomes = self->by_pointers ? NULL : self->genomes,
                    .pointers = self->by_pointers ? self->pointers : NULL,
                    .stride = self->by_pointers || self->ragged ? 0 : self->stride,
                    .offsets = self->ragged ? self->offsets : NULL, .count = self->count,
                    .indices = self->index_count ? self->indices : NULL,
                    .index_count = self->index_count, .fitness = found->scores,
                    .outputs = FITCL_LIST(outputs, self->is_function ? 0 : 2)),
        error);
}

static double gene_at(const subject *self, size_t individual, size_t j)
{
    union {
        float f32;
        double f64;
        int8_t i8;
        uint16_t u16;
        int32_t i32;
        uint32_t word;
    } gene = {0};
    memcpy(&gene, element_of(self, individual, j), fitcl_type_bytes(self->type, 1));
    const double readings[] = {
        [FITCL_F32] = gene.f32, [FITCL_F64] = gene.f64, [FITCL_I8] = gene.i8,
        [FITCL_U16] = gene.u16, [FITCL_I32] = gene.i32, [FITCL_BIT] = gene.word};
    return readings[self->type];
}

static void compute_one(const subject *self, size_t i, results *expected)
{
    uint64_t hash = elements_of(self, i);
    float sum = 0, terms[4];
    for (size_t j = 0; j < elements_of(self, i); j++) {
        hash = hash * 1000003 + (uint64_t)(int64_t)gene_at(self, i, j);
        sum = sum * 0.99f + (float)gene_at(self, i, j) * 0.37f;
    }
    expected->hashes[i] = hash;
    for (size_t item = 0; item < 4; item++)
        terms[item] = sum * (0.3f * (float)(item + 1));
    const float reduced = (terms[0] + terms[1]) + (terms[2] + terms[3]);
    for (size_t column = 0; column < self->columns; column++) {
        uint64_t place = (self->seed + self->generation * 7919 + i * 31 + column) % 65521;
        expected->scores[i * self->columns + column] =
            self->placed ? reduced * self->season[column % 2] + self->bonus[i] + (float)place
                         : reduced * (1.1f + (float)column);
    }
}

void subject_compute(const subject *self, results *expected)
{
    memset(expected, POISON, sizeof *expected);
    bool asked[MOST_INDIVIDUALS] = {false};
    for (size_t i = 0; i < self->index_count; i++)
        asked[self->indices[i]] = true;
    size_t end = expected->trail_offsets[0] = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (asked[i] || !self->index_count) {
            compute_one(self, i, expected);
            for (size_t j = 0; j < expected->hashes[i] % 4; j++)
                expected->trails[end++] = (uint16_t)(expected->hashes[i] >> 16 * j);
        }
        expected->trail_offsets[i + 1] = end;
    }
}
