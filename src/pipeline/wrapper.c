/*
 * For the checking mode: a kernel that calls a step's own, and guards its local arguments. Each of
 * them gets a zone behind it. The wrapper fills both with a pattern, and afterwards looks for
 * changes in the zones.
 */
#include "base/checked.h"
#include "pipeline/target.h"

static void declare(const fitcl_parameter *parameter, size_t index, fitcl_text *text)
{
    const char *space =
        parameter->is_image
            ? (parameter->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? "write_only " : "read_only ")
        : parameter->address_space == CL_KERNEL_ARG_ADDRESS_GLOBAL   ? "global "
        : parameter->address_space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant "
        : parameter->address_space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? "local "
                                                                     : "";
    fitcl_text_printf(text, "%s%s %sfit_%zu, ", space, parameter->type_name,
                      *space && !parameter->is_image ? "*" : "", index);
}

static void for_locals(const fitcl_step *step, const char *call, fitcl_text *text)
{
    for (size_t i = 0; i < step->binding_count; i++)
        if (step->bindings[i].argument.kind == FITCL_LOCAL)
            fitcl_text_printf(text, "    %s((local uchar *)fit_%zu, %zu, fit_zones);\n", call, i,
                              i);
}

fitcl_status fitcl_step_wrap(fitcl_pipeline *pipeline, fitcl_step *step, fitcl_error *error)
{
    bool has_locals = false;
    for (size_t i = 0; i < step->binding_count; i++)
        has_locals |= step->bindings[i].argument.kind == FITCL_LOCAL;
    if (!has_locals)
        return FITCL_OK;
    fitcl_text text = {0};
    fitcl_text_printf(&text, "#include <fitcl/check_locals.cl>\nkernel void fit_checked(");
    for (size_t i = 0; i < step->binding_count; i++)
        declare(step->bindings[i].parameter, i, &text);
    fitcl_text_printf(&text, "global uint *fit_zones)\n{\n");
    for_locals(step, "fit_fill_local", &text);
    fitcl_text_printf(&text, "    barrier(CLK_LOCAL_MEM_FENCE);\n    %s(", step->name);
    for (size_t i = 0; i < step->binding_count; i++)
        fitcl_text_printf(&text, "%sfit_%zu", i ? ", " : "", i);
    fitcl_text_printf(&text, ");\n    barrier(CLK_LOCAL_MEM_FENCE);\n");
    for_locals(step, "fit_check_local", &text);
    fitcl_text_printf(&text, "}\n");
    fitcl_queue *queue = &pipeline->port->queues[0];
    fitcl_status status = text.failed ? fitcl_fail_memory(error)
                                      : fitcl_program_extend(queue, step->program, text.data,
                                                             &step->wrapper_program, error);
    fitcl_text_free(&text);
    return status ? status
                  : fitcl_kernel_open(&step->wrapper, queue, step->wrapper_program, "fit_checked",
                                      error);
}
