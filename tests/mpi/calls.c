/* The evaluator's calls on rank 0 of three. */
#include "scenario.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static size_t scored_by(const probe *self, size_t device)
{
    return fitcl_evaluator_device_statistics(self->evaluator, device)->individuals;
}

void statistics_cover_all_ranks(void)
{
    const double weight = rank + 1;
    probe self = {.genes = 3, .count = 600, .options.weights = &weight};
    if (!probe_lead(&self))
        return;
    const fitcl_statistics *overall = fitcl_evaluator_statistics(self.evaluator);
    REQUIRE(overall->ranks == 3 && overall->devices == 3);
    for (int turn = 0; turn < 2; turn++) {
        REQUIRE(!probe_evaluate(&self) && probe_is_right(&self, self.scores));
        REQUIRE(overall->evaluated == 600 && overall->chunks >= 3);
        for (size_t i = 0; i < 3; i++) {
            const fitcl_device_statistics *device =
                fitcl_evaluator_device_statistics(self.evaluator, i);
            REQUIRE(device->rank == i);
            REQUIRE(device->individuals == 100 * (i + 1) && device->seconds > 0);
            REQUIRE(!device->left_out && device->allocated_bytes > 0);
            REQUIRE(!strcmp(device->device->name,
                            fitcl_evaluator_device_statistics(self.evaluator, 0)->device->name));
        }
    }
    REQUIRE(!fitcl_evaluator_device_statistics(self.evaluator, 3));
    for (self.count = 0; self.count < 5; self.count++)
        REQUIRE(!probe_evaluate(&self) && probe_is_right(&self, self.scores));
    probe_close(&self);
}

static const char *release_file(void)
{
    return getenv("FITCL_TEST_SIGNAL");
}

static fitcl_status hold_rank_2(const fitcl_slice *slice, fitcl_error *why)
{
    (void)slice, (void)why;
    while (rank == 2 && access(release_file(), F_OK) != 0)
        usleep(1000);
    return FITCL_OK;
}

static bool release_near_the_end(size_t done, size_t total, void *user)
{
    *(size_t *)user = done;
    FILE *file = done > total / 10 * 9 ? fopen(release_file(), "w") : NULL;
    return !file || fclose(file) == 0;
}

/* Rank 2 stands still until nine tenths are done, so a fixed third for it would never end. */
void work_goes_to_whoever_is_free(void)
{
    size_t reported = 0;
    probe self = {.genes = 2,
                  .count = 400000,
                  .gate = hold_rank_2,
                  .options = {.progress = release_near_the_end, .user = &reported}};
    if (!probe_lead(&self))
        return;
    REQUIRE(!probe_evaluate(&self) && probe_is_right(&self, self.scores));
    REQUIRE(reported == self.count);
    REQUIRE(scored_by(&self, 0) > 0 && scored_by(&self, 1) > 0 && scored_by(&self, 2) > 0);
    REQUIRE(scored_by(&self, 0) + scored_by(&self, 1) + scored_by(&self, 2) == self.count);
    probe_close(&self);
}

void data_and_generation_follow_rank_0(void)
{
    probe self = {
        .genes = 2, .count = 90, .options = {.weights = EQUAL_WEIGHTS, .seed = 5 + (uint64_t)rank}};
    if (!probe_lead(&self))
        return;
    const float table[2] = {0, self.offset = 0.5f};
    self.scale = 4;
    REQUIRE(!fitcl_evaluator_set_data(self.evaluator, "table", table, sizeof table, &error));
    REQUIRE(
        !fitcl_evaluator_set_data(self.evaluator, "scale", &self.scale, sizeof self.scale, &error));
    REQUIRE(fitcl_evaluator_set_data(self.evaluator, "table", table, 4, &error) && SAYS("8 bytes"));
    fitcl_evaluator_set_generation(self.evaluator, 41);
    for (uint64_t generation = 41; generation < 43; generation++) {
        REQUIRE(!probe_evaluate(&self) && probe_is_right(&self, self.scores));
        REQUIRE(fitcl_evaluator_statistics(self.evaluator)->generation == generation);
    }
    probe_close(&self);
}

