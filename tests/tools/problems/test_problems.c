#include "trial.h"

static void assert_refused(problem_request request, size_t genes, const char *cause)
{
    problem subject;
    fitcl_error error;
    fitcl_status status = problem_open(&subject, &request, &error);
    if (!status)
        status = problem_shape(&subject, genes, FITCL_TYPE_DEFAULT, &error);
    problem_close(&subject);
    ck_assert_int_eq(status, FITCL_ERROR_INVALID);
    assert_contains(error.message, cause);
}

START_TEST(a_request_that_cannot_be_right_says_what_to_change)
{
    const char *table = test_write_text("table.csv", "1,2\n3,4\n5,7\n");
    assert_refused((problem_request){0}, 1, "--problem NAME or --fitness");
    assert_refused((problem_request){.name = "tps"}, 1, "registered are tsp, qap");
    assert_refused((problem_request){.name = "tsp"}, 1, "needs --instance");
    assert_refused((problem_request){.name = "sphere", .instance = table}, 1, "no --instance");
    assert_refused((problem_request){.name = "sphere"}, 0, "--genes");
    assert_refused((problem_request){.name = "rosenbrock"}, 1, "at least 2 genes");
    assert_refused((problem_request){.name = "dtlz2", .objectives = 5}, 4, "at least 5 genes");
    assert_refused((problem_request){.name = "dtlz2", .objectives = 1}, 4, "2 to 64 objectives");
    assert_refused((problem_request){.name = "linear", .instance = table}, 3, "2 genes, not 3");
    assert_refused((problem_request){.name = "kmeans", .instance = table}, 3, "takes 2 genes");
}
END_TEST

static uint64_t fingerprint_of(const char *text)
{
    trial subject;
    trial_open(&subject,
               (problem_request){.name = "maxsat", .instance = test_write_text("f", text)});
    uint64_t fingerprint = subject.problem.fingerprint;
    trial_close(&subject);
    return fingerprint;
}

START_TEST(the_fingerprint_follows_content_and_not_spelling)
{
    uint64_t plain = fingerprint_of("p cnf 2 1\n1 -2 0\n");
    ck_assert_uint_eq(fingerprint_of("c remark\r\np cnf 2 1\r\n1  -2 0\r\n"), plain);
    ck_assert_uint_ne(fingerprint_of("p cnf 2 1\n1 2 0\n"), plain);
}
END_TEST

START_TEST(a_problem_is_usable_through_a_registry)
{
    trial subject;
    const char *path = test_write_text("q.dat", "2\n0 2 3 0\n0 10 100 0\n");
    trial_open(&subject, (problem_request){.name = "qap", .instance = path});
    fitcl_error error;
    fitcl_registry *registry = fitcl_registry_create(&error);
    fitcl_descriptor descriptor = problem_descriptor(&subject.problem);
    assert_ok(registry && !fitcl_registry_add(registry, &descriptor, &error), error);
    subject.evaluator =
        fitcl_evaluator_create(NULL, fitcl_registry_find(registry, "qap", &error), &error);
    assert_ok(subject.evaluator, error);
    int64_t *costs = trial_score(&subject, (uint16_t[]){0, 1, 1, 0}, 2, 0);
    ck_assert(costs[0] == 320 && costs[1] == 230);
    free(costs);
    trial_close(&subject);
    fitcl_registry_destroy(registry);
}
END_TEST

void add_tests(Suite *suite)
{
    TCase *requests = test_case(suite, "requests", "");
    tcase_add_test(requests, a_request_that_cannot_be_right_says_what_to_change);
    tcase_add_test(requests, the_fingerprint_follows_content_and_not_spelling);
    tcase_add_test(requests, a_problem_is_usable_through_a_registry);
    add_permutation_tests(suite);
    add_bit_tests(suite);
    add_real_tests(suite);
    add_published_tests(suite);
}
