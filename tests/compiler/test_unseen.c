/* A global that only the rest of the program writes is refused, and no other. */
#include "base/checked.h"
#include "base/text.h"
#include "compiler/compiler.h"
#include "support.h"

#include <stdio.h>

#define TABLE "static double t[9] = {1, 2};"
#define MODEL "static struct model { int calls; double w[4], *p; struct { int n; }; } t, many[3];"
#define OPTIONS "static int t = 1; struct option { char *name; int *value; } all[] = {{\"t\", &t}};"
#define GET "static double *get(void) { return t; }"
#define STEP(write) "static double step(int first, int k) { if (first) " write "; return t[k]; }"

static const struct {
    const char *globals, *body, *rest;
    const char *refused; /* the name in the message, or NULL */
} cases[] = {
    {TABLE, "t[k]", "void fill(void) { t[3] = 1; }", "t"},
    {TABLE, "t[k]", "void fill(void) { *t += 1; }", "t"},
    {TABLE, "t[k]", "void fill(int i) { if (i) *(t + i) = 1; }", "t"},
    {TABLE, "t[k]", "void fill(FILE *f) { fscanf(f, \"%lf\", &t[1]); }", "t"},
    {TABLE, "t[k]", "void fill(FILE *f) { fread((char *)t, 8, 9, f); }", "t"},
    {TABLE, "t[k]", "void fill(double *from) { memcpy(t + 1, from, 8); }", "t"},
    {TABLE, "t[k]", "void fill(void) { double *q, *p = t; q = p + 1; *q++ = 3; }", "t"},
    {TABLE, "t[k]", "void put(int n, double v[]) { v[n]--; } void fill(void) { put(2, t); }", "t"},
    {TABLE, "t[k]", "void load(double *to); void fill(void) { load(t); }", "t"},
    {TABLE, "t[k]", "void fill(void) { for (int t = 0; t < 1; t++) puts(\"\"); t[0] = 2; }", "t"},
    {TABLE "static double at(const double *p) { return *p; }", "at(k ? &t[k] : x)",
     "void fill(void) { t[3] = 1; }", "t"},
    {"static int t = 1;", "t * k", "void fill(void) { ++t; }", "t"},
    {"static int t; static double u[3] = {1};", "t ? u[k] : 0", "void fill(void) { t = 1; }", "t"},
    {"static double *t;", "t[k]", "void fill(void) { t = malloc(80); }", "t"},
    {MODEL, "t.calls++ + t.w[k]", "void fill(void) { t.w[0] = 3; }", "t.w"},
    {MODEL, "t.n", "void fill(void) { t.n = 3; }", "t.n"},
    {MODEL, "many[k].w[1]",
     "void set(struct model *m) { m->w[1] = 2; } void fill(void) { set(many); }", "many.w"},
    {MODEL, "t.w[k]", "void fill(void) { t = many[1]; }", "t"},
    {MODEL, "t.n", "void fill(void) { scanf(\"%d\", &(t.n)); }", "t.n"},
    {TABLE, "t[k]", "void fill(void) { ((t)[1]) = 3; }", "t"},
    {TABLE, "t[k]", "void fill(void) { double *p = t; *++p = 3; }", "t"},
    {TABLE, "t[k]", "void fill(void) { double *p = t; (*p)++; }", "t"},
    {TABLE, "t[k]", "void fill(void) { double *p = t; --*p; }", "t"},
    {TABLE "static double *p = t;", "p[k]", "void fill(void) { p[1] = 3; }", "t"},
    {TABLE "static double *const p = t;", "t[k]", "void fill(void) { *p = 3; }", "t"},
    {OPTIONS, "t", "void fill(int i) { scanf(\"%d\", all[i].value); }", "t"},
    {OPTIONS, "t", "void fill(void) { struct option own[] = {{\"\"}, {\"t\", &t}}; parse(own); }",
     "t"},
    /* Through a result. */
    {TABLE GET, "t[k]", "void fill(void) { get()[1] = 3; }", "t"},
    {TABLE GET, "t[k]", "void fill(void) { double *get(void); *get() = 3; }", "t"},
    {TABLE GET, "get()[k]", "void fill(void) { double *p = get(); *p = 3; }", "t"},
    {TABLE GET, "t[k]", "double *at(int i) { return get() + i; } void fill(void) { ++*at(1); }",
     "t"},
    {TABLE, "t[k]", "double *at(double *v) { return &v[1]; } void fill(void) { *at(t) = 3; }", "t"},
    {MODEL "struct model *one(void) { return &t; }", "t.n", "void fill(void) { one()->n = 3; }",
     "t.n"},
    {"double *get(void) { static double t[9]; return t; }", "get()[k]",
     "void fill(FILE *f) { fread(get(), 8, 9, f); }", "t"},

    {OPTIONS, "t", "void fill(void) { printf(all->name, *all->value); if (t) ++*all->name; }",
     NULL},
    {"static int t = 1;", "t", "void fill(int i) { if (t) ++i; while ((t)) --i; }", NULL},
    {"static char t[] = \"1\";", "t[k]", "void fill(void) { perror(t); strtod(t, 0); }", NULL},
    {"const char *t = \"a\";", "t[k]", "void fill(char *s) { strcasecmp(s, t); unlink(t); }", NULL},
    {"const char *t = \"a\", *u;", "t[k]",
     "const char *fill(void) { const char *all[] = {t}; u = t; return t; }", NULL},
    {TABLE, "k", "void fill(void) { t[3] = 1; }", NULL},
    {TABLE, "(t[k] = 1, t[3])", "void fill(void) { t[3] = 1; }", NULL},
    {TABLE, "t[k]", "void fill(double *to) { memcpy(to, t, sizeof t); fwrite(t, 8, 9, stdout); }",
     NULL},
    {TABLE, "t[k]", "void fill(void) { double s = t[0], u[2]; u[(int)t[1]] = s * *t; }", NULL},
    {TABLE, "t[k]", "void fill(double *t) { t[0] = 1; } void f(void) { int a, t[2]; t[1] = 0; }",
     NULL},
    {TABLE, "t[k]",
     "void show(double *v, double *to) { v++; *to = v[0]; }"
     "void fill(double *to) { show(t, to); }",
     NULL},
    {TABLE, "t[k]", "void show(const double *v); void fill(void) { show(t); }", NULL},
    {TABLE, "t[k]", "struct s { int t; } s; void fill(void) { s.t = 1; }", NULL},
    {"static int t = 1;", "t * k", "int fill(int a) { return abs(a & t) + abs((a) & t); }", NULL},
    {MODEL, "t.w[k] + many[k].w[0]", "void fill(void) { t.calls = many[1].n = 0; t.p[0] = 1; }",
     NULL},
    {TABLE GET, "get()[k]", "void fill(double *to) { *to = get()[1] + *get(); }", NULL},
    {MODEL "struct model *one(void) { return &t; }", "t.n", "void fill(void) { one()->calls++; }",
     NULL},
    {TABLE STEP("t[1] = 3"), "step(0, k)", "void fill(double *x) { fitness(x); }", NULL},
    {TABLE STEP("t[1] = 3"), "step(1, k)", "void fill(void) { step(1, 0); }", NULL},
    {TABLE STEP("if (2 < 1) { t[1] = 3; }"), "step(0, k)", "void fill(void) { step(1, 0); }", NULL},
    {"static unsigned t = 1; int next(void) { return t = 5 * t + 1; }", "k * next()",
     "void fill(void) { next(); }", NULL},
    {"int last(int k) { static int t = 1; int was = t; t = k; return was; }", "last(k)",
     "void fill(void) { last(2); }", NULL},
    {"int at(int k) { static int t[] = {1, 2}; return t[k]; }", "at(k)",
     "void fill(void) { at(1); }", NULL},
    {"static double t[9];", "t[k]", "", NULL},
    {"const double t[9];", "t[k]", "", NULL},
    {"double t[9];", "t[k]", "int main(void) {}", NULL},
    {"int t; int t = 0; int t;", "t", "", NULL},
};

