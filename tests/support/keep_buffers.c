/*
 * Preloaded under Oclgrind, which gives a released buffer's address to the next one but keeps the
 * old size for its record of what is initialised, and then reports reads beyond that size.
 */
#include <CL/cl.h>

cl_int clReleaseMemObject(cl_mem memobj)
{
    (void)memobj;
    return CL_SUCCESS;
}
