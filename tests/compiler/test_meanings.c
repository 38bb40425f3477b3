/* The preprocessor, attributes and built-ins mean what they mean to gcc. */
#include "base/checked.h"
#include "base/text.h"
#include "forms.h"

/* `above` stands at file scope. `value` is a column of the scores, and may read x[0] to x[3]. */
typedef struct meaning {
    const char *above, *value;
} meaning;

static const meaning of_macros[] = {
    {"#if defined __GNUC__ && defined(__linux__) && __SIZEOF_POINTER__ == 8\n#define A 1\n#endif",
     "A"},
    {"#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__\n#define B 1\n#else\n#define B 2\n#endif", "B"},
    {"#ifndef INFINITY\n#define INFINITY 1e9\n#endif", "INFINITY"},
    {"#if defined NULL || defined bool || true || INT_MAX || defined offsetof\n#error\n#endif",
     "0"},
    {"enum { EOF = 5, false = 2, M_E }; typedef char bool; int uint = 3;",
     "EOF + M_E + (bool)7 + uint"},
    {"#define M_PI 3\n#include <math.h>", "M_PI"},
    {"#include <stdint.h>\n#if UINTPTR_MAX > 0xffffffff\n#define C 64\n#endif", "C"},
    {"#include <iso646.h>\n#if not 0 and 1\n#endif", "x[0] > 0 and not (x[1] > 0)"},
    {"#define K 1\n#pragma push_macro(\"K\")\n#undef K\n#define K 2\nint k2 = K;\n"
     "_Pragma(\"pop_macro(\\\"K\\\")\") int k1 = K;",
     "k1 + 10 * k2 + 100 * K"},
    {"#pragma push_macro(\"L\")\n#define L 1\n#pragma pop_macro(\"L\")\nint L = 7;", "L"},
    {"#define TWICE(a) (a + 10 * a)", "__COUNTER__ + TWICE(__COUNTER__) + 100 * __COUNTER__"},
    {"#line 500\nint line = \\\n__LINE__;", "line"},
    {"# 70 \"named.c\" 3\nint place = __LINE__ + 100 * sizeof __FILE__;", "place"},
    {"#define HAS(a) defined a\n#define IS_K defined(K)\n#if IS_K\n#define D 1\n#endif", "D"},
    {"#define SUM(a, ...) (a __VA_OPT__(+ 10 *) __VA_ARGS__)", "SUM(1) + SUM(2, 3)"},
    {"#define LIST(rest...) sizeof((char[]){0, ## rest})", "LIST() + 10 * LIST(1, 2)"},
    {"#define S(a) #a\n#define T(a) S(a)\n#define PAIR(a, b) a+ b",
     "sizeof T(PAIR( 1,2)) + 10 * sizeof S(\\n \"\\n\")"},
    {"%:define E(a, b) a %:%: b\nint di<:2:> = <%1, 2%>;", "E(d, i)[1]"},
    {"#if __has_include(<stdio.h>) && !__has_include(<no/linux.h>) && !__has_include(\"no.h\") &&"
     " __has_attribute(__packed__) && __has_builtin(__builtin_clz) && __has_builtin(__builtin_sqrt)"
     " && defined __has_include\n#define F 1\n#endif",
     "F"},
    {"#include <unistd.h>\n#ifndef OWN\n#define OWN 4\n#endif\n#ifdef ANOTHER\n#error\n#endif",
     "OWN"},
    {"#include <endian.h>\n#if BYTE_ORDER == BIG_ENDIAN\n#error\n#endif", "htobe32((int)x[0] + 9)"},
    {"#ifndef MAXFLOAT\n#define MAXFLOAT 8\n#endif", "MAXFLOAT"},
    {"#include <inttypes.h>", "sizeof(PRIu64) + 10 * sizeof(PRIx32)"},
    {"#pragma GCC optimize(\"O2,unroll-loops\")\n#pragma GCC diagnostic push\n#pragma "
     "region\n#ident \"v\"",
     "1"},
};

