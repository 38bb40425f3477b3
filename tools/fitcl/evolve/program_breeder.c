/* Genetic programming on postfix programs, in which a subtree is a run of instructions. */
#include "evolve/breeder.h"

#include "evolve/selection.h"
#include "problems/symbolic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = EVOLVE_PROGRAM_INSTRUCTIONS, FRESH_LENGTH = 15, GRAFT_LENGTH = 7, ENTRANTS = 3 };
_Static_assert((LONGEST + 1) / 2 <= SYMBOLIC_MAX_DEPTH, "every tree must fit the stack");

typedef struct program {
    symbolic_instruction code[LONGEST];
    uint32_t length;
} program;

typedef struct subtree {
    uint32_t first, length;
} subtree;

typedef struct program_breeder {
    breeder interface;
    breeder_plan plan;
    uint32_t variables;
    /* For one island at a time. */
    char *children; /* one after the other, as a batch takes them */
    size_t *offsets;
    char *scores;
    standing *standings;
} program_breeder;

symbolic_program evolve_program(const evolve_state *state, const void *genome)
{
    size_t length = 0;
    while (length < LONGEST && symbolic_load(genome, state->gene_type, length).operation)
        length++;
    return (symbolic_program){genome, length * SYMBOLIC_GENES_PER_INSTRUCTION, state->gene_type};
}

static void load_program(const evolve_state *state, void *genomes, size_t index, program *loaded)
{
    const char *genome = evolve_genome_in(state, genomes, index);
    for (loaded->length = 0; loaded->length < LONGEST; loaded->length++) {
        loaded->code[loaded->length] = symbolic_load(genome, state->gene_type, loaded->length);
        if (!loaded->code[loaded->length].operation)
            break;
    }
}

static symbolic_instruction draw_instruction(const program_breeder *self, fitcl_random *random,
                                             unsigned arity)
{
    if (arity > 0) {
        uint32_t first = arity == 1 ? SYMBOLIC_FIRST_UNARY : SYMBOLIC_FIRST_BINARY;
        uint32_t end = arity == 1 ? SYMBOLIC_FIRST_BINARY : SYMBOLIC_LAST + 1;
        return (symbolic_instruction){first + fitcl_random_below(random, end - first), 0};
    }
    if (self->variables > 0 && fitcl_random_below(random, 5) < 3)
        return (symbolic_instruction){SYMBOLIC_VARIABLE,
                                      fitcl_random_below(random, self->variables)};
    double sign = fitcl_random_below(random, 4) ? 1 : -1;
    double size = fitcl_random_below(random, 2) ? 1.0 + fitcl_random_below(random, 5)
                                                : ldexp(1 + fitcl_random_uniform(random),
                                                        (int)fitcl_random_below(random, 14) - 7);
    return (symbolic_instruction){SYMBOLIC_CONSTANT, sign * size};
}

/* Appends a random tree of exactly `length` instructions. */
static void grow(const program_breeder *self, fitcl_random *random, uint32_t length, program *made)
{
    unsigned arity = length < 3 ? length - 1 : fitcl_random_below(random, 6) ? 2 : 1;
    if (arity == 2) {
        /* Odd lengths need no unary operation, and those should be the exception. */
        uint32_t left = 1 + 2 * fitcl_random_below(random, (length - 1) / 2);
        grow(self, random, left, made);
        grow(self, random, length - 1 - left, made);
    } else if (arity == 1) {
        grow(self, random, length - 1, made);
    }
    made->code[made->length++] = draw_instruction(self, random, arity);
}

static subtree draw_subtree(fitcl_random *random, const program *tree)
{
    uint32_t last = fitcl_random_below(random, tree->length), first = last;
    for (unsigned missing = symbolic_arity(tree->code[last].operation); missing > 0; missing--)
        missing += symbolic_arity(tree->code[--first].operation);
    return (subtree){first, last - first + 1};
}

/* Does nothing where the tree would grow too long. */
static void splice(program *tree, subtree cut, const symbolic_instruction *code, uint32_t length)
{
    uint32_t end = cut.first + cut.length;
    if (tree->length - cut.length + length > LONGEST)
        return;
    memmove(tree->code + cut.first + length, tree->code + end, (tree->length - end) * sizeof *code);
    memcpy(tree->code + cut.first, code, length * sizeof *code);
    tree->length += length - cut.length;
}

