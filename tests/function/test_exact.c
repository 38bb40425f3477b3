/* A result that the type can hold is exact, since C programmers truncate it: (int)pow(10, k). */
#include "scoring.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { POW, EXP2, EXP10, LOG2, LOG10, SQRT, CBRT, HYPOT };
enum { MOST_CASES = 1 << 21, DENSE_BASES = 3000 };

#define CALLS "pow(x, y), exp2(x), exp10(x), log2(x), log10(x), sqrt(x), cbrt(x), hypot(x, y)"

static const char SOURCE[] = "fit_real fitness(fit_genome g) {\n"
                             "    fit_real x = fit_gene(g, 1), y = fit_gene(g, 2);\n"
                             "    fit_real results[] = {" CALLS "};\n"
                             "    return results[fit_int_gene(g, 0)];\n"
                             "}\n";

typedef struct cases {
    fitcl_type type;
    uint64_t limit; /* of the odd numbers that the type holds */
    int most_exponent, least_exponent;
    size_t count;
    void *genomes, *results;
} cases;

static bool fits(const cases *self, long double value)
{
    return isfinite(value) && (self->type == FITCL_F32 ? (float)value : (double)value) == value;
}

/* Leaves out a case of which the type cannot hold every number. */
static void add(cases *self, int function, long double x, long double y, long double result)
{
    if (!fits(self, x) || !fits(self, y) || !fits(self, result))
        return;
    if (self->count == MOST_CASES)
        ck_abort_msg("too many cases");
    set_real(self->genomes, self->type, 3 * self->count, function);
    set_real(self->genomes, self->type, 3 * self->count + 1, (double)x);
    set_real(self->genomes, self->type, 3 * self->count + 2, (double)y);
    set_real(self->results, self->type, self->count++, (double)result);
}

/* (root^degree)^(count / degree) is root^count, also with the root scaled by a power of two. */
static void add_powers(cases *self, uint64_t root, int scale)
{
    long double powers[DBL_MANT_DIG] = {1}, odd = 1;
    int most = 0;
    for (; most + 1 < DBL_MANT_DIG && (odd *= root) < self->limit; most++)
        powers[most + 1] = ldexpl(odd, scale * (most + 1));
    for (int count = 0; count <= most; count++) {
        add(self, POW, -powers[1], count, count % 2 ? -powers[count] : powers[count]);
        for (int degree = 1; degree <= most; degree *= 2)
            if (degree == 1 || count % 2)
                add(self, POW, powers[degree], (long double)count / degree, powers[count]);
    }
    if (most >= 2)
        add(self, SQRT, powers[2], 0, powers[1]);
    if (most >= 3)
        add(self, CBRT, scale % 2 ? -powers[3] : powers[3], 0, scale % 2 ? -powers[1] : powers[1]);
}

static void add_powers_of_two_and_ten(cases *self)
{
    for (int k = self->least_exponent; k < self->most_exponent; k++) {
        long double power = ldexpl(1, k);
        add(self, EXP2, k, 0, power);
        add(self, LOG2, power, 0, k);
        add(self, CBRT, ldexpl(1, 3 * k), 0, power);
        for (int step = -32; step <= 32; step++)
            if (step)
                add(self, POW, ldexpl(1, step), (long double)k / step, power);
    }
    long double power = 1;
    for (int k = 0; fits(self, power); k++, power *= 10) {
        add(self, POW, 10, k, power);
        add(self, EXP10, k, 0, power);
        add(self, LOG10, power, 0, k);
    }
    /* The logarithm of a rounded power, such as 0.001, is whole too. */
    const bool is_float = self->type == FITCL_F32;
    for (int k = is_float ? FLT_MIN_10_EXP : DBL_MIN_10_EXP; k <= DBL_MAX_10_EXP; k++) {
        char text[16];
        snprintf(text, sizeof text, "1e%d", k);
        add(self, LOG10, is_float ? strtof(text, NULL) : strtod(text, NULL), 0, k);
    }
}

static void add_triangles(cases *self, uint64_t *state)
{
    for (int i = 0; i < 20000; i++) {
        uint64_t reach = i % 2 ? 100 : (uint64_t)sqrt((double)self->limit);
        long double m = 1 + seeded_below(state, reach), n = seeded_below(state, reach);
        add(self, HYPOT, m * m - n * n, 2 * m * n, m * m + n * n);
    }
}

