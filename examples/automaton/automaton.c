/*
 * Recovers the rule of a cellular automaton from two successive pictures of its world, with a
 * kernel that works on tiles with a halo. The first generation's scores are checked in plain C.
 *
 *     automaton [WIDTH HEIGHT [GENERATIONS]]
 */
#include "automaton.cl.h"

#include <fitcl/fitcl.h>
#include <stdio.h>
#include <stdlib.h>

enum { RULE_BITS = 18, POPULATION = 24, LONGEST_SIDE = 4096 };

/* Conway's Life: born with 3 neighbours, surviving with 2 or 3. */
static const uint32_t SECRET_RULE = 1U << 3 | 1U << (9 + 2) | 1U << (9 + 3);

typedef struct world {
    size_t width, height;
    uint8_t *before, *after;
} world;

static uint32_t draw(uint32_t bound)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33) % bound;
}

/* The world is a torus. */
static uint8_t next_state(const world *world, uint32_t rule, size_t cell)
{
    size_t x = cell % world->width, y = cell / world->width;
    unsigned alive = world->before[cell], around = 0;
    for (size_t row = y + world->height - 1; row <= y + world->height + 1; row++)
        for (size_t column = x + world->width - 1; column <= x + world->width + 1; column++)
            around += world->before[row % world->height * world->width + column % world->width];
    return rule >> (9 * alive + around - alive) & 1;
}

/* The crowd thickens from left to right, so that every number of neighbours occurs. */
static void populate(world *world)
{
    size_t cells = world->width * world->height;
    for (size_t cell = 0; cell < cells; cell++)
        world->before[cell] = draw((uint32_t)world->width + 1) <= cell % world->width;
    for (size_t cell = 0; cell < cells; cell++)
        world->after[cell] = next_state(world, SECRET_RULE, cell);
}

static fitcl_evaluator *create_evaluator(const world *world, fitcl_error *error)
{
    const fitcl_work *work = FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL,
                                        .tile = {.interior = fitcl_grid_2d(32, 8), .halo = 1});
    fitcl_arguments arguments =
        FITCL_ARGUMENTS(FITCL_ARG("rules", FITCL_GENOMES),
                        FITCL_ARG("before", FITCL_DATA, FITCL_VALUES(world->before),
                                  .rows = world->height, .columns = world->width),
                        FITCL_ARG("after", FITCL_DATA, FITCL_VALUES(world->after),
                                  .rows = world->height, .columns = world->width),
                        FITCL_ARG("tile", FITCL_LOCAL, .size.per_tile_cell = 1),
                        FITCL_ARG("scores", FITCL_RESULT, .type = FITCL_U32));
    fitcl_stages stages =
        FITCL_STAGES({.kernel = "count_wrong_cells", .work = work, .arguments = arguments});
    return fitcl_evaluator_create(NULL,
                                  FITCL_DESCRIPTOR(.source = automaton_cl, .path = "automaton.cl",
                                                   .gene_type = FITCL_BIT, .genes = RULE_BITS,
                                                   .stages = stages),
                                  error);
}

static fitcl_status check_scores(const world *world, const uint32_t *rules, const uint32_t *scores,
                                 fitcl_error *error)
{
    for (size_t at = 0; at < POPULATION; at++) {
        uint32_t wrong = 0;
        for (size_t cell = 0; cell < world->width * world->height; cell++)
            wrong += next_state(world, rules[at], cell) != world->after[cell];
        if (wrong != scores[at])
            return fitcl_fail(error, FITCL_ERROR_DEVICE, "rule %zu scores %u, but %u in plain C",
                              at, scores[at], wrong);
    }
    printf("%d scores agree with plain C\n", POPULATION);
    return FITCL_OK;
}

/* Keeps the best rule in front, and fills the rest with its mutants. Returns its score. */
static uint32_t breed(uint32_t *rules, const uint32_t *scores)
{
    size_t best = 0;
    for (size_t at = 1; at < POPULATION; at++)
        if (scores[at] < scores[best])
            best = at;
    rules[0] = rules[best];
    for (size_t at = 1; at < POPULATION; at++)
        rules[at] = rules[0] ^ 1U << draw(RULE_BITS);
    return scores[best];
}

static void print_rule(uint32_t rule, uint32_t wrong)
{
    for (int bit = 0; bit < RULE_BITS; bit++) {
        if (bit % 9 == 0)
            fputs(bit ? "/S" : "B", stdout);
        if (rule >> bit & 1)
            putchar('0' + bit % 9);
    }
    printf(" gets %u cells wrong\n", wrong);
}

static fitcl_status evolve(const world *world, size_t generations, fitcl_error *error)
{
    fitcl_evaluator *evaluator = create_evaluator(world, error);
    if (!evaluator)
        return error->status;
    uint32_t rules[POPULATION], scores[POPULATION], wrong = UINT32_MAX;
    for (size_t at = 0; at < POPULATION; at++)
        rules[at] = draw(1U << RULE_BITS);
    fitcl_status status = FITCL_OK;
    for (size_t generation = 0; generation < generations && wrong && !status; generation++) {
        status = FITCL_SCORE(evaluator, rules, POPULATION, scores, error);
        if (!status && generation == 0)
            status = check_scores(world, rules, scores, error);
        if (!status)
            wrong = breed(rules, scores);
    }
    if (!status)
        print_rule(rules[0], wrong);
    fitcl_evaluator_destroy(evaluator);
    return status;
}

/* 0 unless `text` is a number from 1 to LONGEST_SIDE. */
static size_t parse_count(const char *text)
{
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    return *end || count > LONGEST_SIDE ? 0 : count;
}

int main(int argc, char **argv)
{
    fitcl_prepare_process();
    world world = {.width = argc > 1 ? parse_count(argv[1]) : 150,
                   .height = argc > 2 ? parse_count(argv[2]) : 101};
    size_t generations = argc > 3 ? parse_count(argv[3]) : 100;
    if (!world.width || !world.height || !generations || argc == 2 || argc > 4) {
        fprintf(stderr, "usage: automaton [WIDTH HEIGHT [GENERATIONS]], each from 1 to %d\n",
                LONGEST_SIDE);
        return 2;
    }
    fitcl_error error;
    fitcl_status status;
    world.before = calloc(world.width, world.height);
    world.after = calloc(world.width, world.height);
    if (world.before && world.after) {
        populate(&world);
        status = evolve(&world, generations, &error);
    } else {
        status = fitcl_fail(&error, FITCL_ERROR_MEMORY, "out of memory");
    }
    if (status)
        fprintf(stderr, "automaton: %s\n", error.message);
    free(world.before);
    free(world.after);
    return status ? 1 : 0;
}
