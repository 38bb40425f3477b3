/*
 * Where one operand is shared, the individuals' matrices are stacked into one plain product: below
 * each other if they are on the left, side by side if on the right. Otherwise they form a batch.
 * Every element is the same sum in the same order wherever it lies, so splits change no bits.
 */
#include "primitives/product/passes.h"

#include "base/checked.h"
#include "primitives/product/blas.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LEFT = FITCL_PRODUCT_LEFT,
    RIGHT = FITCL_PRODUCT_RIGHT,
    RESULT = FITCL_PRODUCT_RESULT,
    MATRICES = FITCL_PRODUCT_MATRICES,

    MOST_BLOCK_ELEMENTS = INT_MAX,     /* CLBlast indexes with int */
    MOST_INDIVIDUALS_PER_PASS = 32768, /* a batch is the third dimension of a GPU's grid */
    PANEL_BYTES = 512 << 10,           /* of the right matrix: stays in a core's second cache */
    LEAST_PANEL_WORK = 1 << 25,        /* multiplications that are worth three launches */

    CPU_PATCH_LINES = 16,
    CPU_PATCH_WIDTH = 256,
    GPU_PATCH = 32,
    GPU_GROUP_LINES = 8,
};

typedef struct product_step {
    fitcl_product_shape shape;
    size_t individuals_per_pass;
    fitcl_blas blas;
    fitcl_program *program;
    fitcl_kernel pack, unpack;
} product_step;

/* One axis of a packed block: see repack.cl, which takes it as a ulong8. */
typedef struct block_axis {
    cl_ulong first;           /* the position at which the block starts */
    cl_ulong period, periods; /* positions per individual, and individuals */
    cl_ulong size;            /* positions of a period that are not padding */
    cl_ulong step, jump;      /* elements of the loose matrix per position, and per period */
    cl_ulong base;
    cl_ulong length; /* positions in the block */
} block_axis;

static bool is_batch(const fitcl_product_shape *shape)
{
    return shape->left.individual_step && shape->right.individual_step;
}

/* The padded products of `count` individuals, without their buffers. */
static fitcl_blas_call call_for(const fitcl_product_shape *shape, fitcl_blas_layout layout,
                                size_t count)
{
    size_t rows = fitcl_saturating_multiply(shape->rows, shape->right.individual_step ? 1 : count);
    size_t columns =
        fitcl_saturating_multiply(shape->columns, shape->left.individual_step ? 1 : count);
    return (fitcl_blas_call){.rows = fitcl_round_up(rows, layout.tile),
                             .inner = fitcl_round_up(shape->inner, layout.inner_tile),
                             .columns = fitcl_round_up(columns, layout.tile),
                             .batches = is_batch(shape) ? count : 1};
}

static size_t block_elements(const fitcl_blas_call *call, int matrix)
{
    size_t height = matrix == RIGHT ? call->inner : call->rows;
    size_t width = matrix == LEFT ? call->inner : call->columns;
    return fitcl_saturating_multiply(fitcl_saturating_multiply(height, width), call->batches);
}

/* Enough for call_for(count), whatever the count. */
static fitcl_size block_size(const fitcl_product_shape *shape, fitcl_blas_layout layout, int matrix)
{
    fitcl_blas_call one = call_for(shape, layout, 1), stacked = one, padding = one;
    if (is_batch(shape))
        return (fitcl_size){.per_individual = block_elements(&one, matrix)};
    bool stacks_rows = shape->left.individual_step;
    if (matrix == (stacks_rows ? RIGHT : LEFT))
        return (fitcl_size){.fixed = block_elements(&one, matrix)};
    if (stacks_rows)
        stacked.rows = shape->rows, padding.rows = layout.tile;
    else
        stacked.columns = shape->columns, padding.columns = layout.tile;
    return (fitcl_size){.fixed = block_elements(&padding, matrix),
                        .per_individual = block_elements(&stacked, matrix)};
}

/* 0 when not even one individual's blocks can be indexed. */
static size_t individuals_per_pass(const fitcl_product_shape *shape, fitcl_blas_layout layout)
{
    size_t most = MOST_INDIVIDUALS_PER_PASS;
    for (int matrix = 0; matrix < MATRICES; matrix++) {
        fitcl_size size = block_size(shape, layout, matrix);
        if (size.fixed > MOST_BLOCK_ELEMENTS)
            return 0;
        if (size.per_individual)
            most = fitcl_min(most, (MOST_BLOCK_ELEMENTS - size.fixed) / size.per_individual);
    }
    return most;
}