void rank_0_converts_and_applies_the_policy(void)
{
    probe self = {
        .genes = 2,
        .count = 90,
        .converts = true,
        .options = {.weights = EQUAL_WEIGHTS,
                    .replacement = -1,
                    .non_finite = rank ? FITCL_NON_FINITE_FAIL : FITCL_NON_FINITE_REPLACE}};
    if (!probe_lead(&self))
        return;
    for (size_t i = 5; i < self.count; i += 10)
        self.genomes[2 * i] = NAN;
    REQUIRE(!probe_evaluate(&self));
    REQUIRE(fitcl_evaluator_statistics(self.evaluator)->non_finite == 9);
    for (size_t i = 0; i < self.count; i++) {
        double score;
        memcpy(&score, (const char *)self.scores + i * sizeof score, sizeof score);
        REQUIRE(score == (i % 10 == 5 ? -1 : (double)probe_expected(&self, i, 0) + (double)i));
    }
    probe_close(&self);
}

static void overlap_batches(probe *self)
{
    float *scores[2] = {self->scores, self->scores + self->count};
    for (size_t turn = 0; turn <= 20; turn++) {
        if (turn < 20)
            REQUIRE(!fitcl_submit(self->evaluator,
                                  FITCL_BATCH(.genomes = self->genomes, .count = self->count,
                                              .fitness = scores[turn % 2]),
                                  &error));
        if (turn == 0)
            continue;
        while (turn % 3 == 0 && !fitcl_poll(self->evaluator))
            usleep(100);
        REQUIRE(!fitcl_wait(self->evaluator, &error) && probe_is_right(self, scores[!(turn % 2)]));
        REQUIRE(fitcl_evaluator_statistics(self->evaluator)->generation == turn - 1);
        REQUIRE(scored_by(self, 0) + scored_by(self, 1) + scored_by(self, 2) == self->count);
    }
}

void two_batches_are_in_flight(void)
{
    for (int fixed = 0; fixed < 2; fixed++) {
        probe self = {.genes = 2, .count = 50000, .options.weights = fixed ? EQUAL_WEIGHTS : NULL};
        if (probe_lead(&self)) {
            overlap_batches(&self);
            probe_close(&self);
        }
    }
}

/* Shares that take several orders, and genomes that take several segments of a message. */
void large_batches_and_genomes_arrive(void)
{
    const size_t shapes[][2] = {{5, 1500001}, {700001, 5}};
    for (size_t i = 0; i < 2; i++) {
        probe self = {
            .genes = shapes[i][0], .count = shapes[i][1], .options.weights = EQUAL_WEIGHTS};
        if (!probe_lead(&self))
            continue;
        REQUIRE(!probe_evaluate(&self) && probe_is_right(&self, self.scores));
        REQUIRE(scored_by(&self, 1) > 0 && scored_by(&self, 2) > 0);
        probe_close(&self);
    }
}

static double processor_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static fitcl_status delay_rank_1(const fitcl_slice *slice, fitcl_error *why)
{
    (void)why;
    if (rank == 1 && slice->generation == 1)
        sleep(1);
    return FITCL_OK;
}

static void mark_time(fitcl_moment moment, const fitcl_device_info *device, uint64_t generation,
                      void *user)
{
    if (!device && moment == FITCL_AFTER_EVALUATION && generation == 0)
        *(double *)user = processor_seconds();
}

/* For a second rank 0 waits for rank 1, and rank 2 for an order. */
void idle_ranks_sleep(void)
{
    double warm = 0;
    probe self = {.genes = 2,
                  .count = 3,
                  .gate = delay_rank_1,
                  .options = {.weights = EQUAL_WEIGHTS, .hook = mark_time, .user = &warm}};
    if (probe_lead(&self)) {
        REQUIRE(!probe_evaluate(&self) && !probe_evaluate(&self));
        probe_close(&self);
    }
    REQUIRE(processor_seconds() - warm < 0.2);
}
