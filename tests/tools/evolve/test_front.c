/* The front's kernels, and the host's last filter, against comparing everyone with everyone. */
#include "trial.h"

#include "base/element.h"
#include "evolve/colony.h"
#include "evolve/front.h"
#include "evolve/migration.h"

#include <math.h>

enum { ISLANDS = 2, CONSTRAINTS = 2, MOST_OBJECTIVES = 5, MOST_DOMINATORS = 15, GRID = 60 };

typedef struct candidate {
    float label; /* its first gene */
    double columns[MOST_OBJECTIVES + CONSTRAINTS];
    double violation, room;
    size_t dominators;
    bool extreme, admitted;
} candidate;

typedef struct election {
    trial *trial;
    evolve_state state;
    breeder_plan plan;
    colony colony;
    size_t size, objectives;
    double sign;
    candidate *candidates; /* for each island: children, and then members from the worst on */
    uint64_t seed;
    float labels;
} election;

typedef struct setup {
    size_t objectives;
    fitcl_type type;
    bool maximize, gpu_variant;
} setup;

static void open_election(election *self, setup chosen, size_t size)
{
    fitcl_error error;
    *self = (election){.trial = trial_plan(SCENARIOS[0], size, ISLANDS),
                       .size = size,
                       .objectives = chosen.objectives,
                       .sign = chosen.maximize ? -1 : 1,
                       .candidates = calloc(2 * size * ISLANDS, sizeof(candidate)),
                       .seed = size};
    evolution *run = &self->trial->run;
    self->state = run->state;
    self->state.score_type = chosen.type;
    self->state.settings.objectives = chosen.objectives;
    self->state.settings.constraints = CONSTRAINTS;
    self->state.columns = chosen.objectives + CONSTRAINTS;
    assert_ok(!evolution_open(run, &self->trial->subject,
                              *FITCL_OPTIONS(.force_gpu_variant = chosen.gpu_variant), &error) &&
                  !evolve_state_allocate(&self->state, &error),
              error);
    self->plan =
        (breeder_plan){.subject = &self->trial->subject,
                       .evaluator = run->evaluator,
                       .order = {chosen.type, self->state.columns, chosen.maximize, false, 0},
                       .state = &self->state,
                       .count = ISLANDS};
    self->colony = (colony){.plan = &self->plan, .count = ISLANDS};
    assert_ok(!colony_build(&self->colony, &error), error);
}

static void close_election(election *self)
{
    colony_release(&self->colony);
    evolve_state_free(&self->state);
    free(self->candidates);
    trial_end(self->trial);
}

static double draw_below(election *self, double bound)
{
    return floor(seeded_uniform(&self->seed, 0, bound));
}

/* Whole numbers near a plane, which gives a wide front, dominated ones behind it, and twins. */
static candidate draw_child(election *self, double infeasible_share)
{
    candidate made = {.label = self->labels++};
    double rest = draw_below(self, 1 + draw_below(self, GRID / 3.0));
    for (size_t k = 1; k < self->objectives; k++) {
        made.columns[k] = draw_below(self, GRID);
        rest -= made.columns[k];
    }
    made.columns[0] = rest;
    for (size_t k = 0; k < self->objectives; k++)
        made.columns[k] *= self->sign;
    for (size_t k = self->objectives; k < self->state.columns; k++) {
        bool broken = seeded_uniform(&self->seed, 0, 1) < infeasible_share;
        made.columns[k] = broken ? 1 + draw_below(self, 9) : -draw_below(self, 3);
        made.violation += fmax(made.columns[k], 0);
    }
    if (self->state.score_type != FITCL_I32 && draw_below(self, 30) == 0)
        made.violation = made.columns[1] = INFINITY;
    return made;
}

