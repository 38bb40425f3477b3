/* What is done for speed alone leaves every score as it was. */
#include "evaluator/evaluator.h"
#include "forms.h"

#include <math.h>
#include <stdio.h>

enum { COUNT = 4099, GENES = 9 };

/* Any bits, or any digits at a common size, or nearly all ones, whose reciprocal is the hardest. */
static double awkward_real(uint64_t *state, fitcl_type type, size_t kind)
{
    uint64_t bits = seeded_bits(state);
    double digits = 1 + ldexp((double)(bits >> 12), -52);
    if (kind == 0)
        return real_at(&bits, type, 0);
    if (kind == 1)
        digits = 2 - ldexp((double)(1 + bits % 4), type == FITCL_F32 ? -23 : -52);
    return ldexp(bits & 16 ? digits : -digits, (int)seeded_below(state, 41) - 20);
}

START_TEST(a_division_by_a_steady_divisor_keeps_every_bit)
{
    fitcl_type type = _i ? FITCL_F64 : FITCL_F32;
    static const char source[] = "#define FIT_COLUMNS 9\n"
                                 "void fitness(const REAL *x, int n, REAL *s) {\n"
                                 "    REAL divisor = fabs(x[0]);\n"
                                 "    for (int pass = 0; pass < 45; pass++)\n"
                                 "        s[pass % 9] = x[pass % 9] / divisor;\n"
                                 "}\n";
    void *genomes = test_poisoned(COUNT, fitcl_type_bytes(type, GENES)),
         *expected = test_poisoned(COUNT, fitcl_type_bytes(type, GENES));
    uint64_t state = 5;
    for (size_t i = 0; i < (size_t)COUNT * GENES; i++) {
        double gene = awkward_real(&state, type, i < 500 * GENES ? i % 4 : 1 + i % 4);
        set_real(genomes, type, i, i % 97 ? gene : copysign(0, gene));
        double dividend = real_at(genomes, type, i),
               divisor = fabs(real_at(genomes, type, i - i % GENES));
        set_real(expected, type, i, _i ? dividend / divisor : (float)dividend / (float)divisor);
    }
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.source = source, .genes = GENES,
                                         .options = _i ? "-DREAL=double" : "-DREAL=float"),
                          EIGHT_LANES, NULL);
    void *scores = scores_of(evaluator, genomes, COUNT);
    assert_same_reals(scores, expected, type, COUNT, GENES);
    fitcl_evaluator_destroy(evaluator);
    free(scores);
    free(expected);
    free(genomes);
}
END_TEST

typedef struct witness {
    int trials, evaluations;
} witness;

static void count_trials(fitcl_log_level level, const char *message, void *user)
{
    (void)level;
    ((witness *)user)->trials += strstr(message, "timing another form") != NULL;
}

static void count_evaluations(fitcl_moment moment, const fitcl_device_info *device,
                              uint64_t generation, void *user)
{
    (void)generation;
    ((witness *)user)->evaluations += moment == FITCL_BEFORE_EVALUATION && !device;
}

#define HEAVIEST_BIN                                                                               \
    int fitness(const int *x, int n)                                                               \
    {                                                                                              \
        int loads[20] = {0}, most = 0;                                                             \
        for (int pass = 0; pass < 100; pass++)                                                     \
            for (int j = 0; j < n; j++) {                                                          \
                int load = loads[(x[j] + pass) % 20] += j;                                         \
                most = load > most ? load : most;                                                  \
            }                                                                                      \
        return most;                                                                               \
    }
#define QUOTED(...) #__VA_ARGS__
#define TEXT_OF(...) QUOTED(__VA_ARGS__)
static HEAVIEST_BIN

START_TEST(a_close_call_is_timed_once_it_is_paid_for_and_the_caller_sees_nothing_of_it)
{
    enum { BATCHES = 4 };
    static int genomes[COUNT][GENES];
    witness seen = {0};
    fitcl_error error;
    setenv("FITCL_CACHE", "off", 1);
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        FITCL_OPTIONS(.log = count_trials, .hook = count_evaluations, .user = &seen),
        FITCL_FUNCTION(.source = TEXT_OF(HEAVIEST_BIN), .genes = GENES), &error);
    assert_ok(evaluator, error);
    uint64_t state = 8;
    for (int batch = 0; batch < BATCHES; batch++) {
        for (size_t i = 0; i < (size_t)COUNT * GENES; i++)
            genomes[i / GENES][i % GENES] = (int)seeded_below(&state, 1000);
        /* In place of what the clock would say. */
        evaluator->classes[fitcl_size_class_of(COUNT)].seconds = 0.01;
        evaluator->credit = _i ? INFINITY : 0;
        int *scores = scores_of(evaluator, genomes, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            if (scores[i] != fitness(genomes[i], GENES))
                ck_abort_msg("batch %d, individual %zu: %d", batch, i, scores[i]);
        free(scores);
        ck_assert_int_eq(seen.trials, _i && batch > 0 && runs_cpu_form(evaluator) ? 2 : 0);
        ck_assert_int_eq(seen.evaluations, batch + 1);
        ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->generation, batch);
    }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *tuning = test_case(suite, "tuning", "");
    tcase_add_loop_test(tuning, a_division_by_a_steady_divisor_keeps_every_bit, 0, 2);
    tcase_add_loop_test(
        tuning, a_close_call_is_timed_once_it_is_paid_for_and_the_caller_sees_nothing_of_it, 0, 2);
}
