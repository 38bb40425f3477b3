/* Code as a C programmer writes it either runs, or is told what to change. */
#include "function/advice.h"
#include "scoring.h"

#include <math.h>
#include <stdio.h>

#define BODY(statements)                                                                           \
    "fit_real fitness(fit_genome g) { int k = fit_int_gene(g, 0);\n" statements " }"

static void keep_advice(fitcl_log_level level, const char *message, void *user)
{
    if (level == FITCL_LOG_WARNING || strstr(message, "runs as written"))
        fitcl_text_printf(user, "%s\n", message);
}

/* `count` and `x` are also names in the library's kernel code. */
static const fitcl_function from_c = {
    .struct_size = sizeof from_c,
    .source = "#include <math.h>\n#include <stdint.h>\n#include <float.h>\n" BODY(
        "uint8_t wrapped = k; int8_t small = k; float y = fit_gene(g, 0);\n"
        "return fmaxf(sqrtf(fabsf(y)), count) + abs(abs(y) - x) + (abs(small) - 9) + wrapped +"
        "       lroundf(y) + abs((double)y) + (k < INT32_MAX ? 0 : FLT_MAX);"),
    .options = "-Dcount=1 -D x=2",
    .genes = 1};

/* On vectors, and one at a time. */
START_TEST(c_headers_abs_and_short_defines_work)
{
    const float genes[] = {-3.75F, -0.25F, 0, 1.5F, 7};
    fitcl_function function = from_c;
    function.lanes = (size_t)_i;
    float *scores = score_once(&function, false, genes, 5);
    for (size_t i = 0; i < 5; i++) {
        float y = genes[i];
        int k = (int)y;
        ck_assert_float_eq_tol(scores[i],
                               fmaxf(sqrtf(fabsf(y)), 1) + fabsf(fabsf(y) - 2) + fabsf(y) +
                                   (float)(abs(k) - 9 + (uint8_t)k + lroundf(y)),
                               1e-4F);
    }
    free(scores);
}
END_TEST

START_TEST(a_return_that_only_the_compiler_sees_counts)
{
    const float genes[] = {3, -4};
    float *scores = score_once(
        FITCL_FUNCTION(.source = BODY("#if __OPENCL_VERSION__ >= 100\nreturn 2 * k;\n#endif\n"),
                       .genes = 1, .lanes = 1),
        false, genes, 2);
    ck_assert_float_eq(scores[0], 6);
    ck_assert_float_eq(scores[1], -8);
    free(scores);
}
END_TEST

START_TEST(the_plan_and_the_tuner_use_words)
{
    fitcl_evaluator *evaluator = evaluator_for(&from_c, false);
    bool on_cpu = runs_cpu_form(evaluator);
    char plan[4000];
    fitcl_evaluator_describe(evaluator, 1000, plan, sizeof plan);
    assert_contains(plan, on_cpu ? "loads = whole" : "loads = direct");
    ck_assert(on_cpu == (strstr(plan, "fills the vector lanes") != NULL));
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_refused_habit_gets_its_remedy)
{
    static const struct {
        const char *source, *remedy;
    } habits[] = {
        {BODY("return sinf(k);"), "Add #include <math.h>"},
        {BODY("uint8_t c = k; return c;"), "Add #include <stdint.h>"},
        {BODY("return rand();"), "fit_uniform"},
        {BODY("return t_columns;"), "NAME_cols"},
        {BODY("return g[0];"), "fit_gene(g, j)"},
        /* With a vector type the source runs as written, and OpenCL's rules hold. */
        {"static const int t[] = {1};" BODY("int2 v = t[0]; return v.x;"), "Write `constant`"},
        {"constant int t[] = {1}; int first(const int *p) { return *p; }" BODY(
             "int2 v = first(t); return v.x;"),
         "`constant T *`"},
        {BODY("return isnan(k);"), "source:2:"},
    };
    for (size_t i = 0; i < sizeof habits / sizeof *habits; i++) {
        fitcl_error error;
        ck_assert_ptr_null(
            fitcl_evaluator_from_function(NULL,
                                          FITCL_FUNCTION(.source = habits[i].source, .genes = 1,
                                                         .options = "-cl-std=CL1.2", .lanes = 1),
                                          &error));
        assert_contains(error.message, habits[i].remedy);
        static const char *const noise[] = {"fit_score", "Spelling", "did you mean"};
        for (size_t j = 0; j < sizeof noise / sizeof *noise; j++)
            ck_assert_msg(!strstr(error.message, noise[j]), "%s", error.message);
    }
}
END_TEST

