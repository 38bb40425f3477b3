/* Reading the parameters of a program's kernels. */
#include "base/type.h"
#include "runtime/program.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TYPEDEF_CHAIN = 4 };

/* Copies the statement's words with single blanks between them. False if it has other things. */
static bool read_words(const char *at, char words[FITCL_NAME_BYTES])
{
    size_t length = 0;
    for (; *at != ';'; at++) {
        bool blank = isspace((unsigned char)*at);
        if (length + 1 == FITCL_NAME_BYTES || !(blank || isalnum((unsigned char)*at) || *at == '_'))
            return false;
        if (!blank || (length && words[length - 1] != ' '))
            words[length++] = blank ? ' ' : *at;
    }
    words[length - (length && words[length - 1] == ' ')] = '\0';
    return true;
}

/* Replaces `name` by what it stands for, if all plain typedefs of it in the source agree. */
static bool resolve_typedef(const char *source, char name[FITCL_NAME_BYTES])
{
    char found[FITCL_NAME_BYTES] = "", words[FITCL_NAME_BYTES];
    for (const char *at = source; (at = strstr(at, "typedef"));) {
        at += strlen("typedef");
        char *last = read_words(at, words) ? strrchr(words, ' ') : NULL;
        if (!last || strcmp(last + 1, name) != 0)
            continue;
        *last = '\0';
        if (*found && strcmp(found, words) != 0)
            return false;
        fitcl_copy_string(found, sizeof found, words);
    }
    fitcl_copy_string(name, FITCL_NAME_BYTES, found);
    return *found;
}

/* PoCL's headers rename every built-in function, and with them a parameter such as `length`. */
static void strip_pocl_prefix(char *name)
{
    size_t length = strlen("_cl_");
    if (strncmp(name, "_cl_", length) == 0)
        memmove(name, name + length, strlen(name + length) + 1);
}

static void classify(fitcl_parameter *parameter, const char *source)
{
    char *name = parameter->type_name;
    for (size_t end = strlen(name); end && strchr("* ", name[end - 1]); end--)
        name[end - 1] = '\0';
    parameter->is_image = strstr(name, "image2d_t") != NULL;

    /* Runtimes leave typedefs unresolved. */
    char resolved[FITCL_NAME_BYTES];
    fitcl_copy_string(resolved, sizeof resolved, name);
    for (int depth = 0; depth <= LONGEST_TYPEDEF_CHAIN; depth++) {
        parameter->type = fitcl_type_parse(resolved, &parameter->vector_width);
        if (parameter->type || !resolve_typedef(source, resolved))
            break;
    }
}

static cl_int read_parameter(cl_kernel kernel, cl_uint index, fitcl_parameter *parameter)
{
    cl_kernel_arg_type_qualifier qualifiers = 0;
    const struct {
        cl_kernel_arg_info what;
        size_t size;
        void *value;
    } queries[] = {
        {CL_KERNEL_ARG_NAME, sizeof parameter->name, parameter->name},
        {CL_KERNEL_ARG_TYPE_NAME, sizeof parameter->type_name, parameter->type_name},
        {CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof parameter->address_space,
         &parameter->address_space},
        {CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof parameter->access, &parameter->access},
        {CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers},
    };
    cl_int code = clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof parameter->kernel,
                                  parameter->kernel, NULL);
    for (size_t i = 0; i < sizeof queries / sizeof *queries && !code; i++)
        code = clGetKernelArgInfo(kernel, index, queries[i].what, queries[i].size, queries[i].value,
                                  NULL);
    strip_pocl_prefix(parameter->name);
    parameter->is_const = qualifiers & CL_KERNEL_ARG_TYPE_CONST;
    return code;
}

static fitcl_status read_kernel(fitcl_program *program, cl_kernel kernel, fitcl_error *error)
{
    cl_uint count = 0;
    cl_int code = clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    for (cl_uint i = 0; i < count && !code; i++) {
        fitcl_parameter parameter;
        memset(&parameter, 0, sizeof parameter);
        code = read_parameter(kernel, i, &parameter);
        classify(&parameter, program->source.text.data);
        fitcl_text_append(&program->parameters, (const char *)&parameter, sizeof parameter);
    }
    if (code == CL_INVALID_VALUE)
        return fitcl_fail(
            error, FITCL_ERROR_LIMIT,
            "the names of kernels, parameters and their types are limited to %d characters",
            FITCL_NAME_BYTES - 1);
    if (program->parameters.failed)
        return fitcl_fail_memory(error);
    return fitcl_check_call(code, "clGetKernelArgInfo", error);
}

fitcl_status fitcl_program_read_signatures(fitcl_program *program, fitcl_error *error)
{
    cl_uint count = 0;
    cl_int code = clCreateKernelsInProgram(program->handle, 0, NULL, &count);
    /* Rusticl's answer to a source without kernels, although it has been built. */
    if (code == CL_INVALID_PROGRAM_EXECUTABLE)
        return FITCL_OK;
    if (code || !count)
        return fitcl_check_call(code, "clCreateKernelsInProgram", error);
    cl_kernel *kernels = calloc(count, sizeof *kernels);
    if (!kernels)
        return fitcl_fail_memory(error);
    code = clCreateKernelsInProgram(program->handle, count, kernels, NULL);
    fitcl_status status = fitcl_check_call(code, "clCreateKernelsInProgram", error);
    for (cl_uint i = 0; i < count && !code; i++) {
        if (!status)
            status = read_kernel(program, kernels[i], error);
        clReleaseKernel(kernels[i]);
    }
    free(kernels);
    return status;
}
