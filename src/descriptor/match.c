/* Checking an argument against the parameter that the kernel really declares. */
#include "base/type.h"
#include "descriptor/argument.h"

#include <stdio.h>
#include <string.h>

static const char *origin(const fitcl_argument *argument)
{
    switch (argument->kind) {
    case FITCL_GENOMES:
        return "the genomes are";
    case FITCL_DATA:
    case FITCL_GENERATION_DATA:
        return "its loader gives";
    case FITCL_SCALAR:
        return "its value is";
    case FITCL_LOCAL:
    case FITCL_SCRATCH:
    case FITCL_RESULT:
        return "its allocator gives";
    case FITCL_INPUT:
        return "the buffer that it reads is";
    default:
        return "the built-in is";
    }
}

static fitcl_status refuse(const fitcl_argument *argument, const fitcl_parameter *parameter,
                           const char *given, fitcl_error *error)
{
    const char *space = "";
    if (parameter->is_image)
        space = parameter->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? "write_only " : "read_only ";
    else if (parameter->address_space == CL_KERNEL_ARG_ADDRESS_GLOBAL)
        space = parameter->is_const ? "global const " : "global ";
    else if (parameter->address_space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        space = "constant ";
    else if (parameter->address_space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        space = "local ";
    return fitcl_fail(error, FITCL_ERROR_SIGNATURE, "declared %s%s%s, but %s %s", space,
                      parameter->type_name, *space && !parameter->is_image ? "*" : "",
                      origin(argument), given);
}

static bool is_written(const fitcl_argument *argument)
{
    return argument->kind == FITCL_SCRATCH || argument->kind == FITCL_RESULT;
}

static const char *image_mismatch(const fitcl_argument *argument, const fitcl_parameter *parameter)
{
    if (!parameter->is_image)
        return "an image, which needs an image2d_t";
    if (!argument->channels)
        return "no image; set its `channels`";
    if (is_written(argument) && parameter->access == CL_KERNEL_ARG_ACCESS_READ_ONLY)
        return "an image to write, which needs write_only";
    if (!is_written(argument) && parameter->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY)
        return "an image to read, which needs read_only";
    return NULL;
}

static const char *space_mismatch(const fitcl_argument *argument, const fitcl_parameter *parameter)
{
    cl_kernel_arg_address_qualifier space = parameter->address_space;
    if (argument->kind == FITCL_SCALAR || fitcl_is_integer_builtin(argument))
        return space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? NULL : "passed by value, not by pointer";
    if (argument->kind == FITCL_LOCAL)
        return space == CL_KERNEL_ARG_ADDRESS_LOCAL ? NULL : "memory in the local address space";
    if (is_written(argument) && (space != CL_KERNEL_ARG_ADDRESS_GLOBAL || parameter->is_const))
        return "writable memory in the global address space";
    if (space != CL_KERNEL_ARG_ADDRESS_GLOBAL && space != CL_KERNEL_ARG_ADDRESS_CONSTANT)
        return "memory in the global or constant address space";
    return NULL;
}

static const char *type_mismatch(const fitcl_argument *argument, const fitcl_parameter *parameter)
{
    if (fitcl_is_integer_builtin(argument)) {
        bool is_wide_integer =
            fitcl_type_bytes(parameter->type, 1) >= 4 && !fitcl_type_is_real(parameter->type);
        return is_wide_integer && parameter->vector_width == 1 ? NULL
                                                               : "an int, uint, long or ulong";
    }
    if (strcmp(parameter->type_name, "sampler_t") == 0)
        return "no sampler; declare samplers as constants in the source";
    if (!argument->type)
        return "of no known type; set its `type` (FITCL_U8 counts bytes)";
    /* A struct or void can stand for anything. */
    fitcl_type given = argument->type == FITCL_BIT ? FITCL_U32 : argument->type;
    return !parameter->type || parameter->type == given ? NULL : fitcl_type_name(argument->type);
}

fitcl_status fitcl_argument_match(const fitcl_argument *argument, const fitcl_parameter *parameter,
                                  fitcl_error *error)
{
    const char *given;
    if (parameter->is_image || argument->channels)
        given = image_mismatch(argument, parameter);
    else if (!(given = space_mismatch(argument, parameter)))
        given = type_mismatch(argument, parameter);
    if (given)
        return refuse(argument, parameter, given, error);

    size_t width = parameter->vector_width == 3 ? 4 : parameter->vector_width;
    if (argument->kind != FITCL_SCALAR || !parameter->type || argument->size.fixed == width)
        return FITCL_OK;
    char counted[64];
    snprintf(counted, sizeof counted, "%zu elements and not %zu", argument->size.fixed, width);
    return refuse(argument, parameter, counted, error);
}
