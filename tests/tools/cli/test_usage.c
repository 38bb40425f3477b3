/* The command, as far as it builds no kernel. */
#include "command.h"

#include "base/checked.h"

#include <cjson/cJSON.h>
#include <sys/stat.h>
#include <unistd.h>

#define SPHERE "eval --problem sphere --population - "

static const struct {
    const char *line, *cause;
} mistakes[] = {
    {"", "a command is missing"},
    {"evl", "did you mean eval?"},
    {"device", "did you mean devices?"},
    {"--verison", "did you mean --version?"},
    {"--seed 1 eval", "a command must come before --seed"},
    {"devices --jsno", "did you mean --json?"},
    {"devices -json", "did you mean --json?"},
    {"devices --json=yes", "--json takes no value"},
    {"devices --devices gpus", "gpus"},
    {"problems tsp", "unexpected \"tsp\""},
    {"eval --problem sphere", "--population FILE is missing"},
    {"eval --problem sphere --pop=x", "did you mean --population?"},
    {"eval --problem --population x", "--problem needs a value"},
    {"eval --problem rastrign --population -", "did you mean rastrigin?"},
    {"eval --problem chess --population -", "`fitcl problems` lists them"},
    {"eval --problem tsp --population -", "--instance"},
    {"eval --population -", "--problem NAME or --fitness"},
    {"eval --fitness f.cl --data points.csv --population -", "NAME=FILE"},
    {"eval --fitness - --population -", "only one file can be \"-\""},
    {SPHERE "--fitness f.cl", "--problem NAME or --fitness"},
    {SPHERE "--population x", "given twice"},
    {SPHERE "--repeat 0", "at least 1"},
    {SPHERE "--repeat 1.5", "whole number"},
    {SPHERE "--seed -1", "whole number"},
    {SPHERE "--seed 18446744073709551616", "whole number"},
    {SPHERE "--memory-limit 12X", "a size such as"},
    {SPHERE "--memory-limit 99999999T", "a size such as"},
    {SPHERE "--memory-limit 0", "a size such as"},
    {SPHERE "--precision f16", "f32|f64"},
    {SPHERE "--bounds 1,-1", "a low value and then a higher one"},
    {SPHERE "--bounds 1", "two numbers"},
    {SPHERE "--hidden 4", "only for --problem mlp"},
    {SPHERE "--data x=y", "only for --fitness"},
    {SPHERE "--check", "only for --fitness"},
    {SPHERE "--tolerance 0.1", "only for --fitness"},
    {"eval --fitness f.cl --population - --tolerance -1", "must not be negative"},
    {"eval --problem sphere --population @p --output @./p", "the file of --population"},
    {SPHERE "--output @scores --stats @./scores", "the file of --stats"},
    {"eval --fitness f.cl --data x=@x --population - --stats @x", "the file of --data"},
    {"evolve --fitness f.cl --data x=@x --best @x", "the file of --data"},
    {"evolve --problem sphere --resume @run --plot @run", "the file of --resume"},
    {"rle encode @k --values @v --lengths @l --stats @k", "--stats would overwrite"},
    {"evolve --fitness f.cl --data x=@x:a,b --best @x", "the file of --data"},
    {SPHERE "--header maybe", "yes or no"},
    {SPHERE "--skip-rows 1 --skip-rows -:2", "given twice"},
    {SPHERE "--skip-columns 1,1-2", "column 1 of standard input is listed twice"},
    {SPHERE "--missing-as-nan", "only for --fitness"},
    {"evolve --problem tsp --instance x --skip-rows 1", "none is given"},
    {"eval --problem linear --instance x --population - --skip-rows 1", "\"x:\" or \"-:\""},
    {SPHERE "--non-finite drop", "keep, fail or a number"},
};

START_TEST(wrong_usage_is_named_and_exits_with_2)
{
    test_write_text("x", "");
    assert_refused(run_line(mistakes[_i].line, "1,2,3\n"), 2, mistakes[_i].cause);
}
END_TEST

#define TSP "eval --problem tsp --instance @three.tsp --population -"

