/* The functions of C's library that cannot be written in C. The others are
 * cl/c_headers/c_library.cl. */
#include "base/checked.h"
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

static void print(parser *state, const char *format, instruction *value)
{
    fitcl_append(state->code, OP_PRINT, TYPE_NONE, value, NULL, NULL)->text = format;
}

/* Prints one conversion, with OpenCL's letters for its length. Returns what follows it. */
static const char *print_conversion(parser *state, const char *at, operand given)
{
    int lead = 1 + (int)strspn(at + 1, "-+ #0123456789.");
    const char *letter = at + lead + strspn(at + lead, "hlzjt");
    bool is_long = letter > at + lead && at[lead] != 'h';
    if (*letter == 's' && given.text) {
        for (const char *each = given.text; *each; each++)
            print(state, "%c", fitcl_int(state->code, *each));
    } else if (*letter && strchr("diuxXoc", *letter)) {
        print(state, fitcl_phrase(state, "%.*s%s%c", lead, at, is_long ? "l" : "", *letter),
              fitcl_as_number(state, given, is_long ? FITCL_I64 : FITCL_I32));
    } else if (*letter && strchr("fFeEgGaA", *letter)) {
        print(
            state, fitcl_phrase(state, "%.*s%c", lead, at, *letter),
            fitcl_as_number(state, given, given.type->number == FITCL_F32 ? FITCL_F32 : FITCL_F64));
    } else {
        fitcl_append(state->code, OP_REFUSE, TYPE_NONE, NULL, NULL, NULL)->text =
            "printf takes numbers and string literals here, and no `*`";
        return letter + strlen(letter);
    }
    return letter + 1;
}

static void print_formatted(parser *state, const call_argument *given)
{
    if (!given || !given->value.text)
        fitcl_reject(state, NULL, "the format of printf must be a string literal");
    for (const char *at = given->value.text; *at;) {
        size_t plain = strncmp(at, "%%", 2) == 0 ? 2 : fitcl_min(strcspn(at, "%"), 200);
        if (plain)
            print(state, fitcl_phrase(state, "%.*s", (int)plain, at), NULL);
        else if (!(given = given->next))
            fitcl_reject(state, NULL, "printf has fewer arguments than its format");
        at = plain ? at + plain : print_conversion(state, at, given->value);
    }
}

bool fitcl_call_intrinsic(parser *state, const token *name, call_argument *arguments,
                          operand *result)
{
    program *code = state->code;
    if (!state->is_plain_c && !fitcl_token_among(name, "assert printf"))
        return false;
    *result = fitcl_number_operand(fitcl_int(code, 0));
    if (fitcl_token_is(name, "assert")) {
        fitcl_count_arguments(state, name, arguments, 1);
        fitcl_guard(code, (fault_site){.kind = FAULT_ASSERT, .name = text_of(state, arguments)},
                    fitcl_unary(code, OP_NOT, fitcl_as_truth(state, arguments->value)), NULL);
    } else if (fitcl_token_is(name, "printf")) {
        print_formatted(state, arguments);
    } else if (fitcl_token_among(name, "exit abort _Exit")) {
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
