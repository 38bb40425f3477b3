/* Preloaded, this stands for a runtime whose compiler crashes. */
#include <CL/cl.h>
#include <sys/mman.h>

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data)
{
    (void)program, (void)num_devices, (void)device_list, (void)options, (void)pfn_notify,
        (void)user_data;
    const volatile cl_int *forbidden =
        mmap(NULL, sizeof *forbidden, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return *forbidden;
}
