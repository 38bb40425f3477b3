/* The tutorial shows its own code, and that code does what the page says. */
#include "support.h"

#include <math.h>
#include <stdio.h>

/* A block of C belongs to the file that the page linked to last. */
START_TEST(each_block_of_the_page_is_in_its_file)
{
    static const char link[] = "](../examples/tutorial/", fence[] = "```c\n";
    const char *file = "";
    size_t blocks = 0;
    for (const char *at = test_read(test_source_path("docs/tutorial.md"), NULL); *at; at++) {
        char path[64];
        if (strncmp(at, link, strlen(link)) == 0 && sscanf(at, "](../%63[^)]", path) == 1 &&
            strchr(path, '.'))
            file = test_read(test_source_path(path), NULL);
        if (strncmp(at, fence, strlen(fence)) != 0)
            continue;
        at += strlen(fence);
        char *block = strndup(at, (size_t)(strstr(at, "```") - at));
        ck_assert_msg(strstr(file, block), "this is not in its file:\n%s", block);
        free(block);
        blocks++;
    }
    ck_assert_uint_gt(blocks, 0);
}
END_TEST

static const char *output_of(const char *program)
{
    test_process process =
        RUN("env", "-C", test_source_path("examples/tutorial"), test_build_path(program));
    ck_assert_msg(process.status == 0 && !process.errors[0], "%s%s", process.output,
                  process.errors);
    return process.output;
}

static double number_after(const char *output, const char *word)
{
    assert_contains(output, word);
    return strtod(strstr(output, word) + strlen(word), NULL);
}

/* The record was made with a melt rate of 3.5, and with noise that is uniform within 0.1. */
START_TEST(both_programs_fit_the_record_nearly_to_its_noise)
{
    const char *output =
        output_of(_i ? "examples/tutorial/with_fitcl" : "examples/tutorial/original");
    ck_assert_double_eq_tol(number_after(output, "melt rate "), 3.5, 0.2);
    ck_assert_double_lt(number_after(output, "misfit "), 2 * 0.1 / sqrt(3));
    if (_i)
        ck_assert_double_lt(number_after(output, "by at most "), 1e-12);
}
END_TEST

void add_tests(Suite *suite)
{
    tcase_add_test(test_case(suite, "page", ""), each_block_of_the_page_is_in_its_file);
    tcase_add_loop_test(test_case(suite, "programs", "slow"),
                        both_programs_fit_the_record_nearly_to_its_noise, 0, 2);
}
