#include "evolve_tests.h"

#include <cjson/cJSON.h>

const char *made_instance(const char *name, instance_maker make, size_t size, double *optimum)
{
    const char *path = test_temporary(name);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    double value = make(file, size);
    ck_assert_int_eq(fclose(file), 0);
    if (optimum)
        *optimum = value;
    return path;
}

double make_table(FILE *file, size_t rows)
{
    fputs("width,z,y\n", file);
    for (int row = 0; row < (int)rows; row++)
        fprintf(file, "%d,%d,%d\n", row - 9, row * 7 % 11, (row - 9) * (row - 9) + row * 7 % 11);
    return 0;
}

const char *made_table(void)
{
    return made_instance("table.csv", make_table, 20, NULL);
}

test_process run_evolve(const char *const *problem, const char *const *flags)
{
    const char *words[40] = {test_build_path("fitcl"), "evolve"};
    size_t count = 2;
    while (*problem)
        words[count++] = *problem++;
    while (*flags)
        words[count++] = *flags++;
    return test_run(words, NULL);
}

double stat_of(const char *path, const char *name)
{
    cJSON *stats = cJSON_Parse(test_read(path, NULL));
    ck_assert_msg(cJSON_IsNumber(cJSON_GetObjectItem(stats, name)), "no %s in %s", name, path);
    double value = cJSON_GetObjectItem(stats, name)->valuedouble;
    cJSON_Delete(stats);
    return value;
}

void assert_same_file(const char *first, const char *second)
{
    size_t size, other;
    const char *bytes = test_read(first, &size), *again = test_read(second, &other);
    ck_assert_msg(size == other && memcmp(bytes, again, size) == 0, "%s and %s differ", first,
                  second);
}

void add_tests(Suite *suite)
{
    add_ranking_tests(suite);
    add_breeding_tests(suite);
    add_selection_tests(suite);
    add_front_tests(suite);
    add_own_problem_tests(suite);
    add_equality_tests(suite);
    add_fault_tests(suite);
    add_island_tests(suite);
    add_traffic_tests(suite);
    add_placement_tests(suite);
    add_checkpoint_tests(suite);
    add_command_tests(suite);
    add_process_tests(suite);
}