static const meaning of_attributes[] = {
    {"#include <stddef.h>\nstruct a { char c; _Alignas(4) char d; double e; };",
     "offsetof(struct a, d)"},
    {"typedef struct { float p, q, r; } __attribute__((aligned(16))) vec; vec vs[3] = {{1}, {2, "
     "3}};",
     "sizeof vs + _Alignof(vec) + vs[(int)x[0] & 1].q + (&vs[2] - vs)"},
    {"typedef short wide __attribute__((__aligned__(8))); struct b { char c; wide w; } b = {1, 2};",
     "sizeof b + 100 * offsetof(struct b, w) + b.w"},
    {"struct c { char c, d __attribute__((aligned)), e; vec v[2]; };",
     "sizeof(struct c) + 100 * offsetof(struct c, v[1].q)"},
    {"_Alignas(32) char big; struct d { char c; __typeof__(big) d; };",
     "__alignof__(big) + 100 * sizeof(struct d)"},
    {"struct __attribute__((packed)) e { int i, j; };",
     "sizeof(struct e) + 100 * _Alignof(struct e)"},
    {"#pragma pack(push, 2)\nstruct f { int i; short s, t; };\n#pragma pack(pop)\nstruct g { char "
     "c; int i; };",
     "_Alignof(struct f) + 10 * sizeof(struct g)"},
    {"typedef unsigned byte __attribute__((__mode__(__QI__)));", "(byte)(int)(x[0] * 100)"},
    {"enum __attribute__((packed)) h { H = 200 }; enum i { I = -129 } __attribute__((packed));",
     "sizeof(enum h) + 10 * sizeof(enum i) + (enum h)-1"},
    {"enum j { J = ~0UL, SMALL = 1 }; enum k { K = -1, LARGE = 3000000000 };",
     "(J > 0) + sizeof J + SMALL + (-LARGE < 0) + (enum k)-1"},
    {"struct l { struct g; char c;; _Static_assert(1, \"\"); };", "sizeof(struct l)"},
    {"[[nodiscard]] static __inline__ __attribute__((const, always_inline,)) int m(int k "
     "[[maybe_unused]],"
     " __attribute__((unused)) int *__attribute__((unused)) __restrict p) {"
     " [[maybe_unused]] int s = 0; switch (k) { case 1: s++; __attribute__((fallthrough));"
     " case 2: s++; [[fallthrough]]; case 5 ... 3: s++; } return s; }",
     "m(x[0], 0)"},
    {"int w(void) __attribute__((weak)); int w(void) { return 4; }", "w()"},
};

static const meaning of_language[] = {
    {"#include <math.h>\n#include <stdio.h>\nfloat f = 2; int e;", "isinf(x[1] / (x[0] - x[0]))"},
    {"int plain = sizeof(sqrt(f));\n#include <tgmath.h>",
     "plain + 10 * sizeof(nearbyint(f)) + 100 * sizeof(frexp(f, &e)) + 1000 * sizeof(pow(f, 2))"},
    {"int g = 1; int hidden(void) { int g = 2; { extern int g; return g; } }", "hidden()"},
    {"extern int three[3]; int three[] = {1};", "sizeof three"},
    {"double last(int k, const double v[k--]) { return v[k]; }", "last(3, x)"},
    {"long tries; int tried(int k) { k = __builtin_expect(k, tries++); fprintf(stderr, \"%.0d\", "
     "!++tries); return tries; }",
     "tried(x[0])"},
    {"int name(void) { return sizeof __func__ + __func__[1]; }", "name()"},
    {"", "sizeof \"\\u00e9\" + 10 * sizeof u8\"\\U0001F600\" + 100 * sizeof(L\"a\" \"\xc3\xa9\") + "
         "\"\\u20ac\"[1]"},
    {"", "u\"\\U0001F600\"[(int)x[0] & 1] + L'\xc3\xa9' + sizeof u'a' + 'ab' + '\\xff' + '\\101'"},
    {"#define KIND(v) _Generic(v, char: 1, signed char: 2, long: 3, long long: 4, const int *: 5, "
     "int *: 6, default: 7)",
     "KIND(*\"a\") + 10 * KIND(1L) + 100 * KIND(-1LL * 2L) + 1000 * KIND(&g) + 10000 * KIND((const "
     "int *)0)"},
    {"#define MOST(a, b) __extension__({ __auto_type p = a; __typeof__(b) q = b; if (p < q) p = q; "
     "p++; p; })",
     "MOST(x[0], x[1])"},
    {"", "(int)x[0] ?: 9"},
    {"int rows(int k) { int i = 0, a[2][k]; return sizeof a[i++] + i; }", "rows(3)"},
    {"struct s { char c; }; int inner(void) { struct s; struct s *p; struct s { long l; }; return "
     "sizeof *p; }",
     "inner()"},
    {"", "__builtin_choose_expr(__builtin_types_compatible_p(const int, int), 1, 2.5) + "
         "__builtin_constant_p(3)"},
    {"", "__builtin_fabs(x[0]) + __builtin_abs(x[1]) + __builtin_ffs(x[2]) + "
         "__builtin_parity((int)x[3]) + __builtin_clrsb(x[0])"},
    {"", "__builtin_bswap16((int)x[0]) + (__builtin_bswap64((long)x[1]) >> 20)"},
    {"long r; unsigned u;",
     "({ int o = __builtin_mul_overflow((long)x[0] << 58, (int)x[1], &r); o + 2.0 * r; })"},
    {"", "__builtin_sub_overflow((int)x[0], 2UL, &u) + 2 * __builtin_add_overflow(__LONG_MAX__, "
         "(int)x[1], &r)"},
};