static const struct {
    const char *line, *input, *cause;
} bad_files[] = {
    {TSP, "0,1,2\n2,1,0\n1,1,0\n", "row 3 is not a permutation of 0 to 2: 1, in column 2, appears"},
    {TSP, "id,a,b,c\nA,0,1,2\nB,1,1,0\n", "row 3 is not a permutation of 0 to 2: 1, in column 3"},
    {TSP, "0,1,2\n\n1,1,0\n", "row 2 of those that were read"},
    {SPHERE "--genes 3", "a,b,c,d\n1,2,3,4\n", "row 2: it has 4 numbers"},
    {"eval --fitness @two.cnf --data x=-:b --population @absent", "a,b\n1,2\n3,\n",
     "--missing-as-nan"},
    {TSP, "1,2,3\n", "permutations count from 0"},
    {TSP, "0,1,2\n0,-1,2\n", "row 2, column 2"},
    {TSP, "0,1,2\n0,1.5,2\n", "row 2, column 2"},
    {TSP, "0,1\n", "it has 2 numbers, but a genome has 3 genes"},
    {TSP, "0\n1\n2\n", "must be a row, not a column"},
    {TSP, "TYPE: TOUR\nTOUR_SECTION\n1 2 3 4 -1\n", "a genome has 3 genes"},
    {"eval --problem maxsat --instance @two.cnf --population -", "0 1\n2 0\n",
     "\"2\" is not a bit"},
    {SPHERE "--genes 4", "1,2,3\n", "a genome has 4 genes"},
    {SPHERE, "", "standard input is empty"},
    {SPHERE, "1,2,3\n1,,3\n", "row 2, column 2"},
    {SPHERE "--output @absent/scores", "1,2,3\n", "cannot write"},
    {"eval --problem sphere --population @absent", "", "absent: No such file"},
    {"eval --fitness @two.cnf --data x=- --population @absent", "1\nNA\n", "row 2, column 1"},
};

START_TEST(bad_files_are_named_and_exit_with_1)
{
    test_write_text("three.tsp", "TYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\n"
                                 "NODE_COORD_SECTION\n1 0 0\n2 3 0\n3 0 4\nEOF\n");
    test_write_text("two.cnf", "p cnf 2 1\n1 2 0\n");
    assert_refused(run_line(bad_files[_i].line, bad_files[_i].input), 1, bad_files[_i].cause);
}
END_TEST

/* The page as a reader gets it, but with no line broken. The warnings of roff are on `errors`. */
static test_process render_man_page(void)
{
    return RUN("env", "LC_ALL=C.UTF-8", "MANWIDTH=500", "man", "--warnings=w", "--local-file",
               test_build_path("fitcl.1"));
}

/* A flag is an entry of its own command's part of the page, or else of the shared flags. */
static void assert_documented(const char *command, const char *manual)
{
    test_process help = RUN_FITCL(command, "--help");
    ck_assert_int_eq(help.status, 0);
    assert_prints(RUN_FITCL("help", command), help.output);
    assert_contains(help.output, "Examples:");
    assert_contains(help.output, "--memory-limit");

    char wanted[128];
    snprintf(wanted, sizeof wanted, "\n   fitcl %s\n", command);
    const char *own = strstr(manual, wanted), *shared = strstr(manual, "\nSHARED FLAGS\n");
    ck_assert_msg(own && shared, "the man page lacks fitcl %s", command);
    const char *own_end = strstr(own, "For example:");
    const char *first_shared = strstr(help.output, "\nFlags ");
    for (const char *at = help.output; (at = strstr(at, "\n  --")); at++) {
        snprintf(wanted, sizeof wanted, "\n       %.*s", (int)strcspn(at + 3, " \n"), at + 3);
        const char *entry = strstr(at < first_shared ? own : shared, wanted);
        ck_assert_msg(entry && (at > first_shared || entry < own_end),
                      "the man page lacks this flag of %s:%s", command, wanted);
    }
}