static void assert_warns(const fitcl_function *function, const char *warning, bool is_due)
{
    translation translated = {0};
    fitcl_text log = {0};
    fitcl_error error;
    assert_ok(!fitcl_translate(&translated, function, &translated.arena, &error), error);
    fitcl_warn_of_slips(&translated, &(fitcl_logger){keep_advice, &log});
    ck_assert_msg(is_due == (log.data && strstr(log.data, warning)), "%s", function->source);
    fitcl_text_free(&log);
    fitcl_translation_free(&translated);
}

START_TEST(a_subtraction_from_abs_is_reported_where_it_wraps)
{
    static const struct {
        const char *source;
        bool wraps;
    } cases[] = {
        {BODY("return abs(k) - 5;"), true},
        {BODY("return -abs(k);"), true},
        {BODY("int over = max(2 * abs(k) - 5, 0); return over;"), true},
        {BODY("if (5 - abs(k) < 0) return 1; return 0;"), true},
        {BODY("long wide = abs(k) - 5; return wide;"), true},
        {BODY("int half_of = (abs(k) - 5) / 2; return half_of;"), true},
        {BODY("int over = 3 * (abs(k) - 5); over -= abs(k); return over;"), false},
        {BODY("return (int)abs(k) - 5 + abs(k - 5);"), false},
        {BODY("return abs(fit_gene(g, 0)) - 5 - abs(k);"), false},
        {BODY("return (uint)k - 5;"), false},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const fitcl_function *function =
            FITCL_FUNCTION(.source = cases[i].source, .gene_type = FITCL_I32, .genes = 1,
                           .precision = FITCL_F32);
        assert_warns(function, "source:2: abs()", cases[i].wraps);
    }
}
END_TEST

START_TEST(a_null_pointer_to_a_struct_is_named_and_not_its_member)
{
    fitcl_evaluator *evaluator = evaluator_for(
        FITCL_FUNCTION(.source = "static struct city { struct { float east; } place; } *cities;"
                                 "float fitness(const float *x) { return cities[1].place.east; }",
                       .genes = 1),
        false);
    assert_faults(evaluator, &(float){0}, 1, "the pointer `cities` is null");
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

/* With _i = 1 the one lane is asked for. */
START_TEST(a_source_without_guards_is_announced)
{
    fitcl_text log = {0};
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        FITCL_OPTIONS(.log = keep_advice, .user = &log),
        FITCL_FUNCTION(.source = BODY("return ((int2)(k)).x;"), .genes = 1, .lanes = (size_t)_i),
        &error);
    assert_ok(evaluator, error);
    ck_assert_ptr_nonnull(log.data);
    assert_contains(log.data, "its indices are not checked");
    assert_contains(log.data, ": source:2: `int2`");
    ck_assert((strstr(log.data, "slower") != NULL) == (!_i && runs_cpu_form(evaluator)));
    fitcl_text_free(&log);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *habits = test_case(suite, "habits", "");
    tcase_add_loop_test(habits, c_headers_abs_and_short_defines_work, 0, 2);
    tcase_add_test(habits, a_return_that_only_the_compiler_sees_counts);
    tcase_add_test(habits, the_plan_and_the_tuner_use_words);
    tcase_add_test(habits, a_refused_habit_gets_its_remedy);
    tcase_add_test(habits, a_subtraction_from_abs_is_reported_where_it_wraps);
    tcase_add_test(habits, a_null_pointer_to_a_struct_is_named_and_not_its_member);
    tcase_add_loop_test(habits, a_source_without_guards_is_announced, 0, 2);
}