#define PLACES(statement) "({ int a[4] = {0}; turn = x[0]; " statement "; digest(a); })"

static const meaning of_order[] = {
    {"unsigned turn; int next(void) { return (turn = turn * 69069 + 1) >> 8 & 255; }\n"
     "int digest(const int *a) { return a[0] + 3 * a[1] + 9 * a[2] + 27 * a[3]; }",
     PLACES("a[next() % 4] = next() % 50")},
    {"", PLACES("a[next() % 4] += next()")},
    {"", PLACES("a[next() % 4] = (int)next()")},
    {"long longer(void) { return next(); }", PLACES("a[next() % 4] = longer()")},
    {"int more(int k) { return k + 2 * next(); }", PLACES("a[next() % 4] = more(next())")},
    {"", PLACES("a[turn % 4] = a[0] = next()")},
    {"", PLACES("a[0] = turn % 9 + next(); a[1] = turn + next(); a[2] = turn - next()")},
    {"typedef struct { int p, q; } pair;",
     PLACES("pair b[4] = {0}; b[next() % 4] = (pair){.q = next(), .p = next()};"
            "for (int i = 0; i < 4; i++) a[i] = b[i].p - b[i].q")},
    {"", "digest((int[4]){[3] = next(), [1] = next(), next(), [0] = next()})"},
};

static const meaning of_initializers[] = {
    {"#include <stddef.h>\nwchar_t wide[] = L\"ab\";", "sizeof wide + wide[(int)x[0] & 1]"},
    {"struct named { int v[3]; unsigned short w[4]; };",
     "({ struct named a[3] = {[0 ... 1].v[1 ... 2] = x[1], [1 ... 2].w = u\"ab\", [1].v = {[0 ... "
     "1] = 3}}, *p = a + (unsigned)(x[0] + 4) % 3; p->v[1] + 10 * p->v[2] + 100 * p->w[1]; })"},
    {"int ranged[] = {[2 ... 4] = 1, 5};", "sizeof ranged + ranged[4 + ((int)x[0] & 1)]"},
    {"int second(int i) { struct p { int a, b; }; static const struct p all[] = {{1, 2}, {3, 4}};"
     " struct p one = all[i & 1]; return one.b; }",
     "second(x[0]) + 10 * second(x[1])"},
};

#define TEXT(value)                                                                                \
    "({ char s[12]; strcat(strncpy(s, \"abc\", 5), x[0] > 1 ? \"de\" : \"bcd\");" value "; })"

