/* What the compiler refuses, and how large a source it takes. No device is needed. */
#include "base/checked.h"
#include "base/text.h"
#include "compiler/compiler.h"
#include "support.h"

static fitcl_status compile_for(const char *source, machine_kind machine, fitcl_error *error)
{
    compilation compiled = {0};
    fitcl_text text = {0};
    fitcl_text_printf(&text, "#line 1 \"user.c\"\n%s", source);
    const compile_request request = {
        .source = text.data, .path = "user.c", .genes = 4, .machine = machine};
    fitcl_status status = fitcl_compile(&compiled, &request, error);
    ck_assert_msg(!compiled.as_written[0], "%s", compiled.as_written);
    fitcl_compilation_free(&compiled);
    fitcl_text_free(&text);
    return status;
}

static fitcl_status compile(const char *source, fitcl_error *error)
{
    return compile_for(source, MACHINE_HOST, error);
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

#define USING(value) "\n" ENTRY "return " value "; }"
#define CHARACTERS(sign, least, high)                                                              \
    "#include <limits.h>\n#if defined __CHAR_UNSIGNED__ == " sign " || '\\xc8' != " high           \
    "\n#error\n#endif\n"                                                                           \
    "_Static_assert(CHAR_MIN == " least " && (char)200 == " high " && '\\310' == " high            \
    " && (__typeof__(*\"a\"))200 == " high " && (signed char)200 == -56, \"\");" USING("0")

START_TEST(a_plain_char_follows_the_machine)
{
    fitcl_error error;
    assert_ok(!compile_for(CHARACTERS("0", "0", "200"), MACHINE_AARCH64, &error), error);
    assert_ok(!compile_for(CHARACTERS("1", "-128", "-56"), MACHINE_X86_64, &error), error);
}
END_TEST

/* The message gives line 2. */
static const struct {
    const char *source, *cause;
} unknown[] = {
    {"struct r { char c; int i; } __attribute__((packed));" USING("sizeof(struct r)"),
     "packed struct (line 1)"},
    {"typedef struct r R; struct __attribute__((__packed__)) r { char c; int i; };\nR v = {1, "
     "2};" USING("v.i"),
     "packed struct"},
    {"\n" ENTRY "_Pragma(\"pack(1)\") struct s { char c; int i; }; return sizeof(struct s); }",
     "packed struct"},
    {"struct r { int i; char c; } __attribute__((packed));" USING("sizeof(struct r)"),
     "packed struct"},
    {"struct r { char c; int i __attribute__((packed)); };" USING("sizeof(struct r)"),
     "packed struct"},
    {"#pragma pack(1)\nstruct r { int a : 20, b : 20, c : 24; };" ENTRY
     "return sizeof(struct r); }",
     "packed struct"},
    {"struct r { int i; } __attribute__((scalar_storage_order(\"big-endian\")));" USING(
         "sizeof(struct r)"),
     "`scalar_storage_order`"},
    {"\ntypedef int v4 __attribute__((__vector_size__(16)));" ENTRY "return sizeof(v4); }",
     "`__vector_size__`"},
    {"\ntypedef int ti __attribute__((mode(TI))); ti v;" USING("v"), "`mode`"},
    {"void f(int *p) {}" ENTRY "\nint k __attribute__((cleanup(f))); return 0; }", "`cleanup`"},
    {"int g; void start(void)\n__attribute__((cold, __constructor__)); void start(void) { g = 1; "
     "}" USING("g"),
     "`g`"},
    {"int a = 1;\nextern int b __attribute__((alias(\"a\")));" USING("b"), "`alias`"},
    {"\ndouble sin(double) __asm__(\"cos\");" USING("sin(*x)"), "`asm` label"},
    {"int f(void) __attribute__((weak));" USING("f != 0"), "`weak`"},
    {"\n__attribute__((optimize(\"Ofast\"))) int f(int);\nint f(int k) { return k; }" USING("f(1)"),
     "`optimize`"},
    {"int g;\nint g [[novel]] = 3;" USING("g"), "`novel`"},
    {"\n__attribute__((novel)) int abs(int k) { return 7; }" USING("abs(1)"), "`novel`"},
    {"\n#pragma GCC optimize(\"fast-math\")" USING("*x"), "#pragma GCC optimize"},
    {"\n#pragma scalar_storage_order big-endian" USING("*x"), "#pragma scalar_storage_order"},
    {ENTRY "\n_Pragma(\"novel\") return 0; }", "#pragma novel"},
    {ENTRY "\n__asm__ volatile(\"\" ::: \"memory\"); return 0; }", "assembly"},
    {USING("__builtin_cpu_supports(\"avx\")"), "`__builtin_cpu_supports`"},
    {USING("(unsigned __int128)1"), "-U__SIZEOF_INT128__"},
    {USING("-9223372036854775808"), "128 bits"},
    {USING("printf(\"a\")"), "result"},
    {"#include <absent.h>\n#if VERSION > 1\n#define N 1\n#else\n#define N 2\n#endif" USING("N"),
     "<absent.h> may define VERSION"},
    {"#include <unistd.h>\n#ifdef _POSIX_VERSION\nint abs(int k) { return 1; }\n#endif" USING(
         "abs(2)"),
     "<unistd.h> may define"},
    {"#include <absent.h>\n#ifndef ABSENT_SIZE\n#define ABSENT_SIZE 2\n#endif" USING("ABSENT_SIZE"),
     "may define"},
    {"#include <absent.h>\n#ifdef WIDE\n#define W\n#endif\n" ENTRY
     "\n#ifdef W\nn++;\n#endif\nreturn n; }",
     "may define WIDE"},
    {"\n#if __INCLUDE_LEVEL__\n#define N 1\n#endif" USING("N"), "lacks gcc's macro"},
    {"\n#if __has_builtin(__builtin_novel)\n#define N 1\n#endif" USING("N"), "whether gcc has"},
    {ENTRY "\nprintf(\"gene %g\n\", x[0]);\nreturn 0; }", "string is not closed"},
    {ENTRY "\nreturn 0; /* }", "a comment"},
    {"\n#include <vector>" USING("0"), "C++"},
    {"\nusing namespace std;" USING("abs(*x)"), "C++"},
    {USING("std::abs(*x)"), "C++"},
    {"\nvoid f(double &v) { v++; }" USING("0"), "C++"},
    {"\ndouble fitness(x, n) double *x; int n; { return *x; }", "K&R"},
    {"int g;\nint f(void) { int a[2] = {[0 ... 1] = g++}; return *a; }" USING("f()"), "range"},
    {"\nf(k) int k; { return k; }" USING("f(1)"), "K&R"},
};

START_TEST(what_is_not_understood_is_refused_with_its_line)
{
    fitcl_error error;
    ck_assert_msg(compile(unknown[_i].source, &error), "%s", unknown[_i].source);
    assert_contains(error.message, "user.c:2:");
    assert_contains(error.message, unknown[_i].cause);
}
END_TEST

static const char *const tolerated[] = {
    "#pragma pack(1)\nstruct r { char c; int i; } header;\n#pragma pack()" USING("*x"),
    "typedef int v4 __attribute__((vector_size(16))); struct s f(v4 v) { return 0; }" USING("*x"),
    "double (*hook)(int) = missing, other = sqrt(2) + missing;" USING("sqrt(*x)"),
    "int g; __attribute__((constructor)) void f(void) { g = 1; } const int k = 2;" USING("k"),
    "int main(void) {\n#pragma novel\n__asm__(\"nop\"); return __builtin_novel(); }" USING("*x"),
    "#pragma GCC push_options\n#pragma GCC optimize(\"Ofast\")\nint f(void) { return 1; }\n"
    "#pragma GCC pop_options" USING("*x"),
    "int old(n) char n; { return n; } double n = 1;" USING("*x"),
    "#include <absent.h>\n#ifndef N\n#define N 3\n#endif\n#if VERSION < 2\n#error\n#endif\n"
    "int main(void) {\n#ifdef LOUD\nshout();\n#endif\n}\n#undef OFF\n#ifdef OFF\n#undef "
    "N\n#endif" USING("N"),
    "#include <absent.h>\n_Static_assert(sizeof(absent_type) == 4, \"\");" USING("*x"),
    "#if 0\nit's\n#endif\n#warning don't" USING("*x"),
    /* These need their headers in gcc, but always worked here. */
    USING(
        "M_PI + INT_MAX + DBL_MAX + UINT64_C(1) + (bool)true + !NULL + (*x > 0 ? NAN : HUGE_VAL)"),
};

START_TEST(what_cannot_affect_the_entry_is_no_obstacle)
{
    fitcl_error error;
    assert_ok(!compile(tolerated[_i], &error), error);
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
    TCase *reading = test_case(suite, "reading", "");
    tcase_add_test(reading, a_plain_char_follows_the_machine);
    tcase_add_loop_test(reading, what_is_not_understood_is_refused_with_its_line, 0,
                        FITCL_COUNT_OF(unknown));
    tcase_add_loop_test(reading, what_cannot_affect_the_entry_is_no_obstacle, 0,
                        FITCL_COUNT_OF(tolerated));
    TCase *sizes = test_case(suite, "sizes", "");
    tcase_add_loop_test(sizes, a_long_source_compiles, 0, FITCL_COUNT_OF(long_sources));
    tcase_add_loop_test(sizes, a_source_beyond_the_limits_is_refused, 0,
                        FITCL_COUNT_OF(beyond_limits));
}
