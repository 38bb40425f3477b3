/* What pointers reach: their scores, their guards, and that they cost no branch for each object. */
#include "base/checked.h"
#include "base/text.h"
#include "forms.h"

#include <stdio.h>

static const char *const sound_bodies[] = {
    /* Sizes that only have a bound. */
    "double s = 0; for (int k = 1; k < 300; k++) { double *t = malloc(k * sizeof *t);"
    "for (int i = 0; i < k; i++) t[i] = i + a; s += t[(k + b) % k]; free(t); } return s;",
    "int k = 1 + (a & 7); double t[k][k], *u = calloc(k + 1, sizeof *u);"
    "for (int i = 0; i < k * k; i++) t[i / k][i % k] = i; u[b % k] = 1;"
    "return t[b % k][k - 1] + sizeof t + u[k] + u[0];",
    /* Rows that are filled anew in each pass, beside some that are not. */
    "double s = 0, kept[9] = {4, 5}, other[9] = {6}, third[9] = {0, 7}; for (int k = 0; k < 20; "
    "k++) {"
    "double u[9] = {1}, v[9] = {2, k}, w[9] = {3}, *all[] = {u, v, w, kept, other, third};"
    "all[(k + a) % 6][b % 9] += 1; s += all[(k + b) % 6][a % 9] + all[k % 6][1]; } return s;",
    /* A walk whose steps stand in front of a test, behind one, and in an inner loop. */
    "double t[41], *p = t, s = 0; for (int i = 0; i < 41; i++) t[i] = i;"
    "for (int i = 0; s += *p++, i < 10; i++) { for (int j = 0; j < 3; j++) if (j < a) s += *p++; }"
    "return s + (p - t);",
    /* Indices that have wrapped round, and so lie in front of where their numbers started. */
    "int t[16] = {1, 2, 3}, u[16] = {4, 5}, v[16] = {6}, *all[] = {t, u, v}, *p = all[a % 3];"
    "unsigned long h = 5381; int bit = 1, sum = 0, k = a & 15;"
    "for (int i = 0; i < 30 + k; i++) h = h * 33 + b, bit *= 2, sum += 0x61c88647;"
    "p[0] = 7, p[1] = 8, p[2] = b; return p[((int)h >> 29) + 4] + 10 * p[(k << 29 >> 29) + 4] +"
    "100 * p[(sum >> 29) + 4] + 1000 * (bit >= 0 && bit < 16 ? p[bit] : 0);",
    /* Two buffers that change places until each individual stops. */
    "double f[20], g[21], *u = f, *v = g; for (int i = 0; i < 20; i++) f[i] = g[i] = x[i & 3];"
    "for (int k = 0; k < 30; k++) { for (int i = 1; i < 20; i++) v[i] = u[i - 1] / 2 + k;"
    "if (k == a + 2) break; double *w = u; u = v, v = w; if (k > b) break; }"
    "return u[19] + 64 * v[b] + 4096 * (u == f);",
};

/* Apart from the others, since a cast may change how all pointers are stored. */
static const char *const bodies_with_headers[] = {
    /* A header, and arrays of its own type and of another behind it. */
    "struct h { int n; int *counts; double *w; } *p = malloc(sizeof *p + 12 * 4 + 12 * 8);"
    "p->n = 12, p->counts = (int *)(p + 1), p->w = (double *)(p->counts + 12);"
    "double *t = malloc(p->n * sizeof *t), s = 0;"
    "for (int i = 0; i < p->n; i++) p->counts[i] = i, p->w[i] = x[i & 3], t[i] = b;"
    "p->counts[a & 7]++; for (int i = 0; i < p->n; i++) s += p->counts[i] * p->w[i] + t[i];"
    "return s;",
    /* A store that goes back from the arrays into the header. */
    "int *p = malloc(9 * sizeof *p), **held = malloc(sizeof *held); *held = p + 1; p[0] = 5;"
    "for (int i = 7; i >= -1 + (a & 1); i--) (*held)[i] = i + b; return p[0] + p[8];",
};

