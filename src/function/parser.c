/* The parser's cursor and nodes, and constant expressions. */
#include "function/parser.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 200, TALLEST_TREE = 1000 };

node *fitcl_parser_stop(parser *state, const token *place, const char *format)
{
    const char *gap = strstr(format, "%s");
    if (gap)
        fitcl_refuse(state->refusal, place, "%.*s%s%s", (int)(gap - format), format, place->text,
                     gap + 2);
    else
        fitcl_refuse(state->refusal, place, "%s", format);
    state->end = (token){.text = "", .file = place->file};
    state->at = &state->end;
    state->spare_node = (node){
        .kind = NODE_LITERAL, .type = fitcl_scalar_type(FITCL_I32), .place = place, .text = "0"};
    return &state->spare_node;
}

node *fitcl_parser_unexpected(parser *state)
{
    return fitcl_parser_stop(state, state->at, "`%s` has no vector form here");
}

bool fitcl_parser_accept(parser *state, const char *words)
{
    bool found = fitcl_token_among(state->at, words);
    state->at += found;
    return found;
}

void fitcl_parser_expect(parser *state, const char *text)
{
    if (!fitcl_parser_accept(state, text))
        fitcl_parser_unexpected(state);
}

void fitcl_parser_descend(parser *state)
{
    if (++state->depth > DEEPEST_NESTING)
        fitcl_parser_stop(state, state->at, "the code is nested too deeply");
}

variable *fitcl_parser_find(const parser *state, const token *name)
{
    variable *found = name->kind == TOKEN_NAME ? state->scope : NULL;
    while (found && !fitcl_token_is(found->name, name->text))
        found = found->outer;
    return found;
}

node *fitcl_node(parser *state, node_kind kind, value_type type, const token *place, node *first,
                 node *second, node *third)
{
    node *made =
        state->refusal->reason[0] ? NULL : fitcl_arena_allocate(state->arena, 1, sizeof *made);
    if (!made)
        return fitcl_parser_stop(state, place, "out of memory");
    *made = (node){.kind = kind,
                   .type = type,
                   .place = place,
                   .text = place->text,
                   .operands = {first, second, third}};
    for (size_t i = 0; i < OPERANDS; i++) {
        for (const node *operand = made->operands[i]; operand; operand = operand->next) {
            made->height = operand->height >= made->height ? operand->height + 1 : made->height;
            made->effects |= operand->effects;
        }
    }
    return made->height > TALLEST_TREE
               ? fitcl_parser_stop(state, place, "the expression is too long")
               : made;
}

node *fitcl_literal(parser *state, const token *place, const char *text, fitcl_type type)
{
    node *literal =
        fitcl_node(state, NODE_LITERAL, fitcl_scalar_type(type), place, NULL, NULL, NULL);
    literal->text = text;
    return literal;
}

static int64_t compare(const char *symbol, int64_t left, int64_t right)
{
    if (symbol[0] == '=' || symbol[0] == '!')
        return (left == right) == (symbol[0] == '=');
    return left == right ? symbol[1] == '=' : (left < right) == (symbol[0] == '<');
}

static bool combine(const char *symbol, int64_t left, int64_t right, int64_t *value)
{
    switch (symbol[0]) {
    case '+':
        return !__builtin_add_overflow(left, right, value);
    case '-':
        return !__builtin_sub_overflow(left, right, value);
    case '*':
        return !__builtin_mul_overflow(left, right, value);
    case '/':
    case '%':
        *value = right <= 0 ? 0 : symbol[0] == '/' ? left / right : left % right;
        return right > 0;
    case '<':
    case '>':
        if (right < 0 || right > 30)
            return false;
        *value = left >> right;
        return symbol[0] == '>' || !__builtin_mul_overflow(left, 1 << right, value);
    default:
        *value = symbol[0] == '&' ? left & right : symbol[0] == '|' ? left | right : left ^ right;
        return true;
    }
}

static bool exact_value(const node *expression, int64_t *value)
{
    int64_t first = 0, second = 0;
    node *const *operands = expression->operands;
    if (operands[0] && !fitcl_node_value(operands[0], &first))
        return false;
    if (expression->kind == NODE_CHOICE)
        return fitcl_node_value(operands[first ? 1 : 2], value);
    if (operands[1] && !fitcl_node_value(operands[1], &second))
        return false;
    char *end;
    switch (expression->kind) {
    case NODE_LITERAL:
        errno = 0;
        *value = strtoll(expression->text, &end, 0);
        return !errno && end != expression->text;
    case NODE_VARIABLE:
        *value = expression->variable->value;
        return expression->variable->is_known;
    case NODE_UNARY:
        return combine("-", expression->text[0] == '~' ? -1 : 0, first, value);
    case NODE_BINARY:
        return combine(expression->text, first, second, value);
    default:
        *value = expression->kind == NODE_COMPARISON ? compare(expression->text, first, second)
                 : expression->kind == NODE_NOT      ? !first
                                                     : first;
        return expression->kind == NODE_COMPARISON || expression->kind == NODE_NOT ||
               expression->kind == NODE_CONVERSION;
    }
}

/* Gives up on whatever would wrap around, since #if and C do that differently. */
bool fitcl_node_value(const node *expression, int64_t *value)
{
    fitcl_type type = expression->type.element;
    if (expression->type.shape != SHAPE_SCALAR || !exact_value(expression, value))
        return false;
    return type == FITCL_I32 || type == FITCL_I64 || type == TYPE_TRUTH ||
           ((type == FITCL_U32 || type == FITCL_U64) && *value >= 0);
}

bool fitcl_evaluate_tokens(const token *tokens, fitcl_arena *arena, int64_t *value)
{
    fitcl_refusal refusal = {0};
    parser state = {.at = tokens, .precision = FITCL_F32, .arena = arena, .refusal = &refusal};
    const node *expression = fitcl_parse_expression(&state);
    bool ended = state.at->kind == TOKEN_END || fitcl_token_is(state.at, ";");
    return !refusal.reason[0] && ended && fitcl_node_value(expression, value);
}
