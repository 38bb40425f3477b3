/* The functions of C's library that cannot be written in C. The others are
 * cl/c_headers/c_library.cl. */
#include "compiler/front/parser.h"

#include <string.h>

static operand allocation(parser *state, const token *name, const call_argument *given)
{
    program *code = state->code;
    bool zeroes = fitcl_token_is(name, "calloc");
    fitcl_count_arguments(state, name, given, 1U + zeroes);
    instruction *bytes = fitcl_as_number(state, given->value, FITCL_U64);
    if (zeroes)
        bytes = fitcl_binary(code, OP_MULTIPLY, bytes,
                             fitcl_as_number(state, given->next->value, FITCL_U64));
    instruction *declaration = fitcl_append(code, OP_DECLARE, FITCL_I32, bytes, NULL, NULL);
    /* The first variable that it is assigned to gives it a better name. */
    declaration->object =
        fitcl_new_object(code, fitcl_phrase(state, "(%s)", name->text), HOME_PRIVATE);
    declaration->object->is_allocated = true;
    declaration->object->starts_filled = zeroes;
    return (operand){.type = fitcl_derived_type(state->space, KIND_POINTER, &fitcl_void),
                     .value = fitcl_int(code, 0),
                     .address = declaration};
}

static const char *text_of(parser *state, const call_argument *given)
{
    const char *text = "";
    for (const token *at = given->first; at < given->end && strlen(text) < 100; at++)
        text = fitcl_phrase(state, "%s%s%s", text, at->after_space && *text ? " " : "", at->text);
    return text;
}

bool fitcl_call_intrinsic(parser *state, const token *name, call_argument *arguments,
                          operand *result)
{
    program *code = state->code;
    *result = fitcl_number_operand(fitcl_int(code, 0));
    if (fitcl_token_is(name, "assert")) {
        fitcl_count_arguments(state, name, arguments, 1);
        fitcl_guard(code, (fault_site){.kind = FAULT_ASSERT, .name = text_of(state, arguments)},
                    fitcl_unary(code, OP_NOT, fitcl_as_truth(state, arguments->value)), NULL);
    } else if (fitcl_token_among(name, "exit abort _Exit")) {
        /* Who called a helper such as `die(format, ...)` tells more than its own line. */
        for (const frame *each = state->frame; each; each = each->caller)
            code->place = each->format ? &each->site->place : code->place;
        fitcl_guard(code, (fault_site){.kind = FAULT_EXIT, .name = name->text},
                    fitcl_integer(code, TYPE_TRUTH, 1), NULL);
    } else if (fitcl_token_among(name, "malloc calloc")) {
        *result = allocation(state, name, arguments);
    } else if (fitcl_token_is(name, "fit_bytes_at") && arguments && arguments->value.address) {
        *result = fitcl_number_operand(
            fitcl_append(code, OP_EXTENT, FITCL_U64, NULL, NULL, arguments->value.address));
    } else {
        return false;
    }
    return true;
}
