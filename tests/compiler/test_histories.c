/* Tables of rows and histories of rows, of which the passes keep as little as they can. */
#include "forms.h"

#include <string.h>

#define ROWS(allocation)                                                                           \
    "double **h = malloc(T * sizeof *h); for (int t = 0; t < T; t++) h[t] = " allocation ";"
#define EACH_CELL "for (int j = 0; j < K; j++)"
#define START EACH_CELL "h[0][j] = x[j & 3];"

/* Each is the body of a function of `x`, `a` from 0 to 11, and a sum `s` that it returns. */
static const char *const bodies[] = {
    /* The row before, from malloc and from one block. */
    ROWS("malloc(K * 8)") START "for (int t = 1; t < T; t++)" EACH_CELL
                                "s += h[t][j] = h[t - 1][(j + 1) % K] + (j == t % K);",
    "double *all = calloc(T * K, 8);" ROWS("all + t * K") START
    "for (int t = 0; t < T; t++)" EACH_CELL
    "{ if (t) h[t][j] = h[t - 1][j]; if (h[t][j] < t) h[t][j] += a; s += h[t][j]; }",
    /* Zeros that a later row starts with, in all columns and in one. */
    "double h[T][K] = {{1, 2}}; for (int t = 0; t < T - 2; t++)" EACH_CELL
    "{ if ((t + j + a) % 3) h[t + 2][j] += x[0]; h[t + 1][j] += 1; s += h[t][j] * t; }",
    ROWS("calloc(K + 1, 8)") "for (int t = 0; t < T; t++) {" EACH_CELL
                             "h[t][K] += h[t][j] = x[j & 3] + t; s += h[t][K]; }",
    "float h[8 * T] = {3}; for (int t = 2; t < 8 * T; t++) { if ((t + a) % 5 == 0) continue;"
    "h[t] = h[t - 2] + 1; s += h[t - 1]; if (s > 900 * a) break; }",
    /* A row that is read later, one that is set in front of the loop, and one with content. */
    "double h[T][K];" START "for (int t = 1; t < T; t++)" EACH_CELL "h[t][j] = h[t - 1][j] + t;"
    "s = h[a][1];",
    "double h[T][K] = {0}; h[T / 2][1] = a; for (int t = 1; t < T; t++)" EACH_CELL
    "s += h[t][j] += h[t - 1][j] + 1;",
    "double h[T][K] = {[T / 2][1] = 7}; for (int t = 1; t < T; t++)" EACH_CELL
    "s += h[t][j] += h[t - 1][j] + a;",
    /* Runs that share the array, and indices that cross rows. */
    "double h[T][K] = {0}; for (int run = 0; run < 9; run++) for (int t = 1; t < T; t++)" EACH_CELL
    "s += h[t][j] += h[t - 1][j] > a;  s += a;",
    "double h[T * K] = {0}; for (int t = 0; t < T - 2; t++)" EACH_CELL
    "s += h[t * K + j + 3] = h[t * K + j] + a;",
    /* Tables that go in even steps only in part, or are not always filled. */
    ROWS("calloc(K, 8)") "double *kept = h[3]; h[3] = h[9]; h[9] = kept;"
                         "for (int t = 0; t < T; t++) *h[t] = t; s = *kept + *h[a];",
    "static const int k[12] = {9, 8, 7, 6, 5, 4, 3, 2, 1, 0, -1, 40}; double *p = a ? &s : &s + 0;"
    "*p = k[a] + 100 * k[a / 2] + 1000 * k[a / 2 * 2];",
    "int *k = calloc(T, 4); do { if (a & 1) break; for (int t = 0; t < T; t++) k[t] = 3 * t - 5; }"
    "while (0); s = k[a];",
    "int k[T] = {0}, v = 4; for (int t = 2; t < T; t += 3) { v += 2; k[t] = v - t; } s = k[a];",
    /* A load behind a store that may or may not reach the same element. */
    "double u[12] = {0}, v[12] = {0}, *p = a & 1 ? u : v; u[a] = 1; v[a] = 2; p[a] = 3; s = u[a];"
    "for (int t = 0; t < T; t++) { s += v[a]; v[t % 12] += t; } u[(int)x[1] + 4] = 5; s += u[a];",
};

#define HISTORIES(list) COLUMNS(list, "enum { T = 41, K = 10 }; double s = 0;", "return s;")

START_TEST(histories_score_as_under_gcc)
{
    assert_columns_as_gcc(HISTORIES(bodies), 4, _i);
}
END_TEST

/* It has 3,280 bytes in the source. */
START_TEST(a_history_keeps_two_rows_whose_cells_a_team_shares)
{
    const char *const diffusion[] = {
        ROWS("malloc(K * 8)") START "for (int t = 1; t < T; t++) {\n" EACH_CELL
                                    "h[t][j] = 9 / (9 + h[t - 1][j] / (9 + h[t - 1][K - 1 - j]));\n"
                                    "s += h[t][3]; }"};
    setenv("FITCL_VARIANT", "gpu", 1);
    setenv("FITCL_TEAM", "32", 1);
    setenv("FITCL_SHOW_IR", "loops", 1);
    test_process shown = RUN_FITCL("plan", "--fitness", write_columns(HISTORIES(diffusion)),
                                   "--genes", "4", "--size", "9");
    assert_contains(shown.errors, "[] 160\n");
    ck_assert_ptr_null(strstr(shown.errors, "guard"));
    assert_contains(shown.output, "columns.c:101: spread\n");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *rows = test_case(suite, "rows", "");
    tcase_add_loop_test(rows, histories_score_as_under_gcc, ONE_LANE, FORMS);
    tcase_add_test(rows, a_history_keeps_two_rows_whose_cells_a_team_shares);
}