static void select_on_device(election *self, uint64_t generation)
{
    const evolve_state *state = &self->state;
    brood_plan brood = {.last = generation - 1,
                        .fresh = generation == 0,
                        .emigrate = true,
                        .keys = {5},
                        .entrants = {1, 1, 1, 1},
                        .plus = 1};
    fitcl_resident part = colony_children(&self->colony, brood);
    void *scores = test_poisoned(part.count, evolve_score_bytes(state));
    float *genomes = calloc(part.count, evolve_genome_bytes(state));
    for (size_t i = 0; i < part.count; i++) {
        candidate *child = &self->candidates[i / self->size * 2 * self->size + i % self->size];
        *child = draw_child(self, generation == 0 && i < self->size ? 1 : 0.1);
        genomes[i * GENES] = genomes[(i + 1) * GENES - 1] = child->label;
        for (size_t k = 0; k < state->columns; k++)
            fitcl_element_store(state->score_type, scores, i * state->columns + k,
                                child->columns[k]);
    }
    fitcl_error error;
    cl_command_queue queue = self->colony.queue;
    assert_ok(!colony_breed(&self->colony, brood, &error), error);
    ck_assert(!clEnqueueWriteBuffer(queue, part.fitness, CL_TRUE, 0,
                                    part.count * evolve_score_bytes(state), scores, 0, NULL, NULL));
    ck_assert(!clEnqueueWriteBuffer(queue, part.genomes, CL_TRUE, 0,
                                    part.count * evolve_genome_bytes(state), genomes, 0, NULL,
                                    NULL));
    assert_ok(!colony_select(&self->colony, brood, &error) &&
                  !colony_report(&self->colony, true, &error) && !clFinish(queue) &&
                  !colony_fetch(&self->colony, true, &error) && !clFinish(queue),
              error);
    free(scores);
    free(genomes);
}

/* Negative if `a` is better, by the objectives from `first` on and round again. */
static double compare_from(const election *self, const candidate *a, const candidate *b,
                           size_t first)
{
    double difference = 0;
    for (size_t k = first; difference == 0 && k < first + self->objectives; k++)
        difference = a->columns[k % self->objectives] - b->columns[k % self->objectives];
    return self->sign * difference;
}

static bool is_no_worse(const election *self, const candidate *a, const candidate *b)
{
    for (size_t k = 0; k < self->objectives; k++)
        if (self->sign * a->columns[k] > self->sign * b->columns[k])
            return false;
    return true;
}

static double find_span(const election *self, candidate *all, size_t count, size_t objective)
{
    candidate *best = NULL;
    double high = -INFINITY, member_high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (all[i].violation > 0)
            continue;
        best = !best || compare_from(self, &all[i], best, objective) < 0 ? &all[i] : best;
        high = fmax(high, self->sign * all[i].columns[objective]);
        if (i >= self->size)
            member_high = fmax(member_high, self->sign * all[i].columns[objective]);
    }
    if (!best)
        return 1;
    best->extreme = true;
    double low = self->sign * best->columns[objective];
    return member_high > low ? member_high - low : high > low ? high - low : 2;
}

static double distance_between(const election *self, const candidate *own, const candidate *other,
                               const double *spans)
{
    double sum = 0;
    for (size_t k = 0; k < self->objectives; k++) {
        double behind = self->sign * (own->columns[k] - other->columns[k]) / spans[k];
        sum += behind * behind * (behind > 0 && self->objectives > 3 ? 0.05 : 1);
    }
    return sum;
}

static void judge(const election *self, candidate *all, size_t count)
{
    double spans[MOST_OBJECTIVES];
    for (size_t i = 0; i < count; i++) {
        all[i].extreme = all[i].admitted = false;
        all[i].dominators = 0;
        all[i].room = INFINITY;
    }
    for (size_t k = 0; k < self->objectives; k++)
        spans[k] = find_span(self, all, count, k);
    for (candidate *own = all; own < all + count; own++)
        for (const candidate *other = all; own->violation == 0 && other < all + count; other++)
            own->dominators += own->dominators < MOST_DOMINATORS && other->violation == 0 &&
                               is_no_worse(self, other, own) &&
                               (other < own || !is_no_worse(self, own, other));
    for (candidate *own = all; own < all + count; own++) {
        bool crowds = own->violation == 0 && !own->dominators && !own->extreme;
        for (const candidate *other = all; crowds && other < all + count; other++)
            if (other->violation == 0 && !other->dominators && (other > own || other->extreme))
                own->room = fmin(own->room, distance_between(self, own, other, spans));
    }
}

/* The kernels mix a thousandth of the other objectives into a distance. */
static bool may_precede(const candidate *a, const candidate *b)
{
    if (a->violation != b->violation)
        return a->violation < b->violation;
    return a->dominators != b->dominators ? a->dominators < b->dominators
                                          : a->room >= 0.95 * b->room;
}

