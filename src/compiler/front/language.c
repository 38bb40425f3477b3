/* The two languages. A source is OpenCL C if its entry takes a fit_genome. */
#include "c_builtins.cl.h"
#include "c_library.cl.h"
#include "c_limits.cl.h"
#include "c_memory.cl.h"
#include "c_predefined.cl.h"
#include "c_standard.cl.h"
#include "compiler/front/front.h"

static const c_type *no_type(workspace *space, const token *name)
{
    (void)space, (void)name;
    return NULL;
}

const language fitcl_plain_c = {
    .machine = MACHINE_HOST,
    .literal_type = FITCL_F64,
    .library =
        (const char *const[]){"#define FIT_PLAIN_C 1\n#line 1 \"<fitcl>\"\n", c_predefined_cl,
                              c_standard_cl, "#pragma fitcl hide\n", c_builtins_cl, c_library_cl,
                              c_memory_cl, "#pragma fitcl show\n", NULL},
    .compiler_macros = "__has_include __has_include_next __has_attribute __has_c_attribute "
                       "__has_cpp_attribute __has_builtin",
    .address_spaces = "",
    .find_type = no_type,
    .call_builtin = fitcl_call_c_builtin,
    .entry = &fitcl_pointer_entry,
};

const language fitcl_opencl_c = {
    .may_run_as_written = true,
    .machine = MACHINE_DEVICE,
    .literal_type = TYPE_NONE,
    .library = (const char *const[]){"#line 1 \"<fitcl>\"\n", c_limits_cl, NULL},
    .compiler_macros = "__OPENCL_VERSION__ __OPENCL_C_VERSION__",
    .address_spaces =
        "global __global constant __constant private __private local __local kernel __kernel",
    .find_type = fitcl_opencl_type,
    .call_builtin = fitcl_call_opencl_builtin,
    .entry = &fitcl_genome_entry,
};
