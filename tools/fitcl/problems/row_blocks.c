#include "problems/row_blocks.h"

#include "base/checked.h"
#include "row_blocks.cl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GPU_LANES = 4,
    GPU_GROUP = 64,
    GPU_SEGMENT_BLOCKS = 256,
    CPU_SEGMENT_BLOCKS = 64,
    MOST_SEGMENTS = 16384, /* they are the second dimension of a GPU's grid */
    MOST_ROWS = INT32_MAX,
};

static size_t lanes_for(const fitcl_device_info *device, const row_blocks_request *request)
{
    if (device->gpu_variant)
        return GPU_LANES;
    size_t native = 1;
    size_t wanted = fitcl_min(device->float_lanes, 16) / (request->precision == FITCL_F64 ? 2 : 1);
    while (2 * native <= wanted)
        native *= 2;
    return native * request->cpu_vectors;
}

/* The last row fills the last block, so that padding never takes a slower path than the table. */
static void fill_blocks(row_blocks *self, const row_blocks_request *request, bool column_major)
{
    const problem_samples *samples = request->samples;
    size_t columns = samples->features + 1, run = column_major ? self->padded_rows : self->lanes;
    for (size_t row = 0; row < self->padded_rows; row++) {
        size_t from = fitcl_min(row, samples->rows - 1), to = row / run * run * columns + row % run;
        for (size_t column = 0; column < columns; column++, to += run) {
            double value = column < samples->features
                               ? samples->inputs[from * samples->features + column]
                               : samples->targets[from];
            if (request->precision == FITCL_F64)
                ((double *)self->values)[to] = value;
            else
                ((float *)self->values)[to] = (float)value;
        }
    }
}

static void set_defines(row_blocks *self, const row_blocks_request *request, bool column_major)
{
    const fitcl_define common[] = {
        {"REAL", .text = fitcl_type_kernel_name(request->precision)},
        {"BITS", .value = request->precision == FITCL_F64 ? 64 : 32},
        {"LANES", .value = (int64_t)self->lanes},
        {"GROUP", .value = (int64_t)self->work.group.size[0]},
        {"COLUMN_MAJOR", .value = column_major},
    };
    memcpy(self->defines, common, sizeof common);
    self->define_count = FITCL_COUNT_OF(common);
    for (size_t i = 0; i < request->defines.count && self->define_count < ROW_BLOCKS_MAX_DEFINES;
         i++)
        self->defines[self->define_count++] = request->defines.items[i];
}

static void lay_out(row_blocks *self, const fitcl_device_info *device,
                    const row_blocks_request *request)
{
    size_t rows = request->samples->rows;
    self->lanes = lanes_for(device, request);
    self->padded_rows = fitcl_round_up(rows, self->lanes);
    size_t blocks = self->padded_rows / self->lanes;
    size_t segment_blocks = device->gpu_variant ? GPU_SEGMENT_BLOCKS : CPU_SEGMENT_BLOCKS;
    segment_blocks *= fitcl_divide_up(blocks, segment_blocks * MOST_SEGMENTS);
    self->segments = fitcl_divide_up(blocks, segment_blocks);

    self->table = (fitcl_argument)FITCL_ARG(
        "table", FITCL_DATA, .type = request->precision,
        .size.fixed = fitcl_saturating_multiply(self->padded_rows, request->samples->features + 1));
    self->rows = (fitcl_argument)FITCL_ARG("rows", FITCL_SCALAR, .number = (double)rows);
    self->segment_blocks =
        (fitcl_argument)FITCL_ARG("segment_blocks", FITCL_SCALAR, .number = (double)segment_blocks);
    self->sums =
        (fitcl_argument)FITCL_ARG("segment_sums", FITCL_RESULT, .type = request->precision);
    if (self->segments > 1) {
        self->sums.kind = FITCL_SCRATCH;
        self->sums.size.per_individual = self->segments;
    }
    self->work =
        *FITCL_WORK(.kind = FITCL_WORK_GROUP_PER_INDIVIDUAL, .extent = {2, {1, self->segments, 1}},
                    .group = {2, {device->gpu_variant ? GPU_GROUP : 1, 1, 1}},
                    .workload = FITCL_WORKLOAD_COMPUTE);
}

fitcl_status row_blocks_open(row_blocks *self, const fitcl_target *target,
                             const row_blocks_request *request, fitcl_error *error)
{
    const fitcl_device_info *device = fitcl_target_device(target);
    *self = (row_blocks){0};
    if (request->precision == FITCL_F64 && !device->fp64)
        return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                          "the device has no fp64: give --precision f32");
    if (request->samples->rows > MOST_ROWS)
        return fitcl_fail(error, FITCL_ERROR_LIMIT, "the table has %zu rows; the most is %d",
                          request->samples->rows, MOST_ROWS);
    lay_out(self, device, request);
    bool column_major = request->column_major || device->gpu_variant;
    set_defines(self, request, column_major);

    self->table.values = self->values =
        calloc(self->table.size.fixed, fitcl_type_bytes(request->precision, 1));
    if (asprintf(&self->source, "%s\n%s", row_blocks_cl, request->source) < 0)
        self->source = NULL;
    if (!self->values || !self->source)
        return fitcl_fail(error, FITCL_ERROR_MEMORY, "out of host memory");
    fill_blocks(self, request, column_major);
    return FITCL_OK;
}

fitcl_status row_blocks_build(const row_blocks *self, fitcl_target *target,
                              const fitcl_stage *first, const char *kernel,
                              fitcl_arguments arguments, fitcl_error *error)
{
    const fitcl_argument sum_arguments[] = {
        FITCL_ARG("segment_sums", FITCL_INPUT),
        FITCL_ARG("segments", FITCL_SCALAR, .number = (double)self->segments),
        FITCL_ARG("count", FITCL_COUNT),
        FITCL_ARG("errors", FITCL_RESULT, .type = self->sums.type),
    };
    fitcl_stage stages[3];
    size_t count = 0;
    if (first)
        stages[count++] = *first;
    stages[count++] = (fitcl_stage){.kernel = kernel, .work = &self->work, .arguments = arguments};
    if (self->segments > 1)
        stages[count++] =
            (fitcl_stage){.kernel = "sum_segments",
                          .arguments = FITCL_LIST(sum_arguments, FITCL_COUNT_OF(sum_arguments))};
    for (fitcl_stage *stage = stages; stage < stages + count; stage++) {
        if (!stage->kernel)
            continue;
        stage->source = self->source;
        stage->options = "-w"; /* PoCL would print warnings on the ABI of wide vectors */
        stage->defines = (fitcl_defines)FITCL_LIST(self->defines, self->define_count);
    }
    fitcl_target_explain(target, 1, "vectors run across the rows of the table");
    return fitcl_target_build(target, (fitcl_stages)FITCL_LIST(stages, count), error);
}

void row_blocks_close(row_blocks *self)
{
    free(self->source);
    free(self->values);
}
