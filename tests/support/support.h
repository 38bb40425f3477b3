/* What every test program shares. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include "seeded.h"

#include <check.h>
#include <fitcl/fitcl.h>
#include <stdlib.h>
#include <string.h>

/* Each test program defines this. It must not touch OpenCL: check's fork would hang. */
void add_tests(Suite *suite);

/*
 * Adds a case. Every case runs on one device; tags, separated by blanks, add further runs:
 *   split     on two and on three devices, and on four simulated GPUs
 *   grind     under Oclgrind, in the GPU and the CPU variant; keep these tiny
 *   threads   under ThreadSanitizer
 *   vendors   in the GPU variant, to give the GPU vendors' compilers its kernels, as grind does too
 *   slow      leaves it out of scripts/test and of the run under AddressSanitizer
 */
TCase *test_case(Suite *suite, const char *name, const char *tags);

/* For add_tests: reports a test that is not added, and why. */
void test_skip(const char *name, const char *reason);

/*
 * For add_tests: whether the first device is PoCL's, which $POCL_DEVICES can multiply. If not,
 * reports the skip of `name`.
 */
bool test_can_multiply_devices(const char *name);

/* The same, but also true where the stand-in makes GPUs of them. */
bool test_is_on_pocl(const char *name);
/* The same for a CPU of any runtime, anywhere among the devices. */
bool test_has_cpu(const char *name);

#define assert_ok(succeeded, error) ck_assert_msg(succeeded, "%s\n%s", (error).message, (error).log)
#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part) != NULL, "\"%s\" is not in \"%.3000s\"", part, text)

/* The paths below stay valid to the end of the test. */

/* A file of the public data, under $FITCL_DATA or ../shared/data; NULL when it is not there. */
const char *test_data(const char *name);
const char *test_source_path(const char *name);
const char *test_build_path(const char *name);
/* A path in a folder that is removed when the program ends; each test has its own. */
const char *test_temporary(const char *name);
/* Writes a temporary file and returns its path. */
const char *test_write(const char *name, const void *bytes, size_t size);
const char *test_write_text(const char *name, const char *text);
/* The file's bytes with a terminator, valid to the end of the test. `size` may be NULL. */
const char *test_read(const char *path, size_t *size);

/* Memory filled with 0xa5, so that an output that was never written shows. The caller frees it. */
void *test_poisoned(size_t count, size_t size);

typedef struct test_process {
    int status; /* the exit status, or 128 plus the signal */
    const char *output, *errors;
    size_t peak_bytes; /* resident memory */
} test_process;

/* Runs a program to its end. `input` is a file for its standard input, or NULL. */
test_process test_run(const char *const *arguments, const char *input);
#define RUN(...) test_run((const char *const[]){__VA_ARGS__, NULL}, NULL)
#define RUN_FITCL(...) RUN(test_build_path("fitcl"), __VA_ARGS__)

#endif