static fitcl_status compile(const char *globals, const char *body, const char *rest,
                            fitcl_error *error)
{
    fitcl_text source = {0};
    fitcl_text_printf(&source,
                      "#line 1 \"m.c\"\n%s\ndouble fitness(const double *x) "
                      "{ int k = x[0]; return %s; }\n%s",
                      globals, body, rest);
    compilation *compiled = calloc(1, sizeof *compiled);
    ck_assert_ptr_nonnull(compiled);
    fitcl_status status = fitcl_compile(
        compiled, &(compile_request){.source = source.data, .path = "m.c", .genes = 1}, error);
    fitcl_compilation_free(compiled);
    free(compiled);
    fitcl_text_free(&source);
    return status;
}

START_TEST(a_global_that_only_another_function_writes_is_refused)
{
    fitcl_error error;
    fitcl_status status = compile(cases[_i].globals, cases[_i].body, cases[_i].rest, &error);
    if (!cases[_i].refused) {
        assert_ok(!status, error);
        return;
    }
    char wanted[200];
    snprintf(wanted, sizeof wanted, "`%s` is read here, but is written by fill() at m.c:3",
             cases[_i].refused);
    ck_assert_int_eq(status, FITCL_ERROR_BUILD);
    assert_contains(error.message, wanted);
    assert_contains(error.message, "--setup");
    assert_contains(error.message, "a data set");
}
END_TEST

