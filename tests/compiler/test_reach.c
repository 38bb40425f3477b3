/* Code that cannot be run counts only where it is reached, and calls through pointers choose. */
#include "base/checked.h"
#include "base/text.h"
#include "compiler/compiler.h"
#include "forms.h"

#include <stdio.h>

#define HEADERS                                                                                    \
    "#include <errno.h>\n#include <math.h>\n#include <stdarg.h>\n#include <stdio.h>\n"             \
    "#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#line 1\n"
#define ENTRY "double fitness(const double *x, int n) {"

/* `above` stands at file scope, and `statement` in the entry. */
static const struct {
    const char *above, *statement, *cause;
} unfit[] = {
    {"", "FILE *f = fopen(\"a\", \"r\"); fscanf(f, \"%lf\", &s); fclose(f);", "`fopen` works on"},
    {"", "char name[9]; sprintf(name, \"%d\", n); s = *name;", "`sprintf`"},
    {"", "s += rand() / (double)RAND_MAX;", "`rand`"},
    {"", "long double t = s; s = t * t;", "`long double`"},
    {"", "s = sqrtl(s);", "`long double`"},
    {"", "time_t t = time(0); s = localtime(&t)->tm_sec;", "reads a clock"},
    {"", "s = errno;", "`errno`"},
    {"", "int *v = calloc(1, 4); v = realloc(v, 8); s = *v;", "`realloc`"},
    {"", "int *v = calloc(x[1] + 9, 4); v[(int)x[2] & 3] = 1; s = v[(int)x[3] & 3];",
     "the size of `v`"},
    {"", "again: s += 1; goto again;", "jumps back"},
    {"", "__asm__ volatile(\"nop\" : : : \"memory\");", "assembly"},
    {"", "s = (long)x;", "a pointer cannot"},
    {"double elsewhere(double);", "s = elsewhere(s);", "`elsewhere`"},
    {"extern double far[];", "s = far[1];", "`far`"},
    {"int down(int k) { return k ? down(k - 1) + 1 : 0; }", "s = down(3);", "recursion"},
    {"int first(int k, ...) { va_list a; va_start(a, k); k = va_arg(a, int); va_end(a); return k; "
     "}",
     "s = first(1, 2);", "`...`"},
    {"int old(k) int k; { return k; }", "s = old(1);", "K&R"},
    {"void (*hook)(void);", "hook();", "`hook` is null"},
};

static const char *source_of(int index, const char *condition)
{
    static char text[1000];
    snprintf(text, sizeof text, HEADERS "%s\n" ENTRY "double s = *x; %s { %s } return s; }",
             unfit[index].above, condition, unfit[index].statement);
    return text;
}

static fitcl_status compile(compilation *compiled, const char *source, fitcl_error *error)
{
    static compile_request request;
    request = (compile_request){.source = source, .path = "user.c", .genes = 4, .unchecked = true};
    return fitcl_compile(compiled, &request, error);
}

static size_t guards_for(const compilation *compiled, const char *cause)
{
    size_t count = 0;
    FOR_EACH_INSTRUCTION (at, &compiled->code)
        count += at->op == OP_GUARD && strstr(at->site->name, cause);
    return count;
}

START_TEST(what_cannot_run_is_refused_or_guarded_or_gone)
{
    compilation always = {0}, sometimes = {0}, never = {0};
    fitcl_error error;
    ck_assert_int_eq(compile(&always, source_of(_i, "for (int j = 0; j < 99; j++)"), &error),
                     FITCL_ERROR_BUILD);
    assert_contains(error.message, unfit[_i].cause);
    assert_ok(!compile(&sometimes, source_of(_i, "if (s > 1)"), &error), error);
    ck_assert_uint_eq(guards_for(&sometimes, unfit[_i].cause), 1);
    ck_assert(!sometimes.traits.diverges);
    assert_ok(!compile(&never, source_of(_i, "if (n < 2)"), &error), error);
    ck_assert(!never.traits.has_guards);
    fitcl_compilation_free(&always);
    fitcl_compilation_free(&sometimes);
    fitcl_compilation_free(&never);
}
END_TEST

