/*
 * The product stage against CLBlast as it comes. Its parameters are process-wide, so the stock
 * library takes its turns in a child process, from device buffer to device buffer. The stage's time
 * includes packing and the way from and to the host. Both outputs are checked against OpenBLAS.
 */
#include "learning.h"

#include <cblas.h>
#include <clblast_c.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* Square matrices: one of 1024, or a batch of 64 of 128. Both have this many elements. */
enum { ELEMENTS = 1024 * 1024, PLAIN_SIDE = 1024, BATCHED_SIDE = 128, BATCHES = 64 };

typedef struct matrices {
    bool batched;
    size_t side, batches;
    float *left, *right, *product;
} matrices;

static matrices make_matrices(bool batched)
{
    return (matrices){batched,
                      batched ? BATCHED_SIDE : PLAIN_SIDE,
                      batched ? BATCHES : 1,
                      random_floats(ELEMENTS, 1, 1),
                      random_floats(ELEMENTS, 1, 2),
                      bench_allocate(ELEMENTS, sizeof(float))};
}

static void free_matrices(matrices *self)
{
    free(self->left);
    free(self->right);
    free(self->product);
}

static void run_openblas(void *user)
{
    matrices *self = user;
    int side = (int)self->side;
    for (size_t first = 0; first < ELEMENTS; first += self->side * self->side)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1,
                    self->left + first, side, self->right + first, side, 0, self->product + first,
                    side);
}

static void check_product(const float *product, const matrices *expected, const char *what)
{
    for (size_t i = 0; i < ELEMENTS; i++)
        require_agreement(fabsf(product[i] - expected->product[i]) < 1e-3F, what);
}

/* ---- The child: each byte asks for one product, and is answered when that is done. ---- */

enum { PLAIN = 'p', BATCHED = 'b', READ_BACK = 'r' };
static int stock_channel;

static void multiply_stock(cl_command_queue queue, const cl_mem *buffers, bool batched)
{
    size_t side = batched ? BATCHED_SIDE : PLAIN_SIDE, stride = side * side;
    CLBlastStatusCode status =
        batched ? CLBlastSgemmStridedBatched(CLBlastLayoutRowMajor, CLBlastTransposeNo,
                                             CLBlastTransposeNo, side, side, side, 1, buffers[0], 0,
                                             side, stride, buffers[1], 0, side, stride, 0,
                                             buffers[2], 0, side, stride, BATCHES, &queue, NULL)
                : CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, side,
                               side, side, 1, buffers[0], 0, side, buffers[1], 0, side, 0,
                               buffers[2], 0, side, &queue, NULL);
    require_agreement(!status && !clFinish(queue), "stock CLBlast");
}

/* The device that fitcl puts first. */
static cl_command_queue open_queue(cl_context *context)
{
    enum { MOST = 16 };
    fitcl_error error;
    fitcl_devices *found = fitcl_devices_find(NULL, &error);
    bench_require(found != NULL, &error);
    size_t wanted = fitcl_devices_info(found, 0)->index;
    cl_platform_id platforms[MOST];
    cl_device_id devices[MOST * MOST];
    cl_uint platform_count = 0, total = 0;
    clGetPlatformIDs(MOST, platforms, &platform_count);
    for (cl_uint i = 0, count; i < platform_count && i < MOST; i++)
        if (!clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST, devices + total, &count))
            total += count < MOST ? count : MOST;
    require_agreement(wanted < total, "the list of devices");
    *context = clCreateContext(NULL, 1, &devices[wanted], NULL, NULL, NULL);
    return clCreateCommandQueue(*context, devices[wanted], 0, NULL);
}

