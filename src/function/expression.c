/* Parsing expressions. */
#include "base/type.h"
#include "function/builtins.h"
#include "function/parser.h"

#include <stdlib.h>
#include <string.h>

/* From the loosest to the tightest. */
static const char *const binary_levels[] = {"||",    "&&",        "|",     "^",   "&",
                                            "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
enum { LEVELS = sizeof binary_levels / sizeof *binary_levels };

static node *parse_unary(parser *state);

/* FITCL_TYPE_DEFAULT for a suffix that is not known. */
static fitcl_type number_type(const char *text, fitcl_type precision)
{
    bool hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    if (strpbrk(text, hexadecimal ? "pP" : ".eE")) {
        char last = text[strlen(text) - 1];
        return strchr("fF", last)            ? FITCL_F32
               : strchr("0123456789.", last) ? precision
                                             : FITCL_TYPE_DEFAULT;
    }
    char *suffix;
    unsigned long long value = strtoull(text, &suffix, 0);
    if (*suffix && !fitcl_token_among(&(token){.text = suffix}, "u U l L ul UL uL Ul lu LU"))
        return FITCL_TYPE_DEFAULT;
    bool is_unsigned = strpbrk(suffix, "uU") != NULL, is_long = strpbrk(suffix, "lL") != NULL;
    if (!is_long && value <= INT32_MAX)
        return is_unsigned ? FITCL_U32 : FITCL_I32;
    if (!is_long && value <= UINT32_MAX && (is_unsigned || text[0] == '0'))
        return FITCL_U32;
    return is_unsigned || value > INT64_MAX ? FITCL_U64 : FITCL_I64;
}

static node *parse_call(parser *state, const token *name)
{
    node *arguments = NULL, **link = &arguments;
    if (!fitcl_parser_find(state, name) && !fitcl_builtin_find(name->text))
        return fitcl_parser_stop(state, name, "`%s` has no vector form");
    if (!fitcl_token_is(state->at, ")")) {
        do {
            *link = fitcl_parse_assignment(state);
            link = &(*link)->next;
        } while (fitcl_parser_accept(state, ","));
    }
    fitcl_parser_expect(state, ")");
    return state->refusal->reason[0] ? fitcl_parser_unexpected(state)
                                     : fitcl_called(state, name, arguments);
}

static node *parse_primary(parser *state)
{
    const token *first = state->at;
    if (first->kind != TOKEN_NAME && first->kind != TOKEN_NUMBER) {
        fitcl_parser_expect(state, "(");
        node *inner = first->kind == TOKEN_END ? fitcl_parser_unexpected(state)
                                               : fitcl_parse_expression(state);
        fitcl_parser_expect(state, ")");
        return inner;
    }
    state->at++;
    if (first->kind == TOKEN_NAME && fitcl_parser_accept(state, "("))
        return parse_call(state, first);
    variable *named = fitcl_parser_find(state, first);
    if (named && !named->routine && !named->is_type_name) {
        node *use = fitcl_node(state, NODE_VARIABLE, named->type, first, NULL, NULL, NULL);
        use->variable = named;
        return use;
    }
    fitcl_type type = first->kind == TOKEN_NUMBER ? number_type(first->text, state->precision)
                                                  : fitcl_constant_type(first, state->precision);
    return type ? fitcl_literal(state, first, first->text, type)
                : fitcl_parser_stop(state, first, "`%s` has no vector form");
}

static bool calls_a_writer(const node *value)
{
    if (!value || !(value->effects & EFFECT_WRITES))
        return false;
    bool found = value->kind == NODE_CALL;
    for (size_t i = 0; i < OPERANDS; i++)
        for (const node *operand = value->operands[i]; operand && !found; operand = operand->next)
            found = calls_a_writer(operand);
    return found;
}

/* `target op= value` as `target = target op value`, which needs a target without side effects. */
static node *updated(parser *state, const token *place, node *target, node *value)
{
    if (target->effects & EFFECT_WRITES)
        return fitcl_parser_stop(state, place, "the target of `%s` has side effects");
    char *symbol = fitcl_arena_string(state->arena, place->text);
    if (!symbol)
        return fitcl_parser_unexpected(state);
    symbol[strlen(symbol) - 1] = '\0';
    node *result = fitcl_binary(state, place, symbol, target, value);
    node *update = fitcl_assignment(state, place, target, result);
    if (!calls_a_writer(value) || target->type.shape != SHAPE_SCALAR)
        return update;
    /* The call may change the target, which C reads afterwards. */
    if (update->operands[1] != result || result->operands[0] != target)
        return fitcl_parser_stop(state, place,
                                 "`%s` converts its target, and its value has side effects");
    update->reads_target_last = true;
    return update;
}

static node *parse_postfix(parser *state)
{
    node *value = parse_primary(state);
    for (const token *place = state->at; fitcl_parser_accept(state, "[ ++ --"); place = state->at) {
        if (fitcl_token_is(place, "[")) {
            value = fitcl_indexed(state, place, value, fitcl_parse_expression(state));
            fitcl_parser_expect(state, "]");
        } else {
            node *change =
                updated(state, place, value, fitcl_literal(state, place, "1", FITCL_I32));
            value = fitcl_node(state, NODE_POSTFIX, value->type, place, value, change, NULL);
        }
    }
    return value;
}

static node *address_of(parser *state, const token *place, node *target)
{
    if (target->type.shape != SHAPE_SCALAR ||
        (target->kind != NODE_INDEX && target->kind != NODE_VARIABLE))
        return fitcl_parser_stop(state, place, "this address has no vector form");
    if (target->kind == NODE_INDEX)
        return fitcl_binary(state, place, "+", target->operands[0], target->operands[1]);
    value_type type = target->type;
    type.shape = SHAPE_POINTER;
    return fitcl_node(state, NODE_ADDRESS, type, place, target, NULL, NULL);
}

static node *prefixed(parser *state, const token *place, node *operand)
{
    if (fitcl_token_among(place, "++ --"))
        return updated(state, place, operand, fitcl_literal(state, place, "1", FITCL_I32));
    if (fitcl_token_is(place, "*"))
        return fitcl_indexed(state, place, operand, fitcl_literal(state, place, "0", FITCL_I32));
    if (fitcl_token_is(place, "&"))
        return address_of(state, place, operand);
    bool negates = fitcl_token_is(place, "!");
    value_type type = fitcl_scalar_type(
        negates ? TYPE_TRUTH : fitcl_common_type(operand->type.element, FITCL_I32));
    operand = fitcl_converted(state, operand, type);
    if (fitcl_token_is(place, "+"))
        return operand;
    return fitcl_node(state, negates ? NODE_NOT : NODE_UNARY, type, place, operand, NULL, NULL);
}

static node *parse_prefixed(parser *state)
{
    const token *place = state->at;
    if (fitcl_parser_accept(state, "+ - ~ ! * & ++ --"))
        return prefixed(state, place, parse_unary(state));
    value_type type;
    if (!fitcl_parser_accept(state, "("))
        return parse_postfix(state);
    if (!fitcl_parse_type(state, &type)) {
        state->at = place;
        return parse_postfix(state);
    }
    fitcl_parser_expect(state, ")");
    node *operand = parse_unary(state);
    /* (void)x only marks a name as used. */
    return type.shape == SHAPE_VOID ? operand : fitcl_converted(state, operand, type);
}

static node *parse_unary(parser *state)
{
    fitcl_parser_descend(state);
    node *value =
        state->at->kind == TOKEN_END ? fitcl_parser_unexpected(state) : parse_prefixed(state);
    state->depth--;
    return value;
}

/* LEVELS for anything but a binary operator. */
static size_t level_of(const token *symbol)
{
    size_t level = 0;
    while (level < LEVELS && !fitcl_token_among(symbol, binary_levels[level]))
        level++;
    return level;
}

static node *parse_binary(parser *state, size_t loosest)
{
    node *left = parse_unary(state);
    for (size_t level; (level = level_of(state->at)) >= loosest && level < LEVELS;) {
        const token *place = state->at++;
        left = fitcl_binary(state, place, place->text, left, parse_binary(state, level + 1));
    }
    return left;
}

static node *parse_choice(parser *state)
{
    fitcl_parser_descend(state);
    node *value = parse_binary(state, 0);
    const token *place = state->at;
    if (fitcl_parser_accept(state, "?")) {
        if (fitcl_type_is_real(value->type.element))
            fitcl_parser_stop(state, place, "OpenCL takes no real number as the condition of `%s`");
        node *yes = fitcl_parse_expression(state);
        fitcl_parser_expect(state, ":");
        value = fitcl_choice(state, place, value, yes, parse_choice(state));
    }
    state->depth--;
    return value;
}

node *fitcl_parse_assignment(parser *state)
{
    fitcl_parser_descend(state);
    node *value = parse_choice(state);
    const token *place = state->at;
    if (fitcl_parser_accept(state, "="))
        value = fitcl_assignment(state, place, value, fitcl_parse_assignment(state));
    else if (fitcl_parser_accept(state, "+= -= *= /= %= &= |= ^= <<= >>="))
        value = updated(state, place, value, fitcl_parse_assignment(state));
    state->depth--;
    return value;
}

node *fitcl_parse_expression(parser *state)
{
    node *value = fitcl_parse_assignment(state);
    for (const token *place = state->at; fitcl_parser_accept(state, ","); place = state->at) {
        node *last = fitcl_parse_assignment(state);
        value = fitcl_node(state, NODE_COMMA, last->type, place, value, last, NULL);
    }
    return value;
}
