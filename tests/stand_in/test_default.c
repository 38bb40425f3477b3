/*
 * The default devices on a machine with a GPU and a CPU. The library's clock is a model here: the
 * stand-in prices the GPU's commands, and this file the builds, the kernels and the CPU's threads.
 */
#include "evaluator/evaluator.h"
#include "stand_in.h"
#include "support.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

enum { GENES = 8, MOST = 100000, TABLE = 4, GPU = 0, THREADS, CALLER };

/* Seconds. The host has 16 cores, and a full GPU is as fast as 136, but one thread a tenth of one.
 */
static const double BUILD = 0.5, WAKING = 35e-6, CALL_IN_PLACE = 1.7e-6;
static double one_core, cpu_slowdown = 1, build_seconds = BUILD;
static fitcl_evaluator *cancelled_in_build;
static _Atomic double modelled;
static _Atomic int builds, last_place, warnings, runs_on_cpu;

__typeof__(clock_gettime) __real_clock_gettime, __wrap_clock_gettime;
int __wrap_clock_gettime(clockid_t which, struct timespec *now)
{
    if (which != CLOCK_MONOTONIC)
        return __real_clock_gettime(which, now);
    /* The library's threads must not spin for ever while the model stands still. */
    static _Thread_local double spun;
    spun += gettid() == getpid() ? 0 : 1e-6;
    const double seconds =
        1 + spun + modelled + 1e-9 * (double)stand_in.gpus[0].modelled_nanoseconds;
    *now = (struct timespec){(time_t)seconds, (long)(1e9 * (seconds - floor(seconds)))};
    return 0;
}

static double now(void)
{
    struct timespec moment;
    __wrap_clock_gettime(CLOCK_MONOTONIC, &moment);
    return (double)moment.tv_sec + 1e-9 * (double)moment.tv_nsec;
}

__typeof__(fitcl_pipeline_create) __real_fitcl_pipeline_create, __wrap_fitcl_pipeline_create;
fitcl_status __wrap_fitcl_pipeline_create(fitcl_port *port, const fitcl_descriptor *descriptor,
                                          const fitcl_settings *wanted, unsigned size_class,
                                          fitcl_pipeline *previous, fitcl_peers *peers,
                                          fitcl_pipeline **pipeline, fitcl_error *error)
{
    builds++;
    fitcl_cancel(cancelled_in_build);
    modelled = modelled + build_seconds;
    return __real_fitcl_pipeline_create(port, descriptor, wanted, size_class, previous, peers,
                                        pipeline, error);
}

__typeof__(fitcl_schedule_settle) __real_fitcl_schedule_settle, __wrap_fitcl_schedule_settle;
void __wrap_fitcl_schedule_settle(fitcl_schedule *schedule, fitcl_job *job, fitcl_scorer *scorer,
                                  const fitcl_outcome *outcome)
{
    const fitcl_worker *worker = (void *)((char *)scorer - offsetof(fitcl_worker, scorer));
    const double work = one_core * (double)fitcl_range_length(outcome->range);
    const int place = worker->statistics.device->type == FITCL_DEVICE_GPU             ? GPU
                      : job->pipeline && job->pipeline->port == &worker->callers_port ? CALLER
                                                                                      : THREADS;
    last_place = place;
    modelled = modelled + (place == GPU       ? fmax(10 * one_core, work / 136)
                           : place == THREADS ? cpu_slowdown * (WAKING + fmax(one_core, work / 16))
                                              : cpu_slowdown * (CALL_IN_PLACE + work));
    __real_fitcl_schedule_settle(schedule, job, scorer, outcome);
}

#define SOURCE(expression)                                                                         \
    "float fitness(const float *x, int n, const float *t) { return " expression "; }"
static const char PLAIN[] = SOURCE("x[0] / x[7] + t[(int)x[3]]");
static float genomes[MOST][GENES], scores[MOST], table[TABLE] = {1, 2, 3, 4};

static void count_warnings(fitcl_log_level level, const char *message, void *user)
{
    (void)message, (void)user;
    warnings += level == FITCL_LOG_WARNING;
}

static void count_runs(fitcl_moment moment, const fitcl_device_info *device, uint64_t generation,
                       void *user)
{
    (void)generation, (void)user;
    if (device && device->type == FITCL_DEVICE_CPU)
        runs_on_cpu += (moment == FITCL_BEFORE_RUN) - (moment == FITCL_AFTER_RUN);
}

