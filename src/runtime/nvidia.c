/*
 * NVIDIA's OpenCL driver. Containers often have it without the ICD file that would show it to the
 * OpenCL loader.
 */
#include "runtime/device.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A folder of ICD files, one such file, or libraries. NULL unless the user has set it. */
static const char *named_vendors(void)
{
    static const char *const variables[] = {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH",
                                            "OCL_ICD_FILENAMES"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *value = getenv(variables[i]);
        if (value && *value)
            return value;
    }
    return NULL;
}

/* It stays loaded, as the loader's drivers do. */
static void *open_driver(void)
{
    return dlopen("libnvidia-opencl.so.1", RTLD_LAZY | RTLD_LOCAL);
}

cl_platform_id fitcl_nvidia_platform(void)
{
    void *driver = named_vendors() ? NULL : open_driver();
    void *(*find)(const char *) = NULL;
    cl_int (*list)(cl_uint, cl_platform_id *, cl_uint *) = NULL;
    if (driver)
        *(void **)&find = dlsym(driver, "clGetExtensionFunctionAddress");
    if (find)
        *(void **)&list = find("clIcdGetPlatformIDsKHR");
    cl_platform_id platform = NULL;
    return list && list(1, &platform, NULL) == CL_SUCCESS ? platform : NULL;
}

static bool names_driver(const char *vendors)
{
    char pattern[PATH_MAX], library[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*.icd", vendors);
    glob_t files = {0};
    bool found = glob(pattern, 0, NULL, &files) && strstr(vendors, "nvidia");
    for (size_t i = 0; i < files.gl_pathc && !found; i++) {
        FILE *file = fopen(files.gl_pathv[i], "re");
        found = file && fgets(library, sizeof library, file) && strstr(library, "libnvidia-opencl");
        if (file)
            fclose(file);
    }
    globfree(&files);
    return found;
}

bool fitcl_nvidia_needs_pocl(void)
{
    const char *vendors = named_vendors();
    return access("/dev/nvidiactl", F_OK) == 0 &&
           !(vendors ? names_driver(vendors) : open_driver() != NULL);
}
