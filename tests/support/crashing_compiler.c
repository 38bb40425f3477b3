/* Preloaded, this stands for a runtime whose compiler crashes. */
#include <CL/cl.h>
#include <sys/mman.h>

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *user)
{
    (void)program, (void)count, (void)devices, (void)options, (void)notify, (void)user;
    const volatile cl_int *forbidden =
        mmap(NULL, sizeof *forbidden, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return *forbidden;
}
