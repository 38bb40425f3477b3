/* Stands in for libnvidia-opencl.so.1, with PoCL's platform behind its entry point. */
#include <dlfcn.h>
#include <stdlib.h>

enum { PLATFORM_NOT_FOUND = -1001 };

static int list_no_platform(unsigned capacity, void *platforms, unsigned *count)
{
    (void)capacity, (void)platforms;
    if (count)
        *count = 0;
    return PLATFORM_NOT_FOUND;
}

void *clGetExtensionFunctionAddress(const char *name);
void *clGetExtensionFunctionAddress(const char *name)
{
    union {
        void *address;
        void *(*find)(const char *);
        int (*list)(unsigned, void *, unsigned *);
    } entry = {.list = list_no_platform};
    if (getenv("STAND_IN_LACKS_CARD"))
        return entry.address;
    entry.address = dlsym(dlopen("libpocl.so.2", RTLD_LAZY), "clGetExtensionFunctionAddress");
    return entry.find(name);
}