static void set_up(void)
{
    setenv("STAND_IN_CPU", "1", 1);
    setenv("STAND_IN_GPUS", "1", 1);
    setenv("STAND_IN_VENDOR", "nvidia", 1);
    setenv("FITCL_TEAM", "1", 1);
    setenv("FITCL_CACHE", "off", 1);
    one_core = 1e-7;
    uint64_t state = 1;
    for (size_t i = 0; i < (size_t)MOST * GENES; i++)
        genomes[i / GENES][i % GENES] = (float)seeded_uniform(&state, 0.5, TABLE - 0.5);
}

static fitcl_evaluator *create(const char *source, fitcl_options options)
{
    fitcl_error error;
    options.log = count_warnings;
    options.hook = count_runs;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        &options,
        FITCL_FUNCTION(.source = source, .genes = GENES,
                       .data = FITCL_DATA_SETS({"t", .values = table, .rows = TABLE})),
        &error);
    assert_ok(evaluator, error);
    return evaluator;
}

#define PAID(...) (*FITCL_OPTIONS(.expected_seconds = INFINITY, __VA_ARGS__))

static void run(fitcl_evaluator *evaluator, size_t count, int batches)
{
    fitcl_error error;
    for (int batch = 0; batch < batches; batch++)
        assert_ok(!fitcl_evaluate(
                      evaluator, FITCL_BATCH(.genomes = genomes, .count = count, .fitness = scores),
                      &error),
                  error);
}

static void assert_scores(size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (scores[i] != genomes[i][0] / genomes[i][7] + table[(int)genomes[i][3]])
            ck_abort_msg("individual %zu of %zu has %g", i, count, scores[i]);
    memset(scores, 0xa5, sizeof scores);
}

/* Returns where the last of them ran. */
static int score(fitcl_evaluator *evaluator, size_t count, int batches)
{
    run(evaluator, count, batches);
    assert_scores(count);
    return last_place;
}

/* Of a batch in a long run, with its share of the duels that keep coming. */
static double settled_seconds(fitcl_evaluator *evaluator, size_t count)
{
    fitcl_class_record *record = &evaluator->classes[fitcl_size_class_of(count)];
    /* As far as the clock knows, the function may be another than at the last time. */
    record->place_due[FITCL_ON_CPU] = record->place_due[FITCL_IN_CALLER] = record->spent / 2;
    score(evaluator, count, 4);
    const double usual = fitcl_evaluator_statistics(evaluator)->seconds;
    double seconds = usual;
    for (fitcl_place place = 0; place < FITCL_PLACES; place++) {
        const double start = now();
        record->place_due[place] = record->spent / 2;
        score(evaluator, count, 1);
        if (record->place_due[place] > record->spent)
            seconds += usual * (now() - start - usual) / (record->place_due[place] - record->spent);
    }
    return seconds;
}

START_TEST(the_default_keeps_up_with_the_better_device_at_every_size)
{
    fitcl_devices *gpu = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "gpu"), NULL),
                  *cpu = fitcl_devices_find(FITCL_DEVICE_FILTER(.selection = "cpu"), NULL);
    fitcl_evaluator *alone[] = {create(PLAIN, PAID(.devices = gpu)),
                                create(PLAIN, PAID(.devices = cpu))},
                    *both = create(PLAIN, PAID());
    unsigned places = 0;
    for (int nanoseconds = 10; nanoseconds <= 100000; nanoseconds *= 100)
        for (size_t count = 1; count <= MOST; count *= 10) {
            one_core = 1e-9 * nanoseconds;
            const double on_gpu = settled_seconds(alone[0], count);
            ck_assert_int_eq(last_place, GPU);
            const double on_cpu = settled_seconds(alone[1], count);
            ck_assert_int_ne(last_place, GPU);
            const double own = settled_seconds(both, count);
            places |= 1U << last_place;
            ck_assert_msg(fmin(on_gpu, on_cpu) >= 0.85 * own, "%zu of %g s: %g, beside %g and %g",
                          count, one_core, own, on_gpu, on_cpu);
        }
    ck_assert_uint_eq(places, 7);
    ck_assert_int_eq(warnings, 0);
    fitcl_evaluator_destroy(alone[0]);
    fitcl_evaluator_destroy(alone[1]);
    fitcl_evaluator_destroy(both);
    fitcl_devices_destroy(gpu);
    fitcl_devices_destroy(cpu);
}
END_TEST