static cases make_cases(fitcl_type type)
{
    const bool is_float = type == FITCL_F32;
    cases made = {type,
                  (uint64_t)1 << (is_float ? FLT_MANT_DIG : DBL_MANT_DIG),
                  is_float ? FLT_MAX_EXP : DBL_MAX_EXP,
                  is_float ? FLT_MIN_EXP - FLT_MANT_DIG : DBL_MIN_EXP - DBL_MANT_DIG,
                  .genomes = malloc(fitcl_type_bytes(type, 3 * MOST_CASES)),
                  .results = malloc(fitcl_type_bytes(type, MOST_CASES))};
    ck_assert(made.genomes && made.results);
    uint64_t state = 1;
    /* Beyond the cube root of the limit, only squares and square roots are left. */
    for (uint64_t root = 3; root < DENSE_BASES || root * root * root < made.limit;
         root += root < DENSE_BASES ? 2 : 2 + 2 * seeded_below(&state, 8)) {
        const int reach = root < 100 ? 40 : root < DENSE_BASES ? 3 : 0;
        for (int scale = -reach; scale <= reach; scale++)
            add_powers(&made, root, scale);
        add_powers(&made, root,
                   (int)seeded_below(&state, 2 * (uint64_t)made.most_exponent / 3) -
                       made.most_exponent * 3 / 8);
    }
    add_powers_of_two_and_ten(&made);
    add_triangles(&made, &state);
    return made;
}

/* Floats and doubles, each in vectors, one at a time and in the GPU's form. */
START_TEST(a_result_that_the_type_holds_is_exact)
{
    cases all = make_cases(_i % 2 ? FITCL_F64 : FITCL_F32);
    const int form = _i / 2;
    void *scores = score_once(
        FITCL_FUNCTION(.source = SOURCE, .gene_type = all.type, .genes = 3, .lanes = form ? 1 : 16),
        form == 2, all.genomes, all.count);
    for (size_t i = 0; i < all.count; i++)
        if (real_at(scores, all.type, i) != real_at(all.results, all.type, i))
            ck_abort_msg("function %g of %s, for x = %a and y = %a: %a, not %a",
                         real_at(all.genomes, all.type, 3 * i), CALLS,
                         real_at(all.genomes, all.type, 3 * i + 1),
                         real_at(all.genomes, all.type, 3 * i + 2), real_at(scores, all.type, i),
                         real_at(all.results, all.type, i));
    free(scores);
    free(all.genomes);
    free(all.results);
}
END_TEST

#define MERGED_BITS                                                                                \
    s[0] = x[0] > 9 ? (x[1] & 0x7fffffffU) | (x[2] & 0x80000000U) : x[1];                          \
    s[1] = x[0] > 9 ? (x[3] & 0xffff0000U) | (x[4] & 0x0000ffffU) : x[3];                          \
    s[2] = x[0] > 9 ? (x[5] & 0x0f0f0f0fU) | (x[6] & 0xf0f0f0f0U) : x[6]
#define TEXT(code) #code
#define EXPANDED_TEXT(code) TEXT(code)

/* LLVM 15 swaps the operands of such a choice with AVX-512: see FITCL_HIDDEN in math.cl. */
START_TEST(a_choice_of_merged_bits_keeps_its_operands)
{
    enum { COUNT = 64, GENES = 7, COLUMNS = 3 };
    static const char source[] =
        "#define FIT_COLUMNS 3\n"
        "void fitness(const unsigned *x, int n, unsigned *s) {" EXPANDED_TEXT(MERGED_BITS) ";}";
    uint32_t genomes[COUNT][GENES];
    uint64_t state = 1;
    for (size_t i = 0; i < COUNT; i++)
        for (size_t j = 0; j < GENES; j++)
            genomes[i][j] = (uint32_t)seeded_below(&state, j ? UINT32_MAX : 20);
    uint32_t *scores = score_once(FITCL_FUNCTION(.source = source, .genes = GENES, .lanes = 16),
                                  false, genomes, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        const uint32_t *x = genomes[i];
        uint32_t s[COLUMNS];
        MERGED_BITS;
        ck_assert_mem_eq(scores + i * COLUMNS, s, sizeof s);
    }
    free(scores);
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_loop_test(test_case(suite, "results", ""), a_result_that_the_type_holds_is_exact, 0,
                        6);
    tcase_add_test(test_case(suite, "bits", ""), a_choice_of_merged_bits_keeps_its_operands);
}