/* Among the members of the island of `parent`. */
static size_t tournament(const evolve_state *state, fitcl_random *random, size_t parent)
{
    size_t winner = 0, first = parent - parent % state->settings.size;
    for (int round = 0; round < ENTRANTS; round++) {
        size_t rival = first + fitcl_random_below(random, (uint32_t)state->settings.size);
        if (round == 0 || standing_beats(state->standings[rival], state->standings[winner]))
            winner = rival;
    }
    return winner;
}

static void cross(const evolve_state *state, fitcl_random *random, size_t parent, program *child)
{
    program mate;
    load_program(state, state->genomes, tournament(state, random, parent), &mate);
    subtree graft = draw_subtree(random, &mate);
    splice(child, draw_subtree(random, child), mate.code + graft.first, graft.length);
}

/* Moves some constants by a share of their size, of any order of magnitude. */
static void tune_constants(fitcl_random *random, program *child)
{
    double step = ldexp(1, -(int)fitcl_random_below(random, 14));
    for (uint32_t i = 0; i < child->length; i++)
        if (child->code[i].operation == SYMBOLIC_CONSTANT && fitcl_random_below(random, 2))
            child->code[i].operand *= 1 + step * (2 * fitcl_random_uniform(random) - 1);
}

static void vary(const program_breeder *self, fitcl_random *random, size_t parent, program *child)
{
    uint32_t choice = fitcl_random_below(random, 10);
    program graft = {.length = 0};
    subtree cut = draw_subtree(random, child);
    if (choice < 4) {
        cross(self->plan.state, random, parent, child);
    } else if (choice < 6) {
        tune_constants(random, child);
    } else if (choice < 7) {
        symbolic_instruction *root = &child->code[cut.first + cut.length - 1];
        *root = draw_instruction(self, random, symbolic_arity(root->operation));
    } else if (choice < 8) {
        grow(self, random, 1 + fitcl_random_below(random, GRAFT_LENGTH), &graft);
        splice(child, cut, graft.code, graft.length);
    } else { /* the subtree stays, as the first operand of something new */
        grow(self, random, 1 + fitcl_random_below(random, GRAFT_LENGTH / 2), &graft);
        graft.code[graft.length++] = draw_instruction(self, random, 2);
        splice(child, (subtree){cut.first + cut.length, 0}, graft.code, graft.length);
    }
}

static void breed(program_breeder *self, size_t number, uint64_t generation)
{
    const evolve_state *state = self->plan.state;
    bool fresh = island_starts_afresh(&state->islands[number], generation);
    size_t stored = 0;
    for (size_t i = 0; i < state->settings.size; i++) {
        size_t parent = number * state->settings.size + i;
        fitcl_random random =
            fitcl_random_start(state->settings.seed, generation, (uint32_t)parent, BREEDING_STREAM);
        program child = {.length = 0};
        size_t starter = evolve_first_starter(state, number) + i;
        if (generation == 0 && starter < evolve_first_starter(state, number + 1)) {
            load_program(state, state->starters, starter, &child);
        } else if (fresh) {
            grow(self, &random, 1 + fitcl_random_below(&random, FRESH_LENGTH), &child);
        } else {
            /* Most changes ruin a program, so good ones need more than one attempt each. */
            bool adopted = fitcl_random_below(&random, 4) == 0;
            load_program(state, state->genomes,
                         adopted ? tournament(state, &random, parent) : parent, &child);
            vary(self, &random, parent, &child);
        }
        for (uint32_t j = 0; j < child.length; j++)
            symbolic_store(self->children, state->gene_type, stored++, child.code[j]);
        self->offsets[i + 1] = stored * SYMBOLIC_GENES_PER_INSTRUCTION;
    }
}

