/* fitcl eval from files to scores. The cases share a few programs, as each costs a compile. */
#include "command.h"

#include "formats/npy.h"

#include <cjson/cJSON.h>
#include <zlib.h>

#define WEIGHTED "eval --fitness @weighted.cl --data w=@w.csv "

/* Scores (a, b) as a + b / 4. */
static void write_weighted(void)
{
    test_write_text("weighted.cl",
                    "fit_real fitness(fit_genome g, global const int *w)\n"
                    "{ return fit_gene(g, 0) / w[0] + fit_gene(g, 1) / w[w_rows - 1]; }\n");
    test_write_text("w.csv", "name;divisor\r\nfirst;1\r\nsecond;4,0\r\n");
}

static double number_in(const cJSON *object, const char *name)
{
    const cJSON *item = cJSON_GetObjectItem(object, name);
    ck_assert_msg(cJSON_IsNumber(item), "%s is no number", name);
    return item->valuedouble;
}

START_TEST(scores_come_in_order_and_notes_go_to_standard_error)
{
    test_process process = run_line(WEIGHTED "--population -", "a,b\n1,2\n0.1,0\n-3,4\n");
    assert_prints(process, "1.5\n0.1\n-2\n");
    assert_contains(process.errors, "left out column 1 (name)");

    gzFile packed = gzopen(test_temporary("p.gz"), "wb");
    gzputs(packed, "\xef\xbb\xbf"
                   "0,5;2\r\n");
    gzclose(packed);
    assert_prints(run_line(WEIGHTED "--population=@p.gz", NULL), "1\n");
}
END_TEST

START_TEST(data_is_taken_by_column_and_flags_find_their_table)
{
    test_write_text("a:b.csv", "day,gap,divisor\nMon,NA,1\nTue,5,4\nTotal,5,5\n");
    test_process process =
        run_line("eval --fitness @weighted.cl --data w=@a:b.csv:divisor --population - "
                 "--skip-rows @a:b.csv:4 --header -:yes --skip-columns -:1",
                 "0,1,2\n9,1,2\n");
    assert_prints(process, "1.5\n");
    ck_assert_str_eq(process.errors, "");

    test_write_text("gaps.c", "#include <math.h>\nint fitness(const float *x, const double *t)\n"
                              "{ return 10 * !!isnan(t[0]) + t[1]; }\n");
    assert_prints(
        run_line("eval --fitness @gaps.c --data t=@a:b.csv:2 --missing-as-nan --population -", "0"),
        "15\n");
}
END_TEST

START_TEST(precision_follows_the_flag_and_then_the_array)
{
    const double genome[] = {16777217, 1};
    npy_array array = npy_vector(FITCL_F64, genome, 2);
    ck_assert(!npy_write(test_temporary("p.npy"), &array, NULL));
    assert_prints(run_line(WEIGHTED "--population -", "16777217 1"), "16777216\n");
    assert_prints(run_line(WEIGHTED "--population - --precision f64", "16777217 1"),
                  "16777217.25\n");
    assert_prints(run_line(WEIGHTED "--population @p.npy", NULL), "16777217.25\n");
    assert_prints(run_line(WEIGHTED "--population @p.npy --precision f32", NULL), "16777216\n");

    array = (npy_array){'f', 4, 2, {0, 2}, 0, NULL};
    ck_assert(!npy_write(test_temporary("none.npy"), &array, NULL));
    assert_prints(run_line(WEIGHTED "--population @none.npy", NULL), "");
}
END_TEST

START_TEST(non_finite_scores_follow_the_policy)
{
    const char *genomes = "nan 0\n1 0\n-inf 0\n";
    assert_prints(run_line(WEIGHTED "--population -", genomes), "nan\n1\n-inf\n");
    assert_prints(run_line(WEIGHTED "--population - --non-finite -7.5", genomes),
                  "-7.5\n1\n-7.5\n");
    assert_refused(run_line(WEIGHTED "--population - --non-finite fail", genomes), 1, "finite");
}
END_TEST

