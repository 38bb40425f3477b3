/* What the scenarios of the program `ranks` share. Each runs on all of three ranks. */
#ifndef TESTS_MPI_SCENARIO_H
#define TESTS_MPI_SCENARIO_H

#include <fitcl/mpi.h>
#include <string.h>

extern int rank;
extern fitcl_error error;

/* Ends all ranks, and shows `error`. */
_Noreturn void fail_at(const char *condition, const char *file, int line);
#define REQUIRE(condition) ((condition) ? (void)0 : fail_at(#condition, __FILE__, __LINE__))
#define SAYS(part) (strstr(error.message, part) != NULL)

/* An evaluator of probe.cl, and a population for it. */
typedef struct probe {
    size_t genes, count;
    fitcl_options options;
    const char *source; /* default: probe.cl */
    bool converts;      /* to a double: the score plus the individual's index */
    fitcl_status (*gate)(const fitcl_slice *slice, fitcl_error *why); /* before each slice */

    float scale, offset; /* as rank 0 has last set them */
    float *genomes, *scores;
    fitcl_evaluator *evaluator;
} probe;

/* Gives each rank a fixed third of every batch. */
extern const double EQUAL_WEIGHTS[];

/* Creates the evaluator, or leaves it NULL and fills `error`. */
void probe_create(probe *self);
/* Creates and joins. True on rank 0; the others return when they have served, and are closed. */
bool probe_lead(probe *self);
void probe_close(probe *self);
/* Poisons the scores first. */
fitcl_status probe_evaluate(probe *self);
float probe_expected(const probe *self, size_t individual, uint64_t generation);
/* Whether the scores are right for the generation that was waited for last. */
bool probe_is_right(const probe *self, const float *scores);

/* calls.c */
void statistics_cover_all_ranks(void);
void work_goes_to_whoever_is_free(void);
void data_and_generation_follow_rank_0(void);
void rank_0_converts_and_applies_the_policy(void);
void two_batches_are_in_flight(void);
void large_batches_and_genomes_arrive(void);
void idle_ranks_sleep(void);

/* failures.c */
void failed_creation_reaches_all_ranks(void);
void different_data_is_refused_until_it_is_replaced(void);
void failed_batch_reaches_rank_0(void);
void cancelling_leaves_the_ranks_usable(void);
void each_allocation_may_fail(void);
void finalizing_releases_the_ranks(void);
void rank_dies(void);

#endif
