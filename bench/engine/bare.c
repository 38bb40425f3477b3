/* The least that an OpenCL program can do to score a population. */
#include "engine.h"

#include "engine.cl.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_BINARY = 16 << 20 };

void bare_require(cl_int code, const char *call)
{
    fitcl_error error;
    bench_require(code == CL_SUCCESS || !fitcl_fail_opencl(&error, code, call), &error);
}

cl_device_id bare_device(void)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    cl_device_id device = NULL;
    bare_require(clGetPlatformIDs(16, platforms, &count), "clGetPlatformIDs");
    for (cl_uint i = 0; i < count && i < 16; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS)
            return device;
    bare_require(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL),
                 "clGetDeviceIDs");
    return device;
}

static void save_binary(cl_program program, const char *path)
{
    size_t size = 0;
    bare_require(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL),
                 "clGetProgramInfo");
    unsigned char *binary = bench_allocate(size, 1);
    bare_require(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL),
                 "clGetProgramInfo");
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(binary, 1, size, file) != size || fclose(file)) {
        perror(path);
        exit(1);
    }
    free(binary);
}

static cl_program build(cl_context context, cl_device_id device, size_t genes,
                        const char *binary_path)
{
    cl_int code;
    cl_program program;
    FILE *file = binary_path ? fopen(binary_path, "rb") : NULL;
    if (file) {
        static unsigned char binary[LARGEST_BINARY];
        size_t size = fread(binary, 1, sizeof binary, file);
        fclose(file);
        program = clCreateProgramWithBinary(context, 1, &device, &size,
                                            (const unsigned char *[]){binary}, NULL, &code);
    } else {
        program = clCreateProgramWithSource(context, 1, (const char *[]){engine_cl}, NULL, &code);
    }
    bare_require(code, "clCreateProgram");
    char options[64];
    snprintf(options, sizeof options, "-DROUNDS=1 -DFIT_GENES=%zu", genes);
    bare_require(clBuildProgram(program, 1, &device, options, NULL, NULL), "clBuildProgram");
    if (binary_path && !file)
        save_binary(program, binary_path);
    return program;
}

bare bare_open(workload *made, size_t group, const char *binary_path)
{
    cl_device_id device = bare_device();
    cl_int code;
    bare opened = {.context = clCreateContext(NULL, 1, &device, NULL, NULL, &code),
                   .group = group,
                   .made = made};
    bare_require(code, "clCreateContext");
    opened.queue = clCreateCommandQueue(opened.context, device, 0, NULL);
    opened.program = build(opened.context, device, made->genes, binary_path);
    opened.kernel = clCreateKernel(opened.program, "squares", NULL);
    opened.genomes = clCreateBuffer(opened.context, CL_MEM_COPY_HOST_PTR,
                                    made->count * made->genes * sizeof(float), made->genomes, NULL);
    opened.scores =
        clCreateBuffer(opened.context, CL_MEM_WRITE_ONLY, made->count * sizeof(float), NULL, NULL);
    bare_require(clSetKernelArg(opened.kernel, 0, sizeof(cl_mem), &opened.genomes),
                 "clSetKernelArg");
    bare_require(
        clSetKernelArg(opened.kernel, 1, sizeof(cl_uint), &(cl_uint){(cl_uint)made->count}),
        "clSetKernelArg");
    bare_require(clSetKernelArg(opened.kernel, 2, sizeof(cl_mem), &opened.scores),
                 "clSetKernelArg");
    return opened;
}

void bare_run(void *user)
{
    const bare *opened = user;
    const workload *made = opened->made;
    bare_require(clEnqueueNDRangeKernel(opened->queue, opened->kernel, 1, NULL, &made->count,
                                        &opened->group, 0, NULL, NULL),
                 "clEnqueueNDRangeKernel");
    bare_require(clEnqueueReadBuffer(opened->queue, opened->scores, CL_TRUE, 0,
                                     made->count * sizeof(float), made->scores, 0, NULL, NULL),
                 "clEnqueueReadBuffer");
}

void bare_close(bare *opened)
{
    clReleaseMemObject(opened->genomes);
    clReleaseMemObject(opened->scores);
    clReleaseKernel(opened->kernel);
    clReleaseProgram(opened->program);
    clReleaseCommandQueue(opened->queue);
    clReleaseContext(opened->context);
}