START_TEST(statistics_count_one_evaluation)
{
    assert_prints(run_line(WEIGHTED "--population - --repeat 3 --dedup --stats @stats.json "
                                    "--devices all --memory-limit 1.5MiB --check",
                           "1 4\ninf 0\n1 4\n2 4\n"),
                  "2\ninf\n2\n3\n");
    cJSON *stats = cJSON_Parse(test_read(test_temporary("stats.json"), NULL));
    ck_assert(number_in(stats, "individuals") == 4 && number_in(stats, "evaluated") == 3);
    ck_assert(number_in(stats, "non_finite") == 1 && number_in(stats, "ranks") == 1);
    ck_assert(number_in(stats, "lanes") >= 1 && number_in(stats, "chunks") >= 1);
    ck_assert(number_in(stats, "repeats") == 3 && number_in(stats, "seconds_median") > 0);
    double scored = 0;
    for (cJSON *device = cJSON_GetObjectItem(stats, "devices")->child; device;
         device = device->next) {
        ck_assert(cJSON_IsString(cJSON_GetObjectItem(device, "name")));
        ck_assert(number_in(device, "seconds") >= 0);
        scored += number_in(device, "individuals");
    }
    ck_assert(scored == 3);
    const cJSON *check = cJSON_GetObjectItem(stats, "check");
    ck_assert(number_in(check, "compared") == 4 && number_in(check, "different") == 0);
    cJSON_Delete(stats);
}
END_TEST

START_TEST(a_tolerance_runs_the_check_and_repeats_tell_their_median)
{
    test_process process =
        run_line(WEIGHTED "--population - --tolerance 0 --repeat 2", "1 2\n3 4\n");
    assert_prints(process, "1.5\n4\n");
    assert_contains(process.errors, "check: 0 of 2 individuals differ");
    assert_contains(process.errors, "median of 2 runs");
}
END_TEST

START_TEST(output_goes_to_text_or_an_array_and_a_full_disk_fails)
{
    assert_prints(run_line(WEIGHTED "--population - --output @scores", "1 2\n3 4\n"), "");
    ck_assert_str_eq(test_read(test_temporary("scores"), NULL), "1.5\n4\n");
    assert_prints(run_line(WEIGHTED "--population - --output @scores.npy", "1 2\n3 4\n"), "");
    npy_array array;
    ck_assert(!npy_read(&array, test_temporary("scores.npy"), NULL));
    ck_assert(npy_type(&array) == FITCL_F32 && array.rank == 1 && array.count == 2);
    ck_assert(((const float *)array.values)[1] == 4);
    npy_free(&array);
    assert_refused(run_line(WEIGHTED "--population - --output /dev/full", "1 2"), 1,
                   "No space left");
}
END_TEST

START_TEST(a_failed_build_shows_the_users_line_and_keeps_the_old_output)
{
    test_write_text("bad.cl", "fit_real fitness(fit_genome g)\n{\n    return nonsense;\n}\n");
    test_write_text("scores", "old");
    test_process process = run_line("eval --fitness @bad.cl --population - --output @scores", "1");
    assert_refused(process, 1, "bad.cl:3");
    ck_assert_ptr_null(strstr(strstr(process.errors, "'nonsense'") + 1, "'nonsense'"));
    ck_assert_str_eq(test_read(test_temporary("scores"), NULL), "old");
}
END_TEST

START_TEST(an_index_far_outside_a_table_is_explained)
{
    test_write_text("far.cl", "fit_real fitness(fit_genome g, global const float *t)\n"
                              "{ return *(t + 1 + (long)fit_gene(g, 0)); }\n");
    test_write_text("table", "1\n");
    assert_refused(
        run_line("eval --fitness @far.cl --data t=@table --devices cpu --population -", "1e17"), 1,
        "is outside the data set `t`");
    test_write_text("written.cl", "fit_real fitness(fit_genome g, global const float *t)\n"
                                  "{ float2 v = fit_gene(g, 0); return *(t + (long)v.x); }\n");
    assert_refused(
        run_line("eval --fitness @written.cl --data t=@table --devices cpu --population -", "1e17"),
        1, "leaves its table");
}
END_TEST

