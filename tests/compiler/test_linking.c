/* Several files mean what they mean to gcc and its linker. */
#include "base/checked.h"
#include "base/text.h"
#include "forms.h"

#include <stdio.h>

enum { MOST_PARTS = 40 };

#define ENTRY "double fitness(const double *x, int n) {"
#define CALL "*s = fitness(x, n)"

/* Writes the parts between the `@` to 0.c, 1.c and so on. */
static fitcl_function function_of(const char *program, const char **paths)
{
    size_t count = 0;
    for (const char *at = program, *end; *at; at = end + (*end != '\0'), count++) {
        char name[32];
        snprintf(name, sizeof name, "%zu.c", count);
        end = at + strcspn(at, "@");
        paths[count] = test_write(name, at, (size_t)(end - at));
    }
    return *FITCL_FUNCTION(.path = *paths, .paths = FITCL_LIST(paths + 1, count - 1), .genes = 4);
}

static const char *const linked[] = {
    /* Macros, types and statics are a file's own. */
    "#define K 2\ntypedef int T; static T count = 1; static double f(double v) { return v * K; }"
    "double other(double);" ENTRY "count++; return f(x[0]) + other(x[1]) + count + sizeof(T); }"
    "@#ifdef K\n#error\n#endif\n#define K 5\ntypedef char T; static int count = 100;"
    "static double f(double v) { static int calls; return v + K + ++calls; }"
    "double other(double v) { count *= 2; return f(v) * f(v) + count + sizeof(T); }"
    "@static int fitness = 3; int f(void) { return fitness; }",
    /* Externs in initialisers, in any order and in a circle. */
    "struct node { struct node *next; double value; }; extern struct node second;"
    "extern double table[]; extern const int length; struct node first = {&second, 1};"
    "double *rows[] = {table + 1, &table[2]}; enum { ROWS = sizeof rows / sizeof *rows };"
    "static double **last = rows + ROWS - 1;" ENTRY
    "extern int late; return first.next->next->value + second.value * rows[x[0] > 0][0] + **last +"
    "table[(int)x[1] & 3] * length + late; }"
    "@struct node { struct node *next; double value; }; extern struct node first;"
    "struct node second = {&first, 7}; double table[] = {3, 5, 8, 13}; const int length = 4;"
    "int late; int late; int late = 9;",
    /* A date that files share. */
    "#include <time.h>\nextern struct tm today; clock_t start = 3;" ENTRY
    "today.tm_mday += x[0]; return today.tm_mday + 40 * today.tm_isdst + sizeof today * start; }"
    "@#include <time.h>\nstruct tm today = {1, 2, 3, 4, 5, 6, 7, 8, 9}; time_t epoch;",
    /* Inline and weak. */
    "inline int twice(int k) { return 2 * k; } static inline int own(void) { return 1; }"
    "__attribute__((weak)) int hook(void) { return 10; } int level __attribute__((weak)) = 1;"
    "int *chosen = &level; int far(int); int spare(void);" ENTRY
    "return twice(x[0]) + own() + hook() + far(x[1]) + *chosen * level + spare(); }"
    "@inline int twice(int k) { return 2 * k; } extern inline int twice(int);"
    "static inline int own(void) { return 1000; } int hook(void) { return 20; } int level = 7;"
    "int far(int k) { return twice(k) + own(); } __attribute__((weak)) int spare(void) { return 3; "
    "}",
    /* A struct that one file does not know, in stored pointers. */
    "struct net; struct holder { char tag; struct net *net; }; extern struct net *current;"
    "void pick(struct holder *, int); double weight(const struct net *);" ENTRY
    "struct holder h; pick(&h, x[0] > 0); struct net *kept = current; current = h.net;"
    "return weight(kept) + 10 * weight(h.net) + 100 * weight(0); }"
    "@struct net { int size; double weight; }; struct holder { char tag; struct net *net; };"
    "static struct net nets[3] = {{1, 2}, {3, 4}, {5, 6}}; struct net *current = nets + 2;"
    "void pick(struct holder *h, int k) { h->net = nets + k; }"
    "double weight(const struct net *net) { return (net ? net : current)->weight; }",
    /* The same where the tag has two meanings. */
    "struct part; extern struct part *stored; double size(struct part *); int other(void);" ENTRY
    "return size(stored) + other() + x[0]; }"
    "@struct part { double size; } parts[] = {{1}, {2}}, *stored = parts + 1;"
    "double size(struct part *p) { return p->size; }"
    "@struct part { short s; }; int other(void) { return sizeof(struct part); }",
    /* Structs by value and from malloc. A function of the program's hides the library's. */
    "#include <stdlib.h>\n#include <math.h>\ntypedef struct { float a; int b[2]; } pair;"
    "pair swap(pair); pair *make(void); extern pair kept;" ENTRY
    "pair *p = make(), q = {x[0], {1, 2}}, all[] = {swap(q), kept}; p[1] = all[x[1] > 0];"
    "return p[1].a + p[1].b[0] + undeclared(2) + hypot(x[2], 1); }"
    "@#include <stdlib.h>\ntypedef struct { float a; int b[2]; } pair; pair kept = {4, {5, 6}};"
    "pair swap(pair p) { return (pair){p.a, {p.b[1], p.b[0]}}; }"
    "pair *make(void) { return calloc(2, sizeof(pair)); } int undeclared(int k) { return k + 1; }"
    "double hypot(double v, double w) { return v; }",
};

