/* What the compiler refuses, and how large a source it takes. No device is needed. */
#include "base/checked.h"
#include "base/text.h"
#include "compiler/compiler.h"
#include "support.h"

static fitcl_status compile(const char *source, fitcl_error *error)
{
    compilation compiled = {0};
    fitcl_text text = {0};
    fitcl_text_printf(&text, "#line 1 \"user.c\"\n%s", source);
    const compile_request request = {.source = text.data, .path = "user.c", .genes = 4};
    fitcl_status status = fitcl_compile(&compiled, &request, error);
    ck_assert_msg(!compiled.as_written[0], "%s", compiled.as_written);
    fitcl_compilation_free(&compiled);
    fitcl_text_free(&text);
    return status;
}

#define ENTRY "double fitness(const double *x, int n) {"

/* The trouble is always in line 2. */
static const struct {
    const char *source, *cause, *remedy;
} refused[] = {
    {"int f(int k) {\nreturn k ? f(k - 1) : 0; }\n" ENTRY "return f(3); }", "`f` calls itself",
     "write a loop"},
    {"int g(int); int f(int k) { return k ? g(k - 1) : 0; }\nint g(int k) { return f(k); }\n" ENTRY
     "return f(3); }",
     "recursion", "write a loop"},
    {ENTRY "\nlong double sum = *x;\nreturn sum; }", "`long double`", "double"},
    {ENTRY "\nreturn *x * 0.1L; }", "`long double`", "leave out the L"},
    {ENTRY "\nreturn sqrtl(*x); }", "`long double`", "leave out the final l"},
    {ENTRY "\nreturn floorl(*x); }", "`long double`", "leave out the final l"},
    {"\nlong double fitness(const double *x, int n) { return *x; }", "`long double`", "double"},
    {"\ndouble fitness(const long double *x, int n) { return *x; }", "`long double`", "double"},
    {ENTRY "\nFILE *file = fopen(\"shift.txt\", \"r\");\ndouble v; fscanf(file, \"%lf\", &v); "
           "return v; }",
     "files", "data set"},
    {ENTRY "\nreturn *x + rand(); }", "`rand`", "fit_uniform(x, draw)"},
    {ENTRY "\nreturn *x + drand48(); }", "`drand48`", "fit_uniform(x, draw)"},
    {ENTRY "\ndouble v[(int)*x];\nv[(int)x[1]] = 1; return v[0]; }", "the size of `v`",
     "largest size"},
    {ENTRY "\nint *v = calloc(*x, sizeof *v);\nreturn v[(int)x[1]]; }", "the size of `v`",
     "largest size"},
    {ENTRY "int *v = malloc(4);\nv = realloc(v, 8);\nreturn v[0]; }", "`realloc`", "largest size"},
    {ENTRY "int k = 0; again:\nif (k++ < n) goto again;\nreturn k; }", "`goto`", "write a loop"},
    {ENTRY "\nreturn gsl_sf_gamma(*x); }", "`gsl_sf_gamma`", "define it"},
    {"struct data { double *y; };\ndouble fitness(const double *x, int n, struct data *d) { return "
     "*d->y; }",
     "holds pointers", "data sets of their own"},
    {"\ndouble fitness(const double *x, int n, double scale) { return scale; }", "`scale`",
     "adapter"},
    {ENTRY "\nchar huge[1L << 40];\nhuge[(int)*x] = 1; return huge[0]; }", "`huge`", "2 GiB"},
};

START_TEST(a_refusal_gives_the_file_the_line_and_a_remedy)
{
    fitcl_error error;
    ck_assert_int_ne(compile(refused[_i].source, &error), FITCL_OK);
    assert_contains(error.message, "user.c:2:");
    assert_contains(error.message, refused[_i].cause);
    assert_contains(error.message, refused[_i].remedy);
}
END_TEST

START_TEST(what_the_entry_never_reaches_is_ignored)
{
    fitcl_error error;
    assert_ok(
        !compile(
            "#include <gsl/gsl_rng.h>\n"
            "#include <pgapack.h>\n"
            "static gsl_rng *generator;\n"
            "int report(PGAContext *context, const char *format, ...) { return report(0, 0); }\n"
            "static void (*hook)(void);\n" ENTRY "if (n > 100) return rand(); return *x; }\n"
            "int main(void) { long double v = gsl_rng_get(generator); hook(); }\n",
            &error),
        error);
}
END_TEST

/* `opening` and `closing` are repeated, with the pass in place of @ and the next in place of $. */
typedef struct repetition {
    const char *head, *opening, *middle, *closing, *tail;
    int count;
} repetition;