START_TEST(the_man_page_has_no_warning_and_shows_text_as_it_is_typed)
{
    test_process page = render_man_page();
    ck_assert_int_eq(page.status, 0);
    ck_assert_str_eq(page.errors, "");
    assert_contains(page.output, "fitcl " FITCL_VERSION);
    assert_contains(page.output, "fitcl plan PROBLEM --size N\n");
    assert_contains(page.output, "--data xy=points.csv \\\n");
    assert_contains(page.output, "Drop the function's guards on indices, and its asserts.\n");
    ck_assert_ptr_null(strchr(page.output, '@'));
}
END_TEST

START_TEST(each_command_has_help_and_its_flags_are_in_the_man_page)
{
    const char *manual = render_man_page().output;
    const char *overview = RUN_FITCL("--help").output;
    assert_contains(overview, "\n  eval ");
    for (const char *line = strchr(strstr(overview, "Commands:"), '\n'); line[1] == ' ';
         line = strchr(line + 1, '\n')) {
        char command[32];
        if (line[3] != ' ' && sscanf(line, "%31s", command) == 1)
            assert_documented(command, manual);
    }
}
END_TEST

START_TEST(problems_are_listed_with_their_genomes)
{
    test_process listing = RUN_FITCL("problems", "--stats", test_temporary("stats.json"));
    ck_assert_int_eq(listing.status, 0);
    assert_contains(listing.output, "\nknapsack\n");
    assert_contains(listing.output, "permutation");
    assert_contains(test_read(test_temporary("stats.json"), NULL), "\"seconds\"");
}
END_TEST

START_TEST(devices_are_those_that_the_library_finds)
{
    fitcl_error error;
    fitcl_devices *devices = fitcl_devices_find(
        FITCL_DEVICE_FILTER(.selection = "all", .keep_duplicates = true), &error);
    assert_ok(devices, error);
    const fitcl_device_info *first = fitcl_devices_info(devices, 0);
    assert_contains(RUN_FITCL("devices").output, first->name);
    cJSON *list = cJSON_Parse(RUN_FITCL("devices", "--json").output);
    ck_assert_int_eq(cJSON_GetArraySize(list), (int)fitcl_devices_count(devices));
    ck_assert_str_eq(cJSON_GetObjectItem(list->child, "name")->valuestring, first->name);
    ck_assert_int_eq(cJSON_GetObjectItem(list->child, "compute_units")->valueint,
                     (int)first->compute_units);
    cJSON_Delete(list);
    fitcl_devices_destroy(devices);
}
END_TEST

START_TEST(without_opencl_the_message_says_what_to_install)
{
    ck_assert_int_eq(mkdir(test_temporary("vendors"), 0700), 0);
    setenv("OCL_ICD_VENDORS", test_temporary("vendors"), 1);
    assert_refused(RUN_FITCL("devices"), 1, "pocl-opencl-icd");
    assert_refused(run_line(SPHERE, "1,2,3\n"), 1, "pocl-opencl-icd");
    ck_assert_int_eq(RUN_FITCL("problems").status, 0);
}
END_TEST

START_TEST(a_full_standard_output_is_a_failure)
{
    assert_refused(RUN("sh", "-c", "\"$0\" problems >/dev/full", test_build_path("fitcl")), 1,
                   "cannot write standard output: No space left");
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *usage = test_case(suite, "usage", "");
    tcase_add_loop_test(usage, wrong_usage_is_named_and_exits_with_2, 0, FITCL_COUNT_OF(mistakes));
    tcase_add_loop_test(usage, bad_files_are_named_and_exit_with_1, 0, FITCL_COUNT_OF(bad_files));
    if (access("/usr/bin/man", X_OK) == 0) {
        tcase_add_test(usage, each_command_has_help_and_its_flags_are_in_the_man_page);
        tcase_add_test(usage, the_man_page_has_no_warning_and_shows_text_as_it_is_typed);
    } else {
        test_skip("the man page", "it needs man");
    }
    tcase_add_test(usage, problems_are_listed_with_their_genomes);
    tcase_add_test(usage, devices_are_those_that_the_library_finds);
    tcase_add_test(usage, without_opencl_the_message_says_what_to_install);
    tcase_add_test(usage, a_full_standard_output_is_a_failure);
}
