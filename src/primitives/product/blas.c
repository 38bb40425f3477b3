#include "primitives/product/blas.h"

#include "base/checked.h"

#include <fitcl/product.h>

/* CLBlast's tuned tiles for GPUs divide these, or else it pads once more by itself. */
enum { GPU_TILE = 128, GPU_INNER_TILE = 32 };
/* On a CPU a work-item keeps this many vectors of sums for each of its rows. */
enum { VECTORS_PER_ROW = 3, SMALLEST_CPU_TILE = 24, SMALLEST_INNER_TILE = 8, INTEL_TILE = 64 };

bool fitcl_product_available(void)
{
    return FITCL_HAVE_CLBLAST;
}

static size_t vector_width(const fitcl_device_info *device, fitcl_type type)
{
    size_t floats = device->float_lanes >= 16 ? 16 : device->float_lanes >= 8 ? 8 : 4;
    return type == FITCL_F64 ? floats / 2 : floats;
}

fitcl_blas_layout fitcl_blas_layout_for(const fitcl_queue *queue, fitcl_type type)
{
    const fitcl_device_info *device = &queue->info;
    if (queue->quirks.vectorises_across_items)
        return (fitcl_blas_layout){INTEL_TILE, SMALLEST_INNER_TILE, true};
    if (device->type != FITCL_DEVICE_CPU)
        return (fitcl_blas_layout){GPU_TILE, GPU_INNER_TILE, true};
    size_t width = vector_width(device, type);
    return (fitcl_blas_layout){fitcl_max(VECTORS_PER_ROW * width, SMALLEST_CPU_TILE),
                               fitcl_max(width, SMALLEST_INNER_TILE), device->gpu_variant};
}

#if FITCL_HAVE_CLBLAST

#include "base/thread.h"
#include "runtime/cache/cache.h"

#include <clblast_c.h>
#include <pthread.h>
#include <stdlib.h>

/* Held for reading around a product, and for writing around a change of CLBlast's state. */
static pthread_rwlock_t clblast_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static fitcl_blas *open_users;

static fitcl_status check(CLBlastStatusCode code, const char *call, fitcl_error *error)
{
    enum { LOWEST_OPENCL_CODE = -999 };
    if (code == CLBlastSuccess)
        return FITCL_OK;
    if ((int)code >= LOWEST_OPENCL_CODE)
        return fitcl_fail_opencl(error, code, call);
    return fitcl_fail(error, FITCL_ERROR_DEVICE, "%s failed with CLBlast's status %d", call, code);
}

typedef struct parameter {
    const char *name;
    size_t value;
} parameter;

static fitcl_status override(cl_device_id device, fitcl_type type, const char *kernel,
                             const parameter *parameters, size_t count, fitcl_error *error)
{
    enum { MOST_PARAMETERS = 16 };
    const char *names[MOST_PARAMETERS];
    size_t values[MOST_PARAMETERS];
    for (size_t i = 0; i < count; i++) {
        names[i] = parameters[i].name;
        values[i] = parameters[i].value;
    }
    CLBlastPrecision precision =
        type == FITCL_F64 ? CLBlastPrecisionDouble : CLBlastPrecisionSingle;
    return check(CLBlastOverrideParameters(device, kernel, precision, count, names, values),
                 "CLBlastOverrideParameters", error);
}

/*
 * Makes CLBlast's second kernel (GEMMK 1) a register tile that streams along the rows of the left
 * matrix. That kernel is only right for square tiles, and its batched form only when KWG is a
 * multiple of VWM: other users of CLBlast in the process depend on both.
 */
static fitcl_status suit_cpu(const fitcl_blas *blas, const fitcl_queue *queue, fitcl_error *error)
{
    size_t width = vector_width(&queue->info, blas->type), tile = blas->layout.tile;
    size_t rows_per_item = queue->info.float_lanes >= 16 ? 8 : 4; /* 32 registers, or 16 */
    size_t across = tile / (VECTORS_PER_ROW * width), down = tile / rows_per_item;
    if (queue->quirks.interleaves_items)
        tile = blas->layout.inner_tile, across = down = 1;
    const parameter tiled[] = {
        {"GEMMK", 1},  {"KREG", 1},       {"KWG", blas->layout.inner_tile},
        {"KWI", 1},    {"MDIMA", across}, {"MDIMC", across},
        {"MWG", tile}, {"NDIMB", down},   {"NDIMC", down},
        {"NWG", tile}, {"SA", 0},         {"SB", 0},
        {"STRM", 0},   {"STRN", 0},       {"VWM", width},
        {"VWN", 1},
    };
    const parameter across_items[FITCL_COUNT_OF(tiled)] = {
        {"GEMMK", 0},        {"KREG", 1},   {"KWG", SMALLEST_INNER_TILE},
        {"KWI", 1},          {"MDIMA", 16}, {"MDIMC", 16},
        {"MWG", INTEL_TILE}, {"NDIMB", 8},  {"NDIMC", 8},
        {"NWG", INTEL_TILE}, {"SA", 0},     {"SB", 0},
        {"STRM", 1},         {"STRN", 0},   {"VWM", 1},
        {"VWN", 1},
    };
    /* PoCL compiles the eight direct kernels although they never run: make them small. */
    const parameter direct[] = {
        {"KWID", 1}, {"MDIMAD", 1}, {"MDIMCD", 1}, {"NDIMBD", 1}, {"NDIMCD", 1},
        {"PADA", 0}, {"PADB", 0},   {"VWMD", 1},   {"VWND", 1},   {"WGD", 1},
    };
    fitcl_status status = override(queue->id, blas->type, "Xgemm",
                                   queue->quirks.vectorises_across_items ? across_items : tiled,
                                   FITCL_COUNT_OF(tiled), error);
    if (status)
        return status;
    return override(queue->id, blas->type, "XgemmDirect", direct, FITCL_COUNT_OF(direct), error);
}

