/* Batches in flight, callbacks, threads, and the caller's own OpenCL objects. */
#include "checksum.h"

#include "runtime/device.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

START_TEST(two_batches_are_in_flight_and_finish_in_order)
{
    fitcl_evaluator *evaluator =
        checksum_evaluator(FITCL_OPTIONS(.force_staging = _i), FITCL_I32, 9);
    population made[2] = {population_make(FITCL_I32, 9, 3001, 0, 1),
                          population_make(FITCL_I32, 9, 17, 0, 2)};
    fitcl_error error;
    ck_assert_int_eq(fitcl_wait(evaluator, &error), FITCL_ERROR_INVALID);
    assert_ok(!fitcl_submit(evaluator, BATCH_OF(made[0], .indices = NULL), &error), error);
    for (size_t round = 0; round < 20; round++) {
        const population *older = &made[round % 2], *newer = &made[1 - round % 2];
        population_poison(newer);
        assert_ok(!fitcl_submit(evaluator, BATCH_OF(*newer, .indices = NULL), &error), error);
        ck_assert_int_eq(fitcl_submit(evaluator, BATCH_OF(*newer, .indices = NULL), &error),
                         FITCL_ERROR_LIMIT);
        ck_assert_int_eq(fitcl_evaluate(evaluator, BATCH_OF(*newer, .indices = NULL), &error),
                         FITCL_ERROR_INVALID);
        while (round % 3 == 0 && !fitcl_poll(evaluator))
            usleep(100);
        assert_ok(!fitcl_wait(evaluator, &error), error);
        ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->generation, round);
        population_check(older);
    }
    fitcl_evaluator_destroy(evaluator); /* with a batch in flight */
    population_free(&made[0]);
    population_free(&made[1]);
}
END_TEST

typedef struct gate {
    sem_t reached, opened;
    atomic_bool armed;
} gate;

static bool stop_at_gate(size_t done, size_t total, void *user)
{
    (void)done, (void)total;
    gate *at = user;
    if (atomic_exchange(&at->armed, false)) {
        sem_post(&at->reached);
        sem_wait(&at->opened);
    }
    return true;
}

START_TEST(cancelled_batches_stop_early_and_the_evaluator_works_again)
{
    gate at = {.armed = true};
    sem_init(&at.reached, 0, 0);
    sem_init(&at.opened, 0, 0);
    fitcl_evaluator *evaluator =
        checksum_evaluator(FITCL_OPTIONS(.memory_limit = 4096, .force_staging = _i,
                                         .progress = stop_at_gate, .user = &at),
                           FITCL_I32, 9);
    population first = population_make(FITCL_I32, 9, 2000, 0, 1),
               second = population_make(FITCL_I32, 9, 2000, 0, 2);
    fitcl_error error;
    assert_ok(!fitcl_submit(evaluator, BATCH_OF(first, .indices = NULL), &error), error);
    assert_ok(!fitcl_submit(evaluator, BATCH_OF(second, .indices = NULL), &error), error);
    sem_wait(&at.reached);
    ck_assert(!fitcl_poll(evaluator));
    fitcl_cancel(evaluator);
    sem_post(&at.opened);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(fitcl_wait(evaluator, &error), FITCL_ERROR_CANCELLED);
        ck_assert_uint_lt(fitcl_evaluator_statistics(evaluator)->evaluated, 1000);
    }
    population_free(&first);
    population_score(evaluator, &second);
    population_free(&second);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

typedef struct journal {
    atomic_int whole[FITCL_AFTER_RUN + 1], per_device[FITCL_AFTER_RUN + 1];
    atomic_bool out_of_order;
    size_t done, stop_at;
} journal;

static void note_moment(fitcl_moment moment, const fitcl_device_info *device, uint64_t generation,
                        void *user)
{
    journal *seen = user;
    (device ? seen->per_device : seen->whole)[moment]++;
    bool inside = seen->whole[FITCL_BEFORE_EVALUATION] == seen->whole[FITCL_AFTER_EVALUATION] + 1;
    if (device && (moment == FITCL_BEFORE_EVALUATION || moment == FITCL_AFTER_EVALUATION))
        seen->out_of_order |=
            !inside || generation + 1 != (uint64_t)seen->whole[FITCL_BEFORE_EVALUATION];
}

static bool note_progress(size_t done, size_t total, void *user)
{
    journal *seen = user;
    seen->out_of_order |= done <= seen->done || done > total;
    seen->done = done;
    return done < seen->stop_at;
}