static const struct {
    const char *statement, *cause;
} mistakes[] = {
    {"s = = 1;", "expected an expression"},
    {"s = 1 s = 2;", "expected `;`"},
    {"s = totl;", "`totl` is not declared"},
    {"doubel t = s;", "`doubel` is not declared as a type"},
    {"struct { int a; } v = {1}; s = v.b;", "no member `b`"},
    {"s = pow(s);", "takes 2 arguments"},
    {"goto nowhere;", "no label"},
    {"switch (n) { case 0: if (s) { s = 1.0L; case 1: s = 2; } }", "this `case`"},
};

START_TEST(a_mistake_is_reported_under_any_condition)
{
    char source[1000];
    snprintf(source, sizeof source, HEADERS ENTRY "double s = *x; if (n < 2) { %s } return s; }",
             mistakes[_i].statement);
    compilation compiled = {0};
    fitcl_error error;
    ck_assert_int_eq(compile(&compiled, source, &error), FITCL_ERROR_BUILD);
    assert_contains(error.message, mistakes[_i].cause);
    fitcl_compilation_free(&compiled);
}
END_TEST

static const char *const like_gcc[] = {
    /* No gene is above 50, so each of these takes a way round what is refused. */
    "double half(int k) { return (k > 50 ? half(k - 1) : 1) / 2; }"
    "static int loaded = 1; static double *table, own[2] = {3, 4};" ENTRY
    "long double wide = 0; time_t start; struct tm date; int k = 7; double s = half(x[0]); table = "
    "own;"
    "if (!loaded) { table = malloc(x[1]); FILE *f = fopen(\"a\", \"r\"); fread(table, 8, 1, f); }"
    "s += (x[0] > 50 ? drand48() : 3) / 2 + (x[1] < 50 ? x[1] : difftime(start, 0));"
    "if (x[0] > 50 && errno || x[1] > 2) s += table[x[2] > 0]; else if (x[1] > 50 && wide) s = 0;"
    "if (x[2] < 50) s++; else if (wide > 1) s--; else s = date.tm_sec;"
    "for (int j = 0; j < x[3] - 50; j += errno) s = 0;"
    "switch ((int)x[0]) { case 99: s = wide; int k; case 1: k = 2; s += k; break;"
    "case 98: { s = wide; switch (k) { case 1: s = 2; } } default: s *= 2; }"
    "{ if (x[1] < 50) goto done; s = wide; int k = 1; done: k = 5; s += k; }"
    "return s + k; }",
    /* Tables, members, casts, the library's functions, and pointers that are returned. */
    "typedef double unary(double); static double twice(double v) { return 2 * v; }"
    "static double less(double v) { static int calls; return v - ++calls; }"
    "static float narrow(float v) { return v; } static unary *const all[] = {twice, &less, fabs, "
    "floor};"
    "struct model { int (*size)(int); double (*mix)(double, double); void (*step)(double *); };"
    "static void bump(double *v) { ++*v; } static void drop(double *v) { *v /= 2; }"
    "static unary *pick(int k) { return all[k & 3]; }"
    "static double apply(double f(double), double v) { return (*f)(f(v)); }"
    "static double again(double v) { return apply(twice, v); }"
    "static int up(const int *a, const int *b) { return *a - *b; }"
    "static int down(const void *a, const void *b) { return up(b, a); }"
    "typedef struct { int a, b; } pair; static pair make(int k) { return (pair){k, 2}; }" ENTRY
    "struct model m = {abs, x[0] > 0 ? fmax : copysign, x[1] > 0 ? bump : drop}; double s = x[2];"
    "float (*other)(float) = narrow; double (*open)() = again; pair (*maker)(int) = make;"
    "void *(*get)(size_t) = malloc; int *v = get(3 * sizeof *v); v[0] = x[0], v[1] = x[1], v[2] = "
    "1;"
    "qsort(v, 3, sizeof *v, x[3] > 0 ? down : (int (*)(const void *, const void *))up);"
    "for (int j = 0; j < n; j++) { m.step(&s); s += pick(x[j])(j); }"
    "return s + m.size(x[0]) + m.mix(x[1], x[2]) + apply(all[(int)x[3] & 3], 1.5) + other(1) +"
    "open(1.0f) + maker(3).a + 100 * v[0] + (pick(2) == fabs); }",
};