/* A GPU keeps the tiles that CLBlast has tuned for it or for its vendor. */
static fitcl_status set_parameters(const fitcl_blas *blas, const fitcl_queue *queue,
                                   fitcl_error *error)
{
    /* Left alone, CLBlast picks one of two kernels by size, and so by the size of a slice. */
    const parameter one_kernel = {"XGEMM_MIN_INDIRECT_SIZE", 0};
    fitcl_status status = override(queue->id, blas->type, "GemmRoutine", &one_kernel, 1, error);
    if (status || queue->info.type != FITCL_DEVICE_CPU)
        return status;
    return suit_cpu(blas, queue, error);
}

/* Intel's compiler does not vectorise the batched kernel. The left matrices are transposed. */
static fitcl_status multiply_in_turn(const fitcl_blas *blas, fitcl_queue *queue,
                                     const fitcl_blas_call *call, fitcl_error *error)
{
    size_t m = call->columns, n = call->rows, k = call->inner;
    CLBlastStatusCode code = CLBlastSuccess;
    for (size_t i = 0; i < call->batches && code == CLBlastSuccess; i++) {
        if (blas->type == FITCL_F64)
            code = CLBlastDgemm(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeYes, m,
                                n, k, 1, call->right, i * m * k, m, call->left, i * n * k, n, 0,
                                call->product, i * m * n, m, &queue->current, NULL);
        else
            code = CLBlastSgemm(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeYes, m,
                                n, k, 1, call->right, i * m * k, m, call->left, i * n * k, n, 0,
                                call->product, i * m * n, m, &queue->current, NULL);
    }
    return check(code, "CLBlast's gemm", error);
}

/* A plain product is a batch of one: a second routine would be a second long compile. */
fitcl_status fitcl_blas_multiply(const fitcl_blas *blas, fitcl_queue *queue,
                                 const fitcl_blas_call *call, fitcl_error *error)
{
    if (queue->quirks.vectorises_across_items)
        return multiply_in_turn(blas, queue, call, error);
    size_t rows = call->rows, inner = call->inner, columns = call->columns;
    /* A row-major product is the column-major product of the transposes, in reverse order. */
    CLBlastLayout order = CLBlastLayoutRowMajor;
    CLBlastTranspose second_form = CLBlastTransposeNo;
    cl_mem first = call->left, second = call->right;
    size_t m = rows, n = columns, first_stride = inner;
    if (blas->layout.left_transposed) {
        order = CLBlastLayoutColMajor, second_form = CLBlastTransposeYes;
        first = call->right, second = call->left;
        m = columns, n = rows, first_stride = columns;
    }
    if (blas->type == FITCL_F64)
        return check(CLBlastDgemmStridedBatched(order, CLBlastTransposeNo, second_form, m, n, inner,
                                                1, first, 0, first_stride, m * inner, second, 0, n,
                                                n * inner, 0, call->product, 0, columns, m * n,
                                                call->batches, &queue->current, NULL),
                     "CLBlastDgemmStridedBatched", error);
    return check(CLBlastSgemmStridedBatched(order, CLBlastTransposeNo, second_form, m, n, inner, 1,
                                            first, 0, first_stride, m * inner, second, 0, n,
                                            n * inner, 0, call->product, 0, columns, m * n,
                                            call->batches, &queue->current, NULL),
                 "CLBlastSgemmStridedBatched", error);
}

/*
 * PoCL 3 aborts in pocl_release_dlhandle_cache when several devices run one program at varying
 * sizes. CLBlast's program cannot be made to differ per device, so there they take turns.
 */
void fitcl_blas_begin(const fitcl_queue *queue)
{
    if (queue->quirks.aborts_on_shared_programs)
        pthread_rwlock_wrlock(&clblast_lock);
    else
        pthread_rwlock_rdlock(&clblast_lock);
}

fitcl_status fitcl_blas_end(fitcl_queue *queue, fitcl_status status, fitcl_error *error)
{
    fitcl_status finished = queue->quirks.aborts_on_shared_programs
                                ? fitcl_queue_finish(queue, status ? NULL : error)
                                : FITCL_OK;
    pthread_rwlock_unlock(&clblast_lock);
    return status ? status : finished;
}

