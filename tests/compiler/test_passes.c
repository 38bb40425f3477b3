/* Defined C that lies at the edge of what a pass assumes. */
#include "base/checked.h"
#include "base/text.h"
#include "forms.h"

#include <stdio.h>
#include <sys/stat.h>

static const char *const corner_cases[] = {
    /* A loop is counted only if nothing in its test wraps round. */
    "size_t i = 0; for (; i < SIZE_MAX; i++) if (i > a + 10) break; return i;",
    "double s = 0; for (size_t i = -1; i + 1 < 20; i++) s += i == SIZE_MAX ? 99 : x[i & 3];"
    "return s;",
    "int s = 0; for (int i = 13; (unsigned)i > -2L; i--) { if (i < -9 - a) break; s += i < -5; "
    "}"
    "return s;",
    "double s = 1; for (int i = INT32_MAX; (int)(i + 1u) > INT32_MAX - 20; i--) s += x[i & 3];"
    "return s;",
    "int s = 0; for (long i = 15; i > -5; i = (unsigned)(i - 1)) { s += a; if (i > 99) break; }"
    "return s;",
    /* An array is there behind a jump past its declaration. */
    "goto on; int t[4]; on: t[a & 3] = b; t[(a + 1) & 3] = c; return t[a & 3];",
    "switch (1) { case 0:; int t[5] = {1}; break;"
    "case 1: t[a % 5] = b; t[(a + 1) % 5] = c; int *p = t; return p[a % 5]; }",
    /* A union keeps addresses, and integers that look like NaN. */
    "union { float f; const double *p; } u; u.f = a; double r = u.f; u.p = x;"
    "return r + u.p[b & 3];",
    "union { unsigned k; const double *p; } u; if (a & 1) u.k = a; else u.p = x;"
    "return a & 1 ? u.k : u.p[b & 3];",
    "union { float f; uint32_t k; } u = {.k = 0x7f800001}; if (a & 1) u.f = b; return u.k;",
    "union { double f; int64_t k; } u; u.f = b; if (a & 1) u.k = -2; return u.k;",
    /* NaN and other special numbers keep their bits in constants and tables. */
    "static const double t[3] = {1, NAN, 2}; return t[a % 3] > 1;",
    "static const float t[12] = {NAN, -NAN, INFINITY, -INFINITY, -0.0f, 1e-45f};"
    "uint32_t k; memcpy(&k, &(float){t[a]}, 4); return k;",
    "static const double t[12] = {NAN, -NAN, INFINITY, -INFINITY, -0.0, 1e-310};"
    "uint64_t k; memcpy(&k, &(double){t[a]}, 8); return k >> 32;",
    "static const union { uint64_t k; double f; } t[2] = {{0x7ff80000000007a2}, {-2}};"
    "uint64_t k; memcpy(&k, &(double){b & 1 ? t[a & 1].f : t[0].f}, 8); return (uint32_t)k;",
    "float f = a & 1 ? NAN : b & 1 ? -NAN : c; uint32_t k; memcpy(&k, &f, 4); return k;",
};

START_TEST(corner_cases_score_as_under_gcc)
{
    assert_columns_as_gcc(COLUMNS(corner_cases, "", ""), 4, _i);
}
END_TEST

/* Each link takes a round of simplifying, so one of the chains ends just as the rounds do. */
START_TEST(a_pointer_is_traced_however_late_it_becomes_known)
{
    enum { SHORTEST = 19, CHAINS = 7 };
    fitcl_text texts[CHAINS] = {0};
    const char *chains[CHAINS];
    for (int i = 0; i < CHAINS; i++) {
        fitcl_text_printf(&texts[i], "double u[2] = {a, b}, v[2] = {c, -1}; int k0 = 1;");
        for (int k = 0; k < SHORTEST + i; k++)
            fitcl_text_printf(&texts[i], "int t%d[2] = {0, 1}; t%d[0] = 0; int k%d = t%d[k%d];", k,
                              k, k + 1, k, k);
        fitcl_text_printf(
            &texts[i], "double *w[2] = {u, v}, *q = w[k%d], *p = a & 1 ? u : q; return p[b & 1];",
            SHORTEST + i);
        chains[i] = texts[i].data;
    }
    assert_columns_as_gcc(COLUMNS(chains, "", ""), 4, EIGHT_LANES);
    for (int i = 0; i < CHAINS; i++)
        fitcl_text_free(&texts[i]);
}
END_TEST