/* CLBlast's kernel does no blocking for caches, so a CPU takes the columns a panel at a time. */
static size_t panel_columns(const product_step *step, const fitcl_queue *queue,
                            const fitcl_blas_call *call)
{
    if (queue->info.type != FITCL_DEVICE_CPU)
        return call->columns;
    size_t cached = PANEL_BYTES / fitcl_type_bytes(step->shape.type, call->inner);
    size_t worthwhile = LEAST_PANEL_WORK / block_elements(call, LEFT);
    size_t tile = step->blas.layout.tile;
    return fitcl_max(fitcl_max(cached, worthwhile) / tile, 1) * tile;
}

static fitcl_status repack(fitcl_kernel *kernel, fitcl_queue *queue, fitcl_memory loose,
                           fitcl_memory block, block_axis across, block_axis down,
                           fitcl_error *error)
{
    cl_uint width = (cl_uint)across.length, lines = (cl_uint)down.length;
    const fitcl_memory memories[] = {loose, block};
    const void *values[] = {&across, &down, &width, &lines};
    const size_t sizes[] = {sizeof across, sizeof down, sizeof width, sizeof lines};
    fitcl_status status = FITCL_OK;
    unsigned index = 0;
    for (size_t i = 0; i < FITCL_COUNT_OF(memories) && !status; i++)
        status = fitcl_kernel_set_memory(kernel, index++, memories[i], error);
    for (size_t i = 0; i < FITCL_COUNT_OF(values) && !status; i++)
        status = fitcl_kernel_set(kernel, index++, sizes[i], values[i], error);
    if (status)
        return status;
    fitcl_launch launch = {
        {2, {fitcl_divide_up(width, CPU_PATCH_WIDTH), fitcl_divide_up(lines, CPU_PATCH_LINES), 1}},
        {2, {1, 1, 1}}};
    if (queue->info.gpu_variant) {
        size_t height = fitcl_min(GPU_GROUP_LINES, kernel->info.max_group_size / GPU_PATCH);
        launch = (fitcl_launch){
            {2, {fitcl_round_up(width, GPU_PATCH), fitcl_divide_up(lines, GPU_PATCH) * height, 1}},
            {2, {GPU_PATCH, height, 1}}};
    }
    return fitcl_kernel_launch(kernel, queue, &launch, NULL, error);
}

/* Some individuals of a slice, and the buffers of the step's arguments. */
typedef struct product_pass {
    size_t first, count;
    const fitcl_memory *buffers;
    fitcl_blas_call call;
    size_t first_column; /* of the panel, whose width is call.columns */
} product_pass;

static block_axis plain_axis(size_t size, size_t step, size_t length)
{
    return (block_axis){
        .period = UINT32_MAX, .periods = 1, .size = size, .step = step, .length = length};
}

/* Repeats `axis` for each individual: stacked without gaps, or padded as in a batch. */
static void repeat_axis(block_axis *axis, const product_pass *pass, size_t jump, bool padded)
{
    axis->period = padded ? axis->length : axis->size;
    axis->periods = pass->count;
    axis->jump = jump;
    axis->base = pass->first * jump;
    if (padded)
        axis->length *= pass->count;
}

static fitcl_status move_matrix(product_step *step, fitcl_queue *queue, const product_pass *pass,
                                int matrix, fitcl_error *error)
{
    const fitcl_product_shape *shape = &step->shape;
    const fitcl_blas_call *call = &pass->call;
    const fitcl_operand result = {0, shape->rows * shape->columns, shape->columns, 1};
    fitcl_operand loose = matrix == LEFT ? shape->left : matrix == RIGHT ? shape->right : result;
    block_axis rows = matrix == RIGHT ? plain_axis(shape->inner, loose.row_step, call->inner)
                                      : plain_axis(shape->rows, loose.row_step, call->rows);
    block_axis columns = matrix == LEFT
                             ? plain_axis(shape->inner, loose.column_step, call->inner)
                             : plain_axis(shape->columns, loose.column_step, call->columns);
    columns.first = matrix == LEFT ? 0 : pass->first_column;

    bool turned = matrix == LEFT && step->blas.layout.left_transposed;
    block_axis *across = turned ? &rows : &columns, *down = turned ? &columns : &rows;
    if (is_batch(shape))
        repeat_axis(down, pass, loose.individual_step, true);
    else if (loose.individual_step)
        repeat_axis(shape->left.individual_step ? &rows : &columns, pass, loose.individual_step,
                    false);
    down->base += loose.offset;
    return repack(matrix == RESULT ? &step->unpack : &step->pack, queue, pass->buffers[matrix],
                  pass->buffers[MATRICES + matrix], *across, *down, error);
}

