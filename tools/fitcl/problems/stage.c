#include "problems/stage.h"

#include <stdlib.h>

/* Two sizes only, so that few programs serve all instances. */
enum { SMALL_GROUP = 32, LARGE_GROUP = 128 };

fitcl_status problem_read_instance(problem *self, size_t state_size, input_file *file,
                                   fitcl_error *error)
{
    *file = (input_file){0};
    self->state = calloc(1, state_size);
    if (!self->state)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of memory");
    return input_read_text(file, self->request.instance, error);
}

fitcl_evaluator *problem_compile(const problem *self, const fitcl_options *options,
                                 const char *source, fitcl_data_sets data, fitcl_error *error)
{
    const fitcl_define defines[] = {{"REAL", .text = fitcl_type_kernel_name(self->gene_type)},
                                    {"FIT_COLUMNS", .value = (int64_t)self->objectives}};
    return fitcl_evaluator_from_function(
        options,
        FITCL_FUNCTION(.source = source, .path = self->kind->name, .genes = self->genes,
                       .defines = FITCL_LIST(defines, self->objectives > 1 ? 2 : 1), .data = data),
        error);
}

size_t problem_group_size(const fitcl_target *target, size_t useful)
{
    const fitcl_device_info *device = fitcl_target_device(target);
    if (!device->gpu_variant)
        return 0;
    return useful >= LARGE_GROUP && device->max_group_size >= LARGE_GROUP ? LARGE_GROUP
                                                                          : SMALL_GROUP;
}

fitcl_work problem_work(size_t group, size_t individuals, size_t private_bytes)
{
    return *FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL, .individuals_per_unit = individuals,
                       .group = {1, {group ? group : 1, 1, 1}},
                       .private_bytes = group ? 0 : private_bytes);
}