START_TEST(files_are_linked_as_by_gcc)
{
    const char *paths[MOST_PARTS];
    const fitcl_function function = function_of(linked[_i], paths);
    assert_scores_as_gcc(&function, _i % 2 ? EIGHT_LANES : ON_GPU, CALL);
}
END_TEST

static const struct {
    const char *program, *first, *second;
} refused[] = {
    {"int f(void) { return 1; }" ENTRY "return 0; }@\nint f(void) { return 2; }",
     "1.c:2:5: `f` is defined twice", "0.c:1"},
    {"int count;" ENTRY "return count; }@\nint count;", "1.c:2:5: `count` is defined twice",
     "`extern`"},
    {"inline int f(void) { return 1; } int f(void);" ENTRY
     "return f(); }@int f(void) { return 2; }",
     "`f` is defined twice", "0.c:1"},
    {"extern float v;" ENTRY "return v; }@\ndouble v = 1;", "0.c:1:14: `v` is declared", "1.c:2"},
    {"extern double *v;" ENTRY "return *v; }@double v[2];", "another type", "1.c:1"},
    {"extern int v[3];" ENTRY "return *v; }@int v[2];", "another type", "1.c:1"},
    {"extern int v; int *p = &v;" ENTRY "return *p; }@long v;", "another type", "1.c:1"},
    {"double f(float);" ENTRY "return f(*x); }@double f(double v) { return v; }", "another type",
     "1.c:1"},
    {"struct s { int a, b; }; int f(struct s *);" ENTRY "return f(0); }"
     "@struct s { int b, a; }; int f(struct s *p) { return !p; }",
     "another type", "1.c:1"},
    {ENTRY "return f(*x); }@double f(double v) { return v; }", "not declared in this file",
     "1.c:1"},
    {"extern int v;" ENTRY "return v; }@static int v;", "`v`", "defined in no file"},
    {"extern int v; int *p = &v, **q = &p;" ENTRY "return **q; }", "`v`", "defined in no file"},
    {"int f(int);" ENTRY "return f(1); }@static int f(int k) { return k; }", "`f`", "define it"},
    {"int f();" ENTRY "return f(1); }@int f(k) int k; { return k; }", "1.c:1", "K&R"},
    {"static " ENTRY "return 1; }@static " ENTRY "return 2; }", "`fitness` is static", "1.c:1"},
    {ENTRY "return 1; } /* open@int k;", "0.c:1", "left open"},
    {ENTRY "{ return 1; }@int f(void) { return 1; } }", "0.c:1", "never closed"},
    {"extern int v;" ENTRY "return v; }@int v;\nint v = 1.0L;", "1.c:2", "`long double`"},
    {ENTRY "return 1; }@using namespace std;", "1.c:1", "C++"},
    {"fit_real fitness(fit_genome g) { return 1; }@int k;", "fit_genome", "one file"},
};

START_TEST(what_cannot_be_linked_is_refused)
{
    const char *paths[MOST_PARTS];
    const fitcl_function function = function_of(refused[_i].program, paths);
    fitcl_error error;
    ck_assert_ptr_null(fitcl_evaluator_from_function(NULL, &function, &error));
    assert_contains(error.message, refused[_i].first);
    assert_contains(error.message, refused[_i].second);
}
END_TEST

