/* The compiler's own warnings are off, and would miss these anyway. */
#include "function/advice.h"

#include "base/type.h"
#include "function/builtins.h"

fitcl_status fitcl_check_return(const translation *function, fitcl_error *error)
{
    /* After a refusal by the preprocessor, the compiler may see other tokens. */
    if (function->refusal.reason[0])
        return FITCL_OK;
    const function_interface *interface = &function->interface;
    const token *entry = interface->entry, *at = entry;
    while (at->kind != TOKEN_END && !fitcl_token_among(at, "{ ;"))
        at++;
    if (interface->fills_scores || !fitcl_token_is(at, "{"))
        return FITCL_OK;
    for (int depth = 0; at->kind != TOKEN_END && !fitcl_token_is(at, "return"); at++) {
        depth += fitcl_token_is(at, "{") - fitcl_token_is(at, "}");
        if (!depth)
            return fitcl_fail(error, FITCL_ERROR_SIGNATURE,
                              "%s:%u: %s() ends without a `return` of its score", at->file,
                              at->line, entry->text);
    }
    return FITCL_OK;
}

/* Data sets go to the parameters by position, which their names may belie. */
static void warn_of_crossed_names(const translation *function, const fitcl_logger *logger)
{
    const function_interface *interface = &function->interface;
    for (size_t i = 0; i < interface->data_count; i++)
        for (size_t other = 0; other < interface->data_count; other++)
            if (other != i && fitcl_token_is(interface->data[other].name, function->data[i].name))
                fitcl_log(logger, FITCL_LOG_WARNING,
                          "data sets are passed in the order given: %s goes to the parameter %s",
                          function->data[i].name, interface->data[i].name->text);
}

static bool is_unsigned_arithmetic(const node *value)
{
    return (value->kind == NODE_BINARY || value->kind == NODE_UNARY) &&
           value->type.shape == SHAPE_SCALAR &&
           (value->type.element == FITCL_U32 || value->type.element == FITCL_U64);
}

/* Whether abs() is what makes this value unsigned. */
static bool comes_from_abs(const node *value)
{
    if (!value)
        return false;
    if (value->kind == NODE_BUILTIN)
        return value->builtin->kind == BUILTIN_MAGNITUDE;
    return is_unsigned_arithmetic(value) &&
           (comes_from_abs(value->operands[0]) || comes_from_abs(value->operands[1]));
}

/*
 * The first subtraction in which C would have a negative number, and OpenCL a huge one. Where
 * `is_repaired`, the value goes on to a signed integer of its width, and comes out right.
 */
static const node *find_wrapping(const node *at, bool is_repaired)
{
    for (; at; at = at->next) {
        bool is_arithmetic = is_unsigned_arithmetic(at);
        if (is_arithmetic && at->text[0] == '-' && !is_repaired && comes_from_abs(at))
            return at;
        bool repairs =
            is_repaired && is_arithmetic && fitcl_token_among(at->place, "+ - * += -= *=");
        if (at->kind == NODE_CONVERSION && !fitcl_type_is_real(at->type.element))
            repairs = fitcl_type_bytes(at->type.element, 1) <=
                      fitcl_type_bytes(at->operands[0]->type.element, 1);
        for (size_t i = 0; i < OPERANDS; i++) {
            const node *found = find_wrapping(at->operands[i], repairs);
            if (found)
                return found;
        }
    }
    return NULL;
}

void fitcl_warn_of_slips(const translation *function, const fitcl_logger *logger)
{
    warn_of_crossed_names(function, logger);
    const node *wrapping =
        function->is_parsed && logger->callback ? find_wrapping(function->tree.top, false) : NULL;
    if (wrapping)
        fitcl_log(logger, FITCL_LOG_WARNING,
                  "%s:%u: abs() of an integer is unsigned in OpenCL, so this `-` cannot give a "
                  "negative number; write (int)abs(...)",
                  wrapping->place->file, wrapping->place->line);
}

void fitcl_note_slow_form(const translation *function, const fitcl_evaluator *evaluator,
                          const fitcl_logger *logger)
{
    const fitcl_device_statistics *each;
    for (size_t i = 0;
         function->wanted_lanes != 1 && (each = fitcl_evaluator_device_statistics(evaluator, i));
         i++) {
        if (!each->left_out && !each->device->gpu_variant && each->lanes == 1) {
            fitcl_log(logger, FITCL_LOG_NOTICE,
                      "the CPU scores one individual at a time, which is much slower: %s",
                      each->reason);
            return;
        }
    }
}
