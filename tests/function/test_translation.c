/* What is refused, and what runs as written. No device is needed. */
#include "function/translation.h"
#include "language.cl.h"
#include "support.h"

#include <stdio.h>

#define HEAD "fit_real fitness(fit_genome g, global const int *t) { fit_real x = fit_gene(g, 0);\n"
#define BODY(statements) HEAD statements " return x; }"

static const double values[] = {1, 2, 3};
static const fitcl_data_set one_set[] = {{"t", FITCL_F64, values, 3, 1}};

static translation translated;

static function_traits traits;

/* Leaves the reason for running as written, or else the error, in `message`. */
static fitcl_status translate(fitcl_function function, fitcl_error *outcome)
{
    fitcl_arena converted = {0};
    function.genes = function.genes ? function.genes : 7;
    function.data = function.data.items ? function.data : (fitcl_data_sets)FITCL_LIST(one_set, 1);
    translated = (translation){0};
    fitcl_status status = fitcl_translate(&translated, &function, &converted, outcome);
    if (!status)
        fitcl_copy_string(outcome->message, sizeof outcome->message,
                          translated.variants->compiled.as_written);
    traits = translated.variants->compiled.traits;
    fitcl_translation_free(&translated);
    fitcl_arena_free(&converted);
    return status;
}

static const struct example {
    const char *source, *words;
} readings[] =
    {
        {BODY("if (t[0] > 1) x = 2;"), NULL},
        {BODY("x += (t[0] > 1) + (t[1] > 1); // if (x) sizeof\n"), NULL},
        {"#if 0\nstruct it's\n#elif FIT_GENES == 7 && t_rows == 3\n" BODY("") "\n#endif", NULL},
        {"#ifndef M_PI\nstruct\n#endif\n#define A B\n#define B(v) \\\r\n (v + 1)\n" BODY(
             "x = A(B(x));"),
         NULL},
        {"#ifndef __GUARD__\n#define __GUARD__\n#define x x\n" BODY(
             "\n#pragma unroll\nfor (;;) break;") "\n#endif",
         NULL},
        {"fit_real term(fit_genome g, int j) { return j; }\n" BODY("x += term(g, 1);"), NULL},
        {BODY("x += fit_gene(g, 6); if (t[0]) x += fit_gene(g, 7);"), NULL},
        {BODY("for (int j = 7; j < FIT_GENES; j++) x += fit_gene(g, 7);"), NULL},
        {"float next(int *n) { return ++*n; }\n" BODY("int n = 0; n += next(&n);"), NULL},
        {BODY("constant float k[] = {1, 2};"), NULL},
        {BODY("int n = x; for (int i = 0; i < n; i++) x++;"), NULL},
        {BODY("float a[2] = {0}, *p = a; p[1] = x; switch ((int)a[0]) { default:; }"), NULL},
        {"#define ABOVE(a) (a > 0)\n" BODY("x *= ABOVE(x) + !x + isnan(x);"), NULL},
        {BODY("int n = 0; x = x > 0 ? n++ : 1; x > 0 || (n = 1);"), NULL},
        {BODY("float a[4], b, c; a[(int)x] = 1; *(x > 0 ? &b : &c) = 1;"), NULL},
        {BODY("x = *(int *)&x + sizeof(x); goto end; end:"), NULL},
        {"float f(float v, global float4 *odd, int2 *none) { return v; }\n" BODY(
             "x = f(x, 0, NULL);"),
         NULL},
        {"float blank, scale = 1; void reset(void) { scale = 2; }\n" BODY("x = blank + scale;"),
         NULL},
        {BODY("x += printf(\"%d\", t[0]);"), NULL},
        {BODY("x += (long long)x;"), "128 bits"},
        {BODY("x += __builtin_abs(t[0]);"), "`__builtin_abs`"},
        {BODY("x = select(x, x, x);"), "`select`"},
        {BODY("x = dot(x, x);"), "source:2: the function `dot`"},
        {BODY("x = any((int)x);"), "`any`"},
        {BODY("float2 v = x; x = v.s0;"), "`float2` is a vector type"},
        {BODY("x = get_global_id(0);"), "`get_global_id`"},
        {BODY("back: if (x++ < 3) goto back;"), "jumps back"},
        {"__attribute__((overloadable)) int f(int v) { return v; }\n" BODY(""), "`overloadable`"},
        {"#ifdef __AVX2__\n#endif\n" BODY(""), "the macro __AVX2__"},
        {"#if __OPENCL_VERSION__ > 100\n#endif\n" BODY(""), "the macro __OPENCL_VERSION__"},
        {"#pragma clang fp contract(off)\n" BODY(""), "#pragma"},
        {"#include <elsewhere.h>\n" BODY(""), "#include"},
},
  mistakes[] = {
      {"", "defines neither"},
      {"float Fitness(fit_genome g) { return 0; }", "defines neither"},
      {"float fitness(float x) { return x; }", "must be the genome"},
      {"typedef global float *fit_genome;" BODY(""), "do not define it"},
      {"void fitness(fit_genome g, double *s, global int *t) {}", "fit_real *score"},
      {"fit_real fitness(fit_genome g, int *t) {}", "write `global` before"},
      {"fit_real fitness(fit_genome g, global int *t, int n) {}", "Pass a single number"},
      {HEAD "{ x++; }\n} int later(void) { return 1; }", "source:3: fitness() ends without"},
      {BODY("") "fit_real term(fit_genome g, int row) { return 0; }", "both fitness() and term()"},
      {"fit_real fitness(fit_genome g) { return 0; }", "no parameter for t"},
      {"constant float t[3] = {0}; fit_real fitness(fit_genome g) { return dot(t[0], t[1]); }",
       "no parameter for t"},
      {"fit_real fitness(fit_genome g, global int *t, global int *u) {}", "none for `u`"},
      {"\nfit_real fitness(fit_genome g, const float *t) {}", "source:2: the parameter `t`"},
      {"fit_real term(fit_genome g, global const float *t) {}", "must be `int row`"},
      {"fit_real fitness(fit_genome g, global int *t {", "never closed"},
      {"#define FIT_COLUMNS 2\n" BODY(""), "fit_real *score"},
      {BODY("for (int i = 0; i < t_rows; i++) x += fit_gene(g, 7);"),
       "source:2: fitness() reads gene 7"},
      {"#define FIT_COLUMNS 0\n" BODY(""), "FIT_COLUMNS must be"},
      {"#define FIT_REDUCE mean\n" BODY(""), "FIT_REDUCE must be"},
      {"#define FIT_REDUCE FIT_SUM, FIT_MAX\n" BODY(""), "FIT_REDUCE must be"},
      {"#define A(x) x x x x x x x x\n#define B(x) A(A(A(x)))\nB(B(B(B(1))))", "limited to"},
};