/* CLBlast compiles at its first call: that is better spent here than in a timed slice. */
static fitcl_status multiply_zeros(const fitcl_blas *blas, fitcl_queue *queue, fitcl_error *error)
{
    size_t tile = blas->layout.tile, bytes = fitcl_type_bytes(blas->type, tile * tile);
    fitcl_blas_call call = {
        .rows = tile, .inner = blas->layout.inner_tile, .columns = tile, .batches = 1};
    void *zeros = calloc(1, bytes);
    if (!zeros)
        return fitcl_fail_memory(error);
    fitcl_status status = fitcl_memory_create(queue, bytes, &call.left, error);
    call.right = call.left;
    if (!status)
        status = fitcl_memory_create(queue, bytes, &call.product, error);
    if (!status)
        status = fitcl_memory_write(queue, call.left, 0, zeros, bytes, NULL, error);
    if (!status) {
        fitcl_blas_begin(queue);
        status = fitcl_blas_end(queue, fitcl_blas_multiply(blas, queue, &call, error), error);
    }
    fitcl_status finished = fitcl_queue_finish(queue, status ? NULL : error);
    fitcl_memory_release(call.left);
    fitcl_memory_release(call.product);
    free(zeros);
    return status ? status : finished;
}

typedef struct first_product {
    const fitcl_blas *blas;
    fitcl_queue *queue;
    fitcl_error *error;
    fitcl_status status;
} first_product;

static void *multiply_first(void *argument)
{
    first_product *call = argument;
    call->status = multiply_zeros(call->blas, call->queue, call->error);
    return NULL;
}

/* The driver caches what CLBlast compiles. A mark in our own cache tells that it has. */
static fitcl_status compile(const fitcl_blas *blas, fitcl_queue *queue, fitcl_error *error)
{
    fitcl_cache_key key = fitcl_cache_key_for(&queue->info);
    fitcl_cache_key_add_string(&key, fitcl_type_name(blas->type));
    fitcl_text mark = {0};
    bool compiled_before = fitcl_cache_load(key, "clblast", &mark);
    fitcl_text_free(&mark);
    if (!compiled_before)
        fitcl_log(&queue->logger, FITCL_LOG_NOTICE,
                  "compiling CLBlast's %s matrix product for %s; the first time this can take "
                  "half a minute",
                  fitcl_type_name(blas->type), queue->info.name);
    first_product call = {blas, queue, error, FITCL_OK};
    fitcl_status status =
        fitcl_call_with_ample_stack(multiply_first, &call) ? call.status : fitcl_fail_memory(error);
    if (!status && !compiled_before)
        fitcl_cache_store(key, "clblast", "1", 1);
    return status;
}

fitcl_status fitcl_blas_open(fitcl_blas *blas, fitcl_queue *queue, fitcl_type type,
                             fitcl_error *error)
{
    pthread_rwlock_wrlock(&clblast_lock);
    *blas = (fitcl_blas){type, fitcl_blas_layout_for(queue, type), queue->context, open_users};
    open_users = blas;
    fitcl_status status = set_parameters(blas, queue, error);
    pthread_rwlock_unlock(&clblast_lock);
    return status ? status : compile(blas, queue, error);
}

/* CLBlast's programs keep their context alive, and it can only drop all of them at once. */
void fitcl_blas_close(fitcl_blas *blas)
{
    if (!blas->context)
        return;
    pthread_rwlock_wrlock(&clblast_lock);
    fitcl_blas **link = &open_users;
    while (*link != blas)
        link = &(*link)->next;
    *link = blas->next;
    bool context_in_use = false;
    for (const fitcl_blas *user = open_users; user; user = user->next)
        context_in_use |= user->context == blas->context;
    if (!context_in_use)
        CLBlastClearCache();
    pthread_rwlock_unlock(&clblast_lock);
    blas->context = NULL;
}

#else

static fitcl_status fail_unsupported(fitcl_error *error)
{
    return fitcl_fail(error, FITCL_ERROR_UNSUPPORTED,
                      "this build of fitcl has no CLBlast: install it and configure fitcl with "
                      "-Dclblast=enabled");
}

fitcl_status fitcl_blas_open(fitcl_blas *blas, fitcl_queue *queue, fitcl_type type,
                             fitcl_error *error)
{
    (void)blas, (void)queue, (void)type;
    return fail_unsupported(error);
}

fitcl_status fitcl_blas_multiply(const fitcl_blas *blas, fitcl_queue *queue,
                                 const fitcl_blas_call *call, fitcl_error *error)
{
    (void)blas, (void)queue, (void)call;
    return fail_unsupported(error);
}

void fitcl_blas_close(fitcl_blas *blas)
{
    (void)blas;
}

void fitcl_blas_begin(const fitcl_queue *queue)
{
    (void)queue;
}

fitcl_status fitcl_blas_end(fitcl_queue *queue, fitcl_status status, fitcl_error *error)
{
    (void)queue, (void)error;
    return status;
}

#endif