START_TEST(a_crash_in_the_runtimes_compiler_is_not_blamed_on_an_index)
{
    test_write_text("one.c", "float fitness(const float *x) { return x[0]; }\n");
    setenv("LD_PRELOAD", test_build_path("tests/libcrashing-compiler.so"), true);
    setenv("ASAN_OPTIONS", "verify_asan_link_order=0:use_sigaltstack=0", true);
    test_process run = run_line("eval --fitness @one.c --population -", "1");
    assert_refused(run, 1, "the OpenCL runtime crashed in libcrashing-compiler.so");
    ck_assert_ptr_null(strstr(run.errors, "index"));
}
END_TEST

START_TEST(bits_reach_a_function_with_columns_and_exact_data)
{
    test_write_text("bits.cl",
                    "#define FIT_COLUMNS 2\n"
                    "void fitness(fit_genome g, fit_real *score, global const long *key)\n"
                    "{\n    score[0] = fit_gene(g, 0) + 2 * fit_gene(g, 2);\n"
                    "    score[1] = (fit_real)(int)(key[0] % 10);\n}\n");
    test_write_text("key", "9007199254740993\n");
    const char *line =
        "eval --fitness @bits.cl --data key=@key --gene-type bit --genes 3 --population -";
    assert_prints(run_line(line, "1,0,0\n0,1,1\n"), "1\t3\n2\t3\n");
    assert_prints(run_line(line, "100\n011\n"), "1\t3\n2\t3\n");
}
END_TEST

START_TEST(the_seed_fixes_random_draws_whatever_the_repeats)
{
    test_write_text("noise.cl", "fit_real fitness(fit_genome g)\n{ return fit_uniform(g, 0); }\n");
    test_process first = run_line("eval --fitness @noise.cl --population - --seed 5", "0\n0\n");
    ck_assert_msg(first.status == 0, "%s", first.errors);
    assert_prints(run_line("eval --fitness @noise.cl --population - --seed 5 --repeat 2", "0\n0\n"),
                  first.output);
    ck_assert_str_ne(run_line("eval --fitness @noise.cl --population - --seed 6", "0\n0\n").output,
                     first.output);
}
END_TEST

START_TEST(a_qap_solution_is_known_by_its_content)
{
    test_write_text("three.dat", "3\n0 1 0\n0 0 10\n0 0 0\n0 1 2\n3 0 4\n5 6 0\n");
    const char *line = "eval --problem qap --instance @three.dat --population -";
    assert_prints(run_line(line, "1 2 0\n"), "54\n");
    test_process process = run_line(line, "3 15\n2 3 1\n");
    assert_prints(process, "54\n");
    assert_contains(process.errors, "inverse");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *weighted = test_case(suite, "weighted", "");
    tcase_add_checked_fixture(weighted, write_weighted, NULL);
    tcase_add_test(weighted, scores_come_in_order_and_notes_go_to_standard_error);
    tcase_add_test(weighted, data_is_taken_by_column_and_flags_find_their_table);
    tcase_add_test(weighted, precision_follows_the_flag_and_then_the_array);
    tcase_add_test(weighted, non_finite_scores_follow_the_policy);
    tcase_add_test(weighted, statistics_count_one_evaluation);
    tcase_add_test(weighted, a_tolerance_runs_the_check_and_repeats_tell_their_median);
    tcase_add_test(weighted, output_goes_to_text_or_an_array_and_a_full_disk_fails);
    TCase *others = test_case(suite, "others", "");
    tcase_add_test(others, a_failed_build_shows_the_users_line_and_keeps_the_old_output);
    /* Other devices do not fault in this process. */
    if (test_has_cpu("an_index_far_outside_a_table_is_explained"))
        tcase_add_test(others, an_index_far_outside_a_table_is_explained);
    tcase_add_test(others, a_crash_in_the_runtimes_compiler_is_not_blamed_on_an_index);
    tcase_add_test(others, bits_reach_a_function_with_columns_and_exact_data);
    tcase_add_test(others, the_seed_fixes_random_draws_whatever_the_repeats);
    tcase_add_test(others, a_qap_solution_is_known_by_its_content);
}
