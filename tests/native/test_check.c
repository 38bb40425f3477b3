/* Comparing with the native build. */
#include "command.h"

#include <math.h>

enum { COUNT = 9, GENES = 3, ROWS = 5 };

static const double table[ROWS] = {1, -2, 4, 0.5, 3};

static fitcl_status compare(fitcl_function function, fitcl_difference *worst, fitcl_error *error)
{
    double reals[COUNT * GENES];
    uint32_t bits[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        for (uint32_t j = 0; j < GENES; j++)
            reals[i * GENES + j] = (bits[i] = i) + j / 4.0;
    function.struct_size = sizeof function;
    function.genes = GENES;
    function.lanes = 1;
    *worst = (fitcl_difference)FITCL_INIT(*worst);
    return fitcl_compare_native(
        FITCL_OPTIONS(.seed = 7), &function,
        FITCL_BATCH(.genomes = function.gene_type == FITCL_BIT ? (void *)bits : reals,
                    .count = COUNT),
        0, worst, error);
}

static const struct {
    const char *source, *entry, *setup;
    fitcl_type gene_type;
    size_t data_count;
} agreeing[] = {
    {"static int calls;\nstatic inline float cost(float *x, short n, void *user, const double *t,\n"
     "    const int u[][1], double unused) { x[0] += ++calls;\n"
     "    return x[0] * n + t[t_rows - 1] * u[2][0] + fit_uniform(x, 3) + fit_shared_uniform(x, "
     "1); }\n"
     "float other(float *x) { return cost(x, 1, 0, 0, 0, 0); }",
     "cost", NULL, FITCL_F64, 2},
    {"enum kind { NONE }; enum kind fitness(const _Bool *x) { return x[0] + 2 * x[1] + 4 * x[2]; }",
     NULL, NULL, FITCL_BIT, 0},
    {"#define FIT_COLUMNS 4\n#define FIT_REDUCE FIT_SUM, FIT_MEAN, FIT_MIN, FIT_MAX\n"
     "int sign = 1; double scratch[500];\n"
     "void term(const double *x, int n, int row, double *scores, const double *t) {\n"
     "    sign = -sign; scratch[row > 2 ? 499 : 0] += row;\n"
     "    for (int c = 0; c < 4; c++) scores[c] += 5 * (sign * x[n - 1] * t[row] + scratch[499]); "
     "}",
     NULL, NULL, FITCL_F64, 1},
    {"long term(const double *x, int row, const double *t) { return 4 * x[1] * t[row] + row; }",
     NULL, NULL, FITCL_F64, 1},
    {"#include <stdlib.h>\n#include <time.h>\n"
     "struct node { double value; struct node *next; } *list;\nstatic const char *const names[] = "
     "{\"a\", \"b\"};\n"
     "static _Thread_local long stamp; const char *name; int count = 1;\n"
     "static int offset(int by) { static int sum; return sum += by; }\n"
     "void setup(void) { struct timespec now; clock_gettime(CLOCK_REALTIME, &now); stamp = "
     "now.tv_nsec;\n"
     "    for (int i = 0; i < 20; i++) { struct node *made = malloc(sizeof *made);\n"
     "        *made = (struct node){offset(i), list}; list = made; }\n"
     "    name = names[1]; count = 0; }\n"
     "double fitness(const double *x) { double total = stamp + *name + offset(1) + count;\n"
     "    for (struct node *at = list; at; at = at->next) total += at->value += x[1];\n"
     "    return total; }",
     NULL, "setup", FITCL_F64, 0},
    {"extern double t[]; static float *u; int k = 7, *also = &k;\n"
     "double fitness(const double *x, int n) { return t[3] * x[n - 1] + ++u[2] * *also; }",
     NULL, NULL, FITCL_F64, 3},
    {"extern short *u; double t[9];\n"
     "double term(const double *x, int row, float k) { return (t[row] += x[1]) * k + (u[1] *= 2) + "
     "t[0]; }",
     NULL, NULL, FITCL_F64, 3},
    {"double fitness(const double *x, int k, const double *u, const double *t) { return *x * k - "
     "t[4] / u[1]; }",
     NULL, NULL, FITCL_F64, 3},
    {"#include <stdlib.h>\ndouble **m;\n"
     "void setup(void) { m = (double **)malloc(20 * sizeof *m) - 1;\n"
     "    for (int i = 1; i <= 20; i++) { m[i] = (double *)malloc(24) - 1;\n"
     "        for (int j = 1; j <= 3; j++) m[i][j] = i * i + j; } }\n"
     "double fitness(const double *x) { int i = x[0]; m[i + 1][1] += x[1]; return m[i + 1][1] * "
     "m[20 - i][3]; }",
     NULL, "setup", FITCL_F64, 0},
};

START_TEST(each_kind_of_entry_agrees)
{
    const fitcl_data_set sets[] = {{"t", .values = table, .rows = ROWS},
                                   {"u", FITCL_F64, table, .rows = 3},
                                   {"k", FITCL_F64, table + 4, .rows = 1}};
    fitcl_difference worst;
    fitcl_error error;
    assert_ok(!compare((fitcl_function){.source = agreeing[_i].source,
                                        .entry = agreeing[_i].entry,
                                        .setup = agreeing[_i].setup,
                                        .gene_type = agreeing[_i].gene_type,
                                        .data = FITCL_LIST(sets, agreeing[_i].data_count)},
                       &worst, &error),
              error);
    ck_assert_uint_eq(worst.compared, COUNT);
    ck_assert_msg(!worst.different, "individual %zu, column %zu: %.17g, natively %.17g",
                  worst.individual, worst.column, worst.value, worst.expected);
}
END_TEST

#define NATIVELY(statement)                                                                        \
    "#include <stdio.h>\n#include <stdlib.h>\n#define FIT_COLUMNS 2\n"                             \
    "void fitness(const double *x, int n, double *s) { s[0] = s[1] = x[0];\n"                      \
    "#ifndef FIT_PLAIN_C\n" statement "\n#endif\n}"

START_TEST(the_worst_individual_is_named)
{
    fitcl_difference worst;
    fitcl_error error;
    assert_ok(!compare((fitcl_function){.source = NATIVELY("s[1] += x[0] == 3 ? 1 : x[0] > 6;")},
                       &worst, &error),
              error);
    ck_assert(worst.different == 3 && worst.individual == 3 && worst.column == 1);
    ck_assert(worst.value == 3 && worst.expected == 4 && worst.relative == 0.25);
    ck_assert_int_eq(
        compare((fitcl_function){.source = NATIVELY("if (x[0] == 5) puts(\"five\"), abort();")},
                &worst, &error),
        FITCL_ERROR_FAULT);
    assert_contains(error.message,
                    "for individual 5 (counted from 0), the native build of fitness() "
                    "crashed (Aborted), after printing:\nfive");
}
END_TEST

START_TEST(without_a_compiler_the_command_compares_forms)
{
    test_write_text("f.c", "double fitness(const double *x) { return 2 * x[0]; }");
    setenv("CC", "no-such-compiler", true);
    test_process process = run_line("eval --fitness @f.c --population - --check", "1\n2\n");
    assert_prints(process, "2\n4\n");
    assert_contains(process.errors, "the check needs a C compiler");
    assert_contains(process.errors, "and the scalar form");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *checks = test_case(suite, "checks", "");
    tcase_add_loop_test(checks, each_kind_of_entry_agrees, 0, sizeof agreeing / sizeof *agreeing);
    tcase_add_test(checks, the_worst_individual_is_named);
    tcase_add_test(checks, without_a_compiler_the_command_compares_forms);
}
