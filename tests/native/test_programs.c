/* Whole programs run as they are, on vectors and in a GPU's teams, with the native build's scores.
 */
#include "base/checked.h"
#include "seeded.h"
#include "support.h"

#include <fitcl/fitcl.h>
#include <stdio.h>
#include <unistd.h>

enum { COUNT = 41, MOST_GENES = 37 };

static const struct {
    const char *folder, *paths[3];
    size_t files, genes;
    const char *spread; /* a line of a GPU's plan */
} programs[] = {
    {"suite", {"adapter.c", "suite.c"}, 2, 12, ": spread\n"},
    {"catchment", {"calibrate.c", "input.c", "model.c"}, 3, 5, "`error` is carried"},
    {"network", {"net.c", "train.c"}, 2, 37, "`error` is carried"},
};

static void assert_as_native(const fitcl_function *function, bool on_gpu, const char *spread)
{
    double genomes[COUNT * MOST_GENES];
    uint64_t state = 5;
    for (size_t i = 0; i < FITCL_COUNT_OF(genomes); i++)
        genomes[i] = seeded_uniform(&state, 0, 1);
    fitcl_devices *processors =
        on_gpu ? NULL : fitcl_devices_find(FITCL_DEVICE_FILTER(.types = FITCL_DEVICE_CPU), NULL);
    const fitcl_options *options =
        FITCL_OPTIONS(.devices = processors, .force_gpu_variant = on_gpu);
    fitcl_error error;
    fitcl_difference worst = FITCL_INIT(worst);
    assert_ok(!fitcl_compare_native(options, function,
                                    FITCL_BATCH(.genomes = genomes, .count = COUNT), 0, &worst,
                                    &error),
              error);
    fitcl_devices_destroy(processors);
    ck_assert_uint_eq(worst.compared, COUNT);
    ck_assert_double_lt(worst.relative, 1e-10);
    if (!on_gpu) {
        ck_assert_uint_ge(worst.lanes, 4);
        return;
    }
    fitcl_evaluator *evaluator = fitcl_evaluator_from_function(options, function, &error);
    assert_ok(evaluator, error);
    char plan[4000];
    fitcl_evaluator_describe(evaluator, COUNT, plan, sizeof plan);
    assert_contains(plan, spread);
    fitcl_evaluator_destroy(evaluator);
}

START_TEST(a_program_of_several_files_keeps_its_forms)
{
    const size_t which = (size_t)_i / 2;
    ck_assert(!chdir(test_source_path("bench/programs")) && !chdir(programs[which].folder));
    assert_as_native(
        FITCL_FUNCTION(.paths = FITCL_LIST(programs[which].paths, programs[which].files),
                       .setup = "setup", .genes = programs[which].genes, .options = "-DPROBLEM=2"),
        _i % 2, programs[which].spread);
}
END_TEST

/* The walk first takes `w` for one more pointer to ints. */
static const char *const larger_structs[] = {
    "struct base { int *p; } *first; void *whole; void keep(struct pair *all) { first = whole = "
    "all; }\n"
    "#define PAIRS ((struct pair *)whole)\n",
    "int **first; struct pair *PAIRS; void keep(struct pair *all) { first = &all->p, PAIRS = all; "
    "}\n",
};

START_TEST(a_pointer_behind_the_first_member_leads_where_it_did)
{
    char source[1000];
    snprintf(
        source, sizeof source,
        "#include <stdlib.h>\n"
        "struct pair { int *p; double *w; }; int ints[4]; double reals[] = {1, 2, 3, 4, 5, 6, 7};\n"
        "%s void setup(void) { struct pair *all = malloc(3 * sizeof *all);\n"
        "for (int i = 0; i < 3; i++) all[i] = (struct pair){ints, reals + 1 + i};\n"
        "keep(all); }\n"
        "double fitness(const double *x) { return *PAIRS[(int)(3 * x[0])].w; }",
        larger_structs[_i]);
    assert_as_native(FITCL_FUNCTION(.source = source, .setup = "setup", .genes = 1), false, NULL);
}
END_TEST

/* With an object or a branch for each allocation, this would not compile. */
START_TEST(a_long_list_and_many_rows_stay_on_vectors)
{
    static const char source[] =
        "#include <stdlib.h>\n"
        "static struct node { struct node *next; int width; double *row; } *head;\n"
        "void setup(void) { for (int i = 0; i < 100000; i++) {\n"
        "    struct node *added = malloc(sizeof *added);\n"
        "    *added = (struct node){head, 1 + i % 3, malloc(8 + i % 3 * 8)};\n"
        "    for (int j = 0; j < added->width; j++) added->row[j] = i % 7 + j;\n"
        "    head = added; } }\n"
        "double fitness(const double *x) { double sum = 0;\n"
        "    for (struct node *at = head; at; at = at->next)\n"
        "        for (int j = 0; j < at->width; j++) sum += at->row[j] * x[j];\n"
        "    return sum; }";
    assert_as_native(FITCL_FUNCTION(.source = source, .setup = "setup", .genes = 3), false, NULL);
}
END_TEST

void add_tests(Suite *suite)
{
    if (!test_has_cpu("programs"))
        return;
    TCase *whole = test_case(suite, "programs", "slow");
    tcase_add_loop_test(whole, a_program_of_several_files_keeps_its_forms, 0,
                        2 * FITCL_COUNT_OF(programs));
    tcase_add_loop_test(whole, a_pointer_behind_the_first_member_leads_where_it_did, 0,
                        FITCL_COUNT_OF(larger_structs));
    tcase_add_test(whole, a_long_list_and_many_rows_stay_on_vectors);
}