static void copy_child(const program_breeder *self, size_t child, void *genomes, size_t index)
{
    const evolve_state *state = self->plan.state;
    char *genome = evolve_genome_in(state, genomes, index);
    size_t gene = fitcl_type_bytes(state->gene_type, 1);
    size_t used = (self->offsets[child + 1] - self->offsets[child]) * gene;
    memcpy(genome, self->children + self->offsets[child] * gene, used);
    memset(genome + used, 0, evolve_genome_bytes(state) - used);
}

static fitcl_status step(program_breeder *self, size_t number, uint64_t generation,
                         fitcl_error *error)
{
    evolve_state *state = self->plan.state;
    size_t size = state->settings.size, bytes = evolve_score_bytes(state);
    breed(self, number, generation);
    fitcl_evaluator_set_generation(self->plan.evaluator, generation);
    fitcl_status status =
        fitcl_evaluate(self->plan.evaluator,
                       FITCL_BATCH(.genomes = self->children, .count = size,
                                   .offsets = self->offsets, .fitness = self->scores),
                       error);
    if (status)
        return status;
    ranking_apply(&self->plan.order, self->scores, size, self->standings);
    size_t record = select_survivors(state, number, generation, self->standings);
    for (size_t i = 0; i < size; i++)
        if (state->standings[number * size + i].born == generation)
            copy_child(self, i, state->genomes, number * size + i);
    if (record != SELECTION_NO_RECORD) {
        copy_child(self, record, state->island_genomes, number);
        memcpy(evolve_island_score(state, number), self->scores + record * bytes, bytes);
    }
    return FITCL_OK;
}

static fitcl_status advance(breeder *interface, const stretch *ahead, fitcl_error *error)
{
    program_breeder *self = (program_breeder *)interface;
    evolve_state *state = self->plan.state;
    for (size_t number = self->plan.first; number < self->plan.first + self->plan.count; number++) {
        const island *home = &state->islands[number];
        for (uint64_t done = 0; done < ahead->count; done++) {
            fitcl_status status = step(self, number, ahead->first + done, error);
            if (status)
                return status;
            if (!home->best.violation && home->best.cost < ahead->target)
                break;
        }
        if (ahead->emigrate)
            memcpy(evolve_genome_in(state, state->migrants, number),
                   evolve_genome_in(state, state->genomes,
                                    number * state->settings.size + home->champion),
                   evolve_genome_bytes(state));
    }
    return FITCL_OK;
}

static fitcl_status immigrate(breeder *interface, fitcl_error *error)
{
    (void)error;
    const breeder_plan *plan = &((program_breeder *)interface)->plan;
    evolve_state *state = plan->state;
    for (size_t number = plan->first; number < plan->first + plan->count; number++) {
        const island *home = &state->islands[number];
        if (home->arrival == ISLAND_NO_ARRIVAL)
            continue;
        size_t member = number * state->settings.size + home->arrival;
        state->standings[member] = home->migrant;
        memcpy(evolve_genome_in(state, state->genomes, member),
               evolve_genome_in(state, state->migrants, number), evolve_genome_bytes(state));
    }
    return FITCL_OK;
}

/* The genomes never leave the state. */
static fitcl_status fetch(breeder *interface, bool population, fitcl_error *error)
{
    (void)interface, (void)population, (void)error;
    return FITCL_OK;
}

static void destroy(breeder *interface)
{
    program_breeder *self = (program_breeder *)interface;
    free(self->children);
    free(self->offsets);
    free(self->scores);
    free(self->standings);
    free(self);
}

breeder *program_breeder_create(const breeder_plan *plan, fitcl_error *error)
{
    size_t size = plan->state->settings.size;
    program_breeder *self = malloc(sizeof *self);
    if (self) {
        *self = (program_breeder){{advance, immigrate, fetch, NULL, destroy},
                                  *plan,
                                  (uint32_t)symbolic_variables_of(plan->subject).count,
                                  calloc(size, evolve_genome_bytes(plan->state)),
                                  calloc(size + 1, sizeof *self->offsets),
                                  calloc(size, evolve_score_bytes(plan->state)),
                                  calloc(size, sizeof *self->standings)};
        if (self->children && self->offsets && self->scores && self->standings)
            return &self->interface;
        destroy(&self->interface);
    }
    (void)fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory for %zu programs", size);
    return NULL;
}
