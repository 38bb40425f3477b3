/* fitcl occupancy, fitcl plan and fitcl tune. */
#include "base/element.h"
#include "cli/random_population.h"
#include "problems/symbolic.h"
#include "support.h"

#include <cjson/cJSON.h>

static test_process assert_status(test_process run, int status)
{
    ck_assert_msg(run.status == status, "exit status %d: %s", run.status, run.errors);
    return run;
}

static void assert_usage(test_process run, const char *words)
{
    assert_contains(assert_status(run, 2).errors, words);
    ck_assert_str_eq(run.output, "");
}

START_TEST(occupancy_prints_json_and_text)
{
    test_process run = RUN_FITCL("occupancy", "--arch", "8.9", "--block", "256", "--registers",
                                 "41", "--local-bytes", "0", "--json");
    cJSON *object = cJSON_Parse(assert_status(run, 0).output);
    ck_assert_double_eq(cJSON_GetNumberValue(cJSON_GetObjectItem(object, "active_blocks")), 5);
    ck_assert_double_eq(cJSON_GetNumberValue(cJSON_GetObjectItem(object, "occupancy")), 40.0 / 48);
    ck_assert_pstr_eq(cJSON_GetStringValue(cJSON_GetObjectItem(object, "limiter")), "registers");
    cJSON_Delete(object);

    run = RUN_FITCL("occupancy", "--arch", "sm_120", "--block", "32", "--local-bytes", "49153");
    assert_contains(assert_status(run, 0).output, "active blocks  0");
    assert_contains(run.output, "limited by     shared\n");
}
END_TEST

START_TEST(wrong_usage_names_the_flag)
{
    assert_usage(RUN_FITCL("occupancy", "--arch", "6.1", "--block", "32"), "7.5, 8.0, 8.6");
    assert_usage(RUN_FITCL("occupancy", "--arch", "8.9", "--block", "0"), "--block");
    assert_usage(RUN_FITCL("occupancy", "--block", "32"), "--arch");
    assert_usage(RUN_FITCL("plan", "--problem", "sphere", "--genes", "4"), "--size");
    assert_usage(RUN_FITCL("plan", "--problem", "sphere", "--size", "4"), "--genes");
    assert_usage(RUN_FITCL("tune", "--problem", "sphere", "--genes", "4"), "--size");
    const char *path = test_write_text("f.cl", "fit_real fitness(fit_genome g) { return 1; }");
    assert_usage(RUN_FITCL("tune", "--fitness", path, "--genes", "2", "--size", "9"), "--bounds");
}
END_TEST

START_TEST(plan_names_each_device_and_its_reasons)
{
    test_process run = RUN_FITCL("plan", "--problem", "sphere", "--genes", "4", "--size", "1000");
    assert_contains(assert_status(run, 0).output, "Groups of ");
    fitcl_devices *devices = fitcl_devices_find(NULL, NULL);
    for (size_t at = 0; at < fitcl_devices_count(devices); at++)
        assert_contains(run.output, fitcl_devices_info(devices, at)->name);
    fitcl_devices_destroy(devices);
}
END_TEST

START_TEST(tune_lists_its_trials)
{
    setenv("FITCL_CACHE", "off", 1);
    test_process run = RUN_FITCL("tune", "--problem", "sphere", "--genes", "4", "--size", "1000",
                                 "--time-limit", "0.001");
    assert_contains(assert_status(run, 0).output, "[untuned]  [winner]\n");
    assert_contains(run.errors, "not remembered");
    run = RUN_FITCL("tune", "--problem", "sphere", "--population",
                    test_write_text("genomes.csv", "1,2,3,4\n5,6,7,8\n"), "--time-limit", "0.001");
    assert_contains(assert_status(run, 0).output, "[winner]");
}
END_TEST

static population_file draw(problem subject, size_t count)
{
    population_file drawn;
    fitcl_error error;
    assert_ok(!population_draw(&drawn, &subject, count, 3, &error), error);
    return drawn;
}

START_TEST(random_genomes_are_valid)
{
    population_file drawn =
        draw((problem){.genome = GENOME_PERMUTATION, .gene_type = FITCL_U16, .genes = 20}, 2);
    const uint16_t *tours = drawn.genomes;
    uint64_t seen = 0;
    for (size_t at = 0; at < 40; at++)
        seen |= (uint64_t)1 << (tours[at] + at / 20 * 20);
    ck_assert_uint_eq(seen, ((uint64_t)1 << 40) - 1);
    ck_assert_mem_ne(tours, tours + 20, 20 * sizeof *tours);
    population_free(&drawn);

    drawn = draw((problem){.genome = GENOME_BITS, .gene_type = FITCL_BIT, .genes = 35}, 50);
    seen = 0;
    for (size_t at = 0; at < 50; at++)
        seen |= ((uint32_t *)drawn.genomes)[2 * at + 1];
    ck_assert_uint_eq(seen, 7);
    population_free(&drawn);
}
END_TEST

START_TEST(random_integers_of_any_width_fill_their_bounds)
{
    static const fitcl_type TYPES[] = {FITCL_I8, FITCL_I16, FITCL_I32, FITCL_I64};
    problem subject = {.gene_type = TYPES[_i], .genes = 200, .low = -2.5, .high = 1};
    population_file drawn = draw(subject, 1);
    unsigned seen = 0;
    for (size_t at = 0; at < 200; at++) {
        double gene = fitcl_element_value(TYPES[_i], drawn.genomes, at);
        ck_assert(gene >= -2 && gene <= 1);
        seen |= 1U << (int)(gene + 2);
    }
    ck_assert_uint_eq(seen, 15);
    population_free(&drawn);

    fitcl_error error;
    subject.high = (double)(UINT64_C(1) << (8 * fitcl_type_bytes(TYPES[_i], 1) - 1));
    ck_assert_int_eq(population_draw(&drawn, &subject, 1, 3, &error), FITCL_ERROR_INVALID);
    assert_contains(error.message, "--bounds go beyond");
}
END_TEST

START_TEST(random_programs_are_well_formed)
{
    problem subject;
    fitcl_error error;
    problem_request request = {.name = "symbolic",
                               .instance = test_write_text("table.csv", "1,2,3\n4,5,6\n")};
    assert_ok(!problem_open(&subject, &request, &error), error);
    population_file drawn = draw(subject, 30);
    for (size_t at = 0; at < 30; at++) {
        char *genes =
            (char *)drawn.genomes + fitcl_type_bytes(subject.gene_type, drawn.offsets[at]);
        symbolic_program program = {genes, drawn.offsets[at + 1] - drawn.offsets[at],
                                    subject.gene_type};
        ck_assert(symbolic_is_well_formed(program, 2));
    }
    population_free(&drawn);
    problem_close(&subject);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *tests = test_case(suite, "commands", "");
    tcase_add_test(tests, occupancy_prints_json_and_text);
    tcase_add_test(tests, wrong_usage_names_the_flag);
    tcase_add_test(tests, plan_names_each_device_and_its_reasons);
    tcase_add_test(tests, tune_lists_its_trials);
    tcase_add_test(tests, random_genomes_are_valid);
    tcase_add_loop_test(tests, random_integers_of_any_width_fill_their_bounds, 0, 4);
    tcase_add_test(tests, random_programs_are_well_formed);
}
