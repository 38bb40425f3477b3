/* What the built-in problems share. */
#ifndef PROBLEMS_STAGE_H
#define PROBLEMS_STAGE_H

#include "formats/input.h"
#include "problems/problem.h"

/* Gives the problem a zeroed state, and reads its instance as text. input_free follows. */
fitcl_status problem_read_instance(problem *self, size_t state_size, input_file *file,
                                   fitcl_error *error);

/*
 * An evaluator for a fitness function of cl/problems. That gets the macro REAL, which is float or
 * double, and FIT_COLUMNS if it has several objectives.
 */
fitcl_evaluator *problem_compile(const problem *self, const fitcl_options *options,
                                 const char *source, fitcl_data_sets data, fitcl_error *error);

/*
 * The group size for a kernel's GPU form that has about `useful` work-items to keep busy: a power
 * of two from 32 on. 0 where the device runs the CPU form.
 */
size_t problem_group_size(const fitcl_target *target, size_t useful);

/*
 * A group of `group` work-items for every `individuals`. The CPU form, where `group` is 0, has one
 * work-item in it: PoCL would give each of several a copy of the `private_bytes` of arrays.
 */
fitcl_work problem_work(size_t group, size_t individuals, size_t private_bytes);

#endif
