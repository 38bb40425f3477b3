#include "trial.h"

trial_disguise disguise;

const fitcl_device_info *__real_fitcl_target_device(const fitcl_target *target);
const fitcl_device_info *__wrap_fitcl_target_device(const fitcl_target *target);

const fitcl_device_info *__wrap_fitcl_target_device(const fitcl_target *target)
{
    static _Thread_local fitcl_device_info device;
    if (!disguise.no_fp64 && !disguise.float_lanes)
        return __real_fitcl_target_device(target);
    device = *__real_fitcl_target_device(target);
    device.fp64 = device.fp64 && !disguise.no_fp64;
    if (disguise.float_lanes)
        device.float_lanes = disguise.float_lanes;
    return &device;
}

static void keep_note(const char *message, void *user)
{
    trial *self = user;
    size_t used = strlen(self->notes);
    snprintf(self->notes + used, sizeof self->notes - used, "%s\n", message);
}

void trial_open(trial *self, problem_request request)
{
    *self = (trial){0};
    request.note = keep_note;
    request.user = self;
    fitcl_error error;
    assert_ok(!problem_open(&self->problem, &request, &error), error);
}

void trial_start(trial *self, size_t genes, fitcl_type precision, const fitcl_options *options)
{
    fitcl_error error;
    assert_ok(!problem_shape(&self->problem, genes, precision, &error), error);
    self->evaluator = problem_evaluator(&self->problem, options, &error);
    assert_ok(self->evaluator, error);
}

void *trial_score(trial *self, const void *genomes, size_t count, size_t stride)
{
    const fitcl_statistics *shape = fitcl_evaluator_statistics(self->evaluator);
    void *scores =
        test_poisoned(count, fitcl_type_bytes(shape->fitness_type, shape->fitness_columns));
    fitcl_error error;
    assert_ok(!fitcl_evaluate(self->evaluator,
                              FITCL_BATCH(.genomes = genomes, .count = count, .fitness = scores,
                                          .stride = stride),
                              &error),
              error);
    return scores;
}

void trial_close(trial *self)
{
    fitcl_evaluator_destroy(self->evaluator);
    problem_close(&self->problem);
}

FILE *trial_create_file(const char **path)
{
    *path = test_temporary("instance");
    FILE *file = fopen(*path, "w");
    ck_assert_ptr_nonnull(file);
    return file;
}
