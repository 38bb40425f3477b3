/* What a GPU's two forms make of each shape of loop: what the plan says, and gcc's scores. */
#include "base/checked.h"
#include "base/text.h"
#include "forms.h"

#include <stdio.h>

enum { GENES = 70, ANY_SIZE = 1000, LARGE = 1000000, SHAPES_AT_ONCE = 7 };

typedef struct shape {
    const char *body; /* whose loop of interest stands in its first line */
    const char *verdict;
} shape;

#define READ_A "s += a[(int)fabs(x[2]) * 7] + a[n - 1];"
#define IN_ORDER "spread, with a part done in order because "
static const shape shapes[] = {
    {"for (int j = 0; j < n; j++) s += sqrt(fabs(x[j]));", IN_ORDER "`s` is carried"},
    {"for (size_t j = n; j > 0; j--) if (sqrt(fabs(x[j - 1])) > 1) k++;",
     IN_ORDER "`k` is carried"},
    {"for (const double *p = x; p != x + n; p++) { double d = sqrt(fabs(*p - 1)) / 3; "
     "if (d < s + 0.3) s = d - 0.3, k = p - x; }",
     IN_ORDER},
    {"for (int j = (int)fabs(x[0]); j < n - (int)fabs(x[1]); j += 3) s -= 1 / (x[j] + 9);",
     IN_ORDER "`s` is carried"},
    {"while (k + 1 < n) { double first = x[k++], second = x[k++]; s += first / (second + 9); }",
     IN_ORDER "`s` is carried"},
    {"for (int j = 0; j < n && x[j] < 7.7; j++) s += 1 / (x[j] + 9);", IN_ORDER "`s` is carried"},
    {"for (int j = 0; j < n; j++) { if (x[j] < 0) continue;\n"
     "double v = x[j] + 2; while (v > 1.01) v = sqrt(v); s += v; }",
     IN_ORDER "`s` is carried"},
    {"double t; for (int j = 0; j < n; j++) { if (x[j] > 2) t = sqrt(x[j]) / 7; "
     "else t = 1 / (x[j] - 3) / 5; s += t; }",
     IN_ORDER "`s` is carried"},
    {"for (int j = 0; j < n; j++) a[n - 1 - j] = 1 / (x[j] + 9);" READ_A, "spread\n"},
    {"for (int j = 0; j < 35; j++)\nfor (int r = 0; r < 2; r++) a[r * 35 + j] = 1 / (x[j] + 9 + "
     "r);" READ_A,
     "spread\n"},
    {"for (int j = 0; j < n; j++) { double own[12];\n"
     "for (int i = 0; i < 12; i++) own[i] = x[j] / (i + 1);\ns += own[(int)fabs(x[j])]; }",
     IN_ORDER "`s` is carried"},
    {"double *own = malloc(96); for (int j = 0; j < n; j++) { own[0] = x[j];\n"
     "for (int i = 1; i < 12; i++) own[i] = own[i - 1] / 3;\ns += own[(int)fabs(x[j])]; } "
     "free(own);",
     IN_ORDER "`s` is carried"},
    /* One allocation holds what all passes read, and behind it what each writes first. */
    {"double *w = calloc(48, 8); w[(int)x[0] & 31] = 1; for (int j = 0; j < n; j++) {\n"
     "double *p = w; for (int i = 0; i < 12; i++) { double v = *p++; v += *p++ * x[j];\n"
     "w[36 + i] = sqrt(fabs(v + *p++)); }\ns += w[36 + ((int)x[j] & 7)]; }",
     IN_ORDER "`s` is carried"},
    {"for (int j = 0; j < n; j++) { s += 1 / (x[j] + 9); if (s > 5) break; }", IN_ORDER "`s` is"},
    {"for (int j = 0; j < n; j++) {\nfor (int i = 0; i < 12; i++) "
     "if (sqrt(x[j] + 5) * x[i] > 27) return j + 100 * i;\ns += x[j]; }",
     IN_ORDER "`s` is carried"},
    /* Passes behind the exit would index and divide wrongly. */
    {"for (int j = 0; j < n; j++) { if (j > k + 50) break; k = x[j]; "
     "s += sqrt(x[j] + 5) / 3 + 100 / (60 - j); }",
     IN_ORDER},
    {"for (int j = 0; j < n; j++) a[(int)(sqrt(x[j] + 5) / 3 * 9)] += 1;" READ_A,
     IN_ORDER "several passes may reach the same element of `a`"},
    {"for (int j = 1; j < n; j++) a[j] = sqrt(fabs(a[j - 1] + x[j]));" READ_A,
     "not spread: several passes may reach the same element of `a`"},
    {"for (int j = 0; j < n; j++) s = sqrt(fabs(s + x[j]));",
     "not spread: `s` is carried from pass to pass"},
    {"while (s < 30) s += sqrt(fabs(x[k++ % 7]) + 1);",
     "not spread: its number of passes is not known when it starts"},
    {"for (int j = 0; j < n; j++) { if (x[j] <= 0) break; unsigned v = 4 * x[j];\n"
     "while (v != 1) v = v % 2 ? 3 * v + 1 : v / 2;\n}",
     "not spread: an inner loop might never end"},
};

