/* Expressions that look like names or calls, but take types or are not evaluated. */
#include "compiler/front/parser.h"

#include <string.h>

static const c_type *unqualified(parser *state, const c_type *type)
{
    c_type *copy =
        fitcl_copy_type(state->space, type->is_comparison ? fitcl_number_type(FITCL_I32) : type);
    copy->is_const = copy->is_volatile = false;
    if (copy->kind == KIND_ARRAY)
        copy->base = unqualified(state, copy->base);
    return copy;
}

/* By C's rules, which tell more types apart than the device does. */
static bool are_compatible(parser *state, const c_type *first, const c_type *second)
{
    if (first->kind != second->kind || first->number != second->number ||
        !fitcl_same_record(first->record, second->record) || first->spelling != second->spelling ||
        (first->kind != KIND_ARRAY &&
         (first->is_const != second->is_const || first->is_volatile != second->is_volatile)) ||
        (first->length && second->length && first->length != second->length) ||
        (first->kind == KIND_NUMBER && first->name && second->name && first->name != second->name))
        return false;
    if (first->kind == KIND_OPAQUE)
        fitcl_reject_operand(state, (operand){.type = first}, "a type to compare");
    if (first->base && !are_compatible(state, first->base, second->base))
        return false;
    if (first->kind == KIND_FUNCTION && first->parameters != second->parameters)
        fitcl_reject(state, NULL, "the types of functions cannot be compared; name the function");
    return true;
}

static operand parse_value(parser *state)
{
    return fitcl_value_of(state, fitcl_parse_assignment(state));
}

static void skip_operand(parser *state)
{
    while (state->at->kind != TOKEN_END && !fitcl_token_among(state->at, ", )"))
        state->at = fitcl_token_among(state->at, "( [ {") ? fitcl_behind_brackets(state, state->at)
                                                          : state->at + 1;
}

static operand parse_chosen(parser *state, const token *chosen)
{
    const token *end = state->at;
    state->at = chosen;
    operand value = fitcl_parse_assignment(state);
    if (!fitcl_token_among(state->at, ", )"))
        fitcl_unexpected(state, "`,` or `)`");
    state->at = end;
    return value;
}

static operand parse_generic(parser *state, const token *start)
{
    const c_type *given = unqualified(state, fitcl_parse_unevaluated(state, parse_value, false));
    if (given->kind == KIND_OPAQUE)
        fitcl_reject_operand(state, (operand){.type = given}, "what _Generic chooses by");
    const token *matching = NULL, *otherwise = NULL;
    while (fitcl_accept(state, ",")) {
        const c_type *type = fitcl_accept(state, "default") ? NULL : fitcl_parse_type_name(state);
        fitcl_expect(state, ":");
        if (!type || are_compatible(state, type, given))
            *(type ? &matching : &otherwise) = state->at;
        skip_operand(state);
    }
    if (!matching && !otherwise)
        fitcl_reject(state, start, "no type of this _Generic matches");
    return parse_chosen(state, matching ? matching : otherwise);
}

static operand parse_choose(parser *state)
{
    bool takes_first = fitcl_parse_constant(state, "the condition of __builtin_choose_expr") != 0;
    const token *operands[2];
    for (size_t i = 0; i < 2; i++) {
        fitcl_expect(state, ",");
        operands[i] = state->at;
        skip_operand(state);
    }
    return parse_chosen(state, operands[!takes_first]);
}

static operand parse_comparison_of_types(parser *state)
{
    const c_type *first = unqualified(state, fitcl_parse_type_name(state));
    fitcl_expect(state, ",");
    const c_type *second = unqualified(state, fitcl_parse_type_name(state));
    return fitcl_number_operand(fitcl_int(state->code, are_compatible(state, first, second)));
}

static operand parse_offset(parser *state)
{
    program *code = state->code;
    const c_type *type = fitcl_parse_type_name(state);
    instruction *offset = fitcl_integer(code, FITCL_U64, 0);
    fitcl_expect(state, ",");
    do {
        const token *name = fitcl_expect_name(state);
        if (type->kind != KIND_RECORD)
            fitcl_reject_operand(state, (operand){.type = type}, "a struct");
        for (const member *part = NULL; !part || !part->name; type = part->type) {
            if (!(part = fitcl_find_member(type->record, name->text)) || part->bits)
                fitcl_reject(state, name, "there is no member `%s` with an offset", name->text);
            offset = fitcl_with(code, OP_ADD, offset, (int64_t)part->offset);
        }
        for (; type->kind == KIND_ARRAY && fitcl_accept(state, "["); type = type->base) {
            instruction *index = fitcl_as_number(state, fitcl_parse_expression(state), FITCL_U64);
            offset = fitcl_binary(
                code, OP_ADD, offset,
                fitcl_binary(code, OP_MULTIPLY, index, fitcl_bytes_of(state, type->base)));
            fitcl_expect(state, "]");
        }
    } while (fitcl_accept(state, "."));
    return fitcl_number_operand(offset);
}

static operand parse_constancy(parser *state)
{
    instruction_list *resumed = state->code->into;
    instruction_list *effects = NEW(state->space, instruction_list);
    fitcl_insert_into(state->code, effects);
    operand value = parse_value(state);
    fitcl_insert_into(state->code, resumed);
    bool is_constant = value.text || (value.type->kind == KIND_NUMBER &&
                                      fitcl_is_constant(value.value) && !effects->first);
    return fitcl_number_operand(fitcl_int(state->code, is_constant));
}

static operand name_of_function(parser *state, const token *name)
{
    token *quoted = fitcl_take(state->space, 2, sizeof *quoted);
    const char *text = state->frame ? state->frame->function->name->text : "";
    quoted[0] = quoted[1] = (token){.text = "", .place = name->place};
    quoted->text = fitcl_phrase(state, "\"%.300s\"", text);
    quoted->kind = TOKEN_QUOTED;
    state->at = quoted;
    operand value = fitcl_parse_quoted(state);
    state->at = name + 1;
    return value;
}

bool fitcl_parse_keyword(parser *state, const token *name, operand *result)
{
    if (fitcl_token_among(name, "__func__ __FUNCTION__ __PRETTY_FUNCTION__")) {
        *result = name_of_function(state, name);
        return true;
    }
    if (fitcl_token_among(name, ASSEMBLY_WORDS))
        fitcl_reject(state, name, "assembly is not supported, since devices differ; write it in C");
    if (!fitcl_token_among(name, "_Generic " BUILTIN_KEYWORDS))
        return false;
    fitcl_expect(state, "(");
    *result = fitcl_token_is(name, "_Generic")                ? parse_generic(state, name)
              : fitcl_token_is(name, "__builtin_choose_expr") ? parse_choose(state)
              : fitcl_token_is(name, "__builtin_offsetof")    ? parse_offset(state)
              : fitcl_token_is(name, "__builtin_constant_p")  ? parse_constancy(state)
                                                              : parse_comparison_of_types(state);
    fitcl_expect(state, ")");
    return true;
}
