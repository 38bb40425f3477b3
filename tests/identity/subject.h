/* A seeded problem with a population, and what plain C makes of it. */
#ifndef TESTS_IDENTITY_SUBJECT_H
#define TESTS_IDENTITY_SUBJECT_H

#include <fitcl/fitcl.h>

enum { SUBJECT_KINDS = 9, MOST_INDIVIDUALS = 1500, MOST_GENES = 70, MOST_COLUMNS = 5 };

typedef struct subject {
    bool is_function, ragged;
    bool placed; /* the scores depend on seed, generation, index and per-generation data */
    fitcl_type type;
    size_t genes, columns;
    uint64_t seed, generation;

    size_t count, stride;
    double genomes[MOST_INDIVIDUALS * (MOST_GENES + 2)]; /* room for any type, with gaps */
    size_t offsets[MOST_INDIVIDUALS + 1];
    const void *pointers[MOST_INDIVIDUALS];
    bool by_pointers;
    uint32_t indices[MOST_INDIVIDUALS];
    size_t index_count; /* 0 for no list */
    float bonus[MOST_INDIVIDUALS], season[2];
} subject;

/* All that a batch writes. */
typedef struct results {
    float scores[MOST_INDIVIDUALS * MOST_COLUMNS];
    uint64_t hashes[MOST_INDIVIDUALS];
    uint16_t trails[MOST_INDIVIDUALS * 3];
    size_t trail_offsets[MOST_INDIVIDUALS + 1];
} results;

/* Consecutive seeds go through the kinds: six gene types, two ragged ones, a fitness function. */
void subject_draw(subject *self, uint64_t seed);
/* Moves on to another generation, with other per-generation data. */
void subject_advance(subject *self, uint64_t generation);
fitcl_evaluator *subject_evaluator(const subject *self, fitcl_options options, fitcl_error *error);
/* Poisons `found` first. */
fitcl_status subject_evaluate(const subject *self, fitcl_evaluator *evaluator, results *found,
                              fitcl_error *error);
/* Not for a fitness function. */
void subject_compute(const subject *self, results *expected);

#endif