static const meaning of_library[] = {
    {"#include <string.h>", TEXT("strlen(strcpy(s + 1, \"xy\")) + s[4]")},
    {"", TEXT("strchr(s, 'd') - s + 10 * !strchr(s, 'e') + 100 * !memchr(s, 'd', 4)")},
    {"", TEXT("strstr(s, \"cd\") - s + 10 * !strstr(s, \"de\") + 100 * !strncmp(s, \"abcd\", 4)")},
    {"#include <ctype.h>\nunsigned classes(void) { unsigned s = 0; for (int c = -1; c < 256; c++) "
     "s = "
     "31 * s + isalpha(c) + isdigit(c) + isxdigit(c) + isspace(c) + isprint(c) + isgraph(c) + "
     "isblank(c) + iscntrl(c) + isalnum(c) + ispunct(c) + isupper(c) + islower(c) + toupper(c) + "
     "3 * tolower(c); return s; }",
     "classes()"},
    {"#include <stdlib.h>\nint by_value(const void *a, const void *b) { return *(int *)a - *(int "
     "*)b; }",
     "({ int v[] = {-2, 1, 2, 5, 7}, *p = bsearch(&(int){x[0]}, v, 5, 4, by_value); p ? p - v : "
     "-1; })"},
};

/* Each is a program of its own, since any one of them changes how all pointers are stored. */
#define POINTERS(value) "({ int v[4] = {x[3], x[2], x[1], x[0]}, k = (int)x[0] & 3; " value "; })"

static const meaning of_stored_pointers[] = {
    {"#include <stdlib.h>\nint by_target(const void *a, const void *b) { return **(int **)a - "
     "**(int **)b; }",
     POINTERS("void *p[] = {v, v + 1, v + 2}; qsort(p, 3, sizeof *p, by_target); *(int *)p[1]")},
    {"void take(void **out, char *pool, int at) { *out = pool + at; }",
     POINTERS("int *p; take((void **)&p, (char *)v, 4 * k); *p")},
    {"#include <string.h>\nstruct any { void *to; }; struct typed { int *to; };",
     POINTERS("struct typed t; memcpy(&t, &(struct any){v + k}, sizeof t); *t.to")},
    {"", POINTERS("union { void *any; int *whole; } u = {v + k}; *u.whole")},
    {"#include <string.h>", POINTERS("void *any = v + k; int *p; memcpy(&p, &any, sizeof p); *p")},
};

static void assert_means_the_same(const meaning *rows, size_t count)
{
    fitcl_text text = {0};
    fitcl_text_printf(&text, "#define FIT_COLUMNS %zu\n", count);
    for (size_t i = 0; i < count; i++)
        fitcl_text_printf(&text, "%s\nstatic double column%zu(const double *x) { return %s; }\n",
                          rows[i].above, i, rows[i].value);
    fitcl_text_printf(&text, "void fitness(const double *x, int n, double *s) {\n");
    for (size_t i = 0; i < count; i++)
        fitcl_text_printf(&text, "s[%zu] = column%zu(x);\n", i, i);
    fitcl_text_printf(&text, "}\n");
    assert_scores_as_gcc(
        FITCL_FUNCTION(.path = test_write_text("meanings.c", text.data), .genes = 4), ONE_LANE,
        "fitness(x, n, s)");
    fitcl_text_free(&text);
}

/* Each is a program, in which a row may use what the rows above it declare. */
static const struct {
    const meaning *rows;
    size_t count;
} subjects[] = {
    {of_macros, FITCL_COUNT_OF(of_macros)},
    {of_attributes, FITCL_COUNT_OF(of_attributes)},
    {of_language, FITCL_COUNT_OF(of_language)},
    {of_order, FITCL_COUNT_OF(of_order)},
    {of_initializers, FITCL_COUNT_OF(of_initializers)},
    {of_library, FITCL_COUNT_OF(of_library)},
};

START_TEST(each_construct_means_what_it_means_to_gcc)
{
    assert_means_the_same(subjects[_i].rows, subjects[_i].count);
}
END_TEST

START_TEST(a_stored_pointer_can_be_read_as_another_type)
{
    assert_means_the_same(of_stored_pointers + _i, 1);
}
END_TEST

