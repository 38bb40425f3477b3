/* The parts of test_evolve, and what they share. */
#ifndef TESTS_TOOLS_EVOLVE_EVOLVE_TESTS_H
#define TESTS_TOOLS_EVOLVE_EVOLVE_TESTS_H

#include "base/checked.h"
#include "made_instances.h"
#include "support.h"

void add_ranking_tests(Suite *suite);
void add_breeding_tests(Suite *suite);
void add_selection_tests(Suite *suite);
void add_front_tests(Suite *suite);
void add_own_problem_tests(Suite *suite);
void add_equality_tests(Suite *suite);
void add_fault_tests(Suite *suite);
void add_island_tests(Suite *suite);
void add_traffic_tests(Suite *suite);
void add_placement_tests(Suite *suite);
void add_checkpoint_tests(Suite *suite);
void add_command_tests(Suite *suite);
void add_process_tests(Suite *suite);

/* Each size is a build of the problem's kernel, so the tests keep to these. */
enum { GENES = 13, CITIES = 36, ITEMS = 70 };
#define RASTRIGIN "--problem", "rastrigin", "--genes", "13"

/* Writes the temporary file `name` and returns its path. `optimum` may be NULL. */
const char *made_instance(const char *name, instance_maker make, size_t size, double *optimum);
/* A table of width, z and y = width * width + z. */
double make_table(FILE *file, size_t rows);
const char *made_table(void);

/* Runs `fitcl evolve` with the words of `problem` and then of `flags`, each up to a NULL. */
test_process run_evolve(const char *const *problem, const char *const *flags);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define assert_succeeded(process)                                                                  \
    ck_assert_msg((process).status == 0, "status %d: %s", (process).status, (process).errors)
/* A number at the top of a --stats file. */
double stat_of(const char *path, const char *name);
void assert_same_file(const char *first, const char *second);
/* Breaks a run off after generation `pause`. The unbroken one is left in the temporary "whole". */
void assert_resumes_exactly(const char *const *words, const char *islands, const char *pause);

#endif
