/* What a plain C fitness function may be and use. */
#include "base/checked.h"
#include "base/element.h"
#include "forms.h"

START_TEST(storage_is_fresh_for_each_individual_and_behaves_as_in_c)
{
    assert_scores_as_gcc(FITCL_FUNCTION(.path = source_path("memory.c"), .genes = 8), _i,
                         "fitness(x, n, s)");
}
END_TEST

START_TEST(initialisers_bytes_and_addresses_mean_what_they_mean_to_gcc)
{
    assert_scores_as_gcc(FITCL_FUNCTION(.path = source_path("meanings.c"), .genes = 4), _i,
                         "fitness(x, n, s)");
}
END_TEST

START_TEST(a_cast_to_a_type_whose_alignment_the_pointer_lacks_is_a_fault)
{
    static const char source[] =
        "double fitness(const double *x) { _Alignas(2) unsigned char b[4] = {1, 2, 3, x[0]};\n"
        "return *(const unsigned short *)(b + (int)x[0]); }";
    fitcl_evaluator *evaluator =
        evaluator_in_form(FITCL_FUNCTION(.source = source, .genes = 1), ONE_LANE, NULL);
    double genomes[] = {2, 1}, *scores = scores_of(evaluator, genomes, 1);
    ck_assert_double_eq(*scores, 3 + 2 * 256);
    assert_faults(evaluator, genomes + 1, 1,
                  ":2: a pointer is cast to a type whose alignment of 2 it lacks");
    free(scores);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(qsort_orders_as_the_c_library_does)
{
    assert_scores_as_gcc(FITCL_FUNCTION(.path = source_path("sorting.c"), .genes = 11), _i,
                         "long t[4] = {0}; fitness(x, n, t); for (n = 0; n < 4; n++) s[n] = t[n]");
}
END_TEST

START_TEST(a_whole_program_is_scored_through_its_named_entry)
{
    static const int grid[4][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}};
    static const struct {
        char kind;
        double position[2];
        short demand;
    } sites[] = {{'a', {1.5, -2}, 7}, {-3, {0.25, 9}, 1}, {'z', {4, 8}, -2}};
    static const double weights[] = {0.5, 3};
    assert_scores_as_gcc(
        FITCL_FUNCTION(.path = source_path("program.c"), .genes = 6, .entry = "cost",
                       .data = FITCL_DATA_SETS({"grid", .values = grid, .rows = 4, .columns = 3},
                                               {"sites", FITCL_U8, sites, 3, sizeof *sites},
                                               {"weights", .values = weights, .rows = 2})),
        _i, "cost(x, n, s, d[0], 0, d[1], 0, 0, d[2])");
}
END_TEST

START_TEST(integer_terms_are_summed_over_the_rows)
{
    enum { ROWS = 301 };
    int table[ROWS][2];
    float limit[ROWS];
    for (int row = 0; row < ROWS; row++) {
        table[row][0] = row % 5;
        table[row][1] = row - 9;
        limit[row] = (float)(row % 7) / 2;
    }
    assert_scores_as_gcc(
        FITCL_FUNCTION(.path = source_path("rows.c"), .genes = 5,
                       .data =
                           FITCL_DATA_SETS({"table", .values = table, .rows = ROWS, .columns = 2},
                                           {"limit", .values = limit, .rows = ROWS})),
        _i,
        "for (int row = 0; row < table_rows; row++) { long t[3] = {0};"
        "term(x, n, row, t, d[0], d[1]); for (int k = 0; k < 3; k++) s[k] += t[k]; }");
}
END_TEST

START_TEST(a_term_may_return_its_score_and_leave_out_the_length)
{
    static const double y[] = {1, -2.5, 4, 0.25, 7};
    const char *path =
        test_write_text("term.c", "double term(double *x, int row, const double *y)"
                                  "{ x[0] -= y[row]; return x[0] > 0 ? x[0] : x[1]; }");
    assert_scores_as_gcc(FITCL_FUNCTION(.path = path, .genes = 2,
                                        .data = FITCL_DATA_SETS({"y", .values = y, .rows = 5})),
                         EIGHT_LANES,
                         "for (int row = 0; row < 5; row++) *s += term((double[]){0[(double *)x], "
                         "1[(double *)x]}, row, d[0])");
}
END_TEST

