/* The selection kernels against the host's selection, on seeded scores of every type. */
#include "trial.h"

#include "base/element.h"
#include "evolve/colony.h"
#include "evolve/migration.h"
#include "evolve/selection.h"

enum { ISLANDS = 2, COLUMNS = 3 };

typedef struct contest {
    trial *trial;
    evolve_state seen, expected;
    breeder_plan plan;
    colony colony;
    unsigned char *scores, *children;
    uint64_t seed;
} contest;

static void open_contest(contest *self, fitcl_type type, size_t size, bool gpu_variant)
{
    fitcl_error error;
    *self = (contest){.trial = trial_plan(SCENARIOS[0], size, ISLANDS), .seed = size + type};
    evolution *run = &self->trial->run;
    self->seen = run->state;
    self->seen.score_type = type;
    self->seen.columns = COLUMNS;
    self->expected = self->seen;
    assert_ok(!evolution_open(run, &self->trial->subject,
                              *FITCL_OPTIONS(.force_gpu_variant = gpu_variant), &error) &&
                  !evolve_state_allocate(&self->seen, &error) &&
                  !evolve_state_allocate(&self->expected, &error),
              error);
    self->plan = (breeder_plan){.subject = &self->trial->subject,
                                .evaluator = run->evaluator,
                                .order = {type, COLUMNS, (type + size) % 2, true, 1.5},
                                .state = &self->seen,
                                .count = ISLANDS};
    self->colony = (colony){.plan = &self->plan, .count = ISLANDS};
    assert_ok(!colony_build(&self->colony, &error), error);
    self->scores = test_poisoned(ISLANDS * size, evolve_score_bytes(&self->seen));
    self->children = test_poisoned(ISLANDS * size, evolve_genome_bytes(&self->seen));
}

static void close_contest(contest *self)
{
    colony_release(&self->colony);
    evolve_state_free(&self->seen);
    evolve_state_free(&self->expected);
    free(self->scores);
    free(self->children);
    trial_end(self->trial);
}

/* Mostly from a few bytes, which make ties, zeros, denormals, infinities and NaNs. */
static void draw_scores(contest *self, size_t bytes)
{
    static const unsigned char EDGES[] = {0, 0, 0, 0, 0, 0, 1, 0x7f, 0x80, 0xf0, 0xff};
    for (size_t i = 0; i < bytes; i++) {
        size_t choice = (size_t)seeded_uniform(&self->seed, 0, sizeof EDGES + 2);
        self->scores[i] = choice < sizeof EDGES
                              ? EDGES[choice]
                              : (unsigned char)seeded_uniform(&self->seed, 0, 256);
    }
}

static void select_on_device(contest *self, uint64_t generation)
{
    const colony *device = &self->colony;
    brood_plan brood = {.last = generation - 1,
                        .fresh = generation == 0,
                        .sampled = true,
                        .emigrate = true,
                        .keys = {1, 2, 3, (cl_uint)generation},
                        .entrants = {1, 1, 1, 1},
                        .plus = 1};
    fitcl_resident part = colony_children(device, brood);
    size_t bytes = part.count * evolve_score_bytes(&self->seen);
    draw_scores(self, bytes);
    fitcl_error error;
    assert_ok(!colony_breed(device, brood, &error), error);
    ck_assert(!clEnqueueWriteBuffer(device->queue, part.fitness, CL_TRUE, 0, bytes, self->scores, 0,
                                    NULL, NULL));
    ck_assert(!clEnqueueReadBuffer(device->queue, part.genomes, CL_TRUE, 0,
                                   part.count * evolve_genome_bytes(&self->seen), self->children, 0,
                                   NULL, NULL));
    assert_ok(!colony_select(device, brood, &error) && !colony_report(device, true, &error), error);
    ck_assert(!clFinish(device->queue));
}

static void count_losses(contest *self, size_t number, const standing *ranked)
{
    evolve_state *state = &self->expected;
    island *home = &state->islands[number];
    for (size_t i = 0, size = state->settings.size; i < size; i++) {
        size_t child = number * size + i, bytes = evolve_genome_bytes(state);
        double objective = fitcl_element_value(state->score_type, self->scores, child * COLUMNS);
        bool lost = ranked[i].violation == STANDING_NON_FINITE;
        bool too_good = objective == (self->plan.order.maximize ? INFINITY : -INFINITY);
        if ((lost && !home->lost) || (too_good && !home->too_good))
            memcpy(evolve_genome_in(state, state->lost_genomes, number),
                   self->children + child * bytes, bytes);
        home->lost += lost;
        home->too_good += too_good;
    }
}