START_TEST(the_cpu_is_built_once_that_is_paid_for_and_sooner_where_it_has_won_before)
{
    setenv("FITCL_CACHE", "on", 1);
    setenv("XDG_CACHE_HOME", test_temporary("paid"), 1);
    one_core = 1e-3;
    for (int life = 0; life < 3; life++) {
        build_seconds = life ? 0.01 : BUILD;
        /* The last life has a size for which nothing is known but the price of a build. */
        const size_t count = life < 2 ? 16 : 32;
        fitcl_evaluator *evaluator = create(PLAIN, *FITCL_OPTIONS(.seed = 0));
        const double start = now();
        double spent = 0;
        for (builds = 0; !builds && spent < 10; score(evaluator, count, 1))
            spent = now() - start;
        ck_assert_msg(life == 1 ? spent < 0.05 : spent > BUILD && spent < 1.5 * BUILD, "%g s",
                      spent);
        ck_assert(last_place == THREADS && builds == 1);
        char text[2000];
        fitcl_evaluator_describe(evaluator, count, text, sizeof text);
        assert_contains(text, "the CPU was timed as faster");
        fitcl_evaluator_destroy(evaluator);
    }
}
END_TEST

START_TEST(the_callers_thread_is_soon_tried_for_a_new_size_once_it_is_in_the_cache)
{
    setenv("FITCL_CACHE", "on", 1);
    setenv("XDG_CACHE_HOME", test_temporary("built"), 1);
    setenv("FITCL_DEVICES", "cpu", 1);
    cpu_slowdown = 10;
    for (size_t count = 1; count <= 2; count++) {
        fitcl_evaluator *evaluator = create(PLAIN, *FITCL_OPTIONS(.seed = 0));
        const double start = now();
        double spent = 0;
        for (builds = 0; !builds && spent < 10; score(evaluator, count, 1))
            spent = now() - start;
        ck_assert_msg(count == 1 ? spent > BUILD : spent < 0.05, "%g s", spent);
        ck_assert_int_eq(last_place, CALLER);
        fitcl_evaluator_destroy(evaluator);
    }
}
END_TEST

START_TEST(the_cpu_follows_new_data_and_leaves_the_list_of_devices_alone)
{
    fitcl_evaluator *evaluator = create(PLAIN, PAID());
    const fitcl_statistics *statistics = fitcl_evaluator_statistics(evaluator);
    ck_assert_ptr_null(statistics->cpu);
    one_core = 1e-6;
    fitcl_error error;
    uint64_t batches = 0;
    for (int round = 0; round < 2; round++) {
        table[1] += 10;
        assert_ok(!fitcl_evaluator_set_data(evaluator, "t", table, sizeof table, &error), error);
        ck_assert_int_eq(score(evaluator, 3, 2), CALLER);
        ck_assert(statistics->cpu->individuals == 3 && statistics->evaluated == 3);
        ck_assert_uint_eq(fitcl_evaluator_device_statistics(evaluator, 0)->individuals, 0);
        ck_assert_int_eq(score(evaluator, MOST, 2), GPU);
        ck_assert_uint_eq(statistics->cpu->individuals, 0);
        ck_assert_uint_eq(statistics->generation + 1, batches += 4);
    }
    ck_assert(statistics->devices == 1 && !fitcl_evaluator_device_statistics(evaluator, 1) &&
              !fitcl_evaluator_queue(evaluator, 1));
    ck_assert(statistics->cpu->device->type == FITCL_DEVICE_CPU && runs_on_cpu == 1);
    genomes[2][3] = TABLE;
    ck_assert_int_eq(fitcl_evaluate(evaluator,
                                    FITCL_BATCH(.genomes = genomes, .count = 3, .fitness = scores),
                                    &error),
                     FITCL_ERROR_FAULT);
    assert_contains(error.message, "for individual 2 ");
    fitcl_evaluator_destroy(evaluator);
    ck_assert_int_eq(runs_on_cpu, 0);
}
END_TEST