static fitcl_status run_pass(product_step *step, fitcl_queue *queue, product_pass pass,
                             fitcl_error *error)
{
    pass.call = call_for(&step->shape, step->blas.layout, pass.count);
    pass.call.left = pass.buffers[MATRICES + LEFT].buffer;
    pass.call.right = pass.buffers[MATRICES + RIGHT].buffer;
    pass.call.product = pass.buffers[MATRICES + RESULT].buffer;
    size_t columns = pass.call.columns, panel = panel_columns(step, queue, &pass.call);
    fitcl_status status = move_matrix(step, queue, &pass, LEFT, error);
    for (; !status && pass.first_column < columns; pass.first_column += panel) {
        pass.call.columns = fitcl_min(panel, columns - pass.first_column);
        status = move_matrix(step, queue, &pass, RIGHT, error);
        if (!status)
            status = fitcl_blas_multiply(&step->blas, queue, &pass.call, error);
        if (!status)
            status = move_matrix(step, queue, &pass, RESULT, error);
    }
    return status;
}

static fitcl_status enqueue(void *state, fitcl_queue *queue, const fitcl_slice *slice,
                            const fitcl_memory *buffers, fitcl_error *error)
{
    product_step *step = state;
    fitcl_status status = FITCL_OK;
    fitcl_blas_begin(queue);
    for (size_t first = 0; !status && first < slice->count; first += step->individuals_per_pass) {
        size_t count = fitcl_min(step->individuals_per_pass, slice->count - first);
        status = run_pass(
            step, queue, (product_pass){.first = first, .count = count, .buffers = buffers}, error);
    }
    return fitcl_blas_end(queue, status, error);
}

static void release(void *state)
{
    product_step *step = state;
    fitcl_kernel_close(&step->pack);
    fitcl_kernel_close(&step->unpack);
    fitcl_program_destroy(step->program);
    fitcl_blas_close(&step->blas);
    free(step);
}

static fitcl_status build(product_step *step, fitcl_queue *queue, fitcl_error *error)
{
    bool is_double = step->shape.type == FITCL_F64;
    const fitcl_stage stage = {
        .source = "#include <fitcl/repack.cl>\n",
        .defines = FITCL_DEFINES(
            {"REAL", .text = is_double ? "double" : "float"},
            {"REAL8", .text = is_double ? "double8" : "float8"},
            {"PATCH_LINES", .value = CPU_PATCH_LINES},
            {"PATCH_WIDTH", .value = queue->info.gpu_variant ? GPU_PATCH : CPU_PATCH_WIDTH})};
    fitcl_status status = fitcl_blas_open(&step->blas, queue, step->shape.type, error);
    if (!status)
        status = fitcl_program_build(queue, &stage, NULL, &step->program, error);
    if (!status)
        status = fitcl_kernel_open(&step->pack, queue, step->program, "pack", error);
    if (!status)
        status = fitcl_kernel_open(&step->unpack, queue, step->program, "unpack", error);
    return status;
}

/* The three matrices, then a block for each. */
static fitcl_status add_native(fitcl_target *target, product_step *step,
                               const fitcl_argument *matrices, fitcl_error *error)
{
    static const char *const BLOCKS[] = {"left_block", "right_block", "product_block"};
    const fitcl_argument *result = &matrices[RESULT];
    char names[MATRICES][FITCL_NAME_BYTES];
    fitcl_argument arguments[2 * MATRICES];
    for (int matrix = 0; matrix < MATRICES; matrix++) {
        snprintf(names[matrix], sizeof names[matrix], "%s_of_%s", BLOCKS[matrix],
                 result->buffer ? result->buffer : result->name);
        arguments[matrix] = matrices[matrix];
        arguments[MATRICES + matrix] =
            (fitcl_argument){.name = names[matrix],
                             .kind = FITCL_SCRATCH,
                             .type = step->shape.type,
                             .size = block_size(&step->shape, step->blas.layout, matrix)};
    }
    const fitcl_native_step native = {.name = "product",
                                      .arguments = FITCL_LIST(arguments, 2 * MATRICES),
                                      .enqueue = enqueue,
                                      .state = step,
                                      .release = release};
    return fitcl_target_add_native(target, &native, error);
}

fitcl_status fitcl_product_add_step(fitcl_target *target, const fitcl_product_shape *shape,
                                    const fitcl_argument *matrices, fitcl_error *error)
{
    fitcl_queue *queue = fitcl_target_queue(target);
    size_t per_pass = individuals_per_pass(shape, fitcl_blas_layout_for(queue, shape->type));
    if (per_pass == 0)
        return fitcl_fail(error, FITCL_ERROR_LIMIT,
                          "%zu x %zu times %zu x %zu is too large: each matrix, padded to whole "
                          "tiles, must have fewer than 2^31 elements",
                          shape->rows, shape->inner, shape->inner, shape->columns);
    product_step *step = calloc(1, sizeof *step);
    if (!step)
        return fitcl_fail_memory(error);
    step->shape = *shape;
    step->individuals_per_pass = per_pass;
    fitcl_status status = build(step, queue, error);
    if (!status)
        return add_native(target, step, matrices, error);
    release(step);
    return status;
}
