/* Two sub-devices of one core each, the second of which does every individual's work four times. */
#include "engine.h"

#include <stdio.h>

enum { COUNT = 32768, GENES = 64, FAST_ROUNDS = 16, CONTENDERS = 4 };

/* On Intel's runtime a queue does not keep its context alive. */
static bool open_queues(cl_context contexts[2], cl_command_queue queues[2])
{
    const cl_device_partition_property two_cores[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1,
                                                      CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_device_id cores[2];
    if (clCreateSubDevices(bare_device(), two_cores, 2, cores, NULL) != CL_SUCCESS)
        return false;
    for (int i = 0; i < 2; i++) {
        cl_int code;
        cl_context context = clCreateContext(NULL, 1, &cores[i], NULL, NULL, &code);
        bare_require(code, "clCreateContext");
        queues[i] = clCreateCommandQueue(context, cores[i], CL_QUEUE_PROFILING_ENABLE, &code);
        bare_require(code, "clCreateCommandQueue");
        contexts[i] = context;
    }
    return true;
}

void bench_balance(void)
{
    printf("balance: two one-core devices, one four times slower\n");
    cl_command_queue queues[2];
    cl_context contexts[2];
    if (!open_queues(contexts, queues)) {
        printf("  skipped: the device has no sub-devices\n");
        return;
    }
    fitcl_error error;
    fitcl_devices *devices = fitcl_devices_from_queues(queues, 2, &error);
    bench_require(devices, &error);
    clReleaseContext(contexts[0]);
    clReleaseContext(contexts[1]);

    static const int rounds[] = {FAST_ROUNDS, 4 * FAST_ROUNDS};
    const char *names[CONTENDERS] = {"fast device alone", "slow device alone", "equal split",
                                     "by measured speed"};
    const double *weights[CONTENDERS] = {(double[]){1, 0}, (double[]){0, 1}, (double[]){1, 1},
                                         NULL};
    workload made[CONTENDERS];
    bench_contender contenders[CONTENDERS];
    for (int i = 0; i < CONTENDERS; i++) {
        made[i] = workload_make(COUNT, GENES);
        made[i].evaluator = squares_evaluator(
            FITCL_OPTIONS(.devices = devices, .weights = weights[i]), GENES, rounds);
        contenders[i] = (bench_contender){.name = names[i], .run = workload_run, .user = &made[i]};
    }
    bench_race(contenders, CONTENDERS, 9);
    double sum_of_rates = 1 / contenders[0].seconds + 1 / contenders[1].seconds;
    bench_report_ratio("equal split over the sum of the rates",
                       1 / contenders[2].seconds / sum_of_rates, 0);
    bench_report_ratio("measured split over the sum of the rates",
                       1 / contenders[3].seconds / sum_of_rates, 0.9);
    for (int i = 0; i < CONTENDERS; i++) {
        workload_check(&made[i]);
        workload_free(&made[i]);
    }
    fitcl_devices_destroy(devices);
    clReleaseCommandQueue(queues[0]);
    clReleaseCommandQueue(queues[1]);
}