static void serve(int channel)
{
    char request;
    if (read(channel, &request, 1) != 1)
        return;
    matrices data = make_matrices(false);
    cl_context context;
    cl_command_queue queue = open_queue(&context);
    float *host[] = {data.left, data.right, data.product};
    cl_mem buffers[3];
    for (int i = 0; i < 3; i++)
        buffers[i] =
            clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, ELEMENTS * sizeof(float), host[i], NULL);
    for (ssize_t got = 1; got == 1; got = read(channel, &request, 1)) {
        size_t bytes = request == READ_BACK ? ELEMENTS * sizeof(float) : 1;
        if (request == READ_BACK)
            clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, bytes, data.product, 0, NULL, NULL);
        else
            multiply_stock(queue, buffers, request == BATCHED);
        send(channel, data.product, bytes, 0);
    }
    free_matrices(&data);
}

void start_stock_clblast(void)
{
    int ends[2];
    fflush(stdout);
    pid_t child = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) ? -1 : fork();
    if (child < 0) {
        perror("fork");
        exit(1);
    }
    close(ends[child ? 1 : 0]);
    if (child == 0) {
        serve(ends[1]);
        _exit(0);
    }
    stock_channel = ends[0];
}

static void ask_stock(char request, void *answer, size_t bytes)
{
    require_agreement(write(stock_channel, &request, 1) == 1 &&
                          recv(stock_channel, answer, bytes, MSG_WAITALL) == (ssize_t)bytes,
                      "stock CLBlast");
}

static void run_stock(void *user)
{
    char done;
    ask_stock(((const matrices *)user)->batched ? BATCHED : PLAIN, &done, 1);
}

/* ---- The stage. Plain: an individual per row. Batched: an individual per pair of matrices. ----
 */

static evaluation prepare_stage(const matrices *data, float *product)
{
    size_t side = data->side, rows = data->batched ? side : 1;
    fitcl_argument right = FITCL_ARG("right", FITCL_DATA, .type = FITCL_F32, .values = data->right);
    if (data->batched)
        right.kind = FITCL_GENERATION_DATA, right.size.per_individual = side * side;
    else
        right.size.fixed = ELEMENTS;
    const fitcl_stage stage = FITCL_PRODUCT(FITCL_ARGUMENTS(FITCL_ARG("left", FITCL_GENOMES), right,
                                                            FITCL_ARG("product", FITCL_RESULT)),
                                            .rows = rows, .inner = side, .columns = side);
    fitcl_error error;
    fitcl_evaluator *evaluator = fitcl_evaluator_create(
        NULL, FITCL_DESCRIPTOR(.genes = rows * side, .stages = FITCL_LIST(&stage, 1)), &error);
    bench_require(evaluator != NULL, &error);
    return (evaluation){
        evaluator,
        *FITCL_BATCH(.genomes = data->left, .count = ELEMENTS / (rows * side), .fitness = product)};
}

void bench_product(bool batched)
{
    matrices data = make_matrices(batched);
    printf("%s: %zu x %zu^3, float32\n", batched ? "batched" : "product", data.batches, data.side);
    float *product = bench_allocate(ELEMENTS, sizeof *product);
    evaluation stage = prepare_stage(&data, product);
    bench_contender contenders[] = {{.name = "fitcl's product stage", run_evaluation, &stage},
                                    {.name = "CLBlast as it comes", run_stock, &data},
                                    {.name = "OpenBLAS", run_openblas, &data}};
    bench_race(contenders, 3, 7);
    check_product(product, &data, "the product stage");
    ask_stock(READ_BACK, product, ELEMENTS * sizeof *product);
    check_product(product, &data, "stock CLBlast");

    double work = 2e-9 * ELEMENTS * (double)data.side;
    printf("  GFLOP/s: %.1f, %.1f, %.1f\n", work / contenders[0].seconds,
           work / contenders[1].seconds, work / contenders[2].seconds);
    bench_report_ratio("over CLBlast as it comes", contenders[1].seconds / contenders[0].seconds,
                       0);
    bench_report_ratio("over OpenBLAS", contenders[2].seconds / contenders[0].seconds,
                       batched ? 0 : 0.6);
    fitcl_evaluator_destroy(stage.evaluator);
    free(product);
    free_matrices(&data);
}