START_TEST(submitted_batches_may_take_the_cpus_threads_and_buffers_stay_on_the_gpu)
{
    enum { COUNT = 16 };
    one_core = 1e-5;
    fitcl_evaluator *evaluator = create(PLAIN, PAID());
    ck_assert_int_eq(score(evaluator, 1, 2), CALLER);
    fitcl_error error;
    for (int round = 0; round < 2; round++) {
        assert_ok(!fitcl_submit(evaluator,
                                FITCL_BATCH(.genomes = genomes, .count = 1, .fitness = scores),
                                &error),
                  error);
        assert_ok(!fitcl_submit(evaluator,
                                FITCL_BATCH(.genomes = genomes + 1, .count = round ? MOST - 1 : 1,
                                            .fitness = scores + 1),
                                &error),
                  error);
        for (int batch = 0; batch < 2; batch++) {
            assert_ok(!fitcl_wait(evaluator, &error), error);
            ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->cpu->individuals,
                              !(round && batch));
        }
        ck_assert(round || last_place == THREADS);
        assert_scores(round ? MOST : 2);
    }
    ck_assert_int_ne(score(evaluator, COUNT, 2), GPU);
    cl_context context;
    clGetCommandQueueInfo(fitcl_evaluator_queue(evaluator, 0), CL_QUEUE_CONTEXT, sizeof context,
                          &context, NULL);
    cl_mem buffer =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, COUNT * sizeof *genomes, genomes, NULL);
    assert_ok(!fitcl_evaluate(evaluator,
                              FITCL_BATCH(.genome_buffer = fitcl_buffer_of(buffer), .count = COUNT,
                                          .fitness = scores),
                              &error),
              error);
    ck_assert_int_eq(last_place, GPU);
    assert_scores(COUNT);
    clReleaseMemObject(buffer);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_cpu_that_has_become_busy_gives_its_batches_back)
{
    fitcl_evaluator *evaluator = create(PLAIN, PAID());
    ck_assert_int_eq(score(evaluator, 10, 2), CALLER);
    cpu_slowdown = 100;
    ck_assert_int_eq(score(evaluator, 10, 10), CALLER);
    ck_assert_int_eq(score(evaluator, 10, 200), GPU);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

/* As when the data, or the machine's load, is another. */
START_TEST(an_outcome_in_the_cache_that_no_longer_holds_is_soon_corrected)
{
    setenv("FITCL_CACHE", "on", 1);
    setenv("XDG_CACHE_HOME", test_temporary("stale"), 1);
    for (int life = 0; life < 2; life++) {
        fitcl_evaluator *evaluator = create(PLAIN, PAID());
        cpu_slowdown = life ? 100 : 1;
        ck_assert_int_eq(score(evaluator, 10, 2), CALLER);
        ck_assert_int_eq(score(evaluator, 10, 50), life ? GPU : CALLER);
        fitcl_evaluator_destroy(evaluator);
    }
}
END_TEST

/* The CPU needs 8.5 times as long, and then about as long as the GPU. */
START_TEST(a_duel_on_a_long_batch_costs_few_such_batches)
{
    one_core = 1e-3;
    build_seconds = 0;
    cpu_slowdown = _i ? 16.0 / 136 : 1;
    fitcl_evaluator *evaluator = create(PLAIN, PAID());
    score(evaluator, MOST, 1);
    const double usual = fitcl_evaluator_statistics(evaluator)->seconds, start = now();
    score(evaluator, MOST, 1);
    ck_assert_ptr_nonnull(fitcl_evaluator_statistics(evaluator)->cpu);
    ck_assert_double_lt((now() - start) / usual, _i ? 6 : 3);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_batch_can_be_cancelled_while_a_rival_is_built_for_it)
{
    fitcl_evaluator *evaluator = create(PLAIN, PAID());
    score(evaluator, 1, 1);
    cancelled_in_build = evaluator;
    ck_assert_int_eq(fitcl_evaluate(evaluator,
                                    FITCL_BATCH(.genomes = genomes, .count = 1, .fitness = scores),
                                    NULL),
                     FITCL_ERROR_CANCELLED);
    cancelled_in_build = NULL;
    ck_assert_int_eq(score(evaluator, 1, 1), CALLER);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_choice_of_devices_is_obeyed)
{
    if (_i == 0)
        setenv("FITCL_DEVICES", "0", 1);
    fitcl_devices *devices =
        fitcl_devices_find(FITCL_DEVICE_FILTER(.vendor = _i == 1 ? "nvidia" : NULL,
                                               .types = _i == 2 ? FITCL_DEVICE_GPU : 0),
                           NULL);
    ck_assert_uint_eq(fitcl_devices_count(devices), 1);
    fitcl_evaluator *evaluator =
        create(PLAIN, PAID(.devices = devices, .weights = _i == 3 ? (double[]){1} : NULL));
    ck_assert_int_eq(score(evaluator, 1, 3) == GPU, _i < 4);
    fitcl_evaluator_destroy(evaluator);
    fitcl_devices_destroy(devices);
}
END_TEST

static const char *const UNEVEN[] = {
    SOURCE("erfcf(x[0])"),
    "float term(const float *x, int row, const float *t) { return x[0] * t[row]; }",
    "float fitness(fit_genome g, global const float *t) { return FIT_GPU + fit_gene(g, 0); }",
    "float fitness(fit_genome g, global const float *t) { return (float2)(fit_gene(g, 0)).y; }",
};

START_TEST(a_function_whose_bits_could_differ_keeps_to_the_gpu)
{
    fitcl_evaluator *evaluator = create(UNEVEN[_i], PAID());
    builds = 0;
    run(evaluator, 1, 3);
    ck_assert(last_place == GPU && !builds && !fitcl_evaluator_statistics(evaluator)->cpu);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_cpu_that_gives_other_scores_is_reported_and_dropped)
{
    fitcl_evaluator *evaluator = create(PLAIN, PAID());
    ck_assert_int_eq(score(evaluator, 1, 2), CALLER);
    ck_assert(!fitcl_pipeline_replace(evaluator->workers[1].pipeline, "t",
                                      (float[TABLE]){9, 9, 9, 9}, NULL));
    ck_assert_int_eq(score(evaluator, 2, 2), GPU);
    ck_assert_int_eq(score(evaluator, 1, 2), GPU);
    ck_assert_int_eq(warnings, 1);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_gpu_that_stops_in_a_duel_fails_the_batch_and_the_cpu_does_not_take_over)
{
    fitcl_evaluator *evaluator = create(PLAIN, PAID());
    score(evaluator, 1, 1);
    stand_in.fatal_launches = 1;
    for (int batch = 0; batch < 2; batch++) {
        fitcl_error error;
        ck_assert_int_eq(
            fitcl_evaluate(evaluator,
                           FITCL_BATCH(.genomes = genomes, .count = 1, .fitness = scores), &error),
            FITCL_ERROR_DEVICE);
        assert_contains(error.message, batch ? "no device is left" : "watchdog");
    }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    if (!test_is_on_pocl("a GPU beside a CPU"))
        return;
    TCase *places = test_case(suite, "places", "");
    tcase_add_checked_fixture(places, set_up, NULL);
    tcase_add_test(places, the_default_keeps_up_with_the_better_device_at_every_size);
    tcase_add_test(places,
                   the_cpu_is_built_once_that_is_paid_for_and_sooner_where_it_has_won_before);
    tcase_add_test(places, the_callers_thread_is_soon_tried_for_a_new_size_once_it_is_in_the_cache);
    tcase_add_test(places, the_cpu_follows_new_data_and_leaves_the_list_of_devices_alone);
    tcase_add_test(places, submitted_batches_may_take_the_cpus_threads_and_buffers_stay_on_the_gpu);
    tcase_add_test(places, a_cpu_that_has_become_busy_gives_its_batches_back);
    tcase_add_test(places, an_outcome_in_the_cache_that_no_longer_holds_is_soon_corrected);
    tcase_add_loop_test(places, a_duel_on_a_long_batch_costs_few_such_batches, 0, 2);
    tcase_add_test(places, a_batch_can_be_cancelled_while_a_rival_is_built_for_it);
    tcase_add_loop_test(places, a_choice_of_devices_is_obeyed, 0, 5);
    tcase_add_loop_test(places, a_function_whose_bits_could_differ_keeps_to_the_gpu, 0, 4);
    tcase_add_test(places, a_cpu_that_gives_other_scores_is_reported_and_dropped);
    tcase_add_test(places,
                   a_gpu_that_stops_in_a_duel_fails_the_batch_and_the_cpu_does_not_take_over);
}