/* Each type is the genes' once and the scores' once. Genes are 3 and `gene`. */
static const struct {
    const char *source;
    fitcl_type stated, genes, scores;
    double gene;
    int64_t score;
} typed[] = {
    {"long fitness(const int *x, int n) { return (1L << 62) + x[1] + n; }", 0, FITCL_I32, FITCL_I64,
     -7, (1L << 62) - 5},
    {"unsigned long long fitness(const unsigned x[]) { return x[1] * 2000000001ULL; }", 0,
     FITCL_U32, FITCL_U64, 4000000001, 8000000006000000001},
    {"short fitness(signed char *x, short n) { return x[n - 1] * 200; }", 0, FITCL_I8, FITCL_I16,
     -100, -20000},
    {"unsigned short fitness(const unsigned char *x, size_t n) { return x[1] * 300; }", 0, FITCL_U8,
     FITCL_U16, 250, 75000 - 65536},
    {"signed char fitness(const short x[2], long n) { return x[1] / 300; }", 0, FITCL_I16, FITCL_I8,
     -30000, -100},
    {"unsigned char fitness(const unsigned short *x) { return x[1] >> 8; }", 0, FITCL_U16, FITCL_U8,
     65000, 253},
    {"int fitness(const long long *restrict x, unsigned n) { return x[1] >> 20; }", 0, FITCL_I64,
     FITCL_I32, -0x1p45, -(1 << 25)},
    {"float fitness(const unsigned long *x, int n) { return x[1] / x[0]; }", 0, FITCL_U64,
     FITCL_F32, 0x3p60, 1L << 60},
    /* As in a call, a real loses its fraction and an integer wraps. */
    {"unsigned fitness(const int *x, int n) { return x[1] * x[0]; }", FITCL_F64, FITCL_F64,
     FITCL_U32, -2.75, 4294967290},
    {"double fitness(const unsigned char *x, int n) { return x[1]; }", FITCL_I32, FITCL_I32,
     FITCL_F64, 300, 44},
    {"_Bool fitness(const double *x, int n) { return x[1] / 4; }", FITCL_U8, FITCL_U8, FITCL_U8, 1,
     1},
};