/* Whether the macro is a number that every release of gcc and glibc agrees on. */
static bool is_steady_number(const char *name, const char *value)
{
    return *value == ' ' && strcspn(value, "\"") >= strcspn(value, "\n") &&
           !strstr(name, "GLIBC") && !strstr(name, "FP_FAST") &&
           strncmp(value, " ((long double)", strlen(" ((long double)")) != 0 &&
           value[1 + strspn(value + 1, "abcdefghijklmnopqrstuvwxyz")] != '\n' &&
           !strchr("&|~!^", value[1]) && !(value[1] == '_' && value[2] != '_') &&
           strcmp(name, "NULL") != 0 && strcmp(name, "NAN") != 0;
}

START_TEST(each_number_of_the_headers_has_its_value_and_type)
{
    fitcl_text body = {0}, text = {0};
    size_t count = 0;
    const char *at = test_read(test_source_path("cl/c_headers/c_standard.cl"), NULL);
    while ((at = strstr(at, "\n#define "))) {
        char name[64];
        at += strlen("\n#define ");
        size_t length = strcspn(at, " (");
        fitcl_copy_string(name, fitcl_min(length + 1, sizeof name), at);
        if (is_steady_number(name, at + length))
            fitcl_text_printf(&body,
                              "s[%zu] = %s; s[0] += %zu * (sizeof(%s) + (1 ? -1 : %s) / 1e10);\n",
                              count + 1, name, count + 1, name, name),
                count++;
    }
    ck_assert_uint_gt(count, 150);
    static const char *const headers[] = {"endian", "errno",  "float",    "inttypes",
                                          "limits", "math",   "stdalign", "stdbool",
                                          "stdio",  "stdlib", "time"};
    for (size_t i = 0; i < FITCL_COUNT_OF(headers); i++)
        fitcl_text_printf(&text, "#include <%s.h>\n", headers[i]);
    fitcl_text_printf(&text, "#define FIT_COLUMNS %zu\nvoid fitness(double *x, double *s) {\n%s}",
                      count + 1, body.data);
    assert_scores_as_gcc(
        FITCL_FUNCTION(.path = test_write_text("numbers.c", text.data), .genes = 1), ONE_LANE,
        "fitness(x, s)");
    fitcl_text_free(&body);
    fitcl_text_free(&text);
}
END_TEST

START_TEST(contraction_is_set_to_the_end_of_its_block)
{
    /* The square of 1 + 2^-30 loses 2^-60 when it is rounded. */
    static const char source[] = "#pragma STDC FP_CONTRACT OFF\n"
                                 "#define FIT_COLUMNS 2\n"
                                 "void fitness(const double *x, double *s) {\n"
                                 "{ _Pragma(\"STDC FP_CONTRACT ON\") s[0] = *x * *x - x[1]; }\n"
                                 "s[1] = *x * *x - x[1]; }";
    const double genome[] = {1 + 0x1p-30, 1 + 0x1p-29};
    double *scores =
        score_once(FITCL_FUNCTION(.source = source, .genes = 2, .lanes = 1), false, genome, 1);
    ck_assert_double_eq(scores[0], 0x1p-60);
    ck_assert_double_eq(scores[1], 0);
    free(scores);
}
END_TEST

START_TEST(a_header_beside_the_source_can_be_asked_for)
{
    test_write_text("beside.h", "#ifdef _MSC_VER\n#pragma once\n#endif\n#define GAIN 3\n");
    const char *path = test_write_text(
        "asks.c",
        "#if __has_include( \"beside.h\" )\n#include \"beside.h\"\n#else\n#define GAIN 1\n"
        "#endif\ndouble fitness(const double *x) { return GAIN * *x; }");
    double *score =
        score_once(FITCL_FUNCTION(.path = path, .genes = 1, .lanes = 1), false, &(double){2}, 1);
    ck_assert_double_eq(*score, 6);
    free(score);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *values = test_case(suite, "values", "");
    tcase_add_loop_test(values, each_construct_means_what_it_means_to_gcc, 0,
                        FITCL_COUNT_OF(subjects));
    tcase_add_loop_test(values, a_stored_pointer_can_be_read_as_another_type, 0,
                        FITCL_COUNT_OF(of_stored_pointers));
    tcase_add_test(values, each_number_of_the_headers_has_its_value_and_type);
    tcase_add_test(values, contraction_is_set_to_the_end_of_its_block);
    tcase_add_test(values, a_header_beside_the_source_can_be_asked_for);
}
