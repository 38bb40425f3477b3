/* Declarators: the pointers, arrays and functions around a name. */
#include "compiler/front/parser.h"

static void set_length(parser *state, c_type *array, const token *at, operand length)
{
    if (!fitcl_is_integer_type(length.type))
        fitcl_reject_operand(state, length, "the length of an array");
    instruction *count = fitcl_as_number(state, length, FITCL_I64);
    if (!fitcl_is_constant(count))
        array->count = fitcl_variable_from(state->code, count);
    else if (count->integer < 0)
        fitcl_reject(state, at, "the length of this array is %lld", (long long)count->integer);
    else
        array->length = (size_t)count->integer;
}

/* A parameter's first length counts only for its effects, and may name what is not known yet. */
static void pass_length(parser *state, const token *open)
{
    const token *close = fitcl_behind_brackets(state, open) - 1;
    while (fitcl_token_among(state->at, "static const volatile restrict"))
        state->at++;
    if (fitcl_may_have_effects(state, state->at, close))
        fitcl_parse_assignment(state);
    else
        state->at = close;
}

static const c_type *parse_suffixes(parser *state, const c_type *base, bool decays)
{
    if (state->at->kind != TOKEN_NAME)
        fitcl_parse_attributes(state, NULL);
    const token *open = state->at;
    if (fitcl_token_is(open, "(")) {
        c_type *function = fitcl_derived_type(state->space, KIND_FUNCTION, base);
        function->parameters = open;
        state->at = fitcl_behind_brackets(state, open);
        return function;
    }
    if (!fitcl_accept(state, "["))
        return base;
    fitcl_descend(state);
    operand length = {0};
    if (decays)
        pass_length(state, open);
    else if (!fitcl_token_is(state->at, "]"))
        length = fitcl_parse_assignment(state);
    fitcl_expect(state, "]");
    c_type *array =
        fitcl_derived_type(state->space, KIND_ARRAY, parse_suffixes(state, base, false));
    if (!fitcl_is_complete(array->base) && fitcl_innermost(array)->kind != KIND_OPAQUE)
        fitcl_reject(state, open, "the size of this array's elements is not known");
    if (length.type)
        set_length(state, array, open, length);
    state->depth--;
    return array;
}

static const c_type *parse_pointers(parser *state, const c_type *type)
{
    while (fitcl_accept(state, "*")) {
        c_type *pointer = fitcl_derived_type(state->space, KIND_POINTER, type);
        for (fitcl_parse_attributes(state, NULL);
             fitcl_token_among(state->at, "const volatile restrict");
             fitcl_parse_attributes(state, NULL)) {
            pointer->is_const |= fitcl_token_is(state->at, "const");
            pointer->is_volatile |= fitcl_token_is(state->at++, "volatile");
        }
        type = pointer;
    }
    return type;
}

static const c_type *parse_declarator(parser *state, const c_type *type, const token **name,
                                      bool decays)
{
    fitcl_descend(state);
    fitcl_parse_attributes(state, NULL);
    type = parse_pointers(state, type);
    const token *open = state->at;
    if (fitcl_token_is(open, "(") && !fitcl_token_is(open + 1, ")") &&
        !fitcl_starts_type(state, fitcl_behind_attributes(state, open + 1))) {
        /* What stands behind the parentheses applies first. */
        state->at = fitcl_behind_brackets(state, open);
        type = parse_suffixes(state, type, false);
        const token *end = state->at;
        state->at = open + 1;
        type = parse_declarator(state, type, name, decays);
        fitcl_parse_attributes(state, NULL);
        fitcl_expect(state, ")");
        state->at = end;
    } else {
        if (state->at->kind == TOKEN_NAME && !fitcl_starts_attribute(state->at))
            *name = state->at++;
        type = parse_suffixes(state, type, decays);
    }
    state->depth--;
    return type;
}

const c_type *fitcl_parse_declarator(parser *state, const c_type *base, const token **name,
                                     attributes *into)
{
    fitcl_parse_attributes(state, into);
    const c_type *type = parse_declarator(state, base, name, false);
    if (fitcl_token_among(state->at, ASSEMBLY_WORDS)) {
        state->refusal_lasts = true;
        fitcl_reject(state, state->at, "an `asm` label is not supported; leave it out");
    }
    fitcl_parse_attributes(state, into);
    return type;
}

const c_type *fitcl_parse_type_name(parser *state)
{
    const token *name = NULL;
    specifiers given = fitcl_parse_specifiers(state, false);
    const c_type *type = fitcl_parse_declarator(state, given.type, &name, &given.attributes);
    type = fitcl_apply_attributes(state, type, &given.attributes, false);
    if (name)
        fitcl_reject(state, name, "expected `)`, not `%s`", name->text);
    return type;
}

const c_type *fitcl_parse_parameter(parser *state, const token **name)
{
    *name = NULL;
    fitcl_check_obstacle(state, state->at);
    if (fitcl_token_is(state->at, "void") && fitcl_token_is(state->at + 1, ")"))
        state->at++;
    if (fitcl_accept(state, ")"))
        return NULL;
    if (fitcl_token_is(state->at, "..."))
        fitcl_reject(state, state->at, "this function cannot have `...`; pass an array");
    specifiers given = fitcl_parse_specifiers(state, true);
    const c_type *type = parse_declarator(state, given.type, name, true);
    fitcl_parse_attributes(state, &given.attributes);
    type = fitcl_apply_mode(state, type, &given.attributes);
    if (!fitcl_token_is(state->at, ")") && !fitcl_accept(state, ","))
        fitcl_unexpected(state, "`,` or `)`");
    if (type->kind != KIND_ARRAY && type->kind != KIND_FUNCTION)
        return type;
    return fitcl_derived_type(state->space, KIND_POINTER,
                              type->kind == KIND_ARRAY ? type->base : type);
}