/* Each writes `t` in line 1, but only if `first` is set. */
static const char *const shared_helpers[] = {
    TABLE STEP("t[1] = 3"),
    TABLE "void put(void) { t[1] = 3; }" STEP("put()"),
    TABLE GET STEP("get()[1] = 3"),
    TABLE STEP("{ if (0) for (;;) {} t[1] = 3; }"),
    TABLE STEP("if (0.5) if (\"a\") t[1] = 3"),
    TABLE STEP("if (0) k++; else t[1] = 3"),
    "double step(int first, int k) { static double t[9]; if (first) t[1] = 3; return t[k]; }",
    "double step(int first, int k) { static double t = 1; if (first) t = 3; return t * k; }",
};

START_TEST(a_write_that_only_main_reaches_in_a_shared_helper_is_refused)
{
    fitcl_error error;
    ck_assert_int_eq(
        compile(shared_helpers[_i], "step(0, k)", "int main(void) { step(1, 0); }", &error),
        FITCL_ERROR_BUILD);
    assert_contains(error.message, "`t` is read here, but is written by main() at m.c:1");
}
END_TEST

START_TEST(a_write_that_only_a_call_without_a_genome_reaches_is_refused)
{
    fitcl_error error;
    const char *body = "x ? t[k] : (t[1] = 3)";
    assert_ok(!compile(TABLE, body, "int main(void) { double g[1]; fitness(&g[0]); }", &error),
              error);
    ck_assert_int_eq(
        compile(TABLE, body,
                _i ? "int main(void) { fitness(0); }" : "int main(void) { fitness(NULL); }",
                &error),
        FITCL_ERROR_BUILD);
    assert_contains(error.message, "`t` is read here, but is written by main() at m.c:2");
}
END_TEST

START_TEST(an_address_that_many_results_pass_on_is_followed_once)
{
    fitcl_text rest = {0};
    fitcl_text_printf(&rest, "double *at0(int i) { return t; }");
    for (int i = 0; i < 60; i++)
        fitcl_text_printf(&rest, "double *at%d(int i) { return i ? at%d(1) : at%d(0); }", i + 1, i,
                          i);
    fitcl_text_printf(&rest, "void fill(void) { *at60(0) = 3; }");
    fitcl_error error;
    ck_assert_int_eq(compile(TABLE, "t[k]", rest.data, &error), FITCL_ERROR_BUILD);
    assert_contains(error.message, "is written by fill()");
    fitcl_text_free(&rest);
}
END_TEST

START_TEST(a_blank_global_that_another_file_would_fill_is_refused)
{
    fitcl_error error;
    ck_assert_int_eq(compile("double t[9];", "t[k]", "", &error), FITCL_ERROR_BUILD);
    assert_contains(error.message, "`t` is read here, but none of the files gives it a value");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *unseen = test_case(suite, "unseen", "");
    tcase_add_loop_test(unseen, a_global_that_only_another_function_writes_is_refused, 0,
                        FITCL_COUNT_OF(cases));
    tcase_add_loop_test(unseen, a_write_that_only_main_reaches_in_a_shared_helper_is_refused, 0,
                        FITCL_COUNT_OF(shared_helpers));
    tcase_add_loop_test(unseen, a_write_that_only_a_call_without_a_genome_reaches_is_refused, 0, 2);
    tcase_add_test(unseen, an_address_that_many_results_pass_on_is_followed_once);
    tcase_add_test(unseen, a_blank_global_that_another_file_would_fill_is_refused);
}