static void select_on_host(contest *self, size_t number, uint64_t generation)
{
    evolve_state *state = &self->expected;
    size_t size = state->settings.size, first = number * size;
    size_t genome = evolve_genome_bytes(state), score = evolve_score_bytes(state);
    standing *ranked = test_poisoned(size, sizeof *ranked);
    ranking_apply(&self->plan.order, self->scores + first * score, size, ranked);
    size_t record = select_survivors(state, number, generation, ranked);
    count_losses(self, number, ranked);
    free(ranked);
    for (size_t i = first; i < first + size; i++)
        if (state->standings[i].born == generation)
            memcpy(evolve_genome_in(state, state->genomes, i), self->children + i * genome, genome);
    if (record != SELECTION_NO_RECORD) {
        memcpy(evolve_island_score(state, number), self->scores + (first + record) * score, score);
        memcpy(evolve_genome_in(state, state->island_genomes, number),
               self->children + (first + record) * genome, genome);
    }
    memcpy(evolve_genome_in(state, state->migrants, number),
           evolve_genome_in(state, state->genomes, first + state->islands[number].champion),
           genome);
}

static void exchange_migrants(contest *self, uint64_t generation)
{
    evolve_state *state = &self->expected;
    size_t size = state->settings.size, bytes = evolve_genome_bytes(state);
    ck_assert_mem_eq(self->seen.migrants, state->migrants, ISLANDS * bytes);
    self->seen.generation = state->generation = generation;
    migration_route(&self->seen);
    migration_route(state);
    fitcl_error error;
    assert_ok(!colony_immigrate(&self->colony, &error), error);
    for (size_t number = 0; number < ISLANDS; number++) {
        size_t member = number * size + state->islands[number].arrival;
        if (state->islands[number].arrival == ISLAND_NO_ARRIVAL)
            continue;
        state->standings[member] = state->islands[number].migrant;
        memcpy(evolve_genome_in(state, state->genomes, member),
               evolve_genome_in(state, state->migrants, number), bytes);
    }
}

static void assert_agreement(contest *self, uint64_t generation)
{
    const evolve_state *seen = &self->seen, *expected = &self->expected;
    fitcl_error error;
    assert_ok(!colony_fetch(&self->colony, true, &error), error);
    ck_assert(!clFinish(self->colony.queue));
    size_t members = evolve_members(seen), bytes = evolve_genome_bytes(seen);
    ck_assert(!memcmp(seen->standings, expected->standings, members * sizeof(standing)));
    ck_assert(!memcmp(seen->genomes, expected->genomes, members * bytes));
    ck_assert_mem_eq(seen->island_genomes, expected->island_genomes, ISLANDS * bytes);
    ck_assert_mem_eq(seen->lost_genomes, expected->lost_genomes, ISLANDS * bytes);
    ck_assert_mem_eq(seen->island_scores, expected->island_scores,
                     ISLANDS * evolve_score_bytes(seen));
    size_t slot = generation % EVOLVE_EXCHANGE_PERIOD;
    for (size_t number = 0; number < ISLANDS; number++) {
        const island *found = &seen->islands[number], *right = &expected->islands[number];
        ck_assert_mem_eq(found, right, offsetof(island, samples));
        ck_assert_mem_eq(&found->samples[slot], &right->samples[slot], sizeof *found->samples);
    }
}

/* Returns the generation of the first island's last restart. */
static uint64_t hold_contest(fitcl_type type, size_t size, bool gpu_variant, uint64_t generations)
{
    contest self;
    open_contest(&self, type, size, gpu_variant);
    for (uint64_t generation = 0; generation < generations; generation++) {
        select_on_device(&self, generation);
        for (size_t number = 0; number < ISLANDS; number++)
            select_on_host(&self, number, generation);
        if (generation % 16 == 1)
            exchange_migrants(&self, generation);
        assert_agreement(&self, generation);
    }
    uint64_t started = self.seen.islands->started;
    close_contest(&self);
    return started;
}

START_TEST(scores_of_every_type_select_as_on_the_host)
{
    hold_contest((fitcl_type)_i, 201, false, 4);
}
END_TEST

START_TEST(islands_restart_as_on_the_host)
{
    ck_assert_uint_gt(hold_contest(FITCL_U8, 2, _i, 600), 0);
}
END_TEST

START_TEST(several_groups_select_as_one)
{
    hold_contest(FITCL_F32, _i ? 67 * 256 + 5 : 2 * 2048 + 3, _i, 3);
}
END_TEST

/* In the GPU's form an island of this size has two parts. */
START_TEST(a_small_contest_goes_as_on_the_host)
{
    hold_contest(FITCL_F32, _i ? 257 : 3, false, _i ? 1 : 3);
}
END_TEST

void add_selection_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "selection_tiny", "grind"),
                        a_small_contest_goes_as_on_the_host, 0, 2);
    TCase *selection = test_case(suite, "selection", "");
    tcase_add_loop_test(selection, scores_of_every_type_select_as_on_the_host, FITCL_F32,
                        FITCL_U64 + 1);
    tcase_add_loop_test(selection, islands_restart_as_on_the_host, 0, 2);
    tcase_add_loop_test(selection, several_groups_select_as_one, 0, 2);
}