START_TEST(pointers_to_data_and_to_arrays_may_share_a_struct)
{
    static const double t[] = {1.5, -2, 4};
    const char *path = test_write_text(
        "layers.c", "double fitness(const double *x, int n, const double *t) {\n"
                    "double u[3] = {0}, v[3] = {0};\n"
                    "struct { const double *in; double *out; } layers[2] = {{t, u}, {u, v}};\n"
                    "if (x[0] > 99) layers[1].out = (double *)t;\n"
                    "for (int k = 0; k <= (x[1] > 0); k++)\n"
                    "for (int j = 0; j < 3; j++) layers[k].out[j] = layers[k].in[j] * x[j];\n"
                    "return u[0] + v[1] + v[2]; }\n");
    const fitcl_function *function =
        FITCL_FUNCTION(.path = path, .genes = 3,
                       .data = FITCL_DATA_SETS({"t", .values = t, .rows = 3}));
    assert_scores_as_gcc(function, _i, "*s = fitness(x, n, d[0])");

    fitcl_evaluator *evaluator = evaluator_in_form(function, _i, NULL);
    assert_faults(evaluator, (double[]){100, 1, 1}, 1, "layers.c:6: the data set `t`");
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

/* Together they are too large for a stack in any form, and so is the table for a kernel's text. */
START_TEST(arrays_of_megabytes_keep_every_form)
{
    const char *path = test_write_text(
        "large.c",
        "enum { DAYS = 90000 };\n"
        "static const float rain[DAYS] = {1, 2, [DAYS / 2 ... DAYS - 1] = 0.5f};\n"
        "static double level[DAYS] = {5}, shared[DAYS];\n"
        "static struct { short count; float peak; } days[DAYS];\n"
        "double fitness(const double *x, int n) {\n"
        "for (int t = 1; t < DAYS; t++) {\n"
        "    level[t] = level[t - 1] / 2 + x[t % 3] + rain[t];\n"
        "    shared[t] = shared[t / 2] + t % 5;\n"
        "}\n"
        "for (int j = 0; j < 50; j++) {\n"
        "    int day = (x[j % 3] + 4) * 7000 + j % 7;\n"
        "    days[day].count++, days[day].peak += level[day] + shared[day];\n"
        "}\n"
        "double sum = 0;\n"
        "for (int t = 0; t < DAYS; t++) sum += days[t].peak + days[t].count + level[t];\n"
        "return sum; }\n");
    assert_scores_as_gcc(FITCL_FUNCTION(.path = path, .genes = 3), _i, "*s = fitness(x, n)");
}
END_TEST

START_TEST(scratch_memory_does_not_grow_with_the_population)
{
    enum { MANY = 4000, LENGTH = 40000 };
    static const char source[] = "int fitness(const int *x, int n) { static int seen[40000];\n"
                                 "seen[x[0]] = 7; return seen[x[1]] + seen[x[0]] * x[0]; }";
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.source = source, .genes = 2), EIGHT_LANES, NULL);
    int(*genomes)[2] = test_poisoned(MANY, sizeof *genomes);
    for (int i = 0; i < MANY; i++)
        genomes[i][0] = i * 16 % LENGTH, genomes[i][1] = (i + MANY - 16) * 16 % LENGTH;
    free(scores_of(evaluator, genomes, MANY));
    int *scores = scores_of(evaluator, genomes, MANY);
    for (int i = 0; i < MANY; i++)
        if (scores[i] != 7 * genomes[i][0])
            ck_abort_msg("individual %d scores %d", i, scores[i]);
    const fitcl_device_statistics *device = fitcl_evaluator_device_statistics(evaluator, 0);
    if (runs_cpu_form(evaluator))
        ck_assert_uint_le(device->allocated_bytes,
                          (size_t)device->device->compute_units * 9 * LENGTH * sizeof(int));
    free(scores);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_memory_limit_keeps_large_arrays_on_the_stack)
{
    static const char source[] = "double fitness(const double *x, int n) { double a[9000];\n"
                                 "for (int t = 0; t < 9000; t++) a[t] = x[0] * t;\n"
                                 "double s = 0; for (int t = 0; t < 9000; t += 999) s += a[t];\n"
                                 "return s; }";
    fitcl_error error;
    const char *variant = getenv("FITCL_VARIANT");
    fitcl_devices *processors =
        fitcl_devices_find(FITCL_DEVICE_FILTER(.types = FITCL_DEVICE_CPU), NULL);
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(
        FITCL_OPTIONS(.devices = processors,
                      .memory_limit = variant && !strcmp(variant, "gpu") ? 0 : 64 << 10),
        FITCL_FUNCTION(.source = source, .genes = 1), &error);
    assert_ok(evaluator, error);
    fitcl_devices_destroy(processors);
    double *score = scores_of(evaluator, &(double){2}, 1);
    ck_assert_double_eq(*score, 2 * 999 * 45);
    free(score);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

static const char *write_many_calls(int calls)
{
    fitcl_text text = {0};
    fitcl_text_printf(
        &text,
        "#include <math.h>\n"
        "static const double steps[4] = {0.5, 0.25, 2, 1.5}, others[4] = {3, 1, 0.75, 2};\n"
        "static void settle(double a, double b, const double *by, double *sums, double *rest) {\n"
        "    static int calls; double own[12];\n"
        "    for (int i = 0; i < 12; i++) own[i] = a / (i + 1) - b;\n"
        "    for (int i = 0; fabs(a) > 1 && i < 9; i++) a /= 2, b += own[i];\n"
        "    if (b > 20) { *rest /= 2; return; }\n"
        "    sums[++calls %% 5] += sqrt(fabs(b)) + own[(int)(4 * fabs(a))];\n"
        "    *rest += by[(int)fabs(b) & 3] + sums[(int)(a + 1 + (b < -1e6) * 9)];\n"
        "}\n"
        "static double pair(double a, double *sums) { double rest = a;\n"
        "    settle(a, 2, steps, sums, &rest); settle(a + 1, a, others, sums, &rest);\n"
        "    return rest; }\n"
        "double fitness(const double *x, int n) { double u[5] = {0}, v[7] = {0}, rest = 0;\n");
    for (int i = 0; i < calls; i++)
        fitcl_text_printf(&text,
                          i % 3   ? "settle(x[%d], x[3] + %d, %s, &rest);\n"
                          : i % 2 ? "if (x[%d] > 1) settle(%d.5, x[3], %s, &rest);\n"
                                  : "rest += pair(x[%d] / (%d + 1), (%s));\n",
                          i % 3, i % 11, i % 4 ? "steps, u" : "others, v");
    fitcl_text_printf(&text, "return rest + u[1] + v[2]; }\n");
    const char *path = test_write_text("calls.c", text.data);
    fitcl_text_free(&text);
    return path;
}

START_TEST(a_helper_that_is_called_from_many_places_is_printed_a_few_times)
{
    const char *folder = test_temporary("kernels");
    ck_assert(!mkdir(folder, 0700) && !setenv("FITCL_DUMP", folder, 1));
    const fitcl_function *function = FITCL_FUNCTION(.path = write_many_calls(27), .genes = 4);
    assert_scores_as_gcc(function, _i, "*s = fitness(x, n)");
    test_process found = RUN("/bin/sh", "-c", "cat \"$0\"/* | grep -c '= fitcl_sqrt'", folder);
    ck_assert_int_gt(strtol(found.output, NULL, 10), 0);
    ck_assert_int_lt(strtol(found.output, NULL, 10), 16);

    fitcl_evaluator *evaluator = evaluator_in_form(function, _i, NULL);
    assert_faults(evaluator, (double[3][4]){[2] = {0, 0, 0, -1e7}}, 3,
                  "calls.c:9: index 10 is outside `u`, which has length 5, for individual 2");
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

static void keep_notice(fitcl_log_level level, const char *message, void *user)
{
    if (level == FITCL_LOG_NOTICE)
        fitcl_text_printf(user, "%s\n", message);
}

START_TEST(the_log_names_the_line_that_costs_the_vectors)
{
    static const char *const causes[][2] = {
        {"printf(\"%d\", *x); return 0;", "source:3: the function calls printf"},
        {"static int all[40000000]; all[x[0]] = 1; return all[x[1]];", "source:3: the arrays"},
        {"#define IF(k) if (x[0] == k) s = s % (x[1] + k); else\n#define TEN(k) IF(k##0) IF(k##1) "
         "IF(k##2) IF(k##3) IF(k##4) IF(k##5) IF(k##6) IF(k##7) IF(k##8) IF(k##9)\n"
         "long s = 1; for (int i = 0; i < 99; i++) { TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) "
         "s++; } return s;",
         "above all at source:5"},
        {"if (*x) printf(\"%d \", *x); return 0;", "source:3: the function calls printf"},
        /* Tests that skip rare cases do not make the work behind them look rare. */
        {"double s = *x; for (int i = 0; i < 99; i++) { if (s < -9) continue; s = s * s / 9 - 1;"
         "if (s > 99) continue; s = s / 7 + 2; if (s == 5) continue; s = 9 / s; if (s > 77) "
         "continue;"
         "s /= 3; if (s < -55) continue; for (int k = 0; k < 30; k++) s = s * s * 0.1 - 0.3; } "
         "return s;",
         NULL},
        {"return x[0];", NULL}};
    char source[500];
    snprintf(source, sizeof source, "#include <stdio.h>\nint fitness(const int *x, int n) {\n%s }",
             causes[_i][0]);
    fitcl_text notices = {0};
    fitcl_error error;
    fitcl_evaluator *evaluator =
        fitcl_evaluator_from_function(FITCL_OPTIONS(.log = keep_notice, .user = &notices),
                                      FITCL_FUNCTION(.source = source, .genes = 2), &error);
    assert_ok(evaluator, error);
    const char *notice = notices.data ? strstr(notices.data, "the CPU uses no vectors: ") : NULL;
    if (runs_cpu_form(evaluator)) {
        ck_assert_msg(!notice == !causes[_i][1], "%s",
                      fitcl_evaluator_device_statistics(evaluator, 0)->reason);
        if (notice)
            assert_contains(notice, causes[_i][1]);
    }
    fitcl_text_free(&notices);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *routines = test_case(suite, "routines", "vendors");
    tcase_add_loop_test(routines, a_helper_that_is_called_from_many_places_is_printed_a_few_times,
                        EIGHT_LANES, IN_TEAM);
    tcase_add_loop_test(test_case(suite, "notices", ""),
                        the_log_names_the_line_that_costs_the_vectors, 0, 6);
    TCase *large = test_case(suite, "large arrays", "");
    tcase_add_loop_test(large, arrays_of_megabytes_keep_every_form, ONE_LANE, FORMS);
    tcase_add_test(large, a_memory_limit_keeps_large_arrays_on_the_stack);
    tcase_add_test(large, scratch_memory_does_not_grow_with_the_population);
    TCase *edges = test_case(suite, "edges", "");
    tcase_add_loop_test(edges, corner_cases_score_as_under_gcc, ONE_LANE, FORMS);
    tcase_add_test(edges, a_pointer_is_traced_however_late_it_becomes_known);
    tcase_add_loop_test(edges, pointers_to_data_and_to_arrays_may_share_a_struct, EIGHT_LANES,
                        FORMS);
}
