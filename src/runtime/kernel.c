/* Kernels and their launches. */
#include "plan/registers.h"
#include "runtime/device.h"
#include "runtime/program.h"

#include <string.h>

static fitcl_status fail_missing(const fitcl_program *program, const char *name, fitcl_error *error)
{
    char names[512] = "";
    if (clGetProgramInfo(program->handle, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL))
        names[0] = '\0';
    return fitcl_fail(error, FITCL_ERROR_SIGNATURE, "the source has no kernel \"%s\"%s%s", name,
                      *names ? "; it has " : "; a kernel starts with `kernel void`", names);
}

static void find_parameters(fitcl_kernel *kernel, const fitcl_program *program)
{
    const fitcl_parameter *all = (const void *)program->parameters.data;
    for (size_t i = 0; i < program->parameters.length / sizeof *all; i++) {
        if (strcmp(all[i].kernel, kernel->name) != 0)
            continue;
        if (!kernel->parameter_count++)
            kernel->parameters = &all[i];
    }
}

static fitcl_status ask(const fitcl_kernel *kernel, const fitcl_queue *queue,
                        cl_kernel_work_group_info what, size_t size, void *value,
                        fitcl_error *error)
{
    return fitcl_check_call(
        clGetKernelWorkGroupInfo(kernel->handle, queue->id, what, size, value, NULL),
        "clGetKernelWorkGroupInfo", error);
}

fitcl_status fitcl_kernel_local_bytes(const fitcl_kernel *kernel, const fitcl_queue *queue,
                                      size_t *bytes, fitcl_error *error)
{
    cl_ulong used = 0;
    fitcl_status status = ask(kernel, queue, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, error);
    *bytes = (size_t)used;
    return status;
}

static fitcl_status read_limits(fitcl_kernel *kernel, const fitcl_queue *queue, fitcl_error *error)
{
    fitcl_kernel_info *info = &kernel->info;
    size_t required[3] = {0};
    fitcl_status status = ask(kernel, queue, CL_KERNEL_WORK_GROUP_SIZE, sizeof info->max_group_size,
                              &info->max_group_size, error);
    if (!status)
        status = ask(kernel, queue, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                     sizeof info->group_multiple, &info->group_multiple, error);
    if (!status)
        status =
            ask(kernel, queue, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, error);
    if (!status)
        status = fitcl_kernel_local_bytes(kernel, queue, &info->local_bytes, error);
    bool unsure =
        required[0] * required[1] * required[2] == 1 && queue->quirks.invents_required_group;
    if (required[0] && !unsure) {
        info->required_group.rank = required[2] > 1 ? 3 : required[1] > 1 ? 2 : 1;
        memcpy(info->required_group.size, required, sizeof required);
    }
    return status;
}

fitcl_status fitcl_kernel_open(fitcl_kernel *kernel, fitcl_queue *queue,
                               const fitcl_program *program, const char *name, fitcl_error *error)
{
    *kernel = (fitcl_kernel){.info.struct_size = sizeof kernel->info};
    fitcl_copy_string(kernel->name, sizeof kernel->name, name);
    cl_int code;
    kernel->handle = clCreateKernel(program->handle, name, &code);
    /* The second is Rusticl's answer where the source has no kernel at all. */
    if (code == CL_INVALID_KERNEL_NAME || code == CL_INVALID_PROGRAM_EXECUTABLE)
        return fail_missing(program, name, error);
    fitcl_status status = fitcl_check_call(code, "clCreateKernel", error);
    if (!status)
        status = read_limits(kernel, queue, error);
    if (status) {
        fitcl_kernel_close(kernel);
        return status;
    }
    find_parameters(kernel, program);
    if (queue->info.capability && program->log.length)
        kernel->info.registers = fitcl_registers_from_log(program->log.data, name);
    return FITCL_OK;
}

void fitcl_kernel_close(fitcl_kernel *kernel)
{
    if (kernel->handle)
        clReleaseKernel(kernel->handle);
    kernel->handle = NULL;
}

fitcl_status fitcl_kernel_set(const fitcl_kernel *kernel, unsigned index, size_t bytes,
                              const void *value, fitcl_error *error)
{
    fitcl_status status = fitcl_check_call(clSetKernelArg(kernel->handle, index, bytes, value),
                                           "clSetKernelArg", error);
    if (status && error)
        error->argument = (int)index;
    return status;
}

fitcl_status fitcl_kernel_set_memory(const fitcl_kernel *kernel, unsigned index,
                                     fitcl_memory memory, fitcl_error *error)
{
    if (!memory.host)
        return fitcl_kernel_set(kernel, index, sizeof memory.buffer, &memory.buffer, error);
    return fitcl_check_call(clSetKernelArgSVMPointer(kernel->handle, index, memory.host),
                            "clSetKernelArgSVMPointer", error);
}

fitcl_status fitcl_kernel_launch(const fitcl_kernel *kernel, fitcl_queue *queue,
                                 const fitcl_launch *launch, cl_event *event, fitcl_error *error)
{
    fitcl_thread_runs_kernel = true;
    cl_int code = clEnqueueNDRangeKernel(queue->current, kernel->handle, launch->global.rank, NULL,
                                         launch->global.size, launch->group.size, 0, NULL, event);
    fitcl_thread_runs_kernel = false;
    return fitcl_check_call(code, "clEnqueueNDRangeKernel", error);
}