START_TEST(only_what_the_parser_lacks_runs_as_written)
{
    for (const struct example *at = readings; at < readings + sizeof readings / sizeof *readings;
         at++) {
        fitcl_error outcome = {0};
        assert_ok(!translate((fitcl_function){.source = at->source}, &outcome), outcome);
        ck_assert_msg(at->words ? strstr(outcome.message, at->words) != NULL : !outcome.message[0],
                      "%s\ngives \"%s\"", at->source, outcome.message);
    }
}
END_TEST

START_TEST(a_wrong_interface_is_explained)
{
    fitcl_error outcome;
    for (const struct example *at = mistakes; at < mistakes + sizeof mistakes / sizeof *mistakes;
         at++) {
        ck_assert_msg(translate((fitcl_function){.source = at->source}, &outcome), "%s",
                      at->source);
        assert_contains(outcome.message, at->words);
    }
    ck_assert(
        translate((fitcl_function){.source = BODY(""), .data = FITCL_LIST(one_set, 0)}, &outcome));
    ck_assert_str_eq(outcome.message,
                     "source:1: fitness() takes 1 data set but is given 0: there is none for `t`");
}
END_TEST

START_TEST(a_chain_of_steps_asks_for_more_vectors)
{
    const struct {
        const char *source;
        size_t vectors;
    } cases[] = {
        {BODY("for (int i = 0; i < 99; i++) x = (x * x + 1) * x;"), 8},
        {BODY("float y = x; for (int i = 0; i < 99; i++) { x = x * x + 1; y *= y; } x += y;"), 4},
        {BODY(""), 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fitcl_error outcome;
        ck_assert(!translate((fitcl_function){.source = cases[i].source}, &outcome));
        ck_assert_uint_eq(traits.vectors_to_fill, cases[i].vectors);
    }
}
END_TEST

START_TEST(options_and_defines_reach_the_analysis)
{
    fitcl_function function = {.source = BODY("for (int i = 0; i < 9; i++) x += t[(int)WHAT];"),
                               .options = "-w -D WHAT=x"};
    fitcl_error outcome;
    ck_assert(!translate(function, &outcome));
    ck_assert(traits.looks_up);
    function.options = NULL;
    function.defines = FITCL_DEFINES({"WHAT", .text = "t[1]"});
    ck_assert(!translate(function, &outcome));
    ck_assert_str_eq(outcome.message, "");
    ck_assert(!traits.looks_up);
}
END_TEST

START_TEST(only_the_compiler_reads_a_quoted_define)
{
    translated = (translation){0};
    ck_assert(fitcl_read_options(&translated, "-DA -I \"x -DB\" -U C -DFITCL_D=1 -DE=\"1 + 2\""));
    ck_assert_str_eq(translated.option_macros, "#define A 1\n#undef C\n#define FITCL_D 1\n");
    ck_assert_str_eq(translated.options, "-w -DFITCL_D=1 -DE=\"1 + 2\" ");
    assert_contains(translated.unreadable, "a -D with quotes");
    fitcl_translation_free(&translated);
}
END_TEST

START_TEST(data_that_cannot_be_passed_is_refused)
{
    const struct {
        fitcl_data_set set;
        const char *words;
    } cases[] = {
        {{"t", FITCL_F64, (const double[]){1, 2, 3, 4.5}, 2, 2},
         "row 2, column 2 (from 1): its type in the function, int, cannot hold 4.5"},
        {{"t", FITCL_U32, (const uint32_t[]){1U << 31}, 1, 1}, "cannot hold 2147483648"},
        {{"t\n#", FITCL_F64, values, 1, 1}, "must be an identifier"},
        {{"t", FITCL_F64, values, 0, 1}, "at least one row"},
        {{"t", FITCL_F64, values, SIZE_MAX, 2}, "the limit is"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fitcl_error outcome;
        ck_assert(translate(
            (fitcl_function){.source = BODY(""), .data = FITCL_LIST(&cases[i].set, 1)}, &outcome));
        assert_contains(outcome.message, cases[i].words);
    }
}
END_TEST

START_TEST(a_table_too_short_for_the_rows_is_refused)
{
    static const struct example cases[] = {
        {"return t[r] - y[r];", "source:1: term() reads y[row] for 3 rows, but data set y has 2"},
        {"return r < y_rows ? y[r] : 0;", NULL},
        {"r /= 2; return y[r];", NULL},
        {"y = t; return y[r];", NULL},
        {"{ int y[3] = {0}; return y[r]; }", NULL},
    };
    const fitcl_data_set sets[] = {one_set[0], {"y", FITCL_F64, values, 2, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char source[200];
        snprintf(source, sizeof source,
                 "fit_real term(fit_genome g, int r, global int *t, global int *y) { %s }",
                 cases[i].source);
        fitcl_error outcome = {0};
        fitcl_status status =
            translate((fitcl_function){.source = source, .data = FITCL_LIST(sets, 2)}, &outcome);
        ck_assert_int_eq(status, cases[i].words ? FITCL_ERROR_SIGNATURE : FITCL_OK);
        if (status)
            assert_contains(outcome.message, cases[i].words);
    }
}
END_TEST

START_TEST(wrong_fields_are_refused)
{
    const struct {
        const fitcl_function *function;
        const char *words;
    } cases[] = {
        {NULL, "`genes`"},
        {FITCL_FUNCTION(.genes = 1), "no source"},
        {FITCL_FUNCTION(.genes = SIZE_MAX), "limited to"},
        {FITCL_FUNCTION(.genes = 1, .gene_type = (fitcl_type)99), "`gene_type`"},
        {FITCL_FUNCTION(.genes = 1, .precision = FITCL_I32), "`precision`"},
        {FITCL_FUNCTION(.genes = 1, .lanes = 12), "`lanes`"},
        {FITCL_FUNCTION(.genes = 1, .source = "fit_real term(fit_genome g, int row) {}"),
         "needs a data set"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fitcl_error error;
        ck_assert_ptr_null(fitcl_evaluator_from_function(NULL, cases[i].function, &error));
        assert_contains(error.message, cases[i].words);
    }
}
END_TEST

START_TEST(deep_code_is_refused_with_the_limit)
{
    static const char *const pieces[] = {
        "(", "-", "t[0] ? x : ", "x = ", "{", "if (1) ", "sin(", "t["};
    for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++) {
        fitcl_text source = {0};
        fitcl_text_printf(&source, HEAD);
        for (int copy = 0; copy < 20000; copy++)
            fitcl_text_printf(&source, "%s ", pieces[i]);
        for (int copy = 0;
             copy < (strpbrk(pieces[i], "([{") && pieces[i][0] != 'i' && !strchr(pieces[i], '?')
                         ? 20000
                         : 0);
             copy++)
            fitcl_text_printf(&source, ")");
        fitcl_text_printf(&source, "}");
        fitcl_error outcome = {0};
        ck_assert_int_eq(translate((fitcl_function){.source = source.data}, &outcome),
                         FITCL_ERROR_LIMIT);
        assert_contains(outcome.message, "source:2: brackets, statements and calls are limited to");
        fitcl_text_free(&source);
    }
}
END_TEST

START_TEST(damaged_source_gets_an_answer)
{
    static const char letters[] = "(){}[],;*&?:=#\"/\\\n x1";
    const fitcl_data_set sets[] = {{"table", FITCL_F64, values, 1, 2},
                                   {"steps", FITCL_F64, values, 3, 1}};
    char source[sizeof language_cl];
    uint64_t state = 1;
    size_t explained = 0;
    for (int trial = 0; trial < 600; trial++) {
        memcpy(source, language_cl, sizeof source);
        source[seeded_below(&state, sizeof source - 1)] =
            letters[seeded_below(&state, sizeof letters)];
        fitcl_error outcome = {0};
        fitcl_status status =
            translate((fitcl_function){.source = source, .data = FITCL_LIST(sets, 2)}, &outcome);
        ck_assert(!status || ((status == FITCL_ERROR_SIGNATURE || status == FITCL_ERROR_BUILD) &&
                              outcome.message[0]));
        explained += outcome.message[0] != 0;
    }
    ck_assert_uint_gt(explained, 300);
}
END_TEST

START_TEST(only_a_plain_loop_over_neighbours_is_a_walk)
{
#define EACH_GENE(body) BODY("for (int j = 0; j < FIT_GENES; j++) { " body " }")
    static const struct {
        const char *source;
        bool walks;
    } loops[] = {
        {EACH_GENE("x += fit_gene(g, j) * t[j % 3];"), true},
        {EACH_GENE("if (j < 2) continue; x += fit_gene(g, j - 2) * fit_gene(g, j + 3 - 1);"), true},
        {BODY("size_t j; for (j = 1; j < 70; j += 1) x += fit_int_gene(g, j - 1);"), true},
        {EACH_GENE("x += fit_gene(g, j) * fit_gene(g, j + 5);"), false},
        {EACH_GENE("x += fit_gene(g, j) * fit_gene(g, 1);"), true},
        {EACH_GENE("x += fit_gene(g, 6 - j);"), false},
        {EACH_GENE("x += fit_gene(g, (uchar)(j + 200));"), false},
        {EACH_GENE("x += fit_gene(g, (int)(float)j);"), false},
        {EACH_GENE("x += fit_gene(g, j); j += t[0];"), false},
        {EACH_GENE("x += fit_gene(g, j); int *p = &j; *p += 1;"), false},
        {EACH_GENE("for (int k = 0; k < 3; k++) x += fit_gene(g, j + k);"), false},
        {BODY("for (int j = 0; j < 70; j += 2) x += fit_gene(g, j);"), false},
        {BODY("for (int j = 0; j++ < 6; j++) x += fit_gene(g, j);"), false},
        {BODY("for (uchar j = 250; j != 3; j++) x += fit_gene(g, j);"), false},
        {BODY("for (int j = 0; j < 70; j++) x += fit_gene(g, j);"
              "for (int j = 0; j < 70; j++) x *= fit_gene(g, j);"),
         false},
        {"fit_real at(fit_genome g, int j) { return fit_gene(g, j); }\n" EACH_GENE(
             "x += fit_gene(g, j) + at(g, j);"),
         true},
    };
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++) {
        fitcl_error outcome;
        assert_ok(!translate(*FITCL_FUNCTION(.source = loops[i].source, .genes = 70), &outcome),
                  outcome);
        ck_assert_str_eq(outcome.message, "");
        ck_assert_msg(traits.walks == loops[i].walks, "%s", loops[i].source);
    }
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *analysis = test_case(suite, "analysis", "");
    tcase_add_test(analysis, only_what_the_parser_lacks_runs_as_written);
    tcase_add_test(analysis, a_wrong_interface_is_explained);
    tcase_add_test(analysis, a_chain_of_steps_asks_for_more_vectors);
    tcase_add_test(analysis, only_a_plain_loop_over_neighbours_is_a_walk);
    tcase_add_test(analysis, options_and_defines_reach_the_analysis);
    tcase_add_test(analysis, only_the_compiler_reads_a_quoted_define);
    tcase_add_test(analysis, data_that_cannot_be_passed_is_refused);
    tcase_add_test(analysis, a_table_too_short_for_the_rows_is_refused);
    tcase_add_test(analysis, wrong_fields_are_refused);
    tcase_add_test(analysis, deep_code_is_refused_with_the_limit);
    tcase_add_test(analysis, damaged_source_gets_an_answer);
}
