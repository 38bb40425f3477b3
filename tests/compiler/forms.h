/* Running a function in each form, and comparing it with what gcc makes of the same file. */
#ifndef TESTS_COMPILER_FORMS_H
#define TESTS_COMPILER_FORMS_H

#include "scoring.h"

enum { ONE_LANE, INTERLEAVED, EIGHT_LANES, ON_GPU, IN_TEAM, FORMS };

/* A file of tests/compiler/sources. */
const char *source_path(const char *name);
/* Fails unless the function does take that form, where the device has it. `options` may be NULL. */
fitcl_evaluator *evaluator_in_form(const fitcl_function *function, int form,
                                   const fitcl_options *options);

/*
 * Scores genomes of quarters from -4 to 8, or of their whole parts, and compares with gcc's build
 * of `function->path` and `paths`, which is loaded anew for each individual. `call` is a statement
 * that fills `double *s` from `void *x`, `int n` and the data sets' values `const void **d`.
 */
void assert_scores_as_gcc(const fitcl_function *function, int form, const char *call);

/* Functions of `x`, `n`, their `column`, and the integers `a`, `b` and `c` from 0 to 11. */
typedef struct column_list {
    const char *const *bodies;
    size_t count;
    const char *opening, *closing; /* around each body */
} column_list;

#define COLUMNS(list, opening, closing)                                                            \
    ((column_list){list, sizeof(list) / sizeof *(list), opening, closing})

/* A kernel takes far longer to build than to run, so small cases share one as its columns. */
const char *write_columns(column_list columns);
/* Where a body starts in that file, which is named columns.c. */
size_t line_of_column(size_t column);
void assert_columns_as_gcc(column_list columns, size_t genes, int form);

#endif
