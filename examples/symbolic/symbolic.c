/* Finds a formula for samples of x^3 - x + 1. The genomes are postfix programs of any length. */
#include "postfix.cl.h"

#include <fitcl/fitcl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 64, DEPTH = 8, PROGRAMS = 1000, LONGEST = 32, GENERATIONS = 200 };

static float x[ROWS], y[ROWS];

static fitcl_evaluator *create_evaluator(fitcl_error *error)
{
    const fitcl_stage stage = {
        .kernel = "postfix",
        .source = postfix_cl,
        .defines = FITCL_DEFINES({"DEPTH", .value = DEPTH}),
        .arguments =
            FITCL_ARGUMENTS(FITCL_ARG("programs", FITCL_GENOMES),
                            FITCL_ARG("offsets", FITCL_OFFSETS), FITCL_ARG("count", FITCL_COUNT),
                            FITCL_ARG("x", FITCL_DATA, FITCL_VALUES(x), .rows = ROWS),
                            FITCL_ARG("y", FITCL_DATA, FITCL_VALUES(y), .rows = ROWS),
                            FITCL_ARG("errors", FITCL_RESULT, .type = FITCL_F32))};
    return fitcl_evaluator_create(
        FITCL_OPTIONS(.non_finite = FITCL_NON_FINITE_REPLACE, .replacement = 1e30),
        FITCL_DESCRIPTOR(.gene_type = FITCL_U8, .ragged = true, .stages = FITCL_LIST(&stage, 1)),
        error);
}

/* The same score in plain C, for a well-formed program. */
static double reference_error(const char *program, size_t length)
{
    double error = 0;
    for (int row = 0; row < ROWS; row++) {
        double stack[DEPTH + 1] = {0}, *top = stack;
        for (const char *word = program; word < program + length; word++) {
            if (*word == 'x' || *word == '1') {
                *++top = *word == 'x' ? x[row] : 1;
                continue;
            }
            double right = *top--;
            *top = *word == '+' ? *top + right : *word == '-' ? *top - right : *top * right;
        }
        error += pow(*top - y[row], 2);
    }
    return error;
}

/* ---- The caller's own algorithm: tournaments, and a mutation that knows no grammar. ---- */

typedef struct population {
    char genes[PROGRAMS * LONGEST];
    size_t offsets[PROGRAMS + 1];
    float errors[PROGRAMS];
} population;

static size_t random_below(size_t bound)
{
    return (size_t)lrand48() % bound;
}

/* Replaces up to three words of the parent by up to four random ones. Returns the new length. */
static size_t mutate(char *child, const char *parent, size_t length)
{
    size_t head = random_below(length + 1), cut = random_below(4), added = random_below(5);
    size_t tail = head + cut < length ? length - head - cut : 0;
    if (head + added + tail > LONGEST)
        added = 0;
    memcpy(child, parent, head);
    for (size_t i = 0; i < added; i++)
        child[head + i] = "xx1+-*"[random_below(6)];
    memcpy(child + head + added, parent + length - tail, tail);
    return head + added + tail;
}

static void breed(population *children, const population *parents)
{
    for (size_t i = 0; i < PROGRAMS; i++) {
        size_t winner = random_below(PROGRAMS);
        for (int round = 0; round < 20; round++) {
            size_t rival = random_below(PROGRAMS);
            winner = parents->errors[rival] < parents->errors[winner] ? rival : winner;
        }
        const size_t *span = parents->offsets + winner;
        children->offsets[i + 1] =
            children->offsets[i] + mutate(children->genes + children->offsets[i],
                                          parents->genes + span[0], span[1] - span[0]);
    }
}

int main(void)
{
    fitcl_prepare_process();
    for (int row = 0; row < ROWS; row++) {
        x[row] = (float)row / 16 - 2;
        y[row] = x[row] * x[row] * x[row] - x[row] + 1;
    }
    static population parents, children; /* the first parents are all empty */
    fitcl_error error;
    fitcl_evaluator *evaluator = create_evaluator(&error);
    fitcl_status status = evaluator ? FITCL_OK : error.status;
    float least = 1e30F;
    for (int generation = 0; !status && least > 0 && generation < GENERATIONS; generation++) {
        breed(&children, &parents);
        status = fitcl_evaluate(
            evaluator,
            FITCL_BATCH(.count = PROGRAMS,
                        .population = FITCL_ARRAY((const uint8_t *)children.genes),
                        .scores = FITCL_ARRAY(children.errors), .offsets = children.offsets),
            &error);
        for (size_t i = 0; !status && i < PROGRAMS; i++) {
            const char *program = children.genes + children.offsets[i];
            size_t length = children.offsets[i + 1] - children.offsets[i];
            if (children.errors[i] >= least)
                continue;
            least = children.errors[i];
            printf("error %.6f, in plain C %.6f: %.*s\n", least, reference_error(program, length),
                   (int)length, program);
        }
        parents = children;
    }
    fitcl_evaluator_destroy(evaluator);
    if (status)
        fprintf(stderr, "%s\n%s", error.message, error.log);
    return status ? 1 : 0;
}