static column_list loops_of(const char *const *bodies, size_t count)
{
    return (column_list){bodies, count, "double s = 0, a[70] = {0}; int k = 0;", "return s + k;"};
}

static const char *source_of(const char *body)
{
    return write_columns(loops_of(&body, 1));
}

/* It lasts until the next call. */
static const char *plan_of(const char *path, size_t count)
{
    static char plan[8000];
    unsetenv("FITCL_TEAM");
    fitcl_evaluator *evaluator = evaluator_for(FITCL_FUNCTION(.path = path, .genes = GENES), true);
    fitcl_evaluator_describe(evaluator, count, plan, sizeof plan);
    fitcl_evaluator_destroy(evaluator);
    return plan;
}

START_TEST(the_plan_says_what_becomes_of_a_loop_and_a_team_scores_it)
{
    const shape *first = shapes + (size_t)_i * SHAPES_AT_ONCE;
    const char *bodies[SHAPES_AT_ONCE];
    size_t count = fitcl_min(SHAPES_AT_ONCE, (size_t)(shapes + FITCL_COUNT_OF(shapes) - first));
    for (size_t i = 0; i < count; i++)
        bodies[i] = first[i].body;
    const char *plan = plan_of(write_columns(loops_of(bodies, count)), ANY_SIZE);
    for (size_t i = 0; i < count; i++) {
        char line[200];
        snprintf(line, sizeof line, "columns.c:%zu: %s", line_of_column(i), first[i].verdict);
        assert_contains(plan, line);
    }
    assert_columns_as_gcc(loops_of(bodies, count), GENES, IN_TEAM);
}
END_TEST

/* Loops that look as if they counted their passes plainly. */
static const char *const miscounted[] = {
    "int j = 0; for (int r = 0; r < x[3] + 5; r++) { "
    "for (; j < 400; j += sizeof(float)) s += x[0] / 3 * j; s *= 2; }",
    "int j = 0; for (int r = 0; r < x[3] + 5; r++) { "
    "for (; j < n; j += (size_t)2) s += x[j]; s *= 2; }",
    "for (int j = (int)x[0] & 7, end = (int)x[1] & 7; j != end; j++) { "
    "if (j >= 20) break; s += x[2] / 3 * j; }",
    "double b[256] = {0}; unsigned char c = 0; "
    "for (int j = 0; j < 100; j++, c += 16) b[c] = b[c] / 3 + x[j % 4] * j; "
    "for (int j = 0; j < 256; j++) s += b[j] * j;",
    "unsigned c = 0; for (int j = 0; j < 8193; j++, c += 1 << 20) "
    "if (c < 70) a[c] = a[c] / 3 + j; s = a[0];" READ_A,
    "for (int j = 0; j < n; j++) { int m = x[j] > 7 ? 2e9 : 3; if (m > 100 || s > 1e9) break; "
    "double v = 1; for (int i = 0; i < m; i++) v = sqrt(v + x[0] + 4); s += v; }",
    "float b[4096]; for (int j = 0; j < 4096; j++) b[j] = x[0] + j; "
    "for (int j = 0; j < n; j++) s += b[(int)x[j] & 4095];",
};

START_TEST(a_loop_that_only_seems_to_count_keeps_its_meaning)
{
    assert_columns_as_gcc(loops_of(miscounted, FITCL_COUNT_OF(miscounted)), GENES, _i);
}
END_TEST

static const struct {
    const char *body, *fault;
    int genome[4];
} faulty_loops[] = {
    {"for (int j = x[0] & 3; j != (x[1] & 3); j++) s += x[j] / 3.0;", "index 4 ", {3, 1, 1, 4}},
    {"int j = x[0], m = x[1] & 3; do s += x[j] / 3.0; while (++j < m);",
     "index -2147483648 ",
     {INT32_MIN, 3, 5, 7}},
    {"for (int j = 0; j + 1 < n; j++) { assert(x[j + 1] > 0); double v = 10; while (v > 1) v -= "
     "x[j]; s += v; }",
     "x[j + 1] > 0",
     {1, 0, 1, 1}},
};