START_TEST(the_scores_are_those_of_gcc)
{
    char source[4000];
    snprintf(source, sizeof source, HEADERS "%s", like_gcc[_i / FORMS]);
    assert_scores_as_gcc(FITCL_FUNCTION(.path = test_write_text("user.c", source), .genes = 4),
                         _i % FORMS, "*s = fitness(x, n)");
}
END_TEST

static void assert_second_fails(const char *source, int form, bool unchecked, const char *message)
{
    fitcl_evaluator *evaluator = evaluator_in_form(
        FITCL_FUNCTION(.source = source, .genes = 2, .unchecked = unchecked), form, NULL);
    const char *whole = assert_faults(evaluator, (double[]){1, 2, 3, 7, 2, 1}, 3, message);
    assert_contains(whole, "individual 1 ");
    fitcl_evaluator_destroy(evaluator);
}

START_TEST(the_individual_that_gets_there_fails)
{
    assert_second_fails(HEADERS ENTRY "double s = 0; for (int j = 0; j < n; j++) {\n"
                                      "while (x[j] > 5) s += rand(); s += x[j]; } return s; }",
                        _i, _i % 2, ":2: the function `rand` would make");
}
END_TEST

START_TEST(a_variadic_helper_reports_its_caller_and_message)
{
    assert_second_fails(
        HEADERS "static void say(const char *f, va_list a) { vfprintf(stderr, f, a); }"
                "void die(int code, const char *format, ...) { va_list a; va_start(a, format);"
                "say(format, a); va_end(a); fputc('\\n', stderr); exit(code); }\n" ENTRY
                "if (x[1] > 5) die(1, \"%s is %d\", \"gene\", (int)x[1]); return *x; }",
        EIGHT_LANES, false, ":2: exit() is called after printing \"gene is 7");
}
END_TEST

START_TEST(a_null_function_fails)
{
    assert_second_fails(HEADERS ENTRY "double (*f)(double) = x[1] > 5 ? NULL : sqrt;\n"
                                      "return f(*x); }",
                        EIGHT_LANES, false, ":2: the pointer `f` is null");
}
END_TEST

START_TEST(functions_that_call_each_other_through_pointers_stay_in_proportion)
{
    fitcl_text text = {0};
    fitcl_text_printf(&text, "extern double (*all[])(double); double leaf(double v) { return v; }");
    for (int i = 0; i < 12; i++)
        fitcl_text_printf(&text, "double f%d(double v) { return all[0](v) * all[0](%d); }", i, i);
    fitcl_text_printf(&text, "double (*all[])(double) = {leaf");
    for (int i = 0; i < 12; i++)
        fitcl_text_printf(&text, ", f%d", i);
    fitcl_text_printf(&text, "};" ENTRY "return all[3](*x); }");
    compilation compiled = {0};
    fitcl_error error;
    assert_ok(!compile(&compiled, text.data, &error), error);
    ck_assert(!compiled.traits.has_guards);
    fitcl_compilation_free(&compiled);
    fitcl_text_free(&text);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *reading = test_case(suite, "reading", "");
    tcase_add_loop_test(reading, what_cannot_run_is_refused_or_guarded_or_gone, 0,
                        FITCL_COUNT_OF(unfit));
    tcase_add_loop_test(reading, a_mistake_is_reported_under_any_condition, 0,
                        FITCL_COUNT_OF(mistakes));
    tcase_add_test(reading, functions_that_call_each_other_through_pointers_stay_in_proportion);
    TCase *running = test_case(suite, "running", "");
    tcase_add_loop_test(running, the_scores_are_those_of_gcc, 0, FORMS * FITCL_COUNT_OF(like_gcc));
    tcase_add_loop_test(running, the_individual_that_gets_there_fails, 0, FORMS);
    tcase_add_test(running, a_variadic_helper_reports_its_caller_and_message);
    tcase_add_test(running, a_null_function_fails);
}