START_TEST(pointers_and_sizes_give_gccs_scores)
{
    assert_columns_as_gcc(COLUMNS(sound_bodies, "", ""), 4, _i);
    assert_columns_as_gcc(COLUMNS(bodies_with_headers, "", ""), 4, _i);
}
END_TEST

/* With a = 5 and b = 6. */
static const struct {
    const char *body, *message;
} faulty_bodies[] = {
    {"double *rows[6]; for (int k = 0; k < 6; k++) rows[k] = calloc(6, 8); rows[0][0] = 1;"
     "return rows[a % 6][b];",
     "index 6 is outside `rows`, which has length 6"},
    {"double u[9] = {1}, v[6] = {2}, w[9] = {3}, *all[] = {u, w, v}, *p = all[a % 3]; return p[b];",
     "index 6 is outside `p`"},
    {"double u[9] = {1}, v[9] = {2}, w[9] = {3}, *all[6] = {u, v, w}, *p = all[a % 6]; return "
     "p[b];",
     "the pointer `p` is null"},
    {"int *t = calloc(1 + (a & 7), sizeof *t); t[0] = 1; return t[b];", "index 6 is outside `t`"},
    {"double t[60] = {1}, *p = t, s = 0; for (int i = 0; i < 60; i++) { p += a == 5; s += *p; }"
     "return s;",
     "index 60 is outside `t`"},
    {"double t[60] = {1}, *p = t, s = a; for (int i = 0; s += *p, i < 60; i++) p++; return s;",
     "index 60 is outside `t`"},
};

START_TEST(a_pointer_keeps_the_bounds_of_its_own_object)
{
    const char *bodies[FITCL_COUNT_OF(faulty_bodies)];
    for (size_t i = 0; i < FITCL_COUNT_OF(bodies); i++)
        bodies[i] = faulty_bodies[i].body;
    const char *path = write_columns(COLUMNS(bodies, "if (c != column) return 0;", ""));
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.path = path, .genes = 3), _i, NULL);
    for (size_t i = 0; i < FITCL_COUNT_OF(bodies); i++) {
        char cause[200];
        snprintf(cause, sizeof cause, "columns.c:%zu: %s", line_of_column(i),
                 faulty_bodies[i].message);
        assert_faults(evaluator, (double[]){1, 2, (double)i - 4}, 1, cause);
    }
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

/* With a branch for each row, this would be too long for vectors. */
START_TEST(many_accesses_to_many_rows_stay_on_vectors)
{
    fitcl_text body = {0};
    fitcl_text_printf(&body, "double *rows[8]; for (int k = 0; k < 8; k++) rows[k] = calloc(3, 8);"
                             "for (int k = 1; k < 40; k++) {"
                             "double *p = rows[k %% 8], *q = rows[(k - 1) %% 8];");
    for (int i = 0; i < 40; i++)
        fitcl_text_printf(&body, "p[%d] = p[%d] / 4 + q[%d] / 2 + x[%d];", i % 3, (i + 1) % 3,
                          (i + 2) % 3, i % 4);
    fitcl_text_printf(&body, "} return rows[a %% 8][b %% 3];");
    const char *const only[] = {body.data};
    assert_columns_as_gcc(COLUMNS(only, "", ""), 4, EIGHT_LANES);
    fitcl_text_free(&body);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *pointers = test_case(suite, "pointers", "");
    tcase_add_loop_test(pointers, pointers_and_sizes_give_gccs_scores, EIGHT_LANES, FORMS);
    tcase_add_loop_test(pointers, a_pointer_keeps_the_bounds_of_its_own_object, EIGHT_LANES,
                        IN_TEAM);
    tcase_add_test(pointers, many_accesses_to_many_rows_stay_on_vectors);
}