static candidate *find_member(const election *self, candidate *all, size_t count, size_t member)
{
    const evolve_state *state = &self->state;
    const float *genome = evolve_genome_in(state, state->genomes, member);
    candidate *found = all;
    while (found < all + count && (found->label != genome[0] || found->admitted))
        found++;
    ck_assert(found < all + count && genome[GENES - 1] == genome[0]);
    bool same = (state->standings[member].violation == 0) == (found->violation == 0);
    for (size_t k = 0; k < state->columns; k++)
        same &= fitcl_element_value(state->score_type, state->scores,
                                    member * state->columns + k) == found->columns[k];
    ck_assert(same);
    found->admitted = true;
    return found;
}

static void check_island(election *self, size_t number, uint64_t generation)
{
    size_t size = self->size, count = generation ? 2 * size : size, undominated = 0;
    candidate *all = self->candidates + number * 2 * size, *members = calloc(size, sizeof *members);
    judge(self, all, count);
    for (size_t place = 0; place < size; place++) {
        candidate *member = &members[size - 1 - place];
        *member = *find_member(self, all, count, number * size + place);
        ck_assert_msg(place == 0 || may_precede(member + 1, member), "place %zu", place);
        undominated += member->violation == 0 && !member->dominators;
    }
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(all[i].admitted || may_precede(members, &all[i]), "candidate %zu", i);
    ck_assert_uint_eq(self->state.islands[number].front, undominated);
    memcpy(all + size, members, size * sizeof *members);
    free(members);
}

static void check_last_filter(const election *self)
{
    front found;
    ck_assert(!front_find(&found, &self->state, &self->plan.order, NULL));
    size_t size = self->size, expected = 0;
    for (size_t i = 0; i < ISLANDS * size; i++) {
        const candidate *own = &self->candidates[(2 * (i / size) + 2) * size - 1 - i % size];
        bool stays = own->violation == 0, listed = false;
        for (size_t j = 0; stays && j < ISLANDS * size; j++) {
            const candidate *other = &self->candidates[(2 * (j / size) + 2) * size - 1 - j % size];
            stays = other->violation > 0 || !is_no_worse(self, other, own) ||
                    (j >= i && is_no_worse(self, own, other));
        }
        for (size_t row = 0; stays && row < found.count; row++)
            listed |= ((const float *)found.genomes)[row * GENES] == own->label;
        ck_assert(listed == stays);
        expected += stays;
    }
    ck_assert_uint_eq(found.count, expected);
    front_free(&found);
}

/* Each island's migrant takes the place of the other's worst member. */
static void exchange_migrants(election *self)
{
    size_t size = self->size;
    candidate sent[ISLANDS];
    for (size_t number = 0; number < ISLANDS; number++) {
        size_t place = 5 % fitcl_max(self->state.islands[number].front, 1);
        sent[number] = self->candidates[(2 * number + 2) * size - 1 - place];
    }
    for (size_t number = 0; number < ISLANDS; number++)
        self->candidates[(2 * number + 1) * size] = sent[!number];
    migration_route(&self->state);
    fitcl_error error;
    assert_ok(!colony_immigrate(&self->colony, &error), error);
}

static void hold_election(setup chosen, size_t size, uint64_t generations)
{
    election self;
    open_election(&self, chosen, size);
    for (uint64_t generation = 0; generation < generations; generation++) {
        self.state.generation = generation;
        select_on_device(&self, generation);
        for (size_t number = 0; number < ISLANDS; number++)
            check_island(&self, number, generation);
        check_last_filter(&self);
        if (generation % 3 == 1)
            exchange_migrants(&self);
    }
    close_election(&self);
}

static const setup SETUPS[] = {
    {2, FITCL_F32, false, false}, {3, FITCL_I32, true, true}, {5, FITCL_F64, false, false}};

START_TEST(the_better_half_of_children_and_members_stays)
{
    hold_election(SETUPS[_i], 2, 8);
    hold_election(SETUPS[_i], 37, 8);
    hold_election(SETUPS[_i], 1029, 4);
}
END_TEST

START_TEST(a_small_front_is_chosen_rightly)
{
    hold_election(SETUPS[0], 35, 3);
}
END_TEST

void add_front_tests(Suite *suite)
{
    tcase_add_test(test_case(suite, "front_tiny", "grind"), a_small_front_is_chosen_rightly);
    tcase_add_test(test_case(suite, "front", ""), a_small_front_is_chosen_rightly);
    tcase_add_loop_test(test_case(suite, "front_large", "slow"),
                        the_better_half_of_children_and_members_stays, 0, FITCL_COUNT_OF(SETUPS));
}