START_TEST(genes_and_scores_take_any_number_type)
{
    enum { COUNT = 19 };
    fitcl_evaluator *evaluator = evaluator_in_form(
        FITCL_FUNCTION(.source = typed[_i].source, .genes = 2, .gene_type = typed[_i].stated),
        (_i + EIGHT_LANES) % FORMS, NULL);
    fitcl_type gene_type = typed[_i].genes, score_type = typed[_i].scores;
    ck_assert_int_eq(fitcl_evaluator_statistics(evaluator)->gene_type, gene_type);
    ck_assert_int_eq(fitcl_evaluator_statistics(evaluator)->fitness_type, score_type);
    void *genomes = test_poisoned(COUNT, fitcl_type_bytes(gene_type, 2));
    for (size_t i = 0; i < 2 * COUNT; i++)
        fitcl_element_store(gene_type, genomes, i, i % 2 ? typed[_i].gene : 3);
    int64_t *scores = scores_of(evaluator, genomes, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        ck_assert_int_eq(score_type == FITCL_I64 || score_type == FITCL_U64
                             ? scores[i]
                             : (int64_t)fitcl_element_value(score_type, scores, i),
                         typed[_i].score);
    free(scores);
    free(genomes);
    fitcl_evaluator_destroy(evaluator);
}
END_TEST

START_TEST(the_gene_type_is_known_before_genes_and_data)
{
    static const struct {
        const char *source, *entry;
        fitcl_type type;
    } declared[] = {
        {"double fitness(const double *x, int n, const float *t) { return t[t_rows - 1]; }", NULL,
         FITCL_F64},
        {"typedef uint16_t gene; int term(gene x[], int row, const int *t) { return 0; }", NULL,
         FITCL_U16},
        {"int fitness(const int *x) { return 0; } int other(float *x) { return 0; }", "other",
         FITCL_F32},
        {"#include <stdbool.h>\nint fitness(const bool *x, int n) { return *x; }", NULL, FITCL_U8},
        {"double fitness(const long *x, int n) /* no fit_genome */ { return *x; }", NULL,
         FITCL_I64},
        {"fit_real fitness(fit_genome g) { return 0; }", NULL, FITCL_TYPE_DEFAULT},
    };
    for (size_t i = 0; i < FITCL_COUNT_OF(declared); i++) {
        fitcl_type type = FITCL_BIT;
        fitcl_error error;
        assert_ok(!fitcl_function_gene_type(
                      FITCL_FUNCTION(.source = declared[i].source, .entry = declared[i].entry),
                      &type, &error),
                  error);
        ck_assert_int_eq(type, declared[i].type);
    }
}
END_TEST

#define DRAWS(genome)                                                                              \
    "{ s[0] = fit_uniform(" genome ", 3); s[1] = fit_normal(" genome ", 4);"                       \
    "s[2] = fit_shared_uniform(" genome ", 5); s[3] = fit_shared_normal(" genome ", 6);"           \
    "s[4] = s[0] > 0.5f ? fit_uniform(" genome ", 7) : 0; }"

START_TEST(random_draws_equal_those_of_a_fit_genome)
{
    enum { COUNT = 21 };
    static const char *const sources[] = {
        "#define FIT_COLUMNS 5\nvoid fitness(fit_genome g, fit_real *s)" DRAWS("g"),
        "#define FIT_COLUMNS 5\nvoid fitness(const float *x, int n, float *s)" DRAWS("x"),
    };
    const float genomes[COUNT] = {0};
    float *scores[2];
    for (size_t i = 0; i < 2; i++) {
        fitcl_evaluator *evaluator =
            evaluator_in_form(FITCL_FUNCTION(.source = sources[i], .genes = 1),
                              i ? EIGHT_LANES : ONE_LANE, FITCL_OPTIONS(.seed = 11));
        scores[i] = scores_of(evaluator, genomes, COUNT);
        fitcl_evaluator_destroy(evaluator);
    }
    ck_assert(scores[0][0] != scores[0][5] && scores[0][2] == scores[0][7]);
    assert_same_reals(scores[1], scores[0], FITCL_F32, COUNT, 5);
    free(scores[0]);
    free(scores[1]);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *files = test_case(suite, "files", "slow");
    tcase_add_loop_test(files, storage_is_fresh_for_each_individual_and_behaves_as_in_c, 0, ON_GPU);
    tcase_add_loop_test(files, a_whole_program_is_scored_through_its_named_entry, 0, ON_GPU);
    /* One lane and a GPU share their code. */
    tcase_add_loop_test(files, qsort_orders_as_the_c_library_does, INTERLEAVED, ON_GPU);
    tcase_add_loop_test(files, integer_terms_are_summed_over_the_rows, INTERLEAVED, ON_GPU);
    TCase *gpu = test_case(suite, "files on a GPU", "slow vendors");
    tcase_add_loop_test(gpu, storage_is_fresh_for_each_individual_and_behaves_as_in_c, ON_GPU,
                        FORMS);
    tcase_add_loop_test(gpu, a_whole_program_is_scored_through_its_named_entry, ON_GPU, FORMS);
    tcase_add_loop_test(gpu, qsort_orders_as_the_c_library_does, ON_GPU, FORMS);
    tcase_add_loop_test(gpu, integer_terms_are_summed_over_the_rows, ON_GPU, FORMS);
    TCase *meanings = test_case(suite, "meanings", "");
    tcase_add_loop_test(meanings, initialisers_bytes_and_addresses_mean_what_they_mean_to_gcc, 0,
                        ON_GPU + 1);
    tcase_add_test(meanings, a_cast_to_a_type_whose_alignment_the_pointer_lacks_is_a_fault);
    TCase *signatures = test_case(suite, "signatures", "");
    tcase_add_test(signatures, a_term_may_return_its_score_and_leave_out_the_length);
    tcase_add_loop_test(signatures, genes_and_scores_take_any_number_type, 0,
                        FITCL_COUNT_OF(typed));
    tcase_add_test(signatures, the_gene_type_is_known_before_genes_and_data);
    tcase_add_test(signatures, random_draws_equal_those_of_a_fit_genome);
}