static void repeat(fitcl_text *text, const char *pattern, int count)
{
    for (int i = 0; i < count; i++)
        for (const char *at = pattern; *at; at++) {
            if (*at == '@' || *at == '$')
                fitcl_text_printf(text, "%d", i + (*at == '$'));
            else
                fitcl_text_append(text, at, 1);
        }
}

static fitcl_status compile_repetition(const repetition *made, fitcl_error *error)
{
    fitcl_text text = {0};
    fitcl_text_printf(&text, "%s", made->head);
    repeat(&text, made->opening, made->count);
    fitcl_text_printf(&text, "%s", made->middle);
    repeat(&text, made->closing, made->count);
    fitcl_text_printf(&text, "%s", made->tail);
    fitcl_status status = compile(text.data, error);
    fitcl_text_free(&text);
    return status;
}

static const repetition long_sources[] = {
    {ENTRY "return 0", " + x[@ & 3]", "", "", "; }", 40000},
    {"fit_real fitness(fit_genome g) { return 0", " + fit_gene(g, @ & 3)", "", "", "; }", 40000},
    {ENTRY "int k = *x, s = 0;", "if (k == @) s = $; else ", "s = -1;", "", "return s; }", 10000},
    {ENTRY "double v0 = *x;", "double v$ = v@ + 1;", "", "", "return v40000; }", 40000},
    {ENTRY "double v0 = 0", ", v$ = 0", "; for (int i = 0; i < n; i++) {", "v@ = v$ + 1;",
     "v10000 = x[i]; } return v0; }", 10000},
    {"static const float T[8] = {1, 2, 3};" ENTRY "float v = *x;", "v += T[(int)v & 7];", "", "",
     "return v; }", 200},
    {ENTRY "switch ((int)*x) {", "case @: return x[1] + $;", "", "", "} return 0; }", 1023},
    {"static const double T[] = {", "@.5,", "", "", "};" ENTRY "return T[(int)*x]; }", 100000},
    {ENTRY "return ", "(", "*x", ")", "; }", 63},
    {ENTRY "", "if (x[@ & 3] > @) {", "return 1;", "}", "return 0; }", 63},
};

START_TEST(a_long_source_compiles)
{
    fitcl_error error;
    assert_ok(!compile_repetition(&long_sources[_i], &error), error);
}
END_TEST

static const repetition beyond_limits[] = {
    {ENTRY "int k = *x, s = 0;", "if (k == @) s = $; else ", "s = -1;", "", "return s; }", 20000},
    {ENTRY "return ", "(", "*x", ")", "; }", 50000},
    {ENTRY "return ", "- ", "*x", "", "; }", 50000},
    {ENTRY "return ", "(int)", "*x", "", "; }", 50000},
    {ENTRY "return ", "x[(int)", "*x", "]", "; }", 50000},
    {ENTRY "double v; return ", "v = ", "*x", "", "; }", 50000},
    {ENTRY "", "{", "return *x;", "}", "}", 50000},
    {ENTRY "", "while (*x > @) ", "return 1;", "", "return 0; }", 50000},
    {ENTRY "double ", "*", "p = 0;", "", "return !p; }", 50000},
    {ENTRY "double ", "(", "v", ")", "= *x; return v; }", 50000},
    {ENTRY "", "struct {", "int k;", "} s;", "return sizeof s; }", 50000},
    {"#define F(a) a\n" ENTRY "return ", "F(", "*x", ")", "; }", 5000},
    {"#define M0 x[0]\n", "#define M$ M@ + M@\n", "", "", ENTRY "return M40; }", 40},
    {"double f0(double v) { return v; }", "double f$(double v) { return f@(v); }", "", "",
     ENTRY "return f5000(*x); }", 5000},
    {"double f0(double v) { return v * v; }", "double f$(double v) { return f@(f@(v)); }", "", "",
     ENTRY "return f40(*x); }", 40},
};

START_TEST(a_source_beyond_the_limits_is_refused)
{
    fitcl_error error;
    fitcl_status status = compile_repetition(&beyond_limits[_i], &error);
    ck_assert_msg(status == FITCL_ERROR_LIMIT, "%s", status ? error.message : "it compiles");
    ck_assert_msg(strstr(error.message, "limited to") || strstr(error.message, "too large"), "%s",
                  error.message);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *refusals = test_case(suite, "refusals", "");
    tcase_add_loop_test(refusals, a_refusal_gives_the_file_the_line_and_a_remedy, 0,
                        FITCL_COUNT_OF(refused));
    tcase_add_test(refusals, what_the_entry_never_reaches_is_ignored);
    TCase *sizes = test_case(suite, "sizes", "");
    tcase_add_loop_test(sizes, a_long_source_compiles, 0, FITCL_COUNT_OF(long_sources));
    tcase_add_loop_test(sizes, a_source_beyond_the_limits_is_refused, 0,
                        FITCL_COUNT_OF(beyond_limits));
}