START_TEST(sources_stand_for_files_and_the_entrys_file_has_the_settings)
{
    const fitcl_function *function =
        FITCL_FUNCTION(.paths = FITCL_STRINGS("first.c", test_write_text("second.c", "int k = K;"),
                                              "third.c"),
                       .sources = FITCL_STRINGS(
                           "#define FIT_COLUMNS 3\n", NULL,
                           "#define FIT_COLUMNS 2\nextern int k;"
                           "void fitness(const double *x, double *s) { s[1] = *x * k + K; }"),
                       .genes = 1, .options = "-DK=3");
    fitcl_evaluator *evaluator = evaluator_in_form(function, ONE_LANE, NULL);
    ck_assert_uint_eq(fitcl_evaluator_statistics(evaluator)->fitness_columns, 2);
    double *scores = scores_of(evaluator, &(double){5}, 1);
    ck_assert_double_eq(scores[1], 18);
    free(scores);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_variable_that_a_header_defines_is_one_for_all_files)
{
    test_write_text("common.h", "int count, start; double table[3]; void add(double);");
    const char *paths[MOST_PARTS];
    const fitcl_function function = function_of(
        "#include \"common.h\"\nint *counted = &count;" ENTRY
        "add(x[0]); add(x[1]); return table[0] + 10 * table[1] + 100 * *counted + start; }"
        "@#include \"common.h\"\nvoid add(double v) { table[count++] = v; }"
        "@#include \"common.h\"\nint start = 7000;",
        paths);
    fitcl_evaluator *evaluator = evaluator_in_form(&function, ONE_LANE, NULL);
    double *scores = scores_of(evaluator, (double[]){3, 4, 0, 0}, 1);
    ck_assert_double_eq(*scores, 7243);
    free(scores);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

/* The function is long enough to be printed in parts. */
START_TEST(a_setup_fills_a_variable_that_a_header_defines)
{
    test_write_text("common.h", "double table[4], *end; int late;");
    const char *paths[MOST_PARTS];
    fitcl_function function = function_of(
        "#include \"common.h\"\n#define FIVE(step) step step step step step\n"
        "int level __attribute__((weak)) = 1;" ENTRY
        "FIVE(FIVE(FIVE(FIVE(if (table[(int)x[0] & 3] > 0) table[(int)x[1] & 3] += 1;))))"
        "return end[-1] + late + level; }"
        "@#include \"common.h\"\nint late = 1000, level = 10000;"
        "void setup(void) { table[2] = 1, table[3] = 7, end = table + 4, late *= 2, level *= 3; }",
        paths);
    function.setup = "setup";
    fitcl_evaluator *evaluator = evaluator_in_form(&function, ONE_LANE, NULL);
    double *scores = scores_of(evaluator, (double[]){2, 3, 0, 0}, 1);
    ck_assert_double_eq(*scores, 32007 + 625);
    free(scores);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(a_bad_list_of_files_is_refused)
{
    const struct {
        const fitcl_function *function;
        const char *cause;
    } bad[] = {
        {FITCL_FUNCTION(.paths = FITCL_STRINGS("model.cpp")), "C++"},
        {FITCL_FUNCTION(.paths = FITCL_STRINGS("missing.c")), "missing.c"},
        {FITCL_FUNCTION(.paths = FITCL_STRINGS("a.c", NULL)), "item 1"},
        {FITCL_FUNCTION(.paths = FITCL_STRINGS("a.c", "b.c"), .sources = FITCL_STRINGS("")),
         "1 `sources` for 2"},
        {FITCL_FUNCTION(.paths = {.count = 1}), "no items"},
        {FITCL_FUNCTION(.paths = {.count = 1025}), "1024 files"},
    };
    for (size_t i = 0; i < FITCL_COUNT_OF(bad); i++) {
        fitcl_error error;
        ck_assert(fitcl_function_gene_type(bad[i].function, &(fitcl_type){0}, &error));
        assert_contains(error.message, bad[i].cause);
    }
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *files = test_case(suite, "files", "");
    tcase_add_loop_test(files, files_are_linked_as_by_gcc, 0, FITCL_COUNT_OF(linked));
    tcase_add_loop_test(files, what_cannot_be_linked_is_refused, 0, FITCL_COUNT_OF(refused));
    tcase_add_test(files, sources_stand_for_files_and_the_entrys_file_has_the_settings);
    tcase_add_test(files, a_variable_that_a_header_defines_is_one_for_all_files);
    tcase_add_test(test_case(suite, "setup", ""), a_setup_fills_a_variable_that_a_header_defines);
    tcase_add_test(files, a_bad_list_of_files_is_refused);
}