START_TEST(hooks_and_progress_see_the_run_in_order)
{
    journal seen = {.stop_at = SIZE_MAX};
    fitcl_evaluator *evaluator =
        checksum_evaluator(FITCL_OPTIONS(.memory_limit = 4096, .hook = note_moment,
                                         .progress = note_progress, .user = &seen),
                           FITCL_I32, 9);
    int devices = (int)fitcl_evaluator_statistics(evaluator)->devices;
    ck_assert(seen.whole[FITCL_BEFORE_RUN] == 1 && seen.per_device[FITCL_BEFORE_RUN] == devices);
    population made = population_make(FITCL_I32, 9, 2000, 0, 1);
    population_score(evaluator, &made);
    ck_assert(seen.done == 2000 && seen.per_device[FITCL_BEFORE_EVALUATION] == devices &&
              seen.per_device[FITCL_AFTER_EVALUATION] == devices);

    seen.done = 0;
    seen.stop_at = 100;
    ck_assert_int_eq(fitcl_evaluate(evaluator, BATCH_OF(made, .indices = NULL), NULL),
                     FITCL_ERROR_CANCELLED);
    fitcl_evaluator_destroy(evaluator);
    ck_assert(seen.whole[FITCL_AFTER_EVALUATION] == 2 && seen.whole[FITCL_AFTER_RUN] == 1 &&
              seen.per_device[FITCL_AFTER_RUN] == devices);
    ck_assert(!seen.out_of_order);
    population_free(&made);
}
END_TEST

/* check's assertions belong to one thread, so this one only counts. */
static void *run_own_evaluator(void *right_batches)
{
    fitcl_evaluator *evaluator = checksum_try(NULL, FITCL_I32, 9, NULL, NULL);
    for (size_t round = 0; evaluator && round < 30; round++) {
        population made = population_make(FITCL_I32, 9, 1 + 97 * round, 0, round);
        bool right = !fitcl_evaluate(evaluator, BATCH_OF(made, .indices = NULL), NULL);
        for (size_t i = 0; i < made.count; i++)
            right &= population_is_scored(&made, i);
        *(int *)right_batches += right;
        population_free(&made);
    }
    fitcl_evaluator_destroy(evaluator);
    return NULL;
}

START_TEST(evaluators_on_several_threads_are_independent)
{
    pthread_t threads[4];
    int right_batches[4] = {0};
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_own_evaluator, &right_batches[i]),
                         0);
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_eq(right_batches[i], 30);
    }
}
END_TEST

START_TEST(the_callers_queue_and_buffers_are_used)
{
    fitcl_devices *found = fitcl_devices_find(NULL, NULL);
    cl_device_id id = fitcl_devices_at(found, 0)->id;
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, id, 0, NULL);
    fitcl_error error;
    fitcl_devices *own = fitcl_devices_from_queues(&queue, 1, &error);
    assert_ok(own, error);
    fitcl_evaluator *evaluator = checksum_evaluator(
        FITCL_OPTIONS(.devices = own, .memory_limit = _i & 1 ? 4096 : 0, .force_staging = _i == 3),
        FITCL_I32, 9);
    ck_assert_ptr_eq(fitcl_evaluator_queue(evaluator, 0), queue);

    population made = population_make(FITCL_I32, 9, 301, _i & 2 ? 12 : 0, 1);
    size_t genome_bytes = 300 * made.stride + 36,
           score_bytes = 301 * CHECKSUM_COLUMNS * sizeof(int64_t);
    cl_mem genomes = clCreateBuffer(context, CL_MEM_READ_WRITE, 301 * made.stride, NULL, NULL);
    cl_mem scores = clCreateBuffer(context, CL_MEM_READ_WRITE, score_bytes, NULL, NULL);
    clEnqueueWriteBuffer(queue, genomes, CL_FALSE, 0, genome_bytes, made.genomes, 0, NULL, NULL);
    fitcl_batch batch =
        *FITCL_BATCH(.count = 301, .stride = made.stride, .genome_buffer = fitcl_buffer_of(genomes),
                     .fitness_buffer = fitcl_buffer_of(scores));
    assert_ok(!fitcl_evaluate(evaluator, &batch, &error), error);
    clEnqueueReadBuffer(queue, scores, CL_TRUE, 0, score_bytes, made.scores, 0, NULL, NULL);
    population_check(&made);

    fitcl_evaluator *stranger = checksum_evaluator(FITCL_OPTIONS(.devices = found), FITCL_I32, 9);
    ck_assert(fitcl_evaluate(stranger, &batch, &error));
    assert_contains(error.message, "not in the context");
    batch.count = 303;
    ck_assert(fitcl_evaluate(evaluator, &batch, &error));
    assert_contains(error.message, "`genome_buffer` has");

    fitcl_evaluator_destroy(stranger);
    fitcl_evaluator_destroy(evaluator);
    fitcl_devices_destroy(own);
    fitcl_devices_destroy(found);
    ck_assert(!clReleaseMemObject(genomes) && !clReleaseMemObject(scores) &&
              !clReleaseCommandQueue(queue) && !clReleaseContext(context));
    population_free(&made);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *flight = test_case(suite, "flight", "split threads");
    tcase_add_loop_test(flight, two_batches_are_in_flight_and_finish_in_order, 0, 2);
    tcase_add_loop_test(flight, cancelled_batches_stop_early_and_the_evaluator_works_again, 0, 2);
    tcase_add_test(flight, hooks_and_progress_see_the_run_in_order);

    tcase_add_test(test_case(suite, "threads", "threads"),
                   evaluators_on_several_threads_are_independent);
    tcase_add_loop_test(test_case(suite, "opencl", ""), the_callers_queue_and_buffers_are_used, 0,
                        4);
}