START_TEST(a_team_meets_the_fault_that_comes_first)
{
    char source[300];
    snprintf(
        source, sizeof source,
        "#include <assert.h>\ndouble fitness(const int *x, int n) { double s = 0; %s return s; }",
        faulty_loops[_i].body);
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.source = source, .genes = 4), IN_TEAM, NULL);
    assert_faults(evaluator, faulty_loops[_i].genome, 1, faulty_loops[_i].fault);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

static const struct {
    const char *body, *setting;
} walks[] = {
    {"for (int j = 0; j < n - 1; j++) s = s / 2 + x[j] * x[j + 1];", "loads = window"},
    {"for (int j = 1; j < n / 2; j++) s = s / 2 + x[2 * j] - x[2 * j - 1];", "loads = window"},
    {"for (int j = 3; j < n; j++) s = sqrt(fabs(s + x[j]));", "loads = several"},
    {"for (int j = 0; j < n; j++) if ((s = s / 2 + x[j]) > 11) return j;", "loads = several"},
    {"for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) s = s / 2 + x[i] * x[j];",
     "loads = tile"},
    {"int seen[9] = {0}; static const short next[] = {3, 1, 4, 1, 5, 8, 2, 6, 5};\n"
     "for (int j = 0; j < n; j++) s += seen[k = next[(k + (int)fabs(x[j])) % 9]]++;",
     "guards = clamp\n  lookups = local\n  loads = window"},
};

START_TEST(a_thread_gets_its_genes_and_arrays_in_the_way_that_suits_them)
{
    const char *plan = plan_of(source_of(walks[_i].body), LARGE);
    assert_contains(plan, walks[_i].setting);
    assert_columns_as_gcc(loops_of(&walks[_i].body, 1), GENES, ON_GPU);
}
END_TEST

START_TEST(genomes_with_gaps_are_fetched_from_where_they_lie)
{
    enum { COUNT = 67, LENGTH = 40 };
    static const char *const sources[] = {
        "int fitness(const int *x, int n) { int s = 0; for (int j = 0; j < n; j++) s = (3 * s + "
        "x[j]) % 1000; return s; }",
        "int fitness(const int *x, int n) { int s = 0; for (int j = 0; j < n && s >= 0; j++) s = "
        "(3 * s + x[j]) % 1000; return s; }"};
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.source = sources[_i], .genes = LENGTH), ON_GPU, NULL);
    for (size_t stride = LENGTH; stride < LENGTH + 3; stride++) {
        size_t total = (COUNT - 1) * stride + LENGTH;
        int *genomes = fenced_memory(total * sizeof *genomes),
            *scores = test_poisoned(COUNT, sizeof *scores);
        uint64_t state = stride;
        for (size_t i = 0; i < total; i++)
            genomes[i] = (int)seeded_below(&state, 100);
        fitcl_error error;
        assert_ok(
            !fitcl_evaluate(evaluator,
                            FITCL_BATCH(.genomes = genomes, .stride = stride * sizeof *genomes,
                                        .count = COUNT, .fitness = scores),
                            &error),
            error);
        for (size_t i = 0; i < COUNT; i++) {
            int expected = 0;
            for (size_t j = 0; j < LENGTH; j++)
                expected = (3 * expected + genomes[i * stride + j]) % 1000;
            ck_assert_int_eq(scores[i], expected);
        }
        free(scores);
    }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

/* Clamping the index would keep this loop at the last element for ever. */
START_TEST(a_loop_ends_after_a_guard_has_failed)
{
    static const char source[] = "int fitness(const int *x, int n) {\n"
                                 "    int j = 0, sum = 0;\n"
                                 "    for (int i = 0; i < 40; i++) sum += x[i] / 3;\n"
                                 "    while (x[j]) j++;\n"
                                 "    return sum + j;\n"
                                 "}\n";
    int genomes[3][40];
    memset(genomes, 1, sizeof genomes);
    genomes[0][5] = genomes[2][39] = 0;
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.source = source, .genes = 40), _i, NULL);
    assert_faults(evaluator, genomes, 3,
                  ":4: index 40 is outside `x`, which has length 40, for individual 1");
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

/* 160 KB of table, and 40 KB of array for each individual. */
START_TEST(large_tables_and_arrays_go_to_global_memory)
{
    enum { ENTRIES = 20000 };
    fitcl_text text = {0};
    fitcl_text_printf(&text, "static const double table[] = {");
    for (int i = 0; i < ENTRIES; i++)
        fitcl_text_printf(&text, "%d.5,", i * 7 % 1001);
    fitcl_text_printf(&text,
                      "};\ndouble fitness(const double *x, int n) {\n"
                      "    double own[5000], s = 0;\n"
                      "    for (int i = 0; i < 5000; i++) own[i] = table[4 * i] + x[i %% n];\n"
                      "    for (int j = 0; j < n; j++) s += own[(int)(x[j] * 400) + 1600];\n"
                      "    return s + table[19999];\n"
                      "}\n");
    const fitcl_function *function =
        FITCL_FUNCTION(.path = test_write_text("table.c", text.data), .genes = 9);
    fitcl_text_free(&text);
    setenv("FITCL_DUMP", test_temporary(""), 1);
    assert_scores_as_gcc(function, _i, "*s = fitness(x, n)");
    test_process found =
        RUN("/bin/sh", "-c",
            "grep -ohE '.fit_(tables|scratch) . |constant double a' \"$0\"/*.cl | sort -u",
            test_temporary(""));
    assert_contains(found.output, "(fit_tables + ");
    assert_contains(found.output, "(fit_scratch + ");
    ck_assert_ptr_null(strstr(found.output, "constant double a"));
}
END_TEST

START_TEST(an_array_in_a_short_loop_is_initialised_in_each_pass)
{
    const char *body = "for (int pass = 0; pass < 3; pass++) {\n"
                       "double w[3] = {10, 20, 30}; int seen[2] = {0};\n"
                       "w[(int)fabs(x[pass]) % 3] += 1 + seen[x[pass] > 2]++;\n"
                       "s = 2 * s + w[0] + w[1] + w[2] + seen[0]; }";
    assert_columns_as_gcc(loops_of(&body, 1), GENES, _i);
}
END_TEST

START_TEST(the_program_is_shown_after_the_pass_that_is_named)
{
    const char *path = source_of(shapes->body);
    setenv("FITCL_VARIANT", "gpu", 1);
    setenv("FITCL_SHOW_IR", "spread", 1);
    test_process shown = RUN_FITCL("plan", "--fitness", path, "--genes", "70", "--size", "100");
    ck_assert_int_eq(shown.status, 0);
    ck_assert_msg(strstr(shown.errors, "after spread:\n") == shown.errors, "%.200s", shown.errors);
    assert_contains(shown.errors, "  meet\n");
    assert_contains(shown.errors, ": double = call sqrt t");
    assert_contains(shown.errors, "  local slots.");
    assert_contains(shown.errors, " is_apart\n");
    assert_contains(shown.errors, " passes=70");
    ck_assert_ptr_null(strstr(shown.errors, "after fold"));
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *forms = test_case(suite, "forms", "");
    tcase_add_loop_test(forms, the_plan_says_what_becomes_of_a_loop_and_a_team_scores_it, 0,
                        (FITCL_COUNT_OF(shapes) + SHAPES_AT_ONCE - 1) / SHAPES_AT_ONCE);
    tcase_add_loop_test(forms, large_tables_and_arrays_go_to_global_memory, ON_GPU, FORMS);
    tcase_add_loop_test(forms, an_array_in_a_short_loop_is_initialised_in_each_pass, 0, FORMS);
    tcase_add_loop_test(forms, a_loop_that_only_seems_to_count_keeps_its_meaning, ON_GPU, FORMS);
    tcase_add_loop_test(forms, a_team_meets_the_fault_that_comes_first, 0,
                        FITCL_COUNT_OF(faulty_loops));
    tcase_add_test(test_case(suite, "shown", ""),
                   the_program_is_shown_after_the_pass_that_is_named);
    TCase *threads = test_case(suite, "threads", "vendors");
    tcase_add_loop_test(threads, a_thread_gets_its_genes_and_arrays_in_the_way_that_suits_them, 0,
                        FITCL_COUNT_OF(walks));
    TCase *edges = test_case(suite, "edges", "grind");
    tcase_add_loop_test(edges, genomes_with_gaps_are_fetched_from_where_they_lie, 0, 2);
    tcase_add_loop_test(edges, a_loop_ends_after_a_guard_has_failed, ON_GPU, FORMS);
}
